"""What a page's figures rest on: two coders, and what must be said beside them."""

from collections.abc import Sequence
from typing import Any, NoReturn

import streamlit as st

from doubleread.values import replace
from doubleread.workflows.compare import disputes
from doubleread.workflows.project import layers as project_layers
from doubleread.workflows.rounds import history
from pages.widgets import identity, url
from pages.widgets.context import OpenProject, progress_bar
from pages.widgets.frame import go
from pages.widgets.text import lead, plain

_NOW, _MENU = "now", 160


def need_pair(project: OpenProject) -> tuple[str, str]:
    """Without two coders, the page ends by saying what to do."""
    if project.pair is None:
        ask_for_coders()
    return project.pair


def ask_for_coders() -> NoReturn:
    if not identity.is_manager():
        st.info("This project has nothing to review yet. Choose another, or ask a manager.")
        st.stop()
    st.info("This page compares two coders, and the project has fewer. Import their work first.")
    if st.button("Go to import", type="primary"):
        go("Project")
    st.stop()


def make_ready(project: OpenProject, layers: Sequence[str]) -> None:
    """Finds these layers' disputes, with a progress bar, if that is still to be done."""
    with progress_bar() as progress, disputes.comparison(project.path, layers, progress):
        pass


def say_none_shared(pair: Sequence[str]) -> None:
    lead(f"{' and '.join(pair)} have read no document in common.")
    st.info("Import documents that both have read, or choose two other coders.")


def state_basis(
    project: OpenProject,
    layers: Sequence[str],
    correctable: bool = False,
    usual: str = "before",
    dated: bool = False,
    of_models: bool = True,
) -> OpenProject:
    """Says what must be known beside any figure, and has links and downloads carry it too.

    Figures that are `correctable` are of the `usual` readings, unless the others are chosen. Those
    that are `dated` can also be of an earlier import.
    """
    if correctable:
        project = replace(project, readings=_choose_readings(project, layers, usual, dated))
        documents = project.cached(project_layers.count_documents, tuple(layers), project.latest)
        project = replace(project, documents=documents)
    latest = project.latest if correctable else None
    caveats = project_layers.caveats(project.path, layers, latest, of_models=of_models)
    if caveats:
        st.info("  \n".join(map(plain, caveats)), icon=":material/info:")
    return replace(project, caveats=tuple(caveats), coders=tuple(layers))


def _choose_readings(project: OpenProject, layers: Sequence[str], usual: str, dated: bool) -> str:
    imports = project.cached(history.imports_of, layers) if dated else []
    dated = len(imports) > 1 or (dated and bool(url.get("import")))
    two_versions = project.cached(project_layers.has_other_baseline, layers)
    if not (dated or two_versions):
        return usual
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if dated:
            moments = {_NOW: "Now"} | {str(pk): f"Import {pk}" for pk in reversed(imports)}
            menu: dict[str, Any] = {"format_func": moments.get, "width": _MENU}
            if (chosen := url.choice(st.selectbox, "As of", "import", [*moments], **menu)) != _NOW:
                return chosen
        if not two_versions:
            return usual
        names = {"before": "Before correction", "after": "After correction"}
        if not project.cached(project_layers.count_corrections, layers):
            names = {"before": "Without targeted documents", "after": "With them"}
        look: dict[str, Any] = {"format_func": names.get, "usual": usual}
        return url.choice(st.segmented_control, "Readings", "readings", list(names), **look)
