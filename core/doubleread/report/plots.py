"""What all figures share. A figure is Plotly's plain dictionary, which is quick to build live.

A point's `customdata` is the view of the Compare page that a click on it opens.
"""

import html
import textwrap
from collections.abc import Sequence
from typing import Any

Figure = dict[str, Any]
Trace = dict[str, Any]

# Blue and orange stay apart for colour-blind readers, on light and dark ground. Shapes and dashes
# repeat what the colours say.
CODER_COLOURS = ("#2a85c7", "#dd7012")
NEUTRAL = "#82868f"
CODER_SYMBOLS = ("circle", "square")
MOST_ROWS = 25  # of a figure with one for each concept; the table under it has them all


def as_text(name: str) -> str:
    """Plotly reads HTML tags in all its labels, and TeX between dollar signs."""
    return html.escape(name, quote=False).replace("$", "&#36;").replace("%{", "&#37;{")


def translucent(colour: str, opacity: float) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return f"rgba({red},{green},{blue},{opacity})"


def figure(traces: Sequence[Trace], height: int, **layout: Any) -> Figure:
    legend = {"orientation": "h", "x": 0, "y": 1, "yanchor": "top", "yref": "container"}
    margin = {"l": 55, "r": 15, "t": 55, "b": 50}
    return {
        "data": list(traces),
        "layout": {"height": height, "margin": margin, "legend": legend, **layout},
    }


def by_row(traces: Sequence[Trace], labels: Sequence[str], **layout: Any) -> Figure:
    # Rows go by number, so that names like numbers or dates stay names.
    axis = {
        "tickvals": list(range(len(labels))),
        "ticktext": labels,
        "automargin": True,
        "ticklabelstandoff": 12,
    }
    axis |= {"range": [len(labels) - 0.4, -0.6], "fixedrange": True, "zeroline": False}
    return figure(traces, 130 + 28 * len(labels), yaxis=axis, showlegend=True, **layout)


def with_footnote(drawn: Figure, notes: Sequence[str]) -> Figure:
    """Inside the picture, so that it stays with a saved image."""
    layout = drawn["layout"]
    lines = [as_text(line) for note in notes for line in textwrap.wrap(note, 130)]
    if not lines:
        return drawn
    below = 18 * layout.get("xaxis", {}).get("title", {}).get("text", "").count("<br>")
    room = 23 + below + 15 * len(lines)
    note = {
        "text": "<br>".join(lines),
        "align": "right",
        "xref": "paper",
        "yref": "paper",
        "x": 1,
        "y": 0,
        "yshift": -68 - below,
    }
    note |= {"xanchor": "right", "yanchor": "top", "showarrow": False, "font": {"size": 11}}
    return drawn | {
        "layout": layout
        | {
            "annotations": [*layout.get("annotations", []), note],
            "margin": layout["margin"] | {"b": 50 + room},
            "height": layout["height"] + room,
        }
    }
