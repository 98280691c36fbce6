"""The XML of the i2b2 2014 risk-factor task. Its tags become labels, and their evidence spans.

The gold form has only the tags. In the complete form each wraps the annotators' highlights.
"""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from doubleread.corpus.i2b2_tags import (
    ATTRIBUTES,
    FAMILY_HIST,
    TIMES,
    Tag,
    labels_of,
    tag_from_label,
    tags_in,
)
from doubleread.corpus.model import Document, Fragments, as_labels
from doubleread.formats import losses, safe_xml
from doubleread.formats.file_names import document_id, file_names
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import (
    Notice,
    Parsed,
    RawReading,
    RawSpan,
    clean_name,
    excerpt,
    trying,
)
from doubleread.formats.safe_xml import Element
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common.text_and_tags import has_the_layout, root_of, tags_part
from doubleread.formats.values import as_offset
from doubleread.formats.written import FIELDS_DROPPED, Readings, Written, every_link
from doubleread.values import replace

# The patient, the record, and perhaps the name of a system's run. A date has no run.
_NAME = re.compile(r"(?P<id>(?P<patient>[0-9]+)-[0-9]+)(?P<run>(?![0-9]).*[^\W\d_].*)?")
_OURS = re.compile(
    rb"""<(?:%b)\s[^<>]*?\btime\s*=\s*["'][^"']*(?i:DCT|continuing)|<SMOKER\s[^<>]*?\bstatus\s*="""
    rb"|<FAMILY_HIST\s" % "|".join(ATTRIBUTES).encode()
)
_NO_TAGS = re.compile(rb"\s*(/>|>\s*</TAGS)")
# Fields that a file's name cannot carry. We write them on the root, which no scorer reads.
_FIELDS = ("patient", "synthetic")
_NO_NEW_EVIDENCE = losses.Reason("highlights that repeat another, or that show an absence")
NO_RISK_FACTOR = losses.Reason("elements that are no risk factors")


def claims(file: SourceFile, head: str, context: Context) -> bool:
    if not has_the_layout(head):
        return False
    tags = tags_part(file)
    if _NO_TAGS.match(tags):
        return safe_xml.root_name(head) == "root"
    return b" spans=" not in tags and bool(_OURS.search(tags))


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path.parent)
    root = root_of(file, parsed)
    tags, evidence = set(), []
    for element in _risk_elements(root, file, parsed):
        with trying(parsed, file.place(element.line)):
            marks = [(mark, at) for mark in (element, *element.descendants()) if (at := _at(mark))]
            tag = _tag(element, bool(marks))
            parsed.leave_out(losses.REPEATS, file.place(element.line), int(tag in tags))
            tags.add(tag)
            evidence += [(tag, *mark) for mark in marks]
            parsed.notices += [Notice(file.place(element.line), x) for x in _oddities(tag, element)]
    name, run, fields = _named(document_id(file.path.name))
    if "id" in root.attributes:
        name, run, fields = clean_name(root.get("id")) or name, None, {}
    fields |= {field: root.get(field) for field in _FIELDS if root.get(field)}
    text = root.child("TEXT").text
    spans = _spans(evidence)
    parsed.leave_out(_NO_NEW_EVIDENCE, file.place(), len(evidence) - len(spans))
    parsed.readings.append(
        RawReading(file.place(), name, spans, text, run, fields, as_labels(labels_of(tags)))
    )
    return parsed


def _named(name: str) -> tuple[str, str | None, dict[str, str]]:
    """The document's id, the run and the fields that a file's name gives."""
    if not (match := _NAME.fullmatch(name)):
        return name, None, {}
    run = (match["run"] or "").strip(" ._-")
    return match["id"], run or None, {"patient": match["patient"]}


def _risk_elements(root: Element, file: SourceFile, parsed: Parsed) -> Iterator[Element]:
    for element in root.child("TAGS").children():
        if element.tag in ATTRIBUTES:
            yield element
            continue
        parsed.leave_out(NO_RISK_FACTOR, file.place(element.line))
        if element.tag.upper() in ATTRIBUTES:
            what = f"<{element.tag}> is left out, as the task's scorer reads only upper case."
            parsed.notices.append(Notice(file.place(element.line), what, grave=True))


