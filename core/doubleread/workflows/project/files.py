"""Reading and writing a file that the user named."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from doubleread.errors import DoublereadError
from doubleread.store.drafts import draft_of
from doubleread.workflows.project.overview import is_project


def read_file(file: Path) -> bytes:
    try:
        return file.read_bytes()
    except OSError as error:
        raise DoublereadError(f"{file} cannot be read ({error.strerror}). Check it.") from error


@contextmanager
def drafting(out: Path) -> Iterator[Path]:
    """A path to fill, which then becomes `out`: no half is ever taken for the whole."""
    if is_project(out):
        raise DoublereadError(f"{out} is a project's name. Choose another.")
    try:
        out.absolute().parent.mkdir(parents=True, exist_ok=True)
        with draft_of(out) as draft:
            yield draft
    except OSError as error:
        what = f"{out} cannot be written ({error.strerror}). Close it, or choose another."
        raise DoublereadError(what) from error


def save_file(content: bytes, out: Path) -> None:
    with drafting(out) as draft:
        draft.write_bytes(content)
