"""Which column of a CoNLL file holds the tokens, and which hold whose tags."""

import csv
import re
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import islice

from msgspec import Struct

from doubleread.delimited import separator
from doubleread.formats import losses
from doubleread.formats.parsed import Notice, Parsed, clean_name, refusal
from doubleread.formats.sources import SourceFile

TAG = re.compile(r"O|[BIESLUM]-.+|[BI]", re.S)
_NAMING_TAG = re.compile(r"[BIESLUM]-.")
_NUMBER = re.compile(r"[0-9]{1,12}")
_SAMPLE = 1000  # lines that are enough to count the columns by
_PHRASE_TAG = re.compile(r"O|.-(NP|VP|PP|ADJP|ADVP|SBAR|PRT|CONJP|INTJ|LST|UCP)")
_TOKEN_HEADING = re.compile(r"(token|word|form|text)s?", re.I)
_NO_CODER = re.compile(r"((ne|ner|bio|iob2?)[_ -]?)?(tags?|labels?|entity|class)?|chunk|pos", re.I)


class Row(Struct, frozen=True):
    line: int
    cells: Sequence[str]
    opens_sentence: bool


class Columns(Struct, frozen=True):
    count: int
    token: int
    coders: Mapping[int, str | None]  # by column; None where the file names nobody
    header: Row | None = None
    left_out: Mapping[int, losses.Reason] = {}  # other columns of tags


def splitter(lines: Sequence[str]) -> Callable[[str], list[str]]:
    """Only a spreadsheet's header calls for a CSV reader. Elsewhere a quotation mark is a token."""
    first = next((line for line in lines if line.strip(" \t;,")), "")
    delimiter = separator(first)
    headings = _csv_cells(first, delimiter)
    tokens = [i for i, heading in enumerate(headings) if _TOKEN_HEADING.fullmatch(heading)]
    if len(headings) > 1 and tokens and (delimiter != "\t" or first.startswith('"')):
        return partial(_table_cells, delimiter=delimiter, width=len(headings), token=tokens[0])
    width, first_tag = _layout(lines)
    return partial(_plain_cells, width=width, first_tag=first_tag)


def _csv_cells(line: str, delimiter: str) -> list[str]:
    try:
        return [cell.strip() for cell in next(csv.reader([line], delimiter=delimiter))]
    except csv.Error:
        return [line]


def _table_cells(line: str, delimiter: str, width: int, token: int) -> list[str]:
    """Scripts often write a token such as , or " or 1,000 without the quotes that CSV wants."""
    cells = _csv_cells(line, delimiter)
    if len(cells) == width:
        return cells
    parts = [part.strip() for part in line.split(delimiter)]
    after = len(parts) - (width - token - 1)
    unquoted = delimiter.join(parts[token:after])
    if after <= token or any(map(str.isalpha, unquoted)):
        return cells
    return [*parts[:token], unquoted, *parts[after:]]


def _split(line: str) -> list[str]:
    cells = line.strip().split("\t") if "\t" in line else filter(None, line.strip().split(" "))
    # A spreadsheet doubles the token ", and puts it between two more.
    return ['"' if cell == '""""' else cell.strip() for cell in cells]


def _layout(lines: Sequence[str]) -> tuple[int, int]:
    """How many columns there are, and the first of tags, going by lines that name no concept."""
    rows = (_split(line) for line in lines if not line.startswith(("#", "-DOCSTART-")))
    tagged = list(islice((row for row in rows if _tag_columns(row)), _SAMPLE))
    plain = [row for row in tagged if not any(map(_NAMING_TAG.match, row[1:]))]
    # Where every token is marked, the tags are taken to come last, as they mostly do.
    telling = plain or [row[: _tag_columns(row)[-1] + 1] for row in tagged]
    layouts = Counter((len(row), _tag_columns(row)[0]) for row in telling)
    # A blank token makes its line shorter, so a tie goes to the greater width.
    return max(layouts, key=lambda layout: (layouts[layout], layout), default=(2, 1))


def _tag_columns(cells: Sequence[str]) -> list[int]:
    return [i for i, cell in enumerate(cells) if i and TAG.fullmatch(cell)]


def _plain_cells(line: str, width: int, first_tag: int) -> list[str]:
    def whole(cells: list[str]) -> list[str]:
        return cells if "\t" in line else _with_whole_names(cells, width)

    cells = _split(line)
    # White space opens the line of a blank token, but may also be mere indentation.
    if line[:1].isspace():
        padded = whole(["", *cells])
        if len(padded) == width and TAG.fullmatch(padded[first_tag]):
            return padded
    return whole(cells)


def _with_whole_names(words: Sequence[str], width: int) -> list[str]:
    """Where spaces part the columns, a line's surplus words belong to names, as in B-Body part."""
    cells: list[str] = []
    surplus = len(words) - width
    for word in words:
        in_name = surplus > 0 and len(cells) > 1 and _NAMING_TAG.match(cells[-1])
        # A further tag is a column too many, which must be refused and not hidden in a name.
        if in_name and word != "O" and not _NAMING_TAG.match(word):
            cells[-1] += f" {word}"
            surplus -= 1
        else:
            cells.append(word)
    return cells


def are_offsets(cells: Sequence[str], token: str) -> bool:
    numbers = [int(cell) for cell in cells if _NUMBER.fullmatch(cell)]
    return len(numbers) == 2 and (numbers[1] - numbers[0] == len(token) or not token)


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
    # Tokens may all be numbers too, but then their offsets fit them.
    numbered = numbered and not all(are_offsets(row.cells[1:3], row.cells[0]) for row in rows)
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
    left_out = {
        i: losses.CHOSEN if picked else losses.OTHER_TAGS if numbered else losses.STRUCTURE
        for i in tagged
        if i not in kept
    }
    if len(kept) > 1:
        what = "Each column of tags is taken to be a coder's."
        parsed.notices.append(Notice(file.place(), what, grave=not header))
        return Columns(count, token, {i: names[i] for i in kept}, header, left_out)
    coder = None if _NO_CODER.fullmatch(headings[kept[0]]) else headings[kept[0]]
    return Columns(count, token, {kept[0]: coder}, header, left_out)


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
