"""Readings. Each is one immutable row, since its spans are only ever wanted together."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from typing import Any

from doubleread.corpus.model import Layer, Reading, Span
from doubleread.store import catalogue
from doubleread.store.connection import Connection, rows_in

# True of a decision in the review of the project's coders, and not of one on a pair's labels.
OF_CODERS = """NOT EXISTS (SELECT 1 FROM json_each(decision.options) AS option
    JOIN layer ON layer.pk = option.key WHERE layer.kind = 'judged')"""
NOT_UNDONE = """decision.status != 'undone' AND NOT EXISTS (SELECT 1 FROM decision undoing
    WHERE undoing.supersedes = decision.pk AND undoing.status = 'undone')"""


def current(db: Connection, layer: Layer) -> dict[int, int]:
    """The layer's reading of each document, both by pk."""
    query = "SELECT document, pk FROM reading WHERE layer = ? AND superseded_by IS NULL"
    return dict(db.execute(query, [layer.pk]))


def current_of(db: Connection, layer: Layer, documents: Iterable[int]) -> dict[int, int]:
    return current_by_pk(db, layer.pk, documents)


def current_by_pk(db: Connection, layer: int, documents: Iterable[int]) -> dict[int, int]:
    query = """SELECT document, pk FROM reading
        WHERE layer = ? AND superseded_by IS NULL AND document IN ({})"""
    return dict(rows_in(db, query, documents, [layer]))


def before_correction(db: Connection, layer: Layer) -> dict[int, int]:
    """For each document that the coder changed once it was under review, the version before."""
    query = """SELECT document, (
            SELECT max(pk) FROM reading earlier WHERE earlier.document = reading.document
            AND earlier.layer = reading.layer AND NOT earlier.correction
        ) FROM reading WHERE layer = ? AND correction AND superseded_by IS NULL"""
    return dict(db.execute(query, [layer.pk]))


def load(db: Connection, pks: Iterable[int]) -> dict[int, Reading]:
    """As they count: without the concepts that are left out, and with merged ones as one."""
    return _load(db, pks, catalogue.concept_names(db))


def load_as_stored(db: Connection, pks: Iterable[int]) -> dict[int, Reading]:
    """As they were imported: each span has its own concept, even one that is merged or left out."""
    return {
        pk: Reading(tuple(dict.fromkeys(reading.spans)), reading.labels)
        for pk, reading in _load(db, pks, catalogue.stored_concept_names(db)).items()
    }


def stored_spans(
    db: Connection, pks: Iterable[int], concepts: Mapping[int, str]
) -> dict[int, tuple[Span, ...]]:
    rows = rows_in(db, "SELECT pk, spans FROM reading WHERE pk IN ({})", pks)
    return {pk: decode_bare(json.loads(spans), concepts) for pk, spans in rows}


def as_counted(reading: Reading, hidden: Mapping[str, str | None]) -> Reading:
    """What `load` will make of it, given `catalogue.hidden_concepts`."""
    if not any(span.concept in hidden for span in reading.spans):
        return reading
    spans = (
        replace(span, concept=concept)
        for span in reading.spans
        if (concept := hidden.get(span.concept, span.concept))
    )
    return replace(reading, spans=tuple(sorted(spans)))


def _load(db: Connection, pks: Iterable[int], names: Mapping[int, str]) -> dict[int, Reading]:
    rows = rows_in(db, "SELECT pk, spans, labels FROM reading WHERE pk IN ({})", pks)
    return {
        pk: Reading(decode_spans(json.loads(spans), names), tuple(json.loads(labels)))
        for pk, spans, labels in rows
    }


def add(
    db: Connection, layer: Layer, readings: Mapping[int, Reading], imported: int | None
) -> None:
    """Make these the layer's readings of their documents. Those they supersede stay."""
    concepts, hidden = catalogue.stored_concept_pks(db), catalogue.hidden_concepts(db)
    earlier = current_of(db, layer, readings)
    old = load(db, earlier.values())
    db.executemany(
        "UPDATE reading SET superseded_by = ? WHERE pk = ?", ((imported, pk) for pk in old)
    )
    db.executemany(
        """INSERT INTO reading (layer, document, import, labels, spans)
        VALUES (?, ?, ?, ?, ?)""",
        (
            (layer.pk, document, imported, *_encoded(new, concepts))
            for document, new in sorted(readings.items())
        ),
    )
    if earlier and layer.kind == "coder":
        mark_corrections(db, layer.pk)
    _mark_lagging(db, layer, readings)
    _recount(db, layer, [as_counted(new, hidden) for new in readings.values()], old.values())


