"""Tables worded for reading, the same on a page and in a terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from doubleread.agreement.bootstrap import (
    RELIABLE_DIFFERING,
    RELIABLE_DOCUMENTS,
    Estimate,
    Resampled,
)
from doubleread.corpus.model import Layer
from doubleread.report.words import interval, number

HOLDING = "Documents\nthat hold it"
BY_PATIENT = (
    "The intervals come from resampling patients, each with all of their documents. A document "
    "without a patient counts as one."
)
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


def layers_grid(layers: Mapping[str, Layer]) -> Grid:
    rows = [Row([x.name, x.kind, f"{x.documents:,}", f"{x.spans:,}"]) for x in layers.values()]
    return Grid(["Layer", "Kind", "Documents", "Spans"], rows, text_columns=(0, 1))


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
