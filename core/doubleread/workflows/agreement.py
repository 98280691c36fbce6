"""Agreement and amounts of a project's layers."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

from doubleread.agreement.amounts import Amounts, measure_amounts
from doubleread.agreement.counts import UNITS, Unit
from doubleread.agreement.marked import Readers
from doubleread.agreement.other_measures import (
    GroupAgreement,
    Matches,
    measure_group,
    measure_matches,
)
from doubleread.agreement.scores import Agreement, measure_agreement
from doubleread.errors import DoublereadError
from doubleread.store import connection, documents
from doubleread.workflows.compare.counts import pair_counts
from doubleread.workflows.compare.disputes import comparison
from doubleread.workflows.compare.versions import CHUNK, load_versions, versions
from doubleread.workflows.jobs.progress import Progress, collector_paused, silent
from doubleread.workflows.project import layers, overview


def choose_group(path: Path, names: Sequence[str] | None) -> tuple[tuple[str, str], Sequence[str]]:
    """The pair in front, and all who count: the layers named, or else every coder."""
    a, b, *more = layers.choose_layers(path, names)
    return (a, b), ((a, b, *more) if names else overview.overview(path).coders)


def compare_ahead(path: Path, progress: Progress = silent) -> None:
    """After an import, so that nobody who then asks for a figure or a dispute has to wait."""
    if pair := overview.default_pair(path):
        with comparison(path, pair, progress):
            pass
        pair_counts(path, (pair[0], pair[1]), progress)


def agreement(
    path: Path, pair: tuple[str, str], unit: str, latest: bool = False, progress: Progress = silent
) -> Agreement:
    known = _unit(unit)
    return measure_agreement(pair_counts(path, pair, progress, latest), known)


def amounts(path: Path, pair: tuple[str, str], latest: bool = False) -> Amounts:
    return measure_amounts(pair_counts(path, pair, latest=latest))


def pairwise(
    path: Path, coders: Sequence[str], unit: str, latest: bool = False, progress: Progress = silent
) -> list[Agreement]:
    return [agreement(path, pair, unit, latest, progress) for pair in combinations(coders, 2)]


def group(
    path: Path, coders: Sequence[str], unit: str, latest: bool = False, progress: Progress = silent
) -> GroupAgreement:
    with collector_paused():
        return measure_group(coders, _read_twice(path, coders, latest, progress), _unit(unit))


def matches(
    path: Path, pair: tuple[str, str], latest: bool = False, progress: Progress = silent
) -> Matches:
    with collector_paused():
        shared = _read_twice(path, pair, latest, progress)
        return measure_matches(pair, [(read[pair[0]], read[pair[1]]) for _, read in shared])


def _read_twice(
    path: Path, names: Sequence[str], latest: bool, progress: Progress
) -> Iterator[tuple[str, Readers]]:
    """In the order of their ids, so that the order of imports plays no part."""
    with connection.reading(path) as db:
        read = versions(db, names, latest=latest)
        shared = [pk for pk in documents.in_order(db) if len(read.get(pk, ())) > 1]
    for start in range(0, len(shared), CHUNK):
        progress("Going through the documents", start / len(shared))
        with connection.reading(path) as db:
            chunk = load_versions(db, {pk: read[pk] for pk in shared[start : start + CHUNK]})
        for stored, readings in chunk:
            yield stored.document.text, {name: one.spans for name, one in readings.items()}


def _unit(name: str) -> Unit:
    for known in UNITS:
        if name == known:
            return known
    raise DoublereadError(f"There is no unit “{name}”. Choose from: {', '.join(UNITS)}.")
