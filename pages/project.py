"""Open, create and fill a project."""

import streamlit as st

from doubleread.errors import DoublereadError
from doubleread.report.grids import layers_grid
from doubleread.wording import counted
from doubleread.workflows import choosing, jobs, projects, safekeeping, workspace
from pages.views import launch_form
from pages.views.export_form import export_form
from pages.views.import_form import import_form
from pages.views.upkeep_forms import filter_form, names_form, past_imports
from pages.widgets.context import OpenProject
from pages.widgets.frame import go
from pages.widgets.sidebar import open_project
from pages.widgets.table import show_grid
from pages.widgets.text import aside, lead, plain, refuse, say


def render(project: OpenProject) -> None:
    if done := st.session_state.pop("imported", None):
        st.success(done)
    _summary(project)
    own = project.overview.demo
    st.header("Start with your own annotations" if own else "Import annotations", anchor=False)
    import_form(project)
    if project.overview.last_import:
        st.header("What counts", anchor=False)
        with st.expander("Choose or exclude documents"):
            filter_form(project)
        with st.expander("Rename, merge or leave out coders and concepts"):
            names_form(project)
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
    _projects(project)


def _summary(project: OpenProject) -> None:
    overview = project.overview
    if not overview.documents:
        lead(f"“{project.name}” is empty. Import two coders’ annotations to begin.")
        return
    coders, concepts = (
        counted(len(overview.coders), "coder"),
        counted(len(overview.concepts), "concept"),
    )
    lead(
        f"“{project.name}” holds {counted(overview.documents, 'document')}, {coders} and "
        f"{concepts}."
    )
    if project.pair is None:
        say("Import a second coder to compare them.")
    else:
        if overview.demo:
            jobs.stand_by()
        with st.container(horizontal=True):
            if st.button("See where they differ", icon=":material/difference:"):
                go("Compare")
            if st.button("Measure their agreement", icon=":material/handshake:"):
                go("Agreement")
            if st.button("Learn what to fix", icon=":material/troubleshoot:"):
                go("Diagnosis")
            if st.button("Settle the disputes", icon=":material/rule:"):
                go("Review")
            help_ = "Trains taggers on mixtures of the two coders’ labels, and draws the λ curves."
            if st.button(
                "Watch what it costs", icon=":material/play_arrow:", type="primary", help=help_
            ):
                go("Experiments", run=str(launch_form.launch_quickly(project, project.pair)))
    show_grid(layers_grid(overview.layers), "Layers")
    for caveat in choosing.caveats(project.path, list(overview.layers)):
        aside(caveat)


def _backup(project: OpenProject) -> None:
    aside("One file with the texts, readings, decisions and runs. Others can keep working.")
    if st.button("Prepare a backup"):
        with st.spinner("Copying the project, and checking the copy…"):
            content = safekeeping.backup_bytes(project.path)
        st.download_button(
            "Download the backup",
            content,
            safekeeping.backup_name(project.path),
            type="primary",
            icon=":material/download:",
            on_click="ignore",
        )


def _projects(project: OpenProject) -> None:
    with st.container(horizontal=True):
        for name in list(workspace.projects())[:8]:
            if name != project.name:
                st.button(plain(f"Open “{name}”"), on_click=open_project, args=[name])
        with st.popover("New project", icon=":material/add:"), st.form("new project", border=False):
            name = st.text_input("Name", workspace.unused_name())
            if st.form_submit_button("Create"):
                _create(name)
    aside(f"This project is one file: {project.path}")


def _create(name: str) -> None:
    try:
        path = workspace.path_for_new(name)
        projects.create_project(path)
    except DoublereadError as error:
        refuse(error)
    else:
        open_project(path.stem)
        st.rerun()
