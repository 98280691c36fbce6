"""A model's output as JSON: quotes without offsets, replies, and Hugging Face pipelines' pieces."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import PurePosixPath
from typing import Any

from msgspec import Struct

from doubleread.errors import Place, SourceError
from doubleread.formats import losses
from doubleread.formats.alignment import text_id
from doubleread.formats.columns import HEADINGS, plain_heading
from doubleread.formats.decoding import head_of
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import (
    BadRecordError,
    Notice,
    Parsed,
    RawReading,
    clean_name,
    refusal,
    trying,
)
from doubleread.formats.records import Record, json_records, predictor
from doubleread.formats.sources import SourceFile, in_memory
from doubleread.formats.tools.predictions_marks import (
    LISTS,
    Mark,
    as_raw_quote,
    as_span,
    has_own_words,
    is_mark,
    joined,
    marks_in,
)
from doubleread.formats.tools.predictions_replies import ENVELOPE, wraps
from doubleread.formats.values import as_name
from doubleread.values import replace

_IDS = ("customid", "id", *HEADINGS["document"], "key")
_PREDICTED = ("predictions", "prediction", "predicted", "predicted_entities", "pred", "preds")
# Beside any of these, a record's lists are no quotes by concept.
_OF_OTHER_FILES = {"tokens", "words", "sentences", "answers", "document_labels", "cats", "Comments"}
_REPLIES = ("response", "result")  # of a batch, whose requests have a “custom_id” too
_SAMPLE = 200  # records, by which a file's layout is known
_SAMPLE_BYTES = 1_000_000  # which mostly hold that many
_NOTHING = re.compile(r'\s*(\[\s*\]|\{\s*("\w+"\s*:\s*\[\s*\]\s*,?\s*)*\})\s*')
_NAMELESS = re.compile(r'[\s\[]*\[\s*(\]\s*,?\s*\[\s*)*\{[^{}]*"(entity_group|entity)"')
_NAME_THEM = 'Write a line for each document: {"id": "note-7", "entities": [...]}.'
_UNREADABLE = (
    "Replies that failed, were cut short or hold no list of predictions count as documents that "
    "the model has not read. Figures on the others may flatter it."
)


class _Entry(Struct, frozen=True):
    """What a file has for one document."""

    place: Place
    about: Record  # the keys that may name the document, and give its text
    predicted: Any
    under: str = ""  # the key
    of_rows: bool = False  # each mark is a record that names the document


def claims(file: SourceFile, head: str, context: Context) -> bool:
    if not re.match(r"\s*[\[{]", head):
        return False
    if _NOTHING.fullmatch(head):  # it may be one of a folder with a file for each document
        other = context.once(_first_filled).get((file.path.parent, file.path.suffix))
        return other is not None and _are_predictions(other, context.predictions)
    return bool(_NAMELESS.match(head)) or _are_predictions(file, context.predictions)


def _first_filled(context: Context) -> dict[tuple[PurePosixPath, str], SourceFile]:
    """For each folder and suffix, the first file that is large enough to hold a mark."""
    filled = [file for file in context.files.values() if file.size > 60]
    return {(file.path.parent, file.path.suffix): file for file in reversed(filled)}


def _are_predictions(file: SourceFile, said: bool) -> bool:
    """Some record must show it, and none may be a coder's that `jsonl` reads."""
    shown = False
    for entry in _entries(_first_records(file), said):
        if (sign := _sign(entry, said)) is False:
            return False
        shown |= bool(sign)
    return shown


def _first_records(file: SourceFile, size: int = _SAMPLE_BYTES) -> list[tuple[Place, Record]]:
    """From no more of the file than it takes. Where that is cut off, it looks damaged."""
    start, parsed = in_memory(file.path, head_of(file, size).encode()), Parsed(file.path)
    records = []
    with suppress(SourceError):
        records = list(islice(json_records(start, parsed, Context({})), _SAMPLE))
    enough = size >= file.size or (len(records) == _SAMPLE and not parsed.problems)
    return records if enough else _first_records(file, 4 * size)


def _sign(entry: _Entry, said: bool) -> bool | None:
    """None where it could be either. `said` is that the user has asked for predictions."""
    others = [value for key, value in entry.about.items() if key != entry.under]
    has_text = bool(_text(entry)) or any(isinstance(v, str) and " " in v for v in others)
    if entry.under not in LISTS and has_text and not said and entry.about.keys() & LISTS:
        return False  # a coder's work, with the predictions that they began from
    if not (marks := _readable(entry.predicted)):
        return ("custom_id" in entry.about and not entry.about.keys().isdisjoint(_REPLIES)) or None
    if entry.under in LISTS and not all(m.at is None or m.is_piece for m in marks):
        if entry.under == "extractions" or any(mark.at is None for mark in marks):
            return entry.under == "extractions" or not has_text
        return not has_text and not any(isinstance(value, list | dict) for value in others)
    by_concept = not entry.under and not any(mark.keys for mark in marks)
    return said or not by_concept or (not has_text and _id(entry.about) is not None)


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path)
    records = list(json_records(file, parsed, context))
    if parsed.problems and _NAMELESS.match(file.read()[:1000].decode(errors="replace")):
        raise refusal(file.place(), "The predictions do not name their documents.", _NAME_THEM)
    entries = list(_entries(records, True)) or [_Entry(file.place(), {}, [])]
    if len(entries) == 1 and _id(entries[0].about) is None and not _text(entries[0]):
        name = clean_name(file.path.stem).removesuffix(".txt")
        entries = [replace(entries[0], about={**entries[0].about, "id": name})]
        parsed.origin = file.path.parent if file.path.parent.parts else file.path
    parsed.only_spans = any(entry.of_rows for entry in entries)
    for entry in entries:
        with trying(parsed, entry.place):
            parsed.readings += _readings(entry, parsed)
    by_model = any(raw.model for raw in parsed.readings)
    parsed.readings = [replace(raw, model=by_model) for raw in parsed.readings]
    return parsed


