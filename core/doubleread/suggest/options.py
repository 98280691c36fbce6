"""A dispute's rival versions, each described by what speaks for and against it."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from math import log, sqrt

from doubleread.corpus.model import Span
from doubleread.disputes import Dispute
from doubleread.review.choices import as_result
from doubleread.suggest.evidence import Evidence, log_odds, tally
from doubleread.suggest.texts import Mark
from doubleread.suggest.usage import Uses

# A feature's name begins with its ground: the part of the reason that it counts towards.
Feature = tuple[str, ...]
_Values = Iterator[tuple[Feature, float]]


@dataclass(frozen=True)
class Option:
    spans: tuple[Span, ...]  # none, to mark nothing
    coders: tuple[str, ...]
    features: dict[Feature, float]


def options_of(evidence: Evidence, disputes: Sequence[Dispute]) -> list[list[Option]]:
    """For each dispute of one document, in an order that depends on their content alone."""
    alone: dict[str, float] = defaultdict(float)
    for dispute in disputes:
        for coder, spans in dispute.options.items():
            alone[coder] += bool(spans) and not all(dispute.options.values())
    described = []
    for dispute in disputes:
        holders: dict[tuple[Span, ...], list[str]] = defaultdict(list)
        for coder, spans in dispute.options.items():
            holders[as_result(spans)].append(coder)
        options = []
        for spans, coders in sorted(holders.items()):
            features: dict[Feature, float] = defaultdict(float)
            for name, value in _Described(evidence, dispute, spans, coders).features(alone):
                features[name] += value
            options.append(Option(spans, tuple(coders), dict(features)))
        described.append(options)
    return described


class _Described:
    def __init__(
        self, evidence: Evidence, dispute: Dispute, spans: Sequence[Span], coders: Sequence[str]
    ) -> None:
        self.evidence, self.text, self.dispute = evidence, evidence.text, dispute
        self.spans, self.coders = spans, coders
        self.others = [coder for coder in dispute.options if coder not in coders]
        self.marks = self.text.marks(spans)
        self.rivals = self.text.marks(s for coder in self.others for s in dispute.options[coder])
        self._rivals_tally = tally(self.text, self.rivals)
        # Whether to mark at all is another question than how, so each also has weights of its own.
        self.question = "how" if self.marks and self.rivals else "whether"

    def features(self, alone: dict[str, float]) -> _Values:
        yield ("votes",), len(self.coders)
        for coder in self.coders:
            yield ("trend", "coder", coder), 1
        if not self.spans:
            return
        yield ("trend", "marked"), 1
        yield ("trend", "spans"), log(len(self.spans))
        yield ("ragged",), any(map(self.evidence.is_ragged, self.spans))
        yield ("unbalanced",), any(map(self.evidence.is_unbalanced, self.spans))
        yield from self._attributes()
        for mark in self.marks:
            for name, value in self._measures(mark):
                yield name, value / len(self.marks)
                yield (*name, self.question), value / len(self.marks) / 2
            for name in self._names(mark):
                yield name, 1 / len(self.marks)
        if self.question == "how":
            yield from self._further_words()
        else:
            for whose, coders in (("own", self.coders), ("others", self.others)):
                yield ("document", whose), _mean(log(1 + alone[coder]) for coder in coders)

    def _measures(self, mark: Mark) -> _Values:
        evidence, text, (first, stop, concept) = self.evidence, self.text, mark
        covered, _ = evidence.beliefs.cover(mark)
        yield ("wording", "exact"), log_odds(evidence.beliefs.exactly(mark)) / 3
        yield ("wording", "mean"), log_odds(_mean(covered)) / 3
        yield ("wording", "least"), log_odds(min(covered)) / 3
        yield ("wording", "most"), log_odds(max(covered)) / 3
        yield from _rates(("elsewhere",), evidence.elsewhere(mark))
        yield from _rates(("nearby", "own"), evidence.nearby(mark, self.coders))
        yield from _rates(("nearby", "others"), evidence.nearby(mark, self.others))

        words, places = text.words[first:stop], text.places(text.words[first:stop])
        rarity = [-log((1 + evidence.usage.spread(text, word)) / 200) / 2 for word in words]
        theirs = self._theirs
        shape = {
            "length": log(len(words)),
            "capitals": text.span(mark).text_in(text.text).isupper(),
            "punctuation": any(text.gap(at) not in ("", "-", "'") for at in range(first + 1, stop)),
            "first": places[0] == first,
            "opening": places[0] < 15,
            "repeated": log(len(places)),
            "position": first / len(text.words),
            "rare": _mean(rarity),
            "rare first": rarity[0],
            "rare last": rarity[-1],
            "their spans": log(1 + theirs("spans")) / 2,
            "their concept": log(1 + theirs("concept", concept)),
            "their concept at all": bool(theirs("concept", concept)),
            "their words": _mean(bool(theirs("word", concept, word)) for word in words),
            "after a span": bool(theirs("stop", first) or theirs("stop", first - 1)),
            "before a span": bool(theirs("first", stop) or theirs("first", stop + 1)),
        }
        yield from ((("shape", name), value) for name, value in shape.items())
        yield ("shape", "concept", concept), 1

    def _theirs(self, *key: object) -> int:
        """Of the other coders' spans outside this dispute."""
        return self.evidence.tally_of(self.others)[key] - self._rivals_tally[key]

    def _names(self, mark: Mark) -> Iterator[Feature]:
        """What only decisions can give a meaning."""
        text, (first, stop, concept) = self.text, mark
        yield "phrase", concept, *text.words[first:stop]
        yield "words", "first", text.words[first]
        yield "words", "last", concept, text.words[stop - 1]
        yield "words", "ending", concept, text.words[stop - 1][-3:]
        yield "shape", "before", text.gap(first)
        yield "shape", "after", text.gap(stop)
        yield "shape", "against", concept, *sorted({rival[2] for rival in self.rivals})

    def _further_words(self) -> _Values:
        """Those that the other versions leave out."""
        own, theirs = _tokens(self.marks), _tokens(self.rivals)
        further = sorted(own - theirs)
        yield ("longer",), len(own) > len(theirs)
        yield ("longer", self.dispute.kind.value), len(own) > len(theirs)
        for side, reaches in (("left", min(own) < min(theirs)), ("right", max(own) > max(theirs))):
            yield ("longer", side), reaches
            yield from ((("shape", side, coder), reaches) for coder in self.coders)
        if not further:
            return
        words = [self.text.words[at] for at in further]
        yield ("longer", "one word"), len(further) == 1
        yield ("longer", "many words"), len(further) > 3
        spread = max(self.evidence.usage.spread(self.text, word) for word in words)
        yield ("wording", "common word"), log(1 + spread) / 4
        covered = self.evidence.beliefs.covered()[:, further].max(axis=0)
        yield ("wording", "further"), _mean(map(log_odds, covered.tolist())) / 3
        for where, look in (("wording", self.evidence.elsewhere), ("shape", self.evidence.nearby)):
            # Whether a word is marked at all is the same for every concept, so it is counted once.
            uses = (look((at, at + 1, "")) for at in further)
            odds = (log((use.total - use.unmarked + 0.5) / (use.unmarked + 1)) for use in uses)
            yield (where, "further words"), _mean(odds) / 2
        for word in words:
            yield ("words", "further", word), 1 / sqrt(len(words))
            yield ("words", "further ending", word[-2:]), 1 / len(words)

    def _attributes(self) -> _Values:
        names = sorted({name for span in self.dispute.spans for name, _ in span.attributes})
        for span in self.spans:
            yield ("trend", "attributes"), len(span.attributes) / len(self.spans)
            for name in names:
                cues = self.evidence.attributes.cues(self.text, span, name)
                yield ("attribute",), log_odds(max(cue.share for cue in cues)) / len(self.spans)
            yield from ((("words", "attribute", *pair), 1) for pair in span.attributes)


def _rates(name: Feature, uses: Uses) -> _Values:
    yield from (((*name, fate), odds / 2) for fate, odds in zip(_FATES, uses.odds(), strict=True))
    yield (*name, "seen"), uses.total > 0
    yield (*name, "ever"), uses.same > 0


_FATES = (*Uses._fields[1:], "any other")


def _tokens(marks: Iterable[Mark]) -> set[int]:
    return {at for first, stop, _ in marks for at in range(first, stop)}


def _mean(values: Iterable[float]) -> float:
    listed = list(values)
    return sum(listed) / len(listed)
