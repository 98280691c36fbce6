"""Saying what kind each question is, and splitting labels into questions."""

from functools import partial
from typing import Any

import streamlit as st

from doubleread.corpus.model import LABELS
from doubleread.corpus.questions import KINDS, DocumentQuestion, why_not
from doubleread.report.grids import question_kinds_grid
from doubleread.workflows.project import questions as project_questions
from pages.widgets import actions
from pages.widgets.context import OpenProject
from pages.widgets.table import show_grid
from pages.widgets.text import aside, say

_MENU = 360


def questions_form(project: OpenProject, questions: dict[str, DocumentQuestion]) -> None:
    aside("A question’s kind decides its figures. Until you set it, it follows from the answers.")
    show_grid(question_kinds_grid(questions), "Questions")
    key = f"question {project.name} {list(questions)}"
    look: dict[str, Any] = {"key": key, "placeholder": "Choose one", "width": _MENU}
    if name := st.selectbox("Question to change", list(questions), None, **look):
        _kind_form(project, questions[name])
    _split_form(project, questions)


def _kind_form(project: OpenProject, question: DocumentQuestion) -> None:
    about = f"{project.name} {hash(question)}"
    kinds = [kind for kind in KINDS if not why_not(question, kind)]
    kind = st.radio(
        "It takes", kinds, kinds.index(question.kind), KINDS.__getitem__, about, horizontal=True
    )

    def change(typed: str = "") -> None:
        order = [line.strip() for line in typed.split("\n") if line.strip()]
        project_questions.set_question(project.path, question.name, kind, order, question)

    with st.form(f"{about} form", border=False):
        if kind == "ordered":
            label = "Its values from the lowest to the highest, one on each line"
            st.text_area(label, "\n".join(question.values), "content", key=f"{about} order")
        actions.button(
            "Set the question",
            change,
            f"“{question.name}” takes {KINDS[kind]}.",
            about=(about, kind),
            values=[f"{about} order"] if kind == "ordered" else [],
            control=st.form_submit_button,
        )


def _split_form(project: OpenProject, questions: dict[str, DocumentQuestion]) -> None:
    separator = project_questions.label_separator(project.path)
    split = partial(project_questions.split_labels, project.path, seen=separator)
    about = f"split {project.name} {separator}"
    if separator:
        say(f"Labels are split into a question and a value at the first “{separator}”.")
        actions.button(
            "Join the labels again", partial(split, ""), "The labels are whole again.", about=about
        )
    elif LABELS in questions:
        say("A label such as “Study type: cohort” can be read as a question and its value.")
        with (
            st.form(about, border=False),
            st.container(horizontal=True, vertical_alignment="bottom"),
        ):
            st.text_input("Split at", ":", key=f"{about} at", width=120)
            actions.button(
                "Split the labels",
                split,
                lambda now: (
                    "The labels are split into questions." if now else "Say where to split."
                ),
                about=about,
                values=[f"{about} at"],
                control=st.form_submit_button,
            )
