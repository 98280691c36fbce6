"""Figures of a run: scores over λ, and learning curves."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

from doubleread.experiment.curves import FIRST_CONCEPT, MACRO, MEASURES, MICRO, Point
from doubleread.experiment.findings import Findings
from doubleread.experiment.results import Series
from doubleread.report import words
from doubleread.report.plotting import (
    CODER_COLOURS,
    CODER_SYMBOLS,
    NEUTRAL,
    Figure,
    Trace,
    as_text,
    figure,
    translucent,
)
from doubleread.taggers.engines import LEARNER_NAMES

# On a narrower axis, noise would look like a trend.
SMALLEST_SPAN = 0.10
KAPPA = "kappa"
_REFERENCE_SYMBOLS = ("triangle-up", "triangle-down", "cross", "star", "hexagram", "x")
_LAMBDA = "λ: % of training documents labelled by β, the other coder"


@dataclass(frozen=True)
class Panel:
    title: str
    learner: str
    measure: str  # or KAPPA
    average: int = MICRO  # or MACRO
    concept: str | None = None

    def scope_in(self, findings: Findings) -> int | None:
        if self.concept is None:
            return self.average
        known = self.concept in findings.concepts
        return FIRST_CONCEPT + findings.concepts.index(self.concept) if known else None


def live_panels(learner: str, average: int, concept: str | None) -> list[Panel]:
    of = concept or ("Micro" if average == MICRO else "Macro")
    scores = [
        Panel(f"{of} {'F1' if measure == 'f1' else measure}", learner, measure, average, concept)
        for measure in ("f1", "precision", "recall")
    ]
    return [scores[0], Panel("κ(λ): the training labels against α’s", learner, KAPPA), *scores[1:]]


def paper_figures(findings: Findings, design: str) -> Iterator[tuple[int, str, list[Panel]]]:
    """The paper's Figures 2 to 4 are of the holdout design, and 5 to 7 the same of cv."""
    first = 2 if design == "holdout" else 5
    averages = (("micro", MICRO), ("macro", MACRO))
    panels = [
        Panel(f"{LEARNER_NAMES[learner]}, {name} F1", learner, "f1", average)
        for learner in findings.learners
        for name, average in averages
    ]
    yield first, "F1", panels
    for learner in findings.learners:
        panels = [
            Panel(f"{LEARNER_NAMES[learner]}, {name} {measure}", learner, measure, average)
            for measure in MEASURES[:2]
            for name, average in averages
        ]
        yield (
            first + 1 + (learner == "hmsvm"),
            f"precision and recall, {LEARNER_NAMES[learner]}",
            panels,
        )


def curves_figure(
    findings: Findings,
    panels: Sequence[Panel],
    references: bool = False,
    overlaid: tuple[str, Findings] | None = None,
) -> Figure:
    drawn = []
    for panel in panels:
        traces = list(_curves(findings, panel))
        if references and panel.measure != KAPPA:
            traces += _reference_lines(findings, panel)
        if overlaid:
            name, other = overlaid
            # Two runs of different learners are compared as they are.
            learner = panel.learner if panel.learner in other.learners else other.learners[0]
            same = Panel(panel.title, learner, panel.measure, panel.average, panel.concept)
            traces += _curves(other, same, f"{name}, {LEARNER_NAMES[learner]}", findings.coders)
        drawn.append(traces)
    axis = {"autorangeoptions": {"include": [0, 100]}, "dtick": 10}
    return _side_by_side(drawn, [panel.title for panel in panels], _LAMBDA, axis)


def learning_figure(findings: Findings, learner: str) -> Figure:
    drawn = []
    for alpha in (0, 1):
        traces: list[Trace] = []
        for series, coder in ((Series.LEARN_ALPHA, alpha), (Series.LEARN_BETA, 1 - alpha)):
            found = findings.series(series, learner, alpha)
            name = f"Trained on {findings.coders[coder]}’s labels"
            traces += _line(name, coder, [p.documents for p in found], found, MICRO, "f1")
        drawn.append(traces)
    titles = [f"Micro F1 against {name}’s labels" for name in findings.coders]
    return _side_by_side(drawn, titles, "Training documents", {"rangemode": "tozero"})


