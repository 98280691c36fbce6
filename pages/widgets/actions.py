"""The one way in which a page changes a project.

A button is bound to its change when it is drawn, so a click acts on what the user saw, and the
library refuses it if that has changed since. Each drawing of a button works once. The change runs
in a thread, which no further click cuts short, and its outcome stays at the top of the window.
"""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, TypeVar

import streamlit as st

from doubleread import pool
from doubleread.errors import DoublereadError
from pages.widgets.context import progress_bar
from pages.widgets.text import in_words, plain, refuse, say

T = TypeVar("T")
# What to tell the user, or a function of the change's result that may also open another view.
# If a click cuts that function short, it is called again.
Done = str | Callable[[T], str | None]


@dataclass
class _Tab:
    """Kept in one object, since any use of the session's state may end the script."""

    presses: Counter[str] = field(default_factory=Counter)
    # These two are by the button's key. A second change can begin while the first is running.
    running: dict[str, tuple[pool.Work, Done[Any]]] = field(default_factory=dict)
    outcomes: dict[str, str | DoublereadError] = field(default_factory=dict)
    asking: str = ""  # the confirmation that is open
    page: str = ""


def button(
    label: str,
    change: Callable[..., T],
    done: Done[T] = "",
    *,
    about: object = "",
    values: Sequence[str] = (),
    control: Callable[..., bool] = st.button,
    **look: Any,
) -> None:
    """`about` is the thing and the version that it acts on. A button for another is another button.

    `change` is given what the controls with the keys `values` hold at the click, and `progress`
    if it has such a parameter. It must not use Streamlit. A form passes its button as `control`.
    """
    tab, name = _tab(), f"{label} {about!r}"
    if tab.running:  # the click came in a fragment, and the whole page must follow
        st.rerun()
    turn = tab.presses[name]
    key = f"act {name} {turn}"

    def press() -> None:
        given = [st.session_state[held] for held in values]
        if tab.presses[name] == turn:
            tab.presses[name] += 1
            tab.asking = ""
            if not tab.running:
                tab.outcomes.clear()
            tab.running[key] = pool.begin(partial(change, *given)), done

    control(plain(label), key=key, on_click=press, **look)


def confirm(
    label: str,
    question: str | Callable[[], str],
    yes: str,
    change: Callable[..., T],
    done: Done[T] = "",
    *,
    about: object = "",
    **look: Any,
) -> None:
    """A button that asks first. The question closes once it is answered, or `about` changes."""
    tab, name = _tab(), f"{label} {about!r}"
    if tab.asking != name:
        st.button(plain(label), f"ask {name}", on_click=setattr, args=(tab, "asking", name), **look)
        return
    with st.container(border=True):
        say(question if isinstance(question, str) else question())
        with st.container(horizontal=True):
            button(yes, change, done, about=about, type="primary")
            st.button("No, keep it", f"keep {name}", on_click=setattr, args=(tab, "asking", ""))


def finish(page: str) -> None:
    """Waits for the tab's changes, so that the page is drawn as they leave the project."""
    tab = _tab()
    if tab.page != page:
        tab.page, tab.asking = page, ""
        tab.outcomes.clear()
    # Always there, so that what follows keeps its place, and open panels stay open.
    with st.container(key="outcome"):
        for key, (work, done) in list(tab.running.items()):
            with progress_bar() as progress:
                work.wait(progress)
            try:
                tab.outcomes[key] = _outcome(work, done)
            finally:
                # A script that a click has ended may have waited here beside the next one. It stops
                # at `_tab()`, and so leaves the change for that one to report.
                _tab().running.pop(key, None)
        if any(tab.outcomes.values()):
            _show(tab)


def _outcome(work: pool.Work, done: Done[Any]) -> str | DoublereadError:
    error = work.result.exception()
    if error is None:
        return (done if isinstance(done, str) else done(work.result.result())) or ""
    if worded := in_words(error):
        return worded
    raise error


def _show(tab: _Tab) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        for outcome in list(filter(None, tab.outcomes.values())):
            if isinstance(outcome, str):
                st.success(plain(outcome))
            else:
                refuse(outcome)
        st.button("Dismiss", type="tertiary", on_click=tab.outcomes.clear)


def _tab() -> _Tab:
    tab: _Tab = st.session_state.setdefault("actions", _Tab())
    return tab
