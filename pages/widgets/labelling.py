"""The labelling widget: takes in the browser's outbox, and sends the next candidates."""

import streamlit as st

from doubleread.workflows.labelling import widget_data
from doubleread.workflows.labelling.widget_data import Desk
from pages.widgets import outbox, url
from pages.widgets.context import OpenProject
from pages.widgets.frame import go
from pages.widgets.text import aside


@st.fragment
def show_candidates(project: OpenProject, number: int, coder: str) -> None:
    sent = outbox.take_in("labelling")
    request = sent.request
    progress = widget_data.own_progress(project.path, number, coder)
    if not progress:
        st.info("This assignment has no candidate to label, in the documents that are in use.")
        return
    unfinished = [concept for concept, (done, total) in progress.items() if done < total]
    wanted = (request.get("concept"), url.get("concept"), *unfinished, *progress)
    concept = next(item for item in wanted if isinstance(item, str) and item in progress)
    url.put("concept", concept)
    whole = request.get("whole")
    desk = Desk(coder, number, concept)
    data = widget_data.serve(project.path, desk, whole if isinstance(whole, int) else None) | {
        "reply": sent.reply,
        "sitting": concept,
        "scope": concept,
        "waiting": progress[concept][1] - progress[concept][0],
        "progress": [[concept, *counts] for concept, counts in progress.items()],
    }
    outbox.mount_queue("labelling", project, number, coder, data)
    if not unfinished:
        aside("Once both of you have labelled a candidate, any difference waits in Review.")
        if st.button("Settle your differences", type="primary"):
            go("Review", assignment=str(number))
