"""What a reader finds in a file, before any offset is checked."""

import unicodedata
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import PurePosixPath
from typing import Literal

from doubleread.corpus.model import Attributes, Fragments
from doubleread.errors import Place, Problem

Unit = Literal["code points", "UTF-16 units", "UTF-8 bytes"]
# "unsure": the format cannot tell "read, nothing found" from "never opened".
Status = Literal["finished", "unsure", "unfinished", "rejected", "skipped", "unopened", "machine"]
EXPORT_AGAIN = "Check that the file was not cut short or edited, and export it again."
RELATIONS = "Relations and links are left out: only spans are compared."
ONLY_MARKED = (
    "The file lists spans, not who read what, so a coder counts as reading only the documents that "
    "they marked. If every coder read every document, say so (--all-read)."
)


@dataclass(frozen=True, slots=True)
class RawSpan:
    line: int
    fragments: Fragments
    concept: str
    quote: str | None = None
    attributes: Attributes = ()
    note: str = ""


@dataclass(frozen=True, slots=True)
class RawText:
    place: Place
    document: str
    text: str
    fields: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class RawReading:
    place: Place
    document: str
    spans: tuple[RawSpan, ...]
    text: str | None = None  # None where the text lies in another file
    coder: str | None = None  # only where the data names one
    fields: Mapping[str, str] = field(default_factory=dict)
    labels: tuple[str, ...] = ()
    status: Status = "finished"
    reference: bool = False  # curated or adjudicated, so not a coder's
    row_number: bool = False  # the id is only the tool's, so the document is known by its text
    rebuilt: bool = False  # the text is pieced together from tokens, and its spacing is a guess
    maybe_row_number: bool = False  # the id is a bare number, which may be only the tool's
    saved: float | None = None  # where a tool logs every answer, the coder's latest one counts
    created: str = ""  # when an account that is only a number first saved it


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    role: str  # empty if it is left out
    example: str


@dataclass(frozen=True, slots=True)
class Notice:
    """Something that was assumed, repaired or left out."""

    place: Place
    what: str


@dataclass
class Parsed:
    """One file's content, which its reader fills in."""

    origin: PurePosixPath  # the file or folder that stands for a coder if the data names none
    readings: list[RawReading] = field(default_factory=list)
    texts: list[RawText] = field(default_factory=list)
    concepts: list[str] = field(default_factory=list)  # declared, whether used or not
    columns: list[Column] = field(default_factory=list)  # of a table, for the user to correct
    notices: list[Notice] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    format: str = ""  # its name, which detection fills in
    unit: Unit = "code points"  # what the format says that offsets count
    hand_made: bool = False  # offsets may start at 1 or include the end
    split_at_line_breaks: bool = False  # one selection over several lines is stored in pieces
    named_for_member: bool = False  # the tool exports a zip with a file for each of its users


class BadRecordError(Exception):
    """A line or row that cannot be read. Its reader adds the place and goes on to the next."""

    def __init__(self, what: str, remedy: str) -> None:
        self.what, self.remedy = what, remedy

    def at(self, place: Place) -> Problem:
        return Problem(place, self.what, self.remedy)


@contextmanager
def trying(parsed: Parsed, place: Place) -> Iterator[None]:
    """Notes a bad record as a problem at this place, so that reading goes on with the next."""
    try:
        yield
    except BadRecordError as error:
        parsed.problems.append(error.at(place))


def clean_name(name: str) -> str:
    """Ids, coders and concepts are the same whatever their padding or Unicode spelling."""
    return unicodedata.normalize("NFC", name).strip()


def excerpt(text: str, limit: int = 60) -> str:
    flat = " ".join(text[: 2 * limit].split())
    return f"“{flat[:limit]}…”" if len(flat) > limit else f"“{flat}”"


def summarise(notices: Iterable[Notice]) -> list[str]:
    """One sentence for each kind of notice, with its count and its first places."""
    places: dict[str, dict[Place, None]] = {}
    for notice in notices:
        places.setdefault(notice.what, {})[notice.place] = None
    sentences = []
    for what, found in places.items():
        by_file = groupby(islice(found, 3), key=lambda place: place.file)
        listed = "; ".join(_in_one_file(list(together)) for _, together in by_file)
        more = f"; and {len(found) - 3:,} more" if len(found) > 3 else ""
        sentences.append(f"{what} ({listed}{more})")
    return sentences


def _in_one_file(places: list[Place]) -> str:
    lines = [str(place.line) for place in places if place.line]
    return f"{places[0].file}, lines {', '.join(lines)}" if len(lines) > 1 else str(places[-1])