def _at(element: Element) -> Fragments:
    """Nothing where the offsets are missing or -1, as for “no family history”."""
    offsets = element.get("start").strip(), element.get("end").strip()
    if set(offsets) <= {"", "-1"}:
        return ()
    return ((as_offset(offsets[0]), as_offset(offsets[1])),)


def _tag(element: Element, has_evidence: bool) -> Tag:
    values = {name: element.get(name) for name in ATTRIBUTES[element.tag]}
    if element.tag == FAMILY_HIST and not values["indicator"]:
        values["indicator"] = "present" if has_evidence else "not present"
    return Tag(element.tag, **values)


def _oddities(tag: Tag, element: Element) -> Iterator[str]:
    for name in tag.unknown_values():
        value = tag.attributes[name]
        if value == "continuing":
            yield "The time “continuing” is scored as written, and matches none of the three times."
        elif value != value.strip():
            yield f"The {name} {excerpt(value)} has spaces around it, and is scored with them."
        else:
            yield f"The {name} {excerpt(value)} is none of the task's, and is scored as written."
    if _at(element):
        yield "Highlights that no document-level element wraps count as tags of the whole note."


def _spans(evidence: Sequence[tuple[Tag, Element, Fragments]]) -> tuple[RawSpan, ...]:
    """A highlight stands once for each time and each annotator. It becomes one span."""
    spans: dict[tuple[Fragments, str], RawSpan] = {}
    for tag, element, fragments in evidence:
        if tag.indicator == "not present" or tag.status == "unknown":
            continue  # there is nothing to be evidence of
        times = TIMES if tag.time == "continuing" else (tag.time,)
        pairs = {*(("time", time) for time in times), ("status", tag.status)}
        pairs |= {("type1", tag.type1), ("type2", tag.type2)}
        new = RawSpan(element.line, fragments, tag.concept, element.get("text") or None)
        span = spans.setdefault((fragments, tag.factor), new)
        notes = {*span.note.split("\n"), element.get("comment").strip()} - {""}
        spans[fragments, tag.factor] = replace(
            span,
            attributes=tuple(sorted(pair for pair in {*span.attributes, *pairs} if pair[1])),
            note="\n".join(sorted(notes)),
        )
    return tuple(spans.values())


def write(layer: str, readings: Readings) -> Written:
    written = Written()
    changes, others_left_out = written.changes, written.others_left_out
    names = file_names((document.id for document, _ in readings), changes)
    for document, reading in readings:
        labels = reading.labels
        written.spans_left_out["spans, since the gold form has no offsets"] += len(reading.spans)
        others_left_out["labels that are no risk factors"] += sum(
            tag_from_label(label) is None for label in labels
        )
        others_left_out["answers that are no risk factors"] += len(reading.answers) - len(labels)
        changes[FIELDS_DROPPED] += len(document.fields.keys() - {*_FIELDS, "batch"})
        lines = [
            safe_xml.DECLARATION,
            f"<root{_in_tag(_beyond_the_name(document, names[document.id]), changes)}>",
            f"<TEXT>{safe_xml.cdata(document.text, changes)}</TEXT>",
            "<TAGS>",
            *(
                f'<{tag.element} id="DOC{i}"{_in_tag(tag.attributes, changes)}/>'
                for i, tag in enumerate(sorted(tags_in(labels)))
            ),
            "</TAGS>",
            "</root>",
        ]
        written.add_file(f"{names[document.id]}.xml", lines)
    written.others_left_out += every_link(readings)
    return written.finished()


def _beyond_the_name(document: Document, name: str) -> dict[str, str]:
    read_as, _, implied = _named(document_id(f"{name}.xml"))
    kept = {field: document.fields[field] for field in _FIELDS if field in document.fields}
    if read_as != document.id:
        return {"id": document.id, **kept}
    return {field: value for field, value in kept.items() if implied.get(field) != value}


def _in_tag(attributes: dict[str, str], changes: Counter[str]) -> str:
    return "".join(
        f' {name}="{safe_xml.escaped(value, changes, attribute=True)}"'
        for name, value in attributes.items()
    )


FORMAT = Format(
    "i2b2-risk",
    "i2b2 risk factors",
    claims,
    read,
    write,
    folder=True,
    has_features=False,
    writes_spans=False,
)
