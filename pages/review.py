"""Settle the disputes, one at a time."""

import streamlit as st

from doubleread.disputes import Kind
from doubleread.errors import DoublereadError
from doubleread.report.review import queue_headline
from doubleread.report.words import KINDS
from doubleread.workflows import adjudicating, queueing
from doubleread.workflows.queueing import Part
from doubleread.workflows.serving import Sitting
from pages.widgets import identity, url
from pages.widgets.context import OpenProject
from pages.widgets.frame import ask_for_coders, make_ready, state_basis
from pages.widgets.review import show_queue
from pages.widgets.review_tools import VIEWS, choose_coders, choose_review
from pages.widgets.text import lead, plain, refuse, say

_STATUSES = {
    "open": "Open",
    "tie-break": "Tie-break: flags and clashes",
    "settled": "Settled",
    "all": "All",
}
_ORDERS = {"documents": "Document by document", "groups": "Largest groups first"}
_NAMES = {"hidden": "Hidden (blind review)", "shown": "Shown"}
_ONE_DISPUTE = ("dispute",)


def render(project: OpenProject) -> None:
    assignment, manager = choose_review(project), identity.is_manager()
    if len(project.overview.coders) < 2 and not assignment:
        ask_for_coders()
    try:
        coders = adjudicating.review_coders(project.path, assignment)
        make_ready(project, coders)
    except DoublereadError as error:
        refuse(error)
        if manager:
            choose_coders(project, ())
        return
    bar = st.container(horizontal=True, vertical_alignment="center")
    with bar:
        names = {"queue": "Queue"} | {key: name for key, (name, _) in VIEWS.items()}
        view = url.view(names) if manager else "queue"
        with st.popover("Filter and order", icon=":material/filter_list:"):
            part = _part(project, assignment)
            order = url.choice(
                st.selectbox, "Order", "order", list(_ORDERS), format_func=_ORDERS.get
            )
            blind = not manager or url.choice(
                st.selectbox, "Coders’ names", "names", list(_NAMES), format_func=_NAMES.get
            ) == "hidden"
        if part != Part(assignment=assignment):
            st.button(
                plain(f"Only {_in_words(part)}"),
                icon=":material/close:",
                on_click=_unfilter,
                help="Show the whole queue",
            )
    state_basis(project, [])
    if manager and not assignment and len(coders) < len(project.overview.coders):
        these = f"{len(coders)} of the {len(project.overview.coders)} coders"
        bar.caption(
            f"{these} are compared", help="Set-up chooses whose work is reviewed.", width="content"
        )
    if not identity.is_known():
        lead(queue_headline(queueing.tally(project.path, part), part.status))
        say("You see one disagreement at a time, and answer with one key.")
        say("Each answer is saved at once, and can be undone.")
    reviewer = identity.reviewer()
    if not identity.is_signed_in():
        bar.button(plain(f"Not {reviewer}?"), type="tertiary", on_click=identity.forget)
    shared = st.session_state.get("shared queue", False)
    sitting = Sitting(reviewer, part, blind, order == "groups", shared)
    if view == "queue":
        show_queue(project, sitting)
    else:
        VIEWS[view][1](project, sitting)


def _in_words(part: Part) -> str:
    if part.dispute:
        return "one dispute"
    kinds = (KINDS[Kind(kind)] for kind in part.kinds)
    status = {"open": "", "all": "of any status"}.get(part.status, part.status)
    return ", ".join(filter(None, [*part.concepts, *kinds, part.document, status]))


def _unfilter() -> None:
    for name in ("status", "concept", "kind", "document", "dispute"):
        url.put(name, None)


def _part(project: OpenProject, assignment: int) -> Part:
    status = url.choice(
        st.selectbox, "Status", "status", list(_STATUSES), _ONE_DISPUTE, format_func=_STATUSES.get
    )
    names = [concept.name for concept in project.overview.concepts]
    concepts = url.choices("Concept", "concept", names, _ONE_DISPUTE, placeholder="All")
    worded = {kind.value: words.capitalize() for kind, words in KINDS.items()}
    kinds = url.choices(
        "Kind of dispute",
        "kind",
        list(worded),
        _ONE_DISPUTE,
        format_func=worded.get,
        placeholder="All",
    )
    document = url.words("Document id", "document", _ONE_DISPUTE)
    dispute = url.get("dispute") or ""
    return Part(
        "all" if dispute else status, tuple(concepts), tuple(kinds), document, dispute, assignment
    )
