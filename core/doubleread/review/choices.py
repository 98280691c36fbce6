"""What a reviewer can choose at a dispute, and what is the same about repeated ones."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any, Generic

from doubleread.corpus.model import A, Span, distinct_mentions, extent_of, spans_in, united
from doubleread.disputes import Dispute, Kind
from doubleread.errors import DoublereadError


@dataclass(frozen=True)
class Version(Generic[A]):
    """One of a dispute's rival readings, with all who hold it."""

    result: tuple[A, ...]
    coders: tuple[str, ...]
    notes: tuple[str, ...]


def as_result(annotations: Iterable[Any]) -> tuple[Any, ...]:
    """Annotations of one type: each once, in order, and without the coders' notes."""
    return tuple(sorted({a.bare if isinstance(a, Span) else a for a in annotations}))


def as_one(spans: Iterable[Span], options: Iterable[Sequence[Span]]) -> tuple[Span, ...]:
    """Several coders' spans as one result. A mention holds all their attributes together.

    Where a coder marked a mention twice, that would blur the two, so they all stay apart.
    """
    has_twins = any(len(distinct_mentions(own)) < len(own) for own in options)
    return as_result(spans if has_twins else distinct_mentions(spans).values())


def versions_of(dispute: Dispute[A], dispute_id: str) -> list[Version[A]]:
    """Shuffled by their content alone, so that the order tells nothing about the coders."""
    holders: dict[tuple[A, ...], list[str]] = {}
    for coder, own in dispute.options.items():
        if own:
            holders.setdefault(as_result(own), []).append(coder)
    versions = []
    for result, coders in holders.items():
        notes = {span.note for coder in coders for span in spans_in(dispute.options[coder])}
        versions.append(Version(result, tuple(coders), tuple(sorted(notes - {""}))))
    return sorted(versions, key=lambda version: _digest(dispute_id, version.result))


def group_key(dispute: Dispute[Any], text: str) -> int:
    """Equal for disputes over the same words, or the same question, with the same options."""
    if dispute.kind == Kind.ANSWER:
        return _digest(sorted(set(dispute.options.values())))
    if dispute.kind == Kind.RELATION:  # what is asked depends on each document's own spans
        return _digest(
            text, sorted((link.source.start, link.target.start) for link in dispute.annotations)
        )
    start, end = extent_of(dispute.annotations)
    options = {_shifted(spans, -start) for spans in dispute.options.values()}
    return _digest(text[start:end].lower(), sorted(options))


def phrase_key(span: Span, text: str) -> int:
    return _digest(" ".join(span.text_in(text).lower().split()))


def _shifted(spans: Iterable[Span], by: int) -> tuple[Span, ...]:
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
