"""What lasts from page to page: the open project, the two coders, and who is signed in."""

import streamlit as st

from doubleread.workflows import projects, team, workspace
from pages.widgets import identity, url
from pages.widgets.context import OpenProject
from pages.widgets.text import aside


def open_project(name: str) -> None:
    st.session_state.pop("a", None)
    st.session_state.pop("b", None)
    st.session_state["project"] = name
    url.forget_views()
    st.query_params.clear()


def lasting(name: str) -> str | None:
    """A click in the menu empties the address, so the session remembers too."""
    return url.get(name) or st.session_state.get(name)


def choose_project() -> str:
    names = list(workspace.projects())
    # A team comes for the work in hand, not for the demo.
    name = lasting("project") or (
        names[0] if identity.is_signed_in() else workspace.first_project()
    )
    _keep("project", name)
    st.session_state["project-list"] = name if name in names else None
    st.selectbox(
        "Project",
        names,
        key="project-list",
        on_change=lambda: open_project(st.session_state["project-list"] or name),
    )
    return name


def choose_pair(project: OpenProject) -> tuple[str, str] | None:
    layers = list(project.overview.layers)
    if len(layers) < 2:
        return None
    a, b = lasting("a") or "", lasting("b") or ""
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


def show_user(name: str) -> None:
    aside(f"Signed in as {name}, {'manager' if identity.is_manager() else 'reviewer'}.")
    # Behind a proxy, signing out is the proxy's business.
    if (found := team.configured()) and isinstance(found.sign_in, team.Oidc):
        st.button("Sign out", type="tertiary", icon=":material/logout:", on_click=st.logout)


def _keep(name: str, value: str) -> None:
    st.session_state[name] = value
    url.put(name, value)
