"""Which reading of each document counts: the latest, or the one from before a correction."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

from doubleread.corpus.model import Reading
from doubleread.store import catalogue, documents, readings
from doubleread.store.connection import Connection
from doubleread.store.documents import StoredDocument

# Documents in one transaction: others wait only briefly, and an interruption loses little.
CHUNK = 2000
# For each document, the reading of each layer that read it: pks, by the layer's name.
Versions = dict[int, dict[str, int]]


def versions(
    db: Connection, names: Sequence[str], among: Sequence[int] | None = None, latest: bool = True
) -> Versions:
    """Of the given documents, or else of all that the project's filter lets through."""
    layers = catalogue.layers(db, judged=True)
    hidden = documents.hidden(db) if among is None else set()
    by_document: Versions = defaultdict(dict)
    for name in names:
        layer = layers[name]
        read = (
            readings.current(db, layer) if among is None else readings.current_of(db, layer, among)
        )
        earlier = {} if latest else readings.before_correction(db, layer)
        for document, reading in read.items():
            if document not in hidden:
                by_document[document][name] = earlier.get(document, reading)
    return dict(by_document)


def read_twice(db: Connection, names: Sequence[str], latest: bool) -> Versions:
    """In the order of the documents' ids, so that the order of imports plays no part."""
    read = versions(db, names, latest=latest)
    return {pk: read[pk] for pk in documents.in_order(db) if len(read.get(pk, ())) > 1}


def patients_of(db: Connection, read: Versions) -> list[str]:
    patients = documents.patients(db)
    return [patients.get(pk, "") for pk in read]


def load_versions(
    db: Connection, wanted: Versions, names: Mapping[int, str] | None = None
) -> list[tuple[StoredDocument, dict[str, Reading]]]:
    stored = documents.by_pk(db, wanted)
    loaded = readings.load(db, (pk for read in wanted.values() for pk in read.values()), names)
    # A pair's review has places of its own, which no decision in another review can take.
    if judged := catalogue.judged_layers(db).intersection(next(iter(wanted.values()), ())):
        own = min(catalogue.layer_pks(db)[name] for name in judged)
        stored = {
            pk: replace(document, key=f"{document.key} {own}") for pk, document in stored.items()
        }
    return [
        (stored[document], {name: loaded[pk] for name, pk in read.items()})
        for document, read in wanted.items()
    ]
