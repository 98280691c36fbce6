"""Documents, and the tags cached for them."""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from functools import cache

from msgspec import Struct

from doubleread.corpus.folds import patient_of
from doubleread.corpus.model import Document, Layer
from doubleread.store import catalogue, revisions
from doubleread.store.connection import Connection, insert_rows, rows_in

# Settings: by field, the values of which a document must have one, and those that exclude it.
KEPT, EXCLUDED = "document filter", "document filter without"
_COLUMNS = "pk, key, id, text, fields"


class StoredDocument(Struct, frozen=True):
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


def read_by(db: Connection, layer: Layer, only_empty: bool = False) -> set[str]:
    query = """SELECT id FROM reading JOIN document ON document = document.pk
        WHERE layer = ? AND superseded_by IS NULL AND (NOT ? OR spans = '[]')"""
    return {name for (name,) in db.execute(query, [layer.pk, only_empty])}


def imported_with(db: Connection, pks: Iterable[int]) -> list[str]:
    """The ids of all the documents that came in the same imports as these."""
    imports = {pk for (pk,) in rows_in(db, "SELECT import FROM document WHERE pk IN ({})", pks)}
    return [
        name for (name,) in rows_in(db, "SELECT id FROM document WHERE import IN ({})", imports)
    ]


def in_order(db: Connection) -> list[int]:
    """All pks, in the order of the ids."""
    return [pk for (pk,) in db.execute("SELECT pk FROM document ORDER BY id")]


