"""What surrounds every page: navigation, who may see it, and the open project."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import NoReturn

import streamlit as st

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.report.words import SYNTHETIC
from doubleread.review.stage import next_step
from doubleread.values import replace
from doubleread.workflows.project import overview, risk_tools, stage, workspace
from doubleread.workflows.review import adjudicated
from pages.widgets import actions, identity, outbox, sidebar, url
from pages.widgets.component import BROWSER_FILES, mount
from pages.widgets.context import OpenProject, progress_bar
from pages.widgets.text import in_words, refuse

Render = Callable[[OpenProject], None]
# The second paper's pages compare no pair of coders. Their section of the menu folds into one line
# unless the project uses them.
_APART = ("Lexicons", "Candidates", "Risk factors")
# Every other page names coders, imports, exports or deletes.
_FOR_REVIEWERS = ("Review", "Candidates")


def navigate(menu: Mapping[str, tuple[Render, str]]) -> None:
    """Given each page by its title, with the name of its icon."""
    pages = {
        title: st.Page(
            partial(_show, title, render),
            title=title,
            icon=f":material/{icon}:",
            url_path=title.lower().replace(" ", "-"),
            default=title == "Project",
            visibility="visible" if _may_see(title) else "hidden",
        )
        for title, (render, icon) in menu.items()
    }
    st.session_state["pages"] = pages
    main = [page for title, page in pages.items() if title not in _APART]
    st.navigation({"": main, "Fine-grained": [pages[title] for title in _APART]}).run()


def go(title: str, **view: str | list[str]) -> NoReturn:
    url.forget_views(title)
    address = {name: url.written(name, value) for name, value in view.items()}
    st.switch_page(st.session_state["pages"][title], query_params=address)


def show_bad_input(error: Exception) -> bool:
    if worded := in_words(error):
        refuse(worded)
    return worded is not None


def _may_see(title: str) -> bool:
    return identity.is_manager() or title in _FOR_REVIEWERS


def _turn_away(title: str) -> NoReturn:
    st.title(title, anchor=False)
    st.info("This page is for managers, so that your review stays blind.")
    if not st.button("Go to Review", type="primary"):
        st.stop()
    go("Review", project=st.query_params.get_all("project"))


def _lead_to_work(project: OpenProject) -> NoReturn:
    """A reviewer has no first screen. The bare address opens what is waiting for them."""
    with progress_bar() as progress:
        step = next_step(stage.stage(project.path, progress), identity.reviewer())
    go(step.page, project=project.name, **step.view)


def _show(title: str, render: Render) -> None:
    st.html(BROWSER_FILES / "frame.css")
    if identity.is_signed_in():
        with st.sidebar:
            sidebar.show_user(identity.reviewer())
    if not _may_see(title) and title != "Project":
        _turn_away(title)
    url.restore_view(title)
    actions.finish(title)
    with st.sidebar:
        outbox.attend_tab()
        name = sidebar.choose_project()
    with st.spinner("Opening the project…"):
        path = workspace.open_named(name)
        if _shows_adjudicated(title):
            adjudicated.refresh(path)
        project = OpenProject(name, path, overview.overview(path), None)
    if not _may_see(title):
        _lead_to_work(project)
    with st.sidebar:
        # Review is blind, so the coders' names stay out of its menu and its address.
        if title not in ("Review", "Tagger", *_APART):
            project = replace(project, pair=sidebar.choose_pair(project))
        charts_ahead = title == "Project" and project.pair is not None
        unfolded = title in _APART or risk_tools.is_used(path)
        mount("frame", "frame", {"chartsAhead": charts_ahead, "unfolded": unfolded})
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.title(title, anchor=False, width="content")
        if project.overview.synthetic:
            st.badge(SYNTHETIC, icon=":material/science:", color="violet")
    try:
        render(project)
    finally:
        url.keep_view(title)


def _shows_adjudicated(title: str) -> bool:
    """Not bringing it up to date keeps Compare and Review quick while others are deciding."""
    if title == "Compare":
        return ADJUDICATED in (sidebar.lasting("a"), sidebar.lasting("b"))
    return title != "Review"
