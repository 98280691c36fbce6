"""A connection to a file, with whatever is wrong with that file put into words."""

import json
import sqlite3
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec

from doubleread.errors import ProjectError
from doubleread.store import schema

Connection = sqlite3.Connection
WAIT_SECONDS = 120
_TRY_MILLISECONDS = 8
NO_PROJECT = "is not a Doubleread project. Choose a .doubleread file, or a new name."
DAMAGED = "is damaged, and was left as it is. Restore it from a backup."
UNWRITABLE = (
    "cannot be changed: it or its folder is read-only. Check the permissions, or copy it to a "
    "folder of your own."
)
_TROUBLE = {
    sqlite3.SQLITE_NOTADB: NO_PROJECT,
    sqlite3.SQLITE_CORRUPT: DAMAGED,
    sqlite3.SQLITE_FULL: "cannot grow: the disk is full. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "cannot be read or written. Check the disk and its free space.",
    sqlite3.SQLITE_READONLY: UNWRITABLE,
    sqlite3.SQLITE_CANTOPEN: (
        "cannot be opened. Check its permissions. If it was renamed or removed, reload the page."
    ),
    sqlite3.SQLITE_BUSY: "is busy with someone else's change. Try again in a moment.",
}


class DamageError(ProjectError):
    def __init__(self, path: Path) -> None:
        super().__init__(f"{path} {DAMAGED}")


@contextmanager
def connect(path: Path, mode: str = "rw") -> Iterator[Connection]:
    # Path.as_uri would put a Windows share's server where SQLite accepts none.
    address = path.absolute().as_uri().removeprefix("file://")
    uri = f"file://{address if address.startswith('/') else '//' + address}?mode={mode}"
    with (
        _worded(path),
        closing(sqlite3.connect(uri, timeout=WAIT_SECONDS, isolation_level=None, uri=True)) as db,
    ):
        # Deleting the journal is the commit. By default, a power cut could bring it back.
        _in_turn(db, "PRAGMA synchronous = EXTRA")
        db.execute("PRAGMA foreign_keys = ON")
        db.execute("PRAGMA secure_delete = ON")  # or deleted text would stay in the free pages
        db.execute("PRAGMA cache_size = -200000")  # a large change then keeps readers out less
        db.create_function("casefold", 1, str.casefold, deterministic=True)
        yield db


@contextmanager
def _worded(path: Path) -> Iterator[None]:
    """Turns SQLite's errors about the file into ours. Any other is a fault in our SQL."""
    try:
        yield
    except (json.JSONDecodeError, msgspec.DecodeError) as error:
        raise DamageError(path) from error
    except sqlite3.Error as error:
        trouble = _TROUBLE.get(getattr(error, "sqlite_errorcode", 0) & 0xFF)
        if trouble == DAMAGED or str(error).startswith(("Could not decode", "malformed JSON")):
            raise DamageError(path) from None  # the error may quote a patient's text
        if trouble is None:
            raise
        raise ProjectError(f"{path} {trouble}") from error


@contextmanager
def transaction(db: Connection, kind: str) -> Iterator[None]:
    # Python's own handling would leave CREATE TABLE and PRAGMA outside the transaction.
    _in_turn(db, f"BEGIN {kind}")
    try:
        _in_turn(db, "PRAGMA user_version")  # a reader takes its lock only when it first reads
        yield
        db.commit()
    except BaseException:
        db.rollback()
        raise


def require_file(path: Path) -> None:
    try:
        path.stat()
    except (FileNotFoundError, NotADirectoryError):
        raise ProjectError(
            f"{path} does not exist. Check the path, or import into it first."
        ) from None
    except OSError as error:
        raise ProjectError(
            f"{path} cannot be reached ({error.strerror}). Check the path and its permissions."
        ) from error
    if not path.is_file():
        raise ProjectError(f"{path} {NO_PROJECT}")
    if Path(f"{path}-wal").exists():  # opened for writing, another program's log would be merged in
        with connect(path, "ro") as db:
            version_of(db, path)


def version_of(db: Connection, path: Path) -> int:
    """Refuses a file that is not ours, or is too new."""
    if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION_ID:
        raise ProjectError(f"{path} {NO_PROJECT}")
    version: int = db.execute("PRAGMA user_version").fetchone()[0]
    if version > len(schema.MIGRATIONS):
        raise ProjectError(f"{path} was written by a newer Doubleread. Upgrade to open it.")
    if version < 1:
        raise DamageError(path)
    return version


def migrate(db: Connection, version: int, target: int | None = None) -> None:
    steps = schema.MIGRATIONS[version:target]
    for step in steps:
        for statement in step:
            db.execute(statement)
    db.execute(f"PRAGMA application_id = {schema.APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {version + len(steps)}")


def _in_turn(db: Connection, statement: str) -> None:
    """SQLite tries less often the longer it has waited, so newcomers would keep overtaking."""
    deadline = time.monotonic() + WAIT_SECONDS
    db.execute(f"PRAGMA busy_timeout = {_TRY_MILLISECONDS}")
    while True:
        try:
            db.execute(statement).fetchall()
            break
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode & 0xFF != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
    db.execute(f"PRAGMA busy_timeout = {WAIT_SECONDS * 1000:.0f}")
