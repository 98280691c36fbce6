"""Figures of a run: scores over λ, and learning curves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from doubleread.experiment.curves import FIRST_CONCEPT, MACRO, MICRO, Point
from doubleread.experiment.findings import Findings
from doubleread.experiment.results import Series
from doubleread.report import words
from doubleread.report.experiment.panels import side_by_side
from doubleread.report.plots import (
    CODER_COLOURS,
    CODER_SYMBOLS,
    NEUTRAL,
    Figure,
    Trace,
    as_text,
    translucent,
)
from doubleread.taggers.learners import LEARNER_NAMES
from doubleread.values import replace

_KAPPA = "kappa"
_AVERAGES = {"micro": MICRO, "macro": MACRO}
_REFERENCE_SYMBOLS = ("triangle-up", "triangle-down", "cross", "star", "hexagram", "x")
_TITLE = {"standoff": 6, "font": {"size": 13}}
_LAMBDA_AXIS = {
    "title": {"text": "λ: % of training documents labelled by β", **_TITLE},
    "autorangeoptions": {"include": [0, 100]},
    "tickvals": list(range(0, 101, 10)),
}
_DOCUMENTS_AXIS = {"title": {"text": "Training documents", **_TITLE}, "rangemode": "tozero"}


@dataclass(frozen=True)
class Panel:
    title: str
    learner: str
    measure: str  # or _KAPPA
    average: int = MICRO  # or MACRO
    concept: str | None = None  # in place of the average

    def scope_in(self, findings: Findings) -> int | None:
        """None where the run lacks the concept."""
        if self.concept is None:
            return self.average
        known = self.concept in findings.concepts
        return FIRST_CONCEPT + findings.concepts.index(self.concept) if known else None


class PaperFigure(NamedTuple):
    number: int
    subject: str
    panels: list[Panel]


class Overlay(NamedTuple):
    name: str
    findings: Findings


def live_panels(learner: str, average: int, concept: str | None) -> list[Panel]:
    of = concept or ("Micro" if average == MICRO else "Macro")
    return [
        Panel(f"{of} F1", learner, "f1", average, concept),
        Panel("κ(λ): the training labels against α’s", learner, _KAPPA),
        Panel(f"{of} precision", learner, "precision", average, concept),
        Panel(f"{of} recall", learner, "recall", average, concept),
    ]


def paper_figures(findings: Findings, design: str) -> Iterator[PaperFigure]:
    """The paper's Figures 2 to 4 are of the holdout design, and 5 to 7 the same of folds."""

    def both_averages(learner: str, measure: str, worded: str) -> list[Panel]:
        return [
            Panel(f"{LEARNER_NAMES[learner]}, {name} {worded}", learner, measure, average)
            for name, average in _AVERAGES.items()
        ]

    first = 2 if design == "holdout" else 5
    f1 = [panel for name in findings.learners for panel in both_averages(name, "f1", "F1")]
    yield PaperFigure(first, "F1", f1)
    for number, learner in enumerate(("crf", "hmsvm"), start=first + 1):
        if learner in findings.learners:
            panels = [
                p for name in ("precision", "recall") for p in both_averages(learner, name, name)
            ]
            yield PaperFigure(number, f"precision and recall, {LEARNER_NAMES[learner]}", panels)


def curves_figure(
    findings: Findings,
    panels: Sequence[Panel],
    *,
    references: bool = False,
    overlay: Overlay | None = None,
) -> Figure:
    plots = []
    for panel in panels:
        traces = [trace for pair in _curves(findings, panel, findings.coders) for trace in pair]
        if references and panel.measure != _KAPPA:
            traces += _reference_lines(findings, panel)
        if overlay:
            traces += _overlaid(overlay, panel, findings.coders)
        plots.append(traces)
    return side_by_side(plots, [panel.title for panel in panels], _LAMBDA_AXIS)


def learning_figure(findings: Findings, learner: str) -> Figure:
    plots = []
    for alpha in (0, 1):
        traces: list[Trace] = []
        for series, coder in ((Series.LEARN_ALPHA, alpha), (Series.LEARN_BETA, 1 - alpha)):
            points = findings.series(series, learner, alpha)
            name = f"Trained on {findings.coders[coder]}’s labels"
            traces += _curve(name, coder, [p.documents for p in points], points, MICRO, "f1")
        plots.append(traces)
    titles = [f"Micro F1 against {name}’s labels" for name in findings.coders]
    return side_by_side(plots, titles, _DOCUMENTS_AXIS)


