"""Span tables as the sheets of an Excel workbook."""

import io
import re
import warnings
import zipfile
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import Any

from doubleread.delimited import Row
from doubleread.errors import DoublereadError, Place, SourceError
from doubleread.formats.coders import share_documents
from doubleread.formats.columns import without_spelling
from doubleread.formats.file_names import file_name
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import Notice, Parsed, clean_name, refusal
from doubleread.formats.sources import SourceFile, check_zip_member
from doubleread.formats.span_rows import Cell, table_rows
from doubleread.formats.span_table import read_table
from doubleread.formats.written import Readings, Written
from doubleread.formula_guard import guarded, text_cell, unguarded
from doubleread.values import replace

MAX_UNPACKED_BYTES = 500_000_000
MAX_CELLS = 30_000_000
MAX_ROWS = 1_048_576  # this and the next are Excel's own
_CELL_UNITS = 32_767
_PIECE = 4_000  # fits a cell even if every character is escaped
# A workbook spells as _x000D_ what XML cannot hold or would change.
_ESCAPED = re.compile(r"_x((?![dD][89a-fA-F])[0-9a-fA-F]{4})_")
_TO_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9a-fA-F]{4})")
_SAVE_AGAIN = "Open it in a spreadsheet program and save it as .xlsx or CSV, without a password."


def claims(file: SourceFile, head: str, context: Context) -> bool:
    return is_workbook(file)


def is_workbook(file: SourceFile) -> bool:
    return file.suffix in (".xlsx", ".xlsm", ".xls", ".ods")


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path, hand_made=True)
    sheets, doubts = {}, {}
    for title, lines in sheets_of(file).items():
        sheets[title] = sheet = Parsed(origin=file.path)
        name = f"{file.path}, sheet “{title}”"
        doubts[title] = read_table(name, lines, context, sheet, in_workbook=True)
    any_work = any(sheet.readings for sheet in sheets.values())
    by_sheet = share_documents([{r.document for r in sheet.readings} for sheet in sheets.values()])
    for title, sheet in sheets.items():
        roles = {without_spelling(column.role) for column in sheet.columns}
        unclear = sheet.problems and roles.isdisjoint(["start", "end", "fragments", "question"])
        if any_work and (unclear or doubts[title]) and "text" not in roles:
            what = "Sheets that hold no spans, answers or texts are left out."
            parsed.notices.append(Notice(Place(f"{file.path}, sheet “{title}”"), what))
            continue
        if question := doubts[title]:
            context.interview.ask(question, None)
        coder = clean_name(title) if by_sheet else None
        parsed.readings += [replace(raw, coder=raw.coder or coder) for raw in sheet.readings]
        parsed.only_spans |= sheet.only_spans
        parsed.losses += [replace(loss, coder=loss.coder or coder) for loss in sheet.losses]
        parsed.texts += sheet.texts
        parsed.columns += sheet.columns
        parsed.notices += sheet.notices
        parsed.problems += sheet.problems
    return parsed


def sheets_of(file: SourceFile) -> dict[str, list[Row]]:
    import openpyxl  # slow to import, and every format is loaded for every import

    content = io.BytesIO(file.read())
    try:
        _check_size(zipfile.ZipFile(content).infolist(), file)
        with warnings.catch_warnings(action="ignore"):  # about styles and extensions
            book = openpyxl.load_workbook(content, read_only=True, data_only=True, keep_links=False)
            return {sheet.title: list(_lines(sheet, file)) for sheet in book.worksheets}
    except (SourceError, MemoryError):
        raise
    except Exception as error:  # openpyxl raises whatever a damaged part happens to cause
        what = "The file is not an .xlsx workbook that can be read."
        raise refusal(file.place(), what, _SAVE_AGAIN) from error


def _check_size(members: list[zipfile.ZipInfo], file: SourceFile) -> None:
    for member in members:
        check_zip_member(member, file.path)
    if sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        raise _too_large(file, f"{MAX_UNPACKED_BYTES // 10**6} MB when unpacked")


def _too_large(file: SourceFile, limit: str) -> SourceError:
    what = f"The workbook has more than {limit}."
    return refusal(file.place(), what, "Save it as CSV, or split it.")


def _lines(sheet: Any, file: SourceFile) -> Iterator[Row]:
    sheet.reset_dimensions()  # some programs declare too few rows, and the rest would be lost
    cells = 0
    for number, row in enumerate(sheet.iter_rows(), start=1):
        cells += len(row)
        if number > MAX_ROWS or cells > MAX_CELLS:
            raise _too_large(file, f"{MAX_ROWS:,} rows or {MAX_CELLS:,} cells in a sheet")
        if row:
            yield number, [_as_seen(cell) for cell in row]


def _as_seen(cell: Any) -> str:
    value = cell.value
    if isinstance(value, str):
        # A CSV file's guards against formulas stay when it is saved as a workbook.
        return unguarded(_ESCAPED.sub(lambda match: chr(int(match[1], 16)), value))
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, int) or (isinstance(value, float) and value.is_integer()):
        zeros = cell.number_format  # the format 0000 shows the id 7 as 0007
        return str(int(value)).zfill(len(zeros) if set(zeros) == {"0"} else 0)
    if isinstance(value, datetime):
        return value.isoformat(" ").removesuffix(" 00:00:00")
    return "" if value is None else str(value)


def write(layer: str, readings: Readings) -> Written:
    import openpyxl

    header, rows = table_rows(layer, readings)
    if len(rows) >= MAX_ROWS:
        raise DoublereadError(f"A sheet holds at most {MAX_ROWS:,} rows. Write CSV instead.")
    changes: Counter[str] = Counter()
    rows = [_fitted(row, changes) for row in rows]
    header += dict.fromkeys(name for row in rows for name in row if name.startswith("text:"))
    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Spans")
    sheet.freeze_panes = "A2"

    def cell(value: Cell) -> object:
        if isinstance(value, int) or not value:
            return None if value == "" else value
        return text_cell(sheet, _escaped(value))

    sheet.append([cell(name) for name in header])
    for row in rows:
        sheet.append([cell(row.get(name, "")) for name in header])
    out = io.BytesIO()
    book.save(out)
    return Written({f"{file_name(layer)}.xlsx": out.getvalue()}, changes)


def _fitted(row: dict[str, Cell], changes: Counter[str]) -> dict[str, Cell]:
    """A text too long for its cell goes on in the columns text:2, text:3 and so on."""
    fitted = dict(row)
    for name, value in row.items():
        if isinstance(value, int) or len(_escaped(value).encode("utf-16-le")) <= 2 * _CELL_UNITS:
            continue
        fitted[name] = value[:_PIECE] if name == "text" else ""
        if name == "text":
            for number, start in enumerate(range(_PIECE, len(value), _PIECE), start=2):
                fitted[f"text:{number}"] = value[start : start + _PIECE]
        elif name != "quote":  # a quote only repeats the text
            changes["values too long for a cell dropped"] += 1
    return fitted


def _escaped(text: str) -> str:
    text = guarded(text) if text.startswith("'") else text  # or reading would take it for a guard
    return _TO_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


FORMAT = Format("xlsx", "Excel span table", claims, read, write, rank=2, has_features=False)
