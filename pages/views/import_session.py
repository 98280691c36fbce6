"""What a tab remembers of its uploads, from when they are dropped until they are in or gone."""

from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from secrets import token_hex
from typing import Any, TypeVar, cast

import streamlit as st

from pages.views.project_forms import opened

T = TypeVar("T")


@dataclass
class _Uploads:
    token: str = field(default_factory=token_hex)
    steps: dict[str, tuple[object, object]] = field(default_factory=dict)  # basis and result


def uploader_key(name: str) -> str:
    """A new one empties the uploader once its files are in."""
    return f"{name}-{st.session_state.get('imports', 0)}"


def key(name: object) -> str:
    """Of a control whose value is about these uploads only."""
    return f"{_uploads().token} {name!r}"


def lasting(name: object) -> dict[str, Any]:
    """For a control that keeps its value while an error keeps it off the page."""
    return {"key": key(name), "persist_state": "page"}


def kept(step: str, basis: object, compute: Callable[[], T]) -> T:
    """Each click reruns the page, and a large import takes long to read."""
    steps = _uploads().steps
    if step not in steps or steps[step][0] != basis:
        steps.pop(step, None)  # frees its memory first
        steps[step] = (basis, compute())
    return cast(T, steps[step][1])


def shown_before(step: str, now: T) -> T:
    """What the page gave for this step when it was last drawn."""
    steps = _uploads().steps
    _, before = steps.get(step, (None, now))
    steps[step] = (None, now)
    return cast(T, before)


def forget() -> None:
    st.session_state.pop("uploads", None)


def finished(said: str, path: Path) -> str:
    st.session_state["imports"] = st.session_state.get("imports", 0) + 1
    return opened(said, path)


def _uploads() -> _Uploads:
    uploads: _Uploads = st.session_state.setdefault("uploads", _Uploads())
    return uploads
