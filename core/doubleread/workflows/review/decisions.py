"""Recording what reviewers do. Each action is one transaction, and happens once."""

import uuid
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec

from doubleread.corpus.decisions import CAUSES, Action, Decision
from doubleread.corpus.guideline import GUIDELINE
from doubleread.corpus.model import Annotation, Answer, Span
from doubleread.errors import DoublereadError
from doubleread.formats.parsed import clean_name
from doubleread.review.choices import as_one, as_result, checked
from doubleread.review.clashes import rivals, status_of
from doubleread.review.document import identity
from doubleread.review.places import own_place
from doubleread.store import connection, decisions, guideline, queue
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.workflows.compare.documents import DocumentView, views_by_id
from doubleread.workflows.labelling import pairs
from doubleread.workflows.project.questions import whole_labels
from doubleread.workflows.review import statuses
from doubleread.workflows.review.corrections import checked_coders
from doubleread.workflows.review.results import checked_result

_Options = Mapping[str, tuple[Any, ...]]


@dataclass(frozen=True)
class Choice:
    """What a reviewer says about one place."""

    document: str
    place: str | None  # None adds a span or a relation that no coder marked
    result: tuple[Annotation, ...] = ()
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


def record(db: Connection, coders: Sequence[str], action: Action, choices: Sequence[Choice]) -> str:
    """Returns what the reviewer must be told of a clash. Nothing is written if it raises."""
    action = _checked_action(action)
    _check_characters(choices)
    by_document: dict[str, list[Choice]] = defaultdict(list)
    for choice in choices:
        by_document[choice.document].append(choice)
    by_id = views_by_id(db, coders, by_document)
    made: dict[str, Decision[Any]] = {}
    for document, own in by_document.items():
        if (view := by_id.get(document)) is None:
            raise DoublereadError(
                f"Document “{document}” was read by no coder whose work is under review."
            )
        # Spans first, since a rule goes on to the relations that they leave open.
        first = [_decided(db, view, action, c) for c in own if c.place in view.disputes]
        after = view.assuming(first)
        rest = [_decided(db, after, action, c) for c in own if c.place not in view.disputes]
        made.update((decision.place, decision) for decision in (*first, *rest))
    clashes = (decision for decision in made.values() if decision.status == "clash")
    opponents = {name for decision in clashes for name in _opponents(db, decision)}
    pairs.check_labels(db, coders, made.values())
    outcome = ""
    if opponents:
        outcome = (
            f"{' and '.join(sorted(opponents))} answered differently. Both answers "
            "are kept, and it goes to the tie-break list for a third person."
        )
    stored = decisions.add_action(db, action, outcome)
    decisions.append(db, stored, list(made.values()), whole_labels(db))
    decided = {view.pk: view for view in by_id.values()}
    statuses.update(db, decided, {frozenset(coders): decided})
    if action.by_person:
        queue.note_passed(db, action.reviewer, made, stored)
    return outcome


def _decided(db: Connection, view: DocumentView, action: Action, choice: Choice) -> Decision[Any]:
    result = checked_result(db, view, choice.result, choice.place, action.by_person)
    place, options = _locate(view, choice, result)
    if action.kind == "both" and place in view.disputes:
        result = as_one(result, options.values())
    holding, seen, overrule = view.in_force.get(place), choice.seen, choice.overrule
    past = decisions.with_past(db, holding)
    if choice.place is None and holding and holding.status == "settled":
        # Adding keeps what is there, so it clashes only where that itself was judged.
        (new,) = map(identity, result)
        judged = (held for made in past for held in (*made.annotations, *made.proposed))
        overrule |= new not in map(identity, judged)
        kept = (annotation for annotation in holding.result if identity(annotation) != new)
        result, seen = as_result([*kept, *result]), holding.pk
    status = status_of(action, result, past, seen, overrule)
    supersedes = holding.pk if holding else None
    proposed = (choice.proposed,) if choice.proposed else ()
    return Decision(view.pk, place, options, result, status, action, supersedes, proposed=proposed)


def _opponents(db: Connection, clash: Decision[Any]) -> set[str]:
    actions = (rival.action for rival in rivals(decisions.with_past(db, clash)[1:]))
    others = {action.reviewer for action in actions if action.person != clash.action.person}
    return others or {clash.action.reviewer}


