"""doccano-style JSON Lines: a document on each line, with its text and its spans."""

import hashlib
import json
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from doubleread.corpus.model import Attributes, Document, Reading, Span
from doubleread.errors import Place, Problem, SourceError
from doubleread.formats.decoding import BOM, decode, lines_of
from doubleread.formats.interface import Context, Format, Written
from doubleread.formats.parsed import (
    BadRecordError,
    Notice,
    Parsed,
    RawReading,
    RawSpan,
    RawText,
    clean_name,
    excerpt,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.writing import file_name

_TEXT_KEYS = ("text", "data")
_SPAN_KEYS = ("label", "labels", "entities", "annotations", "spans")
_CODER_KEYS = ("coder", "annotator")
# Only doccano itself writes these, and it counts UTF-16 units.
_DOCCANO_KEYS = {"Comments", "annotation_approver", "comment_count", "relations", "cats"}
_NO_FIELDS = {"id", "meta", *_TEXT_KEYS, *_SPAN_KEYS, *_CODER_KEYS, *_DOCCANO_KEYS}
_TIMESTAMP = re.compile(r"\d{4}-\d\d-\d\d[T _]\d\d[-:]\d\d.*")
_SPAN_SHAPE = "A span is [start, end, concept]. Correct it or export again."
_Record = dict[str, Any]


def claims(file: SourceFile, head: str, context: Context) -> bool:
    if file.suffix in (".jsonl", ".ndjson"):
        return True
    return bool(re.match(r'\s*\{[^\n]*"(text|data)"\s*:\s*"', head))


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path)
    unmarked: list[RawReading] = []
    by_user = False
    for number, line in enumerate(lines_of(decode(file, parsed.notices)), start=1):
        if not (line := line.strip().lstrip(BOM)):
            continue
        place = file.place(number)
        try:
            record = _record(line, place)
            readings = list(_readings(record, place, parsed))
        except BadRecordError as error:
            parsed.problems.append(error.at(place))
            continue
        if not _DOCCANO_KEYS.isdisjoint(record):
            parsed.unit = "UTF-16 units"
        if any(reading.spans for reading in readings):
            by_user |= readings[0].coder is not None and _first(record, _CODER_KEYS) is None
            parsed.readings += readings
        elif any(key in record for key in _SPAN_KEYS):
            parsed.readings += readings
        else:
            unmarked += readings
    _settle_unmarked(parsed, unmarked, by_user)
    return parsed


def _settle_unmarked(parsed: Parsed, unmarked: list[RawReading], by_user: bool) -> None:
    """Decide whether the lines without spans are readings that found nothing, or mere texts."""
    if parsed.readings:
        parsed.readings, unmarked = parsed.readings + unmarked, []
    if by_user:
        what = "Coders are named span by span, so each counts as reading only what they marked."
        parsed.notices.append(Notice(Place(str(parsed.origin)), what))
        unmarked = [
            reading for reading in parsed.readings if reading.coder is None and not reading.spans
        ]
        parsed.readings = [reading for reading in parsed.readings if reading.coder or reading.spans]
    what = "A line without spans counts as read, with nothing found. Remove it if it was not read."
    parsed.notices += [Notice(one.place, what) for one in parsed.readings if not one.spans]
    parsed.texts += [RawText(r.place, r.document, r.text or "", r.fields) for r in unmarked]


def _record(line: str, place: Place) -> _Record:
    remedy = "Each line must be one whole JSON object. Check that the file was not cut short."
    try:
        record = json.loads(line)
        if "\\ud" in line or "\\uD" in line:
            json.dumps(record, ensure_ascii=False).encode("utf-8")
    except json.JSONDecodeError as error:
        what = (
            f"The line is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})."
        )
        raise BadRecordError(what, remedy) from None
    except UnicodeEncodeError:
        raise BadRecordError("The line holds half of a character.", "Export it again.") from None
    except (RecursionError, ValueError):
        raise BadRecordError("The line is not JSON that can be read.", remedy) from None
    if not isinstance(record, dict):
        raise BadRecordError("The line is not a JSON object.", remedy)
    if "_input_hash" in record or "_task_hash" in record:
        what = "This is a Prodigy export, which cannot be read yet."
        raise SourceError(Problem(place, what, "Convert its accepted answers to JSONL or CSV."))
    return {key.strip(): value for key, value in record.items()}


def _readings(record: _Record, place: Place, parsed: Parsed) -> Iterator[RawReading]:
    text = _first(record, _TEXT_KEYS)
    if not isinstance(text, str):
        raise BadRecordError("The line has no “text”.", "Give each line its document's text.")
    document = _name(record.get("id")) or "text-" + hashlib.sha256(text.encode()).hexdigest()[:12]
    coder = _name(_first(record, _CODER_KEYS))
    categories = record.get("cats")
    reading = RawReading(
        place,
        document,
        spans=(),
        text=text,
        coder=coder if coder and not _TIMESTAMP.fullmatch(coder) else None,
        fields=_fields(record),
        labels=tuple(sorted(map(_name, categories))) if isinstance(categories, list) else (),
    )
    if record.get("relations"):
        parsed.notices.append(Notice(place, "Relations are left out: only spans are compared."))
    by_coder: dict[str | None, list[RawSpan]] = {}
    for item in _span_items(record):
        user = _name(item.get("user")) if isinstance(item, dict) else ""
        who = reading.coder or (f"user {user}" if user.isdigit() else user) or None
        by_coder.setdefault(who, []).append(_span(item, place.line))
    for who, spans in (by_coder or {reading.coder: []}).items():
        yield replace(reading, spans=tuple(spans), coder=who)


