"""What lasts from page to page: the open project, the two coders, and who is signed in."""

import streamlit as st

from doubleread.workflows import auth
from doubleread.workflows.project import overview, workspace
from pages.widgets import identity, url
from pages.widgets.context import OpenProject
from pages.widgets.text import aside


def open_project(name: str) -> None:
    """An empty name stands for the one that the bare address opens."""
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
    name = workspace.current_name(lasting("project") or "")
    if identity.is_signed_in():
        name = name or workspace.team_project() or ""
    else:
        workspace.note_opened(name := name or workspace.first_project())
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
    a, b = _chosen_layers(project)
    if len(layers) < 2:
        return None
    if not a or not b or a == b:
        by_kind = sorted(layers, key=lambda name: name not in project.overview.coders)
        usual = [*project.cached(overview.default_pair), *by_kind]
        a = a or next(name for name in usual if name != b)
        b = b if b not in ("", a) else next(name for name in usual if name != a)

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


def _chosen_layers(project: OpenProject) -> list[str]:
    """The first and the second, under their names of today. Empty for one that is not there."""
    names = {layer.pk: name for name, layer in project.overview.layers.items()}
    before = st.session_state.setdefault(f"layer pks {project.overview.identity}", {})
    chosen = []
    for key, label in (("a", "First coder"), ("b", "Second coder")):
        wanted = lasting(key) or ""
        name = wanted if wanted in project.overview.layers else names.get(before.get(wanted), "")
        if not name:
            url.known(label, key, list(names.values()))  # which says so, if a link asked for it
        chosen.append(name)
    before.update({name: pk for pk, name in names.items()})
    return chosen


def show_user(name: str) -> None:
    aside(f"Signed in as {name}, {'manager' if identity.is_manager() else 'reviewer'}.")
    # Behind a proxy, signing out is the proxy's business.
    if (team := auth.configured()) and isinstance(team.sign_in, auth.Oidc):
        st.button("Sign out", type="tertiary", icon=":material/logout:", on_click=st.logout)


def _keep(name: str, value: str) -> None:
    st.session_state[name] = value
    url.put(name, value)
