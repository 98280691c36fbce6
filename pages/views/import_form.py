"""Importing by upload: choose files, see what was found, confirm."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TypeVar, cast

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from doubleread.errors import DoublereadError
from doubleread.formats.copies import Loaded
from doubleread.formats.registry import format_named
from doubleread.formats.sources import uploaded_sources
from doubleread.report.grids import records_grid
from doubleread.wording import counted
from doubleread.workflows import measuring, workspace
from doubleread.workflows.imports import importing, planning
from doubleread.workflows.imports.attributing import WrongSpansError
from doubleread.workflows.imports.choices import Choices
from doubleread.workflows.imports.plan import SUMMARY, ImportPlan
from doubleread.workflows.imports.reading import read_sources
from doubleread.workflows.progress import Progress
from pages.views import import_choices
from pages.widgets.context import OpenProject, progress_bar, with_progress
from pages.widgets.sidebar import open_project
from pages.widgets.table import show_grid
from pages.widgets.text import aside, plain, refuse, say, without_options

T = TypeVar("T")
_FORMATS = (
    "Drop in what your tool exported: brat, doccano, Label Studio, Prodigy, INCEpTION, GATE and "
    "others, or a table of spans as CSV or Excel; loose, or in a zip."
)


def import_form(project: OpenProject) -> None:
    # New keys empty the uploaders once their files are in.
    round_ = st.session_state.setdefault("imports", 0)
    left, right = st.columns(2)
    files = left.file_uploader("Files or zips", accept_multiple_files=True, key=f"files-{round_}")
    folder = right.file_uploader(
        "A folder", accept_multiple_files="directory", key=f"tree-{round_}"
    )
    if not files and not folder:
        st.session_state.pop("import-steps", None)
        aside(_FORMATS, "You see what was found before it is saved.")
        return
    try:
        path = project.path
        if project.overview.demo:
            help_ = "Your data is kept apart from the demo."
            typed = st.text_input("Name of the new project", workspace.unused_name(), help=help_)
            path = workspace.path_for_new(typed)
        _preview(project, path, [*files, *folder])
    except DoublereadError as error:
        _refuse(error)


def _preview(project: OpenProject, path: Path, uploads: Sequence[UploadedFile]) -> None:
    def read(choices: Choices) -> Loaded:
        with progress_bar() as progress:
            sources = uploaded_sources((upload.name, upload.getvalue()) for upload in uploads)
            return read_sources(path, sources, None, choices, progress)

    st.subheader("What was found", anchor=False)
    # The answer stands first, though it follows from the choices under it.
    answer, urgent = st.container(), st.container()
    state = (path, planning.project_state(path), [upload.file_id for upload in uploads])
    loaded = _kept("guessed", state, lambda: read(Choices()))
    names = planning.remembered(path)
    choices = import_choices.how_to_read(loaded, names)
    if choices != Choices():
        loaded = _kept("corrected", (state, choices), lambda: read(choices))
    layers = {} if project.overview.demo else project.overview.layers
    choices = import_choices.what_to_import(loaded, choices, names, layers)
    with urgent:
        choices = replace(choices, skip_bad_spans=import_choices.skips_bad_spans(loaded))
    try:
        with answer, st.spinner("Checking them against the project…"):
            plan = _kept(
                "plan", (state, choices), lambda: planning.plan_import(path, loaded, choices)
            )
    except DoublereadError as error:
        with answer:
            _refuse(error)
        return
    with answer:
        _show(plan, loaded)
        _confirm(path.stem if project.overview.demo else project.name, path, plan)


def _refuse(error: DoublereadError) -> None:
    if isinstance(error, WrongSpansError):
        st.error(
            f"The import stops at {counted(len(error.problems), 'span')} that cannot be right."
        )
        _list([f"{one.place}: {one.what}" for one in error.problems])
        aside("Nothing was imported. Correct the files, or import the rest.")
    else:
        refuse(error)
        aside("Nothing was imported.")


def _kept(step: str, basis: object, compute: Callable[[], T]) -> T:
    """Each click reruns the page, and a large import takes long to read."""
    steps = st.session_state.setdefault("import-steps", {})
    if step not in steps or steps[step][0] != basis:
        steps.pop(step, None)  # frees its memory first
        steps[step] = (basis, compute())
    return cast(T, steps[step][1])


def _show(plan: ImportPlan, loaded: Loaded) -> None:
    found = f"{counted(plan.documents, 'document')} ({len(plan.new_documents):,} new)."
    say(f"{found} Concepts: {', '.join(plan.concepts) or 'none'}.")
    if loaded.formats:
        aside(f"Read as: {', '.join(format_named(name).title for name in loaded.formats)}.")
    if layers := [layer.summary() for layer in plan.layers]:
        show_grid(records_grid(layers, SUMMARY), "What the import holds")
    for warning in plan.cautions:
        st.warning(plain(without_options(warning)), icon=":material/warning:")
    if plan.remarks:
        points = (f"- {plain(without_options(remark))}" for remark in plan.remarks)
        st.info("\n".join(["**Assumed, repaired or left out**", *points]), icon=":material/info:")
    for heading, lines in plan.lists.items():
        with st.expander(plain(heading)):
            _list(lines)


def _list(lines: Sequence[str]) -> None:
    with st.container(height=240 if len(lines) > 8 else "content", border=False):
        st.text("\n".join(lines[: planning.MAX_LISTED + 1]))


def _confirm(name: str, path: Path, plan: ImportPlan) -> None:
    if plan.changes_nothing:
        st.success("All of this is in the project already, so there is nothing to import.")
    elif st.button(plain(f"Import into “{name}”"), type="primary"):

        def save(progress: Progress) -> None:
            importing.apply_import(path, plan, progress)
            measuring.compare_ahead(path, progress)

        with_progress(save)
        st.session_state["imports"] += 1
        st.session_state["imported"] = f"Imported {counted(plan.documents, 'document')}."
        open_project(name)
        st.rerun()
