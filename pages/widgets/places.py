"""Lists of spans in their context, and tables whose rows lead to such a list."""

import html
from collections.abc import Sequence
from dataclasses import asdict
from itertools import pairwise
from typing import Any, TypeVar

import streamlit as st

from doubleread.corpus.model import Document, Span
from doubleread.report.excerpts import around
from doubleread.report.grids import Grid
from pages.widgets import url
from pages.widgets.component import mount

T = TypeVar("T")
_PAGE = 25
_AROUND = 70
_MARK = '<mark style="background:#2a85c74d;color:inherit;font-weight:600">{}</mark>'
_LINE = (
    '<p dir="auto" style="margin:0 0 .5em;font-size:.92rem">{} '
    '<bdi style="opacity:.72;font-size:.82rem">{}</bdi></p>'
)


def pick_from(grid: Grid, label: str, purpose: str, name: str) -> None:
    """A click on a row's heading puts it in the address, under this name."""
    data: dict[str, Any] = asdict(grid) | {"label": label, "purpose": purpose}
    for row in data["rows"]:
        row["links"] = {} if row["concept"] is None else {0: row["concept"]}
    if picked := mount("table", f"table-{label}", data, on_picked_change=lambda: None).picked:
        url.put(name, picked["view"])
        url.put("page", None)
        st.rerun()


def page_of(rows: Sequence[T]) -> Sequence[T]:
    if len(rows) <= _PAGE:
        return rows
    starts = range(0, len(rows), _PAGE)
    names = {
        str(page): f"{start + 1:,} to {min(start + _PAGE, len(rows)):,} of {len(rows):,}"
        for page, start in enumerate(starts, 1)
    }
    look = {"format_func": names.get, "label_visibility": "collapsed", "width": 240}
    start = starts[int(url.choice(st.selectbox, "Page", "page", list(names), (), **look)) - 1]
    return rows[start : start + _PAGE]


def show_place(document: Document, span: Span, remark: str) -> None:
    st.html(_line(document, span, remark))


def show_places(places: Sequence[tuple[Document, Span, str]]) -> None:
    if shown := page_of(places):
        st.html("".join(_line(*place) for place in shown))


def _line(document: Document, span: Span, remark: str) -> str:
    text = document.text
    before, after = around(text, span.start, span.end, _AROUND)
    edges = [edge for fragment in span.fragments for edge in fragment]
    # Fragments and the gaps between them take turns.
    pieces = [before, *(text[start:end] for start, end in pairwise(edges)), after]
    words = "".join(
        _MARK.format(piece) if i % 2 else piece for i, piece in enumerate(map(html.escape, pieces))
    )
    return _LINE.format(words, html.escape(" · ".join(filter(None, [document.id, remark]))))
