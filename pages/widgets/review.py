"""The review widget: takes in the browser's outbox, and sends the next disputes."""

import streamlit as st

from doubleread.corpus.decisions import CAUSES
from doubleread.report.advice import errors_headline
from doubleread.report.review import queue_headline
from doubleread.review.progress import Tally
from doubleread.workflows.review import checking, outbox, queueing, serving
from doubleread.workflows.review.serving import Sitting
from pages.widgets import identity
from pages.widgets.component import mount, sent_outbox
from pages.widgets.context import OpenProject
from pages.widgets.frame import go

_KEY = "review"
_PARTS = (
    *("ribbons", "outbox", "queue", "span_editor"),
    *("review_panels", "review_drafts", "review_keys", "review_view"),
)


@st.fragment
def show_queue(project: OpenProject, sitting: Sitting) -> None:
    part, assignment = sitting.part, sitting.part.assignment
    review = project.overview.identity + (f"-{assignment}" if assignment else "")
    name = f"{review} {sitting.reviewer.encode().hex()}"
    sent = sent_outbox(_KEY, name)
    events, request = sent.get("events"), sent.get("request")
    receipts = outbox.receive(project.path, sitting.reviewer, events, assignment) if events else {}
    if sitting.errors:
        served, tally = checking.serve(project.path, sitting), checking.tally(project.path, part)
        headline, finished = errors_headline(tally, part.status), _checked(tally)
    else:
        served, tally = serving.serve(project.path, sitting), queueing.tally(project.path, part)
        headline, finished = queue_headline(tally, part.status), _finished(tally, assignment)
    group = request and serving.group_members(project.path, sitting, request["group"]) | request
    held = not served["items"] and tally.waiting(sitting.part.status)
    data = served | {
        "outbox": name,
        "flight": sent.get("flight"),
        "receipts": receipts,
        "group": group,
        "sitting": repr(sitting),
        "reviewer": sitting.reviewer,
        "cookie": None if identity.is_signed_in() else identity.COOKIE,
        "document": sitting.part.document,
        "causes": CAUSES,
        "headline": headline,
        "settled": tally.settled,
        "total": tally.total,
        "finished": "The rest are with other reviewers." if held else finished,
    }
    mount("review", _KEY, data, shares=_PARTS, on_outbox_change=lambda: None)
    if held and st.button("Review them all the same"):
        st.session_state["shared queue"] = True
        st.rerun()
    done = tally.total and not (tally.open or tally.tie_break)
    if done and identity.is_manager():
        if assignment and st.button("See the outcome"):
            go("Candidates", view="progress", assignment=str(assignment))
        if not assignment and st.button("Go to the export"):
            go("Project")


def _checked(tally: Tally) -> str:
    if not tally.total:
        return "No likely errors are listed."
    if tally.open or tally.tie_break:
        return "Nothing is left here. Change the filter to see the rest."
    return "All checked. The answers go into the export of the layer “adjudicated”."


def _finished(tally: Tally, assignment: int) -> str:
    if tally.open or tally.tie_break:
        return "Nothing is left here. Change the filter to see the rest."
    if not identity.is_manager():
        return "All done. Thank you."
    if assignment:
        return "All done."
    return "All done. The result is the layer “adjudicated”."
