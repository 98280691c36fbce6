"""Plots side by side, two to a row, under one legend."""

from collections.abc import Sequence
from typing import Any

from doubleread.report.plots import Figure, Trace, as_text, figure

# On a narrower axis, noise would look like a trend.
SMALLEST_SPAN = 0.10
# In pixels. Between two rows stand the upper one's axis title and the lower one's heading.
_PLOT_HEIGHT, _ROW_GAP, _BOTTOM = 220, 90, 50
_PLOT_WIDTH = 0.465  # of the figure's


def side_by_side(
    plots: Sequence[Sequence[Trace]], titles: Sequence[str], x_axis: dict[str, Any]
) -> Figure:
    rows = (len(plots) + 1) // 2
    height = rows * _PLOT_HEIGHT + (rows - 1) * _ROW_GAP
    layout: dict[str, Any] = {"annotations": []}
    data, in_legend = [], set()
    for i, (traces, title) in enumerate(zip(plots, titles, strict=True)):
        n = str(i + 1) if i else ""  # Plotly's axes are x, x2, x3, …
        for trace in traces:
            is_new = "name" in trace and trace["name"] not in in_legend
            if is_new:
                in_legend.add(trace["name"])
            data.append(trace | {"xaxis": f"x{n}", "yaxis": f"y{n}", "showlegend": is_new})
        row, column = divmod(i, 2)
        left, top = column * (1 - _PLOT_WIDTH), height - row * (_PLOT_HEIGHT + _ROW_GAP)
        across = x_axis | {"domain": [left, left + _PLOT_WIDTH], "anchor": f"y{n}"}
        up = {
            "domain": [(top - _PLOT_HEIGHT) / height, top / height],
            "anchor": f"x{n}",
            "autorangeoptions": {"include": _wide_enough(traces)},
            "tickformat": ".2f",
        }
        if not any(trace["y"] for trace in traces):  # Plotly would make up a range of its own
            across["range"], up["range"] = [0, 100], [0, 1]
        layout |= {f"xaxis{n}": across, f"yaxis{n}": up}
        layout["annotations"].append(_heading(title, n))
    # On a narrow page, two long names fill a line of the legend.
    legend_lines = 1 if len(in_legend) <= 3 else (len(in_legend) + 1) // 2
    top_margin = 24 + 30 * legend_lines
    margin = {"l": 45, "r": 10, "t": top_margin, "b": _BOTTOM}
    return figure(data, top_margin + height + _BOTTOM, showlegend=True, margin=margin, **layout)


def _heading(title: str, n: str) -> dict[str, Any]:
    place = {"xref": f"x{n} domain", "yref": f"y{n} domain", "x": 0, "y": 1}
    look = {"xanchor": "left", "yanchor": "bottom", "showarrow": False}
    return {"text": f"<b>{as_text(title)}</b>", **place, **look}


def _wide_enough(traces: Sequence[Trace]) -> list[float]:
    values = [value for trace in traces for value in trace["y"] if value is not None]
    if not values:
        return [0.0, 1.0]
    half = SMALLEST_SPAN / 2
    middle = min(max((min(values) + max(values)) / 2, half), 1 - half)
    return [middle - half, middle + half]
