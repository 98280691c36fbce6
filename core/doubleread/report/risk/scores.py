"""A risk-factor system's scores, worded as tables and as records."""

from collections.abc import Sequence
from dataclasses import asdict

from doubleread.corpus.i2b2_tags import FAMILY_HIST, MEDICATION, SMOKER
from doubleread.report.grids import Grid, Row
from doubleread.report.records import Record
from doubleread.report.words import MEASURES, number
from doubleread.risk.scores import ALL, Counts, Scores
from doubleread.wording import counted

ELEMENTS = {
    "DIABETES": "Diabetes",
    "CAD": "CAD",
    "HYPERLIPIDEMIA": "Hyperlipidemia",
    "HYPERTENSION": "Hypertension",
    "OBESE": "Obesity",
    FAMILY_HIST: "Family history",
    SMOKER: "Smoking",
    MEDICATION: "Medication",
}
_COUNTS = ("true_positives", "false_positives", "false_negatives")
FACTOR_COLUMNS = ("element", "value", *_COUNTS, *MEASURES)
DIGITS = 4  # as the task's results are given
_NAMED = 10


def counts_record(counts: Counts) -> Record:
    record: Record = dict(zip(_COUNTS, (counts.tp, counts.fp, counts.fn), strict=True))
    return record | {name: getattr(counts, name) for name in MEASURES}


def factor_records(scores: Scores) -> list[Record]:
    return [
        {"element": element, "value": value, **counts_record(counts)}
        for (element, value), counts in scores.factors.items()
    ]


def scores_record(scores: Scores) -> Record:
    return {
        "documents": len(scores.notes),
        "micro": counts_record(scores.micro),
        "macro": {**asdict(scores.macro), "f1": scores.macro.f1},
        "factors": factor_records(scores),
        "missing": list(scores.missing),
        "unexpected": list(scores.unexpected),
    }


def scores_sentence(scores: Scores) -> str:
    return f"Micro F1 is {number(scores.micro.f1, DIGITS)} on {counted(len(scores.notes), 'note')}."


def averages_grid(scores: Scores) -> Grid:
    rows = [
        Row([name, *(number(getattr(average, measure), DIGITS) for measure in MEASURES)])
        for name, average in (("Micro", scores.micro), ("Macro, over notes", scores.macro))
    ]
    return Grid(["Average", *MEASURES.values()], rows)


def factors_grid(scores: Scores, digits: int = DIGITS) -> Grid:
    """The paper's Table 6."""

    def row(name: str, value: str, counts: Counts, total: bool) -> Row:
        figures = (number(getattr(counts, measure), digits) for measure in MEASURES)
        tallies = (f"{tally:,}" for tally in asdict(counts).values())
        return Row([name, value, *figures, *tallies], total=total)

    rows = [
        row(ELEMENTS[element], value, counts, total=value == ALL)
        for (element, value), counts in scores.factors.items()
    ]
    note = (
        "A tag is right only if its time is right too. A combination drug counts for each of its "
        "classes, and once in the total. Where each note has one smoking and one family-history "
        "tag, their totals are accuracies."
    )
    return Grid(
        ["Type", "Risk factor", *MEASURES.values(), "Right", "False", "Missed"],
        [*rows, row("All types", "", scores.micro, total=True)],
        [note],
        text_columns=(0, 1),
    )


def gaps(scores: Scores) -> list[str]:
    """The task's own scorer drops such notes without a word, which can flatter a system."""
    said = []
    if scores.missing:
        said.append(
            f"The system has no file for {counted(len(scores.missing), 'gold note')}, which the "
            f"figures leave out: {_some(list(scores.missing))}. If all their tags counted as "
            f"missed, micro F1 would be {number(scores.micro_with_missing.f1, DIGITS)}."
        )
    if scores.unexpected:
        said.append(
            f"The gold standard lacks {counted(len(scores.unexpected), 'note')} of the system's, "
            f"which the figures leave out: {_some(scores.unexpected)}."
        )
    return said


def _some(names: Sequence[str]) -> str:
    more = f" and {len(names) - _NAMED:,} more" if len(names) > _NAMED else ""
    return ", ".join(names[:_NAMED]) + more
