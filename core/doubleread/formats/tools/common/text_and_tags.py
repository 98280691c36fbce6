"""The XML of MAE, MedTator and i2b2: a <TEXT>, and under <TAGS> an element for each span."""

import re
from collections import defaultdict
from dataclasses import replace

from doubleread.corpus.model import Fragments, as_labels
from doubleread.formats import losses, safe_xml
from doubleread.formats.file_names import document_id
from doubleread.formats.parsed import (
    EXPORT_AGAIN,
    BadRecordError,
    Notice,
    Parsed,
    RawReading,
    RawSpan,
    clean_name,
    refusal,
    trying,
)
from doubleread.formats.safe_xml import Element
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import concepts, span_coders
from doubleread.formats.values import as_offset

_NO_FEATURES = {"id", "spans", "start", "end", "text", "_annotator"}


def has_the_layout(head: str) -> bool:
    """The root is named after the task, so it tells nothing."""
    root = safe_xml.root_name(head)
    if root is None:
        return False
    first = re.search(rf"<{re.escape(root)}(\s[^<>]*)?>\s*<TEXT>\s*<!\[CDATA\[", head)
    return "<TEXT" in head and ("<TAGS" in head or bool(first))


def tags_part(file: SourceFile) -> bytes:
    """The end of the file, with UTF-16 made searchable too."""
    return file.read().replace(b"\0", b"").rpartition(b"<TAGS")[2]


def root_of(file: SourceFile, parsed: Parsed) -> Element:
    root = safe_xml.parse(file, parsed.notices)
    if not root.children("TEXT") or not root.children("TAGS"):
        raise refusal(file.place(), "The file lacks <TEXT> or <TAGS>.")
    return root


def readings_in(file: SourceFile, parsed: Parsed) -> list[RawReading]:
    root = root_of(file, parsed)
    spans: dict[str | None, list[RawSpan]] = defaultdict(list)
    labels: dict[str | None, set[str]] = defaultdict(set)
    for tag in root.child("TAGS").descendants():
        place, coder = file.place(tag.line), clean_name(tag.get("_annotator")) or None
        with trying(parsed, place):
            if fragments := _fragments(tag):
                features = (pair for pair in tag.attributes.items() if pair[0] not in _NO_FEATURES)
                quote = tag.get("text") or None
                span = concepts.tagged_span(tag.line, fragments, tag.tag, quote, features)
                spans[coder].append(span)
            elif _is_link(tag):
                parsed.leave_out(losses.RELATIONS, place, coder=coder)
            else:
                what = (
                    "Tags of the whole document are kept as its labels, without their attributes."
                )
                parsed.notices.append(Notice(place, what))
                if clean_name(tag.tag) in labels[coder]:
                    parsed.leave_out(losses.ANSWERS, place, coder=coder)
                labels[coder].add(clean_name(tag.tag))
    blank = RawReading(file.place(), document_id(file.path.name), (), root.child("TEXT").text)
    readings = [
        span_coders.with_spans(
            replace(blank, coder=coder, answers=as_labels(labels[coder])), spans[coder]
        )
        for coder in list({**spans, **labels}) or [None]
    ]
    span_coders.note_named_by_span(parsed, readings)
    return readings


def _fragments(tag: Element) -> Fragments:
    """None at all for a tag of the whole document, which has no offsets or -1 for them."""
    if tag.get("spans").strip():
        pairs = [pair.split("~") for pair in tag.get("spans").split(",")]
    elif "start" in tag.attributes or "end" in tag.attributes:
        pairs = [[tag.get("start"), tag.get("end")]]
    else:
        return ()
    if any(len(pair) != 2 for pair in pairs):
        raise BadRecordError("The tag's “spans” are not of the form 3~8,12~15.", EXPORT_AGAIN)
    fragments = tuple((as_offset(start), as_offset(end)) for start, end in pairs)
    return () if fragments == ((-1, -1),) else fragments


def _is_link(tag: Element) -> bool:
    return "spans" not in tag.attributes and any(name.endswith("ID") for name in tag.attributes)
