"""What surrounds every page: navigation, the open project, and the two coders."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NoReturn

import streamlit as st
from streamlit import net_util

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.errors import DoublereadError
from doubleread.report.words import SYNTHETIC
from doubleread.workflows import adjudicating, choosing, comparing, projects, workspace
from pages.widgets import url
from pages.widgets.component import mount
from pages.widgets.context import OpenProject
from pages.widgets.text import plain, refuse

_NOT_VIEW = ("project", "a", "b", "dispute")
_ICONS = {
    "Project": "folder_open",
    "Compare": "difference",
    "Agreement": "handshake",
    "Coders": "group",
    "Diagnosis": "troubleshoot",
    "Review": "rule",
    "Experiments": "monitoring",
    "Lexicons": "dictionary",
    "Candidates": "checklist",
    "Risk factors": "cardiology",
}
# The second paper's pages stand in a section apart, and compare no pair of coders.
_APART = ("Lexicons", "Candidates", "Risk factors")


def navigate(renderers: Mapping[str, Callable[[OpenProject], None]]) -> None:
    pages = {
        title: st.Page(
            partial(_show, title, render),
            title=title,
            icon=f":material/{_ICONS[title]}:",
            url_path=title.lower().replace(" ", "-"),
            default=title == "Project",
        )
        for title, render in renderers.items()
    }
    st.session_state["pages"] = pages
    main = [page for title, page in pages.items() if title not in _APART]
    st.navigation({"": main, "Fine-grained": [pages[title] for title in _APART]}).run()


def go(title: str, **view: str | list[str]) -> NoReturn:
    st.session_state["views"].pop(title, None)
    st.switch_page(st.session_state["pages"][title], query_params=view)


def open_disputes(concept: str | None) -> NoReturn:
    go("Compare", concept=[concept] if concept else [])


def open_project(name: str) -> None:
    st.session_state.pop("a", None)
    st.session_state.pop("b", None)
    st.session_state["project"] = name
    st.session_state.get("views", {}).clear()
    st.query_params.clear()


def need_pair(project: OpenProject) -> tuple[str, str]:
    """The two coders, compared and ready. Without two, the page ends by saying what to do."""
    if project.pair is None:
        ask_for_coders()
    make_ready(project, project.pair)
    return project.pair


def ask_for_coders() -> NoReturn:
    st.info("This page compares two coders, and the project has fewer. Import their work first.")
    if st.button("Go to import", type="primary"):
        go("Project")
    st.stop()


def make_ready(project: OpenProject, layers: Sequence[str]) -> None:
    bar = st.empty()

    def progress(step: str, done: float) -> None:
        bar.progress(done, f"{step}. This is done once for each import.")

    with comparing.comparison(project.path, layers, progress):
        bar.empty()


def state_basis(
    project: OpenProject, layers: Sequence[str], correctable: bool = False
) -> OpenProject:
    """Says what must be known beside any figure, and has downloads and pictures carry it too."""
    latest = None
    if correctable:
        latest = False
        if project.cached(choosing.count_corrections, layers):
            names = {"before": "Before correction", "after": "After correction"}
            latest = (
                url.choice(
                    st.segmented_control, "Readings", "readings", list(names), format_func=names.get
                )
                == "after"
            )
    caveats = choosing.caveats(project.path, layers, latest)
    for caveat in caveats:
        st.info(plain(caveat), icon=":material/info:")
    return replace(project, caveats=tuple(caveats), latest=bool(latest))


def show_bad_input(error: Exception) -> bool:
    if isinstance(error, DoublereadError):
        refuse(error)
    return isinstance(error, DoublereadError)


def keep_offline() -> None:
    """Streamlit would ask a web service for our address when a foreign page tries to connect."""
    for lookup in ("get_external_ip", "get_internal_ip"):
        setattr(net_util, lookup, lambda: None)


def _show(title: str, render: Callable[[OpenProject], None]) -> None:
    st.html(Path(__file__).with_name("frame.css"))
    views = _restore_view(title)
    with st.sidebar:
        name = _choose_project()
    with st.spinner("Opening the project…"):
        path = workspace.open_named(name)
        # Compare and Review stay quick on a large corpus while others are deciding.
        shows_result = title != "Compare" or ADJUDICATED in (_lasting("a"), _lasting("b"))
        if shows_result and title != "Review":
            adjudicating.refresh(path)
        overview = projects.overview(path)
    with st.sidebar:
        # Review is blind, so the coders' names stay out of its menu and its address.
        unpaired = title in ("Review", *_APART)
        pair = None if unpaired else _choose_pair(OpenProject(name, path, overview, None))
    with st.sidebar:
        mount("frame", "frame", {})
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        st.title(title, anchor=False, width="content")
        if overview.synthetic:
            st.badge(SYNTHETIC, icon=":material/science:", color="violet")
    try:
        render(OpenProject(name, path, overview, pair))
    finally:
        view = {
            key: st.query_params.get_all(key) for key in st.query_params if key not in _NOT_VIEW
        }
        views[title] = view


def _restore_view(title: str) -> dict[str, dict[str, list[str]]]:
    """A page that is reached through the menu opens as it was left. Returns all pages' views."""
    views: dict[str, dict[str, list[str]]] = st.session_state.setdefault("views", {})
    if st.session_state.get("page") != title and not st.query_params:
        for key, values in views.get(title, {}).items():
            url.put(key, values)
    st.session_state["page"] = title
    return views


def _lasting(name: str) -> str | None:
    """A click in the menu empties the address, so the session remembers too."""
    return url.get(name) or st.session_state.get(name)


def _keep(name: str, value: str) -> None:
    st.session_state[name] = value
    url.put(name, value)


def _choose_project() -> str:
    names = list(workspace.projects())
    name = _lasting("project") or workspace.first_project()
    _keep("project", name)
    st.session_state["project-list"] = name if name in names else None
    st.selectbox(
        "Project",
        names,
        key="project-list",
        on_change=lambda: open_project(st.session_state["project-list"] or name),
    )
    return name


def _choose_pair(project: OpenProject) -> tuple[str, str] | None:
    layers = list(project.overview.layers)
    if len(layers) < 2:
        return None
    a, b = _lasting("a") or "", _lasting("b") or ""
    if a == b or a not in layers or b not in layers:
        by_kind = sorted(layers, key=lambda name: name not in project.overview.coders)
        a, b = project.cached(projects.default_pair) or by_kind[:2]

    def changed() -> None:
        first, second = st.session_state["first-coder"], st.session_state["second-coder"]
        # Choosing the other one's name exchanges the two.
        for name, value in zip("ab", (b, a) if first == second else (first, second), strict=True):
            _keep(name, value)

    for name, key, value in (("a", "first-coder", a), ("b", "second-coder", b)):
        _keep(name, value)
        st.session_state[key] = value
        st.selectbox(key.replace("-", " ").capitalize(), layers, key=key, on_change=changed)
    return a, b
