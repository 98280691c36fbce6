"""GATE XML: a text cut by nodes, and by convention an annotation set for each coder."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from pathlib import PurePosixPath

from doubleread.corpus.model import Document, Reading
from doubleread.formats import losses, safe_xml
from doubleread.formats.decoding import head_of
from doubleread.formats.file_names import document_files, document_id
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import (
    EXPORT_AGAIN,
    BadRecordError,
    Parsed,
    RawReading,
    RawSpan,
    Tagging,
    clean_name,
    refusal,
    trying,
)
from doubleread.formats.safe_xml import Element, escaped
from doubleread.formats.sheet import QUESTION, answers_among, as_features
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import concepts, flatten, pieces, span_coders
from doubleread.formats.written import Readings, Written, every_link
from doubleread.values import replace

_ID = "doubleread.id"  # the feature that holds an id which the file's name cannot
_MARKUP = "Original markups"
_KEY = "Key"  # GATE's usual name for manual annotations, whoever made them
_ABOUT_THE_FILE = re.compile(r"gate\..*|MimeType|docNewLineType|doubleread\.id")
_FROM_THE_TOKENISER = {"Token", "SpaceToken", "Sentence", "Split", "Lookup"}


def claims(file: SourceFile, head: str, context: Context) -> bool:
    return safe_xml.root_name(head) == "GateDocument"


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path.parent, tagging=Tagging())
    root = safe_xml.parse(file, parsed.notices)
    if not root.children("TextWithNodes"):
        raise refusal(file.place(), "The file has no <TextWithNodes>.", "Save it as GATE XML.")
    text, nodes = _text_and_nodes(root.child("TextWithNodes"))
    features = dict(concepts.cleaned(_features(root.child("GateDocumentFeatures"))))
    fields = {
        name: value
        for name, value in features.items()
        if not _ABOUT_THE_FILE.fullmatch(name) and not name.startswith(QUESTION)
    }
    name = features.get(_ID) or document_id(file.path.name)
    blank = RawReading(file.place(), name, (), text, fields=fields, answers=answers_among(features))
    sets = _sets(root)
    parsed.leave_out(losses.STRUCTURE, file.place(), len(sets.pop(_MARKUP, ())))
    named = sets.keys() - {"", _KEY}
    for name, annotations in sets.items():
        tokenised = any(element.get("Type") == "Token" for element in annotations)
        if tokenised:
            marked = [mark for mark in annotations if mark.get("Type") not in _FROM_THE_TOKENISER]
            parsed.leave_out(losses.STRUCTURE, file.place(), len(annotations) - len(marked))
            annotations = marked
        if name or annotations:
            spans = _spans(annotations, text, nodes, file, parsed)
            reading = span_coders.with_spans(blank, spans)
            if name:
                parsed.readings.append(_of_set(reading, name, bool(named)))
            elif _KEY in sets or (tokenised and named):  # the coders' work is elsewhere
                parsed.readings.append(replace(reading, status="machine"))
            else:
                parsed.readings.append(reading)
    parsed.only_spans = len(named) > 1  # a set comes into being with its first annotation
    if not parsed.readings:
        nearby = context.once(_coders_by_folder).get(file.path.parent, set())
        span_coders.add_unmarked(parsed, blank, nearby)
    return parsed


def _of_set(reading: RawReading, name: str, beside_coders: bool) -> RawReading:
    if name == _KEY and not beside_coders:
        return reading
    return replace(reading, coder=name, reference=name == _KEY or name.lower() == "consensus")


def _sets(root: Element) -> dict[str, list[Element]]:
    sets: dict[str, list[Element]] = {}
    for element in root.children("AnnotationSet"):
        sets.setdefault(clean_name(element.get("Name")), []).extend(element.children("Annotation"))
    return sets


def _coders_by_folder(context: Context) -> dict[PurePosixPath, set[str]]:
    def names_in(file: SourceFile) -> set[str]:
        is_gate = claims(file, head_of(file), context)
        return _sets(safe_xml.parse(file, [])).keys() - {"", _KEY, _MARKUP} if is_gate else set()

    return span_coders.names_by_folder(context, ".xml", names_in)


def _text_and_nodes(element: Element) -> tuple[str, dict[str, int]]:
    """A node's id looks like an offset, but GATE itself goes by where the node stands."""
    nodes, reached = {}, 0
    for part in element.content:
        if isinstance(part, str):
            reached += len(part)
        else:
            nodes[part.get("id").strip()] = reached
    return element.text, nodes


