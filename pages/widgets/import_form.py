"""Importing by upload: choose files, see what was found, confirm."""

from collections.abc import Sequence
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from doubleread.corpus.model import LayerKind
from doubleread.errors import DoublereadError
from doubleread.formats.loading import Loaded
from doubleread.formats.sources import uploaded_sources
from doubleread.report.grids import records_grid
from doubleread.report.words import counted
from doubleread.workflows import importing, workspace
from pages.widgets.frame import OpenProject, open_project
from pages.widgets.table import show_grid
from pages.widgets.text import aside, plain, refuse, say

_FORMATS = "brat (.txt and .ann), doccano-style JSONL or a CSV span table; loose, or in a zip."


def import_form(project: OpenProject) -> None:
    # New keys empty the uploaders once their files are in.
    round_ = st.session_state.setdefault("imports", 0)
    left, right = st.columns(2)
    files = left.file_uploader("Files or zips", accept_multiple_files=True, key=f"files-{round_}")
    folder = right.file_uploader(
        "A folder", accept_multiple_files="directory", key=f"tree-{round_}"
    )
    if not files and not folder:
        st.session_state.pop("loaded", None)
        aside(
            _FORMATS, "Give each coder a file or folder. You see what was found before it is saved."
        )
        return
    try:
        name, path = project.name, project.path
        if project.overview.demo:
            help_ = "Your data is kept apart from the demo."
            typed = st.text_input("Name of the new project", workspace.unused_name(), help=help_)
            path = workspace.path_for_new(typed)
            name = path.stem
        _preview(name, path, _load(project, path, [*files, *folder]))
    except DoublereadError as error:
        refuse(error)
        aside("Nothing was imported.")


def _load(project: OpenProject, path: Path, uploads: Sequence[UploadedFile]) -> Loaded:
    key = (project.name, project.overview.last_import, [upload.file_id for upload in uploads])
    if st.session_state.get("loaded", [None])[0] != key:
        with st.spinner("Reading the files…"):
            sources = uploaded_sources((upload.name, upload.getvalue()) for upload in uploads)
            st.session_state["loaded"] = (key, importing.read_sources(path, sources))
    loaded: Loaded = st.session_state["loaded"][1]
    return loaded


def _preview(name: str, path: Path, loaded: Loaded) -> None:
    st.subheader("What was found", anchor=False)
    coders, kinds = _who_coded(loaded)
    with st.spinner("Checking them against the project…"):
        plan = importing.plan_import(path, loaded, coders, kinds)
    found = f"{counted(plan.documents, 'document')}, of which {len(plan.new_documents):,} are new."
    say(f"{found} Concepts: {', '.join(plan.concepts) or 'none'}.")
    layers = [layer.summary() for layer in plan.layers]
    show_grid(records_grid(layers, importing.SUMMARY), "What the import holds")
    for notice in plan.notices:
        st.info(plain(notice), icon=":material/info:")
    if plan.changes_nothing:
        st.success("All of this is in the project already, so there is nothing to import.")
    elif st.button(plain(f"Import into “{name}”"), type="primary"):
        with st.spinner("Importing…"):
            importing.apply_import(path, plan)
        st.session_state["imports"] += 1
        st.session_state["imported"] = f"Imported {counted(plan.documents, 'document')}."
        open_project(name)
        st.rerun()


def _who_coded(loaded: Loaded) -> tuple[dict[str, str], dict[str, LayerKind]]:
    """The guesses, which the user may overrule. Those left alone are left to the library."""
    coders: dict[str, str] = {}
    kinds: dict[str, LayerKind] = {}
    if not loaded.parts:
        return coders, kinds
    aside("Check who coded what. Files with the same name are one coder's work.")
    with st.container(height=330 if len(loaded.parts) > 5 else "content", border=False):
        for part in loaded.parts:
            origin, name, kind = st.columns([3, 2, 2], vertical_alignment="center")
            origin.text(f"{part.origin}: {counted(len(part.copies), 'document')}")
            label = plain(f"Coder of {part.origin}")
            coder = name.text_input(label, part.coder, label_visibility="collapsed").strip()
            coders[part.origin] = coder
            guess = importing.named_as_reference(coder)
            key = f"reference-{part.origin}-{guess}"
            if kind.checkbox("A gold standard, not a coder", guess, key=key) != guess:
                kinds[coder] = "coder" if guess else "reference"
    return coders, kinds
