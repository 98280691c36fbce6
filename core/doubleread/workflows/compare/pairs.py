"""The counts of every two coders of a team, however large."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import combinations
from pathlib import Path

import numpy as np

from doubleread.agreement.batch_counts import count_documents
from doubleread.agreement.counts import COLUMNS, MOST_CODERS, PairCounts
from doubleread.diagnosis.rounds import TwoReadings
from doubleread.store import connection, counts, documents
from doubleread.values import replace
from doubleread.workflows.compare.counts import listed_concepts, pair_counts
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
    tokens: list[int] = []
    characters: list[int] = []
    rows = [np.zeros((0, 2 + len(COLUMNS)), np.int64)]  # each begins with its document and concept
    for chunk in chunks(wanted, "Comparing the coders", progress):
        pks, *sides = zip(*chunk, strict=True)
        with collector_paused():
            with connection.reading(path) as db:
                text_of = counts.texts(db, set(pks))
                mentions = counts.mentions(db, {*sides[0], *sides[1]})
            texts = [text_of[pk] for pk in pks]
            counted = count_documents(texts, *([mentions[pk] for pk in side] for side in sides))
        rows.append(
            np.column_stack([len(tokens) + counted.document, counted.concept, counted.rows])
        )
        tokens += counted.tokens.tolist()
        characters += map(len, texts)

    table = np.concatenate(rows)
    with connection.reading(path) as db:
        concepts, concept = listed_concepts(db, table[:, 1])
        patients = documents.patients(db)
    return PairCounts(
        coders=("", ""),
        concepts=concepts,
        tokens=np.array(tokens, np.int64),
        characters=np.array(characters, np.int64),
        patients=[patients.get(document, "") for document, _, _ in wanted],
        document=table[:, 0],
        concept=concept,
        rows=table[:, 2:],
        single_coded=(0, 0),
    )
