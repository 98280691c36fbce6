"""Agreement and amounts of a project's layers."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

from doubleread.agreement.amounts import Amounts, measure_amounts
from doubleread.agreement.counts import MOST_CODERS, unit_named
from doubleread.agreement.marked import Readers
from doubleread.agreement.other_measures import (
    GroupAgreement,
    Matches,
    measure_group,
    measure_matches,
)
from doubleread.agreement.scores import Agreement, measure_agreement
from doubleread.corpus.model import Document
from doubleread.store import connection
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.compare.counts import pair_counts
from doubleread.workflows.compare.disputes import comparison
from doubleread.workflows.compare.pairs import counts_of_pairs
from doubleread.workflows.compare.versions import Latest, coded_in, read_twice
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


@figure(inputs.concepts, inputs.fields, layers="pair", stored=True)
def agreement(
    path: Path,
    pair: tuple[str, str],
    unit: str,
    latest: Latest = False,
    progress: Progress = silent,
) -> Agreement:
    known = unit_named(unit)
    return measure_agreement(pair_counts(path, pair, progress, latest), known)


@figure(inputs.concepts, inputs.fields, layers="pair", stored=True)
def amounts(path: Path, pair: tuple[str, str], latest: Latest = False) -> Amounts:
    return measure_amounts(pair_counts(path, pair, latest=latest))


@figure(inputs.concepts, inputs.fields, layers="coders", stored=True)
def pairwise(
    path: Path,
    coders: Sequence[str],
    unit: str,
    latest: Latest = False,
    progress: Progress = silent,
) -> list[Agreement]:
    """Of every two, in the coders' order. In a large team, only of those who share a document."""
    known, places = unit_named(unit), {coder: i for i, coder in enumerate(coders)}
    with collector_paused():
        each = counts_of_pairs(path, coders, latest, progress)
        pairs = [measure_agreement(counts, known) for counts in each]
    return sorted(pairs, key=lambda pair: [places[coder] for coder in pair.coders])


@figure(inputs.fields, layers="coders", stored=True)
def group(
    path: Path,
    coders: Sequence[str],
    unit: str,
    latest: Latest = False,
    progress: Progress = silent,
) -> GroupAgreement:
    with collector_paused():
        return measure_group(coders, _read_twice(path, coders, latest, progress), unit_named(unit))


@figure(inputs.fields, layers="pair", stored=True)
def matches(
    path: Path, pair: tuple[str, str], latest: Latest = False, progress: Progress = silent
) -> Matches:
    with collector_paused():
        return measure_matches(pair, list(_read_twice(path, pair, latest, progress)))


def pairwise_matches(
    path: Path, coders: Sequence[str], latest: Latest = False, progress: Progress = silent
) -> list[Matches]:
    """Of every two, in the coders' order. In a large team, of none."""
    if len(coders) > MOST_CODERS:
        return []
    shared: dict[tuple[str, str], list[tuple[Document, Readers]]]
    shared = {pair: [] for pair in combinations(coders, 2)}
    with collector_paused():
        for document, readers in _read_twice(path, coders, latest, progress):
            for pair in combinations(readers, 2):
                shared[pair].append((document, readers))
        return [measure_matches(pair, read) for pair, read in shared.items()]


def _read_twice(
    path: Path, names: Sequence[str], latest: Latest, progress: Progress
) -> Iterator[tuple[Document, Readers]]:
    with connection.reading(path) as db:
        shared = read_twice(db, names, latest)
    return coded_in(path, shared, "Going through the documents", progress)
