"""Where lexicons come from: the shipped ones, a file, or a layer's spans."""

from collections.abc import Mapping
from functools import partial

import streamlit as st

from doubleread.errors import DoublereadError
from doubleread.lexicons.edits import edits_in_words
from doubleread.wording import counted
from doubleread.workflows.labelling import lexicons
from doubleread.workflows.labelling.shipped_lexicons import shipped_lexicons
from pages.views.lone_upload import read_upload
from pages.widgets import actions, identity, url
from pages.widgets.context import OpenProject
from pages.widgets.text import aside, refuse


def choose_layer(project: OpenProject, label: str) -> str:
    names = project.overview.references_first
    return url.choice(st.selectbox, label, "layer", names, ["page"], width=240)


def author() -> str:
    """Whose undo a change joins. Without a sign-in, one person uses the app."""
    return identity.reviewer() if identity.is_signed_in() else ""


def add_lexicons(project: OpenProject, versions: Mapping[str, int]) -> None:
    shipped, built, uploaded = st.columns(3, border=True)
    with shipped:
        _shipped(project)
    with built:
        _built(project)
    with uploaded:
        try:
            _uploaded(project, versions)
        except DoublereadError as error:
            refuse(error)


def offer_undo(project: OpenProject) -> None:
    change, edits = lexicons.last_change(project.path, author())
    if not change:
        return

    def done(said: str) -> str:
        url.put("concept", edits[0].before.concept if edits[0].before.lexicon else None)
        url.put("term", None)
        return said

    actions.confirm(
        "Undo my last change",
        f"You {edits_in_words(edits)}.",
        "Take that back",
        partial(lexicons.undo, project.path, author(), change),
        done,
        about=(project.name, change),
        icon=":material/undo:",
    )


def offer_lexicons(project: OpenProject, label: str, concept: str | None = None) -> None:
    def content() -> bytes:
        current = lexicons.project_lexicons(project.path)
        return lexicons.as_file(
            lexicon for lexicon in current if concept in (None, lexicon.concept)
        )

    name = project.file_name(f"{concept} lexicon" if concept else "lexicons")
    st.download_button(
        label, content, f"{name}.csv", "text/csv", icon=":material/download:", on_click="ignore"
    )


def _added(said: str) -> str:
    url.put("view", "terms")
    return said


def _shipped(project: OpenProject) -> None:
    st.subheader("Use the built-in lexicons", anchor=False)
    aside("For heart-disease risk factors and their drugs, in English. Your own lexicons stay.")
    shipped = [lexicon.concept for lexicon in shipped_lexicons()]
    st.multiselect("Risk factors", shipped, placeholder="All", key="shipped lexicons")
    actions.button(
        "Use them",
        partial(lexicons.take_shipped, project.path, author=author()),
        lambda new: _added(f"Added {counted(len(new), 'lexicon')}."),
        about=project.name,
        values=["shipped lexicons"],
    )


def _built(project: OpenProject) -> None:
    st.subheader("Build from a layer", anchor=False)
    aside(
        "For any tagset. The words of the layer’s spans are added to their concept’s lexicon.",
        "An abbreviation such as AT will match only in capitals.",
    )
    if not project.overview.layers:
        aside("The project has no layer yet.")
        return
    layer = choose_layer(project, "Layer")
    names = [concept.name for concept in project.overview.concepts]
    keys = [f"build {project.name} {part}" for part in ("concepts", "count", "share")]
    st.multiselect("Concepts", names, placeholder="All", key=keys[0])
    st.number_input("Marked at least this often", 1, value=1, width=240, key=keys[1])
    st.slider("Marked in at least this share of its matches", 0.0, 1.0, 0.0, 0.05, key=keys[2])

    def done(gained: dict[str, int]) -> str:
        grown = counted(sum(map(bool, gained.values())), "lexicon")
        return _added(f"Added {counted(sum(gained.values()), 'term')} to {grown}.")

    build = partial(lexicons.build, project.path, layer, author=author())
    actions.button("Build", build, done, about=(project.name, layer), values=keys)


def _uploaded(project: OpenProject, versions: Mapping[str, int]) -> None:
    st.subheader("Upload a table", anchor=False)
    aside("A CSV file with the columns concept and term. It replaces its concepts’ lexicons.")
    file = st.file_uploader("Lexicon file", label_visibility="collapsed")
    if file is None:
        return
    read = partial(lexicons.read_lexicons, file.name, file.getvalue())
    if (uploaded := read_upload(read, file.file_id)) is None:
        return
    aside(", ".join(f"{own.concept} ({counted(len(own.terms), 'term')})" for own in uploaded))
    actions.button(
        "Use this file",
        partial(lexicons.save, project.path, uploaded, versions, author()),
        lambda changed: _added(f"New or changed: {counted(len(changed), 'lexicon')}."),
        about=(project.name, file.file_id),
        type="primary",
    )
