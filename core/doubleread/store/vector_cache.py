"""Encoded texts, in a file beside their project.

Words can be recovered from vectors, so only its owner can read the file, and it keeps no text that
has left the project. It is no part of the project, which it would make a hundred times as large.
"""

import hashlib
import os
import sqlite3
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager, suppress
from pathlib import Path

MOST_BYTES = 2 * 10**9
_SETUP = """PRAGMA auto_vacuum = FULL; PRAGMA secure_delete = ON; PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS vectors (encoder TEXT, text TEXT, checksum INTEGER, content BLOB,
    UNIQUE (encoder, text))"""


def file_of(project: Path) -> Path:
    return Path(f"{project}-vectors")


def key_of(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()


def stored(project: Path, encoder: str, keys: Iterable[str]) -> Iterator[tuple[str, bytes]]:
    """Those that are there, and whole."""
    query = "SELECT checksum, content FROM vectors WHERE encoder = ? AND text = ?"
    if file_of(project).exists():
        with _dispensable(project), _opened(project) as db:
            for key in keys:
                row = db.execute(query, [encoder, key]).fetchone()
                if row and row[0] == zlib.crc32(row[1]):
                    yield key, row[1]


def count(project: Path, encoder: str) -> int:
    if file_of(project).exists():
        with _dispensable(project), _opened(project) as db:
            query = "SELECT count(*) FROM vectors WHERE encoder = ?"
            return int(db.execute(query, [encoder]).fetchone()[0])
    return 0


def add(project: Path, encoder: str, contents: Mapping[str, bytes]) -> None:
    """Other encoders make room, the oldest first. If that is not enough, nothing is added.

    A run that dropped its own first texts for its last would leave the next run none that it needs.
    """
    room = MOST_BYTES - sum(map(len, contents.values()))
    oldest_other = """DELETE FROM vectors WHERE encoder = (SELECT encoder FROM vectors
        WHERE encoder != ? GROUP BY encoder ORDER BY max(rowid) LIMIT 1)"""
    with _dispensable(project), _opened(project) as db:
        while file_of(project).stat().st_size > room:
            with db:
                if not db.execute(oldest_other, [encoder]).rowcount:
                    return
        rows = ((encoder, key, zlib.crc32(content), content) for key, content in contents.items())
        with db:
            db.executemany("INSERT OR REPLACE INTO vectors VALUES (?, ?, ?, ?)", rows)


def keep_only(project: Path, texts: Iterable[str]) -> None:
    if not file_of(project).exists():
        return
    kept = set(map(key_of, texts))
    try:
        with _opened(project) as db, db:
            rows = db.execute("SELECT rowid, text FROM vectors").fetchall()
            gone = ([row] for row, key in rows if key not in kept)
            db.executemany("DELETE FROM vectors WHERE rowid = ?", gone)
    except (OSError, sqlite3.DatabaseError):  # on a full disk, say. The others must go all the same
        discard(project)


def move(project: Path, to: Path) -> None:
    with suppress(OSError):
        file_of(project).replace(file_of(to))


def discard(project: Path) -> None:
    for file in (file_of(project), Path(f"{file_of(project)}-journal")):
        with suppress(OSError):
            file.unlink()


@contextmanager
def _opened(project: Path) -> Iterator[sqlite3.Connection]:
    with suppress(FileExistsError):
        os.close(os.open(file_of(project), os.O_CREAT | os.O_EXCL, 0o600))
    with closing(sqlite3.connect(file_of(project))) as db:
        db.executescript(_SETUP)
        yield db


@contextmanager
def _dispensable(project: Path) -> Iterator[None]:
    """A full disk, a read-only folder or a damaged file costs only the time to encode again."""
    try:
        yield
    except (OSError, sqlite3.OperationalError):
        pass
    except sqlite3.DatabaseError:
        discard(project)
