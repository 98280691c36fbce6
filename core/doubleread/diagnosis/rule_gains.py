"""How the overall κ would change if both coders followed a rule in all the shared documents."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import product

import numpy as np

from doubleread.corpus.guideline import Matter, Rule, Topic
from doubleread.corpus.model import Document, Span, SpanIndex
from doubleread.corpus.tokens import Tokens
from doubleread.corpus.wordings import words_in
from doubleread.diagnosis.concordance import Concordance
from doubleread.diagnosis.gains import Table, gain_by
from doubleread.guideline.occurrences import indexed
from doubleread.guideline.places import Mends, mends_at, places_of

_REPORTED = 200  # documents between two reports of progress


@dataclass(frozen=True)
class Coded:
    """A document with each of the two coders' spans, and the concepts on which they differ."""

    document: Document
    spans: tuple[Sequence[Span], ...]
    disputed: Collection[str]


@dataclass(frozen=True)
class Answered:
    """What one answer to a question would do."""

    gain: float | None
    breaches: int | None  # how often the two do otherwise today. Not counted for punctuation


@dataclass
class _Trial:
    """How the table changes under one answer, as the documents are gone through."""

    rule: Rule
    growth: Sequence[int] = (0, 0, 0)  # of the t-units that both mark, only a, and only b
    freed: Counter[str] = field(default_factory=Counter)  # t-units, by concept
    breaches: int = 0

    def follow(self, document: Document, readings: Sequence[SpanIndex]) -> bool:
        """Returns whether any place keeps the rule already."""
        mends, is_kept = [], False
        for spans in readings:
            places = places_of(self.rule, document, spans, readings)
            broken = [place for place in places if not place.kept]
            self.breaches += len(broken)
            is_kept |= len(broken) < len(places)
            mends.append(mends_at(broken, self.rule, document, spans, readings))
        if moved := {span for gone, come in mends for span in gone | come}:
            self._count(moved, mends, readings, indexed(document.text).tokens)
        return is_kept

    def _count(
        self,
        moved: set[Span],
        mends: Sequence[Mends],
        readings: Sequence[SpanIndex],
        tokens: Tokens,
    ) -> None:
        # All else stays as it is, so only the spans that share a token with these need be counted.
        stretches = {tokens.within(span.start, span.end) for span in moved}
        words = [(tokens.starts[i], tokens.ends[j - 1]) for i, j in stretches if i < j]
        before = [{span for piece in words for span in own.touching((piece,))} for own in readings]
        after = [own - gone | come for own, (gone, come) in zip(before, mends, strict=True)]
        for concept in {span.concept for span in moved}:
            old, new = _cells(before, concept, tokens), _cells(after, concept, tokens)
            self.growth = [grown + n - o for grown, o, n in zip(self.growth, old, new, strict=True)]
            self.freed[concept] += sum(old) - sum(new)

    def answered(self, table: Table) -> Answered:
        counted = all(map(words_in, self.rule.matter.wordings))
        return Answered(gain_by(table, self.growth, self.freed), self.breaches if counted else None)


def rule_gains(
    matters: Iterable[Matter],
    coded: Sequence[Coded],
    concordance: Concordance,
    table: Table,
    progress: Callable[[str, float], None],
) -> dict[Matter, tuple[Answered, Answered]]:
    """Of “yes”, and of “no”. `coded` is in the order of the concordance."""
    trials = {
        matter: (_Trial(Rule(matter, True)), _Trial(Rule(matter, False)))
        for matter in matters
        if matter.topic != Topic.ATTRIBUTE
    }
    disputing: dict[str, set[int]] = defaultdict(set)
    for number, entry in enumerate(coded):
        for concept in entry.disputed:
            disputing[concept].add(number)
    concerned: dict[int, list[Matter]] = defaultdict(list)
    for matter in trials:
        if matter.wordings:
            numbers = set(_holders(matter, concordance))
        else:
            numbers = set.intersection(*(disputing[concept] for concept in matter.concepts))
        for number in numbers:
            concerned[number].append(matter)
    for done, (number, own) in enumerate(concerned.items()):
        if not done % _REPORTED:
            progress("Trying each answer", done / len(concerned))
        document, indexes = coded[number].document, list(map(SpanIndex, coded[number].spans))
        for yes, no in map(trials.__getitem__, own):
            if yes.follow(document, indexes):  # only a place that keeps “yes” can break “no”
                no.follow(document, indexes)
    return {m: (yes.answered(table), no.answered(table)) for m, (yes, no) in trials.items()}


def _holders(matter: Matter, concordance: Concordance) -> Iterator[int]:
    """Where its words may matter. Punctuation is not found, and does not count in κ either."""
    for words in map(words_in, matter.wordings):
        starts = concordance.find(words)
        if matter.whole and matter.topic != Topic.SPAN:  # only in a span, or beside one
            names = product((0, 1), matter.concepts)
            near = [concordance.touched(name, starts - 1, len(words) + 2) for name in names]
            starts = starts[np.any(near, axis=0)]
        yield from concordance.holders(starts)


def _cells(sides: Sequence[set[Span]], concept: str, tokens: Tokens) -> tuple[int, int, int]:
    a, b = (
        tokens.covered(f for span in spans if span.concept == concept for f in span.fragments)
        for spans in sides
    )
    return (a & b).bit_count(), (a & ~b).bit_count(), (b & ~a).bit_count()
