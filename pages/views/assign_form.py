"""Giving documents and concepts to a pair of coders."""

import streamlit as st

from doubleread.corpus.labelling import TIME
from doubleread.errors import DoublereadError
from doubleread.report.words import duration
from doubleread.workflows import selecting, team
from doubleread.workflows.labelling import assigning, lexicon_editing, outcome, pairs, snapping
from doubleread.workflows.labelling.assigning import Share
from doubleread.workflows.labelling.shipped_lexicons import shipped_lexicons
from pages.widgets import url
from pages.widgets.context import OpenProject, with_progress
from pages.widgets.frame import go
from pages.widgets.text import aside, lead, plain, refuse

_SHARES = {"all": "All", "odd": "Odd numbers", "even": "Even numbers"}
_PARITY = "By the last number in a document’s id or, where it has none, by the order of import."
_PACE = 3  # only an assumption, so the page states it
SAID = "candidates said"


def assign(project: OpenProject) -> None:
    known = list(lexicon_editing.lexicon_versions(project.path))
    lead("Two coders label each match of the lexicons as positive, negative or invalid.")
    if not known or not project.overview.documents:
        missing, page = (
            ("lexicon", "Lexicons") if project.overview.documents else ("document", "Project")
        )
        st.info(f"The project has no {missing} yet, so there is nothing to label.")
        if st.button(f"Go to {page}", type="primary"):
            go(page)
        return
    with st.container(horizontal=True):
        coders = [_coder(project, label) for label in ("First coder", "Second coder")]
    concepts = st.multiselect("Concepts", known, placeholder="All that have a lexicon", width=540)
    share = _share(project)
    highlights = _highlights(project)
    shipped = {lexicon.concept for lexicon in shipped_lexicons()}
    earlier = (x for one in pairs.assignments_of(project.path).values() for x in one.asked.values())
    time = st.checkbox(
        "Ask for the time of each positive: before, during or after the day of the note",
        bool(shipped.intersection(known)) or TIME in earlier,
    )
    with st.container(horizontal=True):
        go_ahead, count = st.button("Assign", type="primary"), st.button("Count first")
    if not (go_ahead or count):
        return
    try:
        done = with_progress(
            assigning.assign, project.path, coders, concepts, share, highlights, time, count
        )
    except DoublereadError as error:
        refuse(error)
        return
    needed = duration(_PACE * done.candidates)
    effort = f"At {_PACE} seconds a candidate, each coder needs about {needed}."
    notices = [effort, *done.notices] if done.candidates else done.notices
    if count:
        st.info(plain(f"This would assign {done}"))
        aside(*notices)
    else:
        st.session_state[SAID] = " ".join([f"Assignment {done.number}: {done}", *notices])
        url.put("view", "progress")
        url.put("assignment", str(done.number))
        st.rerun()


def _coder(project: OpenProject, label: str) -> str:
    if signed_in := team.configured():
        names = sorted(member.name for member in signed_in.members.values())
        return st.selectbox(label, names, None, width=262) or ""
    return st.text_input(label, max_chars=80, width=262, help="The name that they will give.")


def _share(project: OpenProject) -> Share:
    values = project.cached(selecting.field_values)
    with st.container(horizontal=True):
        parity = st.selectbox(
            "Documents", list(_SHARES), format_func=_SHARES.__getitem__, help=_PARITY, width=262
        )
        field = st.selectbox("Only by field", sorted(values), None, width=262) if values else None
        if not field:
            return Share(parity)
        chosen = st.multiselect("Its values", sorted(values[field]), placeholder="Any", width=400)
    return Share(parity, {field: chosen} if chosen else {})


def _highlights(project: OpenProject) -> str | None:
    layers = [name for name in project.overview.layers if name != outcome.name_of(project.path)]
    wanted = [url.get("highlights"), *snapping.snapped_layers(project.path)]
    return st.selectbox(
        "Highlights that start as positive",
        layers,
        next((layers.index(name) for name in wanted if name in layers), None),
        placeholder="None: the coders label every match",
        help="This layer’s spans are snapped to the lexicons, and the coders are not asked again.",
        width=540,
    )
