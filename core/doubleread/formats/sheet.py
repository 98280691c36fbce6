"""An abstraction sheet: a row for each document and coder, and a column for each question."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from doubleread.corpus.model import LABELS, Answer
from doubleread.formats.columns import VERBATIM, plain_heading
from doubleread.formats.parsed import clean_name, excerpt
from doubleread.formats.questions import Option, Question
from doubleread.formats.records import json_in
from doubleread.formats.sheet_numbers import is_plain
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


def values_in(cell: str) -> list[str]:
    """A JSON list, or one value."""
    cell = clean_name(cell)
    if cell.startswith("[") and isinstance(listed := json_in(cell), list):
        return list(filter(None, map(as_name, listed)))
    if cell in ("TRUE", "FALSE"):  # a workbook's true and false, once it is saved as CSV
        return [cell.lower()]
    return [cell] if cell else []


def cells_of(answers: Iterable[Answer]) -> dict[str, str]:
    """By question."""
    values = defaultdict(list)
    for answer in answers:
        values[answer.question].append(answer.value)
    return {question: _cell_of(given) for question, given in values.items()}


def headings_of(answers: Iterable[Answer]) -> dict[str, str]:
    """By question, in order: the heading under which its answers are read back as they are."""
    distinct = sorted(set(answers))
    verbatim = {a.question: f"{VERBATIM}:{a.question}" for a in distinct if not is_plain(a.value)}
    return {answer.question: QUESTION + answer.question for answer in distinct} | verbatim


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
    return cell if values_in(cell) == list(values) else json.dumps(values, ensure_ascii=False)
