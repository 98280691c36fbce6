"""What became of a phrase, or of the joint between two words, at the other places it stands."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from math import log
from typing import NamedTuple

from doubleread.corpus.model import Span, united
from doubleread.suggest.texts import Mark, Text

Phrase = tuple[str, ...]
# What can become of a phrase, given a concept. They are the fields of `Uses`.
SAME, OTHER_BOUNDARY, OTHER_CONCEPT, UNMARKED = range(4)
_OFTEN = 4  # places in one text, beyond which a count is worth keeping
_MOST_TOTALS = 50_000  # that are kept, since any phrase may be asked about with any concept
_PAIRS = ("()", "[]", "{}", "（）", "«»", '"“”„', "'‘’")  # noqa: RUF001


class Uses(NamedTuple):
    """How often a phrase is marked just so, otherwise, or not at all."""

    same: float = 0
    other_boundary: float = 0
    other_concept: float = 0
    unmarked: float = 0

    @property
    def total(self) -> float:
        return sum(self)

    def odds(self) -> list[float]:
        """Log-odds of “just so” against each other fate, and all of them. 0 without evidence."""
        return [log((self.same + 0.5) / (n + 0.5)) for n in (*self[1:], self.total - self.same)]

    def scaled(self, by: float) -> "Uses":
        return Uses(*[count * by for count in self])


def added(uses: Iterable[Uses]) -> Uses:
    return Uses(*map(sum, zip(*uses, strict=True)))


class _Index:
    """Sorted marks. Whether any is at a place takes no longer to tell where many overlap."""

    def __init__(self, marks: Sequence[Mark]) -> None:
        self._marks = marks
        self._reach = list(accumulate((stop for _, stop, _ in marks), max))

    def holds(self, mark: Mark) -> bool:
        return bisect_left(self._marks, mark) < bisect_right(self._marks, mark)

    def overlaps(self, first: int, stop: int) -> bool:
        earliest = bisect_right(self._reach, first)
        return first < stop and earliest < len(self._marks) and self._marks[earliest][0] < stop

    def overlapping(self, first: int, stop: int) -> set[Mark]:
        near = self._marks[bisect_right(self._reach, first) : bisect_left(self._marks, (stop,))]
        return {mark for mark in near if mark[1] > first} if first < stop else set()


class Marked:
    """One reading of a text."""

    def __init__(self, text: Text, spans: Iterable[Span]) -> None:
        self.text, self.spans = text, sorted(spans)
        self.marks = text.marks(self.spans)
        self._counts = Counter(concept for _, _, concept in self.marks)
        self._fates: dict[tuple[Phrase, str], list[int]] = {}  # of phrases that stand often
        self._index = _Index(self.marks)

    def count(self, concept: str) -> int:
        return self._counts[concept]

    def overlapping(self, first: int, stop: int) -> set[Mark]:
        return self._index.overlapping(first, stop)

    def fate(self, mark: Mark) -> int:
        first, stop, concept = mark
        if not self._index.overlaps(first, stop):
            return UNMARKED
        own = self._by_concept.get(concept)
        if own is None or not own.overlaps(first, stop):
            return OTHER_CONCEPT
        return SAME if own.holds(mark) else OTHER_BOUNDARY

    @cached_property
    def _by_concept(self) -> dict[str, _Index]:
        marks = defaultdict(list)
        for mark in self.marks:
            marks[mark[2]].append(mark)
        return {concept: _Index(own) for concept, own in marks.items()}

    def uses(self, phrase: Phrase, concept: str, apart_from: int | None = None) -> Uses:
        places, size = self.text.places(phrase), len(phrase)
        if (counts := self._fates.get((phrase, concept))) is None:
            counts = [0] * 4
            for at in places:
                counts[self.fate((at, at + size, concept))] += 1
            if len(places) > _OFTEN:
                self._fates[phrase, concept] = counts
        if apart_from is not None:
            counts = counts.copy()
            first = bisect_left(places, apart_from - size + 1)
            for at in places[first : bisect_left(places, apart_from + size)]:
                counts[self.fate((at, at + size, concept))] -= 1
        return Uses(*counts)

    @cached_property
    def habits(self) -> set[tuple[object, bool]]:
        """Each kind of joint that a span runs across or stops at, and edge that it has or shuns."""
        text, seen = self.text, set[tuple[object, bool]]()
        for first, stop in united((first + 1, stop) for first, stop, _ in self.marks):
            seen.update((key, True) for at in range(first, stop) for key in joint(text, at))
        for first, stop, _ in self.marks:
            *at_start, _ = joint(text, first)
            words, gap, _, after = joint(text, stop)
            seen.update((key, False) for key in (*at_start, words, gap, after))
        for span in self.spans:
            seen.update(edges(text, span))
        return seen


def joint(text: Text, at: int) -> tuple[object, ...]:
    """The place before a token, by both its words, its punctuation, and each word with that."""
    before, gap, after = text.word(at - 1), text.gap(at), text.word(at)
    return ("words", before, after), ("gap", gap), ("before", before, gap), ("after", gap, after)


def edges(text: Text, span: Span) -> Iterator[tuple[object, bool]]:
    """Whether the span cuts a word, and takes in the character beside its first and last token."""
    first, stop, _ = text.mark(span)
    if first < stop:
        start, end = text.tokens.starts[first], text.tokens.ends[stop - 1]
        yield ("cut", span.concept), span.start > start or span.end < end
        words = text.text[span.start : span.end]
        beside = text.text[max(0, start - 1) : start], text.text[end : end + 1]
        for side, inside in enumerate((span.start < start, span.end > end)):
            if not (inside and _has_partner(beside[side], words)):
                yield ("edge", side, beside[side]), inside


def _has_partner(character: str, words: str) -> bool:
    """A bracket or quotation mark that is closed within the span belongs there."""
    family = next((some for some in _PAIRS if character in some), "")
    return sum(map(words.count, family)) > 1


def is_balanced(words: str) -> bool:
    return words.count("(") == words.count(")") and words.count("[") == words.count("]")


class Usage:
    """The readings of distinct texts. Every answer leaves out the text that it is for."""

    def __init__(self, texts: Iterable[Sequence[Marked]]) -> None:
        self._readings = {readings[0].text.digest: readings for readings in texts}
        self._holding: dict[str, set[int]] = defaultdict(set)
        self._marking: dict[str, set[int]] = defaultdict(set)
        self._lexicon: dict[Phrase, set[str]] = defaultdict(set)
        self._lengths: dict[str, set[int]] = defaultdict(set)
        self._habits: Counter[tuple[object, bool]] = Counter()
        self._totals = lru_cache(_MOST_TOTALS)(self._total)
        for digest, readings in self._readings.items():
            words = readings[0].text.words
            for word in words:
                self._holding[word].add(digest)
            for reading in readings:
                self._habits.update(reading.habits)
                for first, stop, concept in reading.marks:
                    self._lexicon[words[first:stop]].add(concept)
                    self._lengths[words[first]].add(stop - first)
                    for word in words[first:stop]:
                        self._marking[word].add(digest)

    def uses(self, text: Text, mark: Mark, by_text: bool = True) -> Uses:
        """By text, all the places and readings of one text together count once."""
        key = text.words[mark[0] : mark[1]], mark[2], by_text
        total = self._totals(*key)
        if text.digest not in self._readings:
            return total
        own = self._in(text.digest, *key)
        return Uses(*[max(0.0, round(a - b, 6)) for a, b in zip(total, own, strict=True)])

    def habit(self, text: Text, key: object) -> float:
        """The log-odds that a span takes in such a joint or edge."""
        inside, outside = self._habits[key, True], self._habits[key, False]
        if inside or outside:
            for own in self._readings.get(text.digest, ()):
                inside -= (key, True) in own.habits
                outside -= (key, False) in own.habits
        return log((inside + 0.5) / (outside + 0.5))

    def spread(self, text: Text, word: str) -> int:
        """How many texts hold the word."""
        holders = self._holding.get(word, ())
        return len(holders) - (text.digest in holders)

    def known(self, text: Text, least: float) -> Iterator[Mark]:
        """The places of the phrases that are marked in at least this share of their texts."""
        for first, word in enumerate(text.words):
            for length in self._lengths.get(word, ()):
                if first + length <= len(text.words):
                    for concept in self._lexicon.get(text.words[first : first + length], ()):
                        uses = self.uses(text, mark := (first, first + length, concept))
                        if uses.same > least * uses.total:
                            yield mark

    def _total(self, phrase: Phrase, concept: str, by_text: bool) -> Uses:
        holders = sorted((self._holding.get(word, set()) for word in phrase), key=len)
        digests, unmarked = set.intersection(*holders), 0
        if by_text and len(phrase) == 1:  # most texts never mark a common word
            unmarked = len(digests - self._marking[phrase[0]])
            digests &= self._marking[phrase[0]]
        by_digest = [self._in(digest, phrase, concept, by_text) for digest in sorted(digests)]
        return added([Uses(unmarked=unmarked), *by_digest])

    def _in(self, digest: int, phrase: Phrase, concept: str, by_text: bool) -> Uses:
        uses = added([reading.uses(phrase, concept) for reading in self._readings[digest]])
        return uses.scaled(1 / uses.total) if by_text and uses.total else uses
