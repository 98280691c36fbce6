"""Downloading the report, its workbook and its LaTeX."""

import streamlit as st

from doubleread.workflows import report
from pages.views.export_form import choose_splitting
from pages.widgets.context import OpenProject, progress_bar
from pages.widgets.text import lead, say

_XLSX = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"


_QUOTING = (
    "The file then holds patients’ text. Otherwise it has no phrase, document id or value of a "
    "field, except batches’ names. The names of people and concepts always stay."
)


def wants_text(project: OpenProject, meaning: str = _QUOTING) -> bool:
    """The tab remembers it for this project. No link can tick it for somebody else."""
    ticked: set[str] = st.session_state.setdefault("quoted projects", set())
    name = project.overview.identity
    st.session_state["quote"] = name in ticked
    return st.checkbox(
        "Quote the documents",
        key="quote",
        on_change=lambda: (ticked.add if st.session_state["quote"] else ticked.discard)(name),
        help=meaning,
    )


def report_form(project: OpenProject, pair: tuple[str, str]) -> None:
    lead("One file with everything, which opens offline and prints.")
    say(
        "It has the findings first; then agreement, why the coders differ, their habits, the "
        "review’s progress, the latest experiment’s verdict, and tables and methods for a paper."
    )
    text = wants_text(project)
    splitting = choose_splitting(project, "Split the table of the corpus", optional=True)
    asked = st.button(
        "Write the report", type="primary", icon=":material/description:", disabled=not splitting
    )
    if not (asked and splitting):
        return
    coders = project.overview.coders
    everyone = coders if set(pair) <= set(coders) else pair
    options = report.Options(
        text=text, after_correction=project.latest is True, splitting=splitting
    )
    with progress_bar() as progress:
        material = report.gather(project.path, pair, everyone, options, progress)
    name = project.file_name("report with text" if text else "report")
    files = [
        ("Download the report", report.report_html(material), "html", "text/html"),
        ("Download its tables for Excel", report.report_workbook(material), "xlsx", _XLSX),
        ("Download LaTeX for a paper", report.report_latex(material), "tex", "text/x-tex"),
    ]
    with st.container(horizontal=True):
        for label, content, suffix, kind in files:
            st.download_button(
                label,
                content,
                f"{name}.{suffix}",
                kind,
                icon=":material/download:",
                on_click="ignore",
            )
