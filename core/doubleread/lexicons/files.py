"""Lexicons as a CSV table that a spreadsheet can edit: one row for each term.

A row whose role is "value" makes its concept a measurement. Its term is a value pattern such
as "number", and it fills in lowest, highest, decimals and reach. Every column that is not
named here is an attribute, and " | " parts several values in one cell.
"""

import csv
import io
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice

from doubleread import delimited
from doubleread.corpus.lexicons import ROLES, VALUE_PATTERNS, Lexicon, Measurement, Term
from doubleread.errors import Place, Problem, SourceError
from doubleread.formula_guard import guarded
from doubleread.lexicons.matcher import term_key
from doubleread.values import replace

_NUMBERS = ("lowest", "highest", "decimals", "reach")
_FLAGS = ("low precision", "capitals only")
_COLUMNS = ("concept", "role", "term", *_FLAGS, "note", *_NUMBERS)
_ATTRIBUTE = "attribute:"  # needed only before a name that could be taken for another column
_YES = {"yes", "y", "true", "1", "x", "wahr", "vrai"}
_NO = {"", "no", "n", "false", "0", "falsch", "faux"}
_EXAMPLE = "The first row should name the columns, such as: concept, role, term."


class _RowError(Exception):
    """What is wrong with a row, and the remedy."""


def parse_lexicons(text: str, file: str = "The lexicon file") -> tuple[Lexicon, ...]:
    """Raises a SourceError that lists every bad row. `file` is the name to use in it."""
    terms: dict[str, dict[tuple[str, str], Term]] = {}
    measurements: dict[str, Measurement] = {}
    spellings: dict[str, str] = {}
    problems = []
    for line, cells, attributes in _rows(text, file):
        try:
            if cells["extra"]:
                raise _RowError(
                    f"“{cells['extra']}” stands in a column that has no heading.",
                    "Name the column, or put quotes around a term that holds a comma.",
                )
            if not cells["concept"]:
                raise _RowError("The concept is empty.", "Give it on every row.")
            concept = spellings.setdefault(_folded(cells["concept"]), cells["concept"])
            if concept != cells["concept"]:
                raise _RowError(
                    f"The concept “{cells['concept']}” is written “{concept}” further up.",
                    "Write it the same way on every row.",
                )
            concept_terms = terms.setdefault(concept, {})
            if _plain(cells["role"]) == "value":
                measurement = _measurement(cells)
                if measurements.setdefault(concept, measurement) != measurement:
                    raise _RowError("The concept already has a “value” row.", "Keep one of them.")
                continue
            term = _term(cells, attributes)
            first = concept_terms.setdefault(term.key, term)
            if replace(first, text=term.text, note=term.note) != term:
                raise _RowError(
                    f"“{term.text}” is listed twice, with different settings.", "Keep one row."
                )
        except _RowError as error:
            problems.append(Problem(Place(file, line, "row"), *error.args))
    if not problems and not terms:
        problems.append(Problem(Place(file), "There are no terms.", "Add a row for each term."))
    if problems:
        raise SourceError(*problems)
    return tuple(
        Lexicon(concept, tuple(concept_terms.values()), measurements.get(concept))
        for concept, concept_terms in terms.items()
    )


def write_lexicons(lexicons: Iterable[Lexicon]) -> str:
    """Save it as "utf-8-sig", so that Excel shows accents rightly."""
    lexicons = list(lexicons)
    names = sorted({name for lx in lexicons for term in lx.terms for name, _ in term.attributes})
    alike = Counter([*_PLAIN_COLUMNS, *map(_plain, names)])
    headings = [_ATTRIBUTE + name if alike[_plain(name)] > 1 else name for name in names]
    numbers = _NUMBERS if any(lexicon.measurement for lexicon in lexicons) else ()
    rows = [["concept", "role", "term", *headings, *_FLAGS, *numbers, "note"]]
    for lexicon in lexicons:
        if value := lexicon.measurement:
            figures = [f"{getattr(value, name):.15g}" for name in _NUMBERS]
            blanks = [""] * (len(names) + len(_FLAGS))
            rows.append([lexicon.concept, "value", value.pattern, *blanks, *figures, ""])
        for term in lexicon.terms:
            cells = [" | ".join(v for n, v in term.attributes if n == name) for name in names]
            cells += ["yes" if flag else "" for flag in (term.low_precision, term.capitals_only)]
            cells += [*[""] * len(numbers), term.note]
            rows.append([lexicon.concept, term.role, term.text, *cells])
    out = io.StringIO()
    writer = csv.writer(out, lineterminator="\n")
    writer.writerows(map(guarded, row) for row in rows)
    return out.getvalue()


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split()).rstrip(".")


