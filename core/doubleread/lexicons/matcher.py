"""Finding lexicons' terms in a text, each at its widest span.

Case, white space and hyphens may vary: "non-smoker" finds "Non smoker" and "nonsmoker", "DM2"
finds "DM 2", and "a/b" finds "a-b". A space never splits a word, or "ASA" would find "as a".
Only a term that is marked "capitals only" heeds case.
"""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from doubleread.corpus.lexicons import Lexicon, Measurement, Term
from doubleread.corpus.model import Attributes, Fragment, Span
from doubleread.lexicons.spelling import (
    HYPHENS,
    Joint,
    inside_word,
    joined,
    joint,
    joint_at,
    pieces,
    spelling,
    written_so,
)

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
_PARAGRAPH_END = re.compile(r"(?:(?<=\w\w)|(?<=[\d%)]))[.!?][ \t]*[\r\n]")
_SENTENCE_END = re.compile(r"\.\s")
# A word this long is still itself with a number stuck to it, as in "aspirin81mg".
_LONG_WORD = 6


@dataclass(frozen=True, slots=True)
class Match:
    """A candidate, and the base term that gave it."""

    span: Span
    term: Term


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
                key, joints = spelling(term.text)
                if key and (low_precision or not term.low_precision):
                    hyphen = term.text.rstrip()[-1] in HYPHENS
                    self._entries[key].append(_Entry(number, term, joints, hyphen))
        self._keys = [*sorted(self._entries), "\U0010ffff" * 2]

    def candidates(self, text: str) -> list[Span]:
        return [match.span for match in self.matches(text)]

    def matches(self, text: str) -> list[Match]:
        """In the order of the text."""
        places, words = pieces(text)
        hits: dict[int, list[_Hit]] = defaultdict(list)
        for number, hit in self._hits(text, places, words):
            hits[number].append(hit)
        results = []
        for number, lexicon_hits in hits.items():
            lexicon = self.lexicons[number]
            matches = _widened(text, lexicon.concept, lexicon_hits)
            if lexicon.measurement:
                matches = list(_with_values(text, places, matches, lexicon.measurement))
            results += matches
        return sorted(results, key=lambda match: match.span)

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
                    measured = self.lexicons[entry.lexicon].measurement
                    may_touch_number = measured or len(words[last]) >= _LONG_WORD
                    if inside_word(text, start) or not written_so(entry.joints, joints):
                        continue
                    if inside_word(text, end) and not (may_touch_number and text[end].isdigit()):
                        continue
                    if entry.term.capitals_only and any(map(str.islower, text[start:end])):
                        continue
                    if not entry.ends_in_hyphen:
                        yield entry.lexicon, _Hit(start, end, entry.term)
                    elif text[end : end + 1] in set(HYPHENS):
                        yield entry.lexicon, _Hit(start, end + 1, entry.term)
                last += 1
                if last == len(words):
                    break
                joints[len(key)] = joint_at(text, end, places[last][0])
                key = joined(key, words[last])


def term_key(text: str) -> str:
    """Equal for terms that differ only in case, white space, hyphens or slashes."""
    key = spelling(text)[0]
    return key + "-" if key and text.rstrip()[-1] in HYPHENS else key


def numbers_in(value: str) -> tuple[float, ...]:
    """The number or numbers of a measurement's value. Of "130-140/80" they are 140 and 80."""
    halves = (re.findall(_NUMBER, half) for half in re.split(r"/|over", value))
    return tuple(_number(half[-1]) for half in halves if half)


def _number(written: str) -> float:
    return float(re.sub(r",(?=\d{3})", "", written).replace(",", "."))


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
    for i, run in enumerate(parts):
        floor = bases[i - 1].end if i else 0
        while (modifier := _before(text, run[0].start, before)) and modifier.start >= floor:
            run.insert(0, modifier)
    for i, run in enumerate(parts):
        ceiling = parts[i + 1][0].start if i + 1 < len(parts) else len(text)
        while (modifier := _after(text, run[-1].end, after)) and modifier.end <= ceiling:
            run.append(modifier)
    return [
        Match(Span(((run[0].start, run[-1].end),), concept, _attributes(base, run)), base.term)
        for base, run in zip(bases, parts, strict=True)
    ]


def _before(text: str, start: int, modifiers: dict[int, _Hit]) -> _Hit | None:
    at = start
    while at and at not in modifiers and (text[at - 1].isspace() or text[at - 1] in HYPHENS):
        at -= 1
    modifier = modifiers.get(at)
    return modifier if modifier and _belongs(modifier, text[at:start], text[start]) else None


def _after(text: str, end: int, modifiers: dict[int, _Hit]) -> _Hit | None:
    at = end + text.startswith(",", end)  # as in "diabetes, type 2"
    while at < len(text) and at not in modifiers and (text[at].isspace() or text[at] in HYPHENS):
        at += 1
    modifier = modifiers.get(at)
    return modifier if modifier and _belongs(modifier, text[end:at], text[at]) else None


def _belongs(modifier: _Hit, gap: str, following: str) -> bool:
    """A capital on the next line starts something else, and so does a "2" after a comma."""
    if following.isupper() and ("\n" in gap or "\r" in gap):
        return False
    if modifier.end - modifier.start <= 2 and any(mark in gap for mark in ",\r\n"):
        return False
    return joint(gap.lstrip(",")) != "break"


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
        # A pair in a later sentence does not hide a lone number in this one.
        own_end = _SENTENCE_END.search(text, start, values[0][0]) if values else None
        if fallback and (own_end or not values):
            within = (start, own_end.start() if own_end else stop)
            values = _values(text, fallback, within, last_start, measurement)[:1] + values
        for value in values:
            span = Span((*name.span.fragments, value), name.span.concept, name.span.attributes)
            yield Match(span, name.term)


def _values(
    text: str, pattern: str, within: Fragment, last_start: int, measurement: Measurement
) -> list[Fragment]:
    return [
        match.span()
        for match in _VALUES[pattern].finditer(text, *within)
        if match["value"]
        and match.start() <= last_start
        and (match.start() == within[0] or not inside_word(text, match.start()))
        and _fits(match["value"], measurement)
    ]


def _end_of_reach(text: str, places: list[Fragment], start: int, reach: int) -> int:
    """Where the word starts that has `reach` words between `start` and itself."""
    for i in range(bisect_left(places, (start, start)), len(places)):
        at = places[i][0]
        if text[at].isalnum() and (at == start or not inside_word(text, at)):
            if not reach:
                return at
            reach -= 1
    return len(text)


def _fits(value: str, measurement: Measurement) -> bool:
    decimals = re.findall(r"\.(\d+)|,(\d{1,2})(?!\d)", value)
    return all(len(a + b) <= measurement.decimals for a, b in decimals) and all(
        measurement.lowest <= number <= measurement.highest for number in numbers_in(value)
    )
