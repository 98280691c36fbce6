"""The commands that compare coders."""

from collections.abc import Sequence
from contextlib import nullcontext
from typing import Annotated

import typer

from doubleread.agreement.amounts import Amounts
from doubleread.agreement.answer_alpha import AnswerAlphas
from doubleread.agreement.answers import AnswerAgreement
from doubleread.agreement.other_measures import GroupAgreement, Matches
from doubleread.agreement.scores import Agreement
from doubleread.cli.arguments import (
    AfterCorrection,
    Coders,
    Data,
    Json,
    has_project,
    plan_of,
    project_of,
)
from doubleread.cli.choices import Files
from doubleread.cli.output import note, print_grid, print_json, progress_bar, say, warn
from doubleread.errors import DoublereadError
from doubleread.report import records
from doubleread.report.agreement import answers, grids, other_measures, relations, sentences, tables
from doubleread.report.agreement.answer_tables import answers_record
from doubleread.report.excerpts import option_words, overlap_words
from doubleread.report.tables import to_records
from doubleread.report.words import KINDS, number
from doubleread.wording import counted
from doubleread.workflows import measurements
from doubleread.workflows.compare import documents
from doubleread.workflows.jobs.progress import collector_paused, silent
from doubleread.workflows.measurements import Measurements
from doubleread.workflows.project import layers
from doubleread.workflows.rounds import history

BELOW_MINIMUM = 1


def _a_kappa(value: float | None) -> float | None:
    if value is not None and not -1 <= value < 2:  # a percentage, most likely
        raise DoublereadError(f"--min-kappa is {value:g}. Give a κ from -1 to 1, such as 0.7.")
    return value


MinKappa = Annotated[
    float | None,
    typer.Option(callback=_a_kappa, help="Exit with 1 if the overall κ is lower, or undefined."),
]


def agreement(
    data: Data,
    coders: Coders = None,
    unit: Annotated[str, typer.Option(help="t-unit, token or character.")] = "t-unit",
    min_kappa: MinKappa = None,
    all_measures: Annotated[
        bool,
        typer.Option("--all-measures", help="Also Fleiss' κ, Krippendorff's α and attributes."),
    ] = False,
    after_correction: AfterCorrection = False,
    as_of: Annotated[
        int | None,
        typer.Option(metavar="IMPORT", help="Use the readings as that import left them."),
    ] = None,
    json: Json = False,
) -> None:
    """Measure how far coders agree, and who marks more."""
    measured = _measure(data, coders, unit, all_measures, after_correction, as_of)
    note(*measured.notices)
    if json:
        print_json(_record(measured))
    elif measured.answers.are_all_of(measured.spans):
        print_answers(measured.answers, measured.alphas)
    else:
        _print_measurements(measured)
    require_kappa(measured.spans, measured.answers, min_kappa)


@collector_paused()
def _measure(
    data: Files,
    coders: Sequence[str] | None,
    unit: str,
    all_measures: bool,
    after_correction: bool,
    as_of: int | None,
) -> Measurements:
    plan = None
    if not has_project(data) and not all_measures and as_of is None:
        plan = plan_of(data)
        if measured := measurements.of_files(plan, coders, unit):
            return measured
    with project_of(data, plan=plan) as path, progress_bar() as progress:
        del plan  # it holds every span
        latest = history.choose_version(path, after_correction, as_of)
        return measurements.of_project(path, coders, unit, latest, all_measures, progress)


def _record(measured: Measurements) -> dict[str, object]:
    record = tables.agreement_record(measured.spans) | {
        "notices": measured.notices,
        "amounts": tables.amounts_record(measured.amounts),
        "synthetic": measured.synthetic,
        "questions": answers_record(measured.answers, measured.alphas),
        "relations": relations.relations_record(measured.relations),
    }
    if len(measured.coders) > 2:
        record["pairs"] = list(map(tables.agreement_record, measured.pairs))
    if measured.group:
        table = other_measures.measures_table(measured.group, measured.pairs, measured.matches)
        record["measures"] = to_records(table)
    return record


