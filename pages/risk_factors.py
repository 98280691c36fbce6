"""Heart-disease risk factors in a note, the model that finds them, and what labels are worth."""

import streamlit as st

from doubleread.report.risk.findings import RESEARCH_ONLY
from doubleread.workflows.project.demos import RISK_DEMO
from pages.widgets import url
from pages.widgets.context import OpenProject
from pages.widgets.sidebar import open_project

_VIEWS = {"note": "Note", "training": "Training", "ablation": "What each part adds"}


def render(project: OpenProject) -> None:
    # Imported here, since compiling the extractor's patterns would slow the app's start.
    from pages.views import risk_ablation, risk_note, risk_training

    views = {"note": risk_note, "training": risk_training, "ablation": risk_ablation}
    with st.container(horizontal=True, vertical_alignment="center", gap="medium"):
        view = url.view(_VIEWS)
        st.markdown(f":orange[:material/warning:] {RESEARCH_ONLY}", width="content")
        if project.name != RISK_DEMO:
            st.button(
                "Open the risk demo",
                icon=":material/science:",
                on_click=_open_demo,
                args=[view],
            )
    views[view].show(project)


def _open_demo(view: str) -> None:
    open_project(RISK_DEMO)
    url.put("view", view)
