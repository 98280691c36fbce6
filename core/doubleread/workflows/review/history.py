"""What was decided, by whom and when."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice
from pathlib import Path
from typing import Any

from doubleread.corpus.decisions import Decision
from doubleread.corpus.model import Answer, Relation, Span
from doubleread.disputes import Kind, find_differences, topic_of
from doubleread.report.review import Past
from doubleread.store import catalogue, connection, decisions, documents
from doubleread.store.connection import Connection
from doubleread.store.decisions import subject_of
from doubleread.workflows.review import statuses
from doubleread.workflows.review.queue import Part, query_for

_STATUSES = {"tie-break": ("flagged", "clash"), "settled": ("settled",)}


def every_decision(
    path: Path, coders: Sequence[str] | None = None, part: Part | None = None
) -> list[Past]:
    """The latest first. They are those of every review, unless `coders` says whose."""
    with connection.reading(path) as db:
        return _with_documents(
            db, [(decision, 1) for decision in _matching(db, coders, part or Part())]
        )


def latest_actions(path: Path, coders: Sequence[str], part: Part, count: int) -> list[Past]:
    """A rule or a group is one row, with the last of its decisions."""
    with connection.reading(path) as db:
        by_action = groupby(_matching(db, coders, part), lambda decision: decision.action.token)
        made = (list(own) for _, own in islice(by_action, count))
        return _with_documents(db, [(own[0], len(own)) for own in made])


def _matching(db: Connection, coders: Sequence[str] | None, part: Part) -> Iterator[Decision]:
    document, judged = query_for(db, 0, part).document, catalogue.judged_layers(db)
    for decision in decisions.newest_first(db):
        if (
            (coders is None or judged.intersection(decision.options) == judged.intersection(coders))
            and document in (None, decision.document)
            and part.dispute in ("", decision.place)
            and decision.status in _STATUSES.get(part.status, [decision.status])
            and (not (part.concepts or part.topics) or _is_about(subject_of(db, decision), part))
            and (not part.kinds or not _kinds_of(subject_of(db, decision)).isdisjoint(part.kinds))
        ):
            yield decision


def _is_about(decision: Decision[Any], part: Part) -> bool:
    return any(
        held.concept in part.concepts if isinstance(held, Span) else topic_of(held) in part.topics
        for held in (*decision.annotations, *decision.proposed)
    )


def _kinds_of(decision: Decision[Any]) -> set[str]:
    match next(iter(decision.annotations), None):
        case Answer():
            return {Kind.ANSWER}
        case Relation():
            return {Kind.RELATION}
    return {dispute.kind for dispute in find_differences(decision.options).disputes}


def _with_documents(db: Connection, made: Sequence[tuple[Decision, int]]) -> list[Past]:
    stored = documents.by_pk(db, {decision.document for decision, _ in made})
    in_force = statuses.holding(db, stored)
    return [
        Past(
            stored[decision.document].document,
            decision,
            subject_of(db, decision),
            decision.pk in in_force,
            n,
        )
        for decision, n in made
    ]
