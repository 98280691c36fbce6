"""doccano's JSON Lines of every generation, and files in their style: a document on each line."""

import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import islice
from typing import Any

from doubleread.corpus.model import LABELS, Answer, Document, Reading, Span, as_labels
from doubleread.errors import Place, Problem
from doubleread.formats.alignment import text_id
from doubleread.formats.file_names import file_name
from doubleread.formats.interface import Context, Format, UnknownFormatError
from doubleread.formats.json_links import links_object, own_keys, with_links
from doubleread.formats.parsed import BadRecordError, Notice, Parsed, RawReading, RawSpan
from doubleread.formats.records import (
    PREDICTED_BY,
    TRAINED_ON,
    TRIPLES,
    Record,
    first_of,
    json_records,
    object_in,
    predictor,
    with_keys,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.text_fields import text_field
from doubleread.formats.values import (
    answers_object,
    as_coder,
    as_concept,
    as_fields,
    as_name,
    as_offset,
    as_quote,
    as_user,
    attributes_from,
    attributes_object,
    concept_named,
    shown,
)
from doubleread.formats.written import Readings, Written, predictor_in, training_mark
from doubleread.values import replace

_ID_KEYS = ("id", "doc_id", "document_id")
_TEXT_KEYS = ("text", "data")
_SPAN_KEYS = ("label", "labels", "entities", "annotations", "spans")
_CODER_KEYS = ("coder", "annotator")
_USER_KEYS = ("username", "user")  # a coder's, or else the text's author's
_MOST_USERS = 20
# Only doccano itself writes these. It counts UTF-16 units, and numbers its documents itself.
_DOCCANO_KEYS = {"Comments", "annotation_approver", "comment_count", "relations", "cats"}
_NO_FIELDS = {"id", "meta", "document_labels", *_TEXT_KEYS, *_SPAN_KEYS, *_CODER_KEYS}
_NO_FIELDS |= {PREDICTED_BY, TRAINED_ON, *(key.lower() for key in _DOCCANO_KEYS)}
_PREDICTOR_KEYS = {PREDICTED_BY, TRAINED_ON, "comments"}
_ANSWER_KEYS = {"document_labels", "cats", "comments", "answers"}
_OWN_KEYS = ("answers", "events", "codes")  # fields, unless they have the shape that we write
_SPAN_SHAPE = "A span is [start, end, concept]. Correct it or export again."


def claims(file: SourceFile, head: str, context: Context) -> bool:
    if file.suffix in (".jsonl", ".ndjson"):
        return True
    if not re.match(r"[\s\[]*\{", head):
        return False
    listed = re.search(rf'"({"|".join(_SPAN_KEYS)})"\s*:\s*\[', head)
    return bool(TRIPLES.search(head) or (listed and re.search(r'"(text|data)"\s*:\s*"', head)))


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path)
    by_user = False
    records = []
    for place, written in json_records(file, parsed, context):
        records.append((place, with_keys(written, _lowered)))
        if (signs := _DOCCANO_KEYS.intersection(written)) and signs - own_keys(written):
            parsed.unit = "UTF-16 units"
    text_key = _text_key(records, file, context)
    # doccano's own export names the coder by its file, and spreads the metadata over the line.
    user_key = None if parsed.unit == "UTF-16 units" else _user_key([r for _, r in records])
    if text_key is None:
        return parsed
    if text_key == "data":
        parsed.unit = "UTF-16 units"
    for place, record in records:
        if text_key not in _TEXT_KEYS:
            record["text"] = record.pop(text_key, None)
        if user_key and first_of(record, *_CODER_KEYS) is None:
            parsed.user_key = user_key
            record["coder"] = as_user(record.pop(user_key, None))
        try:
            readings = _readings(record, place, parsed)
        except BadRecordError as error:
            parsed.problems.append(error.at(place))
            continue
        by_user |= readings[0].coder is not None and first_of(record, *_CODER_KEYS) is None
        if not _PREDICTOR_KEYS.isdisjoint(record):
            readings = _with_predictor(readings, record, file, parsed)
        parsed.readings += readings
    by_doccano = parsed.unit == "UTF-16 units"
    if not by_doccano and not any(reading.spans for reading in parsed.readings):
        parsed.problems += islice(_spans_elsewhere(records), 1)
    any_lists = any(key in record for _, record in records for key in _SPAN_KEYS)
    zipped = file.path.parent.suffix.lower() == ".zip"
    parsed.named_for_member = by_doccano and zipped and file.path.stem != "all"
    _settle_unmarked(file, parsed, any_lists, by_user)
    return parsed


