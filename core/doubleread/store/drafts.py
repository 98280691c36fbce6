"""Folders for work in hand, which hold patients' text and so must not outlast it.

Each is locked for as long as its process lives. Whoever next makes one in the same place removes
those that a killed process left.
"""

import os
import secrets
import shutil
import sqlite3
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

_PREFIX, _LOCK, _WORK = ".doubleread-draft-", "lock", "work"
_SECONDS_TO_LOCK = 60


@contextmanager
def draft_of(out: Path) -> Iterator[Path]:
    """A path to fill, as a file or a folder, which then becomes `out`: no half is ever seen."""
    with scratch_folder(out.absolute().parent) as folder:
        draft = folder / f"draft{out.suffix}"
        yield draft
        draft.replace(out)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """By default among the system's temporary files."""
    # On Windows, 0o700 is an owner-only ACL. What is moved out keeps that, and colleagues could
    # not open it on a share.
    mode = 0o777 if parent and sys.platform == "win32" else 0o700
    parent = parent or Path(tempfile.gettempdir())
    for other in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError, sqlite3.Error):
            if _is_abandoned(other):
                shutil.rmtree(other)
    own = parent / f"{_PREFIX}{secrets.token_hex(8)}"
    own.mkdir(mode)
    with ExitStack() as held:
        held.callback(shutil.rmtree, own, ignore_errors=True)
        with suppress(sqlite3.Error):  # on a drive without locks, nobody removes it either
            held.enter_context(_locked(own))
        (own / _WORK).mkdir()
        yield own / _WORK


def _is_abandoned(folder: Path) -> bool:
    """Raises while another holds its lock."""
    status = folder.lstat()
    if folder.is_symlink() or (sys.platform != "win32" and status.st_uid != os.geteuid()):
        return False
    if not (folder / _WORK).exists() and time.time() - status.st_mtime < _SECONDS_TO_LOCK:
        return False  # its maker may be just about to lock it
    with _locked(folder):
        return True


@contextmanager
def _locked(folder: Path) -> Iterator[None]:
    """SQLite's lock, since it holds between threads and processes, and on every system."""
    lock = sqlite3.connect(folder / _LOCK, timeout=0, isolation_level=None, check_same_thread=False)
    with closing(lock):
        lock.execute("PRAGMA journal_mode = OFF")
        lock.execute("BEGIN EXCLUSIVE")
        yield
