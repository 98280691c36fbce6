"""A table with a span in each row, or with a document's id and text in each row."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from doubleread.corpus.model import Document, Fragments, Reading
from doubleread.errors import Place, Problem, SourceError
from doubleread.formats.decoding import BOM, decode
from doubleread.formats.interface import Context, Format, Written
from doubleread.formats.parsed import (
    BadRecordError,
    Notice,
    Parsed,
    RawReading,
    RawSpan,
    RawText,
    clean_name,
    excerpt,
)
from doubleread.formats.sources import MAX_FILE_BYTES, SourceFile
from doubleread.formats.tools.jsonl import attributes_from, attributes_object
from doubleread.formats.writing import file_name

# For each role, the headings that mean it, best first, in lower case and without punctuation.
HEADINGS = {
    "document": "document documentid docid doc noteid reportid textid file filename pmid id",
    "coder": "coder coderid annotator annotatorid rater reader user username",
    "start": "start startoffset begin beginoffset startchar charstart spanstart annostart from",
    "end": "end endoffset endchar charend spanend annoend stop to",
    "concept": "concept label entitytype tag type category class entity",
    "quote": "quote spantext annotext coveredtext mention span",
    "text": "documenttext doctext fulltext notetext reporttext text",
    "fragments": "fragments",
    "attributes": "attributes",
    "note": "note notes comment comments",
}
_FORMULA = re.compile(r"'*[=+\-@\t\r]")
_TITLE_ROWS = 30
_PLAIN_NUMBER = re.compile(r"\+?(-?[0-9]{1,12})(?:[.,]0+)?")
_GROUPED_NUMBER = re.compile(r"([1-9][0-9]{0,2}(?:[.,'’\s][0-9]{3}){1,3})(?:[.,]00?)?")

csv.field_size_limit(MAX_FILE_BYTES)


@dataclass(frozen=True, slots=True)
class _Row:
    line: int
    cells: dict[str, str]  # by role; "attribute:NAME" and "field:NAME" are roles too

    def get(self, role: str) -> str:
        return clean_name(self.cells.get(role, ""))

    def named(self, prefix: str) -> dict[str, str]:
        roles = (role for role in self.cells if role.startswith(prefix) and self.get(role))
        return {role.removeprefix(prefix): self.get(role) for role in roles}


def claims(file: SourceFile, head: str, context: Context) -> bool:
    return file.suffix in (".csv", ".tsv")


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path, hand_made=True)
    rows = list(_rows(file, parsed))
    if rows and "concept" not in rows[0].cells:
        _read_texts(rows, file, parsed)
    elif rows:
        _read_spans(_with_text_settled(rows), file, parsed)
    return parsed


def _rows(file: SourceFile, parsed: Parsed) -> Iterator[_Row]:
    text = decode(file, parsed.notices).removeprefix(BOM).removesuffix("\x1a")
    delimiter, header_line, header = _find_header(text, file)
    roles = _roles(header, file.place(header_line))
    if unused := [name.strip() for i, name in enumerate(header) if i not in roles and name.strip()]:
        what = f"The columns “{'”, “'.join(unused)}” are left out."
        parsed.notices.append(Notice(file.place(header_line), what))
    for line, cells in _records(text, delimiter, file):
        if line <= header_line or cells == header or not any(map(str.strip, cells)):
            continue
        if any(map(str.strip, cells[len(header) :])):
            what = f"The row has {len(cells)} cells, but the header has {len(header)}."
            remedy = f"Put a cell that holds “{delimiter}” in double quotes."
            parsed.problems.append(Problem(file.place(line), what, remedy))
        else:
            yield _Row(line, {role: "".join(cells[i : i + 1]) for i, role in roles.items()})


def _records(text: str, delimiter: str, file: SourceFile) -> Iterator[tuple[int, list[str]]]:
    reader = csv.reader(
        io.StringIO(text, newline=""), delimiter=delimiter, strict=True, skipinitialspace=False
    )
    line = 1
    try:
        for cells in reader:
            yield (
                line,
                [
                    cell[1:] if _FORMULA.match(cell, 1) and cell[0] == "'" else cell
                    for cell in cells
                ],
            )
            line = reader.line_num + 1
    except csv.Error as error:
        what = f"The row's double quotes do not pair up ({error})."
        remedy = "Check that the file is whole, and save it as CSV again."
        raise SourceError(Problem(file.place(line), what, remedy)) from None


def _find_header(text: str, file: SourceFile) -> tuple[str, int, list[str]]:
    """The delimiter, line and cells of the first row that names the most known columns."""
    known = {heading for headings in HEADINGS.values() for heading in headings.split()}
    lines = re.split(r"\r\n|\r|\n", text, maxsplit=_TITLE_ROWS)[:_TITLE_ROWS]
    candidates = [
        (delimiter, number, next(csv.reader([line], delimiter=delimiter), []))
        for number, line in enumerate(lines, start=1)
        for delimiter in ",;\t|"
    ]
    best = max(candidates, key=lambda found: len(known.intersection(map(_plain, found[2]))))
    if len(known.intersection(map(_plain, best[2]))) < 2:
        remedy = "Add a first row that names the columns: document, coder, start, end, concept."
        raise SourceError(Problem(file.place(1), "The table has no header row.", remedy))
    return best


def _roles(header: list[str], place: Place) -> dict[int, str]:
    plain = [_plain(name) for name in header]
    roles = {}
    for role, headings in HEADINGS.items():
        heading = next((name for name in headings.split() if name in plain), None)
        if heading and plain.count(heading) > 1:
            raise SourceError(Problem(place, f"Two columns are called “{heading}”.", "Rename one."))
        if heading:
            roles[plain.index(heading)] = role
    for i, name in enumerate(header):
        prefix, _, rest = name.partition(":")
        if _plain(prefix) in ("attribute", "field") and rest.strip():
            roles[i] = f"{_plain(prefix)}:{clean_name(rest)}"
        elif plain[i] == "batch":
            roles[i] = "field:batch"
    found = set(roles.values())
    needed = ["document", "concept", *([] if "fragments" in found else ["start", "end"])]
    if "text" in found and found.isdisjoint(["start", "end", "concept", "fragments"]):
        needed = ["document"]
    if missing := [role for role in needed if role not in found]:
        what = f"The table has no column “{'”, “'.join(missing)}”."
        raise SourceError(Problem(place, what, "Add it, or rename the column that holds it."))
    return roles


def _plain(heading: str) -> str:
    return re.sub(r"[\W_]+", "", heading.lower())


def _with_text_settled(rows: list[_Row]) -> list[_Row]:
    """A column called "text" holds quotes if its cells are about as long as their spans."""
    if "text" not in rows[0].cells or "quote" in rows[0].cells:
        return rows
    as_quote = as_text = 0
    for row in rows[:1000]:
        try:
            fragments = _fragments(row)
        except BadRecordError:
            continue
        if length := len(row.cells["text"]):
            as_quote += abs(length - sum(end - start for start, end in fragments)) <= 1
            as_text += length >= max(end for _, end in fragments)
    if as_text >= as_quote:
        return rows
    return [
        replace(row, cells={**row.cells, "quote": row.cells["text"], "text": ""}) for row in rows
    ]


def _read_texts(rows: list[_Row], file: SourceFile, parsed: Parsed) -> None:
    for row in rows:
        place = file.place(row.line)
        try:
            parsed.texts.append(
                RawText(place, _document(row), row.cells["text"], row.named("field:"))
            )
        except BadRecordError as error:
            parsed.problems.append(error.at(place))


def _read_spans(rows: list[_Row], file: SourceFile, parsed: Parsed) -> None:
    groups: dict[tuple[str, str], list[_Row]] = {}
    spans: dict[int, RawSpan] = {}
    for row in rows:
        try:
            if "coder" in row.cells and not row.get("coder"):
                raise BadRecordError("The row names no coder.", "Fill in the coder in every row.")
            groups.setdefault((_document(row), row.get("coder")), []).append(row)
            if any(row.get(role) for role in ("start", "end", "concept", "fragments", "quote")):
                spans[row.line] = _span(row)
        except BadRecordError as error:
            parsed.problems.append(error.at(file.place(row.line)))
    for (document, coder), group in groups.items():
        place = file.place(group[0].line)
        texts = {row.cells["text"]: row.line for row in group if row.cells.get("text")}
        text = next(iter(texts), None)
        if len(texts) > 1:
            what = f"The rows of document {excerpt(document)} hold different texts."
            remedy = "Give its whole text in the column “text”, or call a column of quotes “quote”."
            parsed.problems.append(Problem(file.place(list(texts.values())[1]), what, remedy))
        fields = {name: value for row in group for name, value in row.named("field:").items()}
        found = tuple(spans[row.line] for row in group if row.line in spans)
        parsed.readings.append(RawReading(place, document, found, text, coder or None, fields))
        if text is not None:
            parsed.texts.append(RawText(place, document, text))
    if all(reading.spans for reading in parsed.readings):
        what = (
            "A coder counts as reading only the documents that have a row of theirs. For one that "
            "was read with nothing found, add a row with no start, end or concept."
        )
        parsed.notices.append(Notice(file.place(), what))


def _document(row: _Row) -> str:
    if not row.get("document"):
        raise BadRecordError("The row names no document.", "Fill in the document in every row.")
    return row.get("document")


def _span(row: _Row) -> RawSpan:
    fragments = _fragments(row)
    if not row.get("concept"):
        raise BadRecordError("The span has no concept.", "Fill it in, or remove the row.")
    try:
        listed = json.loads(row.get("attributes") or "{}")
    except (ValueError, RecursionError):
        listed = None
    return RawSpan(
        row.line,
        fragments,
        row.get("concept"),
        row.cells.get("quote") or None,
        tuple(sorted({*attributes_from(listed), *row.named("attribute:").items()})),
        row.get("note"),
    )


def _fragments(row: _Row) -> Fragments:
    if not (written := row.get("fragments")):
        return ((_offset(row.get("start"), "start"), _offset(row.get("end"), "end")),)
    pairs = [re.split(r"[\s-]+", piece.strip()) for piece in written.split(";")]
    if any(len(pair) != 2 for pair in pairs):
        raise BadRecordError(f"{excerpt(written)} is no list of fragments.", "Write “0 9;18 22”.")
    return tuple((_offset(start, "start"), _offset(end, "end")) for start, end in pairs)


def _offset(cell: str, role: str) -> int:
    """Spreadsheets write 12 as 12.0, and 1234 as 1,234 or 1.234."""
    plain, grouped = _PLAIN_NUMBER.fullmatch(cell), _GROUPED_NUMBER.fullmatch(cell)
    remedy = "Write offsets as plain whole numbers."
    if plain and grouped:
        raise BadRecordError(f"The {role} {excerpt(cell)} may or may not be in thousands.", remedy)
    if match := plain or grouped:
        return int(re.sub(r"[^0-9-]", "", match[1]))
    shown = f"{excerpt(cell)} is not a whole number" if cell else "is empty"
    raise BadRecordError(f"The {role} {shown}.", remedy)


def write(layer: str, readings: Sequence[tuple[Document, Reading]]) -> Written:
    fields = sorted({name for document, _ in readings for name in document.fields})
    out = io.StringIO()
    writer = csv.writer(out)
    header = [
        "document",
        "coder",
        "start",
        "end",
        "concept",
        "quote",
        "fragments",
        "attributes",
        "note",
        "text",
    ]
    writer.writerow([*header, *(f"field:{name}" for name in fields)])
    for document, reading in readings:
        spans = [
            [
                str(span.start),
                str(span.end),
                span.concept,
                span.text_in(document.text),
                ";".join(f"{s} {e}" for s, e in span.fragments) if span.fragments[1:] else "",
                json.dumps(attributes_object(span.attributes), ensure_ascii=False)
                if span.attributes
                else "",
                span.note,
            ]
            for span in reading.spans
        ]
        for i, cells in enumerate(spans or [[""] * 7]):
            row = [document.id, layer, *cells, "" if i else document.text]
            row += [document.fields.get(name, "") for name in fields]
            writer.writerow(f"'{cell}" if _FORMULA.match(cell) else cell for cell in row)
    return Written({f"{file_name(layer)}.csv": out.getvalue().encode("utf-8-sig")})


FORMAT = Format("csv", "CSV span table", claims, read, write, rank=2)