def _lowered(key: str) -> str:
    """A key that we know may be written in any case."""
    return key.lower() if key.lower() in _NO_FIELDS else key


def _with_predictor(
    readings: list[RawReading], record: Record, file: SourceFile, parsed: Parsed
) -> list[RawReading]:
    """doccano hands unknown keys back with the work of those who corrected the predictions."""
    name, trained_on = predictor(record)
    if parsed.unit == "UTF-16 units":  # there, the mark is a comment, which its export replaces
        name, trained_on = predictor_in(record.get("comments")), False
    zipped = readings[0].maybe_row_number and file.path.parent.suffix == ".zip"
    if zipped or not (name or trained_on):
        return readings
    model = bool(name) and readings[0].coder is None
    return [
        replace(raw, coder=raw.coder or name, model=model, trained_on=trained_on)
        for raw in readings
    ]


def _text_key(
    records: Sequence[tuple[Place, Record]], file: SourceFile, context: Context
) -> str | None:
    """None while that is an open question."""
    named = context.text_from.get("")
    if named is None and any(isinstance(record.get("text"), str) for _, record in records):
        return "text"
    keys = {key: None for _, record in records for key in record if isinstance(record[key], str)}
    usual = [key for key in _TEXT_KEYS if key in keys]
    textless = not usual and all(_is_row_of_answers(record) for _, record in records)
    if textless or (usual and named not in keys):
        return next(iter(usual), "text")
    marked = []
    for place, record in records:
        with suppress(BadRecordError):
            marked.append((record, [_span(item, place.line) for item in _span_items(record)]))
    candidates = [key for key in keys if key not in (*_ID_KEYS, *_CODER_KEYS, *_USER_KEYS)]
    if not candidates or not (named in keys or any(spans for _, spans in marked)):
        raise UnknownFormatError
    return text_field("", candidates, marked, file, context)


def _user_key(records: Sequence[Record]) -> str | None:
    """Coders are few, and each has many lines. The authors of posts or letters are many."""
    for key in (key for key in _USER_KEYS if all(key in record for record in records)):
        users = {as_name(record.get(key)) for record in records}
        plain = not any(isinstance(record.get(key), list | dict) for record in records)
        if plain and "" not in users and len(users) <= _MOST_USERS:
            return key
    return None


def _spans_elsewhere(records: Iterable[tuple[Place, Record]]) -> Iterator[Problem]:
    """Passing over spans under an unknown key would make every document an empty reading."""
    for place, record in records:
        for key, items in record.items():
            if key in _NO_FIELDS or "predict" in key.lower() or not isinstance(items, list):
                continue
            with suppress(BadRecordError):
                if items and not _span(items[0], place.line).concept.isdigit():
                    what = f"The spans seem to stand under “{key}”, where they are not looked for."
                    yield Problem(place, what, "Call that key “label”.")


