"""Checks a file's offsets against its texts, and repairs them if the whole file counts otherwise.

Tools disagree on what an offset counts. One convention is chosen for the whole file, by its quotes
or, where it has none, by how well its spans fit the words. No span is ever moved on its own.
"""

import re
import unicodedata
from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, product
from typing import Literal

from doubleread.corpus.model import Fragment, Fragments, Span, united
from doubleread.errors import Place
from doubleread.formats.copies import WrongSpan
from doubleread.formats.decoding import BOM
from doubleread.formats.parsed import Notice, Parsed, RawReading, RawSpan, Unit, excerpt

_ASTRAL = re.compile("[\U00010000-\U0010ffff]")
_BETWEEN_FRAGMENTS = re.compile(r"\[\.\.\.\]|\.\.\.|…")
# Between two letters or digits, or before an accent. Scripts without spaces show no word's edge.
_IN_A_WORD = re.compile(r"(?<=[^\W_])(?![\u0e00-\u0eff\u3040-\u9fff])[^\W_]|[\u0300-\u036f]")
_SAMPLE = 2000  # readings; that many show a file's convention as well as all do


@dataclass(frozen=True)
class Convention:
    unit: Unit = "code points"
    line_end: Literal["as it stands", "one character", "two characters"] = "as it stands"
    skips_mark: bool = False
    composed: bool = False
    first: int = 0
    includes_end: bool = False

    def departures(self) -> list[str]:
        said = {
            f"count {self.unit}": self.unit != "code points",
            f"count a line end as {self.line_end}": self.line_end != "as it stands",
            "skip the byte-order mark": self.skips_mark,
            "count a letter and its accent as one": self.composed,
            "start at 1": self.first == 1,
            "include the end": self.includes_end,
        }
        return [words for words, holds in said.items() if holds]


Located = tuple[RawReading, str]  # a reading and the text that its offsets are meant for


@dataclass(frozen=True, slots=True)
class Checked:
    text: str
    spans: tuple[Span, ...]
    wrong: tuple[WrongSpan, ...]


def checked_spans(located: Sequence[Located], parsed: Parsed) -> list[Checked]:
    """Each reading's text and spans. What was repaired is added to the notices of `parsed`."""
    convention = _choose_convention(located, parsed)
    results = []
    for reading, written in located:
        text, convert = _converter(written, convention)
        spans, wrong = [], []
        for raw in reading.spans:
            fragments = convert(raw.fragments)
            if what := _fault(raw, fragments, text):
                offsets = ";".join(f"{start}-{end}" for start, end in raw.fragments)
                what = f"The span {offsets} in document {excerpt(reading.document)} {what}."
                wrong.append(WrongSpan(raw.concept, Place(reading.place.file, raw.line), what))
                continue
            tidy = _tidy(fragments, text, parsed.split_at_line_breaks)
            if tidy:
                spans.append(Span(tidy, raw.concept, raw.attributes, raw.note))
            if tidy != fragments and (what := _change(fragments, tidy)):
                parsed.notices.append(Notice(Place(reading.place.file, raw.line), what))
        results.append(Checked(text, tuple(sorted(spans)), tuple(wrong)))
    return results


def _choose_convention(located: Sequence[Located], parsed: Parsed) -> Convention:
    default, *others = _conventions([text for _, text in located], parsed)
    if not located:
        return default
    place = Place(located[0][0].place.file)
    if len(located) > 2 * _SAMPLE:
        unusual = [one for one in located if not one[1].isascii()]
        located = [*_spread(located), *_spread(unusual)]
    quoted = any(span.quote is not None for reading, _ in located for span in reading.spans)
    if quoted and not others:
        return default
    misfits = _misfits(located, default, quoted)
    chosen, fewest = default, misfits if quoted else misfits / 4
    for other in others:
        if not fewest or (not quoted and misfits < _evidence_needed(other)):
            continue
        if (count := _misfits(located, other, quoted, enough=fewest)) < fewest:
            chosen, fewest = other, count
    spans = sum(len(reading.spans) for reading, _ in located)
    if not quoted and chosen is default and misfits > max(1, spans / 3):
        what = "Many spans start or end inside a word. Check that the text was not edited since."
        parsed.notices.append(Notice(place, what))
    if departures := chosen.departures():
        evidence = "its quotes" if quoted else "where its words begin and end"
        basis = "as its tool does" if chosen is default else f"judging by {evidence}"
        what = f"The offsets {' and '.join(departures)}, {basis}. They were converted."
        parsed.notices.append(Notice(place, what))
    return chosen


