"""Recording what reviewers do. Each action is one transaction, and happens once."""

import uuid
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from doubleread.corpus.decisions import CAUSES, Action, Decision
from doubleread.corpus.model import Span
from doubleread.errors import DoublereadError
from doubleread.formats.parsed import clean_name
from doubleread.review.adjudication import holds, span_place
from doubleread.review.choices import as_result, checked
from doubleread.review.clashes import status_of
from doubleread.store import connection, decisions, documents, queue
from doubleread.store.connection import Connection
from doubleread.workflows.adjudicating import (
    agreed_by_place,
    chosen_coders,
    concept_keys,
    fix_coders,
    review_coders,
)
from doubleread.workflows.browsing import DocumentView, views

_Options = Mapping[str, tuple[Span, ...]]


@dataclass(frozen=True)
class Answer:
    document: str
    place: str | None  # None adds a span that no coder marked
    spans: tuple[Span, ...] = ()
    seen: int | None = None  # the decision that was in force when the reviewer looked


def new_action(
    reviewer: str, kind: str, comment: str = "", cause: str = "", rule: str = ""
) -> Action:
    return Action(reviewer, kind, uuid.uuid4().hex, comment=comment, cause=cause, rule=rule)


@contextmanager
def reviewing(path: Path, coders: Sequence[str] = ()) -> Iterator[tuple[Connection, Sequence[str]]]:
    """A transaction, and the coders under review. From now on, further coders reopen nothing."""
    coders = coders or review_coders(path)
    with connection.writing(path) as db:
        if not chosen_coders(db):
            fix_coders(db, coders)
        yield db, chosen_coders(db)


def record(db: Connection, coders: Sequence[str], action: Action, answers: Sequence[Answer]) -> str:
    """Returns what the reviewer must be told of a clash. Nothing is written if it raises."""
    action = _checked_action(action)
    keys = concept_keys(db)
    pks = documents.pks(db, {answer.document for answer in answers})
    by_id = {view.document.id: view for view in views(db, coders, list(pks.values()))}
    made: dict[str, Decision] = {}
    rivals = set()
    for answer in answers:
        view = by_id.get(answer.document)
        if view is None or len(view.readings) < 2:
            raise DoublereadError(
                f"Document “{answer.document}” was not read by two of the coders."
            )
        spans = as_result(checked(span, view.document.text, keys) for span in answer.spans)
        place, options, seen = _locate(view, answer, spans, keys)
        standing = decisions.with_rivals(db, view.standing.get(place))
        status = status_of(action, spans, standing, seen)
        earlier = standing[0].pk if standing else None
        made[place] = Decision(view.pk, place, options, spans, status, action, earlier)
        if status == "clash":
            rivals.add(standing[0].action.reviewer)
    outcome = ""
    if rivals:
        outcome = (
            f"{' and '.join(sorted(rivals))} answered differently in the meantime. Both answers "
            "are kept, and it goes to the tie-break list for a third person."
        )
    stored = decisions.add_action(db, action, outcome)
    decisions.append(db, stored, list(made.values()))
    if action.by_person:
        queue.note_passed(db, action.reviewer, made, stored)
    return outcome


def skip(db: Connection, action: Action, places: Sequence[str]) -> None:
    queue.note_passed(db, action.reviewer, places, decisions.add_action(db, action))


def undo(db: Connection, action: Action, token: str) -> tuple[int, str]:
    """How many decisions were taken back, and what the reviewer must be told."""
    action, target = _checked_action(action), decisions.action_with(db, token)
    if target is None or target.undone or target.kind == "undo":
        raise DoublereadError("There is nothing to undo.")
    if target.reviewer != action.reviewer and target.kind != "rule":
        raise DoublereadError(f"Only {target.reviewer} can undo that. Decide it anew instead.")
    made = decisions.of_action(db, target.pk)
    by_document = decisions.in_force(db, {one.document for one in made}).values()
    in_force = [one for by_place in by_document for one in by_place.values()]
    # One that was carried over to a redrawn dispute has been followed too.
    standing = {one.pk for one in in_force} - {one.supersedes for one in in_force}
    undone = [
        replace(one, spans=(), status="undone", action=action, supersedes=one.pk)
        for one in made
        if one.pk in standing
    ]
    left = len(made) - len(undone)
    outcome = f"Not undone, because another decision has followed since: {left:,}." if left else ""
    decisions.append(db, decisions.add_action(db, action, outcome, undoes=target.pk), undone)
    queue.forget_passed(db, target.pk)
    return len(undone), outcome


def _checked_action(action: Action) -> Action:
    if not clean_name(action.reviewer):
        raise DoublereadError("A decision needs its reviewer's name. Give one.")
    if action.cause and action.cause not in CAUSES:
        raise DoublereadError(f"There is no cause “{action.cause}”. Choose: {', '.join(CAUSES)}.")
    return replace(action, reviewer=clean_name(action.reviewer))


def _locate(
    view: DocumentView, answer: Answer, spans: tuple[Span, ...], keys: Mapping[str, str]
) -> tuple[str, _Options, int | None]:
    """The answer's place, the coders' spans there, and the decision that the reviewer knew of."""
    if answer.place is not None and answer.place in view.disputes:
        return answer.place, view.disputes[answer.place].options, answer.seen
    place, seen = answer.place, answer.seen
    if place is None:
        if len(spans) != 1:
            raise DoublereadError("Add one span at a time.")
        place = span_place(spans[0], view.key, keys)
        # Adding again what was visibly removed is a change of mind, not a clash.
        if place in view.standing and not view.standing[place].spans:
            seen = view.standing[place].pk
    agreed = agreed_by_place(view, keys)
    if place in agreed:
        return place, dict.fromkeys(view.readings, (agreed[place],)), seen
    earlier = view.standing.get(place)
    if answer.place is None or (earlier and holds(earlier, view.disputes, agreed)):
        return place, dict.fromkeys(view.readings, ()), seen
    raise DoublereadError("The coders' spans there have changed since. Look at it again.")
