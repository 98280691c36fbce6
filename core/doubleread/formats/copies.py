"""What was loaded from the sources, checked but not yet set against the project."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec import Struct

from doubleread.corpus.model import Document, Reading, Span
from doubleread.errors import Place, Problem
from doubleread.formats.losses import Loss
from doubleread.formats.parsed import Column, Notice, Status
from doubleread.formats.questions import Interview


class WrongSpan(Struct, frozen=True):
    concept: str
    place: Place
    what: str
    at_offsets: Span | None  # None if they mark nothing


class Copy(Struct, frozen=True):
    """One file's copy of a document, with the reading that came with it, if any.

    The fields from `status` to `created` are those of RawReading.
    """

    place: Place
    document: Document
    reading: Reading | None = None
    status: Status = "unopened"
    row_number: bool = False
    maybe_row_number: bool = False
    rebuilt: bool = False
    saved: float | None = None
    task: str = ""
    created: str = ""
    wrong: tuple[WrongSpan, ...] = ()  # these are not in the reading
    questions: tuple[str, ...] = ()  # as in RawReading
    quotes: int = 0  # which had no offsets, and are now spans or `unplaced`

    @property
    def annotations(self) -> int:
        return len(self.wrong) + (self.reading.annotations if self.reading else 0)


def annotations_in(copies: Iterable[Copy]) -> int:
    return sum(copy.annotations for copy in copies)


@dataclass(frozen=True)
class Part:
    """The work of one coder in one file or folder. The user may rename the coder."""

    origin: str
    coder: str
    copies: tuple[Copy, ...]
    reference: bool
    only_spans: bool  # as in Parsed, and none of this coder's records is empty
    found: int  # annotations, as the readers gave them
    losses: tuple[Loss, ...]
    model: bool = False


@dataclass(frozen=True)
class Loaded:
    sources: tuple[str, ...]
    formats: tuple[str, ...]  # the names of those in which readings were found
    parts: tuple[Part, ...]
    unread: tuple[Copy, ...]  # texts that came without anyone's work
    losses: tuple[Loss, ...]  # of annotations that belong to no part
    concepts: tuple[str, ...]
    columns: tuple[Column, ...]
    notices: tuple[Notice, ...]
    problems: tuple[Problem, ...]  # with any, there are no parts
    interview: Interview  # nor is there a plan while one of its questions is open
    has_both: bool = False  # as in Parsed
