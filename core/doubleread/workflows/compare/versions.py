"""Which reading of each document counts: the latest, the baseline, or that of an earlier import."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.model import Document, Layer, Reading, Span
from doubleread.store import batches, catalogue, connection, documents, readings, recodings
from doubleread.store.connection import Connection
from doubleread.store.documents import StoredDocument
from doubleread.values import replace
from doubleread.workflows.jobs.progress import Progress, chunks, silent

# For each document, the reading of each layer that read it: pks, by the layer's name.
Versions = dict[int, dict[str, int]]


@dataclass(frozen=True)
class AsOf:
    """The readings as an import left them."""

    imported: int


# True is every current reading, and False the baseline, which is from before any correction.
# Only True has the second readings of the documents that were targeted for their likely errors.
Latest = bool | AsOf


def versions(
    db: Connection, names: Sequence[str], among: Sequence[int] | None = None, latest: Latest = True
) -> Versions:
    """Of the given documents, or else of all that the project's filter lets through."""
    known = catalogue.layers(db, judged=True)
    layers = [known[name] for name in names]
    hidden = documents.hidden(db) if among is None else set()
    by_document: Versions = defaultdict(dict)
    for layer in layers:
        left_out = hidden | _targeted(db, layer, latest)
        for document, reading in _readings(db, layer, among, latest).items():
            if document not in left_out:
                by_document[document][layer.name] = reading
    return dict(by_document)


def _readings(
    db: Connection, layer: Layer, among: Sequence[int] | None, latest: Latest
) -> dict[int, int]:
    if isinstance(latest, AsOf):
        return recodings.as_of(db, layer, latest.imported, among)
    read = readings.current_by_pk(db, layer.pk, among)
    earlier = {} if latest else recodings.before_correction(db, layer)
    return {pk: earlier.get(pk, reading) for pk, reading in read.items()} if earlier else read


def _targeted(db: Connection, layer: Layer, latest: Latest) -> set[int]:
    """The documents whose reading by this layer is left out."""
    if isinstance(latest, AsOf):
        return batches.targeted(db, layer, latest.imported)
    return set() if latest else batches.targeted(db, layer)


def set_apart(db: Connection, names: Sequence[str], latest: Latest = False) -> Versions:
    """The baseline of the targeted documents that two or more of these layers read."""
    known = catalogue.layers(db, judged=True)
    targeted = {name: _targeted(db, known[name], latest) for name in names}
    if not (pks := set[int]().union(*targeted.values())):
        return {}
    shown = sorted(pks - documents.hidden(db))
    read = {name: _readings(db, known[name], shown, False) for name in names}
    every = {pk: {name: own[pk] for name, own in read.items() if pk in own} for pk in shown}
    return {
        pk: by for pk, by in every.items() if len(by) > 1 and any(pk in targeted[n] for n in by)
    }


def are_current(db: Connection, names: Sequence[str], latest: Latest) -> bool:
    """Whether the documents that two of these layers read are just as `latest=True` has them."""
    if latest is not False:
        return latest is True
    known = catalogue.layers(db, judged=True)
    corrected = any(recodings.before_correction(db, known[name]) for name in names)
    return not (corrected or set_apart(db, names))


def read_twice(db: Connection, names: Sequence[str], latest: Latest) -> Versions:
    """In the order of the documents' ids, so that the order of imports plays no part."""
    read = versions(db, names, latest=latest)
    return {pk: read[pk] for pk in documents.in_order(db) if len(read.get(pk, ())) > 1}


def patients_of(db: Connection, read: Versions) -> list[str]:
    patients = documents.patients(db)
    return [patients.get(pk, "") for pk in read]


def coded_in(
    path: Path, wanted: Versions, step: str = "", progress: Progress = silent
) -> Iterator[tuple[Document, dict[str, tuple[Span, ...]]]]:
    """Each of these documents in turn, with each layer's spans."""
    for pks in chunks(list(wanted), step, progress):
        with connection.reading(path) as db:
            loaded = load_versions(db, {pk: wanted[pk] for pk in pks})
        for stored, read in loaded:
            yield stored.document, {layer: reading.spans for layer, reading in read.items()}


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
