"""Views of the agreement on questions and on relations."""

from collections.abc import Sequence

import streamlit as st

from doubleread.agreement.answers import AnswerAgreement
from doubleread.report.agreement import answers, relations
from doubleread.report.agreement.answer_tables import alphas_table, answer_tables
from doubleread.workflows import answers as answers_workflow
from doubleread.workflows import relations as relations_workflow
from pages.widgets import url
from pages.widgets.basis import need_pair, say_none_shared, state_basis
from pages.widgets.context import OpenProject
from pages.widgets.table import offer_csv, show_grid
from pages.widgets.text import aside, lead, say

_MENU = 360


def of_questions(project: OpenProject, pair: tuple[str, str]) -> None:
    result = project.cached(answers_workflow.answers, pair, project.latest)
    if not result.documents:
        say_none_shared(pair)
        return
    lead(answers.answers_headline(result))
    aside("Under each score is its 95% interval. Click a question to open its disputes.")
    show_grid(answers.questions_grid(result), "Agreement by question", project)
    name = next(iter(result.questions))
    if len(result.questions) > 1:
        st.header("One question", anchor=False)
        name = url.choice(st.selectbox, "Question", "question", [*result.questions], width=_MENU)
        say(answers.question_headline(result, name))
    say(f"{answers.question_basis(result, name)} {answers.leaning_sentence(result, name)}")
    for title, grid in answers.detail_grids(result, name).items():
        st.header(title, anchor=False)
        show_grid(grid, title, project)
    with st.container(horizontal=True):
        for table in ("answers", "answer_values", "answer_confusion"):
            _offer(project, result, table)


def _offer(project: OpenProject, result: AnswerAgreement, table: str) -> None:
    offer_csv(project, table.replace("_", " "), lambda: answer_tables(result)[table], "document")


def leanings(project: OpenProject) -> None:
    """The Coders page's view, where there are no spans whose amounts could differ."""
    pair = need_pair(project)
    project = state_basis(project, pair, correctable=True)
    result = project.cached(answers_workflow.answers, pair, project.latest)
    said = [sentence for name in result.questions for sentence in answers.leanings(result, name)]
    lead(said[0] if said else answers.no_leaning(result))
    for sentence in said[1:]:
        say(sentence)
    aside(answers.WHEN_NAMED)
    _offer(project, result, "answer_values")


def of_everyone(project: OpenProject, coders: Sequence[str], leading: bool) -> None:
    result = project.cached(answers_workflow.alphas, coders, project.latest)
    if not leading:
        st.header("Questions", anchor=False)
    (lead if leading else say)(answers.alphas_headline(result))
    show_grid(answers.alphas_grid(result), "Krippendorff’s α by question", project)
    offer_csv(project, "answer alphas", lambda: alphas_table(result), "document")


def of_relations(project: OpenProject, pair: tuple[str, str]) -> None:
    result = project.cached(relations_workflow.relations, pair, project.latest)
    lead(relations.relations_headline(result))
    if not result.types:
        return
    if cause := relations.relations_cause(result):
        say(cause)
    aside("Under each score is its 95% interval. Click a type to open its disputes.")
    show_grid(relations.relations_grid(result), "Agreement by type of relation", project)
    offer_csv(project, "relations", lambda: relations.relations_table(result), "relation")
