"""Label candidates, one at a time. A manager also assigns them, and sees the figures."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from doubleread.corpus.labelling import Assignment
from doubleread.workflows.labelling import pairs
from pages.views import assign_form, label_tools
from pages.widgets import identity, url
from pages.widgets.basis import state_basis
from pages.widgets.context import OpenProject
from pages.widgets.labelling import show_candidates
from pages.widgets.text import lead, plain, say

_MANAGER_VIEWS = {
    "progress": ("Progress", label_tools.progress),
    "assign": ("Assign", assign_form.assign),
    "highlights": ("Highlights", label_tools.highlights),
    "agreement": ("Agreement", label_tools.agreement),
    "changes": ("What changed", label_tools.changes),
}


def render(project: OpenProject) -> None:
    assigned = list(pairs.assignments_of(project.path).values())
    bar = st.container(horizontal=True, vertical_alignment="center")
    view = "label"
    if identity.is_manager() and not assigned:
        assign_form.assign(state_basis(project, []))
        return
    if identity.is_manager():
        names = {key: name for key, (name, _) in _MANAGER_VIEWS.items()} | {"label": "Label"}
        # Without a sign-in a coder is a manager too, and must not land on the other's figures.
        if not url.get("view") and identity.is_known() and _own(assigned, identity.reviewer()):
            url.put("view", "label")
        with bar:
            view = url.view(names)
    project = state_basis(project, [])
    if view == "label":
        _label(project, assigned, bar)
    else:
        _MANAGER_VIEWS[view][1](project)


def _own(assigned: list[Assignment], coder: str) -> list[Assignment]:
    return [assignment for assignment in assigned if assignment.seat_of(coder) is not None]


def _label(project: OpenProject, assigned: list[Assignment], bar: DeltaGenerator) -> None:
    coders = dict.fromkeys(name for assignment in assigned for name in assignment.coders)
    if not identity.is_known():
        lead("You see one candidate at a time, and label it with one key.")
        say("Each answer is saved at once, and can be undone. The other coder does not see it.")
        with st.container(horizontal=True):
            for name in coders:
                label = f"I am {name}"
                st.button(plain(label), key=label, on_click=identity.set_reviewer, args=[name])
    coder = identity.reviewer()
    names = {str(own.number): f"Assignment {own.number}" for own in _own(assigned, coder)}
    number = next(iter(names), None)
    with bar:
        if len(names) > 1:
            look = {"format_func": names.get, "label_visibility": "collapsed", "width": 200}
            number = url.choice(
                st.selectbox, "Assignment", "assignment", list(names), ["concept"], **look
            )
        if not identity.is_signed_in():
            st.button(plain(f"Not {coder}?"), type="tertiary", on_click=identity.forget)
    if number is None:
        everyone = f"The coders are: {', '.join(coders)}."
        remedy = everyone if identity.is_manager() else "Ask a manager."
        st.info(plain(f"Nothing is assigned to “{coder}”. {remedy}"))
    else:
        show_candidates(project, int(number), coder)