def _curves(
    findings: Findings, panel: Panel, run: str = "", beside: Sequence[str] = ()
) -> Iterator[Trace]:
    scope = panel.scope_in(findings)
    for alpha in (0, 1, None) if scope is not None else ():
        found = findings.series(Series.MIX, panel.learner, alpha)
        name, look = "Average", alpha
        if alpha is not None:
            name = f"Tested against {findings.coders[alpha]} (α); β is {findings.coders[1 - alpha]}"
            look = (
                beside.index(findings.coders[alpha]) if findings.coders[alpha] in beside else alpha
            )
        traces = _line(name, look, [p.step for p in found], found, scope or MICRO, panel.measure)
        if run:
            line = traces[-1]
            line["name"] = line["legendgroup"] = as_text(f"{run}: {name}")
            line["line"] |= {"width": 1, "dash": "longdashdot"}
            line["marker"] |= {"symbol": line["marker"]["symbol"] + "-open", "size": 9}
            traces = [line]
        yield from traces


def _line(
    name: str, coder: int | None, x: list[Any], found: Sequence[Point], scope: int, measure: str
) -> list[Trace]:
    """A band of one standard deviation, and the line over it."""
    colour = NEUTRAL if coder is None else CODER_COLOURS[coder]
    y = [point.kappa if measure == KAPPA else point.score(scope, measure) for point in found]
    sd = [None if measure == KAPPA else point.spread(scope, measure) for point in found]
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
        "showlegend": False,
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
            for at, value, s, point in zip(x, y, sd, found, strict=True)
        ],
    }
    return [band, line]


def _reference_lines(findings: Findings, panel: Panel) -> Iterator[Trace]:
    scope = panel.scope_in(findings)
    for alpha in (0, 1) if scope is not None else ():
        for i, point in enumerate(findings.references(panel.learner, alpha)):
            name = as_text(f"α = {findings.coders[alpha]}: {findings.trained_on(point)}")
            value = point.score(scope or MICRO, panel.measure)
            symbol = _REFERENCE_SYMBOLS[i % len(_REFERENCE_SYMBOLS)]
            yield {
                "type": "scatter",
                "name": name,
                "legendgroup": name,
                "x": [-4, 104],
                "y": [value, value],
                "mode": "lines+markers",
                "line": {"color": translucent(CODER_COLOURS[alpha], 0.55), "width": 1},
                "marker": {"symbol": symbol, "size": 9, "color": CODER_COLOURS[alpha]},
                "hoverinfo": "text",
                "hovertext": f"{name}<br>{words.number(value)}",
            }


def _side_by_side(
    panels: Sequence[Sequence[Trace]], titles: Sequence[str], across: str, axis: dict[str, Any]
) -> Figure:
    rows = (len(panels) + 1) // 2
    layout: dict[str, Any] = {"annotations": []}
    data, named = [], set()
    for i, (traces, title) in enumerate(zip(panels, titles, strict=True)):
        n, (row, column) = str(i + 1) if i else "", divmod(i, 2)
        top = 1 - row * 1.16 / rows if rows > 1 else 1
        for trace in traces:
            first = "name" in trace and trace["name"] not in named
            data.append(trace | {"xaxis": f"x{n}", "yaxis": f"y{n}", "showlegend": first})
            named.add(trace.get("name"))
        layout[f"xaxis{n}"] = axis | {
            "domain": [0.535 * column, 0.535 * column + 0.465],
            "anchor": f"y{n}",
            "title": {"text": across if row == rows - 1 else ""},
        }
        layout[f"yaxis{n}"] = {
            "domain": [max(0, top - (0.84 / rows if rows > 1 else 1)), top],
            "anchor": f"x{n}",
            "autorangeoptions": {"include": _wide_enough(traces)},
            "tickformat": ".2f",
        }
        if not any(trace["y"] for trace in traces):  # Plotly would make up a range of its own
            layout[f"xaxis{n}"]["range"], layout[f"yaxis{n}"]["range"] = [0, 100], [0, 1]
        where = {"xref": f"x{n} domain", "yref": f"y{n} domain", "x": 0, "y": 1}
        where |= {"xanchor": "left", "yanchor": "bottom", "showarrow": False}
        layout["annotations"].append(where | {"text": f"<b>{as_text(title)}</b>"})
    top_margin = 40 + 22 * ((len(named - {None}) + 3) // 4)
    margin = {"l": 45, "r": 10, "t": top_margin, "b": 50}
    return figure(data, 90 + top_margin + 235 * rows, showlegend=True, margin=margin, **layout)


def _wide_enough(traces: Sequence[Trace]) -> list[float]:
    values = [value for trace in traces for value in trace["y"] if value is not None]
    if not values:
        return [0.0, 1.0]
    half = SMALLEST_SPAN / 2
    middle = min(max((min(values) + max(values)) / 2, half), 1 - half)
    return [middle - half, middle + half]
