"""A list of findings, each of which opens to show its evidence."""

from collections.abc import Sequence
from dataclasses import asdict

import streamlit as st

from doubleread.report.diagnosis.findings import Finding, excerpts
from pages.widgets import url
from pages.widgets.component import mount
from pages.widgets.frame import go

_AT_FIRST, _MOST, _EXAMPLES = 12, 200, 8


def show_findings(findings: Sequence[Finding], label: str) -> None:
    shown = findings[: _MOST if url.get("all") else _AT_FIRST]
    items = [
        {
            "headline": one.headline,
            "detail": one.detail,
            "view": one.view,
            "pair": dict(zip("ab", one.pair, strict=False)),
            "examples": list(map(asdict, excerpts(one, _EXAMPLES))),
        }
        for one in shown
    ]
    data = {"label": label, "items": items}
    if picked := mount("findings", f"findings-{label}", data, on_picked_change=lambda: None).picked:
        go("Compare", **picked["view"])
    if len(shown) < min(len(findings), _MOST):
        more = f"Show all {len(findings)}" if len(findings) <= _MOST else f"Show the first {_MOST}"
        st.button(more, key=f"more-{label}", on_click=url.put, args=["all", "yes"])
