"""Our own widgets: a script and a style sheet in browser/, with no build step."""

import json
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

BROWSER_FILES = Path(__file__).with_name("browser")


def mount(
    name: str,
    key: str,
    data: dict[str, Any],
    shares: tuple[str, ...] = (),
    isolated: bool = True,
    **callbacks: Callable[[], None],
) -> Any:
    """`shares` names the scripts and style sheets that come before the widget's own."""
    parts = (*shares, name)
    component = st.components.v2.component(
        f"doubleread_{name}",
        js=_joined(parts, ".js"),
        css=_joined(parts, ".css") or None,
        isolate_styles=isolated,
    )
    mounted: Callable[..., Any] = component
    # What is not JSON must fail here: Streamlit would send its repr, and the widget would break.
    return mounted(key=key, data=json.loads(json.dumps(data)), **callbacks)


@cache
def _joined(parts: tuple[str, ...], suffix: str) -> str:
    files = (BROWSER_FILES / f"{part}{suffix}" for part in ("elements", *parts))
    return "\n".join(file.read_text(encoding="utf-8") for file in files if file.exists())
