"""What a page's figures rest on: two coders, and what must be said beside them."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NoReturn

import streamlit as st

from doubleread.workflows.compare import disputes
from doubleread.workflows.project import layers as project_layers
from pages.widgets import identity, url
from pages.widgets.context import OpenProject, progress_bar
from pages.widgets.frame import go
from pages.widgets.text import lead, plain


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
    project: OpenProject, layers: Sequence[str], correctable: bool = False, usual: str = "before"
) -> OpenProject:
    """Says what must be known beside any figure, and has links and downloads carry it too.

    Figures that are `correctable` are of the `usual` readings, unless the others are chosen.
    """
    latest = None
    if correctable:
        latest = _wants_corrections(project, layers, usual)
        documents = project.cached(project_layers.count_documents, tuple(layers))
        project = replace(project, documents=documents, readings="after" if latest else "before")
    caveats = project_layers.caveats(project.path, layers, latest)
    for caveat in caveats:
        st.info(plain(caveat), icon=":material/info:")
    return replace(project, caveats=tuple(caveats), coders=tuple(layers))


def _wants_corrections(project: OpenProject, layers: Sequence[str], usual: str) -> bool:
    if not project.cached(project_layers.count_corrections, layers):
        return usual == "after"
    names = {"before": "Before correction", "after": "After correction"}
    look: dict[str, Any] = {"format_func": names.get, "usual": usual}
    return url.choice(st.segmented_control, "Readings", "readings", list(names), **look) == "after"
