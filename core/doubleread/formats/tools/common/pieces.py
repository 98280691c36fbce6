"""A text put together from passages, sentences or tokens that each say where they start."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

from msgspec import Struct

from doubleread.corpus.model import Fragment
from doubleread.formats.parsed import BadRecordError, Unit, excerpt

# Beyond this much white space, and ten times the text's length, an offset is surely wrong.
MAX_PADDING = 50_000
_CODECS: dict[Unit, tuple[str, int]] = {
    "code points": ("utf-32-le", 4),
    "UTF-16 units": ("utf-16-le", 2),
    "UTF-8 bytes": ("utf-8", 1),
}


class Piece(Struct, frozen=True):
    start: int
    text: str
    filler: str = "\n"  # for the gap before it, whose content the file does not give


def length(text: str, unit: Unit) -> int:
    codec, width = _CODECS[unit]
    return len(text.encode(codec)) // width


def utf16_offsets(text: str, fragments: Iterable[Fragment]) -> dict[int, int]:
    """For 0 and each edge of the fragments, in order, its offset in UTF-16 units."""
    offsets = {0: 0}
    for start, end in pairwise(sorted({0}.union(*fragments))):
        offsets[end] = offsets[start] + length(text[start:end], "UTF-16 units")
    return offsets


def slicer(text: str, unit: Unit) -> Callable[[int, int], str]:
    """What stands between two offsets in this unit.

    Where a format leaves no doubt about its offsets, readers give this as the quote. Spans that
    start inside words then cannot be mistaken for offsets in need of repair.
    """
    codec, width = _CODECS[unit]
    encoded = text.encode(codec)
    return lambda start, end: encoded[start * width : end * width].decode(codec, "replace")


def joined(pieces: Sequence[Piece], unit: Unit) -> str:
    parts, reached = [], 0
    room = MAX_PADDING + 10 * sum(len(piece.text) for piece in pieces)
    for piece in pieces:
        gap = piece.start - reached
        room -= gap
        if gap < 0 or room < 0:
            where = "inside" if gap < 0 else "far beyond"
            raise BadRecordError(
                f"{excerpt(piece.text, 30)} starts at {piece.start}, {where} the text before it.",
                "Offsets must count from the start of the document. Export it again.",
            )
        parts += [piece.filler * gap, piece.text]
        reached = piece.start + length(piece.text, unit)
    return "".join(parts)


def misquoted(text: str, unit: Unit, quotes: Iterable[tuple[int, int, str]]) -> int:
    between = slicer(text, unit)
    return sum(between(start, end).split() != quote.split() for start, end, quote in quotes)
