"""Opening, creating and migrating a project file.

Each operation opens its own connection and is one transaction. The file keeps SQLite's rollback
journal, because write-ahead logging does not work on network drives.
"""

import os
import sqlite3
import uuid
from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from datetime import UTC, datetime
from itertools import chain, islice
from pathlib import Path
from typing import Any

from doubleread.errors import ProjectError
from doubleread.store import copies, schema
from doubleread.store.copies import for_caches as for_caches
from doubleread.store.file_access import (
    UNWRITABLE,
    DamageError,
    connect,
    migrate,
    require_file,
    transaction,
    version_of,
)

Connection = sqlite3.Connection
_BATCH = 500  # values in one IN (…)
_ROWS = 100  # in one INSERT
_inspected: set[tuple[Path, int]] = set()


@contextmanager
def reading(path: Path) -> Iterator[Connection]:
    """One consistent view of the project."""
    with connect(copies.stand_in(path)) as db, transaction(db, "DEFERRED"):
        _require_current(db, path)
        yield db


@contextmanager
def writing(path: Path) -> Iterator[Connection]:
    """A change that happens whole or not at all."""
    _require_writable(path)
    with connect(path) as db, transaction(db, "IMMEDIATE"):
        _require_current(db, path)
        yield db
    copies.retire_if_stale(path)


@contextmanager
def reading_or_empty(path: Path) -> Iterator[Connection]:
    """Lets an import be planned without creating the project."""
    if exists(path):
        with reading(path) as db:
            yield db
    else:
        with closing(sqlite3.connect(":memory:")) as db:
            migrate(db, 0)
            yield db


def exists(path: Path) -> bool:
    """An empty file is what an interrupted creation leaves, and holds nothing to lose."""
    if os.path.exists(f"{path}-journal"):  # noqa: PTH110 (Path's raises in a closed folder)
        with suppress(ProjectError), connect(path):
            pass  # SQLite now takes back what a killed process left half done
    try:
        return path.is_dir() or path.stat().st_size > 0
    except OSError:
        return False


def create(path: Path) -> None:
    taken = ProjectError(f"{path} already exists. Open it, or choose another name.")
    if exists(path):
        raise taken
    if not os.access(path.parent, os.W_OK):
        trouble = "does not exist. Create it first"
        if os.access(path.parent, os.F_OK):
            trouble = "is read-only. Check its permissions, or choose another"
        raise ProjectError(f"The folder {path.parent} {trouble}.")
    try:
        with connect(path, "rwc") as db, transaction(db, "IMMEDIATE"):
            if db.execute("SELECT 1 FROM sqlite_master").fetchone():
                raise taken
            migrate(db, 0)
            db.execute("INSERT INTO setting VALUES ('identity', ?)", [uuid.uuid4().hex])
    except ProjectError:
        if not exists(path):
            with suppress(OSError):
                path.unlink()
        raise


def upgrade(path: Path) -> None:
    """Check that the file is a sound project, and bring an older one up to date after a backup."""
    require_file(path)
    copies.retire_if_stale(path)
    with connect(path) as db:
        version = version_of(db, path)
        _inspect(db, path)
        if version == len(schema.MIGRATIONS):
            return
        _require_writable(path, "is from an older Doubleread and needs upgrading, but ")
        with transaction(db, "IMMEDIATE"):
            version = version_of(db, path)  # another process may have been quicker
            if version < len(schema.MIGRATIONS):
                copies.save(path, path.with_name(f"{path.name}.version-{version}.backup"))
                migrate(db, version)


def compact(path: Path) -> None:
    """Write the file anew. What is deleted is overwritten, but SQLite can have left it a copy."""
    with suppress(ProjectError), connect(path) as db:  # a full disk must not fail the deletion
        db.execute("PRAGMA temp_store = MEMORY")  # so that no text goes to another folder
        db.execute("VACUUM")


def rows_in(
    db: Connection, query: str, values: Iterable[object], before: Sequence[object] = ()
) -> Iterator[Any]:
    """Run a query whose last parameters are `IN ({})`, however many values there are."""
    values = list(values)
    for start in range(0, len(values), _BATCH):
        batch = values[start : start + _BATCH]
        yield from db.execute(query.format(",".join("?" * len(batch))), [*before, *batch])


def insert_rows(db: Connection, into: str, rows: Iterable[Sequence[object]]) -> None:
    """`into` is a table, or a table with its columns. Many rows to a statement go in sooner."""
    left = iter(rows)
    while batch := list(islice(left, _ROWS)):
        places = ",".join([f"({','.join('?' * len(batch[0]))})"] * len(batch))
        db.execute(f"INSERT INTO {into} VALUES {places}", list(chain.from_iterable(batch)))


def insert(db: Connection, query: str, values: Sequence[object]) -> int:
    """The new row's pk."""
    return int(db.execute(query, values).lastrowid or 0)


def file_of(db: Connection) -> str:
    return str(db.execute("PRAGMA database_list").fetchone()[2])


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="seconds")


def _inspect(db: Connection, path: Path) -> None:
    """Once in each process. SQLite would go on writing around damage until it ran into it."""
    file = (path.absolute(), path.stat().st_ino)
    if file not in _inspected:
        if db.execute("PRAGMA quick_check(1)").fetchall() != [("ok",)]:
            raise DamageError(path)
        _inspected.add(file)


def _require_writable(path: Path, because: str = "") -> None:
    require_file(path)
    if not copies.is_writable(path):
        raise ProjectError(f"{path} {because}{UNWRITABLE}")


def _require_current(db: Connection, path: Path) -> None:
    if version_of(db, path) < len(schema.MIGRATIONS):
        raise ProjectError(f"{path} was written by an older Doubleread. Open it again to upgrade.")
