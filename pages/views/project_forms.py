"""Whole projects: opening, creating, renaming and removing one, the bin, and the team's choice."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import streamlit as st

from doubleread.workflows.project import demos, lifecycle, overview, workspace
from pages.widgets import actions, identity
from pages.widgets.context import OpenProject
from pages.widgets.sidebar import open_project
from pages.widgets.text import aside, moment, plain, say

_MOST_BUTTONS = 8


def projects_form(project: OpenProject) -> None:
    others = [n for n in (*workspace.own_projects(), *demos.NAMES) if n != project.name]
    with st.container(horizontal=True):
        for name in others[:_MOST_BUTTONS]:
            st.button(plain(f"Open “{name}”"), on_click=open_project, args=[name])
    seen = project.overview.identity
    # The app's own address for the file that it was started on would lead nowhere afterwards.
    movable = project.name not in demos.NAMES and project.path != workspace.started_on()
    with st.container(horizontal=True):
        suggested = workspace.unused_name()
        _naming(project, "New project", "Create", suggested, _create, "“{}” was created.")
        if movable:
            rename = partial(_rename, project.path, seen)
            said = "The project is now called “{}”."
            _naming(project, "Rename this project", "Rename it", project.name, rename, said)
            actions.confirm(
                "Remove this project…",
                f"“{project.name}” goes to the bin, for everyone. You can take it out again.",
                "Move it to the bin",
                partial(lifecycle.remove, project.path, seen),
                partial(_removed, project.name),
                about=(project.name, seen),
            )
    aside(f"This project is one file: {project.path}")
    if identity.is_signed_in():
        _for_team(project)
    _bin()


def opened(said: str, path: Path) -> str:
    """For an action that ends in another project. Its name takes the place of the braces."""
    open_project(path.stem)
    return said.format(path.stem)


def _naming(
    project: OpenProject, title: str, yes: str, name: str, change: Callable[[str], Path], said: str
) -> None:
    about = project.name, project.overview.identity
    key = f"{title} {about}"  # so that the panel is closed in the project to which it leads
    with st.popover(title, key=f"panel {key}"), st.form(f"form {key}", border=False):
        st.text_input("Name", name, key=key)
        done = partial(opened, said)
        actions.button(yes, change, done, about=about, values=[key], control=st.form_submit_button)


def _create(name: str) -> Path:
    overview.create_project(path := workspace.path_for_new(name))
    return path


def _rename(path: Path, seen: str, name: str) -> Path:
    return lifecycle.rename(path, workspace.path_for_new(name, instead_of=path.stem).name, seen)


def _removed(name: str, file: Path) -> str:
    open_project("")
    return f"“{name}” is in the bin, at the foot of the Project page."


def _for_team(project: OpenProject) -> None:
    chosen = workspace.team_project()
    say(f"The team’s address opens {f'“{chosen}”' if chosen else 'no project yet'}.")
    if chosen != project.name and workspace.started_on() is None:
        actions.button(
            "Make this the team’s project",
            partial(workspace.choose_for_team, project.path),
            f"The team’s address now opens “{project.name}”.",
            about=project.name,
        )


def _bin() -> None:
    if not (removed := lifecycle.in_bin(folder := workspace.folder())):
        return
    with st.expander("Bin"):
        aside(f"These files stay in {folder / lifecycle.BIN} until you delete them there.")
        for entry in removed:
            name = workspace.unused_name(entry.name)
            with st.container(horizontal=True, vertical_alignment="center"):
                say(f"“{entry.name}”, as it was on {moment(entry.at)}")
                actions.button(
                    "Take it out" + (f" as “{name}”" if name != entry.name else ""),
                    partial(lifecycle.recover, entry.file, None if name == entry.name else name),
                    partial(opened, "“{}” is out of the bin."),
                    about=entry.file.name,
                )
