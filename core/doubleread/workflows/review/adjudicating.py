"""Whose disputes are under review, and the adjudicated layer that the decisions make.

The layer is brought up to date when it is wanted, not at each key press.
"""

import json
from collections.abc import Mapping, Sequence
from pathlib import Path

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.corpus.model import Reading, Span
from doubleread.errors import DoublereadError
from doubleread.review.adjudication import Coverage, adjudicate, agreed_places, holds
from doubleread.store import catalogue, comparisons, connection, decisions, queue, readings, upkeep
from doubleread.store.connection import Connection
from doubleread.workflows.browsing import DocumentView, views
from doubleread.workflows.comparing import comparison
from doubleread.workflows.labelling import outcome, pairs
from doubleread.workflows.progress import collector_paused
from doubleread.workflows.projects import default_pair
from doubleread.workflows.versions import CHUNK

_CODERS, _LISTED, _STAMP = "review coders", "coders last listed", "adjudicated up to"


def chosen_coders(db: Connection) -> tuple[str, ...]:
    """Empty until the manager or the first decision fixes them, and while two are not here."""
    return _coders_in(db, _CODERS)


def listed_coders(db: Connection) -> tuple[str, ...]:
    return _coders_in(db, _LISTED)


def _coders_in(db: Connection, setting: str) -> tuple[str, ...]:
    pks = json.loads(catalogue.setting(db, setting) or "[]")
    names = tuple(name for name, layer in catalogue.layers(db).items() if layer.pk in pks)
    return names if len(names) > 1 else ()


def is_fixed(db: Connection) -> bool:
    """Decisions that wait for a coder's return keep anyone else from taking that coder's place."""
    ever_fixed = catalogue.setting(db, _CODERS) is not None
    return bool(chosen_coders(db)) or (ever_fixed and readings.coders_under_review(db))


def decided_coders(db: Connection) -> tuple[str, ...]:
    """Whose spans the decisions are about. Correcting a project's only coder fixes nobody."""
    if is_fixed(db):
        return chosen_coders(db)
    return tuple(name for name, layer in catalogue.layers(db).items() if layer.kind == "coder")


def fix_coders(db: Connection, names: Sequence[str], setting: str = _CODERS) -> None:
    layers = catalogue.layers(db)
    catalogue.set_setting(db, setting, json.dumps(sorted(layers[name].pk for name in names)))


def note_listed(path: Path, names: Sequence[str]) -> None:
    with connection.reading(path) as db:
        layers = catalogue.layers(db)
        coders = [name for name, layer in layers.items() if layer.kind == "coder"]
        if is_fixed(db) or len(coders) == 2 or not set(names) <= set(coders):
            return
    with connection.writing(connection.for_caches(path)) as db:
        fix_coders(db, names, _LISTED)


def hold_coders(db: Connection, coders: Sequence[str]) -> Sequence[str]:
    """Whose work a decision is about. From now on, further coders reopen nothing."""
    if pairs.assignment_of(db, coders):
        return coders
    if not chosen_coders(db):
        fix_coders(db, coders)
    return chosen_coders(db)


def review_coders(path: Path, assignment: int = 0) -> tuple[str, ...]:
    """The project's coders who are under review, or else the layers of an assignment's pair."""
    if assignment:
        return pairs.layers_of(path, assignment)
    with connection.reading(path) as db:
        chosen, fixed = chosen_coders(db), is_fixed(db)
    if fixed and not chosen:
        raise DoublereadError(
            "A coder whose work is under review is no longer in the project. Bring them back, or "
            "choose other coders for the review."
        )
    found = chosen or default_pair(path)
    if not found:
        raise DoublereadError("Only coders have disputes, and there are not two. Import another.")
    return found


def are_under_review(path: Path, names: Sequence[str]) -> bool:
    try:
        return set(names) <= set(review_coders(path))
    except DoublereadError:
        return False


def withdraw(db: Connection) -> None:
    """Take the adjudicated layer away until it is next wanted. It is all derived."""
    if layer := catalogue.layers(db).get(ADJUDICATED):
        readings.discard(db, layer, readings.current(db, layer))
        upkeep.leave_out_layer(db, ADJUDICATED, True)
        catalogue.set_setting(db, _STAMP, None)


def span_clashes(db: Connection, coders: Sequence[str]) -> dict[str, int]:
    """The unsettled decisions without a dispute that still hold, each with its document."""
    found, keys = queue.span_clashes(db), catalogue.concept_keys(db)
    return {
        place: view.pk
        for view in views(db, coders, sorted(set(found.values())))
        for place, one in view.standing.items()
        if place in found and holds(one, view.disputes, agreed_by_place(view, keys))
    }


def agreed_by_place(view: DocumentView, keys: Mapping[str, str]) -> dict[str, Span]:
    return agreed_places(view.agreed, view.key, keys)


def coverage(path: Path) -> Coverage:
    refresh(path, create=True)
    coders = review_coders(path)
    with comparison(path, coders) as (db, compared):
        unsettled = sum(queue.unsettled_documents(db, compared).values())
        unsettled += len(span_clashes(db, coders))
        shared = len(comparisons.compared_readings(db, compared))
        return Coverage(catalogue.layers(db)[ADJUDICATED].documents, shared, unsettled)


def refresh(path: Path, create: bool = False) -> None:
    """Unless asked to, this creates the layer only once there is a decision.

    The outcome of labelling follows from decisions too, and is brought up to date with it.
    """
    outcome.refresh(path)
    with connection.reading(path) as db:
        exists = ADJUDICATED in catalogue.layers(db)
        begun = catalogue.setting(db, _CODERS) and decisions.last_action(db)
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
            upkeep.leave_out_layer(db, ADJUDICATED, False)
            layer = catalogue.ensure_layer(db, ADJUDICATED, "adjudicated")
            if gone or changed:
                readings.discard(db, layer, gone)
                readings.add(db, layer, changed, None)
            catalogue.set_setting(db, _STAMP, json.dumps(stamp))
    return True