def skip(db: Connection, action: Action, places: Sequence[str]) -> None:
    queue.note_passed(db, action.reviewer, places, decisions.add_action(db, action))


def undo(db: Connection, action: Action, token: str) -> tuple[int, str]:
    """How many decisions were taken back, and what the reviewer must be told."""
    action, target = _checked_action(action), decisions.action_with(db, token)
    if target is None or target.undone or target.kind == "undo":
        raise DoublereadError("There is nothing to undo.")
    if target.reviewer.casefold() != action.person and not target.rule:
        raise DoublereadError(f"Only {target.reviewer} can undo that. Decide it anew instead.")
    # A rule of the guideline goes with each later use of it.
    uses = (decisions.action_with(db, used) for used in guideline.later_uses(db, target.pk))
    steps = [(replace(action, token=f"{action.token} {u.pk}"), u) for u in uses if u]
    counts = [_take_back(db, *step) for step in (*steps, (action, target))]
    undone, left = map(sum, zip(*counts, strict=True))
    if target.kind == GUIDELINE:
        guideline.note_version(db, action.reviewer)
    return undone, _not_undone(left)


def _not_undone(left: int) -> str:
    return f"Not undone, because another decision has followed since: {left:,}." if left else ""


def _take_back(db: Connection, action: Action, target: decisions.Done) -> tuple[int, int]:
    """How many of its decisions were undone, and how many were not."""
    made = {decision.pk: decision for decision in decisions.of_action(db, target.pk)}
    pks = {decision.document for decision in made.values()}
    # Format 1 copied a decision to each redrawn dispute. The copies go with their original.
    origin, family, followed = {pk: pk for pk in made}, list(made.values()), set()
    for later in decisions.not_undone(db, pks):
        if later.supersedes in origin and later.action.kind == "carried":
            origin[later.pk] = origin[later.supersedes]
            family.append(later)
        elif later.supersedes in origin:
            followed.add(origin[later.supersedes])
    undone = [
        replace(decision, result=(), status="undone", action=action, supersedes=decision.pk)
        for decision in family
        if origin[decision.pk] not in followed
    ]
    stored = decisions.add_action(db, action, _not_undone(len(followed)), undoes=target.pk)
    decisions.append(db, stored, undone, whole_labels(db))
    statuses.update(db, pks)
    queue.forget_passed(db, target.pk)
    return len(made) - len(followed), len(followed)


def _checked_action(action: Action) -> Action:
    if not clean_name(action.reviewer):
        raise DoublereadError("A decision needs its reviewer's name. Give one.")
    if action.cause and action.cause not in CAUSES:
        raise DoublereadError(f"There is no cause “{action.cause}”. Choose: {', '.join(CAUSES)}.")
    _check_characters(action)
    return replace(action, reviewer=clean_name(action.reviewer))


def _check_characters(given: object) -> None:
    """A browser can send half of a UTF-16 pair, which no file takes."""
    try:
        msgspec.json.encode(given, enc_hook=str)
    except UnicodeEncodeError:
        raise DoublereadError("What you typed holds half of a character. Type it again.") from None


def _locate(view: DocumentView, choice: Choice, result: tuple[Any, ...]) -> tuple[str, _Options]:
    """The choice's place, and the coders' annotations there."""
    place, keys = choice.place, view.concept_keys
    if place is None:
        if len(result) != 1 or isinstance(result[0], Answer):
            raise DoublereadError("Add one span or one relation at a time.")
        # To add what a dispute's answer dropped is to change that answer.
        own = own_place(result[0], view.key, keys)
        place = view.settled_over.get(identity(result[0]), own)
    if place in view.asked:
        return place, view.asked[place].options
    if agreed := view.agreed_places.get(place) or view.beyond.agreed.get(place):
        return place, dict.fromkeys(view.readings, agreed)
    proposed = choice.proposed and checked(choice.proposed, view.document.text, keys)
    if (
        choice.place is None
        or (proposed and place == own_place(proposed, view.key, keys))
        or place in view.in_force
    ):
        return place, dict.fromkeys(view.readings, ())
    if place in view.beyond.unasked:
        raise DoublereadError("A span of that relation has changed since. Look at it again.")
    raise DoublereadError("The coders' spans there have changed since. Look at it again.")
