"""Which column of a CoNLL file holds the tokens, and which hold whose tags."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial

from doubleread.formats.parsed import Notice, Parsed, clean_name
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common.values import refusal

TAG = re.compile(r"O|[BIESLUM]-.+|[BI]", re.S)
_PHRASE_TAG = re.compile(r"O|.-(NP|VP|PP|ADJP|ADVP|SBAR|PRT|CONJP|INTJ|LST|UCP)")
_TOKEN_HEADING = re.compile(r"(token|word|form|text)s?", re.I)
_NO_CODER = re.compile(r"((ne|ner|bio|iob2?)[_ -]?)?(tags?|labels?|entity|class)?|chunk|pos", re.I)


@dataclass(frozen=True, slots=True)
class Row:
    line: int
    cells: Sequence[str]
    opens_sentence: bool


@dataclass(frozen=True)
class Columns:
    count: int
    token: int
    coders: Mapping[int, str | None]  # by column; None where the file names nobody
    header: Row | None = None


def splitter(lines: Sequence[str]) -> Callable[[str], list[str]]:
    """Only a spreadsheet's header calls for a CSV reader. Elsewhere a quotation mark is a token."""
    first = next((line for line in lines if line.strip(" \t;,")), "")
    for delimiter in "\t;,":
        cells = _csv_cells(first, delimiter)
        telling = len(cells) > 1 and any(map(_TOKEN_HEADING.fullmatch, cells))
        if telling and (delimiter != "\t" or first.startswith('"')):
            return partial(_csv_cells, delimiter=delimiter)
    return _plain_cells


def _csv_cells(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
    except csv.Error:
        return [line]


def _plain_cells(line: str) -> list[str]:
    cells = line.strip().split("\t") if "\t" in line else filter(None, line.split(" "))
    # A spreadsheet doubles the token ", and puts it between two more.
    return ['"' if cell == '""""' else cell.strip() for cell in cells]


def columns_of(
    rows: Sequence[Row], file: SourceFile, parsed: Parsed, chosen: str | None
) -> Columns:
    """`chosen` is the user's column of tags: its heading, or its number counted from 1."""
    if not rows:
        return Columns(2, 0, {1: None})
    count = Counter(len(row.cells) for row in rows).most_common(1)[0][0]
    header = rows[0] if _is_header(rows[0], count) else None
    full = (row.cells for row in rows if len(row.cells) == count and row is not header)
    values = list(zip(*full, strict=True))
    headings = [clean_name(cell) for cell in header.cells] if header else [""] * count
    numbered = len(values) > 2 and all(map(str.isdigit, values[0])) and not _holds_tags(values[1])
    headed = (i for i, heading in enumerate(headings) if _TOKEN_HEADING.fullmatch(heading))
    token = next(headed, int(numbered))
    tagged = [i for i, cells in enumerate(values) if i != token and _holds_tags(cells)]
    if not tagged:
        remedy = "Give each token a line, with a tab and then O, B-Concept or I-Concept."
        raise refusal(file.place(rows[0].line), "No column holds tags.", remedy)
    names = [heading or f"column {i}" for i, heading in enumerate(headings, start=1)]

    picked = [i for i in tagged if (chosen or "").lower() in (str(i + 1), names[i].lower())]
    kept = picked[:1] or _likely(tagged, values, headings, nested=numbered and not header)
    if not picked and (left := [names[i] for i in tagged if i not in kept]):
        what = f"The tags are taken from {' and '.join(names[i] for i in kept)}"
        parsed.notices.append(Notice(file.place(), f"{what}, and not from {' or '.join(left)}."))
    if len(kept) > 1:
        parsed.notices.append(Notice(file.place(), "Each column of tags is taken to be a coder's."))
        return Columns(count, token, {i: names[i] for i in kept}, header)
    coder = None if _NO_CODER.fullmatch(headings[kept[0]]) else headings[kept[0]]
    return Columns(count, token, {kept[0]: coder}, header)


def _is_header(row: Row, count: int) -> bool:
    """A first row with a mistyped tag must not pass for a header, so it needs a telling word."""
    telling = len(row.cells) == count and any(map(_TOKEN_HEADING.fullmatch, row.cells))
    # Of coders named A and B, the second looks like a tag.
    tags = [cell for cell in row.cells[1:] if TAG.fullmatch(cell)]
    return telling and (not tags or (tags == ["B"] and "A" in row.cells))


def _holds_tags(cells: Sequence[str]) -> bool:
    return 2 * sum(bool(TAG.fullmatch(cell)) for cell in cells) > len(cells)


def _likely(
    tagged: Sequence[int], values: Sequence[Sequence[str]], headings: Sequence[str], nested: bool
) -> list[int]:
    """Without CoNLL-2003's column of phrases, and without GermEval's of nested names."""
    if nested and len(tagged) == 2:
        return [tagged[0]]
    phrases = [
        i
        for i in tagged[:-1]
        if headings[i].lower() == "chunk"
        or (set(values[i]) != {"O"} and all(map(_PHRASE_TAG.fullmatch, values[i])))
    ]
    return [i for i in tagged if i not in phrases]
