"""BioC's documents, whether they came as XML or as JSON, and TeamTat's way of naming coders."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from operator import attrgetter

from doubleread.corpus.model import Fragments
from doubleread.formats import losses
from doubleread.formats.parsed import (
    BadRecordError,
    Notice,
    Parsed,
    RawReading,
    RawSpan,
    Status,
    Tagging,
    Unit,
    clean_name,
    trying,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import concepts, pieces, span_coders

RESERVED_INFONS = ("type", "annotator", "updated_at")
_PRE_ANNOTATION = "Initial"
_ASSIGNED = re.compile(r"(?:^|,)([^|,]+)\|C:[01]\|D:([01])")
_UNITS: tuple[Unit, ...] = ("code points", "UTF-8 bytes", "UTF-16 units")


@dataclass(frozen=True, slots=True)
class Annotation:
    line: int
    fragments: Fragments
    quote: str
    infons: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class BiocDocument:
    line: int
    id: str
    infons: Mapping[str, str]
    passages: Sequence[pieces.Piece]  # or sentences
    annotations: Sequence[Annotation]
    relations: int


def add_readings(documents: Sequence[BiocDocument], file: SourceFile, parsed: Parsed) -> None:
    parsed.tagging = Tagging(kept_as="type")
    parsed.unit, crlf = _counting(documents)
    if crlf:
        what = "The offsets count a line end as two characters, so CRLF was put back in the text."
        parsed.notices.append(Notice(file.place(), what))
    annotations = (annotation for document in documents for annotation in document.annotations)
    named = {name for annotation in annotations for name in _annotators(annotation) if name}
    for number, document in enumerate(documents, start=1):
        place = file.place(document.line)
        parsed.leave_out(losses.RELATIONS, place, document.relations)
        with trying(parsed, place):
            text = _text(document, parsed.unit, crlf)
            blank = RawReading(
                place,
                clean_name(document.id) or f"{file.path.stem}-{number}",
                spans=(),
                # Some files hold the annotations alone.
                text=text if text or not document.annotations else None,
                fields={
                    k: v for k, v in concepts.cleaned(document.infons.items()) if k[:3] != "tt_"
                },
                row_number=not clean_name(document.id),
            )
            spans = _spans_by_coder(document, file, parsed)
            _add_document(document, blank, spans, named - {_PRE_ANNOTATION}, parsed)
    if not any("tt_annotators" in document.infons for document in documents):
        span_coders.note_named_by_span(parsed, parsed.readings)


def _add_document(
    document: BiocDocument,
    blank: RawReading,
    spans: span_coders.SpansByCoder,
    named: set[str],
    parsed: Parsed,
) -> None:
    assigned = _ASSIGNED.findall(document.infons.get("tt_annotators", ""))
    done = {clean_name(name): flag == "1" for name, flag in assigned}
    everyone: span_coders.SpansByCoder = {**dict.fromkeys(done, ()), **spans}
    for reading in span_coders.readings_by_coder(blank, everyone):
        if reading.coder == _PRE_ANNOTATION:
            reading = replace(reading, status="machine")
        elif reading.coder in done:
            begun = reading.spans or done[reading.coder]
            status: Status = "finished" if done[reading.coder] else "unfinished"
            reading = replace(reading, status=status if begun else "unopened")
        parsed.readings.append(reading)
    if everyone:
        return
    if not named and "tt_round" in document.infons:  # the project's other files name the coders
        span_coders.add_unread(parsed, blank)
    else:
        span_coders.add_unmarked(parsed, blank, named)


def _annotators(annotation: Annotation) -> list[str | None]:
    """After TeamTat merges a round, a span lists everyone who marked it."""
    names = {clean_name(name) for name in annotation.infons.get("annotator", "").split(",")}
    return [*sorted(names - {""})] or [None]


def _spans_by_coder(
    document: BiocDocument, file: SourceFile, parsed: Parsed
) -> span_coders.SpansByCoder:
    spans: dict[str | None, list[RawSpan]] = defaultdict(list)
    for annotation in document.annotations:
        place = file.place(annotation.line or document.line)
        if not annotation.fragments:
            for coder in _annotators(annotation):
                parsed.leave_out(losses.ANSWERS, place, coder=coder)
            continue
        tag = clean_name(annotation.infons.get("type", ""))
        if not tag:
            what = "Annotations without the infon “type” are of the type “Annotation”."
            parsed.notices.append(Notice(place, what))
        features = (pair for pair in annotation.infons.items() if pair[0] not in RESERVED_INFONS)
        tag, quote = tag or "Annotation", annotation.quote or None
        span = concepts.tagged_span(place.line, annotation.fragments, tag, quote, features)
        for coder in _annotators(annotation):
            spans[coder].append(span)
    return spans


def _text(document: BiocDocument, unit: Unit, crlf: bool) -> str:
    passages = sorted((piece for piece in document.passages if piece.text), key=attrgetter("start"))
    if crlf:
        passages = [replace(piece, text=re.sub(r"\r?\n", "\r\n", piece.text)) for piece in passages]
    return pieces.joined(passages, unit)


def _counting(documents: Sequence[BiocDocument]) -> tuple[Unit, bool]:
    """The unit, and whether the XML parser swallowed carriage returns that the offsets count.

    BioC does not declare either, and the passages cannot be placed without knowing.
    """
    best, fewest = (_UNITS[0], False), float("inf")
    for crlf, unit in product((False, True), _UNITS):
        faults = sum(_faults(document, unit, crlf) for document in documents)
        if faults < fewest:
            best, fewest = (unit, crlf), faults
        if not faults:
            break
    return best


def _faults(document: BiocDocument, unit: Unit, crlf: bool) -> int:
    quoted = (annotation for annotation in document.annotations if annotation.quote)
    quotes = [(*mark.fragments[0], mark.quote) for mark in quoted if len(mark.fragments) == 1]
    try:
        return pieces.misquoted(_text(document, unit, crlf), unit, quotes)
    except BadRecordError:
        return len(quotes) + 1
