"""Spans made longer or shorter, with words and not punctuation at their new edges."""

import re
from collections.abc import Sequence

from doubleread.corpus.model import Fragment, Span, united
from doubleread.values import replace

_WORD = re.compile(r"[^\W_]")
_BETWEEN = " \t\r\n\u00a0,;:.-\u2010\u2011\u2013/"


def has_words(text: str, start: int, end: int) -> bool:
    return _WORD.search(text, start, end) is not None


def covers(span: Span, start: int, end: int) -> bool:
    return any(first <= start and end <= last for first, last in span.fragments)


def is_just(span: Span, start: int, end: int, text: str) -> bool:
    """Whether it holds these words and no others."""
    return covers(span, start, end) and not (
        has_words(text, span.start, start) or has_words(text, end, span.end)
    )


def trimmed(piece: Fragment, text: str) -> Fragment:
    start, end = piece
    words = text[start:end]
    return end - len(words.lstrip(_BETWEEN)), start + len(words.rstrip(_BETWEEN))


def joined(spans: Sequence[Span], piece: Fragment, concept: str) -> tuple[Span] | None:
    """One span of these and the piece. None if their attributes differ: a person must choose."""
    attributes = {span.attributes for span in spans} - {()}
    if len(attributes) > 1:
        return None
    fragments = united([piece, *(fragment for span in spans for fragment in span.fragments)])
    return (Span(fragments, concept, next(iter(attributes), ())),)


def cut(span: Span, piece: Fragment, text: str) -> tuple[Span, ...]:
    """What is left before the piece, and what is left after it."""
    start, end = piece
    before = [(s, e if e < start else trimmed((s, start), text)[1]) for s, e in span.fragments]
    after = [(s if s > end else trimmed((end, e), text)[0], e) for s, e in span.fragments]
    sides = (
        tuple((s, e) for s, e in before if s < start and has_words(text, s, e)),
        tuple((s, e) for s, e in after if e > end and has_words(text, s, e)),
    )
    return tuple(replace(span, fragments=fragments) for fragments in sides if fragments)
