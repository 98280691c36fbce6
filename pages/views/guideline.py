"""The guideline: its rules, its texts, its versions, and the document for the coders."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from doubleread.corpus.guideline import Guideline, Rule
from doubleread.corpus.model import Span
from doubleread.guideline.breaches import Breach
from doubleread.report.guideline import places, sentences, tables
from doubleread.workflows.guideline import breaches, document, rules, versions
from pages.views.report_form import wants_text
from pages.widgets import actions, identity, url
from pages.widgets.context import OpenProject
from pages.widgets.places import show_places
from pages.widgets.rule_preview import offer_rule
from pages.widgets.table import show_grid
from pages.widgets.text import aside, lead, moment, plain, say


def guideline(project: OpenProject) -> None:
    current = versions.current(project.path)
    by_number = {str(rule.number): rule for rule in current.rules}
    if chosen := url.known("Rule", "rule", list(by_number)):
        _rule_in_full(project, by_number[chosen[-1]])
        return
    lead(sentences.guideline_headline(current))
    every = versions.every_version(project.path)
    if every:
        _offer_document(project, every)
    st.header("Rules", anchor=False)
    if not current.rules:
        say("To make the first, press “Answer” beside one of the guideline questions.")
    for rule in reversed(current.rules):
        with st.container(border=True):
            _describe(project, rule)
            with st.container(horizontal=True):
                st.button(
                    f"See where {rule.name} applies",
                    on_click=url.put,
                    args=("rule", str(rule.number)),
                    help="After an import, apply it here to the new disputes.",
                )
                if identity.is_known():
                    offer_undo(project, rule)
    if every:
        st.header("Versions", anchor=False)
        show_grid(tables.versions_grid(every), "The guideline’s versions")
    st.header("The concepts’ texts", anchor=False)
    if not identity.is_known():
        aside("Give your name to write these, or to take a rule back.")
    edit_texts(project, identity.reviewer())


def offer_undo(project: OpenProject, rule: Rule) -> None:
    actions.confirm(
        f"Undo {rule.name}",
        f"Take {rule.name} out of the guideline, and put back all that it settled or changed?",
        "Yes, undo it",
        partial(rules.undo, project.path, rule.number, identity.reviewer()),
        lambda undone: sentences.undone_sentence(rule.number, *undone),
        about=(project.name, rule.number),
        icon=":material/undo:",
    )


def edit_texts(project: OpenProject, author: str) -> None:
    texts = {concept.name: concept.guideline for concept in project.overview.concepts}
    if concept := st.selectbox("Concept", list(texts), width=260):
        _edit_text(project, concept, texts[concept], author)


def _describe(project: OpenProject, rule: Rule) -> None:
    st.markdown(f"**{rule.name.capitalize()}.** {plain(sentences.rule_sentence(rule))}")
    broken = [] if rule.yes is None else [places.breaches_headline(_breaches(project, rule))]
    aside(*broken, sentences.made_by(rule, moment(rule.at)))


def _breaches(project: OpenProject, rule: Rule) -> list[Breach]:
    every = project.cached(breaches.breaches, breaches.ALL_CODERS)
    return [breach for breach in every if breach.rule.number == rule.number]


def _rule_in_full(project: OpenProject, rule: Rule) -> None:
    close = partial(url.put, "rule", None)
    st.button("The whole guideline", icon=":material/arrow_back:", type="tertiary", on_click=close)
    _describe(project, rule)
    preview = project.cached(rules.preview, rule.matter, rule.yes)
    st.header("In the review", anchor=False)
    if preview.changes:
        offer_rule(project, preview, rule.name, f"Apply {rule.name} again", close)
    else:
        say(places.changes_headline([], preview.left_open))
    if broken := _breaches(project, rule):
        st.header("Where the coders break it", anchor=False)
        show_places([(breach.document, _site(breach), _remark(breach)) for breach in broken])


def _site(breach: Breach) -> Span:
    return Span(((breach.place.start, breach.place.end),), breach.rule.matter.concepts[0])


def _remark(breach: Breach) -> str:
    return f"{breach.coder}: {places.has_words(breach)} → {places.wanted_words(breach)}"


def _offer_document(project: OpenProject, every: Sequence[Guideline]) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        download = st.container(width="content")
        # Named so, the first choice moves on with the guideline.
        names = {"latest": "The latest version"}
        names |= {str(old.version): f"Version {old.version}" for old in reversed(every[:-1])}
        look = {"format_func": names.get, "label_visibility": "collapsed", "width": 200}
        chosen = url.choice(st.selectbox, "Version", "edition", list(names), (), **look)
        text = wants_text(
            project, "The examples then come from the documents, with patients’ text."
        )
    number = every[-1].version if chosen == "latest" else int(chosen)
    download.download_button(
        "Download it for the coders",
        partial(document.guideline_html, project.path, number, text),
        project.file_name(f"guideline {number}{' with text' if text else ''}") + ".html",
        "text/html",
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )


def _edit_text(project: OpenProject, concept: str, saved: str, author: str) -> None:
    # What was typed and not saved, with the guideline that it began from.
    drafts: dict[tuple[str, str], tuple[str, str]] = st.session_state.setdefault("guidelines", {})
    name = project.name, concept
    began, typed = drafts.get(name, (saved, saved))
    if typed.strip() == saved:
        began = saved
        drafts.pop(name, None)
    key = f"guideline {name} {began}"
    st.text_area(
        "What reviewers are told about it",
        typed,
        key=key,
        on_change=lambda: drafts.update({name: (began, st.session_state[key])}),
    )
    if began != saved:
        st.warning(plain(f"While you were editing, it was changed to: {saved or '(nothing)'}"))
    elif name in drafts:
        st.badge("Not yet saved", icon=":material/edit:", color="orange")
    actions.button(
        "Save the guideline" if began == saved else "Replace it with mine",
        partial(versions.set_text, project.path, concept, seen=saved, author=author),
        "The guideline is saved.",
        about=(name, saved),
        values=[key],
    )
