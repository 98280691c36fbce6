"""The labelling widget: takes in the browser's outbox, and sends the next candidates."""

import streamlit as st

from doubleread.workflows.labelling import judging, serving
from doubleread.workflows.labelling.serving import Desk
from pages.widgets import identity, url
from pages.widgets.component import mount, sent_outbox
from pages.widgets.context import OpenProject
from pages.widgets.frame import go
from pages.widgets.text import aside

_KEY = "labelling"


@st.fragment
def show_candidates(project: OpenProject, number: int, coder: str) -> None:
    name = f"{project.overview.identity} labels {number} {coder.casefold().encode().hex()}"
    sent = sent_outbox(_KEY, name)
    events, request = sent.get("events"), sent.get("request") or {}
    receipts = judging.receive(project.path, number, coder, events) if events else {}
    progress = serving.own_progress(project.path, number, coder)
    if not progress:
        st.info("This assignment has no candidate to label, in the documents that are in use.")
        return
    unfinished = [concept for concept, (done, total) in progress.items() if done < total]
    wanted = (request.get("concept"), url.get("concept"), *unfinished, *progress)
    concept = next(one for one in wanted if isinstance(one, str) and one in progress)
    url.put("concept", concept)
    whole = request.get("whole")
    desk = Desk(coder, number, concept)
    data = serving.serve(project.path, desk, whole if isinstance(whole, int) else None) | {
        "outbox": name,
        "flight": sent.get("flight"),
        "receipts": receipts,
        "answered": request.get("concept"),
        "coder": coder,
        "cookie": None if identity.is_signed_in() else identity.COOKIE,
        "progress": [[concept, *counts] for concept, counts in progress.items()],
    }
    parts = ("ribbons", "outbox", "queue", "review_panels")
    mount("labelling", _KEY, data, shares=parts, on_outbox_change=lambda: None)
    if not unfinished:
        aside("Once both of you have labelled a candidate, any difference waits in Review.")
        if st.button("Settle your differences", type="primary"):
            go("Review", assignment=str(number))
