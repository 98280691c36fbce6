"""Tables worded for reading, the same on a page and in a terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from doubleread.agreement.bootstrap import (
    RELIABLE_DIFFERING,
    RELIABLE_DOCUMENTS,
    Estimate,
    Resampled,
)
from doubleread.corpus.questions import KINDS, DocumentQuestion
from doubleread.report.words import interval, number
from doubleread.values import replace

HOLDING = "Documents\nthat hold it"
BY_PATIENT = (
    "The intervals come from resampling patients, each with all of their documents. A document "
    "without a patient counts as one."
)
_VALUES_SHOWN = 6
# What to show on the Compare page, as the parts of its address.
View = Mapping[str, str | list[str]]


@dataclass(frozen=True)
class Row:
    cells: Sequence[str]  # after a line break comes smaller print, such as an interval
    concept: str | None = None
    total: bool = False
    links: Mapping[int, View] = field(default_factory=dict)  # by column
    shades: Mapping[int, float] = field(default_factory=dict)  # by column, from 0 to 1
    small_links: Mapping[int, View] = field(default_factory=dict)  # of the smaller print


@dataclass(frozen=True)
class Grid:
    headings: Sequence[str]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    text_columns: Sequence[int] = field(default=(0,))  # the others hold numbers
    opens_concepts: bool = True  # a row is about all of its concept, and so leads to its disputes


def records_grid(records: Sequence[Mapping[str, object]], columns: Sequence[str]) -> Grid:
    def cell(value: object) -> str:
        return f"{value:,}" if isinstance(value, int) else str(value)

    rows = [Row([cell(record[name]) for name in columns]) for record in records]
    worded = [i for i, name in enumerate(columns) if any(isinstance(r[name], str) for r in records)]
    return Grid(
        [name.replace("_", " ").capitalize() for name in columns], rows, text_columns=worded
    )


def layers_grid(layers: Mapping[str, Mapping[str, object]]) -> Grid:
    """Given what each holds. Answers and relations show only where there are any."""
    records = [{"layer": name, **held} for name, held in layers.items()]
    used = [part for part in ("spans", "answers", "relations") if any(r[part] for r in records)]
    grid = records_grid(records, ["layer", "kind", "documents", *(used or ["spans"])])
    return replace(grid, text_columns=(0, 1))


def question_kinds_grid(questions: Mapping[str, DocumentQuestion]) -> Grid:
    def values(question: DocumentQuestion) -> str:
        if question.kind == "number":
            return f"from {question.values[0]} to {question.values[-1]}"
        first, more = question.values[:_VALUES_SHOWN], len(question.values) - _VALUES_SHOWN
        between = " < " if question.kind == "ordered" else " · "
        return between.join(first) + (f", and {more:,} more" if more > 0 else "")

    rows = [Row([name, KINDS[q.kind], values(q)]) for name, q in questions.items()]
    return Grid(["Question", "Takes", "Values"], rows, text_columns=(0, 1, 2))


def with_interval(estimate: Estimate, digits: int = 3) -> str:
    bounds = interval(estimate, digits)
    return number(estimate.value, digits) + (
        f"\n{bounds}{'' if estimate.reliable else ' †'}" if bounds else ""
    )


def interval_notes(rows: Sequence[Row], *resampled: Resampled) -> list[str]:
    """What was resampled, unless it was documents, and what a † means."""
    by_patient = any(drawn.unit == "patient" for drawn in resampled)
    notes = [BY_PATIENT] if by_patient else []
    if any(" †" in cell for row in rows for cell in row.cells[1:]):
        holders = "patients have" if by_patient else "documents hold"
        notes.append(
            f"† The interval is unreliable: fewer than {RELIABLE_DOCUMENTS} {holders} it, or they "
            f"differ on it in fewer than {RELIABLE_DIFFERING}."
        )
    return notes
