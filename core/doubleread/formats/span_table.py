"""A table with a span, a coder's answers or a document's text in each row, whatever its file."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice

from msgspec import Struct

from doubleread.corpus.model import LABELS, Answer, Attributes, Fragments
from doubleread.delimited import TITLE_ROWS, Row
from doubleread.errors import Place, Problem
from doubleread.formats.alignment import text_id
from doubleread.formats.columns import (
    DECIMAL_MARKS,
    VERBATIM,
    known_headings,
    may_be_row_number,
    plain_heading,
    roles_of,
    spelling_of,
)
from doubleread.formats.interface import Context
from doubleread.formats.json_links import with_links
from doubleread.formats.parsed import (
    BadRecordError,
    Column,
    Notice,
    Parsed,
    RawQuote,
    RawReading,
    RawSpan,
    RawText,
    clean_name,
    excerpt,
    trying,
)
from doubleread.formats.questions import Question
from doubleread.formats.records import Record, json_in
from doubleread.formats.sheet import (
    QUESTION,
    answers_among,
    questions_among,
    sheet_roles,
    shows_answers,
    whose_columns,
)
from doubleread.formats.sheet_numbers import decimal_mark, plain_number, spelling_question
from doubleread.formats.span_rows import HEADER
from doubleread.formats.values import attributes_from, whole_number
from doubleread.values import replace
from doubleread.wording import listing

_SPAN_ROLES = ("start", "end", "concept", "fragments")
_PLAIN_NUMBER = re.compile(r"\+?(-?[0-9]{1,12})(?:[.,]0+)?")
_GROUPED_NUMBER = re.compile(r"([1-9][0-9]{0,2}(?:[.,'’\s][0-9]{3}){1,3})(?:[.,]00?)?")
_AS_DECIMAL = re.compile(r"[0-9]+[.,]0")
_MISSING = {"NA", "N/A", "#N/A", "NaN", "nan", "NULL", "null", "None"}
_FILL_IN = "Fill that in for every row. If the row is a total or a footer, remove it."
_SAY_WHICH = "Say which column holds what (--column HEADING=ROLE), or correct the header."


class _Row(Struct, frozen=True):
    place: Place
    cells: dict[str, str]  # by role

    def get(self, role: str) -> str:
        return clean_name(self.cells.get(role, ""))

    @property
    def has_offsets(self) -> bool:
        return "start" in self.cells or "fragments" in self.cells

    def named(self, prefix: str) -> dict[str, str]:
        roles = (role for role in self.cells if role.startswith(prefix) and self.get(role))
        return {role.removeprefix(prefix): self.get(role) for role in roles}


def read_table(
    name: str, lines: Iterable[Row], context: Context, parsed: Parsed, in_workbook: bool = False
) -> Question | None:
    """Add the table's content to `parsed`, or return what must be asked first.

    `name` is what a message calls it.
    """
    chosen = context.columns
    lines = (line for line in lines if any(map(str.strip, line[1])))
    top = list(islice(lines, TITLE_ROWS))
    if not top:
        return None
    number, header, headed = _header_among(top, chosen)
    body = [line for line in chain(top, lines) if line[0] > number and line[1] != header]
    cells = [row for _, row in body]
    known = roles_of(header, chosen)
    as_sheet = sheet_roles(header, known, chosen, cells) if headed else None
    roles, example = as_sheet or known, cells[0] if cells else []
    parsed.columns += [
        Column(
            heading.strip(),
            spelling_of(heading, chosen) or roles.get(i, "").partition(":")[0],
            "".join(example[i : i + 1]),
        )
        for i, heading in enumerate(header)
        if heading.strip() and not roles.get(i, "").startswith("text:")
    ]
    place = Place(name, number, "row")
    questions = questions_among(as_sheet or {})
    if questions and not shows_answers(known):
        return whose_columns(name, questions)
    if what := _header_fault(header, roles, headed, bool(as_sheet), _lists_quotes(roles, cells)):
        named = [excerpt(column.heading) for column in parsed.columns if not column.role]
        free = f" Its other columns are {listing(named[:12])}." if headed and named else ""
        parsed.problems.append(Problem(place, what + free, _SAY_WHICH))
        return None
    if unused := [cell.strip() for i, cell in enumerate(header) if i not in roles and cell.strip()]:
        parsed.notices.append(Notice(place, f"The columns “{'”, “'.join(unused)}” are left out."))
    rows = list(_rows(name, body, len(header), roles, parsed))
    _restore_whole_numbers(rows, parsed)
    asked = {role: header[i].strip() for i, role in roles.items() if role.startswith(QUESTION)}
    _respell_numbers(name, rows, asked, context, in_workbook)
    if questions:
        _read_sheet(rows, questions, place, parsed)
    elif "concept" not in roles.values():
        _read_texts(rows, parsed)
    elif rows:
        rows = _with_text_settled(rows)
        heading = next((header[i] for i, role in roles.items() if role == "document"), "")
        named_by_user = plain_heading(heading) in map(plain_heading, chosen)
        if not named_by_user and _only_counts_rows(heading, rows):
            what = f"The column “{heading.strip()}” numbers the rows, so texts are the documents."
            parsed.notices.append(Notice(place, what))
            for row in rows:
                del row.cells["document"]
        _read_spans(rows, "" if named_by_user else heading, parsed)
        parsed.only_spans = header[: len(HEADER)] != HEADER  # ours has a row for every reading
    return None


def _header_among(top: list[Row], chosen: Mapping[str, str]) -> tuple[int, list[str], bool]:
    """Its number and its cells, and whether there is one. If not, the columns are numbered."""
    number, header = max(top, key=lambda line: known_headings(line[1], chosen))
    if known_headings(header, chosen) >= 2:
        return number, header, True
    # A heading that we do not know is still a heading, and it is not a number.
    number, header = max(top, key=lambda line: sum(map(bool, line[1])))
    if not any(map(_is_number, header)):
        return number, header, True
    return 0, [str(i + 1) for i in range(max(len(row) for _, row in top))], False


def _is_number(cell: str) -> bool:
    return bool(_PLAIN_NUMBER.fullmatch(cell.strip()))


def _lists_quotes(roles: Mapping[int, str], rows: list[list[str]]) -> bool:
    """Without offsets, as a language model gives them. But two columns of numbers may be such."""
    present = set(roles.values())
    if not {"quote", "concept"} <= present or present & {"start", "end", "fragments"}:
        return False
    others = ([cell for i, cell in enumerate(row) if i not in roles] for row in rows)
    return all(sum(map(_is_number, cells)) < 2 for cells in others)


def _header_fault(
    header: list[str], roles: Mapping[int, str], headed: bool, is_sheet: bool, quoted: bool
) -> str | None:
    plain = [plain_heading(name) for name in header]
    for i, role in roles.items():
        if ":" not in role and plain.count(plain[i]) > 1:
            return f"Two columns are called “{header[i].strip()}”."
    if is_sheet:
        twice = [name for name, count in Counter(questions_among(roles)).items() if count > 1]
        return f"Two columns are called “{twice[0]}”." if twice else None
    present = set(roles.values())
    needed = ["concept", *([] if quoted or "fragments" in present else ["start", "end"])]
    if "text" not in present:
        needed.insert(0, "document")
    elif present.isdisjoint(_SPAN_ROLES):
        needed = ["document"]
    missing = "”, “".join(role for role in needed if role not in present)
    if missing and not headed:
        return f"The table has no header row, so its columns go by number. Which is “{missing}”?"
    return f"The table has no column “{missing}”." if missing else None


def _rows(
    name: str, lines: Iterable[Row], width: int, roles: Mapping[int, str], parsed: Parsed
) -> Iterator[_Row]:
    continued = [role for role in roles.values() if role.startswith("text:")]
    for number, cells in lines:
        by_role = {role: cells[i] if i < len(cells) else "" for i, role in roles.items()}
        if any(map(str.strip, cells[width:])):
            what = f"The row has {len(cells)} cells, but the header has {width}."
            remedy = "Name every column, and put a cell that holds the separator in double quotes."
            place, document = Place(name, number, "row"), by_role.get("document", "")
            parsed.problems.append(BadRecordError(what, remedy).at(place, document))
            continue
        for role in continued:
            by_role["text"] = by_role.get("text", "") + by_role[role]
        # R and databases write a word for an empty cell. Beside offsets, it is a name like any.
        if (word := by_role.get("start", "").strip()) in _MISSING:
            emptied = (role for role in by_role if role not in ("document", "coder"))
            by_role |= {role: "" for role in emptied if by_role[role].strip() == word}
        yield _Row(Place(name, number, "row"), by_role)


def _restore_whole_numbers(rows: list[_Row], parsed: Parsed) -> None:
    """pandas writes a whole column of numbers as 12.0. Beside 12.1, that is a name of its own."""
    for role in ("document", "coder", "concept", "labels"):
        noun = role.removesuffix("s")
        filled = [row for row in rows if row.cells.get(role)]
        if filled and all(_AS_DECIMAL.fullmatch(row.get(role)) for row in filled):
            what = f"Each {noun} is a whole number with a decimal: 12.0 is read as 12."
            parsed.notices.append(Notice(rows[0].place.whole_file, what))
            for row in filled:
                row.cells[role] = row.get(role)[:-2]


def _respell_numbers(
    table: str, rows: list[_Row], headings: Mapping[str, str], context: Context, in_workbook: bool
) -> None:
    """The answer 1.000 is a thousand in a sheet that writes 71,5, and one beside 71.5.

    `headings` are those of the questions, by role.
    """
    said = {role: spelling_of(heading, context.columns) for role, heading in headings.items()}
    numbers = {
        role: dict.fromkeys(row.get(role) for row in rows)  # each answer once, in order
        for role in said
        if said[role] != VERBATIM
    }
    of_sheet = decimal_mark(chain(*numbers.values()), in_workbook)
    for role, cells in numbers.items():
        # The user's word is for all files of the import, and some may show that they differ.
        decimal = decimal_mark(cells, in_workbook) or DECIMAL_MARKS.get(said[role], of_sheet)
        if doubt := spelling_question(table, headings[role], cells, decimal, bool(said[role])):
            context.interview.ask(doubt, None)
        plain = {cell: plain_number(cell, decimal or ".") for cell in cells}
        for row in rows:
            row.cells[role] = plain[row.get(role)]


def _only_counts_rows(heading: str, rows: list[_Row]) -> bool:
    """A column "id" may be the spans' own: it never repeats, though a tenth of the texts do."""
    if plain_heading(heading) != "id" or not all(row.cells.get("text") for row in rows):
        return False
    repeats = len(rows) - len({row.cells["text"] for row in rows})
    return len({row.get("document") for row in rows}) == len(rows) and 10 * repeats >= len(rows)


