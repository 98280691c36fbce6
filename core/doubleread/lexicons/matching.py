"""Finding lexicons' terms in a text, each at its widest span.

Case, white space and hyphens may vary: "non-smoker" finds "Non smoker" and "nonsmoker", "DM2"
finds "DM 2", and "a/b" finds "a-b". A space never splits a word, or "ASA" would find "as a".
"""

import re
import unicodedata
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Literal

import regex

from doubleread.corpus.lexicons import Lexicon, Measurement, Term
from doubleread.corpus.model import Attributes, Fragment, Span
from doubleread.corpus.tokens import _UNSPACED

_HYPHENS = "-\u2010\u2011\u2012\u2013\u2014\u2212\u00ad"
_PIECE = regex.compile(
    rf"{_UNSPACED}\p{{M}}*|[[\p{{L}}\p{{M}}]--{_UNSPACED}]+|\p{{N}}+(?:\.\p{{N}}+)*"
    rf"|[^\s/\p{{Cf}}\{_HYPHENS}]",
    regex.V1,
)
_ASCII_PIECE = re.compile(r"[A-Za-z]+|[0-9]+(?:\.[0-9]+)*|[^\s/-]")
_UNSPACED_LETTER = regex.compile(_UNSPACED, regex.V1)
_APOSTROPHES = str.maketrans("\u2019\u2018\u02bc", "'''")
_NUMBER = r"\d,\d{3}(?![\d,])|\d+(?:\.\d+|,\d{1,2}(?!\d))?"
_DATE_OR_TIME = r"\d\d?/\d\d?/\d{2,4}|\d\d?-\d\d?-\d{2,4}|\d{4}-\d\d-\d\d|\d\d?:\d\d"
_VALUES = {
    "number": re.compile(rf"(?:{_DATE_OR_TIME})(?!\d)|(?P<value>{_NUMBER})"),
    "number/number": re.compile(
        rf"(?:{_DATE_OR_TIME})(?!\d)"
        rf"|(?P<value>(?:{_NUMBER})(?:'?s)?(?: ?[-\u2013] ?\d+(?:'?s)?)?"
        rf"[ \t]*(?:/|over)[ \t]*(?:{_NUMBER})(?:[-\u2013]\d\d(?![\d/]))?)|\d+"
    ),
}
_PARAGRAPH_END = re.compile(r"(?<=\w\w)[.!?][ \t]*[\r\n]")
# A word this long is still itself with a number stuck to it, as in "aspirin81mg".
_LONG_WORD = 6

Joint = Literal["none", "hyphen", "space", "slash", "break"]
_MAY_BE_WRITTEN: dict[Joint, tuple[Joint, ...]] = {
    "none": ("none", "hyphen"),
    "space": ("none", "hyphen", "space"),
    "slash": ("slash", "hyphen"),
}


@dataclass(frozen=True, slots=True)
class Match:
    """A candidate, the base term that gave it, and where that term stands inside it."""

    span: Span
    term: Term
    base: Fragment


@dataclass(frozen=True, slots=True)
class _Entry:
    lexicon: int
    term: Term
    joints: dict[int, Joint]  # by position in the key
    ends_in_hyphen: bool  # as "HER2-" does


@dataclass(frozen=True, slots=True)
class _Hit:
    start: int
    end: int
    term: Term


class Matcher:
    """Build it once and use it on many texts. Matches of different lexicons may overlap."""

    def __init__(self, lexicons: Iterable[Lexicon], *, low_precision: bool = True) -> None:
        self.lexicons = tuple(lexicons)
        self._entries: dict[str, list[_Entry]] = defaultdict(list)
        for number, lexicon in enumerate(self.lexicons):
            for term in lexicon.terms:
                key, joints = _spelling(term.text)
                if key and (low_precision or not term.low_precision):
                    hyphen = term.text.rstrip()[-1] in _HYPHENS
                    self._entries[key].append(_Entry(number, term, joints, hyphen))
        self._keys = [*sorted(self._entries), "\U0010ffff" * 2]

    def candidates(self, text: str) -> list[Span]:
        return [match.span for match in self.matches(text)]

    def matches(self, text: str) -> list[Match]:
        """In the order of the text."""
        places, words = _pieces(text)
        hits: dict[int, list[_Hit]] = defaultdict(list)
        for number, hit in self._hits(text, places, words):
            hits[number].append(hit)
        found = []
        for number, own in hits.items():
            lexicon = self.lexicons[number]
            matches = _widened(text, lexicon.concept, own)
            if lexicon.measurement:
                matches = list(_with_values(text, places, matches, lexicon.measurement))
            found += matches
        return sorted(found, key=lambda match: match.span)

    def _hits(
        self, text: str, places: list[Fragment], words: list[str]
    ) -> Iterator[tuple[int, _Hit]]:
        keys = self._keys
        for first, key in enumerate(words):
            last = first
            joints: dict[int, Joint] = {}
            while keys[bisect_left(keys, key)].startswith(key):
                start, end = places[first][0], places[last][1]
                for entry in self._entries.get(key, ()):
                    may_touch_number = len(words[last]) >= _LONG_WORD or bool(
                        self.lexicons[entry.lexicon].measurement
                    )
                    if _inside_word(text, start) or not _written_so(entry.joints, joints):
                        continue
                    if _inside_word(text, end) and not (may_touch_number and text[end].isdigit()):
                        continue
                    if not entry.ends_in_hyphen:
                        yield entry.lexicon, _Hit(start, end, entry.term)
                    elif text[end : end + 1] in set(_HYPHENS):
                        yield entry.lexicon, _Hit(start, end + 1, entry.term)
                last += 1
                if last == len(words):
                    break
                joints[len(key)] = _joint(text[end : places[last][0]])
                key = _joined(key, words[last])


