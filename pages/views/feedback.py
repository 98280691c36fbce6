"""The page and the worklist to hand to one coder."""

from functools import partial

import streamlit as st

from doubleread.diagnosis.feedback import Feedback
from doubleread.report.rounds import feedback as worded
from doubleread.workflows import report
from doubleread.workflows.rounds import feedback
from pages.views.habits import choose_coder
from pages.views.report_form import wants_text
from pages.widgets import url
from pages.widgets.basis import state_basis
from pages.widgets.context import OpenProject, progress_bar
from pages.widgets.findings import show_findings
from pages.widgets.text import aside, lead, plain, say

_MENU = 240


def coders_page(project: OpenProject) -> None:
    top, against = st.container(), None
    with st.container(horizontal=True, vertical_alignment="bottom"):
        coder = choose_coder(project, project.overview.coders)
        if yardsticks := feedback.yardsticks(project.path, coder):
            against = url.choice(st.selectbox, "Against", "against", yardsticks, width=_MENU)
    with top:
        project = state_basis(project, [coder, against] if against else [coder], correctable=True)
        with progress_bar() as progress:
            given = feedback.feedback(
                project.path, coder, against, project.latest is True, progress
            )
        lead(worded.headline(given))
    _offer(project, given)
    st.header("Habits", anchor=False)
    say(" ".join(worded.standing_sentences(given)))
    if habits := worded.habit_findings(given):
        show_findings(project, habits, "Habits")
    st.header("Rules", anchor=False)
    if rules := worded.rule_findings(given):
        show_findings(project, rules, "Rules")
    else:
        say(worded.rules_sentence(given))
    st.header("Places to fix", anchor=False)
    say(worded.worklist_sentence(given))


def _offer(project: OpenProject, given: Feedback) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        buttons = st.container(horizontal=True, width="content")
        text = wants_text(project)
    name = project.file_name(f"for {given.coder}{' with text' if text else ''}")
    buttons.download_button(
        plain(f"Download the page for {given.coder}"),
        partial(report.feedback_html, project.path, given, text, project.latest is True),
        f"{name}.html",
        "text/html",
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )
    buttons.download_button(
        "Download the worklist",
        partial(feedback.worklist_csv, given),
        f"{project.file_name(f'worklist {given.coder}')}.csv",
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
        disabled=not given.fixes,
    )
    aside("The worklist always quotes the documents. The page does so only if you tick the box.")
