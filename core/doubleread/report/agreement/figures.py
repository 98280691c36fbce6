"""Figures of two coders' agreement and amounts."""

import math
from collections.abc import Sequence
from typing import Any

from doubleread.agreement.amounts import Amounts, Marking
from doubleread.agreement.bootstrap import Estimate
from doubleread.agreement.scores import Agreement
from doubleread.report.plots import (
    CODER_COLOURS,
    MOST_ROWS,
    NEUTRAL,
    Figure,
    Trace,
    as_text,
    by_row,
    translucent,
)
from doubleread.report.words import OVERALL, interval, number

_FEW = "Too few documents or differences: interval unreliable"
_MEASURED = {"tokens": "tokens", "mentions": "mentions", "length": "tokens per mention"}
# Its place on the axis, its concept (None for all together), and its value.
_Entry = tuple[int, str | None, Estimate]


def kappa_figure(result: Agreement) -> Figure:
    defined = [pair for pair in result.concepts.items() if pair[1].kappa.value is not None]
    least = sorted(defined, key=lambda pair: pair[1].kappa.value or 0)[:MOST_ROWS]
    ranked = [*least, (None, result.overall)]
    which = f", for the {MOST_ROWS} concepts with the lowest" if len(defined) > MOST_ROWS else ""
    traces = []
    for reliable, name in ((True, "κ with its 95% interval"), (False, _FEW)):
        entries = [
            (i, c, s.kappa) for i, (c, s) in enumerate(ranked) if s.kappa.reliable == reliable
        ]
        marker = {"symbol": "circle" if reliable else "circle-open", "size": 11}
        colour = CODER_COLOURS[0] if reliable else NEUTRAL
        values = [estimate.value for *_, estimate in entries]
        trace = {
            "type": "scatter",
            "mode": "markers",
            "x": values,
            "marker": marker | {"color": colour},
        }
        traces.append(trace | _points(entries, name, 3) | _whiskers(entries, colour))
    lowest = min([0.0, *(scores.kappa.low or 0 for _, scores in ranked)])
    axis = {
        "title": {"text": f"Cohen’s κ on {result.unit}s{which}"},
        "range": [lowest - 0.02, 1.02],
    }
    return _by_concept(traces, [name for name, _ in ranked], xaxis=axis)


def amounts_figure(result: Amounts, measure: str = "tokens") -> Figure:
    """Bars lead from equality towards the coder who marks more, on a scale fair to both."""

    def ratio(marking: Marking) -> Estimate:
        estimate: Estimate = getattr(marking, measure).ratio
        return estimate

    def lone(marking: Marking) -> int:
        """−1 if only the first coder marked any, and 1 if only the second did. It has no ratio."""
        amount = getattr(marking, measure)
        return bool(amount.b) - bool(amount.a)

    a, b = map(as_text, result.coders)
    defined = [pair for pair in result.concepts.items() if ratio(pair[1]).value]
    defined.sort(key=lambda pair: -abs(math.log(ratio(pair[1]).value or 1)))
    one_sided = [pair for pair in result.concepts.items() if lone(pair[1])]
    one_sided.sort(key=lambda pair: -pair[1].documents)
    shown = [*defined[:MOST_ROWS], *one_sided[:MOST_ROWS]]
    shown.sort(key=lambda pair: (-lone(pair[1]), -(ratio(pair[1]).value or 0)))
    which = f"<br>The {len(shown)} concepts that are most uneven"
    which = which if len(shown) < len(defined) + len(one_sided) else ""
    ranked = [*shown, (None, result.overall)]
    # Only the token ratio is tested, so only it names an over-annotator.
    named = [marking.marks_more if measure == "tokens" else None for _, marking in ranked]
    unnamed = "No clear difference" if measure == "tokens" else "Ratio with its 95% interval"
    groups = [
        (f"{a} marks more", CODER_COLOURS[0], result.coders[0], True),
        (f"{b} marks more", CODER_COLOURS[1], result.coders[1], True),
        (unnamed, translucent(NEUTRAL, 0.6), None, True),
        (_FEW, translucent(NEUTRAL, 0.25), None, False),
    ]
    traces, reach = [], 1.0
    for name, colour, coder, reliable in groups:
        entries = [
            (i, concept, ratio(marking))
            for i, (concept, marking) in enumerate(ranked)
            if named[i] == coder and ratio(marking).value
            if coder or ratio(marking).reliable == reliable
        ]
        logs = [(i, concept, _logarithm(estimate)) for i, concept, estimate in entries]
        ends = [(e.low, e.value, e.high) if reliable else (e.value,) for *_, e in logs]
        reach = max([reach, *(abs(end or 0) for three in ends for end in three)])
        marker = {"color": colour}
        trace = {"type": "bar", "orientation": "h", "x": [e.value for *_, e in logs], "width": 0.6}
        traces.append(
            trace | {"marker": marker} | _points(entries, name, 2) | _whiskers(logs, None)
        )
    for side, coder, symbol in ((0, a, "triangle-left"), (1, b, "triangle-right")):
        end = 2 * side - 1
        rows = [(i, c, ratio(m)) for i, (c, m) in enumerate(ranked) if lone(m) == end]
        look = {"symbol": symbol, "size": 14, "color": CODER_COLOURS[side]}
        only = f"Only {coder} marked any"
        traces.append(
            {"type": "scatter", "mode": "markers", "x": [end * 1.05 * reach] * len(rows)}
            | _points(rows, only, 2)
            | {"marker": look, "hovertext": [only] * len(rows)}
        )
    factors = (1.25, 1.5, 2, 3) if reach < 2 else (2, 4, 8, 16, 32, 64)
    axis = {
        "title": {"text": f"← more {_MEASURED[measure]} by {a}    ·    more by {b} →{which}"},
        "range": [-1.1 * reach, 1.1 * reach],
        "tickvals": [0, *(sign * math.log2(factor) for factor in factors for sign in (-1, 1))],
        "ticktext": ["same", *(f"{factor:g}×" for factor in factors for _ in (-1, 1))],
        "zeroline": True,
    }
    return _by_concept(traces, [name for name, _ in ranked], xaxis=axis, barmode="overlay")


def _logarithm(estimate: Estimate) -> Estimate:
    bounds = (estimate.value, estimate.low, estimate.high)
    value, low, high = (None if end is None else math.log2(max(end, 2**-10)) for end in bounds)
    return Estimate(value, low, high)


def _points(entries: Sequence[_Entry], name: str, digits: int) -> Trace:
    return {
        "name": name,
        "y": [place for place, *_ in entries],
        "customdata": [{"concept": [concept] if concept else []} for _, concept, _ in entries],
        "hovertext": [
            f"{as_text(concept or OVERALL)}: {number(e.value, digits)} ({interval(e, digits)})"
            for _, concept, e in entries
        ],
        "hoverinfo": "text",
    }


def _whiskers(entries: Sequence[_Entry], colour: str | None) -> Trace:
    def gap(high: float | None, low: float | None) -> float:
        return 0 if high is None or low is None else high - low

    above = [gap(e.high, e.value) for *_, e in entries]
    below = [gap(e.value, e.low) for *_, e in entries]
    whiskers = {"type": "data", "array": above, "arrayminus": below, "thickness": 1.5}
    return {"error_x": whiskers | ({"color": colour} if colour else {})}


def _by_concept(traces: Sequence[Trace], concepts: Sequence[str | None], **layout: Any) -> Figure:
    labels = [as_text(name) if name else f"<b>{OVERALL}</b>" for name in concepts]
    return by_row([trace for trace in traces if trace["y"]], labels, **layout)