def term_key(text: str) -> str:
    """Equal for terms that differ only in case, white space, hyphens or slashes."""
    key = _spelling(text)[0]
    return key + "-" if key and text.rstrip()[-1] in _HYPHENS else key


def numbers_in(value: str) -> tuple[float, ...]:
    """The number or numbers of a measurement's value. Of "130-140/80" they are 140 and 80."""
    halves = (re.findall(_NUMBER, half) for half in re.split(r"/|over", value))
    return tuple(_number(found[-1]) for found in halves if found)


def _number(written: str) -> float:
    return float(re.sub(r",(?=\d{3})", "", written).replace(",", "."))


def _pieces(text: str) -> tuple[list[Fragment], list[str]]:
    """Runs of letters, numbers, and single symbols; hyphens and slashes lie between pieces."""
    if text.isascii():
        found = list(_ASCII_PIECE.finditer(text.lower()))
        return [piece.span() for piece in found], [piece[0] for piece in found]
    places = [piece.span() for piece in _PIECE.finditer(text)]
    return places, [_folded(text[start:end]) for start, end in places]


def _folded(piece: str) -> str:
    if piece.isascii():
        return piece.lower()
    return unicodedata.normalize("NFKC", piece.casefold()).translate(_APOSTROPHES)


def _joined(key: str, word: str) -> str:
    return f"{key} {word}" if key[-1:].isdigit() and word[0].isdigit() else key + word


def _spelling(term: str) -> tuple[str, dict[int, Joint]]:
    places, words = _pieces(term)
    key = ""
    joints: dict[int, Joint] = {}
    for i, word in enumerate(words):
        if i:
            # Pieces that touch, as in "DM2", may also be written apart.
            slash = "/" in term[places[i - 1][1] : places[i][0]]
            joints[len(key)] = "slash" if slash else "space"
        key = _joined(key, word)
    return key, joints


def _joint(gap: str) -> Joint:
    if not gap:
        return "none"
    if gap == " ":
        return "space"
    lines = re.split(r"\r\n|[\r\n]", gap)
    if len(lines) > 2 or (len(lines) == 2 and lines[1].strip()):  # a blank line, or a bullet
        return "break"
    if "/" in gap:
        return "slash"
    return "hyphen" if gap[0] in _HYPHENS and (len(gap) == 1 or len(lines) == 2) else "space"


def _written_so(wanted: dict[int, Joint], written: dict[int, Joint]) -> bool:
    return all(
        written.get(at, "none") in _MAY_BE_WRITTEN[wanted.get(at, "none")]
        for at in wanted.keys() | written.keys()
    )


def _inside_word(text: str, at: int) -> bool:
    pair = text[at - 1 : at + 1] if at else ""
    return len(pair) == 2 and pair.isalnum() and not _UNSPACED_LETTER.search(pair)


