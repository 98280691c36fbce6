"""Backing a project up, and checking one. Both work while it is in use, and never change it."""

import errno
import os
from datetime import UTC, datetime
from pathlib import Path

from doubleread.errors import DoublereadError, ProjectError
from doubleread.store import copies, file_access, soundness
from doubleread.store.connection import Connection
from doubleread.store.drafts import scratch_folder
from doubleread.workflows.jobs.progress import Progress, silent
from doubleread.workflows.project.overview import SUFFIX
from doubleread.workflows.review import statuses

MOMENT = "%Y%m%dT%H%M%SZ"  # in a file's name
_DISK_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EROFS, errno.EACCES)


def backup(path: Path, out: Path, progress: Progress = silent) -> Path:
    """The file that was written, once it has passed `check`. In a folder, it gets a dated name."""

    def vet(copy: Connection) -> None:
        progress("Checking the copy", 0.1)
        if problems := _problems(copy):
            raise ProjectError(
                f"{path} is damaged, so no backup was made. {problems[0]} Keep your earlier "
                "backups, and restore the latest."
            )

    file_access.require_file(path)
    if os.path.isdir(out):  # noqa: PTH112 (Path's raises in a closed folder)
        out = out / backup_name(path)
    if os.path.lexists(out):
        raise DoublereadError(f"{out} already exists. Choose a new name, or give a folder.")
    progress("Copying the project", 0)
    copies.save(path, out, vet)
    return out


def backup_name(path: Path) -> str:
    return f"{path.stem}-{datetime.now(UTC):{MOMENT}}{SUFFIX}"


def backup_bytes(path: Path) -> bytes:
    with scratch_folder() as folder:
        return backup(path, folder).read_bytes()


def check(path: Path, progress: Progress = silent) -> list[str]:
    """What is wrong with the project: nothing, if it is sound. A file that is none raises."""
    file_access.require_file(path)
    progress("Checking the project", 0)
    try:
        with copies.in_memory(path) as copy:
            return _problems(copy)
    except file_access.DamageError:
        return ["SQLite cannot read the file: it is cut short, or its start is overwritten."]


def _problems(db: Connection) -> list[str]:
    if (problems := soundness.problems(db)) or not soundness.is_current(db):
        return problems
    wrong = statuses.count_wrong(db)
    said = f"Places where the decision in force does not follow from the history: {wrong:,}."
    return [said] if wrong else []


def disk_trouble(error: BaseException) -> DoublereadError | None:
    """A full or closed folder: the user can put it right, and it is not our fault."""
    if not isinstance(error, OSError) or error.errno not in _DISK_ERRORS:
        return None
    return DoublereadError(
        f"{error.filename or 'A file'} cannot be used ({error.strerror}). Check the permissions "
        "and the free space there."
    )
