"""What WebAnno TSV, CAS XMI and CAS JSON share: annotations in layers, each with features."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from doubleread.corpus.model import Attributes
from doubleread.formats.interface import Context
from doubleread.formats.parsed import (
    RELATIONS,
    Notice,
    Parsed,
    RawReading,
    RawSpan,
    Unit,
    clean_name,
    trying,
)
from doubleread.formats.records import as_offset
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import concepts, pieces
from doubleread.formats.tools.common.values import document_id, refusal
from doubleread.formats.tools.common.whose import CURATED, with_spans

CURATOR, AS_UPLOADED = "CURATION_USER", "INITIAL_CAS"
# In order of likelihood. INCEpTION's own layers call theirs "value".
_CONCEPT_WORDS = ("label", "concept", "value", "kind", "type", "category", "class", "tag")
_NO_CONCEPT = re.compile(r"comments?|notes?|id|identifier", re.I)
_FLAG_OR_NUMBER = re.compile(r"true|false|[-\d. ]+")
_STRUCTURE = re.compile(
    r"uima\.(cas\..*|tcas\.DocumentAnnotation)|.*\.webanno\.api\.type\..*"
    r"|.*\.api\.(metadata\.type\..*|segmentation\.type\.(Token|Sentence|Paragraph|Heading|Div))"
)
_GRAMMAR = re.compile(r".*\.api\.(lexmorph\..*|segmentation\.type\.(Lemma|Stem|SurfaceForm))")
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
    declared: Mapping[str, Sequence[str]]  # each layer's features, where the file lists them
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
    links: bool = False  # it has slots that point at other annotations


def cas_of(structures: Sequence[Structure], file: SourceFile, parsed: Parsed) -> Cas:
    sofas = [
        one for one in structures if one.type == "uima.cas.Sofa" and "sofaString" in one.values
    ]
    if not sofas:
        raise refusal(file.place(), "The CAS holds no text.")
    sofa = min(sofas, key=lambda one: one.values.get("sofaID") != "_InitialView")
    views = {one.id for one in structures if one.type == "uima.cas.Sofa"}
    annotations = []
    for one in structures:
        if one.values.keys().isdisjoint(["sofa", "end"]) or _STRUCTURE.fullmatch(one.type):
            continue
        place = file.place(one.line)
        if one.values.get("sofa") not in views:
            raise refusal(place, "An annotation belongs to none of the texts in the CAS.")
        left_out = _why_no_span(one, sofa)
        if left_out or one.links:
            parsed.notices.append(Notice(place, left_out or RELATIONS))
        if not left_out:
            with trying(parsed, place):
                start, end = as_offset(one.values.get("begin", 0)), as_offset(one.values["end"])
                features = (*(p for p in one.values.items() if p[0] not in _PLACING), *one.lists)
                annotations.append(Annotation(one.line, one.type, start, end, features))
    about = next((one.values for one in structures if one.type.endswith(".DocumentMetaData")), {})
    return Cas(sofa.values["sofaString"], annotations, _declared(structures), about)


def _why_no_span(one: Structure, sofa: Structure) -> str | None:
    if one.values["sofa"] != sofa.id:
        return "Annotations of other views than the document's text are left out."
    if not _LINKING.isdisjoint(one.values):
        return RELATIONS
    if "end" not in one.values:
        return "Annotations without offsets, such as those of a whole document, are left out."
    return None


def _declared(structures: Sequence[Structure]) -> dict[str, list[str]]:
    layers = {
        s.id: s.values.get("name", "") for s in structures if s.type.endswith("LayerDefinition")
    }
    declared = defaultdict(list)
    for one in structures:
        if one.type.endswith(".FeatureDefinition"):
            declared[layers.get(one.values.get("layer", ""), "")].append(one.values.get("name", ""))
    return dict(declared)


def telling_feature(names: Iterable[str]) -> str | None:
    """The feature whose name says that it holds the concept, as “label” or “entityType” does."""
    spelt = {name.lower(): name for name in sorted(names)}
    exact = [spelt[word] for word in _CONCEPT_WORDS if word in spelt]
    ending = [name for lower, name in spelt.items() if lower.endswith(_CONCEPT_WORDS)]
    return next(iter(exact + ending), None)


def _likeliest_feature(names: Iterable[str]) -> str | None:
    candidates = {name for name in names if not _NO_CONCEPT.fullmatch(name)}
    return candidates.pop() if len(candidates) == 1 else telling_feature(candidates)


def spans_of(
    cas: Cas,
    file: SourceFile,
    parsed: Parsed,
    chosen: str | None,
    guessed: Mapping[str, str | None],
) -> list[RawSpan]:
    """`chosen` is the user's feature for the concept, and `guessed` the project's, by layer."""
    parsed.unit = cas.unit
    between = pieces.slicer(cas.text, cas.unit)
    layers = defaultdict(list)
    for one in cas.annotations:
        layers[one.layer].append(one)
    spans = []
    for layer, annotations in layers.items():
        name = clean_name(layer.rpartition(".")[2]) or "Annotation"
        if _GRAMMAR.fullmatch(layer):
            what = "Parts of speech, lemmas and other grammar of single tokens are left out."
            parsed.notices.append(Notice(file.place(), what))
            continue
        feature, remark = _feature(name, annotations, cas.declared.get(layer), chosen, guessed)
        if remark:
            parsed.notices.append(Notice(file.place(), remark))
        for one in annotations:
            quote = between(one.start, one.end)
            span = concepts.tagged_span(
                one.line, ((one.start, one.end),), name, quote, one.features
            )
            spans += concepts.finished_spans(span, feature, file.place(one.line), parsed, None)
    return spans


def _feature(
    name: str,
    annotations: Sequence[Annotation],
    declared: Sequence[str] | None,
    chosen: str | None,
    guessed: Mapping[str, str | None],
) -> tuple[str | None, str | None]:
    """The feature that names a layer's concepts, and what the user must be told about it.

    What is declared comes before what is used, so that all coders' files get the same answer.
    """
    used = {pair for one in annotations for pair in one.features}
    known = {*(declared or ()), *(feature for feature, _ in used)}
    if chosen and chosen.lower() in {concepts.BY_LAYER, *map(str.lower, known)}:
        return chosen, None
    if annotations[0].layer in guessed:
        feature = guessed[annotations[0].layer]
    else:
        worded = (
            feature for feature, value in sorted(used) if not _FLAG_OR_NUMBER.fullmatch(value)
        )
        feature = _likeliest_feature(declared or worded)
    taken = f"its feature “{feature}”" if feature else "the layer's name"
    if chosen:
        return feature, f"The layer “{name}” has no “{chosen}”, so its concept is {taken}."
    if known <= {feature} and feature == telling_feature(known):
        return feature, None
    others = ", ".join(sorted(known - {feature})) or "the layer's name"
    return feature, f"The concept in the layer “{name}” is taken to be {taken}, and not: {others}."


def add_lone_reading(cas: Cas, file: SourceFile, parsed: Parsed, context: Context) -> Parsed:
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
    reading = with_spans(blank, spans_of(cas, file, parsed, context.concept_from, {}))
    if CURATOR in (coder, file.path.stem):
        reading = replace(reading, coder=CURATED, reference=True)
    elif AS_UPLOADED in (coder, file.path.stem):
        reading = replace(reading, status="machine")
    parsed.readings.append(reading)
    return parsed
