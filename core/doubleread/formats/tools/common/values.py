"""Numbers, names and JSON from files that may hold anything in their place."""

import re

from doubleread.errors import Place, Problem, SourceError
from doubleread.formats.interface import Context
from doubleread.formats.parsed import EXPORT_AGAIN, Parsed, clean_name
from doubleread.formats.records import Record, json_records
from doubleread.formats.sources import SourceFile

# GATE numbers the files that it loads, as in note.txt_0002A, and differently each time.
_EXTENSIONS = re.compile(
    r"(?<=.)(\.(txt|xml|xmi|json|tsv|conll|iob|bio|knowtator)(_0[0-9A-F]{4})?)+$", re.I
)


def refusal(place: Place, what: str, remedy: str = EXPORT_AGAIN) -> SourceError:
    return SourceError(Problem(place, what, remedy))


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
