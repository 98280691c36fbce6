"""Doubleread's app. Start it with `doubleread app`, or with `streamlit run app.py`."""

import streamlit as st

from pages import (
    agreement,
    candidates,
    coders,
    compare,
    diagnosis,
    experiments,
    lexicons,
    project,
    review,
    risk_factors,
    rounds,
    tagger,
)
from pages.access import start
from pages.widgets import chart, component, frame


def main() -> None:
    st.set_page_config(page_title="Doubleread", page_icon="🔍", layout="wide")
    frame.navigate(
        {
            "Project": (project.render, "folder_open"),
            "Compare": (compare.render, "difference"),
            "Agreement": (agreement.render, "handshake"),
            "Coders": (coders.render, "group"),
            "Diagnosis": (diagnosis.render, "troubleshoot"),
            "Review": (review.render, "rule"),
            "Rounds": (rounds.render, "autorenew"),
            "Experiments": (experiments.render, "monitoring"),
            "Tagger": (tagger.render, "sell"),
            "Lexicons": (lexicons.render, "dictionary"),
            "Candidates": (candidates.render, "checklist"),
            "Risk factors": (risk_factors.render, "cardiology"),
        }
    )


# Given a function, Streamlit does not serve the files in pages/ behind its back.
app = st.App(
    main,
    routes=[chart.PLOTLY_ROUTE, component.MODULE_ROUTE],
    on_script_error=frame.show_bad_input,
    **start.guarded(),
)
