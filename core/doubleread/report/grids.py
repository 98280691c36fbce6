"""Tables worded for reading, the same on a page and in a terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from doubleread.agreement.amounts import Amount, Amounts
from doubleread.agreement.bootstrap import Estimate
from doubleread.agreement.scores import Agreement, Scores
from doubleread.corpus.model import Layer
from doubleread.report import words
from doubleread.report.sentences import UNRELIABLE
from doubleread.report.words import OVERALL, interval, number

HOLDING = "Documents\nthat hold it"
# What to show on the Compare page, as the parts of its address.
View = Mapping[str, str | list[str]]


@dataclass(frozen=True)
class Row:
    cells: Sequence[str]  # after a line break comes smaller print, such as an interval
    concept: str | None = None
    total: bool = False
    links: Mapping[int, View] = field(default_factory=dict)  # by column
    shades: Mapping[int, float] = field(default_factory=dict)  # by column, from 0 to 1


@dataclass(frozen=True)
class Grid:
    headings: Sequence[str]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    text_columns: Sequence[int] = field(default=(0,))  # the others hold numbers


def records_grid(records: Sequence[Mapping[str, object]], columns: Sequence[str]) -> Grid:
    def cell(value: object) -> str:
        return f"{value:,}" if isinstance(value, int) else str(value)

    rows = [Row([cell(record[name]) for name in columns]) for record in records]
    worded = [i for i, name in enumerate(columns) if any(isinstance(r[name], str) for r in records)]
    return Grid([name.capitalize() for name in columns], rows, text_columns=worded)


def layers_grid(layers: Mapping[str, Layer]) -> Grid:
    rows = [Row([x.name, x.kind, f"{x.documents:,}", f"{x.spans:,}"]) for x in layers.values()]
    return Grid(["Layer", "Kind", "Documents", "Spans"], rows, text_columns=(0, 1))


def scores_grid(result: Agreement) -> Grid:
    rows = []
    notes: dict[str, None] = {}
    for name, scores in [*result.concepts.items(), (None, result.overall)]:
        estimates = (scores.kappa, scores.f1, scores.exact_f1, scores.overlap_f1)
        cells = [with_interval(one) for one in estimates]
        if scores.undefined_because:
            cells[0] += f"\n{scores.undefined_because}"
        if scores.kappa.value is not None and scores.kappa.dropped:
            left_out = f"κ is undefined in {scores.kappa.dropped:,} of its interval’s random draws."
            notes[f"{name or OVERALL}: {left_out}"] = None
        rows.append(Row([name or OVERALL, f"{scores.documents:,}", *cells], name, name is None))
    headings = ["Concept", HOLDING, "κ", "F1", "Mention F1\nexact", "Mention F1\noverlap"]
    return Grid(headings, rows, [*unreliable_note(rows), *notes])


def counts_grid(result: Agreement) -> Grid:
    def cells(s: Scores) -> list[str]:
        counts = (s.both, s.only_a, s.only_b, s.neither, s.mentions_a, s.mentions_b)
        return [f"{count:,}" for count in (*counts, s.exact_matches, s.overlap_matches)]

    (a, b), units = result.coders, f"\n{result.unit}s"
    headings = [
        "Concept",
        f"Both{units}",
        f"Only {a}{units}",
        f"Only {b}{units}",
        f"Neither{units}",
    ]
    headings += [f"Mentions\n{a}", f"Mentions\n{b}", "Matches\nexact", "Matches\noverlap"]
    rows = [Row([name, *cells(scores)], name) for name, scores in result.concepts.items()]
    note = "The last row sums the concepts that either coder used."
    return Grid(headings, [*rows, Row([OVERALL, *cells(result.overall)], total=True)], [note])


def amounts_grid(result: Amounts) -> Grid:
    def cells(amount: Amount, digits: int) -> list[str]:
        ratio = with_interval(amount.ratio, digits=2)
        return [number(amount.a, digits), number(amount.b, digits), ratio]

    a, b = result.coders
    headings = ["Concept", HOLDING]
    for name in ("Tokens", "Mentions", "Tokens per mention"):
        headings += [f"{name}\n{a}", f"{name}\n{b}", f"Ratio\n{b} ÷ {a}"]
    markings = [*result.concepts.items(), (None, result.overall)]
    rows = [
        Row(
            [
                name or OVERALL,
                f"{one.documents:,}",
                *cells(one.tokens, 0),
                *cells(one.mentions, 0),
                *cells(one.length, 1),
            ],
            name,
            name is None,
        )
        for name, one in markings
    ]
    notes = unreliable_note(rows)
    if any(words.UNDEFINED in row.cells[2:] for row in rows):
        notes.append("A ratio is undefined where the coder that it divides by marked nothing.")
    return Grid(headings, rows, notes)


def with_interval(estimate: Estimate, digits: int = 3) -> str:
    bounds = interval(estimate, digits)
    return number(estimate.value, digits) + (
        f"\n{bounds}{'' if estimate.reliable else ' †'}" if bounds else ""
    )


def unreliable_note(rows: Sequence[Row]) -> list[str]:
    marked = any(" †" in cell for row in rows for cell in row.cells[1:])
    return [f"† {UNRELIABLE}"] * marked