def _print_measurements(measured: Measurements) -> None:
    _print_agreement(measured.spans, measured.amounts)
    if len(measured.coders) > 2:
        say(f"\n{other_measures.pairs_headline(measured.pairs)}")
        print_grid(other_measures.pairs_grid(measured.coders, measured.pairs))
    if measured.group:
        _print_further(measured.group, measured.pairs, measured.matches)
    if measured.answers.questions:
        say()
        print_answers(measured.answers, measured.alphas)
    if measured.relations.types:
        say(f"\n{relations.relations_headline(measured.relations)}")
        print_grid(relations.relations_grid(measured.relations))


def require_kappa(result: Agreement, answered: AnswerAgreement, min_kappa: float | None) -> None:
    """Where there are no spans, every question must reach it. A number's α stands in for κ."""
    kappas = {"κ": result.overall.kappa.value}
    if answered.are_all_of(result):
        questions = answered.questions.items()
        kappas = {f"Agreement on “{name}”": own.leading[1].value for name, own in questions}
    for what, kappa in kappas.items():
        if min_kappa is not None and (kappa is None or not round(kappa, 6) >= min_kappa):
            warn(f"{what} is {number(kappa, 6)}, which does not reach {min_kappa}.")
            raise typer.Exit(BELOW_MINIMUM)


def print_answers(result: AnswerAgreement, alphas: AnswerAlphas | None = None) -> None:
    say(answers.answers_headline(result))
    print_grid(answers.questions_grid(result))
    for name in result.questions:
        basis = answers.question_basis(result, name)
        say(f"\n{name}: {basis} {answers.leaning_sentence(result, name)}")
        for grid in answers.detail_grids(result, name).values():
            print_grid(grid)
    if alphas:
        say(f"\n{answers.alphas_headline(alphas)}")
        print_grid(answers.alphas_grid(alphas))


def _print_agreement(result: Agreement, amounts: Amounts) -> None:
    say(sentences.agreement_headline(result))
    say(" ".join(sentences.agreement_basis(result)))
    print_grid(grids.scores_grid(result))
    say(f"The mean of the concepts' κ is {number(result.mean_kappa.value)}.")
    print_grid(grids.counts_grid(result))
    say()
    say(sentences.marking_headline(amounts))
    for concept in amounts.concepts:
        if finding := sentences.marking_finding(amounts, concept):
            say(f"{concept}: {finding}")
    say(sentences.MORE_IS_NOT_WRONG)
    print_grid(grids.amounts_grid(amounts))


def _print_further(
    group: GroupAgreement, pairs: Sequence[Agreement], matches: Sequence[Matches]
) -> None:
    say(f"\n{other_measures.group_headline(group)}")
    print_grid(other_measures.group_grid(group))
    for pair, matched in zip(pairs, matches, strict=False):
        if pair.documents:
            say(f"\n{' and '.join(pair.coders)}:")
            print_grid(other_measures.matches_grid(matched, pair))
            if matched.attributes:
                print_grid(other_measures.attributes_grid(matched))


def disputes(
    data: Data,
    coders: Coders = None,
    only_open: Annotated[bool, typer.Option("--open", help="Only those not yet settled.")] = False,
    json: Json = False,
) -> None:
    """List the places where the coders differ."""
    listed = []
    # In words, the disputes themselves show that the work goes on.
    with project_of(data) as path, progress_bar() if json else nullcontext(silent) as progress:
        names = layers.choose_disputants(path, coders)
        note(*layers.caveats(path, names))
        for view in documents.all_documents(path, names, progress=progress):
            for key, dispute in view.asked.items():
                status = view.status(key)
                if only_open and status == "settled":
                    continue
                listed.append(records.dispute_record(key, view.document, dispute, status))
                if not json:
                    say(f"{key}  {view.document.id}  {KINDS[dispute.kind]}  {status}")
                    text = view.document.text
                    over = view.overlapping(dispute) if key in view.disputes else {}
                    for coder, spans in dispute.options.items():
                        words = overlap_words if coder in over else option_words
                        say(f"    {coder}: {words(over.get(coder, spans), text)}")
    warn(f"{counted(len(listed), 'dispute')} between {' and '.join(names)}.")
    if json:
        print_json(listed)