def _settle_unmarked(file: SourceFile, parsed: Parsed, any_lists: bool, by_user: bool) -> None:
    """Decide where a line without spans is no reading at all."""
    marked = any(reading.annotations for reading in parsed.readings)
    parsed.only_spans = by_user
    # Version 1.7 writes none of doccano's own keys, but its zip and its numbers show it.
    numbered = all(reading.maybe_row_number for reading in parsed.readings)
    by_doccano = parsed.unit == "UTF-16 units" or (numbered and file.path.parent.suffix == ".zip")
    # doccano 1.4 to 1.6 put the documents that nobody labelled into unknown.jsonl.
    if by_user or not any_lists or (file.path.name == "unknown.jsonl" and not marked):
        parsed.readings = [
            replace(reading, status="unopened") if reading.status == "unsure" else reading
            for reading in parsed.readings
        ]
    elif by_doccano and parsed.readings and not marked:
        what = "doccano also exports members who marked nothing. Their work counts as unfinished."
        parsed.notices.append(Notice(file.place(), what))
        parsed.readings = [replace(reading, status="unfinished") for reading in parsed.readings]


def _readings(record: Record, place: Place, parsed: Parsed) -> list[RawReading]:
    """One for each coder who has spans in the line."""
    is_row = not (text := first_of(record, *_TEXT_KEYS)) and _is_row_of_answers(record)
    text = "" if is_row else text
    if not isinstance(text, str):
        raise BadRecordError("The line has no “text”.", "Give each line its document's text.")
    linked = record.get("relations") or record.get("events") or record.get("codes")
    by_coder = _spans_by_coder(record, place.line, keyed=bool(linked))
    given = first_of(record, *_ID_KEYS)
    document, numbered = as_name(given), isinstance(given, (int, float))
    answers = _answers(record)
    taken = _NO_FIELDS | own_keys(record) if linked else _NO_FIELDS
    other_keys = {name: value for name, value in record.items() if name not in taken}
    if _are_answers(other_keys.get("answers")):
        del other_keys["answers"]
    readings = [
        RawReading(
            place,
            document or text_id(text),
            tuple(spans),
            text,
            coder,
            as_fields(object_in(record, "meta") | other_keys),
            answers,
            status="finished" if spans or answers else "unsure",
            row_number=not document or (numbered and parsed.unit == "UTF-16 units" and not is_row),
            maybe_row_number=numbered and not is_row,
            questions=tuple({answer.question for answer in answers}) if is_row else (),
        )
        for coder, spans in by_coder.items()
    ]
    if linked:
        readings[0] = with_links(readings[0], record, place.line)
    return readings


def _spans_by_coder(record: Record, line: int, keyed: bool) -> dict[str | None, list[RawSpan]]:
    """The line's coder has all of them. Where it names none, each span may name its own."""
    named = first_of(record, *_CODER_KEYS)
    coder, items = None if named is None else as_coder(named), _span_items(record)
    if not keyed and len(spans := _triples(items, line)) == len(items):
        return {coder: spans}
    by_coder: dict[str | None, list[RawSpan]] = defaultdict(list)
    for position, item in enumerate(items):
        about = item if isinstance(item, dict) else {}
        span = _span(item, line)
        if keyed:
            span = replace(span, key=as_name(about.get("id", position)))
        by_coder[coder or as_user(about.get("user"))].append(span)
    return by_coder or {coder: []}


def _triples(items: list[Any], line: int) -> list[RawSpan]:
    """Those that are two whole numbers and a name. In most files all are, and this is quicker."""
    try:
        return [
            RawSpan(line, ((start, end),), concept_named(concept))
            for start, end, concept in items
            if type(start) is type(end) is int and type(concept) is str
        ]
    except (TypeError, ValueError):
        return []


def _answers(record: Record) -> tuple[Answer, ...]:
    """A doccano project that classifies texts has its labels where others have their spans."""
    if _ANSWER_KEYS.isdisjoint(record):
        return ()
    labels = first_of(record, "document_labels", "cats", *_label_keys(record))
    answers = as_labels(filter(None, map(as_name, labels))) if isinstance(labels, list) else ()
    if _are_answers(record.get("answers")):
        answers += tuple(Answer(*pair) for pair in attributes_from(record["answers"]) if pair[0])
    return answers


