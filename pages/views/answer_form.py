"""Answering one guideline question."""

import streamlit as st

from doubleread.corpus.guideline import ANSWERS, WORDED, Matter, Rule, Topic
from doubleread.diagnosis.questions import Question
from doubleread.errors import DoublereadError
from doubleread.report.diagnosis import questions
from doubleread.report.guideline.sentences import answer_sentence
from doubleread.values import replace
from doubleread.workflows.guideline import rules, versions
from pages.widgets import url
from pages.widgets.context import OpenProject
from pages.widgets.findings import show_findings
from pages.widgets.rule_preview import offer_rule
from pages.widgets.text import plain, refuse

_OWN = "own"


def answer_form(project: OpenProject, pair: tuple[str, str], question: Question) -> None:
    name = questions.question_id(question)
    st.button("All questions", icon=":material/arrow_back:", type="tertiary", on_click=_close)
    show_findings(project, [questions.question_finding(question, pair)], "The question")
    top = st.container()
    # A question that has been answered opens with that answer.
    start = versions.current(project.path).answer_to(question.matter) or _usual_answer(question)
    matter = _choose_matter(project, question, start.matter, f"{name} {start.number}")
    if not matter.concepts or (matter.topic in WORDED and not matter.wordings):
        st.info("A rule on this question needs at least one wording, and one concept.")
        return
    with top:
        yes = _choose_answer(question, matter, start.yes)
    fields = [f"{field} {project.name} {name}" for field in ("rule text", "rule why")]
    own_words = "The rule, in your own words" if yes is None else "More for the coders (optional)"
    for column, label, key in zip(
        st.columns(2), (own_words, "Why (optional)"), fields, strict=True
    ):
        column.text_input(label, key=key)
    try:
        preview = project.cached(rules.preview, matter, yes)
    except DoublereadError as error:
        refuse(error)
        return
    if preview.rule.number:
        st.info(f"This answer is {preview.rule.name} already. You can give it new words here.")
    offer_rule(project, preview, f"{name} {yes}", "Make it a rule", _close, fields)


def _close() -> None:
    url.put("question", None)
    url.put("answer", None)


def _usual_answer(question: Question) -> Rule:
    # Of words that are as often in as out, and of punctuation, leaving out is the smaller claim.
    yes = not question.matter.wordings if question.likelier is None else question.likelier
    return Rule(question.matter, yes if question.answers else None)


def _choose_answer(question: Question, matter: Matter, start: bool | None) -> bool | None:
    labels, captions = {}, []
    for (yes, key), answer in zip(ANSWERS.items(), question.answers or (), strict=False):
        labels[key] = plain(answer_sentence(matter, bool(yes)))
        # The figures are of the question as it was asked.
        captions.append(plain(questions.answer_effect(answer)) if matter == question.matter else "")
    labels[_OWN] = "I will write the answer myself."
    captions.append("It changes no span. Coders get it, and reviewers see it wherever it applies.")
    usual = ANSWERS.get(start, _OWN)
    look = {"format_func": labels.get, "captions": captions, "usual": usual, "width": "stretch"}
    chosen = url.choice(st.radio, "Your answer", "answer", list(labels), (), **look)
    return next((yes for yes, key in ANSWERS.items() if key == chosen), None)


def _choose_matter(project: OpenProject, question: Question, matter: Matter, name: str) -> Matter:
    if matter.topic in (Topic.SPLIT, Topic.ATTRIBUTE):
        return matter
    concepts, key = list(matter.concepts), f"{project.name} {name}"
    offered = question.matter.wordings or questions.recurring_wordings(question)
    with st.container(horizontal=True):
        wordings = st.multiselect(
            "The words that the rule is about",
            list(dict.fromkeys([*matter.wordings, *offered])),
            list(matter.wordings),
            key=f"rule words {key}",
            accept_new_options=True,
            select_all=False,
            placeholder="Any words on which coders choose differently" * (not matter.wordings),
            help="Type further ones, such as synonyms. They go into the coders’ guideline.",
        )
        if matter.topic not in (Topic.SPAN, Topic.CONCEPT):
            known = sorted({*concepts, *(concept.name for concept in project.overview.concepts)})
            concepts = st.multiselect("In spans of", known, concepts, key=f"rule concepts {key}")
    return replace(matter, wordings=tuple(wordings), concepts=tuple(concepts))
