"""Keeps each place's status in a table, from which the queue is drawn.

A decision updates its document at once. After any other change, the table catches up when wanted.
"""

import hashlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path

from doubleread.corpus.decisions import pks_of
from doubleread.store import catalogue, decisions, readings, revisions
from doubleread.store.connection import Connection
from doubleread.store.decisions import Standing
from doubleread.values import replace
from doubleread.workflows.cache import inputs, stored
from doubleread.workflows.compare.documents import DocumentView, redecided, views
from doubleread.workflows.jobs.progress import chunks
from doubleread.workflows.project.questions import taking_several
from doubleread.workflows.review import coders

# By a review's layers: views of the documents, whose disputes need not be found again.
_Known = Mapping[frozenset[str], Mapping[int, DocumentView]]


def reviewed(
    db: Connection, documents: Collection[int], known: _Known | None = None
) -> Iterator[DocumentView]:
    """Each of these documents in each review, unless nothing in it can have a status."""
    pks = _with_statuses(db, documents)
    for layers in coders.reviews(db):
        seen = (known or {}).get(frozenset(layers))
        for chunk in chunks(pks):
            if seen:
                yield from redecided(db, layers, [seen[pk] for pk in chunk])
            else:
                yield from views(db, layers, chunk)


def _rows(
    db: Connection, documents: Collection[int], known: _Known | None = None
) -> dict[int, list[Standing]]:
    rows: dict[int, list[Standing]] = defaultdict(list)
    for view in reviewed(db, documents, known):
        rows[view.pk] += [(at, view.pk, made.pk, made.status) for at, made in view.in_force.items()]
        rows[view.pk] += [(at, view.pk, None, "unasked") for at in view.beyond.unasked]
    return rows


def _with_statuses(db: Connection, among: Collection[int] | None) -> list[int]:
    """The documents with a decision, and those in which relations may have to wait."""
    return sorted(decisions.latest_in(db, among).keys() | readings.linked_documents(db, among))


def holding(db: Connection, documents: Collection[int]) -> set[int]:
    """The pks of the decisions in force in these documents."""
    return pks_of(made for view in reviewed(db, documents) for made in view.in_force.values())


def update(db: Connection, documents: Collection[int], known: _Known | None = None) -> None:
    stored.renew(db, replace(STATUSES, load=partial(_rows, known=known)), documents)


def catch_up(path: Path) -> None:
    stored.refresh(path, STATUSES)


def count_wrong(db: Connection) -> int:
    """Places whose stored status does not follow from the history."""
    current = set(_with_statuses(db, None)).difference(stored.outdated(db, STATUSES))
    expected = {row for rows in _rows(db, current).values() for row in rows}
    return len({row[0] for row in expected ^ decisions.standing_rows(db, current)})


def stamps(db: Connection, kinds: Iterable[str], among: Sequence[int] | None) -> dict[int, str]:
    """All that the review of each document rests on, in the layers of these kinds."""
    layers = [row for kind in kinds for row in revisions.of_layers(db, kind)]
    pks = catalogue.layer_pks(db)
    under_review = {pks[name] for names in coders.reviews(db) for name in names}
    read: dict[int, str] = defaultdict(str)
    for layer, _, _ in layers:
        mark = f"{layer}{'+' if layer in under_review else '-'}"
        for document, reading in readings.current_by_pk(db, layer, among).items():
            read[document] += f"{mark}{reading} "
    everywhere = [(layer, into) for layer, _, into in layers if into], taking_several(db)
    shared = hashlib.sha256(repr(everywhere).encode()).hexdigest()[:12]
    decided, revised = decisions.latest_in(db, among), revisions.of_documents(db, "concepts", among)
    return {
        pk: f"{read[pk]}{decided.get(pk, 0)} {revised.get(pk, 0)} {shared}"
        for pk in read.keys() | decided.keys()
    }


def _stamps(db: Connection, among: Sequence[int] | None) -> dict[int, str]:
    return stamps(db, ("coder", "model", "judged"), _with_statuses(db, among))


def _save(
    db: Connection, _: int, documents: Sequence[int], standing: Mapping[int, list[Standing]]
) -> None:
    decisions.set_standing(db, documents, (row for rows in standing.values() for row in rows))


STATUSES = stored.Cache("statuses", [inputs.review, inputs.judged_layers], _stamps, _rows, _save)
