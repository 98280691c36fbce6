"""Annotations as JSON, in readings and in decisions. A span holds its concept's pk.

Labels are stored whole, and split into questions as they are read, so that can be taken back.
"""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

import msgspec
from msgspec import Struct

from doubleread.corpus.model import (
    LABELS,
    Annotation,
    Answer,
    Attributes,
    Code,
    Event,
    Fragments,
    Quote,
    Reading,
    Relation,
    Span,
)
from doubleread.store import catalogue
from doubleread.store.connection import Connection
from doubleread.values import replace

SPLIT = "labels split at"


def separator(db: Connection) -> str:
    """What parts a label's question from its value. Empty where labels stay whole."""
    return catalogue.setting(db, SPLIT) or ""


class StoredSpan(Struct, frozen=True, array_like=True):
    concept: int
    fragments: Fragments
    attributes: Attributes
    note: str


spans_from = msgspec.json.Decoder(list[StoredSpan]).decode


def as_json(value: object) -> str:
    return msgspec.json.encode(value).decode()


def encode_spans(spans: Iterable[Span], concepts: Mapping[str, int]) -> list[Any]:
    return [(concepts[span.concept], span.fragments, span.attributes, span.note) for span in spans]


def decode_spans(rows: Iterable[StoredSpan], names: Mapping[int, str]) -> tuple[Span, ...]:
    known = (row for row in rows if row.concept in names)
    return tuple(sorted(Span(r.fragments, names[r.concept], r.attributes, r.note) for r in known))


def decode_bare(rows: Iterable[StoredSpan], names: Mapping[int, str]) -> tuple[Span, ...]:
    """Without their notes, and in the stored order."""
    return tuple(Span(row.fragments, names[row.concept], row.attributes) for row in rows)


def encode_quotes(quotes: Iterable[Quote], concepts: Mapping[str, int]) -> list[Any]:
    return [[concepts[quote.concept], quote.words] for quote in quotes]


def decode_quotes(stored: str, names: Mapping[int, str]) -> tuple[Quote, ...]:
    rows = json.loads(stored)
    return tuple(sorted({Quote(words, names[pk]) for pk, words in rows if pk in names}))


def encode_answers(answers: Iterable[Answer]) -> list[Any]:
    return [a.value if a.question == LABELS else [a.question, a.value] for a in answers]


def decode_answers(rows: Iterable[Any], split_at: str) -> tuple[Answer, ...]:
    answers = (_label(row, split_at) if isinstance(row, str) else Answer(*row) for row in rows)
    return tuple(sorted(set(answers)))


def _label(label: str, split_at: str) -> Answer:
    question, _, value = map(str.strip, label.partition(split_at) if split_at else ("", "", ""))
    return Answer(question, value) if question and value else Answer(LABELS, label)


def as_read(db: Connection, reading: Reading) -> Reading:
    """With its labels split, as it would be once it is stored."""
    return replace(reading, answers=decode_answers(encode_answers(reading.answers), separator(db)))


def encode_links(reading: Reading) -> dict[str, list[Any]]:
    """The relations, events and codes. An end is its place among the reading's spans."""
    if not (reading.relations or reading.events or reading.codes):
        return {}
    at = {span.bare: i for i, span in enumerate(reading.spans)}
    return {
        "relations": [
            [at[r.source], r.type, at[r.target], r.attributes] for r in reading.relations
        ],
        "events": [
            [at[event.trigger], [[role, at[span]] for role, span in event.arguments]]
            for event in reading.events
        ],
        "codes": [[code.attribute, code.value, code.name] for code in reading.codes],
    }


def decode_reading(
    stored_spans: str, answers: str, stored_links: str, names: Mapping[int, str], split_at: str
) -> Reading:
    """A concept that `names` lacks is left out, with every relation of its spans."""
    spans = spans_from(stored_spans)
    given = () if answers == "[]" else decode_answers(json.loads(answers), split_at)
    if stored_links == "{}":
        return Reading(decode_spans(spans, names), given)
    links = json.loads(stored_links)
    ends = {i: span.bare for i, row in enumerate(spans) for span in decode_spans([row], names)}
    relations = {
        Relation(ends[source], name, ends[target], tuple(map(tuple, attributes)))
        for source, name, target, attributes in links["relations"]
        if source in ends and target in ends
    }
    events = (
        Event(ends[trigger], tuple((role, ends[i]) for role, i in arguments if i in ends))
        for trigger, arguments in links["events"]
        if trigger in ends
    )
    codes = tuple(Code(*code) for code in links["codes"])
    linked = tuple(sorted(relations)), tuple(sorted(events))
    return Reading(decode_spans(spans, names), given, *linked, codes)


def encode(annotation: Annotation, concepts: Mapping[str, int]) -> Any:
    """For a decision, which has no reading around it."""
    match annotation:
        case Answer():
            return {"answer": encode_answers([annotation])}
        case Relation(source, name, target, attributes):
            ends = encode_spans([source, target], concepts)
            return {"ends": ends, "type": name, "attributes": attributes}
    return encode_spans([annotation], concepts)[0]


def decode_annotations(
    rows: list[Any], names: Mapping[int, str], split_at: str, bare: bool
) -> tuple[Any, ...]:
    """A decision's annotations, which are all of one type."""
    if not rows or isinstance(rows[0], list):
        return (decode_bare if bare else decode_spans)(_typed(rows), names)
    if "answer" in rows[0]:
        return decode_answers((row["answer"][0] for row in rows), split_at)
    relations = (
        Relation(source, row["type"], target, tuple(map(tuple, row["attributes"])))
        for row in rows
        if all(end[0] in names for end in row["ends"])
        for source, target in [decode_bare(_typed(row["ends"]), names)]
    )
    return tuple(sorted(relations))


def _typed(rows: Iterable[Any]) -> list[StoredSpan]:
    return [msgspec.convert(row, StoredSpan) for row in rows]


def spans_of(rows: Iterable[Any]) -> Iterator[Any]:
    """The stored spans among a decision's annotations, with the ends of its relations."""
    for row in rows:
        yield from row.get("ends", ()) if isinstance(row, dict) else [row]
