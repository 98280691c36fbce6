"""CoNLL columns: a token on each line, with IOB1, IOB2, BIOES or BILOU tags."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import accumulate
from urllib.parse import unquote

from doubleread.corpus.model import Fragment
from doubleread.errors import Problem
from doubleread.formats import losses
from doubleread.formats.decoding import BOM, decode, lines_of
from doubleread.formats.file_names import document_id
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import (
    BadRecordError,
    Notice,
    Parsed,
    RawReading,
    RawSpan,
    clean_name,
    excerpt,
    refusal,
)
from doubleread.formats.records import from_first_record
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import pieces
from doubleread.formats.tools.common.span_coders import with_spans
from doubleread.formats.tools.conll_columns import (
    TAG,
    Columns,
    Row,
    are_offsets,
    columns_of,
    splitter,
)
from doubleread.formats.tools.conll_writer import ID_PREFIX, write

_SUFFIXES = {".conll", ".conll03", ".conll2003", ".iob", ".iob2", ".bio", ".bioes", ".bilou"}
_NEW_DOCUMENT = re.compile(r"#\s*(?:doc_?id|newdoc(?: id)?)\s*(?:=(.*))?|-DOCSTART-(?:\s.*)?")
_KEYED_COMMENT = re.compile(r"# ?[\w. ]+ = .*")
# Files that were joined keep their marks at the starts of lines. Alone in its cell, it is a token.
_STRAY_BOM = re.compile(rf"^{BOM}+(?![ \t]+\S)")


@dataclass
class _Document:
    line: int
    id: str
    rows: list[Row] = field(default_factory=list)


def claims(file: SourceFile, head: str, context: Context) -> bool:
    if file.suffix in _SUFFIXES:
        return True
    if from_first_record(head):  # JSON, whose texts may have words that look like tags
        return False
    documents = _documents(lines_of(head)[:200])
    rows = [row.cells for document in documents for row in document.rows]
    tags = [cell for cells in rows for cell in cells[1:] if TAG.fullmatch(cell)]
    tagged = Counter(len(cells) for cells in rows if any(map(TAG.fullmatch, cells[1:])))
    # One row may be a header. Prose may end a line or two with "blood type O".
    regular = max(tagged.values(), default=0) >= max(2, 0.8 * (len(rows) - 1))
    telling = any("-" in tag for tag in tags) or "\t" in head or len(rows) > 4
    return regular and "O" in tags and telling


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path)
    documents = _documents(lines_of(decode(file)))
    if not documents:
        raise refusal(file.place(), "The file has no tokens.")
    rows = [row for document in documents for row in document.rows]
    columns = columns_of(rows, file, parsed, context.concept_from)
    for document in documents:
        document.rows = [row for row in document.rows if row is not columns.header]
        parsed.problems += filter(None, (_fault(row, columns, file) for row in document.rows))
    if parsed.problems:
        return parsed
    documents = [document for document in documents if document.rows or document.id]
    for number, document in enumerate(documents, start=1):
        text, places = _text(document.rows, columns)
        name = document_id(file.path.name) + (f"-{number}" if len(documents) > 1 else "")
        for column, coder in columns.coders.items():
            blank = RawReading(
                file.place(document.line),
                document.id or name,
                spans=(),
                text=text,
                coder=coder,
                row_number=not document.id and len(documents) > 1,
                maybe_row_number=not document.id,  # the file's name may be its coder's
                rebuilt=True,
            )
            spans = list(_spans(document.rows, column, text, places))
            parsed.leave_out(losses.NO_TEXT, blank.place, sum(not s.quote for s in spans), coder)
            parsed.readings.append(with_spans(blank, (span for span in spans if span.quote)))
        for column, reason in columns.left_out.items():
            tagged = list(_spans(document.rows, column, text, places))
            parsed.leave_out(reason, file.place(document.line), len(tagged))
    what = "CoNLL holds tokens and not the text, so the white space between them is a guess."
    parsed.notices.append(Notice(file.place(), what))
    return parsed


def _documents(lines: Sequence[str]) -> list[_Document]:
    documents = [_Document(0, "")]
    opens_sentence, cells_of = True, splitter(lines)
    for number, written in enumerate(lines, start=1):
        unmarked = _STRAY_BOM.sub("", written)
        line, cells = unmarked.strip(), cells_of(unmarked)
        if match := _NEW_DOCUMENT.fullmatch(line):
            # A file may mark one start both ways.
            if documents[-1].rows or (documents[-1].id and match[1]):
                documents.append(_Document(number, ""))
            documents[-1].id = clean_name(match[1] or documents[-1].id)
        elif any(cells) and not _is_comment(line, cells):
            if not documents[-1].rows:
                documents[-1].id = documents[-1].id or _id_in(cells)
            documents[-1].rows.append(Row(number, cells, opens_sentence))
            opens_sentence = False
        opens_sentence |= not any(cells)
    return [document for document in documents if document.rows or document.id]


def _id_in(cells: Sequence[str]) -> str:
    """Our own files name the document in a cell of its first token."""
    named = (cell.removeprefix(ID_PREFIX) for cell in cells[1:] if cell.startswith(ID_PREFIX))
    return clean_name(unquote(next(named, "")))


def _is_comment(line: str, cells: Sequence[str]) -> bool:
    """A "#" is a token like any other if it has a tag."""
    if not line.startswith("#"):
        return False
    return bool(_KEYED_COMMENT.fullmatch(line)) or not any(map(TAG.fullmatch, cells[1:]))


def _fault(row: Row, columns: Columns, file: SourceFile) -> Problem | None:
    if len(row.cells) != columns.count:
        what = f"Most lines have {columns.count} columns, but this has {len(row.cells)}."
        return Problem(file.place(row.line), what, "Give each token one line and all its tags.")
    for column in columns.coders:
        if not TAG.fullmatch(row.cells[column]):
            what = f"{excerpt(row.cells[column])} is not a tag."
            return Problem(file.place(row.line), what, "Write O, B-Concept or I-Concept.")
    return None


def _text(rows: Sequence[Row], columns: Columns) -> tuple[str, list[Fragment]]:
    """The text and each token's place in it: by the file's offsets if sound, else one apart."""
    tokens = [row.cells[columns.token] for row in rows]
    fillers = ["\n" if row.opens_sentence else " " for row in rows]

    def placed(starts: Sequence[int]) -> tuple[str, list[Fragment]]:
        token_pieces = list(map(pieces.Piece, starts, tokens, fillers))
        places = [(piece.start, piece.start + len(piece.text)) for piece in token_pieces]
        return pieces.joined(token_pieces, "code points"), places

    given = [row.cells[columns.token + 1 : columns.token + 3] for row in rows]
    if all(map(are_offsets, given, tokens)):
        with suppress(BadRecordError):  # they start afresh in each sentence, say
            return placed([int(start) for start, _ in given])
    return placed([0, *accumulate(len(token) + 1 for token in tokens)])


def _spans(
    rows: Sequence[Row], column: int, text: str, places: Sequence[Fragment]
) -> Iterator[RawSpan]:
    """One rule for all schemes: a span goes on only at I, E or L of the concept that is open."""
    chunks: list[tuple[int, int, str]] = []
    still_open = None
    for i, row in enumerate(rows):
        prefix, _, concept = row.cells[column].partition("-")
        if prefix in "IELM" and concept == still_open and not row.opens_sentence:
            chunks[-1] = (chunks[-1][0], i, concept)
        elif prefix != "O":
            chunks.append((i, i, concept))
        still_open = concept if prefix in "BIM" else None
    for first, last, concept in chunks:
        # A blank token has no length, and is no edge of a span that has other tokens.
        filled = [(s, e) for s, e in places[first : last + 1] if s < e] or [places[first]]
        start, end = filled[0][0], filled[-1][1]
        name = clean_name(concept) or "Entity"
        yield RawSpan(rows[first].line, ((start, end),), name, text[start:end])


FORMAT = Format("conll", "CoNLL", claims, read, write)
