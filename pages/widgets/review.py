"""The review widget: takes in the browser's outbox, and sends the next disputes."""

import streamlit as st

from doubleread.corpus.decisions import CAUSES
from doubleread.report.review import queue_headline
from doubleread.report.suggestions import errors_headline
from doubleread.review.progress import Outside, Tally
from doubleread.wording import counted
from doubleread.workflows.review import own_actions, queue, widget_data
from doubleread.workflows.review.queue import Part
from doubleread.workflows.review.widget_data import Sitting
from doubleread.workflows.suggest import suspects
from pages.widgets import identity, outbox
from pages.widgets.context import OpenProject
from pages.widgets.frame import go


@st.fragment
def show_queue(project: OpenProject, sitting: Sitting, outside: Outside) -> None:
    path, part, assignment = project.path, sitting.part, sitting.part.assignment
    sent = outbox.take_in("review")
    undos = [event for event in sent.events if event.get("kind") == "undo"]
    if sitting.errors:
        served, count, headline = (
            suspects.serve(path, sitting),
            suspects.tally,
            errors_headline,
        )
    else:
        served = widget_data.serve(path, sitting, str(undos[-1].get("recall", "")) if undos else "")
        count, headline = queue.tally, queue_headline
    tally, everything = count(path, part), Part(assignment=assignment)
    waiting = tally.waiting(part.status)
    held = not served["items"] and waiting
    whole = count(path, everything) if part != everything else tally
    # The browser knows the answers that it has given since it was loaded.
    wants_trail = not sent.events or undos or any(event.get("adopted") for event in sent.events)
    group = sent.request.get("group")
    end = "The rest are with other reviewers." if held else _end(sitting, tally, whole, outside)
    data = served | {
        "reply": sent.reply,
        "trail": own_actions.trail(path, sitting.reviewer, assignment) if wants_trail else None,
        "group": group and widget_data.group_members(path, sitting, group),
        "sitting": repr(sitting),
        "document": part.document,
        "causes": CAUSES,
        "headline": headline(tally, part.status),
        "settled": tally.settled,
        "total": tally.total,
        "waiting": waiting,
        "finished": end,
    }
    outbox.mount_queue("review", project, assignment, sitting.reviewer, data)
    if held and st.button("Review them all the same"):
        st.session_state["shared queue"] = True
        st.rerun()
    done = whole.total and not (whole.open or whole.tie_break)
    if done and identity.is_manager():
        if assignment and st.button("See the outcome"):
            go("Candidates", view="progress", assignment=str(assignment))
        if not assignment and st.button("Go to the export"):
            go("Project")


def _end(sitting: Sitting, tally: Tally, whole: Tally, outside: Outside) -> str:
    """What is said where the queue ends. Only the whole review is ever called done."""
    noun = "likely error" if sitting.errors else "dispute"
    if outside.disputes and not (sitting.errors or whole.open or whole.tie_break):
        rest = f"It leaves out {counted(outside.disputes, 'dispute')} with other coders."
        return f"Nothing is left in this review. {outside if identity.is_manager() else rest}"
    if not whole.total:
        return "No likely errors are listed." if sitting.errors else "There are no disputes."
    if whole.open or whole.tie_break:
        here = "Nothing is left here." if tally.total else f"No {noun} fits this link or filter."
        waiting = [
            f"{counted(whole.open, noun)} open" if whole.open else "",
            f"{whole.tie_break:,} in the tie-break list" if whole.tie_break else "",
        ]
        still = " and ".join(filter(None, waiting))
        return f"{here} The review still has {still}. Change the filter to see the rest."
    if sitting.errors:
        return "All checked. The answers go into the export of the layer “adjudicated”."
    if not identity.is_manager():
        return "All done. Thank you."
    if sitting.part.assignment:
        return "All done."
    return "All done. The result is the layer “adjudicated”."
