"""The counts of every two coders of a team, however large."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations
from pathlib import Path

import numpy as np

from doubleread.agreement.batch_counts import count_documents
from doubleread.agreement.counts import MOST_CODERS, PairCounts
from doubleread.store import catalogue, connection, counts, documents, revisions
from doubleread.store.connection import Connection
from doubleread.workflows.compare.counts import pair_counts
from doubleread.workflows.compare.versions import CHUNK, Versions, versions
from doubleread.workflows.jobs.progress import Progress, collector_paused

Pair = tuple[str, str]
_WORTH_STORING = 500  # shared documents. Fewer are counted again sooner than they are stored


def counts_of_pairs(
    path: Path, coders: Sequence[str], latest: bool, progress: Progress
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
        with collector_paused(), connection.reading(path) as db:
            together = _count(db, [(pk, pair) for pair in batch for pk in shared[pair]], read)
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


def _count(db: Connection, wanted: Sequence[tuple[int, Pair]], read: Versions) -> PairCounts:
    """As if the documents of all these pairs were one pair's."""
    text_of = counts.texts(db, {document for document, _ in wanted})
    texts = [text_of[document] for document, _ in wanted]
    sides = [[read[document][pair[side]] for document, pair in wanted] for side in (0, 1)]
    mentions = counts.mentions(db, {*sides[0], *sides[1]})
    counted = count_documents(texts, *([mentions[pk] for pk in side] for side in sides))

    derived, patients = revisions.only_derived(db), documents.patients(db)
    listed = {c.name for c in catalogue.concepts(db) if c.in_use and c.pk not in derived}
    concepts = sorted(listed.union(concept for _, concept in counted.used))
    positions = {concept: i for i, concept in enumerate(concepts)}
    return PairCounts(
        coders=("", ""),
        concepts=tuple(concepts),
        tokens=counted.tokens,
        characters=np.array(list(map(len, texts)), np.int64),
        patients=[patients.get(document, "") for document, _ in wanted],
        document=np.array([document for document, _ in counted.used], np.int64),
        concept=np.array([positions[concept] for _, concept in counted.used], np.int64),
        rows=counted.rows,
        single_coded=(0, 0),
    )
