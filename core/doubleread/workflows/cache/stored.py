"""The stored cache: rows for each document, of which only the outdated ones are made again.

A cache's stamp says when to look at the documents, and each document's own says whether it changed.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from doubleread.store import caches, catalogue, connection
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.workflows.cache.inputs import RULES, Input, decisions, stamp
from doubleread.workflows.jobs.progress import Progress, chunks, collector_paused, silent

_FEW = 50  # documents, which are worked out while others wait to write
Result = TypeVar("Result")
# Of some documents or, given None, of all. One that the cache is not to hold has none.
Stamps = Callable[[Connection, Sequence[int] | None], Mapping[int, str]]


@dataclass(frozen=True)
class Cache(Generic[Result]):
    """Documents go by their pks."""

    name: str
    inputs: Sequence[Input]
    stamps: Stamps
    load: Callable[[Connection, Sequence[int]], Any]
    # Given the cache's pk, it replaces what these documents had. Some may have no result.
    save: Callable[[Connection, int, Sequence[int], Mapping[int, Result]], None]
    # From what was loaded to each document's result, outside any transaction.
    compute: Callable[[Any], Mapping[int, Result]] = dict


def find(db: Connection, cache: Cache[Any]) -> int | None:
    """Its pk, if it is up to date."""
    return caches.find(db, cache.name, stamp(db, cache.inputs))


def outdated(db: Connection, cache: Cache[Any]) -> list[int]:
    held, wanted = caches.stamps(db, cache.name, RULES), cache.stamps(db, None)
    return sorted(pk for pk in held.keys() | wanted.keys() if held.get(pk) != wanted.get(pk))


def refresh(path: Path, cache: Cache[Any], progress: Progress = silent) -> None:
    """Others can go on writing meanwhile, and an interruption loses little."""
    cache = replace(cache, stamps=_read_once(cache))
    with collector_paused():
        while True:
            with connection.reading(path) as db:
                if find(db, cache):
                    return
                began, documents = stamp(db, cache.inputs), outdated(db, cache)
            path = connection.for_caches(path)
            if len(documents) <= _FEW:
                with connection.writing(path) as db:
                    catch_up(db, cache, documents if began == stamp(db, cache.inputs) else None)
                return
            for chunk in chunks(documents, "Comparing the coders", progress):
                _renew_aside(path, cache, chunk)


def _read_once(cache: Cache[Any]) -> Stamps:
    """The documents' stamps hold until an input changes, or a decision renews its own document."""
    read_at: str | None = None
    every: Mapping[int, str] = {}

    def stamps(db: Connection, among: Sequence[int] | None) -> Mapping[int, str]:
        nonlocal read_at, every
        if (now := stamp(db, [*cache.inputs, decisions])) != read_at:
            if among is not None:
                return cache.stamps(db, among)
            read_at, every = now, cache.stamps(db, None)
        return every if among is None else {pk: every[pk] for pk in among if pk in every}

    return stamps


def catch_up(db: Connection, cache: Cache[Any], known: Sequence[int] | None = None) -> None:
    """As `refresh`, within a change. The outdated documents may be `known` already."""
    renew(db, cache, outdated(db, cache) if known is None else known)
    caches.mark(db, caches.ensure(db, cache.name, RULES), stamp(db, cache.inputs))


def renew(db: Connection, cache: Cache[Any], documents: Collection[int]) -> None:
    for chunk in chunks(sorted(documents)):
        stamps = cache.stamps(db, chunk)
        results = cache.compute(cache.load(db, list(stamps))) if stamps else {}
        _save(db, cache, chunk, stamps, results)


def _renew_aside(path: Path, cache: Cache[Any], documents: Sequence[int]) -> None:
    """What has changed by the time that it is worked out is left for the next round."""
    with connection.reading(path) as db:
        stamps, names = cache.stamps(db, documents), catalogue.concept_names(db)
        loaded = cache.load(db, list(stamps)) if stamps else None
    results = cache.compute(loaded) if stamps else {}
    with connection.writing(path) as db:
        if names == catalogue.concept_names(db):
            now = cache.stamps(db, documents)
            unchanged = [pk for pk in documents if now.get(pk) == stamps.get(pk)]
            _save(db, cache, unchanged, stamps, results)


def _save(
    db: Connection,
    cache: Cache[Any],
    documents: Sequence[int],
    stamps: Mapping[int, str],
    results: Mapping[int, Any],
) -> None:
    own = caches.ensure(db, cache.name, RULES)
    if not find(db, cache):  # the inputs may yet go back to what its stamp says
        caches.mark(db, own, "")
    cache.save(db, own, documents, {pk: results[pk] for pk in documents if pk in results})
    caches.restamp(db, own, documents, stamps)
