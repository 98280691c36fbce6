"""Moving spans' boundaries to those of a lexicon's matches."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from doubleread.corpus.labelling import LABEL, STATUS, TIME
from doubleread.corpus.model import Span, SpanIndex, distinct_mentions, shared_length
from doubleread.values import replace

NO_MATCH = "no term of the lexicon is there"
NO_VALUE = "it holds none of the measurement’s values"
OTHER_ATTRIBUTES = "the lexicon gives those words other attributes"
# A person's word on these overrides the lexicon's.
_JUDGED = (LABEL, TIME, STATUS)
_IN_A_DATE = re.compile(r"(?<=\d/)|\d+/\d")


@dataclass(frozen=True)
class Snapped:
    spans: tuple[Span, ...]  # one for each match that a span was moved to
    missed: tuple[tuple[Span, str], ...]  # each with the reason
    moved: int  # spans whose boundaries changed
    became: Mapping[Span, Span]  # of each bare span that found a match


def snap(text: str, spans: Iterable[Span], candidates: Sequence[Span]) -> Snapped:
    """Move each span to the candidate of its concept that it overlaps most.

    It keeps its attributes and note, and gains the candidate's attributes. Spans that land on one
    candidate become one. A measurement is the first value that the span holds.
    """
    landed, missed, moved = {}, [], 0
    index = SpanIndex(candidates)
    for span in spans:
        touched = [near for near in index.touching(span.fragments) if near.concept == span.concept]
        valued = [candidate for candidate in touched if is_at(candidate, span)]
        fitting = [candidate for candidate in valued if _agree(candidate, span)]
        if not fitting:
            reason = OTHER_ATTRIBUTES if valued else NO_VALUE if touched else NO_MATCH
            missed.append((span, reason))
            continue
        best = min(fitting, key=lambda candidate: _misfit(text, candidate, span))
        moved += best.fragments != span.fragments
        landed[span] = _landed(span, best)
    joined = distinct_mentions(landed.values())
    became = {span.bare: joined[new.mention] for span, new in landed.items()}
    return Snapped(tuple(sorted(joined.values())), tuple(missed), moved, became)


def is_at(candidate: Span, span: Span) -> bool:
    """Whether the span touches the candidate or, if that is a measurement, its value."""
    return bool(shared_length(candidate.fragments[-1:], span.fragments))


def spans_at(candidate: Span, index: SpanIndex) -> list[Span]:
    """Those of its concept that it `is_at`."""
    touching = index.touching(candidate.fragments[-1:])
    return [span for span in touching if span.concept == candidate.concept]


def _agree(candidate: Span, span: Span) -> bool:
    """One value in common will do: a combination drug is marked once for each of its classes."""
    names = {name for name, _ in candidate.attributes}.difference(_JUDGED)
    given = {value.casefold() for name, value in span.attributes if name in names}
    offered = {value.casefold() for name, value in candidate.attributes if name in names}
    return not given or bool(given & offered)


def _misfit(text: str, candidate: Span, span: Span) -> tuple[int, ...]:
    differs = candidate.fragments != span.fragments
    if len(candidate.fragments) == 1:
        return differs, -shared_length(candidate.fragments, span.fragments), candidate.start
    start, end = candidate.fragments[-1]
    in_a_date = "/" not in text[start:end] and bool(_IN_A_DATE.match(text, start))
    return differs, in_a_date, start


def _landed(span: Span, candidate: Span) -> Span:
    judged = {name for name, _ in span.attributes}.intersection(_JUDGED)
    gained = [pair for pair in candidate.attributes if pair[0] not in judged]
    kept = [pair for pair in span.attributes if pair[0] not in dict(gained)]
    return replace(span, fragments=candidate.fragments, attributes=tuple(sorted([*kept, *gained])))
