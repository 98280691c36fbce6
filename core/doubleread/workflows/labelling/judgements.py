"""Recording what coders say about candidates. Each judgement is appended, and happens once."""

import uuid
from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path

from doubleread.corpus.i2b2_tags import TIMES
from doubleread.corpus.labelling import LABEL, Assignment, Candidate, Judgement
from doubleread.corpus.model import Attributes
from doubleread.errors import DoublereadError
from doubleread.formats.parsed import clean_name
from doubleread.review.candidates import check_answer
from doubleread.store import assignments, candidates, connection
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.workflows.events import UNKNOWN, Event, take_in
from doubleread.workflows.labelling import pairs
from doubleread.workflows.labelling.outcome import reviewed_among


def seat_of(assignment: Assignment, coder: str) -> int:
    seat = assignment.seat_of(clean_name(coder))
    if seat is None:
        raise DoublereadError(
            f"“{coder}” is not a coder of assignment {assignment.number}. Check the name."
        )
    return seat


def answer_from(label: str, values: Mapping[str, Sequence[str]]) -> Attributes:
    """From a program, which may write “before” for “before DCT”."""
    short = {time.removesuffix(" DCT"): time for time in TIMES}
    given = {(name, short.get(value, value)) for name, own in values.items() for value in own}
    return tuple(sorted({(LABEL, label), *given}))


def receive(path: Path, number: int, coder: str, events: Sequence[Event]) -> dict[str, str]:
    """Takes in a browser's events. Returns the receipts, once all is on disk."""
    with connection.writing(path) as db:
        return take_in(db, events, partial(_apply, db, number, coder))


def label(path: Path, coder: str, answers: Mapping[int, Attributes]) -> None:
    """Give each candidate its answer, all or none. It replaces the coder's earlier one."""
    with connection.writing(path) as db:
        named, assigned = _existing(db, answers), assignments.every(db)
        for candidate in named:
            assignment, answer = assigned[candidate.assignment], answers[candidate.pk]
            said = _new(coder, seat_of(assignment, coder), "label", candidate.pk, answer)
            _check(assignment, candidate, answer)
            candidates.append(db, said)
        _check_undecided(db, named)


def undo(path: Path, number: int, coder: str) -> int:
    """Take back the coder's latest judgement. Returns its candidate."""
    with connection.writing(path) as db:
        assignment = pairs.assignment_in(db, number)
        seat = seat_of(assignment, coder)
        latest = next(iter(candidates.undoable(db, number, seat, None, 1)), None)
        said = _undoing(db, assignment, _new(coder, seat, "undo"), latest)
        candidates.append(db, said)
    return said.candidate or 0


def drop_highlights(path: Path, pks: Collection[int], manager: str, restore: bool = False) -> None:
    """A dropped highlight's match is put up for the two coders, like any other."""
    with connection.writing(path) as db:
        named = _existing(db, pks)
        for pk in (candidate.pk for candidate in named if candidate.highlight is None):
            raise DoublereadError(f"Candidate {pk} is no highlight. Check its number.")
        changing = [candidate for candidate in named if candidate.dropped == restore]
        _check_undecided(db, changing)
        for candidate in changing:
            candidates.append(
                db, _new(manager, None, "restore" if restore else "drop", candidate.pk)
            )


def _new(
    coder: str, seat: int | None, kind: str, candidate: int | None = None, answer: Attributes = ()
) -> Judgement:
    if not clean_name(coder):
        raise DoublereadError("A judgement needs a name. Give one.")
    return Judgement(candidate, seat, clean_name(coder), kind, answer, uuid.uuid4().hex)


def _existing(db: Connection, pks: Iterable[int]) -> list[Candidate]:
    wanted = list(dict.fromkeys(pks))
    by_pk = candidates.by_pk(db, wanted)
    for pk in wanted:
        if pk not in by_pk:
            raise DoublereadError(f"There is no candidate {pk}. List the candidates again.")
    return [by_pk[pk] for pk in wanted]


def _apply(db: Connection, number: int, coder: str, token: str, event: Event) -> str:
    assignment = pairs.assignment_in(db, number)
    said = Judgement(None, seat_of(assignment, coder), coder, "", (), token)
    said = _understood(db, assignment, said, event)
    candidates.append(db, said)
    return said.outcome


def _understood(db: Connection, assignment: Assignment, said: Judgement, event: Event) -> Judgement:
    if event.get("kind") == "redo":  # the key that undid it turned out to begin a word
        old = candidates.judgement_with(db, str(event.get("redoes")))
        if old is None or not old.undone or old.seat != said.seat:
            raise DoublereadError("There is nothing to put back.")
        event = {"kind": old.kind, "candidate": old.candidate, "answer": old.answer}
    kind = event.get("kind")
    if kind == "undo":
        target = candidates.judgement_with(db, str(event.get("undoes")))
        return _undoing(db, assignment, said, target)
    try:
        pk = int(event["candidate"])
        answer = tuple(sorted({(str(name), str(value)) for name, value in event["answer"]}))
    except (KeyError, TypeError, ValueError):
        kind = None
    if kind not in ("label", "skip"):
        raise DoublereadError(UNKNOWN)
    named = candidates.by_pk(db, [pk]).get(pk)
    if named is None or named.assignment != assignment.number:
        raise DoublereadError("That candidate was withdrawn while it was on your screen.")
    if kind == "skip":
        return replace(said, candidate=pk, kind=kind)
    _check(assignment, named, answer)
    _check_undecided(db, [named])
    outcome = ""
    if named.answers[said.seat or 0] not in (None, answer):
        outcome = "You had labelled this differently in another window. This answer counts."
    return replace(said, candidate=pk, kind=kind, answer=answer, outcome=outcome)


def _undoing(
    db: Connection, assignment: Assignment, said: Judgement, target: Judgement | None
) -> Judgement:
    pk = target.candidate or 0 if target else 0
    named = candidates.by_pk(db, [pk]).get(pk)
    own = target and named and (named.assignment, target.seat) == (assignment.number, said.seat)
    if not (target and named and own) or target.undone or target.kind == "undo":
        raise DoublereadError("There is nothing to undo.")
    if target.kind == "label":
        _check_undecided(db, [named])
    return replace(said, candidate=pk, kind="undo", undoes=target.pk)


def _check(assignment: Assignment, candidate: Candidate, answer: Attributes) -> None:
    if candidate.is_highlight:
        raise DoublereadError("That is a highlight, which is positive unless a manager drops it.")
    asked = assignment.asked[candidate.span.concept]
    for name in dict(answer).keys() - {LABEL, asked}:
        raise DoublereadError(
            f"“{candidate.span.concept}” is labelled without a {name}. Leave it out."
        )
    check_answer(answer, asked)


def _check_undecided(db: Connection, named: Sequence[Candidate]) -> None:
    """Otherwise a coder could take over the reviewer's answer, and the pair would seem to agree."""
    if reviewed_among(db, named):
        raise DoublereadError("This candidate has been decided in Review. Change it there.")
