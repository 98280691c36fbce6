"""The manager's side of labelling. Unlike a coder's own view, it shows both coders' work."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from doubleread.corpus.labelling import Assignment
from doubleread.corpus.model import Document, Span
from doubleread.report import labelling as worded
from doubleread.report.tables import frame
from doubleread.wording import counted
from doubleread.workflows.labelling import assignments, figures, judgements, outcome, pairs, seats
from pages.views.assign_form import ask_coder
from pages.widgets import actions, identity, url
from pages.widgets.context import OpenProject
from pages.widgets.frame import go
from pages.widgets.places import page_of, pick_from, show_place, show_places
from pages.widgets.table import offer_csv, show_grid
from pages.widgets.text import aside, lead, plain

_KAPPA = (
    "Accuracy is the share of candidates with the same answer. κ discounts the agreement that "
    "chance would give. Highlights do not count, and review changes neither figure."
)


def progress(project: OpenProject) -> None:
    rows, outdated = outcome.progress(project.path), pairs.outdated(project.path)
    lead(worded.progress_headline(rows))
    show_grid(worded.progress_grid(rows), "Progress")
    layer = outcome.name_of(project.path)
    with st.expander(plain(f"The outcome is the layer “{layer}”, which Project exports")):
        aside(coverage := str(outcome.coverage_of(rows, outdated)))
    chosen = _choose([row.assignment for row in rows])
    query = urlencode({"project": project.name, "view": "label", "assignment": chosen.number})
    st.code(f"{st.context.url}?{query}", language=None)
    if identity.is_signed_in():
        aside(f"Send this link to {' and '.join(chosen.coders)}.")
    else:
        aside(
            f"{' and '.join(chosen.coders)} label at this link. It works on this computer only.",
            "To share it, run Doubleread for a team.",
        )
    if chosen.number in outdated:
        st.info("Its lexicons or highlights have changed. An update keeps every judged candidate.")
    with st.container(horizontal=True):
        unsettled = next(row.unsettled for row in rows if row.assignment == chosen)
        settle = f"Settle {counted(unsettled, 'difference')} in Review"
        if st.button(settle, type="primary") if unsettled else st.button("Open it in Review"):
            go("Review", assignment=str(chosen.number))
        if chosen.number in outdated:
            actions.button(
                "Update the candidates",
                partial(assignments.update, project.path, chosen.number, chosen.basis),
                lambda moved: f"Added {counted(moved[0], 'candidate')}, and withdrew {moved[1]:,}.",
                about=(project.name, chosen.number, chosen.basis),
            )
        if assignments.can_remove(project.path, chosen.number):
            _offer_removing(project, chosen)
    with st.expander("Rename or replace a coder"):
        _change_coder(project, chosen)
    with st.container(horizontal=True):
        offer_csv(
            project,
            "the candidates",
            lambda: frame(figures.records(project.path), worded.CANDIDATE_COLUMNS),
            notes=[coverage],
        )
        offer_csv(
            project,
            "every judgement",
            lambda: worded.history_table(figures.history(project.path)),
        )


def _offer_removing(project: OpenProject, assignment: Assignment) -> None:
    number = assignment.number

    def done(_: None) -> str:
        url.put("assignment", None)
        return f"Assignment {number} was removed."

    actions.confirm(
        "Remove this assignment",
        f"{' and '.join(assignment.coders)} have labelled nothing in assignment {number}.",
        "Remove it",
        partial(assignments.remove, project.path, number),
        done,
        about=(project.name, number, assignment.coders),
    )


def _change_coder(project: OpenProject, assignment: Assignment) -> None:
    path, number = project.path, assignment.number
    about = (project.name, number, assignment.coders, assignment.closed)
    keys = [f"{side} coder {about}" for side in ("old", "new")]

    def rename(old: str, new: str | None) -> str:
        seats.rename(path, number, old, new or "")
        return worded.renamed(number, old, new or "")

    def replace(old: str, new: str | None) -> tuple[int, str]:
        continued_in = seats.replace(path, number, old, new or "")
        return continued_in, worded.replaced(number, old, new or "", continued_in)

    def open_rest(result: tuple[int, str]) -> str:
        url.put("assignment", str(result[0]))
        return result[1]

    aside(
        "Rename corrects a name, also on the labels that were given under it.",
        "Replace has someone else label the rest, and each label stays with whoever gave it.",
    )
    with st.form(f"coders {about}", border=False, enter_to_submit=False):
        with st.container(horizontal=True):
            st.selectbox("Coder", assignment.coders, key=keys[0], width=262)
            ask_coder("New name", keys[1])
        with st.container(horizontal=True):
            bound: dict[str, Any] = {
                "about": about,
                "values": keys,
                "control": st.form_submit_button,
            }
            actions.button("Rename: it is the same person", rename, str, **bound)
            actions.button("Replace: it is someone else", replace, open_rest, **bound)


def highlights(project: OpenProject) -> None:
    assigned = [own for own in pairs.assignments_of(project.path).values() if own.highlights]
    if not assigned:
        st.info("No assignment began from highlights, so the coders label every match.")
        return
    lead("A snapped highlight is positive. Untick a wrong one, and the coders are asked about it.")
    manager = identity.reviewer()
    with st.container(horizontal=True):
        chosen = _choose(assigned)
        if not chosen.asked:
            return
        concept = url.choice(
            st.selectbox, "Concept", "concept", list(chosen.asked), ["page"], width=300
        )
        words = url.words("With the words", "words", ["page"], width=240).casefold()
    rows = [
        row
        for row in figures.listed(project.path, chosen.number, concept)
        if row.candidate.highlight is not None
        and words in row.candidate.span.text_in(row.document.text).casefold()
    ]
    aside(f"{counted(len(rows), 'highlight')}, {sum(r.candidate.dropped for r in rows):,} dropped.")
    for row in page_of(rows):
        candidate = row.candidate
        tick, place = st.columns([1, 24], vertical_alignment="center", gap=None)
        restore = candidate.dropped
        with tick:
            actions.button(
                f"Keep “{candidate.span.text_in(row.document.text)}” in {row.document.id}",
                partial(judgements.drop_highlights, project.path, [candidate.pk], manager, restore),
                about=(project.name, candidate.pk, candidate.dropped),
                control=partial(_tick, not candidate.dropped),
            )
        with place:
            show_place(row.document, candidate.span, worded.answer_words(candidate.highlight or ()))


def _tick(ticked: bool, label: str, key: str, on_click: Callable[[], None]) -> bool:
    return st.checkbox(label, ticked, key, on_change=on_click, label_visibility="collapsed")


def agreement(project: OpenProject) -> None:
    measured = project.cached(figures.agreement)
    lead(worded.agreement_headline(measured))
    aside(_KAPPA)
    if concept := url.get("differences"):
        rows = (x for x in figures.listed(project.path, None, concept) if x.candidate.differs)
        places = [(x.document, x.candidate.span, worded.both_answers(x)) for x in rows]
        _places("differences", concept, "difference", places)
    pick_from(worded.agreement_grid(measured), "Agreement", "Show its differences", "differences")
    records = worded.agreement_records(measured)
    offer_csv(
        project, "the agreement", lambda: frame(records, worded.AGREEMENT_COLUMNS), "candidate"
    )


def _places(name: str, concept: str, noun: str, places: list[tuple[Document, Span, str]]) -> None:
    """What lies behind the row that the address has under this name."""
    title = plain(f"{concept}: {counted(len(places), noun)}")
    st.dialog(title, width="large", on_dismiss=lambda: url.put(name, None))(show_places)(places)


def changes(project: OpenProject) -> None:
    changed = project.cached(figures.changes)
    if not changed:
        st.info("This compares the outcome with the highlights that an assignment began from.")
        return
    lead(worded.changes_headline(changed))
    for change in changed:
        if change.concept == url.get("changed"):
            places = figures.changed_places(project.path, change)
            _places("changed", change.concept, "change", places)
    pick_from(worded.changes_grid(changed), "What changed", "Show its changes", "changed")
    records = worded.change_records(changed)
    unit = "document-level annotation"
    offer_csv(project, "the changes", lambda: frame(records, worded.CHANGE_COLUMNS), unit)


def _choose(assigned: Sequence[Assignment]) -> Assignment:
    by_number = {str(assignment.number): assignment for assignment in assigned}
    names = {key: f"{key}: {' and '.join(own.coders)}" for key, own in by_number.items()}
    look = {"format_func": names.get, "width": 340}
    key = url.choice(st.selectbox, "Assignment", "assignment", list(names), ["page"], **look)
    return by_number[key]
