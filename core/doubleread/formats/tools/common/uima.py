"""What WebAnno TSV, CAS XMI and CAS JSON share: annotations in layers, each with features."""

import re
from collections.abc import Collection, Mapping, Sequence

from msgspec import Struct

from doubleread.corpus.model import Answer, Attributes
from doubleread.formats import losses
from doubleread.formats.file_names import document_id
from doubleread.formats.parsed import (
    Parsed,
    RawEvent,
    RawReading,
    RawRelation,
    Tagging,
    Unit,
    clean_name,
    refusal,
    trying,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import concepts, pieces
from doubleread.formats.tools.common.span_coders import CURATED, Marks
from doubleread.formats.values import as_offset
from doubleread.values import replace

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
_CUSTOM = re.compile(r"(webanno\.)?custom\.")
_LINKING = {"Dependent", "referenceRelation", "referenceType"}
_PLACING = {"sofa", "begin", "end", "Governor", "Dependent", "i7n_uiOrder"}


class Annotation(Struct, frozen=True):
    line: int
    layer: str  # the full name of its type
    start: int
    end: int
    features: Attributes
    key: str
    slots: Attributes = ()  # each a role and another annotation's key


class Cas(Struct, frozen=True):
    """One person's annotations of one document."""

    text: str
    annotations: Sequence[Annotation]
    about: Mapping[str, str] = {}  # DocumentMetaData's features
    unit: Unit = "UTF-16 units"
    rebuilt: bool = False
    answers: Sequence[Answer] = ()
    relations: Sequence[RawRelation] = ()


class Structure(Struct, frozen=True):
    """An entry of an XMI or JSON file: an annotation, a text, a link or a definition."""

    line: int
    id: str
    type: str
    values: Mapping[str, str]
    lists: Attributes = ()  # features of several values
    slots: Attributes = ()  # each a role and the id of the annotation that fills it
    links: int = 0  # its other references


def cas_of(structures: Sequence[Structure], file: SourceFile, parsed: Parsed) -> Cas:
    views = [entry for entry in structures if entry.type == "uima.cas.Sofa"]
    sofas = [view for view in views if "sofaString" in view.values]
    if not sofas:
        raise refusal(file.place(), "The CAS holds no text.")
    sofa = min(sofas, key=lambda entry: entry.values.get("sofaID") != "_InitialView")
    view_ids = {view.id for view in views}
    annotations, answers, relations = [], [], []
    for entry in structures:
        if entry.values.keys().isdisjoint(["sofa", "end"]) or _FRAME.fullmatch(entry.type):
            continue
        place = file.place(entry.line)
        if entry.values.get("sofa") not in view_ids:
            raise refusal(place, "An annotation belongs to none of the texts in the CAS.")
        single = (pair for pair in entry.values.items() if pair[0] not in _PLACING)
        features, layer = (*single, *entry.lists), layer_name(entry.type)
        if reason := _why_left_out(entry, sofa):
            parsed.leave_out(reason, place)
            continue
        parsed.leave_out(losses.RELATIONS, place, entry.links)
        if "Governor" in entry.values:
            source, target = entry.values["Governor"], entry.values.get("Dependent", "")
            relations.append(concepts.tagged_relation(entry.line, source, layer, target, features))
        elif "end" not in entry.values:
            parsed.leave_out(losses.RELATIONS, place, len(entry.slots))
            answers += concepts.tagged_answers(layer, features)
        else:
            with trying(parsed, place):
                start, end = as_offset(entry.values.get("begin", 0)), as_offset(entry.values["end"])
                annotations.append(
                    Annotation(entry.line, entry.type, start, end, features, entry.id, entry.slots)
                )
    metadata = (entry.values for entry in structures if entry.type.endswith(".DocumentMetaData"))
    return Cas(
        sofa.values["sofaString"],
        annotations,
        next(metadata, {}),
        answers=answers,
        relations=relations,
    )


def _why_left_out(entry: Structure, sofa: Structure) -> losses.Reason | None:
    if _STRUCTURE.fullmatch(entry.type):
        return losses.STRUCTURE
    if entry.values["sofa"] != sofa.id:
        return losses.OTHER_TEXT
    if "Governor" not in entry.values and not _LINKING.isdisjoint(entry.values):
        return losses.RELATIONS
    of_a_team = _CUSTOM.match(entry.type) or "Governor" in entry.values
    return None if "end" in entry.values or of_a_team else losses.ANSWERS


def layer_name(layer: str) -> str:
    return clean_name(layer.rpartition(".")[2]) or "Annotation"


def marks_of(
    cas: Cas, file: SourceFile, parsed: Parsed, tagsets: Mapping[str, Collection[str]]
) -> Marks:
    """A span has its layer's name, until the whole import shows which feature is the concept."""
    parsed.unit = cas.unit
    parsed.tagging = Tagging(kept_as=None, layered=True, tagsets=tagsets)
    between = pieces.slicer(cas.text, cas.unit)
    marks = Marks(answers=list(cas.answers), relations=list(cas.relations))
    for mark in cas.annotations:
        if _STRUCTURE.fullmatch(mark.layer):
            parsed.leave_out(losses.STRUCTURE, file.place(mark.line))
        else:
            fragments, quote = ((mark.start, mark.end),), between(mark.start, mark.end)
            name = layer_name(mark.layer)
            marks.spans.append(
                concepts.tagged_span(mark.line, fragments, name, quote, mark.features, mark.key)
            )
            marks.events += [RawEvent(mark.line, mark.key, mark.slots)] if mark.slots else []
    return marks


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
    reading = marks_of(cas, file, parsed, {}).on(blank)
    if CURATOR in (coder, file.path.stem):
        reading = replace(reading, coder=CURATED, reference=True)
    elif AS_UPLOADED in (coder, file.path.stem):
        reading = replace(reading, status="machine")
    parsed.readings.append(reading)
    return parsed
