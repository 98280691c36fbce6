"""Keeps each place's status in a table, from which the queue is drawn.

A decision updates its document at once. After any other change, the table catches up when wanted.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from doubleread.corpus.decisions import Decision, pks_of
from doubleread.store import catalogue, decisions, readings, revisions
from doubleread.store.connection import Connection
from doubleread.workflows.cache import inputs, stored
from doubleread.workflows.compare.documents import DocumentView, redecided, views
from doubleread.workflows.compare.versions import CHUNK
from doubleread.workflows.review import coders

# By a review's layers: views of the documents, whose disputes need not be found again.
_Known = Mapping[frozenset[str], Mapping[int, DocumentView]]


def in_force(
    db: Connection, documents: Collection[int], known: _Known | None = None
) -> dict[int, list[Decision]]:
    """What stands at each place of these documents, in any review."""
    pks = sorted(decisions.latest_in(db, documents))
    standing: dict[int, list[Decision]] = defaultdict(list)
    for layers in coders.reviews(db):
        seen = (known or {}).get(frozenset(layers))
        for start in range(0, len(pks), CHUNK):
            chunk = pks[start : start + CHUNK]
            now = (
                redecided(db, layers, [seen[pk] for pk in chunk])
                if seen
                else views(db, layers, chunk)
            )
            for view in now:
                standing[view.pk] += view.standing.values()
    return standing


def holding(db: Connection, documents: Collection[int]) -> set[int]:
    """The pks of the decisions in force in these documents."""
    return pks_of(decision for own in in_force(db, documents).values() for decision in own)


def update(db: Connection, documents: Collection[int], known: _Known | None = None) -> None:
    stored.renew(db, replace(STATUSES, load=partial(in_force, known=known)), documents)


def catch_up(path: Path) -> None:
    stored.refresh(path, STATUSES)


def count_wrong(db: Connection) -> int:
    """Places whose stored status does not follow from the history."""
    current = decisions.reviewed_documents(db).difference(stored.outdated(db, STATUSES))
    standing = (decision for own in in_force(db, current).values() for decision in own)
    expected = {(made.place, made.document, made.pk, made.status) for made in standing}
    return len({row[0] for row in expected ^ decisions.standing_rows(db, current)})


def stamps(db: Connection, kinds: Iterable[str], among: Sequence[int] | None) -> dict[int, str]:
    """All that the review of each document rests on, in the layers of these kinds."""
    layers = [row for kind in kinds for row in revisions.of_layers(db, kind)]
    pks = catalogue.layer_pks(db)
    reviewed = {pks[name] for names in coders.reviews(db) for name in names}
    read: dict[int, str] = defaultdict(str)
    for layer, _, _ in layers:
        mark = f"{layer}{'+' if layer in reviewed else '-'}"
        for document, reading in readings.current_by_pk(db, layer, among).items():
            read[document] += f"{mark}{reading} "
    merged = [(layer, into) for layer, _, into in layers if into]
    decided, revised = decisions.latest_in(db, among), revisions.of_documents(db, "concepts", among)
    return {
        pk: f"{read[pk]}{decided.get(pk, 0)} {revised.get(pk, 0)} {merged}"
        for pk in read.keys() | decided.keys()
    }


def _stamps(db: Connection, among: Sequence[int] | None) -> dict[int, str]:
    return stamps(db, ("coder", "judged"), sorted(decisions.latest_in(db, among)))


def _save(
    db: Connection, _: int, documents: Sequence[int], standing: Mapping[int, list[Decision]]
) -> None:
    decisions.set_standing(db, documents, (made for own in standing.values() for made in own))


STATUSES = stored.Cache("statuses", [inputs.review, inputs.judged_layers], _stamps, in_force, _save)
