"""What WebAnno TSV, CAS XMI and CAS JSON share: annotations in layers, each with features."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace

from doubleread.corpus.model import Attributes
from doubleread.formats import losses
from doubleread.formats.file_names import document_id
from doubleread.formats.parsed import (
    Parsed,
    RawReading,
    RawSpan,
    Tagging,
    Unit,
    clean_name,
    refusal,
    trying,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import concepts, pieces
from doubleread.formats.tools.common.span_coders import CURATED, with_spans
from doubleread.formats.values import as_offset

CURATOR, AS_UPLOADED = "CURATION_USER", "INITIAL_CAS"
# What every CAS has, and is no annotation to its users.
_FRAME = re.compile(
    r"uima\.(cas\..*|tcas\.DocumentAnnotation)|.*\.webanno\.api\.type\..*"
    r"|.*\.api\.(metadata\.type\..*|segmentation\.type\.(Token|Sentence|Paragraph|Heading|Div))"
)
# A program's: DKPro's grammar and the structure of HTML and PDF files, cTAKES's syntax, and the
# tokens and sentences of any other. A layer that a team made in INCEpTION is never among them.
_STRUCTURE = re.compile(
    r".*\.api\.((lexmorph|xml|pdf)\..*|segmentation\.type\.(Lemma|Stem|SurfaceForm))"
    r"|org\.apache\.ctakes\.typesystem\.type\.(syntax|textspan)\..*"
    r"|(?!(webanno\.)?custom\.).*\.(\w*Token|Sentence|Paragraph|Lemma|POS)(Annotation)?"
)
_LINKING = {"Governor", "Dependent", "referenceRelation", "referenceType"}
_PLACING = {"sofa", "begin", "end"}


@dataclass(frozen=True, slots=True)
class Annotation:
    line: int
    layer: str  # the full name of its type
    start: int
    end: int
    features: Attributes


@dataclass(frozen=True)
class Cas:
    """One person's annotations of one document."""

    text: str
    annotations: Sequence[Annotation]
    about: Mapping[str, str] = field(default_factory=dict)  # DocumentMetaData's features
    unit: Unit = "UTF-16 units"
    rebuilt: bool = False


@dataclass(frozen=True, slots=True)
class Structure:
    """An entry of an XMI or JSON file: an annotation, a text, a link or a definition."""

    line: int
    id: str
    type: str
    values: Mapping[str, str]
    lists: Attributes = ()  # features of several values
    links: int = 0  # its slots that point at other annotations


def cas_of(structures: Sequence[Structure], file: SourceFile, parsed: Parsed) -> Cas:
    views = [entry for entry in structures if entry.type == "uima.cas.Sofa"]
    sofas = [view for view in views if "sofaString" in view.values]
    if not sofas:
        raise refusal(file.place(), "The CAS holds no text.")
    sofa = min(sofas, key=lambda entry: entry.values.get("sofaID") != "_InitialView")
    view_ids = {view.id for view in views}
    annotations = []
    for entry in structures:
        if entry.values.keys().isdisjoint(["sofa", "end"]) or _FRAME.fullmatch(entry.type):
            continue
        place = file.place(entry.line)
        if entry.values.get("sofa") not in view_ids:
            raise refusal(place, "An annotation belongs to none of the texts in the CAS.")
        if reason := _why_no_span(entry, sofa):
            parsed.leave_out(reason, place)
        else:
            parsed.leave_out(losses.RELATIONS, place, entry.links)
            with trying(parsed, place):
                start, end = as_offset(entry.values.get("begin", 0)), as_offset(entry.values["end"])
                single = (pair for pair in entry.values.items() if pair[0] not in _PLACING)
                features = (*single, *entry.lists)
                annotations.append(Annotation(entry.line, entry.type, start, end, features))
    metadata = (entry.values for entry in structures if entry.type.endswith(".DocumentMetaData"))
    return Cas(sofa.values["sofaString"], annotations, next(metadata, {}))


def _why_no_span(entry: Structure, sofa: Structure) -> losses.Reason | None:
    if _STRUCTURE.fullmatch(entry.type):
        return losses.STRUCTURE
    if entry.values["sofa"] != sofa.id:
        return losses.OTHER_TEXT
    if not _LINKING.isdisjoint(entry.values):
        return losses.RELATIONS
    return None if "end" in entry.values else losses.ANSWERS


def layer_name(layer: str) -> str:
    return clean_name(layer.rpartition(".")[2]) or "Annotation"


def spans_of(
    cas: Cas, file: SourceFile, parsed: Parsed, tagsets: Mapping[str, Collection[str]]
) -> list[RawSpan]:
    """Each has its layer's name, until the whole import shows which feature is the concept."""
    parsed.unit = cas.unit
    parsed.tagging = Tagging(kept_as=None, layered=True, tagsets=tagsets)
    between = pieces.slicer(cas.text, cas.unit)
    spans = []
    for mark in cas.annotations:
        if _STRUCTURE.fullmatch(mark.layer):
            parsed.leave_out(losses.STRUCTURE, file.place(mark.line))
        else:
            fragments, quote = ((mark.start, mark.end),), between(mark.start, mark.end)
            name = layer_name(mark.layer)
            spans.append(concepts.tagged_span(mark.line, fragments, name, quote, mark.features))
    return spans


def add_lone_reading(cas: Cas, file: SourceFile, parsed: Parsed) -> Parsed:
    """For a file outside a project. Its name may be the document's or the coder's."""
    title, user = cas.about.get("documentTitle", ""), cas.about.get("documentId", "")
    # INCEpTION puts the user where other tools put the document.
    named = title and user != title and cas.about.get("collectionId", "").endswith(f"/{user}")
    coder = clean_name(user) if named else None
    blank = RawReading(
        file.place(),
        document_id(title.strip() or file.path.name),
        spans=(),
        text=cas.text,
        coder=coder or None,
        maybe_row_number=not title.strip(),
        rebuilt=cas.rebuilt,
    )
    reading = with_spans(blank, spans_of(cas, file, parsed, {}))
    if CURATOR in (coder, file.path.stem):
        reading = replace(reading, coder=CURATED, reference=True)
    elif AS_UPLOADED in (coder, file.path.stem):
        reading = replace(reading, status="machine")
    parsed.readings.append(reading)
    return parsed
