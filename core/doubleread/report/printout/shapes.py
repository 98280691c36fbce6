"""The report's two kinds of chart, as shapes for SVG. Plotly's would need a script to show."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from doubleread.agreement.scores import Agreement
from doubleread.experiment.curves import MICRO
from doubleread.experiment.findings import Findings
from doubleread.experiment.results import Series
from doubleread.report.experiment.panels import SMALLEST_SPAN
from doubleread.report.plots import CODER_COLOURS
from doubleread.report.words import OVERALL, number
from doubleread.taggers.learners import LEARNER_NAMES

WIDTH, _RIGHT, _ROW, _LONGEST_LABEL = 680, 660, 22, 26
_RULE = "#d5d8dd"


@dataclass(frozen=True)
class Shape:
    tag: str
    attributes: Mapping[str, object]
    text: str = ""


@dataclass(frozen=True)
class Drawing:
    label: str
    height: int
    shapes: Sequence[Shape]
    width: int = WIDTH


def kappas_drawing(result: Agreement) -> Drawing:
    """A point and its interval in each row. An open point is unreliable."""
    used = [(name, scores.kappa) for name, scores in result.concepts.items() if scores.documents]
    rows = [*sorted(used, key=lambda row: row[1].value or 0), (OVERALL, result.overall.kappa)]
    left, bottom = 190, _ROW * len(rows) + 8
    lowest = math.floor(5 * min([0, *(kappa.low or 0 for _, kappa in rows)])) / 5

    def x(value: float) -> float:
        return round(left + (_RIGHT - left) * (value - lowest) / (1 - lowest), 1)

    shapes = [_text((left + _RIGHT) / 2, bottom + 34, "Cohen’s κ with its 95% interval")]
    for tick in (step / 5 for step in range(round(5 * lowest), 6)):
        shapes += [_line(x(tick), 0, x(tick), bottom), _text(x(tick), bottom + 15, number(tick, 1))]
    for i, (name, kappa) in enumerate(rows):
        y = _ROW * i + 14
        short = name if len(name) <= _LONGEST_LABEL else f"{name[: _LONGEST_LABEL - 1]}…"
        shapes.append(_text(left - 12, y + 4, short, "end"))
        if kappa.low is not None and kappa.high is not None:
            shapes.append(_line(x(kappa.low), y, x(kappa.high), y, CODER_COLOURS[0]))
        if kappa.value is not None:
            shapes.append(_point(x(kappa.value), y, CODER_COLOURS[0], kappa.reliable))
    return Drawing("κ by concept", bottom + 42, shapes)


def curves_drawing(findings: Findings, learner: str) -> Drawing | None:
    """Micro F1 over λ, for each coder as α."""
    curves = [
        [
            (point.step, score)
            for point in findings.series(Series.MIX, learner, alpha)
            if (score := point.score(MICRO, "f1")) is not None
        ]
        for alpha in (0, 1)
    ]
    if not (scores := [score for curve in curves for _, score in curve]):
        return None
    spare = max(0, SMALLEST_SPAN - (max(scores) - min(scores))) / 2
    first = max(0, math.floor(20 * (min(scores) - spare)))
    last = min(20, math.ceil(20 * (max(scores) + spare)))
    left, top, bottom = 60, 34, 240

    def place(share: float, score: float) -> tuple[float, float]:
        height = (bottom - top) * (20 * score - first) / (last - first)
        return round(left + (_RIGHT - left) * share / 100, 1), round(bottom - height, 1)

    axis = "λ: % of training documents labelled by the other coder"
    shapes = [_text(0, 14, "Micro F1", "start"), _text((left + _RIGHT) / 2, bottom + 38, axis)]
    shapes += [_text(place(share, 0)[0], bottom + 18, str(share)) for share in range(0, 101, 20)]
    for tick in (step / 20 for step in range(first, last + 1, 1 + (last - first > 8))):
        y = place(0, tick)[1]
        shapes += [_line(left, y, _RIGHT, y), _text(left - 10, y + 4, number(tick, 2), "end")]
    for alpha, curve in enumerate(curves):
        colour, points = CODER_COLOURS[alpha], [place(*point) for point in curve]
        path = {"points": " ".join(f"{x},{y}" for x, y in points), "fill": "none", "stroke": colour}
        shapes.append(Shape("polyline", path | {"stroke-dasharray": "6 4" if alpha else "none"}))
        key = 110 + 280 * alpha
        shapes += [_point(*point, colour, not alpha) for point in [*points, (key, 10)]]
        shapes.append(_text(key + 10, 14, f"Tested against {findings.coders[alpha]} (α)", "start"))
    return Drawing(f"Micro F1 over λ, {LEARNER_NAMES[learner]}", bottom + 46, shapes)


def _text(x: float, y: float, words: str, anchor: str = "middle") -> Shape:
    return Shape("text", {"x": x, "y": y, "text-anchor": anchor}, words)


def _line(x1: float, y1: float, x2: float, y2: float, colour: str = _RULE) -> Shape:
    return Shape("line", {"x1": x1, "y1": y1, "x2": x2, "y2": y2, "stroke": colour})


def _point(x: float, y: float, colour: str, filled: bool) -> Shape:
    fill = colour if filled else "white"
    return Shape("circle", {"cx": x, "cy": y, "r": 4, "stroke": colour, "fill": fill})
