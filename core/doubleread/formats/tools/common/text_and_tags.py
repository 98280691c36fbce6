"""The XML of MAE, MedTator and i2b2: a <TEXT>, and under <TAGS> an element for each span."""

import re
from collections import defaultdict
from collections.abc import Sequence

from doubleread.corpus.model import Fragments
from doubleread.formats import losses, safe_xml
from doubleread.formats.file_names import document_id
from doubleread.formats.parsed import (
    EXPORT_AGAIN,
    BadRecordError,
    Parsed,
    RawReading,
    RawRelation,
    clean_name,
    refusal,
    trying,
)
from doubleread.formats.safe_xml import Element
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import concepts, span_coders
from doubleread.formats.values import as_offset
from doubleread.values import replace

_NO_FEATURES = {"id", "spans", "start", "end", "text", "_annotator"}
_ANY_LINK = re.compile(r".?link|rel(ation)?", re.I)  # such a tag says in a feature what it is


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


def add_readings(file: SourceFile, parsed: Parsed) -> Parsed:
    root = root_of(file, parsed)
    marks: dict[str | None, span_coders.Marks] = defaultdict(span_coders.Marks)
    tags = list(root.child("TAGS").descendants())
    # MedTator does not always note who made a link, so it is whose its ends are.
    coders = {tag.get("id"): clean_name(tag.get("_annotator")) or None for tag in tags}
    for tag in tags:
        place, coder = file.place(tag.line), clean_name(tag.get("_annotator")) or None
        features = [pair for pair in tag.attributes.items() if pair[0] not in _NO_FEATURES]
        with trying(parsed, place):
            if fragments := _fragments(tag):
                quote, key = tag.get("text") or None, tag.get("id")
                span = concepts.tagged_span(tag.line, fragments, tag.tag, quote, features, key)
                marks[coder].spans.append(span)
            elif not _is_link(tag):
                marks[coder].answers += concepts.tagged_answers(tag.tag, features)
            elif relations := _relations(tag, features):
                marks[coder or coders.get(relations[0].source)].relations += relations
            else:
                parsed.leave_out(losses.RELATIONS, place, coder=coder)
    blank = RawReading(file.place(), document_id(file.path.name), (), root.child("TEXT").text)
    parsed.readings = span_coders.readings_by_coder(blank, marks or {None: span_coders.Marks()})
    span_coders.note_named_by_span(parsed)
    return parsed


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


def _relations(tag: Element, features: Sequence[tuple[str, str]]) -> list[RawRelation]:
    """A link with more than two arguments is a relation from its first to each of the others."""
    roles = [name.removesuffix("ID") for name, _ in features if name.endswith("ID")]
    first, *others = sorted(roles, key=lambda role: role != "from")
    of_ends = {role + ending for role in roles for ending in ("ID", "Text")}
    own = concepts.cleaned(pair for pair in features if pair[0] not in (*of_ends, concepts.NOTE))
    relations = []
    for role in others:
        if (source := tag.get(f"{first}ID")) and (target := tag.get(f"{role}ID")):
            link = RawRelation(tag.line, source, clean_name(tag.tag), target, own)
            if _ANY_LINK.fullmatch(tag.tag):
                link = concepts.tagged_relation(tag.line, source, tag.tag, target, own)
            relations.append(replace(link, type=f"{link.type} {role}") if others[1:] else link)
    return relations


def _is_link(tag: Element) -> bool:
    return "spans" not in tag.attributes and any(name.endswith("ID") for name in tag.attributes)
