"""Numbers, names and JSON from files that may hold anything in their place."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from doubleread.errors import Place, Problem, SourceError
from doubleread.formats.decoding import BOM, decode
from doubleread.formats.parsed import BadRecordError, Notice, Parsed, clean_name, excerpt
from doubleread.formats.sources import SourceFile

EXPORT_AGAIN = "Check that the file was not cut short or edited, and export it again."
JsonObject = dict[str, Any]
_WHOLE_NUMBER = re.compile(r"\s*(-?[0-9]{1,12})(\.0+)?\s*")
_EXTENSIONS = re.compile(r"(?<=.)(\.(txt|xml|xmi|json|tsv|conll|iob|bio|knowtator))+$", re.I)


@contextmanager
def record(parsed: Parsed, place: Place) -> Iterator[None]:
    """Notes a bad record as a problem at this place, so that reading goes on with the next."""
    try:
        yield
    except BadRecordError as error:
        parsed.problems.append(error.at(place))


def refusal(place: Place, what: str, remedy: str = EXPORT_AGAIN) -> SourceError:
    return SourceError(Problem(place, what, remedy))


def offset(value: object) -> int:
    if match := _WHOLE_NUMBER.fullmatch(scalar(value)):
        return int(match[1])
    shown = excerpt(scalar(value))
    raise BadRecordError(f"An offset is {shown}, which is not a whole number.", EXPORT_AGAIN)


def document_id(file_name: str) -> str:
    """Without the extensions that tools pile up, so that note.txt.xml meets brat's note.txt."""
    return clean_name(_EXTENSIONS.sub("", file_name)) or file_name


def json_value(file: SourceFile, notices: list[Notice]) -> object:
    text = decode(file, notices).lstrip(BOM).rstrip("\x1a")
    try:
        found = json.loads(text)
        if "\\ud" in text or "\\uD" in text:
            json.dumps(found, ensure_ascii=False).encode()
    except json.JSONDecodeError as error:
        what = f"The JSON is damaged here ({error.msg.removesuffix(' at')})."
        raise refusal(file.place(error.lineno), what) from None
    except UnicodeEncodeError:
        raise refusal(file.place(), "The file holds half of a character.") from None
    except (RecursionError, ValueError):
        raise refusal(file.place(), "The file is not JSON that can be read.") from None
    return found


def json_object(file: SourceFile, notices: list[Notice]) -> JsonObject:
    found = json_value(file, notices)
    if not isinstance(found, dict):
        raise refusal(file.place(), "The file is not a JSON object.")
    return found


def objects(holder: JsonObject, key: str) -> list[JsonObject]:
    found = holder.get(key) or []
    if not isinstance(found, list) or not all(isinstance(one, dict) for one in found):
        raise BadRecordError(f"“{key}” is not a list of objects.", EXPORT_AGAIN)
    return found


def scalar(value: object) -> str:
    """A string, number or truth value as XML would spell it; anything else is empty."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else ""
