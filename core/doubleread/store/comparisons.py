"""The cache of what comparing some layers gave: each document's disputes and phrases."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from doubleread.store.connection import Connection, insert_rows, rows_in

# What a dispute is about: a concept's pk, or the name of a question or a type of relation.
Subject = int | str


@dataclass(frozen=True, slots=True)
class DisputeRow:
    id: str
    kind: str
    subjects: Sequence[Subject]
    group: int


# The key of its words, its concept, its dispute (None if it is agreed), its start and its end.
Phrase = tuple[int, int, str | None, int, int]


@dataclass(frozen=True, slots=True)
class Compared:
    document: int
    disputes: Sequence[DisputeRow]
    phrases: Sequence[Phrase]


def forget(db: Connection, comparison: int, documents: Iterable[int]) -> None:
    query = "SELECT comparison, document FROM compared WHERE comparison = ? AND document IN ({})"
    keys = list(rows_in(db, query, documents, [comparison]))
    for table in ("counted", "dispute", "phrase"):
        db.executemany(f"DELETE FROM {table} WHERE comparison = ? AND document = ?", keys)


def save(db: Connection, comparison: int, results: Sequence[Compared]) -> None:
    disputes = (
        (comparison, r.document, i, row.id, row.kind, _listed(row.subjects), row.group)
        for r in results
        for i, row in enumerate(r.disputes)
    )
    phrases = (
        (comparison, r.document, i, *row) for r in results for i, row in enumerate(r.phrases)
    )
    insert_rows(db, "dispute", disputes)
    insert_rows(db, "phrase", phrases)


def phrase_counts(db: Connection, comparison: int, words: int) -> list[tuple[int, int, int]]:
    """For each concept, how often the phrase was agreed and how often disputed."""
    query = """SELECT concept, count(*) - count(dispute), count(dispute) FROM phrase
        INDEXED BY phrase_words WHERE comparison = ? AND words = ? GROUP BY concept"""
    return db.execute(query, [comparison, words]).fetchall()


def settled_phrases(db: Connection, comparison: int, words: int) -> list[tuple[int, str, int, int]]:
    """The concept, dispute, start and end of the phrase wherever a dispute over it is settled."""
    query = """SELECT concept, dispute, start, stop FROM phrase INDEXED BY phrase_words
        CROSS JOIN standing ON place = dispute AND status = 'settled'
        WHERE comparison = ? AND words = ?"""
    return db.execute(query, [comparison, words]).fetchall()


def documents(db: Connection, comparison: int) -> dict[int, str]:
    """The compared documents' ids by pk, in the order of the ids."""
    query = """SELECT pk, id
        FROM document CROSS JOIN compared ON comparison = ? AND document = pk ORDER BY id"""
    return dict(db.execute(query, [comparison]))


def dispute_ids(db: Connection, comparison: int) -> set[str]:
    return {
        key for (key,) in db.execute("SELECT id FROM dispute WHERE comparison = ?", [comparison])
    }


def tally(
    db: Connection,
    comparison: int,
    by: Literal["document", "kind"],
    ids: Collection[str] | None,
    subjects: Collection[Subject] | None,
    kinds: Collection[str] | None,
) -> Counter[Any]:
    """How many disputes each document has, or each kind. None lets all pass."""
    where, values = matching(subjects, kinds)
    if ids is None:
        query = f"SELECT {by}, count(*) FROM dispute WHERE comparison = ? {where} GROUP BY {by}"
        return Counter(dict(db.execute(query, [comparison, *values])))
    query = f"""SELECT {by} FROM dispute INDEXED BY dispute_id
        WHERE comparison = ? {where} AND id IN ({{}})"""
    return Counter(value for (value,) in rows_in(db, query, ids, [comparison, *values]))


def disputed_phrases(
    db: Connection, comparison: int, documents: Iterable[int]
) -> Iterable[tuple[int, str, int, int, int]]:
    """Each disputed span's document, dispute, key of its words, start and end."""
    query = """SELECT document, dispute, words, start, stop FROM phrase
        WHERE comparison = ? AND dispute NOT NULL AND document IN ({})"""
    return rows_in(db, query, documents, [comparison])


def document_of(db: Connection, comparison: int, dispute: str) -> str | None:
    query = """SELECT document.id FROM dispute INDEXED BY dispute_id JOIN document ON pk = document
        WHERE dispute.id = ? AND comparison = ?"""
    row = db.execute(query, [dispute, comparison]).fetchone()
    return None if row is None else str(row[0])


def matching(
    subjects: Collection[Subject] | None, kinds: Collection[str] | None
) -> tuple[str, list[str]]:
    """Further conditions on the dispute table, and their values. None lets all pass."""
    where, values = "", []
    if subjects is not None:
        where += f" AND ({' OR '.join(['instr(concepts, ?)'] * len(subjects)) or '0'})"
        values += [_listed([subject]) for subject in subjects]
    if kinds is not None:
        where += f" AND kind IN ({','.join('?' * len(kinds))})"
        values += map(str, kinds)
    return where, values


def _listed(subjects: Sequence[Subject]) -> str:
    """A name is written so that it holds no comma, and is taken for no number."""
    written = (f"x{s.encode().hex()}" if isinstance(s, str) else str(s) for s in subjects)
    return f",{','.join(written)},"
