"""How a term may be written: as the same pieces, with other case, white space or hyphens."""

import re
import unicodedata
from typing import Literal

import regex

from doubleread.corpus.model import Fragment
from doubleread.corpus.tokens import _UNSPACED

HYPHENS = "-\u2010\u2011\u2012\u2013\u2014\u2212\u00ad"
_PIECE = regex.compile(
    rf"{_UNSPACED}\p{{M}}*|[[\p{{L}}\p{{M}}]--{_UNSPACED}]+|\p{{N}}+(?:\.\p{{N}}+)*"
    rf"|[^\s/\p{{Cf}}\{HYPHENS}]",
    regex.V1,
)
_ASCII_PIECE = re.compile(r"[A-Za-z]+|[0-9]+(?:\.[0-9]+)*|[^\s/-]")
_UNSPACED_LETTER = regex.compile(_UNSPACED, regex.V1)
_APOSTROPHES = str.maketrans("\u2019\u2018\u02bc", "'''")
_BLANK_LINE = re.compile(r"(?:[ \t]*(?:\r\n|[\r\n])){2}[ \t]*")
_FULL_LINE = 50  # characters

Joint = Literal["none", "hyphen", "space", "slash", "break"]
_MAY_BE_WRITTEN: dict[Joint, tuple[Joint, ...]] = {
    "none": ("none", "hyphen"),
    "space": ("none", "hyphen", "space"),
    "slash": ("slash", "hyphen"),
}


def pieces(text: str) -> tuple[list[Fragment], list[str]]:
    """Runs of letters, numbers, and single symbols; hyphens and slashes lie between pieces."""
    if text.isascii():
        matches = list(_ASCII_PIECE.finditer(text.lower()))
        return [piece.span() for piece in matches], [piece[0] for piece in matches]
    places = [piece.span() for piece in _PIECE.finditer(text)]
    return places, [_folded(text[start:end]) for start, end in places]


def _folded(piece: str) -> str:
    if piece.isascii():
        return piece.lower()
    return unicodedata.normalize("NFKC", piece.casefold()).translate(_APOSTROPHES)


def joined(key: str, word: str) -> str:
    return f"{key} {word}" if key[-1:].isdigit() and word[0].isdigit() else key + word


def spelling(term: str) -> tuple[str, dict[int, Joint]]:
    places, words = pieces(term)
    key = ""
    joints: dict[int, Joint] = {}
    for i, word in enumerate(words):
        if i:
            # Pieces that touch, as in "DM2", may also be written apart.
            slash = "/" in term[places[i - 1][1] : places[i][0]]
            joints[len(key)] = "slash" if slash else "space"
        key = joined(key, word)
    return key, joints


def joint(gap: str) -> Joint:
    if not gap:
        return "none"
    if gap == " ":
        return "space"
    lines = re.split(r"\r\n|[\r\n]", gap)
    if len(lines) > 2 or (len(lines) == 2 and lines[1].strip()):  # a blank line, or a bullet
        return "break"
    if "/" in gap:
        return "slash"
    return "hyphen" if gap[0] in HYPHENS and (len(gap) == 1 or len(lines) == 2) else "space"


def joint_at(text: str, end: int, start: int) -> Joint:
    """In a double-spaced note, the blank line after a full line is only a wrap."""
    gap = text[end:start]
    if len(gap) > 1 and _BLANK_LINE.fullmatch(gap) and end >= _FULL_LINE:
        line = text[end - _FULL_LINE : end]
        if "\n" not in line and "\r" not in line:
            return "space"
    return joint(gap)


def written_so(wanted: dict[int, Joint], written: dict[int, Joint]) -> bool:
    return all(
        written.get(at, "none") in _MAY_BE_WRITTEN[wanted.get(at, "none")]
        for at in wanted.keys() | written.keys()
    )


def inside_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and pair.isalnum() and not _UNSPACED_LETTER.search(pair)