def shown_ids(db: Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT id FROM document WHERE NOT hidden ORDER BY id")]


def all_fields(db: Connection) -> dict[int, Mapping[str, str]]:
    parsed = cache(json.loads)
    return {pk: parsed(fields) for pk, fields in db.execute("SELECT pk, fields FROM document")}


def texts(db: Connection) -> Iterator[str]:
    """Whatever the filter."""
    return (text for (text,) in db.execute("SELECT text FROM document"))


def patients(db: Connection) -> dict[int, str]:
    """Of the documents that have one."""
    query = """SELECT pk, fields FROM document WHERE fields LIKE '%"patient"%'"""
    return {pk: patient_of(json.loads(fields)) for pk, fields in db.execute(query)}


def add(db: Connection, documents: Iterable[Document]) -> None:
    """They belong to the latest import."""
    imported = catalogue.last_import(db) or None
    rows = ((_key(new), new.id, new.text, json.dumps(new.fields), imported) for new in documents)
    insert_rows(db, "document (key, id, text, fields, import)", rows)


def set_fields(db: Connection, documents: Iterable[Document]) -> None:
    """On behalf of the latest import."""
    keep = """INSERT INTO replaced (import, what, name, earlier)
        SELECT (SELECT max(pk) FROM import), 'fields', id, fields FROM document WHERE id = ?"""
    for document in documents:
        db.execute(keep, [document.id])
        fields = json.dumps(dict(document.fields))
        db.execute("UPDATE document SET fields = ? WHERE id = ?", [fields, document.id])


def set_texts(db: Connection, documents: Iterable[Document]) -> None:
    """Of documents that had none, on behalf of the latest import."""
    keep = """INSERT INTO replaced (import, what, name, earlier)
        VALUES ((SELECT max(pk) FROM import), 'text', ?, '')"""
    texts = {document.id: document.text for document in documents}
    db.executemany(keep, ([name] for name in texts))
    _change_texts(db, texts)


def remove_texts(db: Connection, imported: int) -> set[str]:
    """Those that this import gave, unless a decision or a candidate may lie on them by now."""
    query = """SELECT id FROM replaced JOIN document ON id = name
        WHERE replaced.import = ? AND what = 'text'
        AND pk NOT IN (SELECT document FROM decision)
        AND pk NOT IN (SELECT document FROM document_revision WHERE part = 'candidates')"""
    emptied = {name for (name,) in db.execute(query, [imported])}
    _change_texts(db, dict.fromkeys(emptied, ""))
    return emptied


def _change_texts(db: Connection, texts: Mapping[str, str]) -> None:
    changed = list(pks(db, texts).values())
    query = "UPDATE document SET text = ? WHERE id = ?"
    db.executemany(query, ((text, name) for name, text in texts.items()))
    db.executemany("DELETE FROM part_of_speech WHERE document = ?", ([pk] for pk in changed))
    revisions.revise_documents(db, "concepts", changed)
    readers = "SELECT DISTINCT layer FROM reading WHERE document IN ({})"
    for (layer,) in set(rows_in(db, readers, changed)):
        revisions.revise_layer(db, layer, {})


def last_import_of_fields(db: Connection) -> int:
    """The latest that changed the fields of documents which were there already, and stands."""
    query = """SELECT import FROM replaced CROSS JOIN import ON import.pk = replaced.import
        WHERE what = 'fields' AND undone IS NULL ORDER BY replaced.rowid DESC LIMIT 1"""
    return int((db.execute(query).fetchone() or [0])[0])


def field_filter(db: Connection, setting: str) -> dict[str, list[str]]:
    """The empty value stands for a document without the field."""
    values: dict[str, list[str]] = json.loads(catalogue.setting(db, setting) or "{}")
    return values


def apply_filter(db: Connection) -> None:
    """Hide the documents that the filter keeps out. That changes the layers that read them."""
    wanted, unwanted = field_filter(db, KEPT).items(), field_filter(db, EXCLUDED).items()

    @cache
    def outside(stored: str) -> bool:
        fields = json.loads(stored)
        kept = all(fields.get(name, "") in values for name, values in wanted)
        return not kept or any(fields.get(name, "") in values for name, values in unwanted)

    query = "SELECT pk, fields, excluded, hidden FROM document WHERE ? OR excluded OR hidden"
    rows = db.execute(query, [bool(wanted or unwanted)])
    flipped = [
        [pk] for pk, fields, excluded, was in rows if bool(excluded or outside(fields)) != was
    ]
    db.executemany("UPDATE document SET hidden = NOT hidden WHERE pk = ?", flipped)
    readers = "SELECT DISTINCT layer FROM reading WHERE document IN ({})"
    for (layer,) in set(rows_in(db, readers, (pk for (pk,) in flipped))):
        revisions.revise_layer(db, layer, {})


def containing(db: Connection, words: str) -> set[str]:
    """The ids of the documents whose id or text holds these words, in upper or lower case."""
    db.execute("PRAGMA cache_size = -2000")  # each page is read once, so keeping it only costs
    if words.isascii():
        # LIKE is several times faster, but knows the case of ASCII letters only.
        escaped = words.replace("!", "!!").replace("%", "!%").replace("_", "!_")
        query = "SELECT id FROM document WHERE id LIKE :p ESCAPE '!' OR text LIKE :p ESCAPE '!'"
        return {name for (name,) in db.execute(query, {"p": f"%{escaped}%"})}
    wanted = words.lower()
    rows = db.execute("SELECT id, text FROM document")
    return {name for name, text in rows if wanted in name.lower() or wanted in text.lower()}


def parts_of_speech(db: Connection, tagger: str, documents: Iterable[int]) -> dict[int, list[str]]:
    query = "SELECT document, tags FROM part_of_speech WHERE tagger = ? AND document IN ({})"
    return {pk: tags.split() for pk, tags in rows_in(db, query, documents, [tagger])}


def cache_parts_of_speech(db: Connection, tagger: str, tags: Mapping[int, list[str]]) -> None:
    db.executemany(
        "INSERT OR REPLACE INTO part_of_speech VALUES (?, ?, ?)",
        ((tagger, pk, " ".join(own_tags)) for pk, own_tags in tags.items()),
    )


def _key(document: Document) -> str:
    return hashlib.sha256(document.id.encode()).hexdigest()[:16]


def _stored(row: tuple[int, str, str, str, str]) -> StoredDocument:
    pk, key, name, text, fields = row
    return StoredDocument(pk, key, Document(name, text, json.loads(fields)))


def every(db: Connection) -> dict[str, Document]:
    """By id, whatever the filter."""
    loaded = by_pk(db, [pk for (pk,) in db.execute("SELECT pk FROM document ORDER BY pk")])
    return {stored.document.id: stored.document for stored in loaded.values()}
