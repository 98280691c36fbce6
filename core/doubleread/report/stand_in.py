"""Whether a candidate may stand in for a coder: in words, as a table, as JSON and as a picture."""

from __future__ import annotations

from typing import TYPE_CHECKING

from doubleread.experiment.outlook import more_to_decide
from doubleread.experiment.stand_in import MENTION, Gap, StandIn
from doubleread.report.grids import HOLDING, Grid, Row, interval_notes, with_interval
from doubleread.report.plots import (
    CODER_COLOURS,
    MOST_ROWS,
    NEUTRAL,
    Figure,
    as_text,
    by_row,
    translucent,
)
from doubleread.report.records import Record, estimate_record, resampled_record, scope_record
from doubleread.report.tables import frame
from doubleread.report.words import OVERALL, interval, number
from doubleread.wording import counted, listing

if TYPE_CHECKING:
    import pandas as pd

_ANSWERS: dict[str | None, str] = {
    "safe": "Yes, {} may stand in for a coder. ",
    "harmful": "No, {} should not stand in for a coder. ",
}


def headline(result: StandIn, tolerance: float) -> str:
    gap, team = result.overall, listing(result.coders)
    if not result.documents:
        everyone, left_out = listing([result.candidate, *result.coders]), result.trained_on
        learned = f", apart from the {left_out:,} used for training" if left_out else ""
        return f"No document was read by all of {everyone}{learned}."
    scores = (
        f"{result.candidate} has an F1 of {number(gap.candidate_f1.value)} with {team}, who have "
        f"{number(gap.human_f1.value)} with each other"
    )
    answer = _ANSWERS.get(gap.verdict(tolerance), "").format(result.candidate)
    points = gap.difference.in_points()
    if points.low is None or points.high is None:
        return f"{answer}{scores}."
    low, high = number(abs(points.low), 1), number(abs(points.high), 1)
    if points.low < 0 < points.high:
        between = f"{low} points lower and {high} higher"
    else:
        between = (
            f"{high} and {low} points lower"
            if points.low < 0
            else f"{low} and {high} points higher"
        )
    return f"{answer}{scores}: between {between} (95% interval)."


def explanations(result: StandIn, tolerance: float) -> list[str]:
    """What follows the headline."""
    gap, said = result.overall, []
    if not result.documents:
        return []
    if gap.withheld_because:
        said.append(f"There is no verdict, because {gap.withheld_because}.")
    elif gap.verdict(tolerance) == "too little data to tell":
        said.append(
            "There is too little data to tell whether the loss is under the "
            f"{tolerance:g} points that you tolerate."
        )
        if more := more_to_decide(result, tolerance):
            said.append(f"Expect to need at least {more:,} more documents to decide it.")
    for verdict in ("safe", "harmful"):
        named = [name for name, own in result.concepts.items() if own.verdict(tolerance) == verdict]
        if named and verdict != gap.verdict(tolerance):
            said.append(f"By concept, it is {verdict} for {_few(named)}.")
    if unknown := [name for name, own in result.concepts.items() if not own.documents]:
        said.append(
            f"Only {result.candidate} marks {_few(unknown)}. If the team has another name for a "
            "concept, merge the two."
        )
    return said


def basis(result: StandIn) -> list[str]:
    everyone = listing([result.candidate, *result.coders])
    documents = counted(result.documents, "document")
    said = [f"F1 is on {result.unit}s, in the {documents} that {everyone} all read."]
    if result.trained_on:
        said.append(f"Left out: {counted(result.trained_on, 'document')} used for training.")
    if result.unplaced:
        fate = (
            "They count as wrong mentions"
            if result.unit == MENTION
            else "Only F1 on mentions counts them"
        )
        quotes = counted(result.unplaced, "quote")
        said.append(f"{result.candidate} gave {quotes} that cannot be found in the text. {fate}.")
    return said


def _few(names: list[str]) -> str:
    return listing(names if len(names) < 9 else [*names[:7], f"{len(names) - 7:,} more"])


def _scopes(result: StandIn) -> list[tuple[str | None, Gap]]:
    return [(None, result.overall), *result.concepts.items()]


def stand_in_grid(result: StandIn, tolerance: float) -> Grid:
    rows = []
    for concept, gap in _scopes(result):
        cells = [
            *(concept or OVERALL, f"{gap.documents:,}"),
            *map(with_interval, (gap.human_f1, gap.candidate_f1)),
            with_interval(gap.difference.in_points(), 1),
            *map(number, (gap.precision, gap.recall)),
            gap.verdict(tolerance) or "no verdict",
        ]
        rows.append(Row(cells, concept, total=concept is None))
    headings = ["Concept", HOLDING, "F1\nof the coders", f"F1\nof {result.candidate}"]
    headings += ["Difference\nin points", "Precision", "Recall", "Verdict"]
    notes = [
        f"Precision and recall are those of {result.candidate}, against each coder in turn.",
        *interval_notes(rows, result.resampled),
    ]
    return Grid(headings, [*rows[1:], rows[0]], notes, text_columns=(0, 7))


