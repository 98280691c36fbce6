"""What a reader finds in a file, before any offset is checked."""

import unicodedata
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import groupby, islice
from pathlib import PurePosixPath
from typing import Literal

from msgspec import Struct

from doubleread.corpus.model import Answer, Attributes, Code, Fragments, Reading
from doubleread.errors import Place, Problem, SourceError
from doubleread.formats.losses import Loss, Reason

Unit = Literal["code points", "UTF-16 units", "UTF-8 bytes"]
# "unsure": the format cannot tell "read, nothing found" from "never opened".
Status = Literal["finished", "unsure", "unfinished", "rejected", "skipped", "unopened", "machine"]
UNTYPED = "related"  # for a relation or an argument that its file gives no type or role
EXPORT_AGAIN = "Check that the file was not cut short or edited, and export it again."


class RawSpan(Struct, frozen=True, gc=False):
    line: int
    fragments: Fragments
    concept: str
    quote: str | None = None
    attributes: Attributes = ()
    note: str = ""
    key: str = ""  # by which the file's relations and events name it


class RawQuote(Struct, frozen=True):
    """Words that are marked without offsets, and what the file says of where they stand."""

    line: int
    words: str
    concept: str
    attributes: Attributes = ()
    context: str = ""  # a passage that holds them
    before: str = ""
    after: str = ""
    occurrence: int = 0  # counted from 1
    start: int | None = None  # as a language model counted it


class RawRelation(Struct, frozen=True):
    """Its ends are the keys of spans, which the file may turn out to lack."""

    line: int
    source: str
    type: str
    target: str
    attributes: Attributes = ()


class RawEvent(Struct, frozen=True):
    line: int
    trigger: str
    arguments: tuple[tuple[str, str], ...]  # each a role and a span's key


class RawText(Struct, frozen=True):
    place: Place
    document: str
    text: str
    fields: Mapping[str, str] = {}


class RawReading(Struct, frozen=True):
    place: Place
    document: str
    spans: tuple[RawSpan, ...]
    text: str | None = None  # None where the text lies in another file
    coder: str | None = None  # only where the data names one
    fields: Mapping[str, str] = {}
    answers: tuple[Answer, ...] = ()
    status: Status = "finished"
    reference: bool = False  # curated or adjudicated, so not a coder's
    row_number: bool = False  # the id is only the tool's, so the document is known by its text
    rebuilt: bool = False  # the text is pieced together from tokens, and its spacing is a guess
    maybe_row_number: bool = False  # the id is a bare number, which may be only the tool's
    saved: float | None = None  # where a tool logs every answer, the coder's latest one counts
    task: str = ""  # a coder's answers to different tasks on one text add up
    created: str = ""  # when an account that is only a number first saved it
    relations: tuple[RawRelation, ...] = ()
    events: tuple[RawEvent, ...] = ()
    codes: tuple[Code, ...] = ()
    questions: tuple[str, ...] = ()  # of a sheet, whose row says nothing of others, or of spans
    quotes: tuple[RawQuote, ...] = ()
    model: bool = False  # the file shows that these are predictions
    trained_on: bool = False

    @property
    def labels(self) -> tuple[str, ...]:
        return Reading(answers=self.answers).labels

    @property
    def annotations(self) -> int:
        links = len(self.relations) + len(self.events)
        return len(self.spans) + len(self.quotes) + len(self.answers) + links


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    role: str  # empty if it is left out
    example: str


class Notice(Struct, frozen=True):
    """Something that was assumed or repaired."""

    place: Place
    what: str
    grave: bool = False  # a likely mistake, which the user should see first


@dataclass(frozen=True)
class Tagging:
    """How a format's tags, or layers, and their features make concepts."""

    kept_as: str | None = "tag"  # the attribute that holds a tag which gave way to a feature
    usual: str | None = None  # the feature that the format means for the concept
    layered: bool = False  # a layer is seldom itself the concept, while a tag mostly is
    tagsets: Mapping[str, Collection[str]] = field(default_factory=dict)  # the features with one


@dataclass
class Parsed:
    """One file's content, which its reader fills in.

    Each annotation in the file is in a reading, or else is among the losses.
    """

    origin: PurePosixPath  # the file or folder that stands for a coder if the data names none
    readings: list[RawReading] = field(default_factory=list)
    texts: list[RawText] = field(default_factory=list)
    concepts: list[str] = field(default_factory=list)  # declared, whether used or not
    columns: list[Column] = field(default_factory=list)  # of a table, for the user to correct
    losses: list[Loss] = field(default_factory=list)
    notices: list[Notice] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    format: str = ""  # its name, which detection fills in
    unit: Unit = "code points"  # what the format says that offsets count
    hand_made: bool = False  # offsets may start at 1 or include the end
    split_at_line_breaks: bool = False  # one selection over several lines is stored in pieces
    named_for_member: bool = False  # the tool exports a zip with a file for each of its users
    only_spans: bool = False  # it has no trace of a coder who read a document and marked nothing
    user_key: str = ""  # the key that was taken for the coder, though it may name an author
    has_both: bool = False  # people's work and predictions, which are read only on request
    tagging: Tagging | None = None  # in formats whose spans have a tag and features

    def leave_out(
        self, reason: Reason, place: Place, count: int = 1, coder: str | None = None
    ) -> None:
        if count:
            self.losses.append(Loss(reason, place, count, coder))


class BadRecordError(Exception):
    """A line or row that cannot be read. Its reader adds the place and goes on to the next."""

    def __init__(self, what: str, remedy: str) -> None:
        self.what, self.remedy = what, remedy

    def at(self, place: Place, document: str = "") -> Problem:
        about = f" It is a row of document {excerpt(document)}." if document else ""
        return Problem(place, self.what + about, self.remedy)


@contextmanager
def trying(parsed: Parsed, place: Place, document: str = "") -> Iterator[None]:
    """Notes a bad record as a problem at this place, so that reading goes on with the next."""
    try:
        yield
    except BadRecordError as error:
        parsed.problems.append(error.at(place, document))


def clean_name(name: str) -> str:
    """Ids, coders and concepts are the same whatever their padding or Unicode spelling."""
    return unicodedata.normalize("NFC", name).strip()


def excerpt(text: str, limit: int = 60) -> str:
    flat = " ".join(text[: 2 * limit].split())
    return f"“{flat[:limit]}…”" if len(flat) > limit else f"“{flat}”"


def summarise(notices: Iterable[Notice]) -> list[str]:
    """One sentence for each kind of notice, with its count and its first places."""
    places: dict[str, list[Place]] = {}
    for notice in notices:
        places.setdefault(notice.what, []).append(notice.place)
    sentences = []
    for what, occurrences in places.items():
        distinct = dict.fromkeys(occurrences)
        by_file = groupby(islice(distinct, 3), key=lambda place: place.file)
        listed = "; ".join(_in_one_file(list(together)) for _, together in by_file)
        count = f"{len(occurrences):,} times: " if len(occurrences) > 1 else ""
        sentences.append(f"{what} ({count}{listed}{'; …' if len(distinct) > 3 else ''})")
    return sentences


def _in_one_file(places: list[Place]) -> str:
    lines, last = [str(place.line) for place in places if place.line], places[-1]
    return f"{last.file}, {last.counts}s {', '.join(lines)}" if len(lines) > 1 else str(last)


def refusal(place: Place, what: str, remedy: str = EXPORT_AGAIN) -> SourceError:
    return SourceError(Problem(place, what, remedy))
