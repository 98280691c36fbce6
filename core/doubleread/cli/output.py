"""Results go to standard output; progress and warnings to standard error."""

import codecs
import io
import json
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from doubleread.report.grids import Grid
from doubleread.report.records import rounded
from doubleread.workflows.jobs.progress import Progress, silent

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_IN_ASCII = str.maketrans(
    {"κ": "kappa", "α": "alpha", "β": "beta", "λ": "lambda", "…": "...", "→": "->"}
) | str.maketrans("−–×÷·†“”’", '--x/.*""\'')


def spell_out_missing_characters() -> None:
    """Redirected on Windows, output is in a code page that has no κ and no minus sign."""
    codecs.register_error("spelled", _spelled)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="spelled")


def say(text: str = "") -> None:
    print(_harmless(text))


def warn(text: str) -> None:
    print(_harmless(text), file=sys.stderr)


def note(*notices: str) -> None:
    for notice in notices:
        warn(f"Note: {notice}")


def print_json(value: object) -> None:
    print(json.dumps(rounded(value), allow_nan=False))


def print_grid(grid: Grid) -> None:
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD)
    for i, heading in enumerate(grid.headings):
        table.add_column(
            Text(_harmless(heading)), justify="left" if i in grid.text_columns else "right"
        )
    for row in grid.rows:
        table.add_row(
            *(Text(_harmless(cell)) for cell in row.cells), style="bold" if row.total else None
        )
    # A figure cut short to fit the window would be a wrong figure.
    Console(width=10_000).print(table)
    for note in grid.notes:
        say(note)


@contextmanager
def progress_bar() -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield silent
        return
    from rich.console import Console
    from rich.progress import BarColumn, TextColumn
    from rich.progress import Progress as Bar

    columns = (BarColumn(), TextColumn("{task.description}", markup=False))
    with Bar(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=1)
        yield lambda step, done: bar.update(task, description=step, completed=done)


def _spelled(error: UnicodeError) -> tuple[bytes, int]:
    if not isinstance(error, UnicodeEncodeError):
        raise error
    missing = error.object[error.start : error.end].translate(_IN_ASCII)
    return missing.encode("ascii", "backslashreplace"), error.end


def _harmless(text: str) -> str:
    """A name in a file must not be able to steer the terminal."""
    return _CONTROL.sub(" ", text)
