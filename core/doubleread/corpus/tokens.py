"""Tokens and t-units, as docs/reference/measures.md defines them.

A text of n tokens has 2n − 1 t-units: token i is unit 2i, and the separator after it is 2i + 1.
A set of units is held as the bits of an integer, which makes uniting and counting them quick.
"""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import regex
from numpy.typing import NDArray

from doubleread.corpus.model import Fragment

# Line-break class SA holds Thai, Lao, Khmer, Myanmar and their relatives.
_UNSPACED = (
    r"[[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{Yi}\p{lb=SA}]&&[\p{L}\p{N}]--[\u02bc]]"
)
_TOKEN = regex.compile(rf"{_UNSPACED}\p{{M}}*|[[\p{{L}}\p{{N}}\p{{M}}]--{_UNSPACED}]+", regex.V1)
# The same rule for plain ASCII, several times faster.
_ASCII_TOKEN = re.compile(r"[A-Za-z0-9]+")
# The same rule again by the class of each character, which is the number of the group it matches.
_CLASS = regex.compile(rf"({_UNSPACED})|(\p{{M}})|([\p{{L}}\p{{N}}])", regex.V1)
_BETWEEN, _ALONE, _MARK, _LETTER = range(4)


def _class_of(point: int) -> int:
    match = _CLASS.match(chr(point))
    return (match.lastindex if match else None) or _BETWEEN


_FIRST_CLASSES = bytes(map(_class_of, range(256)))


@dataclass(frozen=True, slots=True)
class Tokens:
    """Where a text's tokens start and end."""

    starts: list[int]
    ends: list[int]

    def __len__(self) -> int:
        return len(self.starts)

    def within(self, start: int, end: int) -> Fragment:
        """The first token that these characters overlap, and the one after the last."""
        return bisect_right(self.ends, start), bisect_left(self.starts, end)

    def covered(self, fragments: Iterable[Fragment]) -> int:
        """The t-units of the tokens that the fragments overlap, and of the separators between."""
        units = 0
        for start, end in fragments:
            first, after = self.within(start, end)
            if first < after:
                units |= bits(2 * first, 2 * after - 1)
        return units


def tokenize(text: str) -> Tokens:
    matches = _ASCII_TOKEN.finditer(text) if text.isascii() else _TOKEN.finditer(text)
    places = [match.span() for match in matches]
    return Tokens([start for start, _ in places], [end for _, end in places])


def token_edges(text: str) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The starts and ends that `tokenize` gives, ten times as fast on a whole corpus."""
    padded = f" {text} "
    points = np.frombuffer(padded.encode("utf-32-le", "surrogatepass"), "<u4")
    # Translating bytes is far quicker than looking each character up, and most text is ASCII.
    kinds = np.frombuffer(bytearray(padded, "ascii", "replace").translate(_FIRST_CLASSES), np.uint8)
    beyond = np.flatnonzero(points >= 128)
    classes = np.zeros(points[beyond].max(initial=0) + 1, np.uint8)
    classes[points[beyond]] = 1  # the characters to look up
    for point in np.flatnonzero(classes).tolist():
        classes[point] = _class_of(point)
    kinds[beyond] = classes[points[beyond]]
    # A mark is a part of the character before it. Where there is none, it counts as a letter.
    is_mark = kinds == _MARK
    for i in np.flatnonzero(is_mark).tolist():
        kinds[i] = kinds[i - 1] or _LETTER
    before, here = kinds[:-1], kinds[1:]
    joined = (before != _BETWEEN) & (is_mark[1:] | ((before == _LETTER) & (here == _LETTER)))
    return np.flatnonzero((here != _BETWEEN) & ~joined), np.flatnonzero(
        (before != _BETWEEN) & ~joined
    )


def bits(start: int, end: int) -> int:
    """The integer whose bits from start up to, but without, end are set."""
    return (1 << end) - (1 << start)
