"""Results go to standard output; progress and warnings to standard error."""

import codecs
import io
import json
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import zip_longest

import typer

from doubleread.report.grids import Grid
from doubleread.report.records import rounded
from doubleread.workflows.jobs.progress import Progress, silent

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")
_IN_ASCII = str.maketrans(
    {"κ": "kappa", "α": "alpha", "β": "beta", "λ": "lambda", "…": "...", "→": "->"}
) | str.maketrans("─−–×÷·†“”’", '---x/.*""\'')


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
    """No column is cut to fit the window, since a figure cut short would be a wrong figure."""
    # Rich's own tables take most of a minute for the rows of a large tagset.
    from rich.cells import cell_len

    headings, *rows = (
        [_harmless(cell).split("\n") for cell in cells]
        for cells in (grid.headings, *(row.cells for row in grid.rows))
    )
    widths = [
        max(cell_len(line) for cell in column for line in cell)
        for column in zip_longest(headings, *rows, fillvalue=[""])
    ]

    def print_line(cells: Sequence[str], bold: bool) -> None:
        padded = []
        for i, (cell, width) in enumerate(zip(cells, widths, strict=False)):
            gap = " " * (width - cell_len(cell))
            padded.append(cell + gap if i in grid.text_columns else gap + cell)
        line = f"  {'   '.join(padded)}".rstrip()
        print(typer.style(line, bold=True) if bold and sys.stdout.isatty() else line)

    print()
    for cells in reversed(list(zip_longest(*map(reversed, headings), fillvalue=""))):
        print_line(cells, bold=True)
    print(f" {'─' * (sum(widths) + 3 * len(widths) - 1)}")
    for row, lines in zip(grid.rows, rows, strict=True):
        for cells in zip_longest(*lines, fillvalue=""):
            print_line(cells, row.total)
    print()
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
