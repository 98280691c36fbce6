"""Opening, creating and migrating a project file.

Each operation opens its own connection and is one transaction. The file keeps SQLite's rollback
journal, because write-ahead logging does not work on network drives.
"""

import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from doubleread.errors import ProjectError
from doubleread.store import schema

Connection = sqlite3.Connection
WAIT_SECONDS = 120
_BATCH = 500  # values in one IN (…)
_NO_PROJECT = "is not a Doubleread project. Choose a .doubleread file, or a new name."
_UNWRITABLE = "cannot be written. Check its permissions, or copy it to a folder of your own."
_TROUBLE = {
    sqlite3.SQLITE_NOTADB: _NO_PROJECT,
    sqlite3.SQLITE_CORRUPT: "is damaged. Restore it from a backup.",
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check the disk and its free space.",
    sqlite3.SQLITE_READONLY: _UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it is there, and its permissions.",
    sqlite3.SQLITE_BUSY: "is busy with someone else's change. Try again in a moment.",
}


@contextmanager
def reading(path: Path) -> Iterator[Connection]:
    """One consistent view of the project."""
    with _connect(path) as db, _transaction(db, "DEFERRED"):
        _require_current(db, path)
        yield db


@contextmanager
def writing(path: Path) -> Iterator[Connection]:
    """A change that happens whole or not at all."""
    with _connect(path) as db, _transaction(db, "IMMEDIATE"):
        _require_current(db, path)
        yield db


@contextmanager
def reading_or_empty(path: Path) -> Iterator[Connection]:
    """Lets an import be planned without creating the project."""
    if exists(path):
        with reading(path) as db:
            yield db
    else:
        with closing(sqlite3.connect(":memory:")) as db:
            _migrate(db, 0)
            yield db


def exists(path: Path) -> bool:
    """An empty file is what an interrupted creation leaves, and holds nothing to lose."""
    return path.exists() and (path.is_dir() or path.stat().st_size > 0)


def create(path: Path) -> None:
    taken = ProjectError(f"{path} already exists. Open it, or choose another name.")
    if exists(path):
        raise taken
    if not path.parent.is_dir():
        raise ProjectError(f"The folder {path.parent} does not exist. Create it first.")
    with _connect(path, "rwc") as db, _transaction(db, "IMMEDIATE"):
        if db.execute("SELECT 1 FROM sqlite_master").fetchone():
            raise taken
        _migrate(db, 0)
        db.execute("INSERT INTO setting VALUES ('identity', ?)", [uuid.uuid4().hex])


def upgrade(path: Path) -> None:
    """Check that the file is a project, and bring an older one up to date after backing it up."""
    if not path.exists():
        raise ProjectError(f"{path} does not exist. Check the path, or import into it first.")
    with _connect(path) as db:
        if _version(db, path) == len(schema.MIGRATIONS):
            return
        with _transaction(db, "IMMEDIATE"):
            version = _version(db, path)  # another process may have been quicker
            if version < len(schema.MIGRATIONS):
                backup = path.with_name(f"{path.name}.version-{version}.backup")
                with _connect(path) as source, _connect(backup, "rwc") as target:
                    source.backup(target)
                _migrate(db, version)


def rows_in(
    db: Connection, query: str, values: Iterable[object], before: Sequence[object] = ()
) -> Iterator[Any]:
    """Run a query whose last parameters are `IN ({})`, however many values there are."""
    values = list(values)
    for start in range(0, len(values), _BATCH):
        batch = values[start : start + _BATCH]
        yield from db.execute(query.format(",".join("?" * len(batch))), [*before, *batch])


def insert(db: Connection, query: str, values: Sequence[object]) -> int:
    """The new row's pk."""
    return int(db.execute(query, values).lastrowid or 0)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


@contextmanager
def _connect(path: Path, mode: str = "rw") -> Iterator[Connection]:
    # Path.as_uri would put a Windows share's server where SQLite accepts none.
    address = path.absolute().as_uri().removeprefix("file://")
    uri = f"file://{address if address.startswith('/') else '//' + address}?mode={mode}"
    try:
        with closing(sqlite3.connect(uri, WAIT_SECONDS, isolation_level=None, uri=True)) as db:
            db.execute("PRAGMA foreign_keys = ON")
            db.execute("PRAGMA cache_size = -200000")  # a large change then keeps readers out less
            yield db
    except sqlite3.Error as error:
        trouble = _TROUBLE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if trouble is None:
            raise
        raise ProjectError(f"{path} {trouble}") from error


@contextmanager
def _transaction(db: Connection, kind: str) -> Iterator[None]:
    # Python's own handling would leave CREATE TABLE and PRAGMA outside the transaction.
    db.execute(f"BEGIN {kind}")
    try:
        yield
        db.commit()
    except BaseException:
        db.rollback()
        raise


def _version(db: Connection, path: Path) -> int:
    if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
        raise ProjectError(f"{path} {_NO_PROJECT}")
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(schema.MIGRATIONS):
        raise ProjectError(f"{path} was written by a newer Doubleread. Upgrade to open it.")
    return version


def _require_current(db: Connection, path: Path) -> None:
    if _version(db, path) < len(schema.MIGRATIONS):
        raise ProjectError(f"{path} was written by an older Doubleread. Open it again to upgrade.")


def _migrate(db: Connection, version: int) -> None:
    for step in schema.MIGRATIONS[version:]:
        for statement in step:
            db.execute(statement)
    db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {len(schema.MIGRATIONS)}")