def _features(holder: Element) -> list[tuple[str, str]]:
    features = holder.children("Feature")
    return [(feature.child("Name").text, feature.child("Value").text) for feature in features]


def _spans(
    annotations: Sequence[Element],
    text: str,
    nodes: Mapping[str, int],
    file: SourceFile,
    parsed: Parsed,
) -> list[RawSpan]:
    spans = []
    for annotation in annotations:
        place = file.place(annotation.line)
        with trying(parsed, place):
            start = nodes.get(annotation.get("StartNode").strip())
            end = nodes.get(annotation.get("EndNode").strip())
            if start is None or end is None or not annotation.get("Type").strip():
                what = "The annotation has no type, or points at a node that is not in the text."
                raise BadRecordError(what, EXPORT_AGAIN)
            tag, quote, features = annotation.get("Type"), text[start:end], _features(annotation)
            spans.append(concepts.tagged_span(place.line, ((start, end),), tag, quote, features))
    return spans


def write(layer: str, readings: Readings) -> Written:
    written = Written(others_left_out=every_link(readings))
    names = document_files(readings, ".xml")
    for document, reading in readings:
        name = names[document.id]
        if document_id(name) != document.id:
            document = replace(document, fields={**document.fields, _ID: document.id})
        written.add_file(name, _lines(layer, document, reading, written.changes))
    return written.finished()


def _lines(
    layer: str, document: Document, reading: Reading, changes: Counter[str]
) -> Iterator[str]:
    spans = flatten.continuous(reading.spans, changes)
    flatten.count_names_of_codes(reading, changes)
    whole = (0, len(document.text))
    ids = pieces.utf16_offsets(document.text, [whole, *(span.fragments[0] for span in spans)])
    cut = ['<Node id="0"/>']
    for start, end in pairwise(ids):
        cut.append(f'{escaped(document.text[start:end], changes)}<Node id="{ids[end]}"/>')
    yield from (safe_xml.DECLARATION, '<GateDocument version="3">', "<GateDocumentFeatures>")
    yield from _feature_lines({**document.fields, **as_features(reading.answers)}, changes)
    yield "</GateDocumentFeatures>"
    yield f"<TextWithNodes>{''.join(cut)}</TextWithNodes>"
    yield "<AnnotationSet></AnnotationSet>"
    yield f'<AnnotationSet Name="{escaped(layer, changes, attribute=True)}">'
    for number, span in enumerate(spans):
        concept = escaped(span.concept, changes, attribute=True)
        ends = f'StartNode="{ids[span.start]}" EndNode="{ids[span.end]}"'
        yield f'<Annotation Id="{number}" Type="{concept}" {ends}>'
        yield from _feature_lines(flatten.features_of(span, changes), changes)
        yield "</Annotation>"
    yield from ("</AnnotationSet>", "</GateDocument>")


def _feature_lines(features: Mapping[str, str], changes: Counter[str]) -> Iterator[str]:
    for name, value in features.items():
        yield "<Feature>"
        yield f'  <Name className="java.lang.String">{escaped(name, changes)}</Name>'
        yield f'  <Value className="java.lang.String">{escaped(value, changes)}</Value>'
        yield "</Feature>"


FORMAT = Format("gate", "GATE XML", claims, read, write, folder=True)