class _Curve(NamedTuple):
    band: Trace  # of one standard deviation
    line: Trace


def _curves(findings: Findings, panel: Panel, coloured: Sequence[str]) -> Iterator[_Curve]:
    """Each batch's, and their average. The `coloured` coders have the colours in that order."""
    if (scope := panel.scope_in(findings)) is None:
        return
    for alpha in (0, 1, None):
        name, look = "Average", alpha
        if alpha is not None:
            coder, other = findings.coders[alpha], findings.coders[1 - alpha]
            name = f"Tested against {coder} (α); β is {other}"
            look = coloured.index(coder) if coder in coloured else alpha
        points = findings.series(Series.MIX, panel.learner, alpha)
        yield _curve(name, look, [p.step for p in points], points, scope, panel.measure)


def _overlaid(overlay: Overlay, panel: Panel, coloured: Sequence[str]) -> Iterator[Trace]:
    if panel.learner not in overlay.findings.learners:  # two learners are compared as they are
        panel = replace(panel, learner=overlay.findings.learners[0])
    run = as_text(f"{overlay.name}, {LEARNER_NAMES[panel.learner]}")
    for _, line in _curves(overlay.findings, panel, coloured):
        line["name"] = line["legendgroup"] = f"{run}: {line['name']}"
        line["hovertext"] = [f"{run}: {text}" for text in line["hovertext"]]
        line["line"] |= {"width": 1, "dash": "longdashdot"}
        line["marker"] |= {"symbol": line["marker"]["symbol"] + "-open", "size": 9}
        yield line


def _curve(
    name: str, coder: int | None, x: list[float], points: Sequence[Point], scope: int, measure: str
) -> _Curve:
    colour = NEUTRAL if coder is None else CODER_COLOURS[coder]
    y = [point.kappa if measure == _KAPPA else point.score(scope, measure) for point in points]
    sd = [None if measure == _KAPPA else point.spread(scope, measure) for point in points]
    known = [
        (at, value, s or 0) for at, value, s in zip(x, y, sd, strict=True) if value is not None
    ]
    common = {"type": "scatter", "legendgroup": as_text(name)}
    band = common | {
        "x": [at for at, *_ in known + known[::-1]],
        "y": [v + s for _, v, s in known] + [v - s for _, v, s in known[::-1]],
        "mode": "none",
        "fill": "toself",
        "fillcolor": translucent(colour, 0.18),
        "hoverinfo": "skip",
    }
    label = words.MEASURES.get(measure, "κ")
    line = common | {
        "name": as_text(name),
        "x": x,
        "y": y,
        "mode": "lines+markers",
        "line": {"color": colour, "dash": "solid" if coder is None else ("dash", "dot")[coder]},
        "marker": {"symbol": "diamond" if coder is None else CODER_SYMBOLS[coder], "size": 7},
        "hoverinfo": "text",
        "hovertext": [
            f"{as_text(name)}<br>at {at:g}: {label} {words.number(value)}"
            + (f" (SD {words.number(s)}, {point.repeats} repeats)" if s else "")
            for at, value, s, point in zip(x, y, sd, points, strict=True)
        ],
    }
    return _Curve(band, line)


def _reference_lines(findings: Findings, panel: Panel) -> Iterator[Trace]:
    if (scope := panel.scope_in(findings)) is None:
        return
    for alpha in (0, 1):
        for i, point in enumerate(findings.references(panel.learner, alpha)):
            name = as_text(f"α = {findings.coders[alpha]}: {findings.trained_on(point)}")
            value = point.score(scope, panel.measure)
            symbol = _REFERENCE_SYMBOLS[i % len(_REFERENCE_SYMBOLS)]
            yield {
                "type": "scatter",
                "name": name,
                "legendgroup": name,
                "x": [-4, 104],  # so that its symbols stand clear of the curves'
                "y": [value, value],
                "mode": "lines+markers",
                "line": {"color": translucent(CODER_COLOURS[alpha], 0.55), "width": 1},
                "marker": {"symbol": symbol, "size": 9, "color": CODER_COLOURS[alpha]},
                "hoverinfo": "text",
                "hovertext": f"{name}<br>{words.number(value)}",
            }