def _plain(word: str) -> str:
    return re.sub(r"[\s_-]+", "", _folded(word))


_PLAIN_COLUMNS = {_plain(column): column for column in _COLUMNS}
_PLAIN_COLUMNS |= dict.fromkeys(("notes", "comment", "comments", "remark", "remarks"), "note")


def _rows(text: str, file: str) -> Iterator[tuple[int, dict[str, str], list[tuple[str, str]]]]:
    """Each row's number, its cells by our column names, and its attributes."""
    rows = (
        (number, [unicodedata.normalize("NFC", cell).strip() for cell in row])
        for number, row in delimited.rows(text, file, _needed_headings)
    )
    top = (row for row in islice(rows, delimited.TITLE_ROWS) if _needed_headings(row[1]) == 2)
    number, headings = next(top, (0, []))
    if not headings:
        what = "No row has the headings “concept” and “term”."
        raise SourceError(Problem(Place(file), what, f"{_EXAMPLE} Save the sheet as CSV."))
    named = [name if name.startswith(_ATTRIBUTE) else _plain(name) for name in headings if name]
    if twice := next((heading for heading in named if named.count(heading) > 1), None):
        what = f"There are two columns “{twice}”."
        raise SourceError(Problem(Place(file, number, "row"), what, "Keep one of them."))
    columns = {heading: _PLAIN_COLUMNS.get(_plain(heading)) for heading in headings}
    for number, row in rows:
        cells = dict.fromkeys([*_COLUMNS, "extra"], "")
        attributes = []
        for heading, cell in zip(headings + [""] * len(row), row, strict=False):
            if column := columns.get(heading):
                cells[column] = f"{cells[column]} {cell}".strip()
            elif heading:
                name = heading.removeprefix(_ATTRIBUTE)
                attributes += [(name, v.strip()) for v in cell.split(" | ") if v.strip()]
            elif cell:
                cells["extra"] = cell
        if any(row) and row != headings:
            yield number, cells, attributes


def _needed_headings(row: Sequence[str]) -> int:
    return len({"concept", "term"}.intersection(map(_plain, row)))


def _term(cells: dict[str, str], attributes: list[tuple[str, str]]) -> Term:
    text = " ".join(cells["term"].replace("\0", " ").split())  # fixed-width exports pad with NUL
    if not term_key(text):
        raise _RowError("The term is empty.", "Fill it in, or delete the row.")
    role = {_plain(role): role for role in ROLES}.get(_plain(cells["role"]) or "base")
    if role is None:
        raise _RowError(f"“{cells['role']}” is not a role.", f"Use {', '.join(ROLES)} or value.")
    low_precision, capitals_only = (_flag(name, cells[name]) for name in _FLAGS)
    if filled := next((name for name in _NUMBERS if cells[name]), None):
        raise _RowError(
            f"A term's row has “{cells[filled]}” under {filled}.",
            "Only a row whose role is “value” takes it.",
        )
    return Term(
        text, role, tuple(sorted(set(attributes))), low_precision, cells["note"], capitals_only
    )


def _flag(name: str, cell: str) -> bool:
    if cell.casefold() not in _YES | _NO:
        raise _RowError(f"{name.capitalize()} is “{cell}”.", "Write yes, or leave it empty.")
    return cell.casefold() in _YES


def _measurement(cells: dict[str, str]) -> Measurement:
    pattern = {_plain(p): p for p in VALUE_PATTERNS}.get(_plain(cells["term"]) or "number")
    if pattern is None:
        raise _RowError(
            f"“{cells['term']}” is not a kind of value.",
            f"Write one of: {', '.join(VALUE_PATTERNS)}.",
        )
    usual = Measurement()
    lowest, highest, decimals, reach = (
        _number(name, cells[name]) if cells[name] else getattr(usual, name) for name in _NUMBERS
    )
    if lowest > highest:
        raise _RowError(f"Lowest, {lowest:g}, is above highest, {highest:g}.", "Correct the range.")
    for name, number in ("decimals", decimals), ("reach", reach):
        if number != int(number):
            raise _RowError(f"“{cells[name]}” under {name} is not whole.", "Write 0, 1, 2 or so.")
    return Measurement(pattern, lowest, highest, int(decimals), int(reach))


def _number(name: str, cell: str) -> float:
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", cell):
        raise _RowError(
            f"“{cell}” under {name} could hold thousands or decimals.",
            "Write it without a thousands mark, and with fewer than three decimals.",
        )
    try:
        number = float(cell.replace(",", "."))
    except ValueError:
        number = math.nan
    if not 0 <= number < math.inf:
        raise _RowError(f"“{cell}” under {name} is not a number from 0 up.", "Write one like 6.5.")
    return number