def _entries(records: Sequence[tuple[Place, Record]], said: bool) -> Iterator[_Entry]:
    """A file has a record for each document, one for each mark, or one for all documents."""
    sample = [record for _, record in records[:_SAMPLE]]
    if sample and all(_is_row(record, said) for record in sample):
        rows = defaultdict(list)
        for place, record in records:
            rows[as_name(_id(record, HEADINGS["document"]))].append((place, record))
        for name, own in rows.items():
            marks = [record for _, record in own]
            yield _Entry(own[0][0], {"id": name} if name else {}, marks, of_rows=bool(name))
    elif under := _key_of_marks(sample):
        yield from (_Entry(place, record, record.get(under), under) for place, record in records)
    elif len(sample) == 1 and _is_by_document(sample[0]):
        place = records[0][0].whole_file
        yield from (_Entry(place, {"id": name}, marks) for name, marks in sample[0].items())
    else:
        for place, record in records:
            lists = {key: value for key, value in record.items() if isinstance(value, list)}
            yield _Entry(
                place, record, lists if lists and _OF_OTHER_FILES.isdisjoint(record) else None
            )


def _is_row(record: Record, said: bool) -> bool:
    """A text with a label is more often a whole document with its class."""
    flat = not any(isinstance(value, list) for value in record.values())
    return flat and is_mark(record) and (said or has_own_words(record))


def _key_of_marks(sample: Sequence[Record]) -> str:
    """One for the whole file, so that a reply that failed is never replaced by the true spans."""
    known = (*_PREDICTED, *ENVELOPE, *LISTS)
    keys = [key for key in known if any(key in record and wraps(key, record) for record in sample)]
    filled = (key for key in keys if any(_readable(record.get(key)) for record in sample))
    empty = (key for key in keys if any(_readable(record.get(key)) == [] for record in sample))
    return next(filled, "") or next(empty, "")


def _is_by_document(record: Record) -> bool:
    marks = [_readable(value) for value in record.values()]
    readable = [mark for own in marks for mark in own or ()]
    most = 2 * marks.count(None) < len(marks)
    return _id(record) is None and most and bool(readable) and all(m.concept for m in readable)


def _readable(predicted: object) -> list[Mark] | None:
    """None if it is in no known shape."""
    try:
        marks = list(marks_in(predicted))
    except (BadRecordError, RecursionError):
        return None
    return marks if not marks or any(map(_is_whole, marks)) else None


def _is_whole(mark: Mark) -> bool:
    return bool(mark.concept and (mark.words or mark.at))


def _id(record: Record, keys: Sequence[str] = _IDS) -> Any:
    plain = {plain_heading(key): value for key, value in record.items()}
    return next((plain[key] for key in keys if isinstance(plain.get(key), str | int | float)), None)


def _text(entry: _Entry) -> str | None:
    text = entry.about.get("text")
    return text if isinstance(text, str) and text else None


def _readings(entry: _Entry, parsed: Parsed) -> list[RawReading]:
    place, given, text = entry.place, _id(entry.about), _text(entry)
    if not as_name(given) and text is None:
        raise BadRecordError("The line names no document, and has no “text”.", _NAME_THEM)
    if (marks := _readable(entry.predicted)) is None:
        parsed.notices.append(Notice(place, _UNREADABLE, grave=True))
        return []
    coder, trained_on = predictor(entry.about)
    spans, quotes = [], []
    for mark in joined(marks):
        if not _is_whole(mark):
            parsed.leave_out(losses.NO_TEXT if mark.concept else losses.NO_LABEL, place, 1, coder)
        elif span := as_span(mark, place.line):
            spans.append(span)
        else:
            quotes.append(as_raw_quote(mark, place.line))
    # LangExtract makes up an id for a text that has none.
    named = bool(as_name(given)) and not (text and re.fullmatch(r"doc_[0-9a-f]{8}", str(given)))
    by_model = entry.under not in LISTS or bool(coder) or any(m.shows_a_model for m in marks)
    reading = RawReading(
        place,
        as_name(given) if named else text_id(text or ""),
        tuple(spans),
        text,
        coder,
        row_number=not named,
        maybe_row_number=text is not None and isinstance(given, int | float),
        quotes=tuple(quotes),
        model=by_model,
        trained_on=trained_on,
    )
    return [reading]


FORMAT = Format("predictions", "a model’s output", claims, read, rank=2, has_features=False)
