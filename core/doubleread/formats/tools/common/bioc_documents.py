"""BioC's documents, whether they came as XML or as JSON, and TeamTat's way of naming coders."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from itertools import product
from operator import attrgetter

from msgspec import Struct

from doubleread.corpus.model import Fragments
from doubleread.formats import losses
from doubleread.formats.parsed import (
    UNTYPED,
    BadRecordError,
    Notice,
    Parsed,
    RawEvent,
    RawReading,
    RawRelation,
    Status,
    Tagging,
    Unit,
    clean_name,
    trying,
)
from doubleread.formats.sheet import QUESTION, answers_among
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import concepts, pieces, span_coders
from doubleread.values import replace

RESERVED_INFONS = ("type", "annotator", "updated_at")
TRIGGER = "Trigger"  # the role of an event's trigger
_PRE_ANNOTATION = "Initial"
_ASSIGNED = re.compile(r"(?:^|,)([^|,]+)\|C:[01]\|D:([01])")
_UNITS: tuple[Unit, ...] = ("code points", "UTF-8 bytes", "UTF-16 units")


class Annotation(Struct, frozen=True):
    line: int
    fragments: Fragments
    quote: str
    infons: Mapping[str, str]
    id: str


class Link(Struct, frozen=True):
    line: int
    infons: Mapping[str, str]
    nodes: Sequence[tuple[str, str]]  # each a role and an annotation's id


class BiocDocument(Struct, frozen=True):
    line: int
    id: str
    infons: Mapping[str, str]
    passages: Sequence[pieces.Piece]  # or sentences
    annotations: Sequence[Annotation]
    relations: Sequence[Link]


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
        with trying(parsed, place):
            text = _text(document, parsed.unit, crlf)
            infons = dict(concepts.cleaned(document.infons.items()))
            blank = RawReading(
                place,
                clean_name(document.id) or f"{file.path.stem}-{number}",
                spans=(),
                # Some files hold the annotations alone.
                text=text if text or not document.annotations else None,
                fields={k: v for k, v in infons.items() if not k.startswith(("tt_", QUESTION))},
                answers=answers_among(infons),
                row_number=not clean_name(document.id),
            )
            marks = _marks_by_coder(document, file, parsed)
            _add_document(document, blank, marks, named - {_PRE_ANNOTATION}, parsed)
    if not any("tt_annotators" in document.infons for document in documents):
        span_coders.note_named_by_span(parsed)


def _add_document(
    document: BiocDocument,
    blank: RawReading,
    marks: span_coders.MarksByCoder,
    named: set[str],
    parsed: Parsed,
) -> None:
    assigned = _ASSIGNED.findall(document.infons.get("tt_annotators", ""))
    done = {clean_name(name): flag == "1" for name, flag in assigned}
    everyone: span_coders.MarksByCoder = {**dict.fromkeys(done, span_coders.Marks()), **marks}
    for reading in span_coders.readings_by_coder(blank, everyone):
        if reading.coder == _PRE_ANNOTATION:
            reading = replace(reading, status="machine")
        elif reading.coder in done:
            begun = reading.annotations or done[reading.coder]
            status: Status = "finished" if done[reading.coder] else "unfinished"
            reading = replace(reading, status=status if begun else "unopened")
        parsed.readings.append(reading)
    if everyone:
        return
    if not named and "tt_round" in document.infons:  # the project's other files name the coders
        span_coders.add_unread(parsed, blank)
    else:
        span_coders.add_unmarked(parsed, blank, named)


def _annotators(annotation: Annotation | Link) -> list[str | None]:
    """After TeamTat merges a round, a span lists everyone who marked it."""
    names = {clean_name(name) for name in annotation.infons.get("annotator", "").split(",")}
    return [*sorted(names - {""})] or [None]


def _marks_by_coder(
    document: BiocDocument, file: SourceFile, parsed: Parsed
) -> span_coders.MarksByCoder:
    marks: dict[str | None, span_coders.Marks] = defaultdict(span_coders.Marks)
    coders = {}
    for annotation in document.annotations:
        place = file.place(annotation.line or document.line)
        tag, features = clean_name(annotation.infons.get("type", "")), _features(annotation)
        if not tag:
            what = "Annotations without the infon “type” are of the type “Annotation”."
            parsed.notices.append(Notice(place, what))
        tag, quote, key = tag or "Annotation", annotation.quote or None, annotation.id
        span = concepts.tagged_span(place.line, annotation.fragments, tag, quote, features, key)
        coders[key] = _annotators(annotation)
        for coder in coders[key]:
            if annotation.fragments:
                marks[coder].spans.append(span)
            else:
                marks[coder].answers += concepts.tagged_answers(tag, features)
    for link in document.relations:
        place, owners = file.place(link.line or document.line), _annotators(link)
        if owners == [None] and link.nodes:  # it is whose its first end is
            owners = coders.get(link.nodes[0][1], owners)
        for coder in owners:
            if coder not in marks or not _add_link(link, place.line, marks[coder]):
                reason = losses.MACHINE if coder == _PRE_ANNOTATION else losses.RELATIONS
                parsed.leave_out(reason, place, coder=coder)
    return marks


def _features(holder: Annotation | Link) -> list[tuple[str, str]]:
    return [pair for pair in holder.infons.items() if pair[0] not in RESERVED_INFONS]


def _add_link(link: Link, line: int, marks: span_coders.Marks) -> bool:
    """With a trigger it is an event, and else a relation from its first node to each other."""
    nodes = [(clean_name(role), key) for role, key in link.nodes]
    if trigger := next((node for node in nodes if node[0].lower() == TRIGGER.lower()), None):
        nodes.remove(trigger)
        arguments = tuple((role or UNTYPED, key) for role, key in nodes)
        marks.events.append(RawEvent(line, trigger[1], arguments))
        return True
    if [role for role, _ in nodes] == ["Arg2", "Arg1"]:
        nodes.reverse()
    name = clean_name(link.infons.get("type") or link.infons.get("relation") or "") or UNTYPED
    attributes = concepts.cleaned(pair for pair in _features(link) if pair != ("relation", name))
    for role, target in nodes[1:]:
        kind = f"{name} {role}".strip() if nodes[2:] else name
        marks.relations.append(RawRelation(line, nodes[0][1], kind, target, attributes))
    return len(nodes) > 1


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
