"""Label Studio's JSON-MIN and CSV, which have a row for each annotation, in the shape of tasks."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace

from doubleread.errors import Place
from doubleread.formats import losses
from doubleread.formats.columns import plain_heading
from doubleread.formats.interface import Context
from doubleread.formats.parsed import BadRecordError, Parsed, trying
from doubleread.formats.records import Record, check_characters
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.table import csv_rows
from doubleread.formats.values import as_name, as_user, shown, whole_number

_ROW_KEYS = ("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time")
_OF_A_SPAN = {"labels", "startOffset"}


def csv_records(
    file: SourceFile, parsed: Parsed, context: Context
) -> Iterator[tuple[Place, Record]]:
    header: list[str] = []
    row_keys = {plain_heading(key): key for key in _ROW_KEYS}
    for line, cells in csv_rows(file, replace(context, columns={})):
        if not header and "annotator" in map(plain_heading, cells):
            header = [row_keys.get(plain_heading(cell), cell.strip()) for cell in cells]
        elif header and any(map(str.strip, cells)):
            place = Place(str(file.path), line, "row")
            with trying(parsed, place):
                if any(map(str.strip, cells[len(header) :])):
                    raise BadRecordError("The row is longer than the header.", "Export it again.")
                row = {name: _cell(cell) for name, cell in zip(header, cells, strict=False)}
                if "id" in row and whole_number(as_name(row["id"])) is None:
                    what = f"The row is no task: its id is {shown(row['id'])}."
                    raise BadRecordError(what, "Remove the row, or export the project as JSON.")
                yield place, row


def _cell(cell: str) -> object:
    if not re.match(r"""\s*\[\s*\{\s*["']""", cell):
        return cell
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        what = "The spans in the row are not valid JSON. A spreadsheet may have cut the cell short."
        raise BadRecordError(what, "Export the project as JSON.") from None
    check_characters(value, cell)
    return value


def without_answers(
    records: Sequence[tuple[Place, Record]], parsed: Parsed
) -> Iterator[tuple[Place, Record]]:
    """A row does not tell a task's data from a coder's answer, but data is the same in each row."""
    rows_by_task = defaultdict(list)
    for _, row in records:
        if not isinstance(row.get("data"), dict) and as_name(row.get("id")):
            # Joined exports repeat an id with another text, which is the longest of the values.
            values = (v for name, v in row.items() if name not in _ROW_KEYS and isinstance(v, str))
            rows_by_task[as_name(row["id"]), max(values, key=len, default="")].append(row)
    answers = {
        name
        for first, *others in rows_by_task.values()
        for other in others
        for name in (first.keys() | other.keys()).difference(_ROW_KEYS)
        if first.get(name) != other.get(name)
    }
    for place, row in records:
        given = [name for name in answers if row.get(name) and not _is_list_of_results(row[name])]
        parsed.leave_out(losses.ANSWERS, place, len(given), as_user(row.get("annotator")))
        yield place, {name: value for name, value in row.items() if name not in given}


def as_task(row: Record, place: Place, parsed: Parsed) -> Record:
    results, data, coder = [], {}, as_user(row.get("annotator"))
    # Beside labels, a taxonomy is a detail of some span. Alone, it names the spans.
    lists = [value for value in row.values() if _is_list_of_results(value)]
    labelled = any(_OF_A_SPAN & item.keys() for items in lists for item in items)
    for name, value in row.items():
        if not _is_list_of_results(value):
            if isinstance(value, dict) and "choices" in value:
                parsed.leave_out(losses.ANSWERS, place, coder=coder)
            elif name not in _ROW_KEYS:
                data[name.removeprefix("_data_")] = value
            continue
        for item in value:
            if _OF_A_SPAN & item.keys() or ("start" in item and not labelled):
                results.append({"value": item, "to_name": name})
            else:
                reason = losses.DETAILS if "start" in item else losses.ANSWERS
                parsed.leave_out(reason, place, coder=coder)
    annotation = {**row, "completed_by": row.get("annotator"), "result": results}
    touched = results or coder or as_name(row.get("annotation_id"))
    return {"id": row.get("id"), "data": data, "annotations": [annotation] if touched else []}


def _is_list_of_results(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)