def mark_corrections(db: Connection, layer: int) -> None:
    """A document is reviewed from a person's first decision on it, or a rule's that stands."""
    db.execute(
        f"""UPDATE reading SET correction = 1 WHERE layer = ? AND NOT correction
        AND document IN (SELECT document FROM decision)
        AND EXISTS (SELECT 1 FROM reading earlier WHERE earlier.document = reading.document
            AND earlier.layer = reading.layer AND earlier.pk < reading.pk)
        AND EXISTS (SELECT 1 FROM decision JOIN action ON action.pk = decision.action
            WHERE {OF_CODERS} AND decision.document = reading.document
            AND after_import < reading.import
            AND kind != 'undo' AND (rule = '' OR {NOT_UNDONE}))""",
        [layer],
    )


def coders_under_review(db: Connection) -> bool:
    query = f"SELECT 1 FROM decision WHERE {NOT_UNDONE} AND {OF_CODERS}"
    return db.execute(query).fetchone() is not None


def contents(db: Connection, pks: Iterable[int]) -> list[tuple[int, str]]:
    return sorted(rows_in(db, "SELECT document, spans FROM reading WHERE pk IN ({})", pks))


def discard(db: Connection, layer: Layer, documents: Iterable[int]) -> None:
    """Delete the current readings of these documents."""
    held = current_of(db, layer, documents)
    old = load(db, held.values())
    db.executemany("DELETE FROM reading WHERE pk = ?", ([pk] for pk in old))
    _mark_lagging(db, layer, held)
    _recount(db, layer, [], old.values())


def encode_spans(spans: Iterable[Span], concepts: Mapping[str, int]) -> list[Any]:
    return [[concepts[span.concept], span.fragments, span.attributes, span.note] for span in spans]


def decode_spans(rows: Iterable[Any], names: Mapping[int, str]) -> tuple[Span, ...]:
    spans = (
        Span(tuple(map(tuple, fragments)), names[concept], tuple(map(tuple, attributes)), note)
        for concept, fragments, attributes, note in rows
        if concept in names
    )
    return tuple(sorted(spans))


def decode_bare(rows: Iterable[Any], names: Mapping[int, str]) -> tuple[Span, ...]:
    """Without their notes, and in the stored order."""
    return tuple(
        Span(tuple(map(tuple, fragments)), names[concept], tuple(map(tuple, attributes)))
        for concept, fragments, attributes, _ in rows
    )


def count_derived(db: Connection, layer: Layer, growth: Mapping[str, int]) -> None:
    if layer.kind in ("derived", "judged"):
        query = """INSERT INTO derived_spans SELECT pk, ? FROM concept WHERE name = ?
            ON CONFLICT (concept) DO UPDATE SET spans = spans + excluded.spans"""
        db.executemany(query, ((change, name) for name, change in growth.items()))


def only_derived(db: Connection) -> set[int]:
    """The concepts that are in use only because of snapping or labelling."""
    query = """SELECT pk FROM concept JOIN derived_spans ON concept = pk
        WHERE NOT declared AND derived_spans.spans = concept.spans"""
    return {pk for (pk,) in db.execute(query)}


def _mark_lagging(db: Connection, layer: Layer, documents: Iterable[int]) -> None:
    if layer.kind in ("coder", "judged"):
        query = """INSERT OR IGNORE INTO standing_lagging
            SELECT document FROM decision WHERE document = ? LIMIT 1"""
        db.executemany(query, ([pk] for pk in documents))


def _encoded(reading: Reading, concepts: Mapping[str, int]) -> tuple[str, str]:
    spans = json.dumps(encode_spans(reading.spans, concepts), separators=(",", ":"))
    return json.dumps(reading.labels), spans


def _recount(
    db: Connection, layer: Layer, came: Collection[Reading], went: Collection[Reading]
) -> None:
    if layer.name not in catalogue.layers(db, judged=True):
        return  # it is left out, and is counted afresh when it comes back
    growth = Counter(span.concept for new in came for span in new.spans)
    growth.subtract(span.concept for gone in went for span in gone.spans)
    db.executemany(
        "UPDATE concept SET spans = spans + ? WHERE name = ?",
        ((change, name) for name, change in growth.items()),
    )
    count_derived(db, layer, growth)
    db.execute(
        """UPDATE layer SET revision = revision + 1, documents = documents + ?, spans = spans + ?
        WHERE pk = ?""",
        [len(came) - len(went), growth.total(), layer.pk],
    )
