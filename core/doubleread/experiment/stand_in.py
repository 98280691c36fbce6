"""May a candidate stand in for a coder? It must agree with the team as the team does with itself.

No gold standard is used, since one favours the coders from whose work it was made.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from doubleread.agreement.bootstrap import RESAMPLES, Estimate, Resampled, estimate
from doubleread.agreement.coefficients import Values, f1
from doubleread.agreement.counts import UNITS, PairCounts
from doubleread.division import defined, ratio
from doubleread.experiment.verdict import (
    FEWEST_DOCUMENTS,
    LOWEST_F1,
    TOLERANCE,
    Verdict,
    verdict_on,
)
from doubleread.wording import counted

MENTION = "mention"
STAND_IN_UNITS = (*UNITS, MENTION)
_Scope = str | None  # a concept, or None for all


@dataclass(frozen=True)
class Gap:
    """How far the candidate is from the team, on one concept or on all."""

    documents: int  # in which the coders marked it
    human_f1: Estimate
    candidate_f1: Estimate
    difference: Estimate  # the candidate's less the team's
    precision: float | None  # the candidate's, with each coder in turn taken to be right
    recall: float | None
    withheld_because: str | None

    def verdict(self, tolerance: float = TOLERANCE) -> Verdict | None:
        low, high = self.difference.low, self.difference.high
        if self.withheld_because or low is None or high is None:
            return None
        return verdict_on(-high, -low, tolerance)


@dataclass(frozen=True)
class StandIn:
    candidate: str
    coders: tuple[str, ...]
    unit: str
    documents: int
    resampled: Resampled
    overall: Gap
    concepts: dict[str, Gap]
    trained_on: int  # documents that are left out for that reason
    unplaced: int  # the candidate's quotes that are nowhere in these documents


def measure_stand_in(
    among_coders: Sequence[PairCounts],
    with_coders: Sequence[PairCounts],
    unit: str,
    trained_on: int,
    unplaced: int,
) -> StandIn:
    """Given the counts of every two coders, and of the candidate with each, on the same documents.

    The same documents give the same resamples, so the difference is paired.
    """
    bootstrap = with_coders[0].bootstrap
    human = _mean_scores(among_coders, unit)
    candidate = _mean_scores(with_coders, unit)
    holding: dict[_Scope, set[int]] = defaultdict(set)
    for counts in among_coders:
        for concept, rows in counts.rows_by_concept().items():
            holding[concept].update(counts.document[rows].tolist())
        holding[None].update(counts.document.tolist())

    def gap(scope: _Scope) -> Gap:
        documents = sorted(holding[scope])
        groups = len(set(bootstrap.groups[documents].tolist()))
        team, own = human[scope][2:], candidate[scope][2:]
        precision, recall = candidate[scope][:2]
        difference = estimate(own - team, groups)
        return Gap(
            len(documents),
            estimate(team, groups),
            estimate(own, groups),
            difference,
            defined(precision),
            defined(recall),
            _why_withheld(scope, groups, bootstrap.resampled, defined(team[0]), difference),
        )

    concepts = sorted({name for counts in with_coders for name in counts.concepts_used()})
    return StandIn(
        candidate=with_coders[0].coders[0],
        coders=tuple(counts.coders[1] for counts in with_coders),
        unit=unit,
        documents=len(with_coders[0].tokens),
        resampled=bootstrap.resampled,
        overall=gap(None),
        concepts={concept: gap(concept) for concept in concepts},
        trained_on=trained_on,
        unplaced=unplaced,
    )


def _mean_scores(pairs: Sequence[PairCounts], unit: str) -> Mapping[_Scope, Values]:
    """Precision, recall, and then F1 in each sample. Undefined for one pair is so for all."""
    totals: dict[_Scope, Values] = {}
    seen: dict[_Scope, int] = defaultdict(int)
    for counts in pairs:
        for scope, scores in _scores(counts, unit):
            totals[scope] = totals.get(scope, 0) + scores
            seen[scope] += 1
    undefined = np.full(2 + RESAMPLES + 1, np.nan)
    means = {s: totals.pop(s) / len(pairs) for s in seen if seen[s] == len(pairs)}
    return defaultdict(lambda: undefined, means)


def _scores(counts: PairCounts, unit: str) -> Iterator[tuple[_Scope, Values]]:
    if unit == MENTION:
        columns = [counts.column(name) for name in ("exact_matches", "mentions_a", "mentions_b")]
    else:
        both = counts.column(f"{unit} both")
        columns = [both, *(both + counts.column(f"{unit} only_{side}") for side in "ab")]
    for scope, sums in counts.sums(columns, columns[:1]):
        matches, given, wanted = sums.samples
        observed = ratio(matches[0], [given[0], wanted[0]])
        yield scope, np.concatenate([observed, f1(matches, given, wanted)])


def _why_withheld(
    scope: _Scope, groups: int, resampled: Resampled, human_f1: float | None, difference: Estimate
) -> str | None:
    if groups < FEWEST_DOCUMENTS:
        what = "a span" if scope is None else "it"
        where = "for" if resampled.unit == "patient" else "in"
        marked = f"the coders marked {what} {where} {counted(groups, resampled.unit)}"
        return f"{marked}, and {FEWEST_DOCUMENTS} are needed"
    if human_f1 is not None and human_f1 < LOWEST_F1:
        return f"the coders’ F1 with each other is under {LOWEST_F1}, so there is no bar to clear"
    return "F1 is undefined" if difference.low is None else None
