"""The stamps of what is cached for each document, and the stored figures.

Each cache is a row of `comparison`, the table from which the first ones hang.
"""

from collections.abc import Iterable, Mapping

from doubleread.store.connection import Connection, insert, insert_rows

MOST_FIGURES, MOST_BYTES = 100, 50_000_000


def find(db: Connection, name: str, stamp: str) -> int | None:
    query = "SELECT pk FROM comparison WHERE layers = ? AND revisions = ?"
    row = db.execute(query, [name, stamp]).fetchone()
    return None if row is None else int(row[0])


def ensure(db: Connection, name: str, rules: int) -> int:
    db.execute("DELETE FROM comparison WHERE rules != ?", [rules])
    row = db.execute("SELECT pk FROM comparison WHERE layers = ?", [name]).fetchone()
    query = "INSERT INTO comparison (layers, rules) VALUES (?, ?)"
    return int(row[0]) if row else insert(db, query, [name, rules])


def mark(db: Connection, cache: int, stamp: str) -> None:
    db.execute("UPDATE comparison SET revisions = ? WHERE pk = ?", [stamp, cache])


def stamps(db: Connection, name: str, rules: int) -> dict[int, str]:
    query = """SELECT document, readings FROM compared
        WHERE comparison = (SELECT pk FROM comparison WHERE layers = ? AND rules = ?)"""
    return dict(db.execute(query, [name, rules]))


def restamp(db: Connection, cache: int, documents: Iterable[int], new: Mapping[int, str]) -> None:
    keys = [(cache, pk) for pk in documents]
    db.executemany("DELETE FROM compared WHERE comparison = ? AND document = ?", keys)
    insert_rows(db, "compared", ((cache, pk, new[pk]) for _, pk in keys if pk in new))


def forget(db: Connection, name: str, documents: Iterable[int]) -> None:
    """They are worked out again when the cache is next wanted."""
    for (cache,) in db.execute("SELECT pk FROM comparison WHERE layers = ?", [name]).fetchall():
        restamp(db, cache, documents, {})
        mark(db, cache, "")


def figure(db: Connection, name: str, code: str, stamp: str) -> bytes | None:
    query = "SELECT content FROM figure WHERE name = ? AND code = ? AND stamp = ?"
    row = db.execute(query, [name, code, stamp]).fetchone()
    return None if row is None else bytes(row[0])


def save_figure(db: Connection, name: str, code: str, stamp: str, content: bytes) -> None:
    """The oldest make room for it."""
    db.execute("DELETE FROM figure WHERE name = ? OR code != ?", [name, code])
    if len(content) <= MOST_BYTES:
        db.execute("INSERT INTO figure VALUES (NULL, ?, ?, ?, ?)", [name, code, stamp, content])
    db.execute(
        """DELETE FROM figure WHERE pk IN (SELECT pk FROM (
            SELECT pk, count(*) OVER newer AS figures, sum(bytes) OVER newer AS bytes
            FROM (SELECT pk, length(content) AS bytes FROM figure)
            WINDOW newer AS (ORDER BY pk DESC)
        ) WHERE figures > ? OR bytes > ?)""",
        [MOST_FIGURES, MOST_BYTES],
    )