def _widened(text: str, concept: str, hits: list[_Hit]) -> list[Match]:
    """The longest base terms that do not overlap, each with all the modifiers beside it."""
    bases: list[_Hit] = []
    taken: set[int] = set()
    hits = sorted(hits, key=lambda hit: (hit.start - hit.end, hit.start, hit.term.low_precision))
    for hit in hits:
        if hit.term.role == "base" and taken.isdisjoint(range(hit.start, hit.end)):
            bases.append(hit)
            taken.update(range(hit.start, hit.end))
    bases.sort(key=lambda hit: hit.start)
    # The longest modifier at each edge is the first to be entered.
    before: dict[int, _Hit] = {}
    after: dict[int, _Hit] = {}
    for hit in hits:
        if hit.term.role == "pre-modifier":
            before.setdefault(hit.end, hit)
        elif hit.term.role == "post-modifier":
            after.setdefault(hit.start, hit)

    parts = [[base] for base in bases]
    for i, own in enumerate(parts):
        floor = bases[i - 1].end if i else 0
        while (found := _before(text, own[0].start, before)) and found.start >= floor:
            own.insert(0, found)
    for i, own in enumerate(parts):
        ceiling = parts[i + 1][0].start if i + 1 < len(parts) else len(text)
        while (found := _after(text, own[-1].end, after)) and found.end <= ceiling:
            own.append(found)
    return [
        Match(
            Span(((own[0].start, own[-1].end),), concept, _attributes(base, own)),
            base.term,
            (base.start, base.end),
        )
        for base, own in zip(bases, parts, strict=True)
    ]


def _before(text: str, start: int, modifiers: dict[int, _Hit]) -> _Hit | None:
    at = start
    while at and at not in modifiers and (text[at - 1].isspace() or text[at - 1] in _HYPHENS):
        at -= 1
    found = modifiers.get(at)
    return found if found and _belongs(found, text[at:start], text[start]) else None


def _after(text: str, end: int, modifiers: dict[int, _Hit]) -> _Hit | None:
    at = end + text.startswith(",", end)  # as in "diabetes, type 2"
    while at < len(text) and at not in modifiers and (text[at].isspace() or text[at] in _HYPHENS):
        at += 1
    found = modifiers.get(at)
    return found if found and _belongs(found, text[end:at], text[at]) else None


def _belongs(modifier: _Hit, gap: str, following: str) -> bool:
    """A capital on the next line starts something else, and so does a "2" after a comma."""
    if following.isupper() and ("\n" in gap or "\r" in gap):
        return False
    if modifier.end - modifier.start <= 2 and any(mark in gap for mark in ",\r\n"):
        return False
    return _joint(gap.lstrip(",")) != "break"


def _attributes(base: _Hit, parts: list[_Hit]) -> Attributes:
    """Where modifiers disagree, the first in the text decides."""
    chosen: dict[str, Attributes] = {}
    for hit in [*(part for part in parts if part is not base), base]:
        for name, _ in hit.term.attributes:
            chosen.setdefault(name, tuple(pair for pair in hit.term.attributes if pair[0] == name))
    return tuple(sorted(pair for pairs in chosen.values() for pair in pairs))


def _with_values(
    text: str, places: list[Fragment], names: list[Match], measurement: Measurement
) -> Iterator[Match]:
    """Each name with each fitting number in reach, up to the next name or a paragraph's end."""
    wanted, _, fallback = measurement.pattern.partition(" or ")
    for i, name in enumerate(names):
        start = name.span.end
        last_start = _end_of_reach(text, places, start, measurement.reach)
        stop = min(names[i + 1].span.start if i + 1 < len(names) else len(text), last_start + 40)
        if paragraph_end := _PARAGRAPH_END.search(text, start, stop):
            stop = paragraph_end.start()
        values = _values(text, wanted, (start, stop), last_start, measurement)
        if fallback and not values:
            values = _values(text, fallback, (start, stop), last_start, measurement)[:1]
        for value in values:
            span = Span((*name.span.fragments, value), name.span.concept, name.span.attributes)
            yield Match(span, name.term, name.base)


def _values(
    text: str, pattern: str, within: Fragment, last_start: int, measurement: Measurement
) -> list[Fragment]:
    return [
        found.span()
        for found in _VALUES[pattern].finditer(text, *within)
        if found["value"]
        and found.start() <= last_start
        and (found.start() == within[0] or not _inside_word(text, found.start()))
        and _fits(found["value"], measurement)
    ]


def _end_of_reach(text: str, places: list[Fragment], start: int, reach: int) -> int:
    """Where the word starts that has `reach` words between `start` and itself."""
    for i in range(bisect_left(places, (start, start)), len(places)):
        at = places[i][0]
        if text[at].isalnum() and (at == start or not _inside_word(text, at)):
            if not reach:
                return at
            reach -= 1
    return len(text)


def _fits(value: str, measurement: Measurement) -> bool:
    decimals = re.findall(r"\.(\d+)|,(\d{1,2})(?!\d)", value)
    return all(len(a + b) <= measurement.decimals for a, b in decimals) and all(
        measurement.lowest <= number <= measurement.highest for number in numbers_in(value)
    )