def _is_row_of_answers(record: Record) -> bool:
    """Like a sheet's row, it needs no text."""
    named = first_of(record, *_ID_KEYS) is not None
    return named and not first_of(record, *_SPAN_KEYS) and bool(_answers(record))


def _label_keys(record: Record) -> list[str]:
    """Without doccano's own key, such a list may as well be a tag for each token."""
    if "comments" not in record:
        return []
    return [
        key
        for key in ("label", "labels")
        if isinstance(record.get(key), list) and record[key]
        if all(isinstance(label, str) for label in record[key])
    ]


def _are_answers(value: object) -> bool:
    """Under that key, a data set for question answering has the places of its own."""
    return isinstance(value, dict) and "answer_start" not in value


def _span_items(record: Record) -> list[Any]:
    keys = [key for key in _SPAN_KEYS if record.get(key) and key not in _label_keys(record)]
    if len(keys) > 1:
        raise BadRecordError(f"Spans stand under both “{'” and “'.join(keys)}”.", "Keep one list.")
    items = record[keys[0]] if keys else []
    if not isinstance(items, list):
        raise BadRecordError(f"“{keys[0]}” is not a list of spans.", _SPAN_SHAPE)
    return items


def _span(item: object, line: int) -> RawSpan:
    if isinstance(item, list) and len(item) == 3:
        start, end, concept = item
        return RawSpan(line, ((as_offset(start), as_offset(end)),), as_concept(concept))
    if not isinstance(item, dict):
        raise BadRecordError(f"{shown(item)} is not a span.", _SPAN_SHAPE)
    pieces = item.get("fragments") or [
        [first_of(item, "start", "start_offset"), first_of(item, "end", "end_offset")]
    ]
    if not isinstance(pieces, list) or not all(isinstance(p, list) and len(p) == 2 for p in pieces):
        raise BadRecordError("“fragments” is not a list of [start, end].", "Correct it.")
    return RawSpan(
        line,
        tuple((as_offset(start), as_offset(end)) for start, end in pieces),
        as_concept(first_of(item, "label", "concept")),
        as_quote(first_of(item, "text", "quote")),
        attributes_from(item.get("attributes") or {}),
        str(item.get("note") or ""),
    )


def write(layer: str, readings: Readings) -> Written:
    return _file(layer, (_line(*pair) for pair in readings))


def write_tasks(model: str, readings: Readings) -> Written:
    named = {"predicted_by": model} if model else {}
    return _file(model, (_line(d, r) | named | training_mark(r) for d, r in readings))


def _file(layer: str, records: Iterable[Record]) -> Written:
    lines = (json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    return Written({f"{file_name(layer)}.jsonl": "".join(lines).encode()})


def _line(document: Document, reading: Reading) -> Record:
    spans = [_written_span(span) for span in reading.spans]
    record: Record = {"id": document.id, "text": document.text, "label": spans}
    if reading.labels:
        record["document_labels"] = reading.labels
    if answers := [answer for answer in reading.answers if answer.question != LABELS]:
        record["answers"] = answers_object(answers)
    if reading.relations or reading.events or reading.codes:
        record |= links_object(reading, {span.bare: i for i, span in enumerate(reading.spans)})
    for name, value in document.fields.items():
        reserved = name.lower() in _NO_FIELDS or name in (*_USER_KEYS, *_OWN_KEYS)
        (record.setdefault("meta", {}) if reserved else record)[name] = value
    return record


def _written_span(span: Span) -> object:
    if len(span.fragments) == 1 and not span.attributes and not span.note:
        return [span.start, span.end, span.concept]
    record: Record = {"start": span.start, "end": span.end, "label": span.concept}
    if len(span.fragments) > 1:
        record["fragments"] = span.fragments
    if span.attributes:
        record["attributes"] = attributes_object(span.attributes)
    if span.note:
        record["note"] = span.note
    return record


FORMAT = Format(
    "jsonl", "JSONL", claims, read, write, rank=3, has_features=False, write_tasks=write_tasks
)
