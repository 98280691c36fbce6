"""Takes in what a browser has queued. A browser sends an event until it has its receipt."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from doubleread.corpus.decisions import Action
from doubleread.corpus.model import Span, united
from doubleread.errors import DoublereadError
from doubleread.store import decisions
from doubleread.store.connection import Connection
from doubleread.workflows.review import deciding
from doubleread.workflows.review.adjudicating import review_coders
from doubleread.workflows.review.deciding import Answer

_KINDS = {"take", "neither", "both", "edit", "add", "remove", "flag", "skip", "undo"}
Event = Mapping[str, Any]


def receive(
    path: Path, reviewer: str, events: Sequence[Event], assignment: int = 0
) -> dict[str, str]:
    """A receipt for each event, by its token: empty, or what the reviewer must be told.

    They are given only once all is on disk. A refusal is stored too, so that it stays one.
    """
    receipts = {}
    layers = review_coders(path, assignment) if assignment else ()
    with deciding.reviewing(path, layers) as (db, coders):
        for event in events:
            action = _action(reviewer, event)
            if done := decisions.action_with(db, action.token):
                receipts[action.token] = done.outcome
                continue
            try:
                receipts[action.token] = _apply(db, coders, action, event)
            except DoublereadError as error:
                receipts[action.token] = f"Not saved. {error}"
                decisions.add_action(db, action, receipts[action.token])
    return receipts


def _action(reviewer: str, event: Event) -> Action:
    kind, token, client, comment, cause = (
        str(event.get(key) or "") for key in ("kind", "token", "client", "comment", "cause")
    )
    shown = bool(event.get("shown"))
    return Action(reviewer, kind, token, client, comment, cause, suggestion_shown=shown)


def _apply(db: Connection, coders: Sequence[str], action: Action, event: Event) -> str:
    if action.kind not in _KINDS:
        raise DoublereadError("The page sent something unknown. Reload it.")
    if action.kind == "undo":
        token = str(event.get("undoes"))
        if (target := decisions.action_with(db, token)) and target.kind == "rule":
            raise DoublereadError("A merge rule is undone in the view “Merge rules”.")
        return deciding.undo(db, action, token)[1]
    try:
        answers = list(map(_answer, event["answers"]))
    except (KeyError, TypeError, ValueError) as error:
        raise DoublereadError("The page sent a span that cannot be. Reload it.") from error
    if action.kind == "skip":
        deciding.skip(db, action, [str(answer.place) for answer in answers])
        return ""
    return deciding.record(db, coders, action, answers)


def _answer(data: Event) -> Answer:
    spans = tuple(map(_span, data["spans"]))
    proposed = _span(data["proposed"]) if "proposed" in data else None
    return Answer(str(data["document"]), data["place"], spans, data["seen"], proposed)


def _span(data: Event) -> Span:
    fragments = united((int(start), int(end)) for start, end in data["fragments"])
    attributes = tuple((str(name), str(value)) for name, value in data["attributes"])
    return Span(fragments, str(data["concept"]), attributes)
