"""The spans that a reading might have had, and how likely it was to have each.

This needs no truth: a model learns from the other documents when a candidate gets marked.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from math import log

import numpy as np
from numpy.typing import NDArray

from doubleread.suggest.evidence import Evidence, Joint, log_odds
from doubleread.suggest.logistic import Floats, fit_logistic
from doubleread.suggest.texts import Mark
from doubleread.suggest.usage import SAME, UNMARKED, Marked, Uses

_LEAST = 0.03
_ENOUGH = 20  # candidates on each side, for a model of when they are marked


@dataclass(frozen=True, eq=False)
class Candidates:
    """Of one text. There are several to each word, and a dict for each would take 4 KB."""

    marks: list[Mark]
    fates: NDArray[np.int64]
    proposed: NDArray[np.bool_]  # it would be a candidate even if the reading lacked it
    names: list[str]  # of the features
    table: Floats  # [candidate, feature]

    def features(self, at: int) -> dict[str, float]:
        return dict(zip(self.names, self.table[at].tolist(), strict=True))


def candidates_of(evidence: Evidence, reading: Marked, unknown: Marked) -> Candidates:
    """The reading's own spans, and those that a tagger or a repeated phrase proposes."""
    text = evidence.text
    proposed = {*evidence.beliefs.likely(_LEAST), *evidence.usage.known(text, _LEAST)}
    firsts = defaultdict(list)
    for first, stop, concept in reading.marks:
        firsts[text.words[first:stop], concept].append(first)
    for (phrase, concept), marked in firsts.items():
        # A place is proposed by any marked one that does not overlap it.
        size, places = len(phrase), text.places(phrase)
        others = (at for at in places if max(at - marked[0], marked[-1] - at) >= size)
        proposed.update((at, at + size, concept) for at in others)
    known = {mark for mark in proposed if not unknown.overlapping(mark[0], mark[1])}
    marks = sorted(known.union(reading.marks))
    names = list(_features(evidence, reading, marks[0])) if marks else []
    table = np.empty((len(marks), len(names)))
    for at, mark in enumerate(marks):
        table[at] = list(_features(evidence, reading, mark).values())
    fates = np.array(list(map(reading.fate, marks)), np.int64)
    return Candidates(
        marks, fates, np.array([m in proposed for m in marks], np.bool_), names, table
    )


class Expectations:
    """For each of these folds, models of a candidate's fate that were trained on the others."""

    def __init__(self, examples: Sequence[tuple[int, Candidates]], folds: Iterable[int]) -> None:
        self._weights: dict[tuple[int, int], Floats | None] = {}
        for fold in folds:
            if others := [some for own, some in examples if own != fold and some.marks]:
                # A span that is a candidate only because it is marked would give its fate away.
                table = np.concatenate([some.table[some.proposed] for some in others])
                fates = np.concatenate([some.fates[some.proposed] for some in others])
                for fate in (SAME, UNMARKED):
                    self._weights[fold, fate] = _fit(table, fates == fate)

    def odds(self, fold: int, candidates: Candidates, fate: int) -> list[float]:
        """The log-odds of that fate. With too little to learn from, the tagger's own."""
        weights = self._weights.get((fold, fate))
        if weights is None or not candidates.marks:
            return [
                _by_tagger(candidates.features(at), fate) for at in range(len(candidates.marks))
            ]
        return list(np.clip(candidates.table @ weights, -9, 9).tolist())


def _by_tagger(features: dict[str, float], fate: int) -> float:
    if fate == SAME:
        return 3 * features["exact"]
    return -3 * max(features["covered"], features["other concepts"])


def _fit(table: Floats, outcomes: NDArray[np.bool_]) -> Floats | None:
    if min(outcomes.sum(), (~outcomes).sum()) < _ENOUGH:
        return None
    spread = np.array([100.0, *[1.0] * (table.shape[1] - 1)])  # the intercept is all but free
    return fit_logistic(table, outcomes, np.ones(len(table)), np.zeros(len(spread)), spread)


def _features(evidence: Evidence, reading: Marked, mark: Mark) -> dict[str, float]:
    """None tells what the reading has at this very place."""
    text, (first, stop, concept) = evidence.text, mark
    phrase = text.words[first:stop]
    exact = evidence.beliefs.exactly(mark)
    covered, by_others = evidence.beliefs.cover(mark)
    features = {
        "always": 1,  # the first is the intercept's
        "chance": exact,
        "exact": log_odds(exact) / 3,
        "covered": log_odds(sum(covered) / len(covered)) / 3,
        "least covered": log_odds(min(covered)) / 3,
        "most covered": log_odds(max(covered)) / 3,
        "other concepts": log_odds(by_others) / 3,
    }
    nearby = reading.uses(phrase, concept, first)
    for where, uses in (("elsewhere", evidence.elsewhere(mark)), ("nearby", nearby)):
        total = uses.total
        values = (
            *uses.odds(),
            *((n + 0.25) / (total + 1) for n in uses),
            total > 0,
            log(1 + total),
        )
        features |= zip(_NAMES[where], values, strict=True)

    there = reading.overlapping(first, stop)
    beside = reading.overlapping(first - 1, stop + 1) - there
    alike = reading.count(concept) - sum(other[2] == concept for other in there)
    words = [evidence.elsewhere((at, at + 1, concept)) for at in range(first, stop)]
    inner = [evidence.joint(at) for at in range(first + 1, stop)] or [Joint(0, 0, 0, 0)]
    left, right = evidence.joint(first), evidence.joint(stop)
    before, after = text.gap(first), text.gap(stop)
    features |= zip(
        _NAMES["inner"], (min(odds) / 2 for odds in zip(*inner, strict=True)), strict=True
    )
    return features | {
        "length": log(stop - first),
        "first of its kind": text.places(phrase)[0] == first,
        "position": first / len(text.words),
        "capital": text.is_capital(first),
        "capital before": text.is_capital(first - 1) and not before,
        "capital after": text.is_capital(stop) and not after,
        "bracket before": before.endswith("("),
        "hyphen before": before == "-",
        "hyphen after": after == "-",
        "punctuation before": bool(before),
        "punctuation after": bool(after),
        "span before": any(neighbour[1] == first for neighbour in beside),
        "span after": any(neighbour[0] == stop for neighbour in beside),
        "of this concept": log(1 + alike),
        "density": log((1 + len(reading.marks) - len(there)) / len(text.words)) + 3,
        "unmarked twice": nearby.unmarked > 0,
        "cuts words apart": max(left.words, right.words) / 2,
        "usually starts earlier": left.before / 2,
        "usually ends later": right.after / 2,
        "odd word": max(log((w.unmarked + 1) / (w.total - w.unmarked + 1)) for w in words) / 2,
        "words of another concept": sum(
            log((w.other_concept + 0.5) / (w.same + w.other_boundary + 0.5)) for w in words
        )
        / (2 * len(words)),
    }


_MEASURES = [*(f"odds {i}" for i in range(4)), *Uses._fields, "seen", "count"]
_NAMES = {
    where: [f"{where} {measure}" for measure in _MEASURES] for where in ("elsewhere", "nearby")
}
_NAMES["inner"] = [f"inner {name}" for name in Joint._fields]
