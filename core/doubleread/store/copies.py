"""Copies of a project that may be in use: backups, and stand-ins for one that is read-only."""

import errno
import os
import sqlite3
import threading
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

from doubleread.errors import ProjectError
from doubleread.store.drafts import draft_of, scratch_folder
from doubleread.store.file_access import Connection, connect, transaction, version_of


@dataclass(frozen=True)
class _StandIn:
    path: Path  # its folder goes when this object does
    of: tuple[int, int, int]


_stand_ins: dict[Path, _StandIn] = {}
_retired: deque[_StandIn] = deque(maxlen=1)  # another thread may still be at work on it
_making = threading.Lock()


def save(path: Path, out: Path, vet: Callable[[Connection], None] | None = None) -> None:
    """Made aside, shown to `vet` and then moved, so that no half ever passes for the whole."""
    with _copy_at(out, like=path) as copy:
        _copy(path, copy)
        if vet:
            vet(copy)


def save_from(db: Connection, path: Path, out: Path) -> None:
    """As `save`, for whoever holds the project's lock."""
    with _copy_at(out, like=path) as copy:
        _copy_pages(db, copy)


@contextmanager
def _copy_at(out: Path, like: Path) -> Iterator[Connection]:
    try:
        with draft_of(out) as draft:
            with connect(draft, "rwc") as copy:
                copy.execute("PRAGMA journal_mode = OFF")
                yield copy
            draft.chmod(like.stat().st_mode & 0o666 | 0o600)  # as private as the project
    except OSError as error:
        raise ProjectError(
            f"{out} cannot be written ({error.strerror}). Check its folder and the free space."
        ) from error


@contextmanager
def in_memory(path: Path) -> Iterator[Connection]:
    """For a long look, which on the file itself would keep everybody from saving."""
    with closing(sqlite3.connect(":memory:", isolation_level=None)) as copy:
        _copy(path, copy)
        yield copy


def is_writable(path: Path) -> bool:
    """The journal goes beside the file, so the folder counts too."""
    return os.access(path, os.W_OK) and os.access(path.resolve().parent, os.W_OK)


def for_caches(path: Path) -> Path:
    """Where what is only derived can be written: the project, or a private copy if it is read-only.

    `connection.reading` then reads that copy, until the project is opened again and has changed.
    """
    if stand_in(path) == path and is_writable(path):
        return path
    with _making:
        if path.absolute() not in _stand_ins:
            held = ExitStack()
            made = _StandIn(held.enter_context(scratch_folder()) / "copy.doubleread", _state(path))
            weakref.finalize(made, held.close)
            save(path, made.path)
            _stand_ins[path.absolute()] = made
        return stand_in(path)


def stand_in(path: Path) -> Path:
    copy = _stand_ins.get(path.absolute()) if _stand_ins else None
    return copy.path if copy else path


def retire_if_stale(path: Path) -> None:
    if stand_in(path) != path:
        with _making:
            if (copy := _stand_ins.get(path.absolute())) and copy.of != _state(path):
                _retired.append(_stand_ins.pop(path.absolute()))


def _state(path: Path) -> tuple[int, int, int]:
    # Only stat: closing a file of our own on the project would drop SQLite's locks on it.
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns


def _copy(path: Path, copy: Connection) -> None:
    """As the project is at one moment. Writers wait for as long as this takes."""
    with connect(path) as db, transaction(db, "DEFERRED"):
        version_of(db, path)
        _copy_pages(db, copy)


def _copy_pages(db: Connection, copy: Connection) -> None:
    try:
        db.backup(copy)
    except sqlite3.Error as error:
        if error.sqlite_errorcode == sqlite3.SQLITE_FULL:
            raise OSError(errno.ENOSPC, "the disk is full") from error
        if error.sqlite_errorcode == sqlite3.SQLITE_IOERR_WRITE:
            raise OSError(errno.EIO, "the disk takes no more") from error
        raise
