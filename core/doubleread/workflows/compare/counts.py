"""Two layers' counts in each document, from which every agreement figure follows."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np

from doubleread.agreement.batch_counts import Marked, count_documents
from doubleread.agreement.counts import COLUMNS, PairCounts, Unplaced
from doubleread.agreement.stretches import Integers
from doubleread.store import (
    catalogue,
    comparisons,
    connection,
    counts,
    documents,
    readings,
    revisions,
)
from doubleread.store.connection import Connection
from doubleread.store.counts import DocumentCounts
from doubleread.workflows.compare.comparison import Comparison, fresh, in_stored_order
from doubleread.workflows.compare.versions import Latest, Versions, are_current, versions
from doubleread.workflows.jobs.progress import Progress, silent

# A stored row is its concept's pk, and then COLUMNS.
_WIDTH, _NUMBER = 1 + len(COLUMNS), np.dtype("<i4")


def pair_counts(
    path: Path, pair: tuple[str, str], progress: Progress = silent, latest: Latest = False
) -> PairCounts:
    with fresh(_COUNTS, path, pair, progress, latest) as (db, comparison):
        a, b = in_stored_order(db, pair)
        stored = counts.load(db, comparison)
        pks, tokens, characters, packed = zip(*stored, strict=True) if stored else [()] * 4
        rows = np.frombuffer(b"".join(packed), _NUMBER).reshape(-1, _WIDTH).astype(np.int64)
        concepts, concept = listed_concepts(db, rows[:, 0])
        hidden, patients = documents.hidden(db), documents.patients(db)
        if are_current(db, pair, latest):
            read = {x.name: x.documents - len(readings.current_of(db, x, hidden)) for x in (a, b)}
        else:
            read = Counter(name for by in versions(db, pair, latest=latest).values() for name in by)
    rows_each = np.fromiter(map(len, packed), np.int64) // (_WIDTH * _NUMBER.itemsize)
    ordered = PairCounts(
        coders=(a.name, b.name),
        concepts=concepts,
        tokens=np.array(tokens, np.int64),
        characters=np.array(characters, np.int64),
        patients=[patients.get(pk, "") for pk in pks],
        document=np.repeat(np.arange(len(stored)), rows_each),
        concept=concept,
        rows=rows[:, 1:],
        single_coded=(read[a.name] - len(stored), read[b.name] - len(stored)),
    )
    return ordered if ordered.coders == tuple(pair) else ordered.swapped()


def listed_concepts(db: Connection, pks: Integers) -> tuple[tuple[str, ...], Integers]:
    """The concepts that a table lists, and the position among them of each that was counted."""
    # A reading from before a correction may hold a concept that no current one does.
    counted, apart = set(np.unique(pks).tolist()), revisions.only_derived(db)
    known = catalogue.concepts(db)
    listed = [c for c in known if (c.in_use and c.pk not in apart) or c.pk in counted]
    positions = np.zeros(max((concept.pk for concept in listed), default=0) + 1, np.int64)
    positions[[concept.pk for concept in listed]] = range(len(listed))
    return tuple(concept.name for concept in listed), positions[pks]


def shared_documents(path: Path, pair: tuple[str, str], latest: Latest = False) -> dict[int, str]:
    """Their ids by pk, in the order of the counts."""
    with fresh(_COUNTS, path, pair, silent, latest) as (db, comparison):
        return comparisons.documents(db, comparison)


def unplaced_in(path: Path, name: str, among: Iterable[int]) -> Unplaced:
    """The layer's quotes that are nowhere in the text of these documents."""
    with connection.reading(path) as db:
        quotes = readings.unplaced(db, catalogue.layers(db, judged=True)[name])
    return [(i, quote.concept) for i, pk in enumerate(among) for quote in quotes.get(pk, ())]


def marked_in(db: Connection, wanted: Sequence[tuple[int, int, int]]) -> list[Marked]:
    """Given the pks of each document and of its two readings."""
    texts = counts.texts(db, {document for document, _, _ in wanted})
    mentions = counts.mentions(db, {pk for _, a, b in wanted for pk in (a, b)})
    return [(texts[document], mentions[a], mentions[b]) for document, a, b in wanted]


def _load(db: Connection, wanted: Versions) -> dict[int, Marked]:
    pks = [(document, a, b) for document, read in wanted.items() for a, b in [read.values()]]
    return dict(zip(wanted, marked_in(db, pks), strict=True))


def _count(loaded: Mapping[int, Marked]) -> dict[int, DocumentCounts]:
    counted = count_documents(loaded.values())
    packed = np.column_stack([counted.concept, counted.rows]).astype(_NUMBER).tobytes()
    firsts = np.searchsorted(counted.document, range(len(loaded) + 1))
    places = pairwise((firsts * _WIDTH * _NUMBER.itemsize).tolist())
    sizes = counted.tokens.tolist(), counted.characters.tolist()
    return {
        pk: (pk, tokens, characters, packed[start:end])
        for pk, tokens, characters, (start, end) in zip(loaded, *sizes, places, strict=True)
    }


_COUNTS = Comparison("counts", _load, _count, counts.save)
