"""Whether a project is sound: by SQLite's checks, by what its schema declares, and by our rules.

A new table is covered by declaring it well: its types, its REFERENCES, and `-- JSON` at the end
of a JSON column's line. No problem quotes a document.
"""

import json
import re
import sqlite3
import zlib
from collections import Counter
from collections.abc import Iterator
from contextlib import closing
from typing import Any

from doubleread.store import catalogue, schema
from doubleread.store.annotations import spans_of
from doubleread.store.file_access import Connection, migrate

_JSON_COLUMN = re.compile(r"^\s*(\w+) TEXT\b.*-- JSON\b", re.M)
_COMPRESSED = {
    "trial": ("totals", "counts", "predictions"),
    "checkpoint": ("counts", "predictions"),
}
_STORED_AS = {"INTEGER": "integer", "REAL": "real", "TEXT": "text", "BLOB": "blob"}
# What must not be there, and how many there are.
_Finding = tuple[str, int]


def problems(db: Connection) -> list[str]:
    """Each stage relies on those before it, so the first that finds something is the last."""
    if faults := _structure(db):
        return faults
    for stage in ([_schema], [_references, _values], [_spans] if is_current(db) else []):
        findings = (finding for check in stage for finding in check(db))
        if faults := [f"{what}: {count:,}." for what, count in findings if count]:
            return faults
    return []


def is_current(db: Connection) -> bool:
    """Our rules are written for the current tables. An older file meets them once upgraded."""
    return bool(db.execute("PRAGMA user_version").fetchone()[0] == len(schema.MIGRATIONS))


def _structure(db: Connection) -> list[str]:
    try:
        said = [line for (line,) in db.execute("PRAGMA integrity_check(10)")]
    except sqlite3.DatabaseError as error:
        said = [str(error)]
    return [] if said == ["ok"] else [f"SQLite says: {' '.join(line.split())}" for line in said]


def _schema(db: Connection) -> Iterator[_Finding]:
    query = """SELECT type || ' ' || name, NULL FROM sqlite_master
        UNION ALL SELECT 'column ' || m.name || '.' || c.name, c.type
        FROM sqlite_master m, pragma_table_info(m.name) c WHERE m.type = 'table'"""
    with closing(sqlite3.connect(":memory:")) as new:
        migrate(new, 0, db.execute("PRAGMA user_version").fetchone()[0])
        missing = set(new.execute(query)) - set(db.execute(query))
    names = ", ".join(sorted((name for name, _ in missing), reverse=True)[:3])
    yield f"Parts of the schema that are missing, such as {names}", len(missing)


def _references(db: Connection) -> Iterator[_Finding]:
    orphans = Counter((row[0], row[2]) for row in db.execute("PRAGMA foreign_key_check"))
    for (table, parent), count in sorted(orphans.items()):
        yield f"Rows of “{table}” whose “{parent}” is missing", count


def _values(db: Connection) -> Iterator[_Finding]:
    tables = "SELECT name, sql FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite_%'"
    for table, definition in db.execute(tables).fetchall():
        json_columns = _JSON_COLUMN.findall(definition)
        columns = db.execute("SELECT name, type FROM pragma_table_info(?)", [table]).fetchall()
        for column, declared in columns:
            name, rows = _quoted(column), f"FROM {_quoted(table)} WHERE {_quoted(column)} NOT NULL"
            sound = f"typeof({name}) = '{_STORED_AS[declared]}'" if declared in _STORED_AS else "1"
            if column in json_columns:
                sound += f" AND json_valid({name})"
            bad = db.execute(f"SELECT count(*) {rows} AND NOT ({sound})").fetchone()[0]
            compressed = column in _COMPRESSED.get(table, ())
            if not bad and (compressed or declared == "TEXT"):
                values = db.execute(f"SELECT CAST({name} AS BLOB) {rows}")
                bad = sum(not _unpacks(value, compressed) for (value,) in values)
            yield f"Values of {table}.{column} that cannot be read", bad


def _quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def _unpacks(value: bytes, compressed: bool) -> bool:
    try:
        (zlib.decompress if compressed else bytes.decode)(value)
    except (zlib.error, UnicodeDecodeError):
        return False
    return True


def _spans(db: Connection) -> Iterator[_Finding]:
    """Spans lie in their texts, and the counts that are kept of them are right."""
    # SQLite's own length() stops at a NUL character.
    lengths = {pk: len(text) for pk, text in db.execute("SELECT pk, text FROM document")}
    known = {pk for (pk,) in db.execute("SELECT pk FROM concept")}
    names, layers = catalogue.concept_names(db), catalogue.layers(db).values()
    bad, documents, spans = 0, Counter[int](), Counter[int]()
    query = "SELECT layer, document, superseded_by, spans FROM reading"
    for layer, document, superseded, stored in db.execute(query):
        rows = json.loads(stored)
        if not _fit(rows, lengths[document], known):
            bad += 1
        elif superseded is None:
            documents[layer] += 1
            spans[layer] += sum(span[0] in names for span in rows)
    yield "Readings with a span outside its text, or of no concept", bad
    wrong = [x for x in layers if (x.documents, x.spans) != (documents[x.pk], spans[x.pk])]
    yield "Layers that hold more or less than they have counted", 0 if bad else len(wrong)
    decided = db.execute("SELECT document, spans FROM decision")
    bad = sum(not _fit(spans_of(json.loads(stored)), lengths[pk], known) for pk, stored in decided)
    yield "Decisions with a span outside its text, or of no concept", bad


def _fit(spans: Any, length: int, concepts: set[int]) -> bool:
    try:
        return all(
            concept in concepts and parts and all(0 <= a < b <= length for a, b in parts)
            for concept, parts, _, _ in spans
        )
    except (TypeError, ValueError):
        return False
