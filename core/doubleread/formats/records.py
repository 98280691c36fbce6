"""The records of a JSON file, each with its line, and the records within them."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import msgspec

from doubleread.errors import Place, Problem, SourceError
from doubleread.formats.columns import HEADINGS, plain_heading
from doubleread.formats.decoding import BOM, decode
from doubleread.formats.interface import Context
from doubleread.formats.parsed import (
    EXPORT_AGAIN,
    BadRecordError,
    Parsed,
    excerpt,
    refusal,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.values import as_name

Record = dict[str, Any]
PREDICTED_BY, TRAINED_ON = "predicted_by", "trained_on"
MAX_PROBLEMS = 1000  # in one file; past that, it is simply not of this format
# A file that has doccano's triples is read for those, whichever tool's keys it carries along.
TRIPLES = re.compile(r'"(label|labels|entities)"\s*:\s*\[\s*\[')
# Around records: what editors and joining files leave, and the fence of a chat's code block.
_BETWEEN = re.compile(rf"(?:[\s,\x1a\u200b{BOM}]++|```[a-zA-Z]*)*+")
_FIRST_KEY = re.compile(r'[\s\[]*+\{\s*+"')
_objects_in_lines = msgspec.json.Decoder(Record).decode_lines
_HALF_CHARACTER = re.compile(r"\\u[dD][89a-fA-F]")


def json_records(
    file: SourceFile, parsed: Parsed, context: Context
) -> Iterator[tuple[Place, Record]]:
    """The objects of a JSON list, or those that follow each other, as in JSON Lines."""
    text, name = decode(file), str(file.path)
    # Most files have one sound object on each line, and msgspec reads those sooner.
    with suppress(msgspec.DecodeError, RecursionError):
        records = _objects_in_lines(text)
        if len(records) == text.count("\n") + (not text.endswith("\n")):
            return _numbered(records, name, context)
    return _scanned(text, name, parsed, context)


def _numbered(lines: list[Record], name: str, context: Context) -> Iterator[tuple[Place, Record]]:
    percent = 1 + len(lines) // 100
    for line, record in enumerate(lines, start=1):
        if not line % percent:
            context.progress(line / len(lines))
        yield Place(name, line), with_keys(record, str.strip)


def _scanned(
    text: str, name: str, parsed: Parsed, context: Context
) -> Iterator[tuple[Place, Record]]:
    """However they are laid out. What is wrong with any is added to `parsed`, with its line."""
    decoder = json.JSONDecoder()
    line_end = "\n" if "\n" in text else "\r"
    at = _skip(text, 0)
    in_list = text.startswith("[", at)
    at, counted, line, report_at = at + in_list, 0, 1, 0
    while (at := _skip(text, at)) < len(text) and len(parsed.problems) < MAX_PROBLEMS:
        line, counted = line + text.count(line_end, counted, at), at
        if at >= report_at:
            context.progress(at / len(text))
            report_at = at + len(text) // 100
        if in_list and text[at] == "]":
            in_list, at = False, at + 1
            continue
        try:
            record, at = decoder.raw_decode(text, at)
            _check(record, text[counted:at])
        except BadRecordError as error:
            parsed.problems.append(error.at(Place(name, line)))
        except (RecursionError, ValueError) as error:
            reason = getattr(error, "msg", "too deep or too long").removesuffix(" at")
            if in_list and isinstance(error, json.JSONDecodeError):
                line += text.count(line_end, counted, error.pos)
            what = f"This is not valid JSON ({reason.removesuffix(' starting').lower()})."
            parsed.problems.append(Problem(Place(name, line), what, EXPORT_AGAIN))
            at = text.find(line_end, at)
            if in_list or at < 0 or not text.startswith("{", _skip(text, at)):
                return  # only in JSON Lines is it known where the next record starts
        else:
            yield Place(name, line), with_keys(record, str.strip)
    if in_list:
        what = "The JSON list is not closed."
        parsed.problems.append(Problem(Place(name, line), what, EXPORT_AGAIN))


def with_keys(record: Record, spelled: Callable[[str], str]) -> Record:
    keys = _respelled(spelled, *record)
    return record if keys is None else dict(zip(keys, record.values(), strict=True))


@lru_cache(maxsize=100)  # most records of a file have the same keys
def _respelled(spelled: Callable[[str], str], *keys: str) -> tuple[str, ...] | None:
    """None if they stay as they are."""
    new = tuple(map(spelled, keys))
    return None if new == keys else new


def from_first_record(head: str) -> str | None:
    """The start of a file without what stands before its JSON. None if it is no JSON."""
    start = _skip(head, 0)
    return head[start:] if _FIRST_KEY.match(head, start) else None


def _skip(text: str, at: int) -> int:
    match = _BETWEEN.match(text, at)
    return match.end() if match else at


def _check(record: object, written: str) -> None:
    if not isinstance(record, dict):
        raise BadRecordError(f"{excerpt(written)} is not a JSON object.", EXPORT_AGAIN)
    check_characters(record, written)


def check_characters(value: object, written: str) -> None:
    """JSON can spell half of a UTF-16 pair, which no file or database takes."""
    if _HALF_CHARACTER.search(written):
        try:
            json.dumps(value, ensure_ascii=False).encode()
        except UnicodeEncodeError:
            raise BadRecordError("It holds half of a character.", "Export it again.") from None


def json_in(cell: str) -> object:
    """None if the cell is no JSON."""
    try:
        value = json.loads(cell)
    except (ValueError, RecursionError):
        return None
    check_characters(value, cell)
    return value


def first_of(record: Mapping[str, Any], *keys: str) -> Any:
    for key in keys:
        if (value := record.get(key)) is not None:
            return value
    return None


def objects_in(record: Mapping[str, Any], key: str) -> list[Record]:
    """The list under the key, which may be absent."""
    items = record.get(key) or []
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        raise BadRecordError(f"“{key}” is not a list of objects.", "Export it again.")
    return items


def object_in(record: Mapping[str, Any], key: str) -> Record:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def predictor(record: Mapping[str, Any]) -> tuple[str | None, bool]:
    """The model that a record names as its author, and whether it had learned from the document."""
    return as_name(record.get(PREDICTED_BY)) or None, record.get(TRAINED_ON) is True


def id_field(documents: Iterable[tuple[Mapping[str, str], str]]) -> str | None:
    """Given each task's fields and text, the field that holds the team's own document ids.

    Where a document was cut into several tasks, its id names none of them.
    """
    documents = list(documents)
    names = {plain_heading(name): name for name in (documents[0][0] if documents else ())}
    for name in (names[heading] for heading in HEADINGS["document"] if heading in names):
        texts: dict[str, str] = {}
        if all(name in f and texts.setdefault(f[name], text) == text for f, text in documents):
            return name
    return None


def json_object(file: SourceFile, parsed: Parsed, context: Context) -> Record:
    """For a file that is one object, and of no use if any of it is damaged."""
    records = [record for _, record in json_records(file, parsed, context)]
    if parsed.problems:
        raise SourceError(parsed.problems[0])
    if len(records) != 1:
        raise refusal(file.place(), "The file is not one JSON object.")
    return records[0]
