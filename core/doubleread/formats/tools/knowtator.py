"""Knowtator XML, which eHOST writes too: saved/x.txt.knowtator.xml for corpus/x.txt."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import PurePosixPath

from doubleread.formats import losses, safe_xml
from doubleread.formats.file_names import document_id
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import (
    EXPORT_AGAIN,
    UNTYPED,
    BadRecordError,
    Parsed,
    RawReading,
    RawRelation,
    RawSpan,
    Tagging,
    clean_name,
    trying,
)
from doubleread.formats.safe_xml import Element
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import concepts, span_coders
from doubleread.formats.tools.common.span_coders import CURATED
from doubleread.formats.values import as_offset
from doubleread.values import replace

_SUFFIX = ".knowtator.xml"
_SCHEMA = "eHOST_Project_Configure"
_ADJUDICATOR = "ADJUDICATION"
_NOBODY = ("", "Extensible_Human_Oracle_Suite_of_Tools")  # eHOST's, until the user sets a name


def claims(file: SourceFile, head: str, context: Context) -> bool:
    root = safe_xml.root_name(head)
    named = file.path.name.lower().endswith(_SUFFIX)
    return named or root == _SCHEMA or (root == "annotations" and "textSource" in head)


def read(file: SourceFile, context: Context) -> Parsed:
    folder = file.path.parent
    origin = folder.parent if folder.name == "saved" else folder
    parsed = Parsed(origin, unit="UTF-16 units", tagging=Tagging())
    root = safe_xml.parse(file, parsed.notices)
    if root.tag == _SCHEMA:
        names = (entry.child("Name").text for entry in root.child("classDefs").children("classDef"))
        parsed.concepts = list(filter(None, map(clean_name, names)))
        return parsed
    # Only .txt goes, since the text must be found by this name.
    source = root.get("textSource").replace("\\", "/").rpartition("/")[2].strip()
    name = clean_name(source.removesuffix(".txt")) or document_id(file.path.name)
    blank = RawReading(file.place(), name, ())
    adjudicated = folder.name == "adjudication"
    marks = _marks_by_coder(root, file, parsed, adjudicated)
    if marks:
        readings = span_coders.readings_by_coder(blank, marks)
        parsed.readings = [replace(raw, reference=raw.coder == CURATED) for raw in readings]
        span_coders.note_named_by_span(parsed)
        parsed.only_spans |= context.once(_has_unsaved_texts)
    elif adjudicated:
        parsed.readings = [replace(blank, coder=CURATED, reference=True, status="unsure")]
    else:
        span_coders.add_unmarked(parsed, blank, context.once(_coders_by_folder).get(folder, set()))
    return parsed


def _coder(annotation: Element) -> str | None:
    name = clean_name(annotation.child("annotator").text)
    return None if name in _NOBODY else CURATED if name == _ADJUDICATOR else name


def _coders_by_folder(context: Context) -> dict[PurePosixPath, set[str]]:
    def names_in(file: SourceFile) -> set[str]:
        names = map(_coder, safe_xml.parse(file, []).children("annotation"))
        return {name for name in names if name and name != CURATED}

    return span_coders.names_by_folder(context, _SUFFIX, names_in)


def _has_unsaved_texts(context: Context) -> bool:
    """eHOST saves no file for a text that was read without marking anything."""
    saved = {document_id(path.name) for path in context.files if path.name.endswith(_SUFFIX)}
    texts = (path for path in context.files if path.parent.name == "corpus")
    return any(document_id(path.name) not in saved for path in texts)


def _marks_by_coder(
    root: Element, file: SourceFile, parsed: Parsed, adjudicated: bool
) -> span_coders.MarksByCoder:
    mentions = {
        child.get("id"): child for child in root.children() if child.tag.endswith("Mention")
    }
    links = {key: slot for key, slot in mentions.items() if slot.tag == "complexSlotMention"}
    parsed.leave_out(losses.DRAFTS, file.place(), len(root.children("adjudicating")))
    marks: dict[str | None, span_coders.Marks] = defaultdict(span_coders.Marks)
    for annotation in root.children("annotation"):
        place, key = file.place(annotation.line), annotation.child("mention").get("id")
        coder = CURATED if adjudicated else _coder(annotation)
        mention = mentions.get(key, annotation)
        concept = mention.child("mentionClass").get("id").strip()
        with trying(parsed, place):
            features = _features(mention, mentions)
            if annotation.children("span"):
                marks[coder].spans.append(_span(annotation, concept, features))
            elif concept:
                marks[coder].answers += concepts.tagged_answers(concept, features)
            else:
                parsed.leave_out(losses.ANSWERS, place, coder=coder)
        for slot in mention.children("hasSlotMention"):
            if link := links.pop(slot.get("id"), None):
                marks[coder].relations += _relations(key, link)
    loose = sum(len(link.children("complexSlotMentionValue")) for link in links.values())
    parsed.leave_out(losses.END_LEFT_OUT, file.place(), loose)
    return marks


def _features(mention: Element, mentions: Mapping[str, Element]) -> list[tuple[str, str]]:
    features = []
    for link in mention.children("hasSlotMention"):
        slot = mentions.get(link.get("id"))
        if slot is not None and slot.tag != "complexSlotMention":
            name = slot.child("mentionSlot").get("id")
            features += [(name, value.get("value")) for value in slot.children(f"{slot.tag}Value")]
    return features


def _relations(source: str, link: Element) -> list[RawRelation]:
    name = clean_name(link.child("mentionSlot").get("id")) or UNTYPED
    attributes = concepts.cleaned((a.get("id"), a.text) for a in link.children("attribute"))
    targets = (value.get("value") for value in link.children("complexSlotMentionValue"))
    return [RawRelation(link.line, source, name, target, attributes) for target in targets]


def _span(annotation: Element, concept: str, features: list[tuple[str, str]]) -> RawSpan:
    if not concept:
        raise BadRecordError("The annotation has no class.", EXPORT_AGAIN)
    features = [(concepts.NOTE, annotation.child("annotationComment").text), *features]
    pairs = ((span.get("start"), span.get("end")) for span in annotation.children("span"))
    fragments = tuple((as_offset(start), as_offset(end)) for start, end in pairs)
    quote, key = annotation.child("spannedText").text or None, annotation.child("mention").get("id")
    return concepts.tagged_span(annotation.line, fragments, concept, quote, features, key)


FORMAT = Format("knowtator", "eHOST or Knowtator", claims, read)
