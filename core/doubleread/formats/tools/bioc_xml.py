"""BioC XML, as TeamTat and NCBI's tools write it."""

from collections import Counter
from collections.abc import Iterator, Mapping

from doubleread.corpus.model import Document, Reading, Span
from doubleread.formats import safe_xml
from doubleread.formats.file_names import file_name
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import Parsed, trying
from doubleread.formats.safe_xml import Element, escaped
from doubleread.formats.sheet import as_features
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import flatten
from doubleread.formats.tools.common.bioc_documents import (
    RESERVED_INFONS,
    TRIGGER,
    Annotation,
    BiocDocument,
    Link,
    add_readings,
)
from doubleread.formats.tools.common.pieces import Piece
from doubleread.formats.values import as_offset
from doubleread.formats.written import Readings, Written
from doubleread.values import replace


def claims(file: SourceFile, head: str, context: Context) -> bool:
    return safe_xml.root_name(head) == "collection"


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path)
    root = safe_xml.parse(file, parsed.notices)
    documents = [_document(element, file, parsed) for element in root.children("document")]
    if not parsed.problems:
        add_readings(documents, file, parsed)
    return parsed


def _document(element: Element, file: SourceFile, parsed: Parsed) -> BiocDocument:
    passages, annotations, relations = [], [], []
    for inner in element.descendants():
        with trying(parsed, file.place(inner.line)):
            if inner.tag == "annotation":
                annotations.append(_annotation(inner))
            elif inner.tag == "relation":
                nodes = [(node.get("role"), node.get("refid")) for node in inner.children("node")]
                relations.append(Link(inner.line, _infons(inner), nodes))
            elif inner.tag == "passage" and inner.child("text").text:
                passages.append(_piece(inner, "\n"))
            elif inner.tag == "passage":
                sentences = inner.children("sentence")
                passages += [_piece(s, " " if i else "\n") for i, s in enumerate(sentences)]
    name = element.child("id").text
    return BiocDocument(element.line, name, _infons(element), passages, annotations, relations)


def _piece(element: Element, filler: str) -> Piece:
    return Piece(as_offset(element.child("offset").text), element.child("text").text, filler)


def _annotation(element: Element) -> Annotation:
    located = (
        (as_offset(location.get("offset")), as_offset(location.get("length")))
        for location in element.children("location")
    )
    fragments = tuple((start, start + length) for start, length in located)
    quote = element.child("text").text
    return Annotation(element.line, fragments, quote, _infons(element), element.get("id"))


def _infons(element: Element) -> dict[str, str]:
    return {infon.get("key"): infon.text for infon in element.children("infon")}


def write(layer: str, readings: Readings) -> Written:
    """One passage for each document, with offsets in code points, as TeamTat counts them."""
    written = Written()
    # A comma would make the layer's name a list of coders.
    coder = layer.replace(",", ";")
    lines = [safe_xml.DECLARATION, '<!DOCTYPE collection SYSTEM "BioC.dtd">', "<collection>"]
    lines.append("<source>Doubleread</source><date></date><key></key>")
    for document, reading in readings:
        lines += _document_lines(coder, document, reading, written.changes)
    written.add_file(f"{file_name(layer)}.xml", [*lines, "</collection>"])
    return written.finished()


def _document_lines(
    coder: str, document: Document, reading: Reading, changes: Counter[str]
) -> Iterator[str]:
    yield f"<document><id>{escaped(document.id, changes)}</id>"
    yield from _infon_lines({**document.fields, **as_features(reading.answers)}, changes)
    yield f"<passage><offset>0</offset><text>{escaped(document.text, changes)}</text>"
    for number, span in enumerate(reading.spans, start=1):
        features = flatten.features_of(span, changes, RESERVED_INFONS)
        yield f'<annotation id="{number}">'
        yield from _infon_lines({"type": span.concept, "annotator": coder, **features}, changes)
        yield from (f'  <location offset="{s}" length="{e - s}"/>' for s, e in span.fragments)
        quote = " ".join(document.text[start:end] for start, end in span.fragments)
        yield f"  <text>{escaped(quote, Counter())}</text>"
        yield "</annotation>"
    flatten.count_names_of_codes(reading, changes)
    yield from _relation_lines(coder, reading, changes)
    yield "</passage></document>"


def _relation_lines(coder: str, reading: Reading, changes: Counter[str]) -> Iterator[str]:
    """An event is a relation that has its trigger among its nodes."""
    links: list[tuple[dict[str, str], list[tuple[str, Span]]]] = []
    for link in reading.relations:
        as_span = replace(link.source, attributes=link.attributes)
        infons = {"type": link.type, **flatten.features_of(as_span, changes, RESERVED_INFONS)}
        links.append((infons, [("Arg1", link.source), ("Arg2", link.target)]))
    for event in reading.events:
        links.append(
            ({"type": event.trigger.concept}, [(TRIGGER, event.trigger), *event.arguments])
        )
    ids = {span.bare: i for i, span in enumerate(reading.spans, start=1)} if links else {}
    for number, (infons, nodes) in enumerate(links, start=1):
        yield f'<relation id="R{number}">'
        yield from _infon_lines({**infons, "annotator": coder}, changes)
        for role, span in nodes:
            yield f'  <node refid="{ids[span]}" role="{escaped(role, changes, attribute=True)}"/>'
        yield "</relation>"


def _infon_lines(infons: Mapping[str, str], changes: Counter[str]) -> Iterator[str]:
    for key, value in infons.items():
        name = escaped(key, changes, attribute=True)
        yield f'  <infon key="{name}">{escaped(value, changes)}</infon>'


FORMAT = Format("bioc", "BioC XML", claims, read, write)
