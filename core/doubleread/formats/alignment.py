"""Two copies of a document's text: are they the same words, and where does a span move to?"""

import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import replace

import regex

from doubleread.corpus.model import Span, united
from doubleread.formats.parsed import excerpt

# A run of white space, or a character with its marks.
_PIECE = regex.compile(r"\s+|\X")


def moved_spans(spans: tuple[Span, ...], source: str, target: str) -> tuple[Span, ...] | None:
    """The spans at their place in the target, or None if the copies differ in their words.

    Copies may differ in line ends, amounts of white space and Unicode normal form.
    """
    pieces, starts, ends = _pieces(source)
    target_pieces, target_starts, target_ends = _pieces(target)
    if pieces != target_pieces:
        return None
    moved = []
    for span in spans:
        fragments = united(
            (target_starts[bisect_right(ends, start)], target_ends[bisect_left(starts, end) - 1])
            for start, end in span.fragments
        )
        moved.append(replace(span, fragments=fragments))
    return tuple(sorted(moved))


def first_difference(one: str, other: str) -> str:
    """Where two copies part, in words for an error message."""
    (pieces, starts, _), (other_pieces, other_starts, _) = _pieces(one), _pieces(other)
    same = common_start(pieces, other_pieces)
    back = max(0, same - 15)
    at = starts[same] if same < len(starts) else len(one)
    here = one[starts[back] :] if back < len(starts) else ""
    there = other[other_starts[back] :] if back < len(other_starts) else ""
    return f"at character {at:,}: {excerpt(here, 45)} against {excerpt(there, 45)}"


def common_start(one: Sequence[str], other: Sequence[str]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differing, min(len(one), len(other)))


def _pieces(text: str) -> tuple[list[str], list[int], list[int]]:
    matches = list(_PIECE.finditer(text, len(text) - len(text.lstrip()), len(text.rstrip())))
    pieces = [" " if m[0].isspace() else unicodedata.normalize("NFC", m[0]) for m in matches]
    return pieces, [match.start() for match in matches], [match.end() for match in matches]
