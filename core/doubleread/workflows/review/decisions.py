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
from doubleread.review.adjudication import span_place
from doubleread.review.choices import as_result, checked
from doubleread.review.clashes import rivals, status_of
from doubleread.store import catalogue, connection, decisions, documents, queue
from doubleread.store.connection import Connection
from doubleread.workflows.compare.documents import DocumentView, views
from doubleread.workflows.labelling import pairs
from doubleread.workflows.review import statuses
from doubleread.workflows.review.adjudicated import agreed_by_place
from doubleread.workflows.review.corrections import checked_coders

_Options = Mapping[str, tuple[Span, ...]]


@dataclass(frozen=True)
class Answer:
    document: str
    place: str | None  # None adds a span that no coder marked
    spans: tuple[Span, ...] = ()
    seen: int | None = None  # the decision that was in force when the reviewer looked
    proposed: Span | None = None  # what a model asked about, where no coder had a span
    overrule: bool = False  # meant to take the place of somebody else's answer


def new_action(
    reviewer: str, kind: str, comment: str = "", cause: str = "", rule: str = ""
) -> Action:
    return Action(reviewer, kind, uuid.uuid4().hex, comment=comment, cause=cause, rule=rule)


@contextmanager
def reviewing(path: Path, coders: Sequence[str] = ()) -> Iterator[tuple[Connection, Sequence[str]]]:
    """A transaction, and the coders under review."""
    coders = coders or checked_coders(path)
    with connection.writing(path) as db:
        yield db, coders


def record(db: Connection, coders: Sequence[str], action: Action, answers: Sequence[Answer]) -> str:
    """Returns what the reviewer must be told of a clash. Nothing is written if it raises."""
    action = _checked_action(action)
    keys = catalogue.concept_keys(db)
    pks = documents.pks(db, {answer.document for answer in answers})
    by_id = {view.document.id: view for view in views(db, coders, list(pks.values()))}
    made: dict[str, Decision] = {}
    opponents = set()
    for answer in answers:
        view = by_id.get(answer.document)
        if view is None:
            raise DoublereadError(
                f"Document “{answer.document}” was read by no coder whose work is under review."
            )
        spans = as_result(checked(span, view.document.text, keys) for span in answer.spans)
        place, options = _locate(view, answer, spans, keys)
        holding, seen, overrule = view.standing.get(place), answer.seen, answer.overrule
        if answer.place is None and holding and holding.status == "settled":
            # Adding keeps what is there, so it clashes only where that span itself was judged.
            judged = (holding.spans, holding.proposed, *holding.options.values())
            overrule |= all(
                answer.mention != spans[0].mention for some in judged for answer in some
            )
            kept = (span for span in holding.spans if span.mention != spans[0].mention)
            spans, seen = as_result([*kept, *spans]), holding.pk
        past = decisions.with_past(db, holding)
        status = status_of(action, spans, past, seen, overrule)
        supersedes = holding.pk if holding else None
        proposed = (answer.proposed,) if answer.proposed else ()
        made[place] = Decision(
            view.pk, place, options, spans, status, action, supersedes, proposed=proposed
        )
        if status == "clash":
            others = {d.action.reviewer for d in rivals(past) if d.action.person != action.person}
            opponents |= others or {action.reviewer}
    pairs.check_labels(db, coders, made.values())
    outcome = ""
    if opponents:
        outcome = (
            f"{' and '.join(sorted(opponents))} answered differently. Both answers "
            "are kept, and it goes to the tie-break list for a third person."
        )
    stored = decisions.add_action(db, action, outcome)
    decisions.append(db, stored, list(made.values()))
    decided = {view.pk: view for view in by_id.values()}
    statuses.update(db, decided, {frozenset(coders): decided})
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
    if target.reviewer.casefold() != action.person and target.kind != "rule":
        raise DoublereadError(f"Only {target.reviewer} can undo that. Decide it anew instead.")
    made = {decision.pk: decision for decision in decisions.of_action(db, target.pk)}
    pks = {decision.document for decision in made.values()}
    # Format 1 copied a decision to each redrawn dispute. The copies go with their original.
    origin, family, followed = {pk: pk for pk in made}, list(made.values()), set()
    for one in decisions.not_undone(db, pks):
        if one.supersedes in origin and one.action.kind == "carried":
            origin[one.pk] = origin[one.supersedes]
            family.append(one)
        elif one.supersedes in origin:
            followed.add(origin[one.supersedes])
    undone = [
        replace(decision, spans=(), status="undone", action=action, supersedes=decision.pk)
        for decision in family
        if origin[decision.pk] not in followed
    ]
    left = len(followed)
    outcome = f"Not undone, because another decision has followed since: {left:,}." if left else ""
    decisions.append(db, decisions.add_action(db, action, outcome, undoes=target.pk), undone)
    statuses.update(db, pks)
    queue.forget_passed(db, target.pk)
    return len(made) - left, outcome


def _checked_action(action: Action) -> Action:
    if not clean_name(action.reviewer):
        raise DoublereadError("A decision needs its reviewer's name. Give one.")
    if action.cause and action.cause not in CAUSES:
        raise DoublereadError(f"There is no cause “{action.cause}”. Choose: {', '.join(CAUSES)}.")
    return replace(action, reviewer=clean_name(action.reviewer))


def _locate(
    view: DocumentView, answer: Answer, spans: tuple[Span, ...], keys: Mapping[str, str]
) -> tuple[str, _Options]:
    """The answer's place, and the coders' spans there."""
    place = answer.place
    if place is None:
        if len(spans) != 1:
            raise DoublereadError("Add one span at a time.")
        # To add what a dispute's answer dropped is to change that answer.
        settled = (key for key in view.disputes if view.status(key) == "settled")
        mention = spans[0].mention
        over = (k for k in settled if any(s.mention == mention for s in view.disputes[k].spans))
        place = next(over, span_place(spans[0], view.key, keys))
    if place in view.disputes:
        return place, view.disputes[place].options
    if agreed := agreed_by_place(view, keys).get(place):
        return place, dict.fromkeys(view.readings, (agreed,))
    proposed = answer.proposed and checked(answer.proposed, view.document.text, keys)
    if (
        answer.place is None
        or (proposed and place == span_place(proposed, view.key, keys))
        or place in view.standing
    ):
        return place, dict.fromkeys(view.readings, ())
    raise DoublereadError("The coders' spans there have changed since. Look at it again.")
