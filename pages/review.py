"""Settle the disputes and check the likely errors, one at a time."""

from collections.abc import Sequence

import streamlit as st

from doubleread.disputes import OF_SPANS, Kind
from doubleread.errors import DoublereadError
from doubleread.report.review import queue_headline
from doubleread.report.words import KINDS, TOPIC
from doubleread.review.progress import Outside
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.project import tagset
from doubleread.workflows.review import adjudicated, corrections, queue
from doubleread.workflows.review.queue import Part
from doubleread.workflows.review.widget_data import Sitting
from doubleread.workflows.suggest import suggestions
from pages.views.review_tools import VIEWS, choose_coders, choose_review, offer_challenge
from pages.views.suggestions import show_learning
from pages.widgets import identity, url
from pages.widgets.basis import ask_for_coders, make_ready, state_basis
from pages.widgets.context import OpenProject
from pages.widgets.review import show_queue
from pages.widgets.text import lead, plain, refuse, say

_STATUSES = {
    "open": "Open",
    "tie-break": "Tie-break: flags and clashes",
    "settled": "Settled",
    "all": "All",
}
_ORDERS = {"documents": "Document by document", "groups": "Largest groups first"}
_BY_CONFIDENCE = {"surest": "Surest suggestion first", "least-sure": "Least sure suggestion first"}
_SUGGESTIONS = {"hidden": "No suggestions", "shown": "Show suggestions"}
_NAMES = {"hidden": "Hidden (blind review)", "shown": "Shown"}
_ONE_DISPUTE = ("dispute",)
_SHORT_NAME = 8  # characters, for which the first row has room at 1280 pixels


def render(project: OpenProject) -> None:
    # Two rows at most, so that the keys stay on a small screen. The second is often empty.
    bar, more = (st.container(horizontal=True, vertical_alignment="center") for _ in range(2))
    with more:
        assignment, manager = choose_review(project), identity.is_manager()
    alone = not assignment and corrections.has_only_coder(project.path)
    if len([*project.overview.coders, *project.overview.models]) < 2 and not (assignment or alone):
        ask_for_coders()
    try:
        coders = project.overview.coders if alone else _ready(project, assignment)
    except DoublereadError as error:
        refuse(error)
        if manager:
            choose_coders(project, ())
        return
    with bar:
        names = _views(assignment, alone, manager)
        view = url.view(names) if len(names) > 1 else next(iter(names))
        with st.popover("Filter and order", icon=":material/filter_list:"):
            sitting = _sitting(project, assignment, alone or view == "errors")
        part = sitting.part
        if part != Part(assignment=assignment):
            more.button(
                plain(f"Only {part}"),
                icon=":material/close:",
                on_click=_unfilter,
                help="Show the whole queue",
            )
        if view == "queue" and not assignment:
            sitting = replace(sitting, with_suggestions=_wants_suggestions(sitting.blind))
    state_basis(project, [])
    outside = Outside() if assignment else project.cached(adjudicated.outside, tuple(coders))
    if outside.coders:
        beyond = f"{counted(outside.disputes, 'more dispute')} outside this review"
        hint = f"{outside} Set-up chooses whose work is reviewed." if manager else ""
        more.caption(beyond, help=plain(hint) or None, width="content")
    if (
        manager
        and not (assignment or alone)
        and (why := adjudicated.reopened_by_upgrade(project.path))
    ):
        more.caption(why, width="content")
    if alone and manager:
        with more:
            offer_challenge(project)
    if not identity.is_known():
        _welcome(project, sitting)
    reviewer = identity.reviewer()
    if not identity.is_signed_in():
        row = bar if len(reviewer) <= _SHORT_NAME else more
        row.button(plain(f"Not {reviewer}?"), type="tertiary", on_click=identity.forget)
    sitting = replace(sitting, reviewer=reviewer)
    if view in VIEWS:
        VIEWS[view][1](project, sitting)
        return
    # Always there, so that the queue below it is never drawn anew when this comes or goes.
    with st.container():
        if sitting.errors:
            show_learning(project, "suspect", more)
        elif sitting.with_suggestions or sitting.order in _BY_CONFIDENCE:
            show_learning(project, "suggestion", more)
    # An empty list before any search would read as a clean bill.
    if not sitting.errors or suggestions.state(project.path, "suspect").made:
        show_queue(project, sitting, outside)


def _ready(project: OpenProject, assignment: int) -> Sequence[str]:
    coders = adjudicated.review_coders(project.path, assignment)
    make_ready(project, coders)
    return coders


def _views(assignment: int, alone: bool, manager: bool) -> dict[str, str]:
    """One coder has no disputes, and a pair's candidates have no likely errors."""
    names = {} if alone else {"queue": "Queue"}
    names |= {} if assignment else {"errors": "Likely errors"}
    tools = {key: name for key, (name, _) in VIEWS.items() if not alone or key == "history"}
    return names | tools if manager else names


def _sitting(project: OpenProject, assignment: int, errors: bool) -> Sitting:
    """As the address and its controls have it, but for the reviewer's name."""
    part, shared = _part(project, assignment, errors), st.session_state.get("shared queue", False)
    if errors:
        return Sitting("", part, shared=shared, errors=True)
    orders = _ORDERS if assignment else _ORDERS | _BY_CONFIDENCE
    order = url.choice(st.selectbox, "Order", "order", list(orders), format_func=orders.get)
    blind = True
    if identity.is_manager():
        names = url.choice(
            st.selectbox, "Coders’ names", "names", list(_NAMES), format_func=_NAMES.get
        )
        blind = names == "hidden"
    return Sitting("", part, blind, "" if order == "documents" else order, shared)


def _wants_suggestions(blind: bool) -> bool:
    """A blind review has none unless they are asked for."""
    usual = "hidden" if blind else "shown"
    options = sorted(_SUGGESTIONS, key=lambda option: option != usual)
    look = {"format_func": _SUGGESTIONS.get, "label_visibility": "collapsed", "width": 175}
    return url.choice(st.selectbox, "Suggestions", "suggestions", options, (), **look) == "shown"


def _welcome(project: OpenProject, sitting: Sitting) -> None:
    if sitting.errors:
        lead("Check the spans that models think were missed or marked wrongly.")
        say("You see one at a time, and answer with one key.")
    else:
        lead(queue_headline(queue.tally(project.path, sitting.part), sitting.part.status))
        say("You see one disagreement at a time, and answer with one key.")
        if sitting.blind:
            say("It is blind: a version’s number and colour say nothing about who marked it.")
    say("Each answer is saved at once, and can be undone.")


def _unfilter() -> None:
    for name in ("status", "concept", "topic", "kind", "document", "dispute"):
        url.put(name, None)


def _part(project: OpenProject, assignment: int, errors: bool) -> Part:
    status = url.choice(
        st.selectbox, "Status", "status", list(_STATUSES), _ONE_DISPUTE, format_func=_STATUSES.get
    )
    names = [concept.name for concept in project.overview.concepts]
    concepts = url.choices("Concept", "concept", names, _ONE_DISPUTE, placeholder="All")
    if errors:
        return Part(status, tuple(concepts), document=url.words("Document id", "document"))
    named = [] if assignment else tagset.topics(project.path)
    topics = url.choices(TOPIC, "topic", named, _ONE_DISPUTE, placeholder="All") if named else []
    worded = {kind.value: KINDS[kind].capitalize() for kind in (Kind if named else OF_SPANS)}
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
    wanted = Part("all" if dispute else status, tuple(concepts), tuple(kinds), document, dispute)
    return replace(wanted, assignment=assignment, topics=tuple(topics))
