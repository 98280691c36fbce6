"""Keeps the cached comparison of some layers up to date, one changed document at a time."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np

from doubleread.agreement.counts import COLUMNS, PairCounts, count_document
from doubleread.corpus.model import Concept, Layer, Reading, Span, distinct_mentions
from doubleread.corpus.tokens import tokenize
from doubleread.disputes import dispute_id, find_differences
from doubleread.review.choices import group_key, phrase_key
from doubleread.store import catalogue, comparisons, connection, documents, readings
from doubleread.store.comparisons import Compared, DisputeRow
from doubleread.store.connection import Connection
from doubleread.store.documents import StoredDocument
from doubleread.workflows.progress import Progress, collector_paused, silent

# Raise this when tokens, counts or disputes come out differently: every cache is then rebuilt.
RULES = 1
# Documents in one transaction: others wait only briefly, and an interruption loses little.
CHUNK = 2000
_COUNT = np.dtype("<i4")

# For each document, the reading of each layer that read it: pks, by the layer's name.
Versions = dict[int, dict[str, int]]


@contextmanager
def comparison(
    path: Path, names: Sequence[str], progress: Progress = silent, latest: bool = True
) -> Iterator[tuple[Connection, int]]:
    """A view of the project in which the comparison of these layers is up to date.

    Unless `latest`, it is of the readings from before each document was first reviewed.
    """
    while True:
        with connection.reading(path) as db:
            if (found := up_to_date(db, names, latest)) is not None:
                yield db, found
                return
        with collector_paused():
            _refresh(connection.for_caches(path), names, progress, latest)


def up_to_date(db: Connection, names: Sequence[str], latest: bool = True) -> int | None:
    layers = _in_stored_order(db, names)
    return comparisons.find(db, _identity(db, layers, latest), RULES, _revisions(layers))


def pair_counts(
    path: Path, pair: tuple[str, str], progress: Progress = silent, latest: bool = False
) -> PairCounts:
    with comparison(path, pair, progress, latest) as (db, compared):
        a, b = _in_stored_order(db, pair)
        known, apart = catalogue.concepts(db), readings.only_derived(db)
        found = comparisons.counts(db, compared)
        hidden = documents.hidden(db)
        read_a, read_b = (
            one.documents - len(readings.current_of(db, one, hidden)) for one in (a, b)
        )
    width = 1 + len(COLUMNS)
    rows = np.frombuffer(b"".join(row[2] for row in found), _COUNT).reshape(-1, width)
    # A reading from before a correction may hold a concept that no current one does.
    counted = set(np.unique(rows[:, 0]).tolist())
    concepts = [c for c in known if (c.in_use and c.pk not in apart) or c.pk in counted]
    positions = np.zeros(max((concept.pk for concept in concepts), default=0) + 1, np.int64)
    positions[[concept.pk for concept in concepts]] = range(len(concepts))
    rows_each = [len(row[2]) // (width * _COUNT.itemsize) for row in found]
    counts = PairCounts(
        coders=(a.name, b.name),
        concepts=tuple(concept.name for concept in concepts),
        tokens=np.array([row[0] for row in found], np.int64),
        characters=np.array([row[1] for row in found], np.int64),
        document=np.repeat(np.arange(len(found)), np.array(rows_each, np.int64)),
        concept=positions[rows[:, 0]],
        rows=rows[:, 1:].astype(np.int64),
        single_coded=(read_a - len(found), read_b - len(found)),
    )
    return counts if counts.coders == tuple(pair) else counts.swapped()


def versions(
    db: Connection, names: Sequence[str], among: Sequence[int] | None = None, latest: bool = True
) -> Versions:
    """Of the given documents, or else of all that the project's filter lets through."""
    layers = catalogue.layers(db, judged=True)
    hidden = documents.hidden(db) if among is None else set()
    found: Versions = defaultdict(dict)
    for name in names:
        layer = layers[name]
        read = (
            readings.current(db, layer) if among is None else readings.current_of(db, layer, among)
        )
        earlier = {} if latest else readings.before_correction(db, layer)
        for document, reading in read.items():
            if document not in hidden:
                found[document][name] = earlier.get(document, reading)
    return dict(found)