def _with_text_settled(rows: list[_Row]) -> list[_Row]:
    """A column called "text" holds quotes if its cells are about as long as their spans."""
    if not {"text", "document"} <= rows[0].cells.keys() or "quote" in rows[0].cells:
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


def _read_texts(rows: list[_Row], parsed: Parsed) -> None:
    for row in rows:
        with trying(parsed, row.place, row.get("document")):
            text, fields = row.cells.get("text", ""), row.named("field:")
            parsed.texts.append(RawText(row.place, _document(row), text, fields))


def _read_sheet(rows: list[_Row], questions: list[str], place: Place, parsed: Parsed) -> None:
    what = (
        f"The table is read as answers, to the questions {listing(list(map(excerpt, questions)))}. "
        "Say so if a column is a fact about the document (--column HEADING=field)."
    )
    parsed.notices.append(Notice(place, what))
    for row in rows:
        with trying(parsed, row.place, row.get("document")):
            answers = _answers(row)
            coder = _coder(row) if answers else row.get("coder")
            for word in _MISSING.intersection(answer.value for answer in answers) - {"None", "N/A"}:
                what = f"“{word}” counts as an answer. If it means unanswered, empty those cells."
                parsed.notices.append(Notice(row.place, what, grave=True))
            reading = RawReading(
                row.place,
                _document(row),
                (),
                text=row.cells.get("text") or None,
                coder=coder or None,
                fields=row.named("field:"),
                answers=answers,
                status="finished" if answers else "unopened",
                row_number="document" not in row.cells,
                questions=tuple(questions),
            )
            parsed.readings.append(reading)


