"""Readings. Each is one immutable row, since its spans are only ever wanted together."""

import json
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from doubleread.corpus.model import LABELS, Answer, Layer, Quote, Reading, Span, concepts_in
from doubleread.store import catalogue, revisions
from doubleread.store.annotations import (
    as_json,
    decode_answers,
    decode_bare,
    decode_quotes,
    decode_reading,
    encode_answers,
    encode_links,
    encode_quotes,
    encode_spans,
    separator,
    spans_from,
)
from doubleread.store.connection import Connection, insert_rows, rows_in
from doubleread.values import replace

# True of a decision in the review of the project's coders, and not of one on a pair's labels.
OF_CODERS = """NOT EXISTS (SELECT 1 FROM json_each(decision.options) AS option
    JOIN layer ON layer.pk = option.key WHERE layer.kind = 'judged')"""
NOT_UNDONE = """decision.status != 'undone' AND NOT EXISTS (SELECT 1 FROM decision undoing
    WHERE undoing.supersedes = decision.pk AND undoing.status = 'undone')"""
_RELATED = "json_array_length(links, '$.relations') + json_array_length(links, '$.events') > 0"


def current(db: Connection, layer: Layer) -> dict[int, int]:
    """The layer's reading of each document, both by pk."""
    return current_by_pk(db, layer.pk, None)


def current_of(db: Connection, layer: Layer, documents: Iterable[int]) -> dict[int, int]:
    return current_by_pk(db, layer.pk, documents)


def current_by_pk(db: Connection, layer: int, documents: Iterable[int] | None) -> dict[int, int]:
    query = "SELECT document, pk FROM reading WHERE layer = ? AND superseded_by IS NULL"
    if documents is None:
        return dict(db.execute(query, [layer]))
    return dict(rows_in(db, f"{query} AND document IN ({{}})", documents, [layer]))


def trained_on(db: Connection, layer: Layer) -> set[int]:
    """The documents that the model had learned from."""
    query = "SELECT document FROM reading WHERE layer = ? AND superseded_by IS NULL AND trained_on"
    return {document for (document,) in db.execute(query, [layer.pk])}


def unplaced(db: Connection, layer: Layer) -> dict[int, tuple[Quote, ...]]:
    """By document, the quotes that are nowhere in its text."""
    query = """SELECT document, unplaced FROM reading
        WHERE layer = ? AND superseded_by IS NULL AND unplaced != '[]'"""
    names = catalogue.concept_names(db)
    return {pk: decode_quotes(stored, names) for pk, stored in db.execute(query, [layer.pk])}


def load(
    db: Connection, pks: Iterable[int], names: Mapping[int, str] | None = None
) -> dict[int, Reading]:
    """As they count, unless `names` says what to call each stored concept.

    So they lack the concepts that are left out, and have merged ones as one.
    """
    names = catalogue.concept_names(db) if names is None else names
    return _load(db, pks, names, separator(db))


def load_as_stored(db: Connection, pks: Iterable[int]) -> dict[int, Reading]:
    """As they were imported: each span has its own concept, and each label is whole."""
    return {
        pk: replace(reading, spans=tuple(dict.fromkeys(reading.spans)))
        for pk, reading in _load(db, pks, catalogue.stored_concept_names(db), "").items()
    }


def _load(
    db: Connection, pks: Iterable[int], names: Mapping[int, str], split_at: str
) -> dict[int, Reading]:
    query = "SELECT pk, spans, labels, links, unplaced, trained_on FROM reading WHERE pk IN ({})"
    loaded = {}
    for pk, spans, labels, links, unplaced, trained_on in rows_in(db, query, pks):
        loaded[pk] = decode_reading(spans, labels, links, names, split_at)
        if unplaced != "[]" or trained_on:
            quotes = decode_quotes(unplaced, names)
            loaded[pk] = replace(loaded[pk], unplaced=quotes, trained_on=bool(trained_on))
    return loaded


def every_answer(db: Connection, split_at: str | None = None) -> Iterator[tuple[Answer, ...]]:
    """Those of each current reading of a coder or a reference."""
    query = """SELECT DISTINCT labels FROM reading INDEXED BY answered
        JOIN layer ON layer.pk = layer WHERE labels != '[]' AND superseded_by IS NULL
        AND kind IN ('coder', 'reference') AND NOT left_out"""
    split_at = separator(db) if split_at is None else split_at
    return (decode_answers(json.loads(labels), split_at) for (labels,) in db.execute(query))


def attributes_by_use(db: Connection) -> list[tuple[int, str, str]]:
    """The stored concept, attribute and value of the coders' current spans, the commonest first."""
    query = """SELECT json_extract(span.value, '$[0]'), json_extract(pair.value, '$[0]'),
        json_extract(pair.value, '$[1]') FROM reading JOIN layer ON layer.pk = layer,
        json_each(reading.spans) span, json_each(span.value, '$[2]') pair
        WHERE kind = 'coder' AND NOT left_out AND superseded_by IS NULL
        AND instr(reading.spans, '[["') GROUP BY 1, 2, 3 ORDER BY count(*) DESC, 3"""
    return db.execute(query).fetchall()


