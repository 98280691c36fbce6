"""The cache of each document's counts, and the quickest way to what they are made from."""

from collections.abc import Iterable, Sequence

import msgspec

from doubleread.corpus.model import NumberedMention
from doubleread.store import catalogue
from doubleread.store.connection import Connection, insert_rows, rows_in

# The document's pk, its tokens and characters, and its packed rows.
DocumentCounts = tuple[int, int, int, bytes]
_mentions_from = msgspec.json.Decoder(set[NumberedMention]).decode


def save(db: Connection, comparison: int, counts: Iterable[DocumentCounts]) -> None:
    insert_rows(db, "counted", ((comparison, *document) for document in counts))


def load(db: Connection, comparison: int) -> list[DocumentCounts]:
    """In the order of the documents' ids."""
    query = """SELECT pk, tokens, characters, counts
        FROM document CROSS JOIN counted ON comparison = ? AND document = pk ORDER BY id"""
    return db.execute(query, [comparison]).fetchall()


def documents_read(db: Connection, layers: Sequence[int], readers: int) -> int:
    """How many of the documents that pass the filter have at least so many of these readers."""
    query = f"""SELECT count(*) FROM (SELECT 1 FROM reading
        WHERE layer IN ({",".join("?" * len(layers))}) AND superseded_by IS NULL
        AND document NOT IN (SELECT pk FROM document WHERE hidden)
        GROUP BY document HAVING count(*) >= ?)"""
    return int(db.execute(query, [*layers, readers]).fetchone()[0])


def texts(db: Connection, documents: Iterable[int]) -> dict[int, str]:
    return dict(rows_in(db, "SELECT pk, text FROM document WHERE pk IN ({})", documents))


def mentions(db: Connection, readings: Iterable[int]) -> dict[int, set[NumberedMention]]:
    """Under the pks that their concepts count as. It is much quicker than making spans of them."""
    rows = rows_in(db, "SELECT pk, spans FROM reading WHERE pk IN ({})", readings)
    stored = {pk: _mentions_from(spans) for pk, spans in rows}
    if not catalogue.concept_changes(db):
        return stored
    pks = catalogue.concept_pks(db)
    shown = {pk: pks[name] for pk, name in catalogue.concept_names(db).items()}
    return {
        pk: {NumberedMention(shown[m.concept], m.fragments) for m in own if m.concept in shown}
        for pk, own in stored.items()
    }
