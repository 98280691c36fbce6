"""Checks that what a reviewer gives for a place can stand there."""

from collections.abc import Sequence
from typing import Any

from doubleread.corpus.model import Annotation, Answer, Relation, Span
from doubleread.corpus.questions import KINDS, as_number
from doubleread.errors import DoublereadError
from doubleread.formats.parsed import clean_name
from doubleread.review.choices import as_result, checked
from doubleread.review.document import ReviewedDocument
from doubleread.store.connection import Connection
from doubleread.workflows.project.questions import questions_of

_CALLED: dict[type, str] = {Span: "spans", Answer: "answers", Relation: "relations"}


def checked_result(
    db: Connection,
    view: ReviewedDocument,
    given: Sequence[Any],
    place: str | None,
    by_person: bool,
) -> tuple[Any, ...]:
    """A rule only picks among the coders' own answers, which need no checking."""
    if not given:
        return ()
    there = _held_at(view, place or "") or given
    wanted = type(there[0])
    if any(type(annotation) is not wanted for annotation in given):
        raise DoublereadError(f"That place is about {_CALLED[wanted]}. Give only those.")
    if wanted is Span:
        return as_result(checked(span, view.document.text, view.concept_keys) for span in given)
    if wanted is Relation:
        coded = view.asked[place].annotations if place in view.asked else set()
        if any(link.source == link.target and link not in coded for link in given):
            raise DoublereadError("A relation leads from one span to another. Choose two.")
        return as_result(_between_settled_spans(view, link) for link in given)
    if by_person:
        _check_answers(db, as_result(given), there[0].question)
    return as_result(given)


def _held_at(view: ReviewedDocument, place: str) -> Sequence[Any]:
    if place in view.asked:
        return next(own for own in view.asked[place].options.values() if own)
    agreed: Sequence[Annotation] | None = view.agreed_places.get(place)
    return agreed or view.beyond.agreed.get(place, ())


def _between_settled_spans(view: ReviewedDocument, link: Relation) -> Relation:
    if not clean_name(link.type):
        raise DoublereadError("A relation needs a type. Choose one.")
    followed = link.following(view.ends.follow) if view.ends.are_settled([link]) else None
    if followed is None:
        raise DoublereadError(
            "A relation joins two spans that are agreed or settled. Settle its spans first."
        )
    return followed


def _check_answers(db: Connection, answers: Sequence[Answer], name: str) -> None:
    if any(answer.question != name for answer in answers):
        raise DoublereadError(f"That place is about the question “{name}”. Answer only that.")
    if (question := questions_of(db).get(name)) is None:
        return
    if len(answers) > 1 and question.kind != "several":
        raise DoublereadError(f"“{name}” takes {KINDS[question.kind]}. Choose one of them.")
    for value in {answer.value for answer in answers} - set(question.values):
        if question.kind != "number":
            known = ", ".join(question.values)
            raise DoublereadError(f"“{name}” has no value “{value}”. Choose from: {known}.")
        if as_number(value) is None:
            raise DoublereadError(f"“{name}” takes a number, such as 12.5, and not “{value}”.")
