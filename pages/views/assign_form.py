"""Giving documents and concepts to a pair of coders."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import streamlit as st

from doubleread.corpus.labelling import TIME
from doubleread.report.words import duration
from doubleread.workflows import auth
from doubleread.workflows.jobs.progress import Progress
from doubleread.workflows.labelling import assignments, lexicons, outcome, pairs, snapped_layers
from doubleread.workflows.labelling.assignments import Assigned, Share
from doubleread.workflows.labelling.shipped_lexicons import shipped_lexicons
from doubleread.workflows.project import document_filter
from pages.widgets import actions, url
from pages.widgets.context import OpenProject, with_progress
from pages.widgets.frame import go
from pages.widgets.text import aside, lead, plain

_SHARES = {"all": "All", "odd": "Odd numbers", "even": "Even numbers"}
_PARITY = "By the last number in a document’s id or, where it has none, by the order of import."
_CONTROLS = ("first", "second", "concepts", "share", "field", "values", "highlights", "time")
_PACE = 3  # only an assumption, so the page states it


def assign(project: OpenProject) -> None:
    known = list(lexicons.lexicon_versions(project.path))
    lead("Two coders label each match of the lexicons as positive, negative or invalid.")
    if not known or not project.overview.documents:
        missing, page = (
            ("lexicon", "Lexicons") if project.overview.documents else ("document", "Project")
        )
        st.info(f"The project has no {missing} yet, so there is nothing to label.")
        if st.button(f"Go to {page}", type="primary"):
            go(page)
        return
    keys = {name: f"assign {project.name} {name}" for name in _CONTROLS}
    with st.container(horizontal=True):
        ask_coder("First coder", keys["first"])
        ask_coder("Second coder", keys["second"])
    every = "All that have a lexicon"
    st.multiselect("Concepts", known, key=keys["concepts"], placeholder=every, width=540)
    _ask_share(project, keys)
    _ask_highlights(project, keys["highlights"])
    shipped = {lexicon.concept for lexicon in shipped_lexicons()}
    earlier = pairs.assignments_of(project.path).values()
    st.checkbox(
        "Ask for the time of each positive: before, during or after the day of the note",
        bool(shipped.intersection(known)) or any(TIME in own.asked.values() for own in earlier),
        key=keys["time"],
    )
    drawn = {name: key for name, key in keys.items() if key in st.session_state}

    def give(*values: Any, dry_run: bool = False, progress: Progress) -> Assigned:
        given = dict(zip(drawn, values, strict=True))
        fields = {given["field"]: given["values"]} if given.get("values") else {}
        coders, share = [given["first"] or "", given["second"] or ""], Share(given["share"], fields)
        chosen = (given["concepts"], share, given["highlights"], given["time"])
        return assignments.assign(project.path, coders, *chosen, dry_run, progress)

    with st.container(horizontal=True):
        values = list(drawn.values())
        actions.button("Assign", give, _assigned, about=project.name, values=values, type="primary")
        if not st.button("Count first"):
            return
    counts = with_progress(partial(give, dry_run=True), *(st.session_state[key] for key in values))
    st.info(plain(f"This would assign {counts}"))
    aside(*_notices(counts))


def ask_coder(label: str, key: str) -> None:
    if signed_in := auth.configured():
        names = sorted(member.name for member in signed_in.members.values())
        st.selectbox(label, names, None, key=key, width=262)
    else:
        st.text_input(label, max_chars=80, key=key, width=262, help="The name that they will give.")


def _assigned(done: Assigned) -> str:
    url.put("view", "progress")
    url.put("assignment", str(done.number))
    return " ".join([f"Assignment {done.number}: {done}", *_notices(done)])


def _notices(done: Assigned) -> list[str]:
    needed = duration(_PACE * done.candidates)
    effort = f"At {_PACE} seconds a candidate, each coder needs about {needed}."
    return [effort, *done.notices] if done.candidates else done.notices


def _ask_share(project: OpenProject, keys: Mapping[str, str]) -> None:
    values = project.cached(document_filter.field_values)
    with st.container(horizontal=True):
        names = _SHARES.__getitem__
        st.selectbox("Documents", list(_SHARES), 0, names, keys["share"], _PARITY, width=262)
        if not values:
            return
        field = st.selectbox("Only by field", sorted(values), None, key=keys["field"], width=262)
        options = sorted(values[field]) if field else []
        look: dict[str, Any] = {"placeholder": "Any", "disabled": not field, "width": 262}
        st.multiselect("Its values", options, key=keys["values"], **look)


def _ask_highlights(project: OpenProject, key: str) -> None:
    labelled = outcome.name_of(project.path)
    layers = [name for name in project.overview.layers if name != labelled]
    wanted = [url.get("highlights"), *snapped_layers.snapped_layers(project.path)]
    st.selectbox(
        "Highlights that start as positive",
        layers,
        next((layers.index(name) for name in wanted if name in layers), None),
        key=key,
        placeholder="None: the coders label every match",
        help="This layer’s spans are snapped to the lexicons, and the coders are not asked again.",
        width=540,
    )
