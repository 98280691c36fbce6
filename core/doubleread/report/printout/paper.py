"""The report's main tables, each with a caption that lets it stand alone in a paper."""

from collections.abc import Iterator

from doubleread.report.account import account_grid, account_headline
from doubleread.report.agreement import answers, grids, other_measures, relations
from doubleread.report.census import census_grid
from doubleread.report.experiment.grids import settings_grid, tests_grid
from doubleread.report.experiment.sentences import run_basis
from doubleread.report.grids import Grid
from doubleread.report.printout.html import Captioned
from doubleread.report.printout.material import Material
from doubleread.report.rounds.history import rounds_grid
from doubleread.report.words import SYNTHETIC
from doubleread.values import replace
from doubleread.wording import counted, listing

_INTERVALS = "Under a score is its 95% interval."


def paper_tables(material: Material) -> list[Captioned]:
    always = [SYNTHETIC] if SYNTHETIC in material.notices else []
    return [
        Captioned(
            name, " ".join([caption, *always]), replace(grid, notes=[*filter(None, grid.notes)])
        )
        for name, caption, grid in _tables(material)
    ]


def _tables(material: Material) -> Iterator[tuple[str, str, Grid]]:
    census, survey = material.census, material.survey
    caption = "The corpus, by split." if census.splits else "The corpus."
    if census.whole.mentions:
        caption += f" The mentions are those of {listing([f'“{name}”' for name in census.layers])}."
    yield "corpus", f"{caption} {material.selection}".strip(), census_grid(census)
    result = survey.agreement
    when = ", after correction" if material.after_correction else ""
    between = f"between {listing(result.coders)}{when}"
    shared = f"in the {counted(result.documents, 'document')} that both read"
    if survey.has_spans and result.documents:
        units = "κ and F1 count t-units, which are the tokens and the separators between them."
        caption = f"Agreement {between}, {shared}. {units} {_INTERVALS}"
        yield "agreement", caption, grids.scores_grid(result)
    if survey.has_spans and len(material.pairs) > 1:
        grid = other_measures.pairs_grid(material.group.coders, material.pairs)
        yield "pairs", f"Agreement of each pair of coders, on t-units{when}.", grid
    if survey.answers.questions:
        caption = f"Agreement on questions about documents {between}. {_INTERVALS}"
        yield "questions", caption, answers.questions_grid(survey.answers)
    if material.relations.types:
        caption = f"Agreement on relations {between}, {shared}. {_INTERVALS}"
        yield "relations", caption, relations.relations_grid(material.relations)
    if history := material.history:
        caption = f"Agreement between {listing(history.coders)} from round to round, on t-units."
        yield "rounds", caption, rounds_grid(history)
    if material.review and material.review.settled:
        caption = f"Adjudication. {account_headline(material.review)}"
        yield "adjudication", caption, account_grid(material.review)
    if run := material.experiment:
        basis = run_basis(run.findings.coders, run.settings, run.basis)
        caption = f"Taggers trained on either coder’s labels. {basis}"
        caption += " The data has changed since." if run.outdated else ""
        yield "taggers", caption, settings_grid(run.findings)
        caption = "Tests of the difference between training on either coder’s labels."
        yield "tests", caption, tests_grid(run.findings, run.comparisons)