def load_versions(
    db: Connection, wanted: Versions
) -> list[tuple[StoredDocument, dict[str, Reading]]]:
    stored = documents.by_pk(db, wanted)
    loaded = readings.load(db, (pk for read in wanted.values() for pk in read.values()))
    # A pair's review has places of its own, which no decision in another review can take.
    if judged := catalogue.judged_layers(db).intersection(next(iter(wanted.values()), ())):
        own = min(catalogue.layer_pks(db)[name] for name in judged)
        stored = {pk: replace(one, key=f"{one.key} {own}") for pk, one in stored.items()}
    return [
        (stored[document], {name: loaded[pk] for name, pk in read.items()})
        for document, read in wanted.items()
    ]


def _refresh(path: Path, names: Sequence[str], progress: Progress, latest: bool) -> None:
    with connection.writing(path) as db:
        layers = _in_stored_order(db, names)
        compared = comparisons.ensure(db, _identity(db, layers, latest), RULES)
        concepts = {concept.name: concept for concept in catalogue.concepts(db)}
        read = versions(db, [layer.name for layer in layers], latest=latest)
        shared = {document: found for document, found in read.items() if len(found) > 1}
        cached = comparisons.compared_readings(db, compared)
        comparisons.mark(db, compared, "")
        comparisons.forget(db, compared, cached.keys() - shared.keys())
    stale = sorted(pk for pk, found in shared.items() if cached.get(pk) != _signature(found))
    for start in range(0, len(stale), CHUNK):
        progress("Comparing the coders", start / len(stale))
        with connection.reading(path) as db:
            chunk = load_versions(db, {pk: shared[pk] for pk in stale[start : start + CHUNK]})
        results = [
            _compare(stored, found, _signature(shared[stored.pk]), concepts, len(layers) == 2)
            for stored, found in chunk
        ]
        with connection.writing(path) as db:
            if _in_stored_order(db, names) != layers:
                return  # an import came between, and its results must not be overwritten
            comparisons.save(db, compared, results)
    with connection.writing(path) as db:
        comparisons.mark(db, compared, _revisions(layers))


def _compare(
    stored: StoredDocument,
    read: Mapping[str, Reading],
    signature: str,
    concepts: Mapping[str, Concept],
    with_counts: bool,
) -> Compared:
    spans = {name: reading.spans for name, reading in read.items()}
    tokens = tokenize(stored.document.text)
    counts = count_document(tokens, *spans.values()) if with_counts else {}
    rows = np.array([[concepts[name].pk, *row] for name, row in counts.items()], _COUNT)
    text, differences = stored.document.text, find_differences(spans)
    mentions: list[tuple[Span, str | None]] = [
        (next(iter(copies.values())), None) for copies in differences.agreed
    ]
    disputes = []
    for dispute in differences.disputes:
        involved = [concepts[name] for name in dispute.concepts]
        key = dispute_id(dispute, stored.key, {concept.name: concept.key for concept in involved})
        pks = [concept.pk for concept in involved]
        disputes.append(DisputeRow(key, dispute.kind.value, pks, group_key(dispute, text)))
        mentions += [(span, key) for span in distinct_mentions(dispute.spans).values()]
    phrases = [
        (phrase_key(span, text), concepts[span.concept].pk, key, span.start, span.end)
        for span, key in mentions
    ]
    return Compared(stored.pk, signature, len(tokens), len(text), rows.tobytes(), disputes, phrases)


def _in_stored_order(db: Connection, names: Sequence[str]) -> list[Layer]:
    layers = catalogue.layers(db, judged=True)
    return sorted((layers[name] for name in names), key=lambda layer: layer.pk)


def _identity(db: Connection, layers: Sequence[Layer], latest: bool) -> str:
    """Until somebody corrects a reading, both views are one comparison."""
    apart = not latest and any(readings.before_correction(db, layer) for layer in layers)
    return ",".join(str(layer.pk) for layer in layers) + " before correction" * apart


def _revisions(layers: Sequence[Layer]) -> str:
    return ",".join(str(layer.revision) for layer in layers)


def _signature(read: Mapping[str, int]) -> str:
    return ",".join(map(str, read.values()))
