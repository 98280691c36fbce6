"""Moving a project's file, or replacing what it holds, while others may have it open."""

import os
import sys
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from doubleread.errors import ProjectError, StaleError
from doubleread.store import catalogue, copies, jobs
from doubleread.store.file_access import (
    NO_PROJECT,
    UNWRITABLE,
    Connection,
    DamageError,
    connect,
    require_file,
    transaction,
    version_of,
)


def identity(path: Path) -> str:
    """What tells it from another project under the same name. Empty if it cannot be read."""
    try:
        with connect(path) as db:
            version_of(db, path)
            return catalogue.setting(db, "identity") or ""
    except ProjectError:
        return ""


def renew_identity(db: Connection) -> None:
    """So that no figure or unsent answer that belongs to the original is taken for the copy's."""
    catalogue.set_setting(db, "identity", uuid.uuid4().hex)


def move(path: Path, to: Path, seen: str | None = None) -> None:
    """Between two changes. SQLite refuses any later one that was begun under the old name."""
    if not _is_sound(path):
        _rename(path, to)
        return
    with _at_rest(path, seen):
        if sys.platform != "win32":
            _rename(path, to)
    if sys.platform == "win32":  # which moves no file that anybody has open
        _rename(path, to)


def replace_contents(path: Path, new: Path, earlier: Path, seen: str | None = None) -> None:
    """What it held is kept as `earlier`. `new` lies on the same disk, and may be used up."""
    if not _is_sound(path):
        new.chmod(path.stat().st_mode & 0o666 | 0o600)
        _rename(path, earlier)
        new.replace(path)
        return
    # In place, as one transaction: the journal of a new file under the same name would pass for
    # the old file's with whoever still had that open.
    with connect(new) as source, _at_rest(path, seen) as db:
        copies.save_from(db, path, earlier)
        try:
            source.backup(db)
        except Exception:
            earlier.unlink()
            raise


def _is_sound(path: Path) -> bool:
    """A damaged file cannot be locked or copied, and nobody can be at work in it."""
    require_file(path)
    if not copies.is_writable(path):
        raise ProjectError(f"{path} {UNWRITABLE}")
    try:
        with connect(path) as db:
            version_of(db, path)
            return db.execute("PRAGMA quick_check(1)").fetchall() == [("ok",)]
    except ProjectError as error:
        if isinstance(error, DamageError) or NO_PROJECT in str(error):
            return False
        raise


@contextmanager
def _at_rest(path: Path, seen: str | None) -> Iterator[Connection]:
    """Everybody else waits until this ends, though no transaction is open."""
    with connect(path) as db:
        with transaction(db, "EXCLUSIVE"):
            db.execute("PRAGMA locking_mode = EXCLUSIVE")
            if seen is not None and seen != (catalogue.setting(db, "identity") or ""):
                raise StaleError(f"“{path.stem}” has been replaced since you saw it.")
            begun = db.execute("SELECT pk FROM job WHERE state = 'running'").fetchall()
            if any((job := jobs.get(db, pk)) and job.state == "running" for (pk,) in begun):
                raise ProjectError(
                    f"A run, an ablation or a search for suggestions is at work in “{path.stem}”, "
                    "so nothing was changed. Wait until it has finished, or cancel it."
                )
        yield db


def _rename(path: Path, to: Path) -> None:
    # Where upper and lower case are one, a file may take another spelling of its own name.
    if os.path.lexists(to) and not (to != path and to.exists() and to.samefile(path)):
        raise ProjectError(f"{to} already exists. Choose another name.")
    try:
        path.rename(to)
        if (journal := Path(f"{path}-journal")).exists():
            journal.rename(f"{to}-journal")
    except OSError as error:
        raise ProjectError(
            f"{path} cannot be moved to {to} ({error.strerror}). Check the folder, and close any "
            "other program that has the file open."
        ) from error
