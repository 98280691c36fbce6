"""Numbers, names and JSON from files that may hold anything in their place."""

import re
from collections.abc import Iterator
from contextlib import contextmanager

from doubleread.errors import Place, Problem, SourceError
from doubleread.formats.interface import Context
from doubleread.formats.parsed import BadRecordError, Parsed, clean_name, excerpt
from doubleread.formats.records import Record, json_records
from doubleread.formats.sources import SourceFile

EXPORT_AGAIN = "Check that the file was not cut short or edited, and export it again."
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


def json_object(file: SourceFile, parsed: Parsed, context: Context) -> Record:
    """For a file that is one object, and of no use if any of it is damaged."""
    found = [one for _, one in json_records(file, parsed, context)]
    if parsed.problems:
        raise SourceError(parsed.problems[0])
    if len(found) != 1:
        raise refusal(file.place(), "The file is not one JSON object.")
    return found[0]


def scalar(value: object) -> str:
    """A string, number or truth value as XML would spell it; anything else is empty."""
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float) else ""
