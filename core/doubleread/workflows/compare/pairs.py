"""The counts of every two coders of a team, however large."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

from doubleread.agreement.batch_counts import Marked, count_documents
from doubleread.agreement.counts import MOST_CODERS, PairCounts
from doubleread.diagnosis.rounds import TwoReadings
from doubleread.store import connection, documents
from doubleread.values import replace
from doubleread.workflows.compare.counts import listed_concepts, marked_in, pair_counts
from doubleread.workflows.compare.versions import Latest, versions
from doubleread.workflows.jobs.progress import CHUNK, Progress, chunks, collector_paused, silent

Pair = tuple[str, str]
_WORTH_STORING = 500  # shared documents. Fewer are counted again sooner than they are stored


def counts_of_pairs(
    path: Path, coders: Sequence[str], latest: Latest, progress: Progress
) -> Iterator[PairCounts]:
    """Those who share fewest documents come first, so that pairs of one size share their draws.

    Among more than MOST_CODERS, it leaves out the pairs who share no document, and each pair's
    unused concepts.
    """
    with connection.reading(path) as db:
        read = versions(db, coders, latest=latest)
        in_order = documents.in_order(db)
    is_crowd = len(coders) > MOST_CODERS
    shared: dict[Pair, list[int]] = defaultdict(list)
    shared.update({pair: [] for pair in combinations(() if is_crowd else coders, 2)})
    for document in in_order:
        for pair in combinations(read.get(document, ()), 2):
            shared[pair].append(document)
    read_by = Counter(coder for readers in read.values() for coder in readers)

    pairs = sorted(shared, key=lambda pair: len(shared[pair]))
    for batch in _batches([pair for pair in pairs if len(shared[pair]) < _WORTH_STORING], shared):
        wanted = [(pk, read[pk][a], read[pk][b]) for a, b in batch for pk in shared[a, b]]
        together = count_readings(path, wanted)
        start = 0
        for a, b in batch:
            size = len(shared[a, b])
            own = together.of_documents(range(start, start := start + size))
            own = replace(own, coders=(a, b), single_coded=(read_by[a] - size, read_by[b] - size))
            yield own.without_unused() if is_crowd else own
    for pair in pairs:
        if len(shared[pair]) >= _WORTH_STORING:
            own = pair_counts(path, pair, progress, latest)
            yield own.without_unused() if is_crowd else own


def _batches(pairs: Sequence[Pair], shared: dict[Pair, list[int]]) -> Iterator[list[Pair]]:
    """Of about CHUNK documents each."""
    batches, so_far = defaultdict(list), 0
    for pair in pairs:
        batches[so_far // CHUNK].append(pair)
        so_far += len(shared[pair])
    return iter(batches.values())


def count_readings(
    path: Path, wanted: Sequence[TwoReadings], progress: Progress = silent
) -> PairCounts:
    """As if they were one pair's documents, though a document may come several times."""

    def marked() -> Iterator[Marked]:
        for chunk in chunks(wanted, "Comparing the coders", progress):
            with connection.reading(path) as db:
                loaded = marked_in(db, chunk)
            yield from loaded

    with collector_paused():
        counted = count_documents(marked())
    with connection.reading(path) as db:
        concepts, positions = listed_concepts(db, counted.concept)
        patients = documents.patients(db)
    return PairCounts(
        coders=("", ""),
        concepts=concepts,
        patients=[patients.get(document, "") for document, _, _ in wanted],
        single_coded=(0, 0),
        **vars(replace(counted, concept=positions)),
    )
