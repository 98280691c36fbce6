"""Spans made fit for formats that hold less than a span does. Each change is counted."""

import re
import unicodedata
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise
from typing import NamedTuple

import regex

from doubleread.corpus.model import Fragment, Reading, Span, SpanChange
from doubleread.corpus.tokens import tokenize
from doubleread.formats.tools.common.concepts import NOTE
from doubleread.formats.written import ATTRIBUTES_DROPPED, Written
from doubleread.values import replace

_VISIBLE = regex.compile(r"[^\s\x1c-\x1f]\p{M}*")
_TRIMMED = re.compile(r"\S(?:.*\S)?", re.S)
_BARE_EVENTS = "events without arguments, whose triggers are written"
_IN_FRAGMENTS = "discontinuous spans, written as a span for each fragment"
_END_LEFT_OUT = "relations and events of a span that is left out"
ANSWERS_WITHOUT_TEXT = "answers and labels of documents without text"
NAMES_DROPPED = "names of codes dropped"
RENAMED_ATTRIBUTES = "attributes renamed"
RENAMED_CONCEPTS = "spans whose concept is renamed"


def visible(reading: Reading, text: str, written: Written) -> Reading:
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
    written.spans_left_out["spans of white space alone"] += altered.count(None)
    written.changes["spans trimmed of white space"] += len(altered) - altered.count(None)
    return following(reading, trimmed, written)


def following(reading: Reading, change: SpanChange, written: Written) -> Reading:
    """Counts the relations and events that go with a span. The caller counts the spans."""
    after = reading.following(change)
    links = len(reading.relations) + len(reading.events)
    written.others_left_out[_END_LEFT_OUT] += links - len(after.relations) - len(after.events)
    written.changes["arguments of events dropped with their span"] += sum(
        change(span) is None
        for event in reading.events
        if change(event.trigger)
        for _, span in event.arguments
    )
    return after


def continuous(spans: Iterable[Span], changes: Counter[str]) -> list[Span]:
    single = []
    for span in spans:
        changes[_IN_FRAGMENTS] += len(span.fragments) > 1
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
    pieces: Sequence[Span], reading: Reading, written: Written
) -> list[tuple[int, str, int]]:
    """For formats whose only link is a bare relation. An end is a place among the `pieces`.

    Those are what `continuous` made of the reading's spans. A span's first has its links.
    """
    links = list(reading.relations)
    for event in reading.events:
        links += event.links
        written.others_left_out[_BARE_EVENTS] += not event.arguments
        written.changes["events, written as a relation for each argument"] += bool(event.arguments)
    written.changes["attributes of relations dropped"] += sum(len(r.attributes) for r in links)
    places = {piece.bare: i for i, piece in enumerate(pieces)} if links else {}

    def place(span: Span) -> int:
        return places[replace(span, fragments=span.fragments[:1])]

    return [(place(link.source), link.type, place(link.target)) for link in links]


def count_names_of_codes(reading: Reading, changes: Counter[str]) -> None:
    changes[NAMES_DROPPED] += sum(bool(code.name) for code in reading.codes)


def count_bare(
    spans: Iterable[Span], changes: Counter[str], spelled: Callable[[str], str] = str
) -> None:
    """What spans lose in a format that holds only their place and a spelling of their concept."""
    for span in spans:
        changes[RENAMED_CONCEPTS] += spelled(span.concept) != span.concept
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


def covered(starts: Sequence[int], span: Span) -> Sequence[int]:
    """Given the starts of all tokens, those in a continuous span."""
    return starts[bisect_left(starts, span.start) : bisect_left(starts, span.end)]


def iob_tags(tokens: Sequence[Fragment], spans: Iterable[Span]) -> dict[int, str]:
    """By each token's start. The spans are continuous, and none overlaps another."""
    starts = [start for start, _ in tokens]
    tags = dict.fromkeys(starts, "O")
    for span in spans:
        for i, start in enumerate(covered(starts, span)):
            tags[start] = f"{'I' if i else 'B'}-{span.concept}"
    return tags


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
