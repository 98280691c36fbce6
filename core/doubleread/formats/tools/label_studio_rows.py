"""Label Studio's JSON-MIN and CSV, which have a row for each annotation, in the shape of tasks."""

import re
from collections.abc import Iterator, Mapping, Sequence

from doubleread.errors import Place
from doubleread.formats import losses
from doubleread.formats.columns import HEADINGS, plain_heading, without_spelling
from doubleread.formats.interface import Context
from doubleread.formats.parsed import BadRecordError, Column, Notice, Parsed, excerpt, trying
from doubleread.formats.records import Record, json_in
from doubleread.formats.sheet import guessed_role
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.table import csv_rows
from doubleread.formats.values import as_name, as_user, shown, whole_number
from doubleread.values import replace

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
    if not re.match(r"""\s*(\[\s*\{\s*["']|\{"choices":)""", cell):
        return cell
    if (value := json_in(cell)) is None:
        what = "The spans in the row are not valid JSON. A spreadsheet may have cut the cell short."
        raise BadRecordError(what, "Export the project as JSON.")
    return value


def answer_roles(
    records: Sequence[tuple[Place, Record]], chosen: Mapping[str, str], parsed: Parsed
) -> dict[str, str]:
    """For each key with plain values: “question”, “field”, or nothing if it is left out.

    A row does not mark which are a coder's. But data is the same in each row of a task, and
    JSON-MIN has the data first, then the id, then the answers.
    """
    rows = [(place, row) for place, row in records if not isinstance(row.get("data"), dict)]
    examples: dict[str, str] = {}
    answers, firsts = set[str](), dict[tuple[str, str], Record]()
    per_span = set[str]()
    for place, row in rows:
        plain = {k: v for k, v in row.items() if k not in _ROW_KEYS and not _is_list_of_results(v)}
        texts = {name: value for name, value in plain.items() if isinstance(value, str)}
        longest = max(texts, key=lambda name: len(texts[name]), default="")
        examples = {k: as_name(v) for k, v in plain.items() if k != longest and v} | examples
        answers |= {name for name, v in plain.items() if isinstance(v, dict) and "choices" in v}
        per_span |= {name for name, value in plain.items() if isinstance(value, list)}
        if number := as_name(row.get("id")):
            # Joined exports repeat an id with another text, which is the longest of the values.
            first = firsts.setdefault((number, texts.get(longest, "")), plain)
            answers |= {name for name in {*first, *plain} if first.get(name) != plain.get(name)}
        order = list(row)
        in_order = place.counts != "row" and {longest, "id", "annotator"} <= row.keys()
        if in_order and order.index(longest) < order.index("id"):
            between = order[order.index("id") + 1 : order.index("annotator")]
            answers.update(filter(_may_be_question, between))
    said = {plain_heading(heading): without_spelling(role) for heading, role in chosen.items()}
    roles = {}
    for name, example in examples.items():
        if name in answers:
            guess = "question" if guessed_role(name) and name not in per_span else ""
            roles[name] = said.get(plain_heading(name), guess)
        else:
            roles[name] = "question" if said.get(plain_heading(name)) == "question" else "field"
        parsed.columns.append(Column(name, roles[name], example))
    if questions := [excerpt(name) for name, role in roles.items() if role == "question"]:
        what = (
            f"These are taken for the coders' answers: {', '.join(questions)}. Say so if one is "
            "the task's data (--column NAME=field)."
        )
        parsed.notices.append(Notice(rows[0][0].whole_file, what))
    return roles


def _may_be_question(name: str) -> bool:
    """Data that has an “id” of its own comes after that, too."""
    of_data = (*HEADINGS["document"], *HEADINGS["text"])
    return guessed_role(name) != "field" and plain_heading(name) not in of_data


def as_task(row: Record, roles: Mapping[str, str], place: Place, parsed: Parsed) -> Record:
    results: list[Record] = []
    data, coder = {}, as_user(row.get("annotator"))
    # Beside labels, a taxonomy is a detail of some span. Alone, it names the spans.
    lists = [value for value in row.values() if _is_list_of_results(value)]
    labelled = any(_OF_A_SPAN & item.keys() for items in lists for item in items)
    for name, value in row.items():
        role = roles.get(name, "field")
        if _is_list_of_results(value):
            for item in value:
                if _OF_A_SPAN & item.keys() or ("start" in item and not labelled):
                    results.append({"value": item, "to_name": name})
                elif "start" in item or not item:
                    parsed.leave_out(losses.DETAILS, place, coder=coder)
                else:
                    results.append({"value": item, "from_name": name})
        elif name in _ROW_KEYS:
            continue
        elif role == "field":
            data[name.removeprefix("_data_")] = value
        elif isinstance(value, list):  # a choice for each of several spans
            parsed.leave_out(losses.DETAILS, place, len(value), coder)
        elif role != "question":
            parsed.leave_out(losses.ANSWERS, place, int(bool(value)), coder)
        elif as_name(value):
            given = value if isinstance(value, dict) else {"choices": value}
            results.append({"value": given or {"choices": []}, "from_name": name})
    annotation = {**row, "completed_by": row.get("annotator"), "result": results}
    touched = results or coder or as_name(row.get("annotation_id"))
    return {"id": row.get("id"), "data": data, "annotations": [annotation] if touched else []}


def _is_list_of_results(value: object) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(v, dict) for v in value)