def _spread(located: Sequence[Located]) -> Sequence[Located]:
    return located[:: max(1, len(located) // _SAMPLE)]


def _evidence_needed(convention: Convention) -> int:
    """Without quotes, fewer misfits than this may be a coder who marked parts of words."""
    if convention.first or convention.includes_end:
        return 10
    return 3 if convention.unit == "UTF-8 bytes" else 1


def _conventions(texts: list[str], parsed: Parsed) -> list[Convention]:
    """Those that make a difference to these texts: the format's own first, then the simplest."""
    unusual = [text for text in texts if not text.isascii()]
    units: list[Unit] = ["code points"]
    if any(map(_ASTRAL.search, unusual)):
        units.insert(0 if parsed.unit == "UTF-16 units" else 1, "UTF-16 units")
    if unusual:
        units.append("UTF-8 bytes")
    line_ends: list[Literal["as it stands", "one character", "two characters"]] = ["as it stands"]
    if any("\r\n" in text for text in texts):
        line_ends.append("one character")
    elif any("\n" in text for text in texts):
        line_ends.append("two characters")
    marks = [False, True] if any(text.startswith(BOM) for text in unusual) else [False]
    apart = not all(unicodedata.is_normalized("NFC", text) for text in unusual)
    shifts = [False, True] if parsed.hand_made else [False]
    default, *others = (
        Convention(unit, line_end, mark, composed, int(first), includes_end)
        for unit, line_end, mark, composed, first, includes_end in product(
            units, line_ends, marks, sorted({False, apart}), shifts, shifts
        )
    )
    return [default, *sorted(others, key=lambda convention: len(convention.departures()))]


def _misfits(
    located: Sequence[Located], convention: Convention, quoted: bool, enough: float = float("inf")
) -> int:
    count = 0
    for reading, written in located:
        text, convert = _converter(written, convention)
        for raw in reading.spans:
            fragments = convert(raw.fragments)
            if _fault(raw, fragments, text):
                count += 1
            elif not quoted:
                count += not all(_fits_words(text, start, end) for start, end in fragments)
        if count >= enough:
            break
    return count


def _fits_words(text: str, start: int, end: int) -> bool:
    if start == end or text[start].isspace() or text[end - 1].isspace():
        return False
    return not (_IN_A_WORD.match(text, start) or _IN_A_WORD.match(text, end))


def _converter(written: str, how: Convention) -> tuple[str, Callable[[Fragments], Fragments]]:
    """The text to store, and the way from the file's offsets to its code points."""
    text = written.removeprefix(BOM)
    if how.line_end == "one character":
        text = text.replace("\r\n", "\n")
    if how.composed:
        text = unicodedata.normalize("NFC", text)
    lead = how.first
    if written.startswith(BOM) and not how.skips_mark:
        lead += _width(BOM, how)
    plain = how.line_end != "two characters" and (how.unit == "code points" or text.isascii())
    if plain and not lead and not how.includes_end:
        return text, lambda fragments: fragments
    edges = range(len(text) + 1) if plain else [0, *accumulate(_width(c, how) for c in text)]

    def position(offset: int) -> int:
        if how.first <= offset < lead:  # the span takes in the mark
            return 0
        index = bisect_left(edges, offset - lead)
        if index == len(edges):
            return len(text) + offset - lead - edges[-1]
        return index if offset >= lead else -1

    return text, lambda fragments: tuple(
        (position(start), position(end + how.includes_end)) for start, end in fragments
    )


def _width(character: str, how: Convention) -> int:
    if character == "\n":
        return 2 if how.line_end == "two characters" else 1
    if how.unit == "UTF-8 bytes":
        return len(character.encode())
    return 2 if how.unit == "UTF-16 units" and character > "\uffff" else 1


def _fault(raw: RawSpan, fragments: Fragments, text: str) -> str | None:
    empty = True
    for start, end in fragments:
        if start < 0:
            return "starts before the text"
        if start > end:
            return "ends before it starts"
        if end > len(text):
            return f"ends after the text ({len(text):,} characters)"
        empty = empty and start == end
    if empty:
        return "is empty"
    if raw.quote is not None and not _quotes(raw.quote, fragments, text):
        found = " ".join(text[start:end] for start, end in fragments)
        return f"is quoted as {excerpt(raw.quote)}, but the text there is {excerpt(found)}"
    return None


def _quotes(quote: str, fragments: Fragments, text: str) -> bool:
    """Tools change white space in quotes, and join fragments each in their own way."""

    def bare(words: str) -> str:
        if len(fragments) > 1:
            words = _BETWEEN_FRAGMENTS.sub("", words)
        return unicodedata.normalize("NFC", "".join(words.replace(BOM, "").split()))

    found = [" ".join(text[s:e] for s, e in order) for order in (fragments, sorted(fragments))]
    return quote == found[0] or bare(quote) in map(bare, found)


def _tidy(fragments: Fragments, text: str, join_lines: bool) -> Fragments:
    if len(fragments) == 1:  # nearly every span is one fragment that needs nothing
        start, end = fragments[0]
        if not (text[start].isspace() or text[end - 1].isspace()):
            return fragments
    tidy: list[Fragment] = []
    for start, end in _trimmed(united(fragments) if len(fragments) > 1 else fragments, text):
        gap = text[tidy[-1][1] : start] if tidy else ""
        if join_lines and gap.isspace() and "\n" in gap:
            start = tidy.pop()[0]
        tidy.append((start, end))
    return tuple(tidy)


def _trimmed(fragments: Fragments, text: str) -> Iterator[Fragment]:
    for start, end in fragments:
        piece = text[start:end]
        if length := len(piece.strip()):
            start += len(piece) - len(piece.lstrip())
            yield start, start + length


def _change(fragments: Fragments, tidy: Fragments) -> str | None:
    if not tidy:
        return "Spans of nothing but white space are left out."
    if len(tidy) < len(fragments):
        return "Fragments that overlap, or that only a line break parts, were joined."
    return None if sorted(fragments) == list(tidy) else "White space was trimmed from spans' edges."