def _read_spans(rows: list[_Row], heading: str, parsed: Parsed) -> None:
    """`heading` is that of the column which was guessed to name the documents."""
    groups: dict[tuple[str, str], list[_Row]] = {}
    for row in rows:
        with trying(parsed, row.place, row.get("document")):
            groups.setdefault((_coder(row), _document(row)), []).append(row)
    readings = [_reading(*key, group, heading, parsed) for key, group in groups.items()]
    parsed.readings += readings
    parsed.texts += [
        RawText(reading.place, reading.document, reading.text)
        for reading in readings
        if reading.text is not None and not reading.row_number
    ]


def _reading(
    coder: str, document: str, rows: list[_Row], heading: str, parsed: Parsed
) -> RawReading:
    spans, quotes, answers, linked = [], [], set[Answer](), []
    blank = RawReading(rows[0].place, document, ())
    for row in rows:
        with trying(parsed, row.place, row.get("document")):
            if (words := row.get("quote")) and not row.has_offsets:
                quotes.append(RawQuote(row.place.line, words, _concept(row), _attributes(row)))
            elif any(row.get(role) for role in (*_SPAN_ROLES, "quote")):
                spans.append(_span(row))
            answers.update(_answers(row))
            if cell := row.get("span links"):
                linked.append(with_links(blank, _links(cell), row.place.line))
    texts = {row.cells["text"]: row.place for row in rows if row.cells.get("text")}
    if len(texts) > 1:
        what = f"The rows of document {excerpt(document)} hold different texts."
        remedy = "Give its whole text in the column “text”, or call a column of quotes “quote”."
        parsed.problems.append(Problem(list(texts.values())[1], what, remedy))
    return RawReading(
        rows[0].place,
        document,
        tuple(spans),
        text=next(iter(texts), None),
        coder=coder or None,
        fields={name: value for row in rows for name, value in row.named("field:").items()},
        answers=tuple(sorted(answers)),
        relations=tuple(link for part in linked for link in part.relations),
        events=tuple(event for part in linked for event in part.events),
        codes=tuple(code for part in linked for code in part.codes),
        quotes=tuple(quotes),
        model=not rows[0].has_offsets,
        row_number="document" not in rows[0].cells,
        maybe_row_number=bool(texts) and may_be_row_number(heading, document),
    )


