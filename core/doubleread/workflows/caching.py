"""Keeps what is derived from some layers' readings up to date, one changed document at a time."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Generic, TypeVar

from doubleread.corpus.model import Layer
from doubleread.store import catalogue, comparisons, connection, readings
from doubleread.store.connection import Connection
from doubleread.workflows.compare.versions import CHUNK, Versions, versions
from doubleread.workflows.jobs.progress import Progress, collector_paused

# Raise this when tokens, counts or disputes come out differently: every cache is then rebuilt.
RULES = 1
Loaded = TypeVar("Loaded")
Result = TypeVar("Result")


@dataclass(frozen=True)
class Cache(Generic[Loaded, Result]):
    """Something that is kept for each document that two or more of the layers read."""

    name: str
    load: Callable[[Connection, Versions], Loaded]
    compute: Callable[[Loaded], Result]  # outside any transaction, so that nobody waits for it
    save: Callable[[Connection, int, Result], None]  # given the comparison's pk


@contextmanager
def fresh(
    cache: Cache[Any, Any], path: Path, names: Sequence[str], progress: Progress, latest: bool
) -> Iterator[tuple[Connection, int]]:
    """A view of the project in which the cache is up to date, and the comparison's pk.

    Unless `latest`, it is of the readings from before each document was first reviewed.
    """
    while True:
        with connection.reading(path) as db:
            layers = in_stored_order(db, names)
            identity = _identity(cache, db, layers, latest)
            if (found := comparisons.find(db, identity, RULES, _revisions(layers))) is not None:
                yield db, found
                return
        with collector_paused():
            _refresh(cache, connection.for_caches(path), names, progress, latest)


def in_stored_order(db: Connection, names: Sequence[str]) -> list[Layer]:
    layers = catalogue.layers(db, judged=True)
    return sorted((layers[name] for name in names), key=lambda layer: layer.pk)


def _refresh(
    cache: Cache[Any, Any], path: Path, names: Sequence[str], progress: Progress, latest: bool
) -> None:
    with connection.writing(path) as db:
        layers = in_stored_order(db, names)
        comparison = comparisons.ensure(db, _identity(cache, db, layers, latest), RULES)
        read = versions(db, [layer.name for layer in layers], latest=latest)
        shared = {document: found for document, found in read.items() if len(found) > 1}
        cached = comparisons.compared_readings(db, comparison)
        comparisons.mark(db, comparison, "")
        comparisons.forget(db, comparison, cached.keys() - shared.keys())
    stale = sorted(pk for pk, found in shared.items() if cached.get(pk) != _signature(found))
    for start in range(0, len(stale), CHUNK):
        progress("Comparing the coders", start / len(stale))
        chunk = {pk: shared[pk] for pk in stale[start : start + CHUNK]}
        with connection.reading(path) as db:
            if in_stored_order(db, names) != layers:
                return  # an import came between, or was undone
            loaded = cache.load(db, chunk)
        results = cache.compute(loaded)
        with connection.writing(path) as db:
            if in_stored_order(db, names) != layers:
                return
            comparisons.renew(db, comparison, {pk: _signature(one) for pk, one in chunk.items()})
            cache.save(db, comparison, results)
    with connection.writing(path) as db:
        comparisons.mark(db, comparison, _revisions(layers))


def _identity(cache: Cache[Any, Any], db: Connection, layers: Sequence[Layer], latest: bool) -> str:
    identity = f"{cache.name} of {','.join(str(layer.pk) for layer in layers)}"
    # Until somebody corrects a reading, both views are one comparison.
    if latest or not any(readings.before_correction(db, layer) for layer in layers):
        return identity
    return f"{identity} before correction"


def _revisions(layers: Sequence[Layer]) -> str:
    return ",".join(str(layer.revision) for layer in layers)


def _signature(read: Mapping[str, int]) -> str:
    return ",".join(map(str, read.values()))
