"""Spans made fit for formats that hold less than a span does. Each change is counted."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from doubleread.corpus.model import Fragment, Reading, Span, SpanChange
from doubleread.corpus.tokens import tokenize
from doubleread.formats.tools.common.concepts import NOTE
from doubleread.formats.written import ATTRIBUTES_DROPPED
from doubleread.values import replace

_VISIBLE = regex.compile(r"[^\s\x1c-\x1f]\p{M}*")
_TRIMMED = re.compile(r"\S(?:.*\S)?", re.S)
END_LEFT_OUT = "relations and events of a span that is left out"
NAMES_DROPPED = "names of codes dropped"
RENAMED_ATTRIBUTES = "attributes renamed"
RENAMED_CONCEPTS = "spans whose concept is renamed"


def visible(
    reading: Reading,
    text: str,
    changes: Counter[str],
    spans_left_out: Counter[str],
    others_left_out: Counter[str],
) -> Reading:
    """For formats that cannot mark white space: no span has any at a fragment's edge."""

    def trimmed(span: Span) -> Span | None:
        matches = (_TRIMMED.search(text, start, end) for start, end in span.fragments)
        fragments = tuple(match.span() for match in matches if match)
        if fragments == span.fragments:
            return span
        return replace(span, fragments=fragments) if fragments else None

    altered = [after for span in reading.spans if (after := trimmed(span)) is not span]
    if not altered:
        return reading
    spans_left_out["spans of white space alone"] += altered.count(None)
    changes["spans trimmed of white space"] += len(altered) - altered.count(None)
    return following(reading, trimmed, changes, others_left_out)


def following(
    reading: Reading, change: SpanChange, changes: Counter[str], others_left_out: Counter[str]
) -> Reading:
    """Counts the relations and events that go with a span. The caller counts the spans."""
    after = reading.following(change)
    links = len(reading.relations) + len(reading.events)
    others_left_out[END_LEFT_OUT] += links - len(after.relations) - len(after.events)
    changes["arguments of events dropped with their span"] += sum(
        change(span) is None
        for event in reading.events
        if change(event.trigger)
        for _, span in event.arguments
    )
    return after


def continuous(spans: Iterable[Span], changes: Counter[str]) -> list[Span]:
    single = []
    for span in spans:
        changes["discontinuous spans, written as a span for each fragment"] += (
            len(span.fragments) > 1
        )
        single += [replace(span, fragments=(fragment,)) for fragment in span.fragments]
    return sorted(single)


def without_overlaps(spans: Sequence[Span]) -> list[Span]:
    """Of spans that overlap, the one that starts first stays, and of those the longest.

    A span stays or goes with all its fragments, and another may lie in the gap between them.
    """
    kept: list[Span] = []
    taken: set[int] = set()
    for span in sorted(spans, key=lambda span: (span.start, -span.end)):
        characters = [at for start, end in span.fragments for at in range(start, end)]
        if taken.isdisjoint(characters):
            kept.append(span)
            taken.update(characters)
    return kept


def relations_among(
    pieces: Sequence[Span], reading: Reading, changes: Counter[str], others_left_out: Counter[str]
) -> list[tuple[int, str, int]]:
    """For formats whose only link is a bare relation. An end is a place among the `pieces`.

    Those are what `continuous` made of the reading's spans. A span's first has its links.
    """
    links = list(reading.relations)
    for event in reading.events:
        links += event.links
        others_left_out[
            "events without arguments, whose triggers are written"
        ] += not event.arguments
        changes["events, written as a relation for each argument"] += bool(event.arguments)
    changes["attributes of relations dropped"] += sum(len(link.attributes) for link in links)
    places = {piece.bare: i for i, piece in enumerate(pieces)} if links else {}

    def place(span: Span) -> int:
        return places[replace(span, fragments=span.fragments[:1])]

    return [(place(link.source), link.type, place(link.target)) for link in links]


def count_names_of_codes(reading: Reading, changes: Counter[str]) -> None:
    changes[NAMES_DROPPED] += sum(bool(code.name) for code in reading.codes)


def count_bare(spans: Iterable[Span], concepts: Mapping[str, str], changes: Counter[str]) -> None:
    """What spans lose in a format that holds only their place and a spelling of their concept."""
    for span in spans:
        changes[RENAMED_CONCEPTS] += concepts[span.concept] != span.concept
        changes[ATTRIBUTES_DROPPED] += len(span.attributes)
        changes["notes dropped"] += bool(span.note)


def without_accents(name: str) -> str:
    return regex.sub(r"\p{M}", "", unicodedata.normalize("NFKD", name)) or name


def features_of(span: Span, changes: Counter[str], reserved: Iterable[str] = ()) -> dict[str, str]:
    """The attributes and the note, with one value for each name."""
    values = defaultdict(list)
    for name, value in span.attributes:
        taken = name == NOTE or name in reserved
        changes[RENAMED_ATTRIBUTES] += taken
        values[f"{name}_" if taken else name].append(value)
    changes["attributes of several values, joined by “; ”"] += sum(
        len(several) > 1 for several in values.values()
    )
    features = {name: "; ".join(several) for name, several in values.items()}
    return features | ({NOTE: span.note} if span.note else {})


def token_lines(text: str, spans: Sequence[Span]) -> list[list[Fragment]]:
    """Words and punctuation marks, line by line, and cut wherever a span starts or ends."""
    words = tokenize(text)
    word_ends = dict(zip(words.starts, words.ends, strict=True))
    edges = {edge for span in spans for fragment in span.fragments for edge in fragment}
    lines: list[list[Fragment]] = []
    reached = 0
    while match := _VISIBLE.search(text, reached):
        start = match.start()
        if not lines or {"\n", "\r"} & set(text[reached:start]):
            lines.append([])
        reached = word_ends.get(start, match.end())
        cuts = [at for at in range(start + 1, reached) if at in edges]
        lines[-1] += pairwise([start, *cuts, reached])
    return lines


class SpacedToken(NamedTuple):
    start: int
    end: int
    has_space: bool  # one plain space follows it


def spaced_tokens(text: str, spans: Sequence[Span]) -> list[SpacedToken]:
    """The same as spaCy holds a text: any white space but one space after a token is a token."""
    tokens, reached = [], 0
    for start, end in (token for line in token_lines(text, spans) for token in line):
        if start > reached:
            tokens.append(SpacedToken(reached, start, False))
        tokens.append(SpacedToken(start, end, has_space := text.startswith(" ", end)))
        reached = end + has_space
    return tokens + [SpacedToken(reached, len(text), False)] * (reached < len(text))
