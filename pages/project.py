"""Open, create and fill a project."""

from functools import partial

import streamlit as st

from doubleread.report.grids import layers_grid
from doubleread.wording import counted, listing
from doubleread.workflows.jobs import runner
from doubleread.workflows.project import backups, layers, questions, workspace
from doubleread.workflows.project.overview import contents
from pages.views import launch_form
from pages.views.export_form import export_form
from pages.views.import_form import import_form
from pages.views.project_changes import filter_form, names_form, past_imports
from pages.views.project_forms import projects_form
from pages.views.question_forms import questions_form
from pages.widgets import actions
from pages.widgets.context import OpenProject
from pages.widgets.frame import go
from pages.widgets.table import show_grid
from pages.widgets.text import aside, lead, say


def render(project: OpenProject) -> None:
    with st.container():  # so that what follows keeps its place, and open panels stay open
        _summary(project)
    first = project.overview.demo and not workspace.own_projects()
    st.header("Start with your own annotations" if first else "Import annotations", anchor=False)
    with st.container():
        import_form(project)
    if project.overview.last_import:
        st.header("What counts", anchor=False)
        with st.expander("Choose or exclude documents"):
            filter_form(project)
        with st.expander("Rename, merge or leave out coders and concepts"):
            names_form(project)
        if asked := questions.questions(project.path):
            with st.expander("Set the questions, or split labels into questions"):
                questions_form(project, asked)
        if not project.overview.demo:
            with st.expander("Earlier imports"):
                past_imports(project)
    if project.overview.layers:
        st.header("Export", anchor=False)
        export_form(project)
    if project.overview.documents:
        st.header("Backup", anchor=False)
        _backup(project)
    st.header("Projects", anchor=False)
    projects_form(project)


def _summary(project: OpenProject) -> None:
    overview = project.overview
    if not overview.documents:
        lead(f"“{project.name}” is empty. Import two coders’ annotations to begin.")
        return
    asked = len(questions.questions(project.path))
    has_spans = not project.has_answers_only
    held = [counted(overview.documents, "document"), counted(len(overview.coders), "coder")]
    held += [counted(len(overview.concepts), "concept")] if has_spans else []
    held += [counted(asked, "question")] if asked else []
    lead(f"“{project.name}” holds {listing(held)}.")
    if project.pair is None:
        say("Import a second coder to compare them.")
    else:
        if overview.demo:
            runner.stand_by()
        with st.container(horizontal=True):
            if st.button("See where they differ", icon=":material/difference:"):
                go("Compare")
            if st.button("Measure their agreement", icon=":material/handshake:"):
                go("Agreement")
            if has_spans and st.button("Learn what to fix", icon=":material/troubleshoot:"):
                go("Diagnosis")
            if st.button("Settle the disputes", icon=":material/rule:"):
                go("Review")
            if has_spans:
                _watch(project, project.pair)
    show_grid(layers_grid(project.cached(contents)), "Layers")
    for caveat in layers.caveats(project.path, list(overview.layers)):
        aside(caveat)


def _watch(project: OpenProject, pair: tuple[str, str]) -> None:
    actions.button(
        "Watch what it costs",
        partial(launch_form.launch_quickly, project, pair),
        lambda run: go("Experiments", run=str(run)),
        about=(project.name, pair),
        icon=":material/play_arrow:",
        type="primary",
        help="Trains taggers on mixtures of the coders’ labels, and draws the λ curves.",
    )


def _backup(project: OpenProject) -> None:
    aside("One file with the texts, readings, decisions and runs. Others can keep working.")
    if st.button("Prepare a backup"):
        with st.spinner("Copying the project, and checking the copy…"):
            content = backups.backup_bytes(project.path)
        st.download_button(
            "Download the backup",
            content,
            backups.backup_name(project.path),
            type="primary",
            icon=":material/download:",
            on_click="ignore",
        )
