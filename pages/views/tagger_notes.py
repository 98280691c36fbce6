"""A tagger marks notes of the project or uploaded ones. What it marks stays in the tab."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import partial

import streamlit as st

from doubleread.corpus.model import Document
from doubleread.disputes import Dispute, Kind
from doubleread.errors import DoublereadError
from doubleread.formats.questions import QuestionError
from doubleread.formats.sources import uploaded_sources
from doubleread.report import tagger as worded
from doubleread.taggers import tagger_file
from doubleread.taggers.pretrained import encoder_title
from doubleread.taggers.tagger import Tagger
from doubleread.wording import counted
from doubleread.workflows.imports.choices import Choices
from doubleread.workflows.project import exports, notes, workspace
from doubleread.workflows.tagger import project_tagger, tagging, training
from pages.views import import_session
from pages.views.export_form import show_export
from pages.views.lone_upload import read_upload
from pages.views.tagger_training import readable_tagger
from pages.widgets import actions
from pages.widgets.context import OpenProject, with_progress
from pages.widgets.encoder_choice import is_ready
from pages.widgets.text import aside, lead, say
from pages.widgets.viewer import show_document

_IMPORT_FIRST = (
    "These files can be read in several ways. Import them on the Project page, which asks how, "
    "and then tag the project’s unread notes."
)
_LISTED = 2000  # notes in the menu


@dataclass(frozen=True)
class _Notes:
    count: int
    load: Callable[[], Sequence[Document]]
    in_project: bool
    identity: object  # differs for other notes


@dataclass(frozen=True)
class _Result:
    about: object  # the tagger and the notes
    tagged: tagging.Tagged
    exported: dict[str, exports.Export] = field(default_factory=dict)  # by format


def show(project: OpenProject) -> None:
    tagger, which = _choose_tagger(project)
    if tagger is None or (chosen := _choose_notes(project)) is None:
        return
    about = project.overview.identity, which, chosen.identity
    result: _Result | None = st.session_state.get("tagged")
    if result is None or result.about != about:
        if not st.button(f"Tag {counted(chosen.count, 'note')}", type="primary"):
            return
        path = project.path if chosen.in_project else None
        tagged = with_progress(tagging.tag, tagger, tagging.with_text(chosen.load()), path)
        st.session_state["tagged"] = _Result(about, tagged)
        st.rerun()
    tagged = result.tagged
    lead(f"It marked {counted(tagged.spans, 'span')} in {counted(len(tagged.readings), 'note')}.")
    if tagged.notices:
        aside(*tagged.notices)
    _offer_files(project, result)
    if chosen.in_project:
        _offer_layer(project, result)
    _show_note(tagged)


def _choose_tagger(project: OpenProject) -> tuple[Tagger | None, object]:
    """And what tells it from any other."""
    job = project_tagger.state(project.path).trained
    tagger = readable_tagger(project) if job else None
    if tagger is None:
        say("Train a tagger first, or bring the file of one.")
    with st.expander("Use another tagger’s file") if tagger else st.container():
        file = st.file_uploader("A tagger’s file", [tagger_file.SUFFIX])
    if file:
        read = partial(tagger_file.from_bytes, file.getvalue(), file.name)
        tagger = import_session.kept("uploaded tagger", file.file_id, read)
    if tagger:
        say(worded.headline(tagger))
        tagger = _with_encoder_here(tagger)
    return tagger, file.file_id if file else job


def _with_encoder_here(tagger: Tagger) -> Tagger | None:
    """A folder goes by its name alone, so no uploaded file decides what the server reads."""
    if not (stored := tagger.recipe.encoder):
        return tagger
    if (title := encoder_title(stored)) != stored and title not in workspace.own_encoders():
        raise DoublereadError(
            f"This tagger needs the encoder “{title}”. Put that folder into the folder "
            f"“{workspace.ENCODERS}” beside your projects."
        )
    name = workspace.encoder_named(title)
    return training.with_encoder(tagger, name, is_chosen=True) if is_ready(name) else None


def _choose_notes(project: OpenProject) -> _Notes | None:
    ids = {"unread": project.cached(notes.unread_ids), "all": project.cached(notes.note_ids)}
    names = {"unread": "Unread notes of the project", "all": "All notes of the project"}
    names = {key: name for key, name in names.items() if ids[key]} | {"files": "Notes in files"}
    source = st.radio("Notes", list(names), format_func=names.__getitem__, horizontal=True)
    if source in ids:
        load = partial(notes.notes_named, project.path, ids[source])
        return _Notes(len(ids[source]), load, True, ids[source])
    files = st.file_uploader(
        "Text files, a zip of them, or anything that imports. They are not saved in the project.",
        accept_multiple_files=True,
    )
    if not files:
        return None
    identity = " ".join(file.file_id for file in files)

    def read(encoding: str | None) -> Sequence[Document]:
        def parse() -> tuple[Sequence[Document], Sequence[str]]:
            sources = uploaded_sources((file.name, file.getvalue()) for file in files)
            try:
                return notes.notes_in(sources, Choices(encoding=encoding))
            except QuestionError as error:
                if all(question.key == "encoding" for question in error.questions):
                    raise
                raise DoublereadError(_IMPORT_FIRST) from error

        documents, remarks = import_session.kept("uploaded notes", (identity, encoding), parse)
        if remarks:
            aside(*remarks)
        return documents

    documents = read_upload(read, identity)
    return _Notes(len(documents), lambda: documents, False, documents) if documents else None


def _offer_files(project: OpenProject, result: _Result) -> None:
    st.subheader("Give them to your coders", anchor=False)
    titles = exports.task_titles()
    name = st.selectbox("Their tool", list(titles), format_func=titles.__getitem__, width=240)
    if name not in result.exported:
        with st.spinner("Writing…"):
            result.exported[name] = result.tagged.as_export(name)
    show_export(result.exported[name], project.file_name(f"predictions {name}"))
    aside(worded.ANCHORING)


def _offer_layer(project: OpenProject, result: _Result) -> None:
    st.subheader("Keep them in the project", anchor=False)
    key = f"layer for {result.tagged.model}"
    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.text_input("As the model’s layer", result.tagged.model, key=key, width=340)
        actions.button(
            "Keep as a layer",
            partial(tagging.keep_as_layer, project.path, result.tagged),
            lambda changed: f"The layer has {counted(changed, 'new or changed reading')}.",
            about=(project.name, id(result)),
            values=[key],
        )
    if name.strip() in project.overview.models:
        aside("That layer exists. Its readings of these notes will be replaced.")


def _show_note(tagged: tagging.Tagged) -> None:
    st.subheader("Look at a note", anchor=False)
    readings = {note.id: (note, reading) for note, reading in tagged.readings[:_LISTED]}
    note, reading = readings[st.selectbox("Note", list(readings), width=340)]
    places = [
        (f"span-{i}", span.concept, Dispute(Kind.ONE_ONLY, {"tagger": (span,)}))
        for i, span in enumerate(reading.spans)
    ]
    show_document(note, ["tagger"], [], places, "It marked nothing in this note.")
