"""Why two coders differ, and what to fix."""

from collections.abc import Sequence

import streamlit as st

from doubleread.corpus.guideline import Guideline, Rule
from doubleread.diagnosis.documents import WIDTH
from doubleread.diagnosis.pair import Diagnosis
from doubleread.diagnosis.questions import Question
from doubleread.report.diagnosis import causes, documents, questions, tables
from doubleread.report.diagnosis.findings import Finding
from doubleread.report.guideline.sentences import rule_sentence
from doubleread.report.guideline.tables import answered_table
from doubleread.values import replace
from doubleread.workflows import agreement
from doubleread.workflows import diagnosis as diagnosis_workflow
from doubleread.workflows.guideline import versions
from doubleread.workflows.guideline.questions import question_named
from pages.views.answer_agreement import of_questions
from pages.views.answer_form import answer_form
from pages.views.guideline import guideline, offer_undo
from pages.views.report_form import report_form
from pages.widgets import identity, url
from pages.widgets.basis import need_pair, say_none_shared, state_basis
from pages.widgets.chart import show_chart
from pages.widgets.context import OpenProject
from pages.widgets.findings import show_findings
from pages.widgets.table import offer_csv, show_grid
from pages.widgets.text import aside, lead, plain, say

_ORDERS = {"gain": "Rise in κ", "count": "Number of places"}
_WIDTHS = [f"{width:g}" for width in (WIDTH, 0.2, 0.1, 0.08, 0.04, 0.03, 0.02, 0.01)]
_ALL = "all"
_MENU = 240
_UNIT = "t-unit"


def render(project: OpenProject) -> None:
    pair = need_pair(project)
    views = {"questions": "", "guideline": "The guideline"}
    views |= {key: name for key, (name, _) in _VIEWS.items()}
    if project.has_answers_only:
        views = {"answers": "Answers", "report": views["report"]}
    view = url.view(views)
    if view == "guideline":  # it is the whole team's, and rests on no pair
        guideline(project)
        return
    project = state_basis(project, pair, correctable=True)
    if not project.documents:
        say_none_shared(pair)
        return
    (of_questions if view == "answers" else _VIEWS[view][1])(project, pair)


def _questions(project: OpenProject, pair: tuple[str, str]) -> None:
    diagnosis = project.cached(diagnosis_workflow.diagnosis, pair, project.latest)
    if (name := url.get("question")) and (question := question_named(diagnosis, name)):
        answer_form(project, pair, question)
        return
    if name:
        url.drop("question", "That question is not one between these coders, or it has changed.")
    top = st.container()
    if not diagnosis.questions:
        lead(questions.NONE_RECURS)
        say(causes.causes_headline(diagnosis))
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        concept = _choose_concept(diagnosis.concepts)
        order = url.choice(
            st.segmented_control, "Order by", "order", list(_ORDERS), format_func=_ORDERS.get
        )
    if concept:
        diagnosis = diagnosis.asking_about(concept)
    if order == "count":
        by_count = sorted(diagnosis.questions, key=lambda question: -len(question.differences))
        diagnosis = replace(diagnosis, questions=by_count)
    current = versions.current(project.path)
    with top:
        lead(questions.questions_headline(diagnosis, concept))
        if current.rules and identity.is_known():
            _latest_rule(project, current.rules[-1])
    if not diagnosis.questions:
        return
    _list_questions(project, diagnosis, current)
    notes = [f"Only the questions on {concept}."] if concept else []
    offer_csv(project, "questions", lambda: answered_table(diagnosis, current), _UNIT, notes)


def _latest_rule(project: OpenProject, rule: Rule) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.caption(plain(f"The latest answer is {rule.name}: {rule_sentence(rule)}"))
        offer_undo(project, rule)


