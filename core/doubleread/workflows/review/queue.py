"""Which disputes a reviewer gets next, and how much is left."""

import statistics
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from pathlib import Path
from typing import Any

from doubleread.disputes import Dispute, Kind
from doubleread.errors import DoublereadError
from doubleread.report.words import KINDS
from doubleread.review.progress import Tally
from doubleread.store import catalogue, connection, decisions, documents, queue
from doubleread.store.connection import Connection
from doubleread.store.queue import STATUSES, Entry, Query
from doubleread.values import replace
from doubleread.workflows.compare.disputes import comparison
from doubleread.workflows.compare.documents import Filter
from doubleread.workflows.review.adjudicated import review_coders, span_clashes

# Sent ahead, so that the browser never waits for the server between two key presses.
AHEAD = 40
_BREAK_SECONDS, _ENOUGH_TIMED = 120, 20


@dataclass(frozen=True)
class Part:
    """A part of the queue. What is empty lets all pass."""

    status: str = "open"
    concepts: tuple[str, ...] = ()
    kinds: tuple[str, ...] = ()
    document: str = ""
    dispute: str = ""
    assignment: int = 0  # whose differences: a pair's over candidates, or else the coders'
    topics: tuple[str, ...] = ()  # questions, and types of relation

    def admits(self, key: str, dispute: Dispute[Any]) -> bool:
        """Whatever its status and document."""
        kinds = tuple(map(Kind, self.kinds or Kind))
        wanted = Filter(self.concepts, kinds, topics=self.topics)
        return wanted.admits(key, dispute) and self.dispute in ("", key)

    def __str__(self) -> str:
        if self.dispute:
            return "one dispute"
        kinds = (KINDS[Kind(kind)] for kind in self.kinds)
        status = {"open": "", "all": "of any status"}.get(self.status, self.status)
        return ", ".join(
            filter(None, [*self.concepts, *self.topics, *kinds, self.document, status])
        )


def query_for(db: Connection, compared: int, part: Part) -> Query:
    concepts = catalogue.concept_pks(db)
    choices = (("concept", part.concepts, concepts), ("kind", part.kinds, list(Kind)))
    for name, chosen, known in (*choices, ("status", [part.status], STATUSES)):
        for unknown in set(chosen) - set(known):
            raise DoublereadError(f"There is no {name} “{unknown}”. Choose: {', '.join(known)}.")
    document = documents.pks(db, [part.document]).get(part.document)
    if part.document and document is None:
        raise DoublereadError(f"There is no document “{part.document}”. Check its id.")
    return Query(
        compared,
        part.status,
        [*(concepts[name] for name in part.concepts), *part.topics] or None,
        part.kinds or None,
        document,
        part.dispute or None,
    )


def tally(path: Path, part: Part) -> Tally:
    """Of every status, whichever the part asks for."""
    coders = review_coders(path, part.assignment)
    with comparison(path, coders) as (db, compared):
        whole = replace(part, status="all", assignment=0)
        counts = queue.tally(db, query_for(db, compared, whole))
        tie_break = counts["tie-break"]
        if whole == Part("all"):
            tie_break += len(span_clashes(db, coders))
        return Tally(counts["open"], tie_break, counts["settled"], _pace(db))


def claim_next(
    path: Path, coders: Sequence[str], reviewer: str, part: Part, order: str, shared: bool
) -> list[Entry]:
    """The next disputes, whose documents are then kept from other reviewers for a while."""
    shared = shared or bool(part.document or part.dispute)  # whoever names a place gets it
    with comparison(path, coders) as (db, compared):
        query = query_for(db, compared, part)
    with connection.writing(path) as db:
        entries = queue.next_entries(db, query, reviewer, AHEAD, order, shared)
        # A party to a clash must not keep it from the third person who can settle it.
        if part.status != "open" and entries and queue.has_passed(db, reviewer, entries[0].id):
            queue.claim(db, reviewer, query.lane, ())
            return entries
        waiting = queue.count_documents(db, query, 2 * AHEAD)
        mine = claim_share(db, reviewer, query.lane, (entry.document for entry in entries), waiting)
    return [entry for entry in entries if entry.document in mine]


def claim_share(
    db: Connection, reviewer: str, lane: str, wanted: Iterable[int], waiting: int
) -> list[int]:
    """Near the end of the queue, half of the waiting documents are left for whoever comes next."""
    mine = list(dict.fromkeys(wanted))[: max(1, waiting // 2)]
    queue.claim(db, reviewer, lane, mine)
    return mine


def _pace(db: Connection) -> float | None:
    """The mean time between one reviewer's decisions in this project, breaks left out."""
    times = sorted((who, datetime.fromisoformat(at)) for who, at in decisions.recent_times(db, 300))
    gaps = [
        (b - a).total_seconds() for (person, a), (other, b) in pairwise(times) if person == other
    ]
    timed = [gap for gap in gaps if gap < _BREAK_SECONDS]
    return statistics.mean(timed) if len(timed) >= _ENOUGH_TIMED else None
