"""Whose reading it is, in formats that name the coder span by span or set by set."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath
from typing import TypeVar
from weakref import WeakKeyDictionary

from doubleread.errors import SourceError
from doubleread.formats.interface import Context
from doubleread.formats.parsed import Notice, Parsed, RawReading, RawSpan, RawText
from doubleread.formats.sources import SourceFile

CURATED = "curated"
SpansByCoder = Mapping[str | None, Sequence[RawSpan]]  # None where no name is given
_Survey = TypeVar("_Survey")


def once_per_source(survey: Callable[[Context], _Survey]) -> Callable[[Context], _Survey]:
    """For what takes a look at all files: each of thousands of them will ask for it.

    The answer is forgotten along with the source's first file, so it must not hold any file.
    """
    known: WeakKeyDictionary[object, tuple[int, _Survey]] = WeakKeyDictionary()

    def remembered(context: Context) -> _Survey:
        if not context.files:
            return survey(context)
        first = next(iter(context.files.values())).read
        if first not in known or known[first][0] != id(context.files):
            known[first] = id(context.files), survey(context)
        return known[first][1]

    return remembered


def names_by_folder(
    context: Context, suffix: str, names_in: Callable[[SourceFile], Iterable[str]]
) -> dict[PurePosixPath, set[str]]:
    names: dict[PurePosixPath, set[str]] = defaultdict(set)
    for file in context.files.values():
        try:
            if file.path.name.lower().endswith(suffix):
                names[file.path.parent] |= set(names_in(file))
        except SourceError:
            continue  # it is reported when its own turn comes
    return dict(names)


def with_spans(blank: RawReading, spans: Iterable[RawSpan]) -> RawReading:
    """For formats without a status: only a mark shows that the document was opened."""
    marked = tuple(spans)
    return replace(blank, spans=marked, status="finished" if marked or blank.answers else "unsure")


def readings_by_coder(blank: RawReading, spans: SpansByCoder) -> list[RawReading]:
    return [with_spans(replace(blank, coder=coder), marked) for coder, marked in spans.items()]


def note_named_by_span(parsed: Parsed, readings: Sequence[RawReading]) -> None:
    parsed.only_spans = len({reading.coder for reading in readings}) > 1


def add_unmarked(parsed: Parsed, blank: RawReading, names_nearby: set[str]) -> None:
    """A document without marks names no coder, so it goes to the only one around."""
    if len(names_nearby) <= 1:
        parsed.readings.append(
            with_spans(replace(blank, coder=min(names_nearby, default=None)), ())
        )
    else:
        add_unread(parsed, blank)


def add_unread(parsed: Parsed, blank: RawReading) -> None:
    what = "A document without marks does not say which coder read it, so it is nobody's reading."
    parsed.notices.append(Notice(blank.place, what))
    if blank.text is not None:
        parsed.texts.append(RawText(blank.place, blank.document, blank.text, blank.fields))
