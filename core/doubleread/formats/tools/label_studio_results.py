"""The results of one Label Studio annotation: regions, their relations, and answers."""

from collections import defaultdict
from collections.abc import Iterator, Mapping

from msgspec import Struct

from doubleread.corpus.model import LABELS, Answer
from doubleread.errors import Place
from doubleread.formats import losses
from doubleread.formats.parsed import (
    UNTYPED,
    BadRecordError,
    Parsed,
    RawReading,
    RawRelation,
    RawSpan,
)
from doubleread.formats.records import Record, object_in
from doubleread.formats.values import as_concept, as_name, as_offset, as_quote
from doubleread.values import replace

LABELS_TAG = "document_labels"  # the choices that we write a document's labels as
_NAMING = ("labels", "taxonomy")
_DETAILS = ("choices", "taxonomy", "rating", "number", "datetime")
_NOT_PLAIN_TEXT = {"startOffset", "hypertextlabels", "htmllabels", "paragraphlabels"}


class Annotation(Struct, frozen=True):
    """Its reading lacks the text and the spans, until the whole file shows which text that is."""

    reading: RawReading
    spans: Mapping[str, list[RawSpan]] = {}  # by the name of the tag that shows their text


def read_results(results: list[Record], blank: RawReading, parsed: Parsed) -> Annotation:
    place, coder = blank.place, blank.coder
    regions: dict[object, list[Record]] = defaultdict(list)  # the results of one share an id
    answers, relations = [], []
    for number, result in enumerate(results):
        value = object_in(result, "value")
        if not _NOT_PLAIN_TEXT.isdisjoint(value):
            raise BadRecordError(
                "The spans were marked in HyperText or Paragraphs, and have no offsets in a text.",
                "Only projects that label a <Text> can be read.",
            )
        if "start" in value or "labels" in value:
            regions[as_name(result.get("id")) or number].append(result)
        elif "from_id" in result:
            relations += _relations(result, place)
        elif kind := next((kind for kind in _DETAILS if kind in value), None):
            name = as_name(result.get("from_name")) or LABELS
            question = LABELS if name.rstrip("_") == LABELS_TAG else name
            answers += [Answer(question, given) for given in _values(value[kind])]
        else:
            parsed.leave_out(losses.ANSWERS if value else losses.RELATIONS, place, coder=coder)
    spans: dict[str, list[RawSpan]] = defaultdict(list)
    for region in regions.values():
        marked = list(_spans(region, place))
        spans[as_name(region[0].get("to_name"))] += marked
        parsed.leave_out(losses.NO_LABEL, place, int(not marked), coder)
    return Annotation(replace(blank, answers=tuple(answers), relations=tuple(relations)), spans)


def _relations(result: Record, place: Place) -> list[RawRelation]:
    """One for each label. An arrow that points both ways is a relation in each direction."""
    forward = as_name(result["from_id"]), as_name(result.get("to_id"))
    ways = {"left": [forward[::-1]], "bi": [forward, forward[::-1]]}
    return [
        RawRelation(place.line, source, name, target)
        for source, target in ways.get(as_name(result.get("direction")), [forward])
        for name in _values(result.get("labels")) or [UNTYPED]
    ]


def _spans(region: list[Record], place: Place) -> Iterator[RawSpan]:
    """A region that has no labels takes its concept from its taxonomy."""
    present = {kind for result in region for kind in _NAMING if _values(result["value"].get(kind))}
    naming = next((kind for kind in _NAMING if kind in present), "labels")
    attributes, notes, marked = set(), [], []
    for result in region:
        value = result["value"]
        marked += [(value, as_concept(label)) for label in _values(value.get(naming))]
        for kind in (kind for kind in _DETAILS if kind != naming):
            name = as_name(result.get("from_name")) or kind
            attributes |= {(name, choice) for choice in _values(value.get(kind))}
        if result.get("type") == "textarea":
            notes += _values(value.get("text"))
        notes += _values(object_in(result, "meta").get("text"))
    for value, concept in marked:
        yield RawSpan(
            place.line,
            ((as_offset(value.get("start")), as_offset(value.get("end"))),),
            concept,
            as_quote(value.get("text")),
            tuple(sorted(attributes)),
            "\n".join(dict.fromkeys(notes)),
            as_name(region[0].get("id")),
        )


def _values(value: object) -> list[str]:
    """A value of a taxonomy is a path."""
    values = value if isinstance(value, list) else [value]
    names = (" / ".join(map(as_name, v)) if isinstance(v, list) else as_name(v) for v in values)
    return [name for name in names if name]
