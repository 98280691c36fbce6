"""What the review widget's events mean."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path

from doubleread.corpus.decisions import Action
from doubleread.corpus.model import Annotation, Answer, Attributes, Relation, Span, united
from doubleread.errors import DoublereadError
from doubleread.review.places import is_own_place
from doubleread.store import decisions, documents
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.workflows.events import UNKNOWN, Event, take_in
from doubleread.workflows.review import decisions as review_decisions
from doubleread.workflows.review.adjudicated import review_coders
from doubleread.workflows.review.decisions import Choice

_KINDS = {"take", "neither", "both", "edit", "add", "remove", "flag", "skip", "undo", "redo"}


def receive(
    path: Path, reviewer: str, events: Sequence[Event], assignment: int = 0
) -> dict[str, str]:
    """Returns the receipts, once all is on disk."""
    layers = review_coders(path, assignment) if assignment else ()
    with review_decisions.reviewing(path, layers) as (db, coders):
        return take_in(db, events, partial(_apply, db, coders, reviewer))


def _apply(db: Connection, coders: Sequence[str], reviewer: str, token: str, event: Event) -> str:
    kind, client, comment, cause = (
        str(event.get(key) or "") for key in ("kind", "client", "comment", "cause")
    )
    shown, named = bool(event.get("shown")), bool(event["named"]) if "named" in event else None
    action = Action(
        reviewer, kind, token, client, comment, cause, suggestion_shown=shown, names_shown=named
    )
    if kind not in _KINDS:
        raise DoublereadError(UNKNOWN)
    if kind == "redo":
        return _redo(db, coders, action, str(event.get("redoes")))
    if kind == "undo":
        token = str(event.get("undoes"))
        if (target := decisions.action_with(db, token)) and target.rule:
            raise DoublereadError(
                "A rule is undone where it was made, in “Merge rules” or “Guideline”."
            )
        return review_decisions.undo(db, action, token)[1]
    try:
        answers = list(map(_choice, event["answers"]))
    except (KeyError, TypeError, ValueError) as error:
        raise DoublereadError("The page sent an answer that cannot be. Reload it.") from error
    if kind == "skip":
        review_decisions.skip(db, action, [str(answer.place) for answer in answers])
        return ""
    return review_decisions.record(db, coders, action, answers)


def _redo(db: Connection, coders: Sequence[str], action: Action, token: str) -> str:
    """Gives an answer again, because the key that undid it turned out to begin a word."""
    target = decisions.action_with(db, token)
    own = target and target.reviewer.casefold() == action.person and not target.rule
    if not (target and own and target.undone):
        raise DoublereadError("There is nothing to put back.")
    made = decisions.of_action(db, target.pk)
    if not made:
        review_decisions.skip(db, replace(action, kind="skip"), [])
        return ""
    stored = documents.by_pk(db, {decision.document for decision in made})
    standing = decisions.in_force_at(db, (decision.place for decision in made))
    answers = []
    for old in made:
        now = standing.get(old.place)
        if now and now.pk != old.supersedes:  # the undo did not take this one back
            continue
        unmarked = not (now or old.proposed or any(old.options.values()))
        place = None if unmarked and is_own_place(old.place) else old.place
        aware = old.status != "clash"
        seen, proposed = old.supersedes if aware else None, next(iter(old.proposed), None)
        document = stored[old.document].document.id
        answers.append(Choice(document, place, old.result, seen, proposed, overrule=aware))
    again = replace(made[0].action, token=action.token, client=action.client, at="")
    return review_decisions.record(db, coders, again, answers)


def _choice(data: Event) -> Choice:
    result = tuple(map(_annotation, data["result"]))
    proposed = _span(data["proposed"]) if "proposed" in data else None
    overrule = data.get("overrule") is True
    return Choice(str(data["document"]), data["place"], result, data["seen"], proposed, overrule)


def _annotation(data: Event) -> Annotation:
    if "question" in data:
        return Answer(str(data["question"]), str(data["value"]).strip())
    if "source" in data:
        source, target = _span(data["source"]), _span(data["target"])
        return Relation(source, str(data["type"]), target, _attributes(data))
    return _span(data)


def _attributes(data: Event) -> Attributes:
    return tuple((str(name), str(value)) for name, value in data["attributes"])


def _span(data: Event) -> Span:
    fragments = united((int(start), int(end)) for start, end in data["fragments"])
    return Span(fragments, str(data["concept"]), _attributes(data))