def _list_questions(project: OpenProject, diagnosis: Diagnosis, current: Guideline) -> None:
    def findings(asked: Sequence[Question]) -> list[Finding]:
        unanswered = (question for question in asked if not current.answer_to(question.matter))
        return [questions.question_finding(question, diagnosis.coders) for question in unanswered]

    if on_spans := findings(diagnosis.span_questions):
        show_findings(project, on_spans, "Questions for the guideline", "Answer")
        aside(
            "The changes are in the overall κ, if both coders followed the answer in all the",
            "documents. The answer that they follow more often today comes first, and ranks it.",
        )
    if on_attributes := findings(diagnosis.attribute_questions):
        st.header(questions.ON_ATTRIBUTES, anchor=False)
        show_findings(project, on_attributes, questions.ON_ATTRIBUTES, "Answer")
        aside("The changes are in each attribute’s own κ, on spans with the same extent.")
    if answered := [
        replace(
            questions.question_finding(question, diagnosis.coders),
            detail=f"{rule.name.capitalize()}: {rule_sentence(rule)}",
        )
        for question in diagnosis.questions
        if (rule := current.answer_to(question.matter))
    ]:
        st.header("Answered", anchor=False)
        show_findings(project, answered, "Answered questions", "Change")


def _causes(project: OpenProject, pair: tuple[str, str]) -> None:
    diagnosis = project.cached(diagnosis_workflow.diagnosis, pair, project.latest)
    lead(causes.causes_headline(diagnosis))
    if diagnosis.disputes:
        show_chart(project, causes.causes_figure(diagnosis), "disputes by kind", pair)
    aside("Click a count to open its disputes.")
    show_grid(causes.causes_grid(diagnosis), "Kinds of disagreement", project)
    offer_csv(project, "kinds", lambda: tables.causes_table(diagnosis), _UNIT)
    st.header("Which concept is taken for which", anchor=False)
    show_grid(causes.confusion_grid(diagnosis), "Confusion matrix", project)
    offer_csv(project, "confusion", lambda: tables.confusion_table(diagnosis), "place")


def _documents(project: OpenProject, pair: tuple[str, str]) -> None:
    result = project.cached(agreement.agreement, pair, _UNIT, project.latest)
    if fields := project.cached(diagnosis_workflow.telling_fields, pair, project.latest):
        top = st.container()
        with st.container(horizontal=True):
            field = url.choice(st.selectbox, "Split by", "by", fields, width=_MENU)
            concept = _choose_concept(
                [c for c, score in result.concepts.items() if score.documents]
            )
        drift = project.cached(diagnosis_workflow.drift, pair, field, project.latest)
        with top:
            lead(documents.drift_headline(drift, concept))
        figure = documents.drift_figure(drift, concept)
        notes = [f"Cohen’s κ on {_UNIT}s, for {concept or 'all concepts'}."]
        show_chart(project, figure, "kappa by group", (pair, field, concept), notes)
        show_grid(documents.drift_grid(drift, concept), "Agreement by group", project)
        offer_csv(project, "groups", lambda: tables.groups_table([drift]), _UNIT)
    else:
        st.info("To see drift, name a batch at each import, or give the documents a field.")

    st.header("How many more to code twice", anchor=False)
    top = st.container()
    width = url.choice(
        st.selectbox,
        "Wanted width of κ’s 95% interval",
        "width",
        _WIDTHS,
        width=_MENU,
        help="From its lower end to its upper: 0.05 is about ± 0.025.",
    )
    with top:
        say(documents.needed_headline(result, float(width)))
    with st.expander("For each concept"):
        show_grid(documents.needed_grid(result, float(width)), "Documents needed", project)

    st.header("The worst documents", anchor=False)
    worst = project.cached(diagnosis_workflow.worst, pair, project.latest)
    say(documents.worst_headline(worst, result.documents))
    if worst:
        show_grid(documents.worst_grid(worst), "The worst documents", project)


def _choose_concept(concepts: Sequence[str]) -> str | None:
    names = {_ALL: None} | {f"concept {name}": name for name in concepts}
    look = {"format_func": lambda key: names[key] or "All concepts", "width": _MENU}
    return names[url.choice(st.selectbox, "Concept", "of", list(names), (), **look)]


_VIEWS = {
    "questions": ("Guideline questions", _questions),
    "causes": ("Kinds and confusion", _causes),
    "documents": ("Drift and documents", _documents),
    "report": ("Report", report_form),
}
