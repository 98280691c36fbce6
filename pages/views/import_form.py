"""Importing by upload: choose files, see what was found, confirm."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from doubleread.errors import DoublereadError
from doubleread.formats.copies import Loaded
from doubleread.formats.questions import QuestionError
from doubleread.formats.registry import format_named
from doubleread.formats.sources import uploaded_sources
from doubleread.report.grids import Grid, Row, records_grid
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.imports import importer, planner
from doubleread.workflows.imports.choices import Choices
from doubleread.workflows.imports.plan import CHANGED, SUMMARY, ImportPlan
from doubleread.workflows.imports.sources import read_sources
from doubleread.workflows.imports.tallies import Tally
from doubleread.workflows.jobs.progress import Progress
from doubleread.workflows.project import overview, workspace
from pages.views import import_choices, import_session
from pages.views.import_backup import restore_form
from pages.views.import_questions import Answers, open_questions, show_lines, show_questions
from pages.views.import_session import kept
from pages.widgets import actions
from pages.widgets.context import OpenProject, progress_bar
from pages.widgets.table import show_grid
from pages.widgets.text import aside, plain, refuse, say, without_options

_FORMATS = (
    "Drop in what your tool exported: brat, doccano, Label Studio, Prodigy, INCEpTION, GATE and "
    "others, or a table of spans as CSV or Excel; loose, or in a zip. Or drop a backup, "
    "to restore it."
)


def import_form(project: OpenProject) -> None:
    left, right = st.columns(2)
    files = left.file_uploader(
        "Files or zips", accept_multiple_files=True, key=import_session.uploader_key("files")
    )
    folder = right.file_uploader(
        "A folder", accept_multiple_files="directory", key=import_session.uploader_key("tree")
    )
    if not files and not folder:
        import_session.forget()
        aside(_FORMATS, "You see what was found before it is saved.")
        return
    try:
        if len(files) == 1 and not folder and overview.is_database(files[0].getvalue()):
            restore_form(files[0])
        else:
            _preview(*_target(project), [*files, *folder])
    except DoublereadError as error:
        _refuse(error)


def _target(project: OpenProject) -> tuple[Path, str | None]:
    """The project to import into; and if it is to be new, the name that was typed for it."""
    if not project.overview.demo:
        return project.path, None
    if own := [name for name in workspace.own_projects() if name != project.name]:
        chosen = st.selectbox(
            "Your project",
            [*own, None],
            format_func=lambda name: name or "A new project",
            help="Your data is kept apart from the demo.",
            width=400,
            **import_session.lasting("into"),
        )
        if chosen:
            return workspace.projects()[chosen], None
    # Every new project is as empty as any other, so typing a name makes no new preview.
    unused, name_of = workspace.unused_name(), import_session.lasting("name")
    typed = st.text_input("Name of the new project", unused, width=400, **name_of)
    return workspace.path_for_new(unused), typed or ""


def _preview(path: Path, new_name: str | None, uploads: Sequence[UploadedFile]) -> None:
    def read(choices: Choices) -> Loaded:
        with progress_bar() as progress:
            sources = uploaded_sources((upload.name, upload.getvalue()) for upload in uploads)
            return read_sources(path, sources, choices, progress)

    st.subheader("What was found", anchor=False)
    # These stand first, though they follow from the choices under them.
    questions, result, last_step = st.container(), st.container(), st.container()
    files = [upload.file_id for upload in uploads]
    answers = kept("answers", files, Answers)
    if new_name is None:
        overview.open_project(path)
    state = planner.project_state(path)
    seen, basis = import_session.shown_before(f"state of {path}", state), (path, state, files)
    answered = answers.added_to(Choices())
    reading = answered.for_reading()
    loaded = kept("guessed", (basis, reading), lambda: read(reading))
    asked = list(loaded.interview.asked.values())
    try:
        names = planner.remembered(path)
        choices = import_choices.how_to_read(loaded, answered, names)
        if (corrected := choices.for_reading()) != reading:
            loaded = kept("corrected", (basis, corrected), lambda: read(corrected))
            asked = list(loaded.interview.asked.values())
        choices = import_choices.what_to_import(loaded, choices, names, planner.stored_layers(path))
        with result, st.spinner("Checking them against the project…"):
            plan = kept(
                "plan", (basis, choices), partial(planner.plan_import, path, loaded, choices)
            )
    except QuestionError as error:
        asked += open_questions(error.questions)
        with result:
            aside("Nothing is imported until every question is answered.")
    except DoublereadError as error:
        with result:
            _refuse(error)
    else:
        asked = list(plan.answers)
        with result:
            _show(plan, loaded)
        with last_step:
            _confirm(path, new_name, replace(plan, state=seen), files)
    with questions:
        show_questions(answers, asked, key=str(hash(tuple(files))))


def _refuse(error: DoublereadError) -> None:
    refuse(error)
    aside("Nothing was imported.")


def _show(plan: ImportPlan, loaded: Loaded) -> None:
    amount = f"{counted(plan.documents, 'document')} ({len(plan.new_documents):,} new)."
    say(f"{amount} Concepts: {', '.join(plan.concepts) or 'none'}.")
    if plan.questions:
        say(f"Questions: {', '.join(plan.questions)}.")
    if loaded.formats:
        aside(f"Read as: {', '.join(format_named(name).title for name in loaded.formats)}.")
    for warning in plan.cautions:
        st.warning(plain(without_options(warning)), icon=":material/warning:")
    if layers := [layer.summary() for layer in plan.layers]:
        show_grid(records_grid(layers, SUMMARY), "What the import holds")
    if plan.tallies:
        show_grid(_tallies_grid(plan.tallies), "Annotations found, kept and left out")
    if plan.remarks:
        with st.expander(f"Assumed or repaired ({len(plan.remarks):,})"):
            st.markdown("\n".join(f"- {plain(without_options(line))}" for line in plan.remarks))
    for heading, lines in plan.lists.items():
        with st.expander(plain(heading), expanded=heading.startswith(CHANGED)):
            show_lines(lines)


def _tallies_grid(tallies: Sequence[Tally]) -> Grid:
    rows = []
    for tally in tallies:
        sums = [f"{count:,}" for count in (tally.found, tally.kept, tally.left_out)]
        reasons = "; ".join(f"{loss.reason.words} ({loss.count:,})" for loss in tally.losses)
        sums[1] += f" ({tally.kinds})" if tally.kinds else ""
        rows.append(Row([tally.coder, *sums, reasons]))
    return Grid(["Annotations of", "Found", "Kept", "Left out", "Why"], rows, text_columns=(0, 4))


def _confirm(path: Path, new_name: str | None, plan: ImportPlan, files: Sequence[str]) -> None:
    if plan.changes_nothing:
        st.success("All of this is in the project already, so there is nothing to import.")
        return

    def save(progress: Progress) -> Path:
        into = path if new_name is None else workspace.path_for_new(new_name)
        importer.apply_and_compare(into, plan, progress)
        return into

    actions.button(
        f"Import into “{path.stem}”" if new_name is None else "Import into a new project",
        save,
        partial(import_session.finished, f"Imported {counted(plan.documents, 'document')}."),
        about=files,
        control=_after_typing,
        type="primary",
    )


def _after_typing(label: str, on_click: Callable[[], None], **look: Any) -> bool:
    """A name that was still being typed comes with the click, and the plan must have it."""
    if st.button(label, **look):
        on_click()
        st.rerun()
    return False