def _span_items(record: _Record) -> list[Any]:
    lists = {key: value for key, value in record.items() if key.lower() in _SPAN_KEYS and value}
    if len(lists) > 1:
        raise BadRecordError(f"Spans stand under both “{'” and “'.join(lists)}”.", "Keep one list.")
    for key, items in lists.items():
        if not isinstance(items, list):
            raise BadRecordError(f"“{key}” is not a list of spans.", _SPAN_SHAPE)
        return items
    return []


def _span(item: object, line: int) -> RawSpan:
    if isinstance(item, list) and len(item) == 3:
        return RawSpan(line, ((_offset(item[0]), _offset(item[1])),), _concept(item[2]))
    if not isinstance(item, dict):
        raise BadRecordError(f"{_shown(item)} is not a span.", _SPAN_SHAPE)
    pieces = item.get("fragments") or [
        [_first(item, ("start", "start_offset")), _first(item, ("end", "end_offset"))]
    ]
    if not isinstance(pieces, list) or not all(isinstance(p, list) and len(p) == 2 for p in pieces):
        raise BadRecordError("“fragments” is not a list of [start, end].", "Correct it.")
    quote = _first(item, ("text", "quote"))
    return RawSpan(
        line,
        tuple((_offset(start), _offset(end)) for start, end in pieces),
        _concept(_first(item, ("label", "concept"))),
        quote if isinstance(quote, str) else None,
        attributes_from(item.get("attributes") or {}),
        str(item.get("note") or ""),
    )


def attributes_from(value: object) -> Attributes:
    if not isinstance(value, dict):
        raise BadRecordError("The attributes are not a JSON object.", 'Write {"name": "value"}.')
    pairs = {
        (clean_name(name), _name(one))
        for name, values in value.items()
        for one in (values if isinstance(values, list) else [values])
    }
    return tuple(sorted(pair for pair in pairs if pair[1]))


def _offset(value: object) -> int:
    if type(value) is int:
        return value
    if re.fullmatch(r"[0-9]{1,12}", written := _name(value)):
        return int(written)
    raise BadRecordError(f"The offset {_shown(value)} is not a whole number.", _SPAN_SHAPE)


def _concept(value: object) -> str:
    if isinstance(value, list | dict) or not (concept := _name(value)):
        raise BadRecordError(f"{_shown(value)} is not the name of a concept.", _SPAN_SHAPE)
    return concept


def _fields(record: _Record) -> dict[str, str]:
    meta = record.get("meta")
    values = {**(meta if isinstance(meta, dict) else {}), **record}
    return {k: _name(v) for k, v in values.items() if k not in _NO_FIELDS and v is not None}


def _first(record: _Record, keys: tuple[str, ...]) -> Any:
    return next((record[key] for key in keys if record.get(key) is not None), None)


def _name(value: object) -> str:
    if isinstance(value, str):
        return clean_name(value)
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    return "" if value is None else json.dumps(value, ensure_ascii=False)


def _shown(value: object) -> str:
    return excerpt(value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))


def write(layer: str, readings: Sequence[tuple[Document, Reading]]) -> Written:
    lines = (json.dumps(_line(*one), ensure_ascii=False) + "\n" for one in readings)
    return Written({f"{file_name(layer)}.jsonl": "".join(lines).encode()})


def _line(document: Document, reading: Reading) -> _Record:
    spans = [_written_span(span) for span in reading.spans]
    record: _Record = {"id": document.id, "text": document.text, "label": spans}
    if reading.labels:
        record["document_labels"] = reading.labels
    for name, value in document.fields.items():
        (record.setdefault("meta", {}) if name in _NO_FIELDS else record)[name] = value
    return record


def _written_span(span: Span) -> object:
    if len(span.fragments) == 1 and not span.attributes and not span.note:
        return [span.start, span.end, span.concept]
    record: _Record = {"start": span.start, "end": span.end, "label": span.concept}
    if len(span.fragments) > 1:
        record["fragments"] = span.fragments
    if span.attributes:
        record["attributes"] = attributes_object(span.attributes)
    if span.note:
        record["note"] = span.note
    return record


def attributes_object(attributes: Attributes) -> dict[str, str | list[str]]:
    values: dict[str, list[str]] = {}
    for name, value in attributes:
        values.setdefault(name, []).append(value)
    return {name: found if len(found) > 1 else found[0] for name, found in values.items()}


FORMAT = Format("jsonl", "doccano and JSONL", claims, read, write, rank=2)
