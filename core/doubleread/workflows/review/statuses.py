"""Keeps each place's status in a table, from which the queue is drawn.

A decision updates its document at once. Any other change only marks the documents as lagging.
"""

from collections.abc import Collection, Iterator
from pathlib import Path

from doubleread.corpus.decisions import Decision, pks_of
from doubleread.store import connection, decisions
from doubleread.store.connection import Connection
from doubleread.workflows.compare.documents import views
from doubleread.workflows.compare.versions import CHUNK
from doubleread.workflows.jobs.progress import collector_paused
from doubleread.workflows.review import coders


def in_force(db: Connection, documents: Collection[int]) -> Iterator[Decision]:
    """What stands at each place of these documents, in any review."""
    pks = sorted(documents)
    for layers in coders.reviews(db):
        for start in range(0, len(pks), CHUNK):
            for view in views(db, layers, pks[start : start + CHUNK]):
                yield from view.standing.values()


def holding(db: Connection, documents: Collection[int]) -> set[int]:
    """The pks of the decisions in force in these documents."""
    return pks_of(in_force(db, documents))


def update(db: Connection, documents: Collection[int]) -> None:
    decisions.set_standing(db, documents, list(in_force(db, documents)))


def catch_up(path: Path) -> None:
    while True:
        with connection.reading(path) as db:
            if not decisions.lagging(db, 1):
                return
        with connection.writing(connection.for_caches(path)) as db, collector_paused():
            update(db, decisions.lagging(db, CHUNK))


def count_wrong(db: Connection) -> int:
    """Places whose stored status does not follow from the history."""
    current = decisions.reviewed_documents(db).difference(decisions.lagging(db))
    expected = {(one.place, one.document, one.pk, one.status) for one in in_force(db, current)}
    return len({row[0] for row in expected ^ decisions.standing_rows(db)})