def linked_documents(db: Connection, among: Iterable[int] | None) -> set[int]:
    """Those in which some reading has, or had, relations, events or codes."""
    query = "SELECT document FROM reading WHERE links != '{}'"
    if among is None:
        return {pk for (pk,) in db.execute(query)}
    narrowed = query.replace("{}", "{{}}") + " AND document IN ({})"
    return {pk for (pk,) in rows_in(db, narrowed, among)}


def answered(db: Connection, layer: int) -> list[int]:
    """The layer's current readings that have answers."""
    query = """SELECT pk FROM reading INDEXED BY answered
        WHERE layer = ? AND labels != '[]' AND superseded_by IS NULL"""
    return [pk for (pk,) in db.execute(query, [layer])]


def answers(db: Connection, pks: Iterable[int]) -> dict[int, tuple[Answer, ...]]:
    """Of those among these readings that have any, without the cost of their spans."""
    split_at = separator(db)
    decoded = cache(lambda labels: decode_answers(json.loads(labels), split_at))
    rows = rows_in(db, "SELECT pk, labels FROM reading WHERE labels != '[]' AND pk IN ({})", pks)
    return {pk: decoded(labels) for pk, labels in rows}


def with_relations(db: Connection, pks: Iterable[int]) -> set[int]:
    query = f"SELECT pk FROM reading WHERE {_RELATED} AND pk IN ({{}})"
    return {pk for (pk,) in rows_in(db, query, pks)}


def has_relations(db: Connection) -> bool:
    query = f"""SELECT 1 FROM reading INDEXED BY linked JOIN layer ON layer.pk = layer
        WHERE links != '{{}}' AND superseded_by IS NULL AND NOT left_out AND {_RELATED}"""
    return db.execute(query).fetchone() is not None


def whole_labels(db: Connection) -> dict[Answer, Answer]:
    """For each answer that comes of splitting a label, that label."""
    if not (split_at := separator(db)):
        return {}
    query = """SELECT DISTINCT label.value FROM reading, json_each(labels) label
        WHERE labels != '[]' AND label.type = 'text' ORDER BY 1"""
    labels = [label for (label,) in db.execute(query)]
    return {decode_answers([label], split_at)[0]: Answer(LABELS, label) for label in labels}


def linked(db: Connection, layer: int) -> dict[int, int]:
    """As `current`, of the readings that have relations, events or codes."""
    query = """SELECT document, pk FROM reading INDEXED BY linked
        WHERE layer = ? AND links != '{}' AND superseded_by IS NULL"""
    return dict(db.execute(query, [layer]))


def stored_spans(
    db: Connection, pks: Iterable[int], concepts: Mapping[int, str]
) -> dict[int, tuple[Span, ...]]:
    rows = rows_in(db, "SELECT pk, spans FROM reading WHERE pk IN ({})", pks)
    return {pk: decode_bare(spans_from(spans), concepts) for pk, spans in rows}


def add(
    db: Connection, layer: Layer, readings: Mapping[int, Reading], imported: int | None
) -> None:
    """Make these the layer's readings of their documents. Those they supersede stay."""
    concepts, earlier = catalogue.stored_concept_pks(db), current_of(db, layer, readings).values()
    growth = Counter({concepts[name]: n for name, n in concepts_in(readings.values()).items()})
    growth.subtract(revisions.spans_by_concept(db, earlier).get(layer.pk, {}))
    db.executemany(
        "UPDATE reading SET superseded_by = ? WHERE pk = ?", ((imported, pk) for pk in earlier)
    )
    insert_rows(
        db,
        "reading (layer, document, import, labels, spans, links, unplaced, trained_on)",
        (
            (layer.pk, document, imported, *_encoded(new, concepts), int(new.trained_on))
            for document, new in sorted(readings.items())
        ),
    )
    if earlier and layer.kind == "coder":
        mark_corrections(db, layer.pk)
    revisions.revise_layer(db, layer.pk, growth)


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
    held = current_of(db, layer, documents).values()
    went = revisions.spans_by_concept(db, held).get(layer.pk, Counter())
    db.executemany("DELETE FROM reading WHERE pk = ?", ([pk] for pk in held))
    revisions.revise_layer(db, layer.pk, {concept: -spans for concept, spans in went.items()})


def rewrite(
    db: Connection, layer: Layer, documents: Iterable[int], wanted: Mapping[int, Reading]
) -> None:
    """Give a derived layer these readings of the documents, and no others. What is right stays."""
    held = current_of(db, layer, documents)
    stored = load(db, held.values())
    now = {document: stored[pk] for document, pk in held.items()}
    if gone := [document for document in now if wanted.get(document) != now[document]]:
        discard(db, layer, gone)
    if new := {pk: reading for pk, reading in wanted.items() if now.get(pk) != reading}:
        add(db, layer, new, None)


def _encoded(reading: Reading, concepts: Mapping[str, int]) -> tuple[str, str, str, str]:
    """Most readings have only spans."""
    return (
        as_json(encode_answers(reading.answers)) if reading.answers else "[]",
        as_json(encode_spans(reading.spans, concepts)),
        as_json(links) if (links := encode_links(reading)) else "{}",
        as_json(encode_quotes(reading.unplaced, concepts)) if reading.unplaced else "[]",
    )
