"""An abstraction sheet: a row for each document and coder, and a column for each question."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from doubleread.corpus.model import LABELS, Answer
from doubleread.formats.columns import plain_heading
from doubleread.formats.parsed import clean_name, excerpt
from doubleread.formats.questions import Option, Question
from doubleread.formats.records import json_in
from doubleread.formats.values import as_name

QUESTION = "question:"
_OF_A_ROW = ("document", "coder", "text", "labels", "note", "field", "question")
_OF_SPANS = {"start", "end", "fragments", "quote"}
# Headings that tell of the document, and so of nothing that a coder has to judge.
_FACT = re.compile(
    r"(patient|pat|subject|participant|encounter|visit|admission|hadm|record|study)(id|no|number)"
    r"|patient|mrn|(note|report|document|doc)?date|batch|round|split|url|doi|title|synthetic"
)
# And those that tell of the row.
_BOOKKEEPING = re.compile(
    r"(notes?|comments?|remarks?|timestamp|(created|updated)at|unnamed\d+|id)?"
)
_WHOLE = re.compile(r"(-?[0-9]+)(?!,000$)[.,]0+")  # 1,000 is more likely a thousand than one
_DECIMAL_COMMA = re.compile(r"-?[0-9]+,[0-9]{1,2}")
_WITH_COMMA = re.compile(r"-?[0-9]+,[0-9]+")
_SURE_DECIMAL = re.compile(r"-?[0-9]+([.,])([0-9]{1,2}|[0-9]{4,})")
_IN_THOUSANDS = re.compile(
    r"-?[1-9][0-9]{0,2}(?P<mark>[.,'’\xa0\u202f])[0-9]{3}((?P=mark)[0-9]{3})*"
    r"((?!(?P=mark))[.,][0-9]+)?"
)


def guessed_role(heading: str) -> str:
    plain = plain_heading(heading)
    return (
        "" if _BOOKKEEPING.fullmatch(plain) else "field" if _FACT.fullmatch(plain) else "question"
    )


def sheet_roles(
    header: Sequence[str],
    roles: Mapping[int, str],
    chosen: Mapping[str, str],
    rows: Sequence[Sequence[str]],
) -> dict[int, str] | None:
    """With a guess for each column that is left. None if this is, or may be, a table of spans."""
    said = {plain_heading(heading) for heading in chosen}
    settled = {i for i, heading in enumerate(header) if plain_heading(heading) in said}
    own = {i: role for i, role in roles.items() if role.partition(":")[0] in _OF_A_ROW}
    present = set(roles.values())
    if present & _OF_SPANS or settled & (roles.keys() - own) or not present & {"document", "text"}:
        return None
    guesses = {
        i: f"{role}:{clean_name(heading)}"
        for i, heading in enumerate(header)
        if i not in own and i not in settled and (role := guessed_role(heading))
    }
    if not questions_among(own) and _may_list_spans(roles, guesses, rows):
        return None
    as_sheet = {i: role for i, role in sorted((own | guesses).items()) if role != "note"}
    if "text" in present and "concept" not in present:
        # A table of texts may have any other columns, so it takes a coder to make them answers.
        return as_sheet if shows_answers(roles) and questions_among(as_sheet) else None
    has_fields = any(role.startswith("field:") for role in as_sheet.values())
    return as_sheet if has_fields or questions_among(as_sheet) else None


def shows_answers(roles: Mapping[int, str]) -> bool:
    """By the roles that are known, and not only guessed."""
    return "coder" in roles.values() or bool(questions_among(roles))


def _may_list_spans(
    roles: Mapping[int, str], guesses: Mapping[int, str], rows: Sequence[Sequence[str]]
) -> bool:
    """Its offsets would have headings that we do not know."""

    def column(i: int) -> list[str]:
        return ["".join(row[i : i + 1]).strip() for row in rows]

    naming = {"coder", "document" if "document" in roles.values() else "text"}
    keys = set(zip(*(column(i) for i, role in roles.items() if role in naming), strict=True))
    numeric = sum(all(map(str.isdigit, column(i))) for i in guesses)
    repeats = len(rows) - len(keys)
    return repeats > max(1, len(rows) / 5) or (numeric >= 2 and "concept" in roles.values())


def questions_among(roles: Mapping[int, str]) -> list[str]:
    named = (role.removeprefix(QUESTION) for role in roles.values() if role.startswith(QUESTION))
    return [*named, *[LABELS] * ("labels" in roles.values())]


def whose_columns(table: str, headings: Sequence[str]) -> Question:
    """Without a coder's name, answers look just like facts about the documents."""
    options = [
        Option(role, label, {"columns": dict.fromkeys(headings, role)})
        for role, label in [
            ("question", "One coder's answers, with a column for each question"),
            ("field", "Facts about the documents, to filter and group them by"),
        ]
    ]
    columns = ", ".join(map(excerpt, headings))
    return Question(
        f"columns {columns}",
        "What does the table hold?",
        [f"{table} has no offsets and names no coder. Its other columns are {columns}."],
        options,
        "If it holds spans, say which column holds what (--column HEADING=ROLE).",
    )


def decimal_mark(cells: Iterable[str]) -> str:
    """The point or the comma, if the cells show which of them the sheet uses. Else empty."""
    marks = {match[1] for cell in cells if (match := _SURE_DECIMAL.fullmatch(cell))}
    return marks.pop() if len(marks) == 1 else ""


def plain_number(cell: str, decimal: str) -> str | None:
    """With a decimal point, and no mark for thousands. None if that takes knowing `decimal`."""
    grouped = _IN_THOUSANDS.fullmatch(cell)
    if grouped and (mark := grouped["mark"]) != decimal:
        return cell.replace(mark, "").replace(",", ".") if decimal or mark not in ".," else None
    return cell.replace(",", ".") if decimal == "," and _WITH_COMMA.fullmatch(cell) else cell


def values_in(cell: str) -> list[str]:
    """A JSON list, or one value. A number is the same however a spreadsheet spells it."""
    cell = clean_name(cell)
    if cell.startswith("[") and isinstance(listed := json_in(cell), list):
        return list(filter(None, map(as_name, listed)))
    if cell in ("TRUE", "FALSE"):  # a workbook's true and false, once it is saved as CSV
        return [cell.lower()]
    if match := _WHOLE.fullmatch(cell):
        return [match[1]]
    return [cell.replace(",", ".") if _DECIMAL_COMMA.fullmatch(cell) else cell] if cell else []


def cells_of(answers: Iterable[Answer]) -> dict[str, str]:
    """By question."""
    values = defaultdict(list)
    for answer in answers:
        values[answer.question].append(answer.value)
    return {question: _cell_of(given) for question, given in values.items()}


def as_features(answers: Iterable[Answer]) -> dict[str, str]:
    """For formats in which a document has only features, which are otherwise its fields."""
    return {QUESTION + question: cell for question, cell in cells_of(answers).items()}


def answers_among(features: Mapping[str, str]) -> tuple[Answer, ...]:
    """The inverse of `as_features`."""
    return tuple(
        Answer(name.removeprefix(QUESTION), value)
        for name, cell in features.items()
        if name.startswith(QUESTION) and name != QUESTION
        for value in values_in(cell)
    )


def _cell_of(values: Sequence[str]) -> str:
    """The inverse of `values_in`."""
    cell = "".join(values[:1])
    reads_back = values_in(cell) == list(values) and plain_number(cell, ".") == cell
    return cell if reads_back else json.dumps(values, ensure_ascii=False)