def _gap_record(gap: Gap, tolerance: float) -> Record:
    return {
        **estimate_record("human_f1", gap.human_f1),
        **estimate_record("candidate_f1", gap.candidate_f1),
        "difference": gap.difference.value,
        "low": gap.difference.low,
        "high": gap.difference.high,
        "verdict": gap.verdict(tolerance),
        "no_verdict_because": gap.withheld_because,
        "precision": gap.precision,
        "recall": gap.recall,
        "documents_holding": gap.documents,
    }


def _basis_record(result: StandIn, tolerance: float) -> Record:
    return {
        "candidate": result.candidate,
        "coders": list(result.coders),
        "documents": result.documents,
        **resampled_record(result.resampled),
        "unit": result.unit,
        "tolerance": tolerance,
    }


def stand_in_record(result: StandIn, tolerance: float) -> Record:
    more = more_to_decide(result, tolerance)
    return {
        **_basis_record(result, tolerance),
        **_gap_record(result.overall, tolerance),
        "documents_to_decide": result.documents + more if more else None,
        "documents_trained_on": result.trained_on,
        "quotes_not_found": result.unplaced,
        "concepts": {name: _gap_record(gap, tolerance) for name, gap in result.concepts.items()},
    }


def stand_in_table(result: StandIn, tolerance: float) -> pd.DataFrame:
    return frame(
        scope_record(concept) | _gap_record(gap, tolerance) | _basis_record(result, tolerance)
        for concept, gap in _scopes(result)
    )


def stand_in_figure(result: StandIn, tolerance: float) -> Figure:
    """Each concept's difference with its interval, against the loss that is tolerated."""
    defined = [pair for pair in result.concepts.items() if pair[1].difference.value is not None]
    # The wide intervals of rare concepts would dwarf the others.
    defined = [pair for pair in defined if pair[1].verdict(tolerance)] or defined
    commonest = sorted(defined, key=lambda pair: -pair[1].documents)[:MOST_ROWS]
    ranked = [
        *sorted(commonest, key=lambda pair: pair[1].difference.value or 0),
        _scopes(result)[0],
    ]
    looks = {
        "safe": (CODER_COLOURS[0], "circle"),
        "harmful": (CODER_COLOURS[1], "square"),
        "too little data to tell": (NEUTRAL, "diamond"),
        None: (translucent(NEUTRAL, 0.6), "circle-open"),
    }
    traces = []
    for verdict, (colour, symbol) in looks.items():
        own = [
            (i, c, g.difference.in_points())
            for i, (c, g) in enumerate(ranked)
            if g.verdict(tolerance) == verdict
        ]
        values = [points.value or 0 for *_, points in own]
        whiskers = {
            "array": [(p.high or 0) - (p.value or 0) for *_, p in own],
            "arrayminus": [(p.value or 0) - (p.low or 0) for *_, p in own],
        }
        trace = {
            "type": "scatter",
            "mode": "markers",
            "name": (verdict or "no verdict").capitalize(),
            "x": values,
            "y": [i for i, *_ in own],
            "marker": {"color": colour, "symbol": symbol, "size": 11},
            "error_x": {"type": "data", "color": colour, "thickness": 1.5, **whiskers},
            "customdata": [{"concept": [concept] if concept else []} for _, concept, _ in own],
            "hovertext": [
                f"{as_text(concept or OVERALL)}: {number(p.value, 1)} ({interval(p, 1)})"
                for _, concept, p in own
            ],
            "hoverinfo": "text",
        }
        traces += [trace] if own else []
    line = {"type": "line", "yref": "paper", "y0": 0, "y1": 1, "x0": -tolerance, "x1": -tolerance}
    title = (
        f"F1 points on {result.unit}s above or below the coders’ own. Dashed: the tolerated loss"
    )
    if len(defined) > MOST_ROWS:
        title += f"<br>The {MOST_ROWS} commonest concepts"
    return by_row(
        traces,
        [as_text(name) if name else f"<b>{OVERALL}</b>" for name, _ in ranked],
        xaxis={"title": {"text": title}, "zeroline": True, "rangemode": "tozero"},
        shapes=[line | {"line": {"dash": "dash", "color": NEUTRAL, "width": 1.5}}],
    )
