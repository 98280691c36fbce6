"""PubTator: a title, an abstract, and then a row for each span."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field

from doubleread.formats import losses
from doubleread.formats.decoding import BOM, decode, lines_of
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import (
    EXPORT_AGAIN,
    BadRecordError,
    Parsed,
    RawReading,
    RawRelation,
    RawSpan,
    Tagging,
    clean_name,
    excerpt,
    trying,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import concepts, pieces
from doubleread.formats.tools.common.span_coders import with_spans
from doubleread.formats.values import as_offset
from doubleread.values import replace

_TEXT = re.compile(r"([^|\t\n]{1,200})\|([ta])\|(.*)", re.S)


@dataclass
class _Document:
    line: int
    id: str
    texts: list[str]
    spans: list[RawSpan] = field(default_factory=list)
    links: list[tuple[int, list[str]]] = field(default_factory=list)  # their lines and cells


def claims(file: SourceFile, head: str, context: Context) -> bool:
    return bool(re.match(r"\s*+[^|\t\n{<]{1,200}\|t\|", head))


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path, tagging=Tagging())
    documents: list[_Document] = []
    for number, written in enumerate(lines_of(decode(file)), start=1):
        line, place = written.lstrip(BOM), file.place(number)
        with trying(parsed, place):
            match = _TEXT.fullmatch(line)
            if match and match[2] == "t":
                documents.append(_Document(number, clean_name(match[1]), [match[3]]))
            elif match:
                _current(documents, match[1], line).texts.append(match[3])
            elif line.strip():
                key, *cells = line.split("\t")
                document = _current(documents, key, line)
                if span := _span(cells, number):
                    document.spans.append(span)
                else:
                    document.links.append((number, cells))
    for document in documents:
        blank = RawReading(file.place(document.line), document.id, (), _text(document))
        relations = tuple(_relations(document, file, parsed))
        parsed.readings.append(with_spans(replace(blank, relations=relations), document.spans))
    return parsed


def _relations(document: _Document, file: SourceFile, parsed: Parsed) -> Iterator[RawRelation]:
    """A row relates two identifiers, and so two spans only if each is mentioned once."""
    keys = defaultdict(set)
    for span in document.spans if document.links else ():
        for identifier in re.split(r"[|,;]", dict(span.attributes).get("identifier", "")):
            keys[identifier].add(span.key)
    for line, cells in document.links:
        name, *rest = map(clean_name, cells)
        ends = [keys[identifier] for identifier in rest[:2] if identifier]
        if [len(end) for end in ends] == [1, 1]:
            details = concepts.cleaned(("detail", cell) for cell in rest[2:])
            yield RawRelation(line, min(ends[0]), name, min(ends[1]), details)
        else:
            parsed.leave_out(losses.RELATIONS, file.place(line))


def _text(document: _Document) -> str:
    """Whether the offsets count spaces at the end of the title, only the quotes can tell."""
    quotes = [(*span.fragments[0], span.quote) for span in document.spans if span.quote]
    texts = (" ".join(document.texts), " ".join(map(str.rstrip, document.texts)))
    return min(texts, key=lambda text: pieces.misquoted(text, "code points", quotes))


def _current(documents: list[_Document], key: str, line: str) -> _Document:
    if not documents or documents[-1].id != clean_name(key):
        what = f"{excerpt(line)} does not start with the id of the title above it."
        raise BadRecordError(what, "Each document starts with “id|t|title”, and rows use tabs.")
    return documents[-1]


def _span(cells: list[str], line: int) -> RawSpan | None:
    """None for a relation, which has its type where a span has its start."""
    if cells and cells[0].strip()[:1].isalpha():
        return None
    if len(cells) < 4 or not cells[3].strip():
        raise BadRecordError("The row lacks its start, end, quote or type.", EXPORT_AGAIN)
    start, end, quote, concept, *rest = cells
    features = [("detail" if i else "identifier", cell) for i, cell in enumerate(rest)]
    return concepts.tagged_span(
        line, ((as_offset(start), as_offset(end)),), concept, quote, features, str(line)
    )


FORMAT = Format("pubtator", "PubTator", claims, read)