def _coder(row: _Row) -> str:
    if not (coder := row.get("coder")) and "coder" in row.cells:
        raise BadRecordError("The row names no coder.", _FILL_IN)
    return coder


def _document(row: _Row) -> str:
    if "document" not in row.cells and row.get("text"):
        return text_id(row.cells["text"])
    if not row.get("document"):
        raise BadRecordError("The row names no document.", _FILL_IN)
    return row.get("document")


def _span(row: _Row) -> RawSpan:
    if not row.has_offsets:
        raise BadRecordError("The row has a concept and no quote.", "Fill it in, or empty both.")
    return RawSpan(
        row.place.line,
        _fragments(row),
        _concept(row),
        row.cells["quote"] if row.get("quote") else None,
        _attributes(row),
        row.get("note"),
        row.get("span id").removesuffix(".0"),
    )


def _concept(row: _Row) -> str:
    if not row.get("concept"):
        raise BadRecordError("The span has no concept.", "Fill it in, or remove the row.")
    return row.get("concept")


def _attributes(row: _Row) -> Attributes:
    listed = attributes_from(json_in(row.get("attributes"))) if row.get("attributes") else ()
    return tuple(sorted({*listed, *row.named("attribute:").items()}))


def _answers(row: _Row) -> tuple[Answer, ...]:
    labels = row.cells.get("labels")
    return answers_among(row.cells | {QUESTION + LABELS: labels} if labels else row.cells)


def _links(cell: str) -> Record:
    if not isinstance(links := json_in(cell), dict):
        raise BadRecordError("The span's links are not a JSON object.", "Export the table again.")
    return links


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
    if (number := whole_number(cell)) is not None:
        return number
    shown = f"{excerpt(cell)} is not a whole number" if cell else "is empty"
    raise BadRecordError(f"The {role} {shown}.", remedy)
