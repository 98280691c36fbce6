"""What the models have learned from, and the button that has them learn again."""

from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from doubleread.report import suggestions as worded
from doubleread.wording import counted
from doubleread.workflows.suggest import suggestions
from doubleread.workflows.suggest.suggestions import Kind, State
from pages.widgets import actions
from pages.widgets.context import OpenProject
from pages.widgets.job import show_progress, show_stop
from pages.widgets.text import plain

_POLL_SECONDS = 1
_FIRST = {"suggestion": "Learn suggestions", "suspect": "Look for likely errors"}
_AGAIN = {"suggestion": "Learn again", "suspect": "Look again"}


def show_learning(project: OpenProject, kind: Kind, row: DeltaGenerator) -> None:
    """The controls join `row`, and warnings stand here."""
    state = suggestions.state(project.path, kind)
    if state.running:
        with row:
            _progress(project, kind)
        return
    if state.job and state.job.state in ("failed", "interrupted"):
        show_stop(state.job, f"The models did not finish. {state.job.error or 'Try again.'}")
    if kind == "suspect" and state.made and state.same_readings:
        if caveat := worded.skill_caveat(state.made.kappa):
            st.warning(plain(caveat), icon=":material/warning:")
        return
    with row:
        actions.button(
            (_AGAIN if state.made else _FIRST)[kind],
            partial(suggestions.start, project.path, kind, state.job.pk if state.job else 0),
            about=(project.name, state.job and state.job.pk),
            type="secondary" if state.same_readings else "primary",
            icon=":material/lightbulb:",
        )
        st.caption(plain(_basis(state, kind)), width="stretch")


@st.fragment(run_every=_POLL_SECONDS)
def _progress(project: OpenProject, kind: Kind) -> None:
    state = suggestions.state(project.path, kind)
    if state.job is None or not state.running:
        st.rerun()
    show_progress(project, state.job, "Stop")


def _basis(state: State, kind: Kind) -> str:
    if state.made and not state.same_readings:
        return "The coders’ work has changed since the models learned from it."
    if kind == "suspect":
        return (
            "Not searched yet. Models learn from other documents, and point out what does not fit."
        )
    if state.made is None:
        return "Not learned yet. You can review meanwhile."
    said = f"Learned from the spans and {counted(state.made.decisions, 'decision')}"
    return f"{said}; {state.decided_since:,} made since." if state.decided_since else f"{said}."
