"""What a reviewer can choose at a dispute, and what is the same about repeated ones."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace

from doubleread.corpus.model import Fragment, Span, distinct_mentions, united
from doubleread.disputes import Dispute
from doubleread.errors import DoublereadError


@dataclass(frozen=True)
class Version:
    """One of a dispute's rival readings, with all who hold it."""

    spans: tuple[Span, ...]
    coders: tuple[str, ...]
    notes: tuple[str, ...]


def as_result(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Each mention once, in order. A coder's note is about their own work, and stays with it."""
    in_order = (span for _, span in sorted(distinct_mentions(spans).items()))
    return tuple(replace(span, note="") if span.note else span for span in in_order)


def versions_of(dispute: Dispute, dispute_id: str) -> list[Version]:
    """Shuffled by their content alone, so that the order tells nothing about the coders."""
    holders: dict[tuple[Span, ...], list[str]] = {}
    for coder, spans in dispute.options.items():
        if spans:
            holders.setdefault(as_result(spans), []).append(coder)
    versions = [
        Version(
            spans,
            tuple(coders),
            tuple(sorted({s.note for coder in coders for s in dispute.options[coder]} - {""})),
        )
        for spans, coders in holders.items()
    ]
    return sorted(versions, key=lambda version: _digest(dispute_id, version.spans))


def extent_of(dispute: Dispute) -> Fragment:
    spans = dispute.spans
    return spans[0].start, max(span.end for span in spans)


def group_key(dispute: Dispute, text: str) -> int:
    """Equal for disputes over the same words with the same options, whoever holds which."""
    start, end = extent_of(dispute)
    options = {shifted(spans, -start) for spans in dispute.options.values()}
    return _digest(text[start:end].lower(), sorted(options))


def phrase_key(span: Span, text: str) -> int:
    return _digest(" ".join(span.text_in(text).lower().split()))


def shifted(spans: Iterable[Span], by: int) -> tuple[Span, ...]:
    return tuple(
        Span(tuple((s + by, e + by) for s, e in span.fragments), span.concept, span.attributes)
        for span in spans
    )


def checked(span: Span, text: str, concepts: Iterable[str]) -> Span:
    """A span that a reviewer drew, trimmed as coders' spans are."""
    if span.concept not in concepts:
        known = ", ".join(sorted(concepts))
        raise DoublereadError(f"There is no concept “{span.concept}”. Choose from: {known}.")
    if span.end > len(text):
        raise DoublereadError(f"The span ends at {span.end}, after the text ({len(text)}).")
    pieces = ((start, text[start:end]) for start, end in united(span.fragments))
    fragments = tuple(
        (start + len(piece) - len(piece.lstrip()), start + len(piece.rstrip()))
        for start, piece in pieces
        if piece.strip()
    )
    if not fragments:
        raise DoublereadError("The span holds nothing but white space. Select some words.")
    return Span(fragments, span.concept, tuple(sorted(set(span.attributes))))


def _digest(*values: object) -> int:
    return int.from_bytes(hashlib.blake2b(repr(values).encode(), digest_size=7).digest())
