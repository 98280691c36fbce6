"""The ways in which tools count offsets, and the way from each to code points."""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Iterable, Sequence
from itertools import accumulate, product

from doubleread.corpus.model import Fragments
from doubleread.errors import DoublereadError
from doubleread.formats.decoding import BOM
from doubleread.formats.parsed import RawSpan, Unit
from doubleread.values import replace

# How offsets depart from half-open code points from 0, by the names that users give.
Convention = frozenset[str]
DEPARTURES = {
    "from-1": "start at 1",
    "end-included": "include the end",
    "utf-16": "count UTF-16 units",
    "utf-8": "count UTF-8 bytes",
    "lf": "count a line end as one character",
    "crlf": "count a line end as two characters",
    "no-bom": "skip the byte-order mark",
    "composed": "count a letter and its accent as one",
}
PLAIN = "plain"
SHIFTS = frozenset({"from-1", "end-included"})
_UNITS: dict[Unit, str] = {"code points": "", "UTF-16 units": "utf-16", "UTF-8 bytes": "utf-8"}
_SWITCHES = ("lf", "crlf", "no-bom", "composed", "from-1", "end-included")
_ASTRAL = re.compile("[\U00010000-\U0010ffff]")


def convention_named(name: str) -> Convention:
    named = frozenset(re.findall(r"[^,\s]+", name.lower())) - {PLAIN}
    if not named <= DEPARTURES.keys() or {"utf-8", "utf-16"} <= named or {"lf", "crlf"} <= named:
        raise DoublereadError(
            f"Offsets cannot count as “{name}”. Give {PLAIN}, or those that hold of "
            f"{', '.join(DEPARTURES)}, with commas between."
        )
    return named


def name_of(convention: Convention) -> str:
    return ",".join(name for name in DEPARTURES if name in convention) or PLAIN


def in_words(convention: Convention) -> str:
    phrases = (words for name, words in DEPARTURES.items() if name in convention)
    return " and ".join(phrases) or "start at 0 and leave out the end"


def departures_in(text: str) -> Convention:
    """Those that would make a difference to this text, but for the shifts, which always do."""
    has_crlf = "\r" in text and "\r\n" in text  # one character is found much sooner
    line_ends = frozenset(["lf"] if has_crlf else ["crlf"] if "\n" in text else [])
    if text.isascii():
        return line_ends
    holds = {
        "utf-8": True,
        "utf-16": _ASTRAL.search(text),
        "no-bom": text.startswith(BOM),
        "composed": not unicodedata.is_normalized("NFC", text),
    }
    return line_ends.union(name for name, does in holds.items() if does)


def conventions_for(possible: Convention, unit: Unit) -> list[Convention]:
    """Of these departures: the format's own convention first, then the simplest."""
    units = ["", *(name for name in ("utf-16", "utf-8") if name in possible)]
    if _UNITS[unit] == "utf-16" and "utf-16" in possible:
        units[:2] = "utf-16", ""
    switched = possible - {"crlf"} if "lf" in possible else possible
    switches = [("", name) for name in _SWITCHES if name in switched]
    stated, *others = (frozenset(filter(None, names)) for names in product(units, *switches))
    return [stated, *sorted(others, key=len)]


def converted(
    spans: Sequence[RawSpan], written: str, how: Convention
) -> tuple[str, Sequence[RawSpan]]:
    """The text to store, and the spans with their offsets in its code points."""
    if not how and not written.startswith(BOM):
        return written, spans
    text = written.removeprefix(BOM)
    if "lf" in how or "crlf" in how:
        text = text.replace("\r\n", "\n")
    if "composed" in how:
        text = unicodedata.normalize("NFC", text)
    lead = first = int("from-1" in how)
    past_end = int("end-included" in how)
    if written.startswith(BOM) and "no-bom" not in how:
        lead += sum(_widths(BOM, how))
    one_each = "crlf" not in how and (how.isdisjoint(["utf-8", "utf-16"]) or text.isascii())
    if one_each and not lead and not past_end:
        return text, spans
    edges = range(len(text) + 1) if one_each else [0, *accumulate(_widths(text, how))]

    def position(offset: int) -> int:
        if first <= offset < lead:  # the span takes in the mark
            return 0
        index = bisect_left(edges, offset - lead)
        if index == len(edges):
            return len(text) + offset - lead - edges[-1]
        return index if offset >= lead else -1

    def moved(fragments: Fragments) -> Fragments:
        return tuple((position(start), position(end + past_end)) for start, end in fragments)

    return text, [replace(span, fragments=moved(span.fragments)) for span in spans]


def _widths(text: str, how: Convention) -> Iterable[int]:
    def width(character: str) -> int:
        if character == "\n":
            return 2 if "crlf" in how else 1
        if "utf-8" in how:
            return len(character.encode())
        return 2 if "utf-16" in how and character > "\uffff" else 1

    return map({character: width(character) for character in set(text)}.__getitem__, text)
