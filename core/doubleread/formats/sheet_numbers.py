"""A number is the same answer however a spreadsheet spells it, unless it is a code."""

import re
from collections.abc import Collection, Iterable

from doubleread.formats.columns import DECIMAL_MARKS, NUMBER, VERBATIM
from doubleread.formats.parsed import excerpt
from doubleread.formats.questions import Option, Question

_DECIMAL = re.compile(r"-?(?:0|[1-9][0-9]*)([.,])[0-9]+")
_IN_THOUSANDS = re.compile(
    r"-?[1-9][0-9]{0,2}(?P<mark>[.,'’\xa0\u202f])[0-9]{3}((?P=mark)[0-9]{3})*"
    r"((?!(?P=mark))[.,][0-9]+)?"
)
_OF_CODES = re.compile(r"icd|diagnos|dx|procedure|code", re.I)
_ICD_CODE = re.compile(r"([0-9]{3}|[A-Z][0-9]{2,3})(\.[0-9]{1,2})?")


def decimal_mark(cells: Iterable[str], in_workbook: bool) -> str:
    """The point or the comma, if the cells show which of them is used. Else empty."""
    marks = {
        match[1]
        for cell in cells
        if (match := _DECIMAL.fullmatch(cell))
        # A workbook's numbers reach us with a point, and without a final zero.
        if not _may_be_thousands(cell) or (in_workbook and match[1] == "." and cell[-1] != "0")
    }
    return marks.pop() if len(marks) == 1 else ""


def plain_number(cell: str, decimal: str) -> str:
    """With a decimal point, no mark for thousands, and no zeros that add nothing."""
    if (grouped := _IN_THOUSANDS.fullmatch(cell)) and grouped["mark"] != decimal:
        cell = cell.replace(grouped["mark"], "")
    return cell.replace(",", ".").rstrip("0").rstrip(".") if _DECIMAL.fullmatch(cell) else cell


def is_plain(cell: str) -> bool:
    """Whether it is read as it stands, and without a question."""
    return plain_number(cell, ".") == cell and not _may_be_thousands(cell)


def spelling_question(
    table: str, heading: str, cells: Collection[str], decimal: str, are_numbers: bool
) -> Question | None:
    """About one column, if it can be read in several ways with what is known of it."""
    unsure = [] if decimal else list(filter(_may_be_thousands, cells))
    if not (doubtful := unsure or ([] if are_numbers else _likely_codes(heading, cells))):
        return None
    example = doubtful[0]
    labels = {
        role: f"Numbers: {excerpt(example)} is {plain_number(example, mark)}"
        for role, mark in (DECIMAL_MARKS if unsure else {NUMBER: decimal or "."}).items()
    }
    labels[VERBATIM] = f"Codes or words: {excerpt(example)} stays as it is written"
    return Question(
        f"spelling of {heading}",
        f"What are the answers under {excerpt(heading)}?",
        [f"{table} has answers such as {excerpt(example)} there."],
        [Option(role, label, {"columns": {heading: role}}) for role, label in labels.items()],
    )


def _may_be_thousands(cell: str) -> bool:
    return plain_number(cell, ".") != plain_number(cell, ",")


def _likely_codes(heading: str, cells: Collection[str]) -> list[str]:
    """Those that would lose a zero: in ICD-9, 250, 250.0 and 250.00 are three codes."""
    numbers = [cell for cell in cells if re.search("[0-9]", cell)]
    if all(re.fullmatch(r"-?[0-9]+\.0", cell) for cell in numbers):  # pandas' whole numbers
        return []
    if not (_OF_CODES.search(heading) or all(map(_ICD_CODE.fullmatch, numbers))):
        return []
    return [cell for cell in numbers if _DECIMAL.fullmatch(cell) and cell.endswith("0")]
