"""The cache of each document's counts, and the quickest way to what they are made from."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from doubleread.corpus.model import Mention
from doubleread.store import catalogue
from doubleread.store.annotations import spans_from
from doubleread.store.connection import Connection, rows_in


class DocumentCounts(NamedTuple):
    document: int
    tokens: int
    characters: int
    rows: bytes


def save(db: Connection, comparison: int, counts: Iterable[DocumentCounts]) -> None:
    rows = ((comparison, *document) for document in counts)
    db.executemany("INSERT INTO counted VALUES (?, ?, ?, ?, ?)", rows)


def load(db: Connection, comparison: int) -> list[DocumentCounts]:
    """In the order of the documents' ids."""
    query = """SELECT pk, tokens, characters, counts
        FROM document CROSS JOIN counted ON comparison = ? AND document = pk ORDER BY id"""
    return list(map(DocumentCounts._make, db.execute(query, [comparison])))


def documents_read(db: Connection, layers: Sequence[int], readers: int) -> int:
    """How many of the documents that pass the filter have at least so many of these readers."""
    query = f"""SELECT count(*) FROM (SELECT 1 FROM reading
        WHERE layer IN ({",".join("?" * len(layers))}) AND superseded_by IS NULL
        AND document NOT IN (SELECT pk FROM document WHERE hidden)
        GROUP BY document HAVING count(*) >= ?)"""
    return int(db.execute(query, [*layers, readers]).fetchone()[0])


def texts(db: Connection, documents: Iterable[int]) -> dict[int, str]:
    return dict(rows_in(db, "SELECT pk, text FROM document WHERE pk IN ({})", documents))


def mentions(db: Connection, readings: Iterable[int]) -> dict[int, set[Mention]]:
    """Several times quicker than making whole spans of them."""
    names = catalogue.concept_names(db)
    return {
        pk: {(s.fragments, names[s.concept]) for s in spans_from(spans) if s.concept in names}
        for pk, spans in rows_in(db, "SELECT pk, spans FROM reading WHERE pk IN ({})", readings)
    }
