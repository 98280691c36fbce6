"""Documents, and the tags cached for them."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from doubleread.corpus.model import Document
from doubleread.store.connection import Connection, rows_in

_COLUMNS = "pk, key, id, text, fields"


@dataclass(frozen=True, slots=True)
class StoredDocument:
    pk: int
    key: str
    document: Document


def count(db: Connection) -> int:
    return int(db.execute("SELECT count(*) FROM document").fetchone()[0])


def hidden(db: Connection) -> set[int]:
    """Those that are excluded, or outside the project's filter."""
    return {pk for (pk,) in db.execute("SELECT pk FROM document WHERE hidden")}


def by_id(db: Connection, ids: Iterable[str]) -> dict[str, StoredDocument]:
    rows = rows_in(db, f"SELECT {_COLUMNS} FROM document WHERE id IN ({{}})", ids)
    return {stored.document.id: stored for stored in map(_stored, rows)}


def by_pk(db: Connection, pks: Iterable[int]) -> dict[int, StoredDocument]:
    rows = rows_in(db, f"SELECT {_COLUMNS} FROM document WHERE pk IN ({{}})", pks)
    return {stored.pk: stored for stored in map(_stored, rows)}


def pks(db: Connection, ids: Iterable[str]) -> dict[str, int]:
    return dict(rows_in(db, "SELECT id, pk FROM document WHERE id IN ({})", ids))


def add(db: Connection, documents: Iterable[Document]) -> None:
    """They belong to the latest import."""
    db.executemany(
        """INSERT INTO document (key, id, text, fields, import)
        VALUES (?, ?, ?, ?, (SELECT max(pk) FROM import))""",
        ((_key(new), new.id, new.text, json.dumps(dict(new.fields))) for new in documents),
    )


def set_fields(db: Connection, documents: Iterable[Document]) -> None:
    db.executemany(
        "UPDATE document SET fields = ? WHERE id = ?",
        ((json.dumps(dict(document.fields)), document.id) for document in documents),
    )


def containing(db: Connection, words: str) -> set[int]:
    """The documents whose id or text holds these words, in upper or lower case."""
    if words.isascii():
        # LIKE is several times faster, but knows the case of ASCII letters only.
        escaped = words.replace("!", "!!").replace("%", "!%").replace("_", "!_")
        query = "SELECT pk FROM document WHERE id LIKE :p ESCAPE '!' OR text LIKE :p ESCAPE '!'"
        return {pk for (pk,) in db.execute(query, {"p": f"%{escaped}%"})}
    wanted = words.lower()
    rows = db.execute("SELECT pk, id, text FROM document")
    return {pk for pk, name, text in rows if wanted in name.lower() or wanted in text.lower()}


def parts_of_speech(db: Connection, tagger: str, documents: Iterable[int]) -> dict[int, list[str]]:
    query = "SELECT document, tags FROM part_of_speech WHERE tagger = ? AND document IN ({})"
    return {pk: tags.split() for pk, tags in rows_in(db, query, documents, [tagger])}


def cache_parts_of_speech(db: Connection, tagger: str, tags: Mapping[int, list[str]]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO part_of_speech VALUES (?, ?, ?)",
        ((tagger, pk, " ".join(found)) for pk, found in tags.items()),
    )


def _key(document: Document) -> str:
    return hashlib.sha256(document.id.encode()).hexdigest()[:16]


def _stored(row: tuple[int, str, str, str, str]) -> StoredDocument:
    pk, key, name, text, fields = row
    return StoredDocument(pk, key, Document(name, text, json.loads(fields)))
