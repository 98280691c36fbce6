"""Takes in what a browser has queued. A browser sends an event until it has its receipt."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from doubleread.corpus.decisions import Action
from doubleread.corpus.model import Span, united
from doubleread.errors import DoublereadError
from doubleread.store import decisions
from doubleread.store.connection import Connection
from doubleread.workflows import deciding
from doubleread.workflows.deciding import Answer

_KINDS = {"take", "neither", "both", "edit", "add", "remove", "flag", "skip", "undo"}
Event = Mapping[str, Any]


def receive(path: Path, reviewer: str, events: Sequence[Event]) -> dict[str, str]:
    """A receipt for each event, by its token: empty, or what the reviewer must be told.

    They are given only once all is on disk. A refusal is stored too, so that it stays one.
    """
    receipts = {}
    with deciding.reviewing(path) as (db, coders):
        for event in events:
            texts = (
                str(event.get(key) or "") for key in ("kind", "token", "client", "comment", "cause")
            )
            action = Action(reviewer, *texts)
            if done := decisions.action_with(db, action.token):
                receipts[action.token] = done.outcome
                continue
            try:
                receipts[action.token] = _apply(db, coders, action, event)
            except DoublereadError as error:
                receipts[action.token] = f"Not saved. {error}"
                decisions.add_action(db, action, receipts[action.token])
    return receipts


def _apply(db: Connection, coders: Sequence[str], action: Action, event: Event) -> str:
    if action.kind not in _KINDS:
        raise DoublereadError("The page sent something unknown. Reload it.")
    if action.kind == "undo":
        return deciding.undo(db, action, str(event.get("undoes")))[1]
    try:
        answers = [
            Answer(str(one["document"]), one["place"], tuple(map(_span, one["spans"])), one["seen"])
            for one in event["answers"]
        ]
    except (KeyError, TypeError, ValueError) as error:
        raise DoublereadError("The page sent a span that cannot be. Reload it.") from error
    if action.kind == "skip":
        deciding.skip(db, action, [str(answer.place) for answer in answers])
        return ""
    return deciding.record(db, coders, action, answers)


def _span(data: Event) -> Span:
    fragments = united((int(start), int(end)) for start, end in data["fragments"])
    attributes = tuple((str(name), str(value)) for name, value in data["attributes"])
    return Span(fragments, str(data["concept"]), attributes)
