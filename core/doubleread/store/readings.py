"""Readings. Each is one immutable row, since its spans are only ever wanted together."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping

from doubleread.corpus.model import Layer, Reading, Span
from doubleread.store import catalogue
from doubleread.store.connection import Connection, rows_in


def current(db: Connection, layer: Layer) -> dict[int, int]:
    """The layer's reading of each document, both by pk."""
    query = "SELECT document, pk FROM reading WHERE layer = ? AND superseded_by IS NULL"
    return dict(db.execute(query, [layer.pk]))


def current_of(db: Connection, layer: Layer, documents: Iterable[int]) -> dict[int, int]:
    query = """SELECT document, pk FROM reading
        WHERE layer = ? AND superseded_by IS NULL AND document IN ({})"""
    return dict(rows_in(db, query, documents, [layer.pk]))


def load(db: Connection, pks: Iterable[int]) -> dict[int, Reading]:
    names = {concept.pk: concept.name for concept in catalogue.concepts(db)}
    rows = rows_in(db, "SELECT pk, spans, labels FROM reading WHERE pk IN ({})", pks)
    return {
        pk: Reading(decode_spans(spans, names), tuple(json.loads(labels)))
        for pk, spans, labels in rows
    }


def add(db: Connection, layer: Layer, readings: Mapping[int, Reading], imported: int) -> None:
    """Make these the layer's readings of their documents. Those they supersede stay."""
    concepts = {concept.name: concept.pk for concept in catalogue.concepts(db)}
    old = load(db, current_of(db, layer, readings).values())
    db.executemany(
        "UPDATE reading SET superseded_by = ? WHERE pk = ?", ((imported, pk) for pk in old)
    )
    db.executemany(
        "INSERT INTO reading (layer, document, import, labels, spans) VALUES (?, ?, ?, ?, ?)",
        (
            (
                layer.pk,
                document,
                imported,
                json.dumps(new.labels),
                encode_spans(new.spans, concepts),
            )
            for document, new in sorted(readings.items())
        ),
    )
    growth = Counter(span.concept for new in readings.values() for span in new.spans)
    growth.subtract(span.concept for gone in old.values() for span in gone.spans)
    db.executemany(
        "UPDATE concept SET spans = spans + ? WHERE name = ?",
        ((change, name) for name, change in growth.items()),
    )
    db.execute(
        """UPDATE layer SET revision = revision + 1, documents = documents + ?, spans = spans + ?
        WHERE pk = ?""",
        [len(readings) - len(old), growth.total(), layer.pk],
    )


def encode_spans(spans: Iterable[Span], concepts: Mapping[str, int]) -> str:
    rows = [[concepts[span.concept], span.fragments, span.attributes, span.note] for span in spans]
    return json.dumps(rows, separators=(",", ":"))


def decode_spans(encoded: str, names: Mapping[int, str]) -> tuple[Span, ...]:
    spans = (
        Span(tuple(map(tuple, fragments)), names[concept], tuple(map(tuple, attributes)), note)
        for concept, fragments, attributes, note in json.loads(encoded)
    )
    return tuple(sorted(spans))
