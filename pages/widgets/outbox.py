"""The server's end of the browser's outbox, which Review, Label and the tab itself send."""

import json
import logging
from dataclasses import astuple, dataclass
from itertools import groupby
from pathlib import Path
from traceback import format_tb
from typing import Any

import streamlit as st

from doubleread.workflows.events import Event
from doubleread.workflows.labelling import judgements
from doubleread.workflows.project import workspace
from doubleread.workflows.review import outbox as review
from pages.widgets import identity
from pages.widgets.component import mount
from pages.widgets.context import OpenProject
from pages.widgets.text import in_words, without_options

_TAB = "tab"
_OUR_FAULT = "Doubleread failed to store it. Please report this, with the server’s log."
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Box:
    """Where an event belongs, and whose it is. The browser keeps this with each."""

    project: str
    identity: str
    widget: str  # review or labelling
    assignment: int
    person: str

    def __str__(self) -> str:
        return json.dumps(astuple(self))


@dataclass(frozen=True)
class Delivery:
    events: list[Event]  # none if the list was taken in before
    request: dict[str, Any]  # what else the widget wants to be sent
    reply: dict[str, Any]


def attend_tab() -> None:
    """On every page: learns who is answering here, and takes in what no queue is there to send."""
    identity.hear_from_tab((st.session_state.get(_TAB) or {}).get("name"))
    data = identity.for_tab() | {"reply": take_in(_TAB).reply}
    unheard = {f"on_{state}_change": lambda: None for state in ("outbox", "name", "wake")}
    mount("tab", _TAB, data, (), True, **unheard)


def take_in(key: str) -> Delivery:
    """Stores what the widget with this key last sent."""
    sent = (st.session_state.get(key) or {}).get("outbox") or {}
    reply, listed = st.session_state.get(f"{key} reply", {}), []
    if sent.get("flight") != reply.get("flight"):
        listed = sent.get("events", [])
        reply = {"flight": sent.get("flight"), "receipts": {}, "elsewhere": [], "trouble": {}}
        for address, own in groupby(listed, lambda event: event["box"]):
            _deliver(address, list(own), reply)
        st.session_state[f"{key} reply"] = reply
    return Delivery(listed, sent.get("request") or {}, reply)


def mount_queue(
    widget: str,
    project: OpenProject,
    assignment: int,
    person: str,
    data: dict[str, Any],
) -> None:
    box = Box(project.name, project.overview.identity, widget, assignment, person)
    styles = ("ribbons", "queue")
    mount(widget, widget, data | {"box": str(box)}, styles, on_outbox_change=lambda: None)


def _deliver(address: str, own: list[Event], reply: dict[str, Any]) -> None:
    box = Box(*json.loads(address))
    path = workspace.find(box.project, box.identity)
    # Another person's answers wait for their sign-in, and a missing project's for its return.
    if path is None or (identity.is_signed_in() and box.person != identity.reviewer()):
        reply["elsewhere"].append(address)
        return
    try:
        reply["receipts"] |= _receive(path, box, own)
    except Exception as error:
        # To raise a fault of ours would shut the user out of every page, as each sends the outbox.
        if (worded := in_words(error)) is None:
            _log.error("%s", "".join([type(error).__name__, *format_tb(error.__traceback__)]))
        reply["trouble"][address] = without_options(str(worded or _OUR_FAULT))


def _receive(path: Path, box: Box, own: list[Event]) -> dict[str, str]:
    if box.widget == "labelling":
        return judgements.receive(path, box.assignment, box.person, own)
    return review.receive(path, box.person, own, box.assignment)
