"""CSV as spreadsheets save it: any usual separator, title rows, and guarded formulas."""

import csv
import io
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from doubleread.errors import Place, Problem, SourceError
from doubleread.formula_guard import unguarded

Row = tuple[int, list[str]]  # its number, as a spreadsheet shows it, and its cells
TITLE_ROWS = 30  # how far down the header may stand
_SEPARATORS = "\t,;|"
_QUOTED = re.compile(r'"[^"]*"')
_LONGEST_HEADER = 65_536
_FOR_EXCEL = re.compile(r"\Asep=.\r*\n?")  # it does not show as a row

csv.field_size_limit(1_000_000_000)


def separator(header: str) -> str:
    return max(_SEPARATORS, key=_QUOTED.sub("", header).count)


def cells_of(line: str) -> list[str]:
    return next(csv.reader([line], delimiter=separator(line), skipinitialspace=True), [])


def header_line(text: str, known_headings: Callable[[Sequence[str]], int]) -> str:
    """The line that names the most known columns, or else the first with three cells."""

    def promise(line: str) -> tuple[int, int]:
        cells = cells_of(line)
        known = known_headings(cells)
        return known if known > 1 else 0, min(len(cells), 3)

    lines = islice(re.finditer(r"[^\r\n]+", text[:_LONGEST_HEADER]), TITLE_ROWS)
    return max((line[0] for line in lines), key=promise, default="")


def rows(
    text: str,
    file: str,
    known_headings: Callable[[Sequence[str]], int],
    progress: Callable[[float], None] = lambda done: None,
) -> Iterator[Row]:
    text = _FOR_EXCEL.sub("", text.removeprefix("\ufeff").removesuffix("\x1a"))
    header = header_line(text, known_headings)
    delimiter = separator(header)
    # A leading space may belong to a text, unless the header has one after each separator too.
    padded = 0 < header.count(delimiter) == header.count(f"{delimiter} ")
    stream = io.StringIO(text, newline="")
    reader = csv.reader(stream, delimiter=delimiter, strict=True, skipinitialspace=padded)
    number = 0
    try:
        for number, cells in enumerate(reader, start=1):
            yield number, [unguarded(cell) for cell in cells]
            progress(stream.tell() / len(text))
    except csv.Error as error:
        what = f"The row's quotation marks do not pair up ({error})."
        remedy = "Check that the file is whole, and save it as CSV again."
        raise SourceError(Problem(Place(file, number + 1, "row"), what, remedy)) from None
