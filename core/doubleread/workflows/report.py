"""The report, its workbook, its LaTeX and a coder's page, as files."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

from doubleread.agreement.counts import MOST_CODERS
from doubleread.agreement.scores import Agreement
from doubleread.corpus.decisions import ADJUDICATED
from doubleread.diagnosis.documents import WIDTH, check_width
from doubleread.diagnosis.feedback import Feedback
from doubleread.diagnosis.rounds import History
from doubleread.diagnosis.scorecard import Scorecard
from doubleread.errors import DoublereadError
from doubleread.experiment.verdict import TOLERANCE, check_tolerance
from doubleread.report.agreement.answers import without_rare_values
from doubleread.report.printout.contents import report_sections
from doubleread.report.printout.html import to_html
from doubleread.report.printout.latex import to_latex
from doubleread.report.printout.material import Experiment, Material, Survey, report_tables
from doubleread.report.printout.methods import methods
from doubleread.report.printout.paper import paper_tables
from doubleread.report.printout.workbook import to_workbook
from doubleread.report.rounds.feedback import page_sections
from doubleread.report.words import SYNTHETIC
from doubleread.values import replace
from doubleread.wording import listing
from doubleread.workflows import agreement as agreement_workflow
from doubleread.workflows import answers, diagnosis, relations
from doubleread.workflows.experiment import runs
from doubleread.workflows.guideline import versions as guideline
from doubleread.workflows.jobs.progress import Progress, silent
from doubleread.workflows.project import document_filter, questions
from doubleread.workflows.project import overview as project_overview
from doubleread.workflows.project.census import census
from doubleread.workflows.project.files import check_unread, save_file
from doubleread.workflows.project.layers import caveats, count_targeted
from doubleread.workflows.project.splits import AS_USUAL, Splitting
from doubleread.workflows.review.account import account
from doubleread.workflows.rounds import history

_FIELDS = 3  # by which agreement is split, unless others are named
_NO_TEXT = (
    "No document’s text, id or quoted phrase is in this file. The names of coders, reviewers, "
    "concepts, attributes, fields and batches are."
)

_NO_RARE_ANSWERS = "So are the questions, and those of their values that are not rare."
_Answering = TypeVar("_Answering", Survey, Scorecard)


@dataclass(frozen=True)
class Options:
    text: bool = False
    by: Sequence[str] | None = None  # fields
    width: float = WIDTH
    tolerance: float = TOLERANCE
    after_correction: bool = False
    splitting: Splitting = AS_USUAL

    def __post_init__(self) -> None:
        check_width(self.width)
        check_tolerance(self.tolerance)


def survey(
    path: Path, pair: tuple[str, str], options: Options, progress: Progress = silent
) -> Survey:
    latest = options.after_correction
    agreement = agreement_workflow.agreement(path, pair, "t-unit", latest, progress)
    fields = dict.fromkeys(options.by or diagnosis.telling_fields(path, pair, latest)[:_FIELDS])
    return Survey(
        agreement=agreement,
        answers=answers.answers(path, pair, latest),
        drifts=[diagnosis.drift(path, pair, field, latest) for field in fields],
        diagnosis=diagnosis.diagnosis(path, pair, latest, progress),
        consistencies=[diagnosis.consistency(path, coder, latest, progress) for coder in pair],
        worst=diagnosis.worst(path, pair, latest),
        width=options.width,
    )


def gather(
    path: Path,
    pair: tuple[str, str],
    everyone: Sequence[str],
    options: Options,
    progress: Progress = silent,
) -> Material:
    latest, overview = options.after_correction, project_overview.overview(path)
    surveyed = survey(path, pair, options, progress)
    reference = next(iter(diagnosis.references(path)), None)
    in_full = everyone if len(everyone) <= MOST_CODERS else pair
    scored = [(coder, reference) for coder in in_full if reference and coder in overview.coders]
    cards = [diagnosis.scorecard(path, two, latest, progress) for two in scored]
    gold = _gold(path, surveyed.agreement)
    layers = [*everyone, ADJUDICATED] if ADJUDICATED in gold else everyone
    selection = str(document_filter.selection(path))
    is_named = options.text and path.stem != project_overview.TEMPORARY
    return Material(
        about=f"Project “{path.stem}”. {_about()}" if is_named else _about(),
        notices=_notices(path, layers, latest, options.text),
        selection=selection if options.text else document_filter.without_values(selection),
        text=options.text,
        after_correction=latest,
        targeted=count_targeted(path, pair),
        layers=project_overview.contents(path),
        survey=_quoting(surveyed, options.text),
        amounts=agreement_workflow.amounts(path, pair, latest),
        pairs=agreement_workflow.pairwise(path, everyone, "t-unit", latest, progress),
        group=agreement_workflow.group(path, everyone, "t-unit", latest, progress),
        matches=agreement_workflow.matches(path, pair, latest, progress),
        alphas=answers.alphas(path, everyone, latest),
        relations=relations.relations(path, pair, latest, progress),
        scorecards=[_quoting(card, options.text) for card in cards if card.documents],
        census=census(path, gold, options.splitting),
        guideline=guideline.current(path),
        history=_history(path, pair, progress) if surveyed.has_spans else None,
        review=account(path, progress),
        experiment=_latest_experiment(path, options),
    )


def report_html(material: Material) -> bytes:
    return to_html(_title(material), material.about, material.notices, report_sections(material))


def report_latex(material: Material) -> bytes:
    about = [material.about, *material.notices]
    return to_latex(_title(material), about, methods(material), paper_tables(material))


def report_workbook(material: Material) -> bytes:
    a, b = material.survey.agreement.coders
    sides = f"In the names of columns, a is {a} and b is {b}. An empty cell is undefined."
    about = [material.about, *material.notices, sides, *methods(material)]
    return to_workbook(about, report_tables(material))


def feedback_html(path: Path, given: Feedback, text: bool, latest: bool) -> bytes:
    notices = _notices(path, given.layers, latest, text, naming=False)
    sections = page_sections(replace(given, card=given.card and _quoting(given.card, text)), text)
    return to_html(f"For {given.coder}", _about(), notices, sections)


def write_report(
    path: Path,
    pair: tuple[str, str],
    everyone: Sequence[str],
    options: Options,
    out: Path,
    workbook: Path | None,
    latex: Path | None,
    progress: Progress = silent,
) -> Material:
    check_html_name(out)
    if workbook:
        _check_name(workbook, ".xlsx")
        if table := options.splitting.table:
            check_unread(workbook, [Path(table.path)])
    if latex:
        _check_name(latex, ".tex")
    material = gather(path, pair, everyone, options, progress)
    save_file(report_html(material), out)
    if workbook:
        save_file(report_workbook(material), workbook)
    if latex:
        save_file(report_latex(material), latex)
    return material


def check_html_name(out: Path) -> None:
    _check_name(out, ".html", ".htm")


def check_csv_name(out: Path) -> None:
    _check_name(out, ".csv")


def _check_name(out: Path, *suffixes: str) -> None:
    """Before the work, and so that a slip of the hand overwrites no source or project."""
    if out.suffix.lower() not in suffixes or out.is_dir():
        raise DoublereadError(f"{out} is not a {suffixes[0]} file. Give a name that ends so.")


def _quoting(holder: _Answering, text: bool) -> _Answering:
    return holder if text else replace(holder, answers=without_rare_values(holder.answers))


def _title(material: Material) -> str:
    return f"Agreement report: {listing(material.survey.agreement.coders)}"


def _about() -> str:
    return f"Made on {date.today().isoformat()} with Doubleread {version('doubleread')}."


def _notices(
    path: Path, layers: Sequence[str], latest: bool, text: bool, naming: bool = True
) -> list[str]:
    said = caveats(path, layers, latest, naming)
    if not text:
        said = [*map(document_filter.without_values, said), _NO_TEXT]
        said[-1] += f" {_NO_RARE_ANSWERS}" if questions.questions(path) else ""
    return [SYNTHETIC, *said] if project_overview.overview(path).synthetic else said


def _history(path: Path, pair: tuple[str, str], progress: Progress) -> History | None:
    """Of two coders whose work has a before and an after."""
    are_coders = set(pair) <= set(project_overview.overview(path).coders)
    if not (are_coders and history.imports_of(path, pair)[1:]):
        return None
    made = history.history(path, pair, progress)
    return made if made.rounds[1:] else None


def _gold(path: Path, agreement: Agreement) -> Sequence[str]:
    """Whose mentions describe the corpus. A reference for a few practice documents does not."""
    references, held = diagnosis.references(path), project_overview.overview(path).layers
    if ADJUDICATED in references:
        return [ADJUDICATED]
    whole = [name for name in references if held[name].documents >= agreement.documents]
    return whole[:1] or agreement.coders


def _latest_experiment(path: Path, options: Options) -> Experiment | None:
    for run in runs.list_runs(path):
        if run.job.state == "finished" and run.basis:
            results = runs.run_findings(path, run), runs.run_comparisons(path, run)
            outdated = runs.is_outdated(path, run)
            basis = run.basis
            if not options.text:
                basis = replace(
                    basis, notices=list(map(document_filter.without_values, basis.notices))
                )
            return Experiment(
                run.number, run.settings, basis, *results, options.tolerance, outdated
            )
    return None
