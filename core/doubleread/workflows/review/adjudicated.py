"""The adjudicated layer that the decisions make, and how much it covers.

The layer is brought up to date when it is wanted, not at each key press.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.corpus.model import Reading, Span
from doubleread.errors import DoublereadError
from doubleread.review.adjudication import adjudicate, agreed_places
from doubleread.review.progress import Coverage, Outside
from doubleread.store import catalogue, changes, comparisons, connection, decisions, queue, readings
from doubleread.store.connection import Connection
from doubleread.workflows.compare.disputes import comparison
from doubleread.workflows.compare.documents import DocumentView, views
from doubleread.workflows.compare.versions import CHUNK, versions
from doubleread.workflows.jobs.progress import collector_paused
from doubleread.workflows.labelling import outcome, pairs
from doubleread.workflows.review import coders as reviewed
from doubleread.workflows.review import statuses

_STAMP = "adjudicated up to"


def note_listed(path: Path, names: Sequence[str]) -> None:
    """A program may then decide these coders' disputes, though more coders are under review."""
    with connection.reading(path) as db:
        if not set(names) < set(reviewed.under_review(db)):
            return
    with connection.writing(connection.for_caches(path)) as db:
        reviewed.name_in(db, reviewed.LISTED, names)


def review_coders(path: Path, assignment: int = 0) -> tuple[str, ...]:
    """The project's coders who are under review, or else the layers of an assignment's pair.

    Their queue is up to date afterwards.
    """
    with connection.reading(path) as db:
        coders, begun = reviewed.under_review(db), reviewed.has_begun(db)
    if assignment:
        coders = pairs.layers_of(path, assignment)
    if len(coders) < 2:
        raise DoublereadError(
            "A coder whose work is under review is no longer in the project. Bring them back, or "
            "choose other coders for the review."
            if begun
            else "Only coders have disputes, and there are not two. Import another."
        )
    statuses.catch_up(path)
    return coders


def are_under_review(path: Path, names: Sequence[str]) -> bool:
    try:
        return set(names) <= set(review_coders(path))
    except DoublereadError:
        return False


def withdraw(db: Connection) -> None:
    """Take the adjudicated layer away until it is next wanted. It is all derived."""
    if layer := catalogue.layers(db).get(ADJUDICATED):
        readings.discard(db, layer, readings.current(db, layer))
        changes.leave_out_layer(db, ADJUDICATED, True)
        catalogue.set_setting(db, _STAMP, None)


def span_clashes(db: Connection, coders: Sequence[str]) -> dict[str, int]:
    """The review's unsettled decisions without a dispute, each with its document."""
    found = queue.span_clashes(db)
    own = pairs.own_decisions(db, coders, decisions.in_force_at(db, found).values())
    return {one.place: one.document for one in own}


def agreed_by_place(view: DocumentView, keys: Mapping[str, str]) -> dict[str, Span]:
    return agreed_places(view.agreed, view.key, keys)


def coverage(path: Path) -> Coverage:
    refresh(path, create=True)
    coders = review_coders(path)
    with comparison(path, coders) as (db, compared):
        unsettled = sum(queue.unsettled_documents(db, compared).values())
        unsettled += len(span_clashes(db, coders))
        shared = len(comparisons.compared_readings(db, compared))
        settled = catalogue.layers(db)[ADJUDICATED].documents
    return Coverage(coders, settled, shared, unsettled, outside(path, coders))


def outside(path: Path, inside: Sequence[str]) -> Outside:
    """What a review among these coders leaves out."""
    with connection.reading(path) as db:
        every = reviewed.every(db)
    others = tuple(name for name in every if name not in inside)
    if not others:
        return Outside()
    with comparison(path, inside) as (db, compared):
        shown = {entry.id for entry in queue.entries(db, queue.Query(compared))}
    with comparison(path, every) as (db, compared):
        disputes = sum(entry.id not in shown for entry in queue.entries(db, queue.Query(compared)))
        shared = comparisons.compared_readings(db, compared).keys() & versions(db, others)
    return Outside(others, len(shared), disputes)


def refresh(path: Path, create: bool = False) -> None:
    """Unless asked to, this creates the layer only once there is a decision.

    The outcome of labelling follows from decisions too, and is brought up to date with it.
    """
    outcome.refresh(path)
    with connection.reading(path) as db:
        exists = ADJUDICATED in catalogue.layers(db)
        begun = reviewed.has_begun(db)
        if not (exists or create or begun):
            return
    path = connection.for_caches(path)
    try:
        coders = review_coders(path)
    except DoublereadError:
        if create:
            raise
        if exists:
            with connection.writing(path) as db:
                withdraw(db)
        return
    while not _refreshed(path, coders):
        pass


def _stamp(db: Connection, coders: Sequence[str]) -> tuple[int, str]:
    layers = catalogue.layers(db)
    return decisions.last_action(db), repr([(layers[c].pk, layers[c].revision) for c in coders])


def _refreshed(path: Path, coders: Sequence[str]) -> bool:
    """False if another process got in between, so that it must be done again."""
    with comparison(path, coders) as (db, compared):
        stamp, before = _stamp(db, coders), catalogue.setting(db, _STAMP)
        action, revisions = json.loads(before or '[0, ""]')
        if (action, revisions) == stamp:
            return True
        shared = comparisons.compared_readings(db, compared).keys()
        layer = catalogue.layers(db).get(ADJUDICATED)
        held = readings.current(db, layer) if layer else {}
        stale = (
            decisions.touched_since(db, action) if revisions == stamp[1] else shared | held.keys()
        )
        ready = sorted((stale & shared) - queue.unsettled_documents(db, compared).keys())
    changed: dict[int, Reading] = {}
    gone = stale & held.keys()
    with collector_paused():
        for start in range(0, len(ready), CHUNK):
            chunk = ready[start : start + CHUNK]
            with connection.reading(path) as db:
                keys, found = catalogue.concept_keys(db), views(db, coders, chunk)
                stored = readings.load(db, (held[pk] for pk in chunk if pk in held))
            for view in found:
                spans = adjudicate(view.disputes, agreed_by_place(view, keys), view.standing)
                if spans is not None and stored.get(held.get(view.pk, 0)) == Reading(spans):
                    gone.remove(view.pk)
                elif spans is not None:
                    changed[view.pk] = Reading(spans)
        with connection.writing(path) as db:
            if catalogue.setting(db, _STAMP) != before or _stamp(db, coders)[1] != stamp[1]:
                return False
            changes.leave_out_layer(db, ADJUDICATED, False)
            layer = catalogue.ensure_layer(db, ADJUDICATED, "adjudicated")
            if gone or changed:
                readings.discard(db, layer, gone)
                readings.add(db, layer, changed, None)
            catalogue.set_setting(db, _STAMP, json.dumps(stamp))
    return True
