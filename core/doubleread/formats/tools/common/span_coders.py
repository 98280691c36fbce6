"""Whose reading it is, in formats that name the coder span by span or set by set."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from doubleread.corpus.model import Answer
from doubleread.errors import SourceError
from doubleread.formats.interface import Context
from doubleread.formats.parsed import (
    Notice,
    Parsed,
    RawEvent,
    RawReading,
    RawRelation,
    RawSpan,
    RawText,
)
from doubleread.formats.sources import SourceFile
from doubleread.values import replace

CURATED = "curated"


def names_by_folder(
    context: Context, suffix: str, names_in: Callable[[SourceFile], Iterable[str]]
) -> dict[PurePosixPath, set[str]]:
    names: dict[PurePosixPath, set[str]] = defaultdict(set)
    for file in context.files.values():
        if file.path.name.lower().endswith(suffix):
            with suppress(SourceError):  # it is reported when its own turn comes
                names[file.path.parent] |= set(names_in(file))
    return dict(names)


def with_spans(blank: RawReading, spans: Iterable[RawSpan]) -> RawReading:
    """For formats without a status: only a mark shows that the document was opened."""
    marked = tuple(spans)
    return replace(blank, spans=marked, status="finished" if marked or blank.answers else "unsure")


@dataclass
class Marks:
    """What one coder gave in one document."""

    spans: list[RawSpan] = field(default_factory=list)
    answers: list[Answer] = field(default_factory=list)
    relations: list[RawRelation] = field(default_factory=list)
    events: list[RawEvent] = field(default_factory=list)

    def on(self, blank: RawReading) -> RawReading:
        answers, relations = (*blank.answers, *self.answers), tuple(self.relations)
        blank = replace(blank, answers=answers, relations=relations, events=tuple(self.events))
        return with_spans(blank, self.spans)


MarksByCoder = Mapping[str | None, Marks]  # None where no name is given


def readings_by_coder(blank: RawReading, marks: MarksByCoder) -> list[RawReading]:
    return [own.on(replace(blank, coder=coder)) for coder, own in marks.items()]


def note_named_by_span(parsed: Parsed) -> None:
    parsed.only_spans = len({reading.coder for reading in parsed.readings}) > 1


def add_unmarked(parsed: Parsed, blank: RawReading, names_nearby: set[str]) -> None:
    """A document without marks names no coder, so it goes to the only one around."""
    if len(names_nearby) <= 1:
        coder = min(names_nearby, default=None)
        parsed.readings.append(with_spans(replace(blank, coder=coder), ()))
    else:
        add_unread(parsed, blank)


def add_unread(parsed: Parsed, blank: RawReading) -> None:
    what = "A document without marks does not say which coder read it, so it is nobody's reading."
    parsed.notices.append(Notice(blank.place, what))
    if blank.text is not None:
        parsed.texts.append(RawText(blank.place, blank.document, blank.text, blank.fields))
