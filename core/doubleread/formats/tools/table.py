"""A span table as CSV, with commas, semicolons, tabs or bars between its cells."""

import csv
import io
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import partial
from itertools import islice, pairwise

from doubleread import delimited
from doubleread.formats.columns import known_headings, roles_of
from doubleread.formats.decoding import decode
from doubleread.formats.file_names import file_name
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import Parsed
from doubleread.formats.sources import SourceFile
from doubleread.formats.span_rows import table_rows
from doubleread.formats.span_table import read_table
from doubleread.formats.written import Readings, Written
from doubleread.formula_guard import guarded

_WHOLE_NUMBER = re.compile(r"[0-9]{1,12}")


def claims(file: SourceFile, head: str, context: Context) -> bool:
    """Excel gives a table with tabs the suffix .txt."""
    if file.suffix in (".csv", ".tsv"):
        return True
    if file.suffix not in (".txt", ".tab", ""):
        return False
    roles = roles_of(header_in(head, context.columns), context.columns)
    # A clinical note's list of drugs may well have a start, a stop and a type.
    return {"document", "start", "end", "concept"} <= set(roles.values()) or _has_offsets(head)


def _has_offsets(head: str) -> bool:
    """Whatever its headings: nothing but a table, with two rising numbers side by side."""
    try:
        header, *rows = filter(any, islice(csv.reader(io.StringIO(head, None), "excel-tab"), 20))
    except (ValueError, csv.Error):
        return False
    rows = rows[:-1] or rows  # the head may end inside one
    if len(header) < 4 or any(map(_WHOLE_NUMBER.fullmatch, header)):
        return False
    if not rows or any(len(row) != len(header) for row in rows):
        return False
    for pairs in zip(*map(pairwise, rows), strict=True):
        filled = [pair for pair in pairs if any(pair)]
        if filled and all(_is_rising(*pair) for pair in filled):
            return True
    return False


def _is_rising(start: str, end: str) -> bool:
    numbers = all(map(_WHOLE_NUMBER.fullmatch, (start, end)))
    return numbers and int(start) <= int(end)


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path, hand_made=True)
    if question := read_table(str(file.path), csv_rows(file, context), context, parsed):
        context.interview.ask(question, None)
    return parsed


def header_in(head: str, chosen: Mapping[str, str]) -> list[str]:
    return delimited.cells_of(delimited.header_line(head, partial(known_headings, chosen=chosen)))


def csv_rows(file: SourceFile, context: Context) -> Iterator[delimited.Row]:
    known = partial(known_headings, chosen=context.columns)
    return delimited.rows(decode(file), str(file.path), known, context.progress)


def write(layer: str, readings: Readings) -> Written:
    return Written({f"{file_name(layer)}.csv": as_csv(*table_rows(layer, readings))})


def as_csv(header: Sequence[str], rows: Iterable[Mapping[str, object]]) -> bytes:
    out = io.StringIO()
    # With every text in quotes, no semicolon or tab in one can open a cell of its own.
    writer = csv.writer(out, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerow(map(guarded, header))
    writer.writerows([guarded(row.get(name, "")) for name in header] for row in rows)
    return out.getvalue().encode("utf-8-sig")


FORMAT = Format("csv", "CSV span table", claims, read, write, rank=2, has_features=False)
