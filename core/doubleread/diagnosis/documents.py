"""Agreement by document: drift over a field, the worst documents, and how many more to code."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from doubleread.agreement.amounts import LEVEL
from doubleread.agreement.bootstrap import RELIABLE_DOCUMENTS, Estimate
from doubleread.agreement.coefficients import f1
from doubleread.agreement.counts import PairCounts
from doubleread.agreement.scores import Agreement, Scores, measure_agreement
from doubleread.division import defined
from doubleread.errors import DoublereadError
from doubleread.wording import natural_order

MOST_GROUPS = 60
WIDTH = 0.05  # of κ's interval, unless another is chosen
_INTERVAL_IN_ERRORS = 2 * 1.959964


@dataclass(frozen=True)
class Drift:
    field: str
    groups: Mapping[str, Agreement]  # by the field's value, in natural order; "" where it has none
    left_out: int  # the values with the fewest documents, where there are too many to show

    def scores(self, concept: str | None = None) -> dict[str, Scores]:
        return {v: a.concepts[concept] if concept else a.overall for v, a in self.groups.items()}


@dataclass(frozen=True)
class Unevenness:
    tested: int  # groups
    lowest: str
    highest: str
    p: float

    @property
    def beyond_chance(self) -> bool:
        return self.p < LEVEL


@dataclass(frozen=True)
class WorstDocument:
    id: str
    units: int  # t-units that one coder alone marked
    share: float  # of all such
    f1: float | None


def drift_over(counts: PairCounts, field: str, values: Sequence[str]) -> Drift:
    """`values` has each shared document's value of the field."""
    positions: dict[str, list[int]] = defaultdict(list)
    for i, value in enumerate(values):
        positions[value].append(i)
    largest = sorted(positions, key=lambda value: -len(positions[value]))[:MOST_GROUPS]
    groups = {
        value: measure_agreement(counts.of_documents(positions[value]))
        for value in sorted(largest, key=lambda value: (not value, natural_order(value)))
    }
    return Drift(field, groups, len(positions) - len(groups))


def unevenness(scores: Mapping[str, Scores]) -> Unevenness | None:
    """Cochran's Q over the groups with enough documents. None unless there are two."""
    from scipy.special import chdtrc

    usable = {
        value: (own.kappa.value, width / _INTERVAL_IN_ERRORS)
        for value, own in scores.items()
        if own.groups >= RELIABLE_DOCUMENTS and (width := width_of(own.kappa)) is not None
    }
    if len(usable) < 2:
        return None
    kappas, errors = np.array(list(usable.values())).T
    # A group in full agreement has an interval of no width, which must not outweigh all others.
    weights = 1 / np.where(errors > 0, errors, errors.max() or 1) ** 2
    spread = weights @ (kappas - weights @ kappas / weights.sum()) ** 2
    names = list(usable)
    p = float(chdtrc(len(names) - 1, spread))
    lowest, *_, highest = np.argsort(kappas, kind="stable")
    return Unevenness(len(names), names[lowest], names[highest], p)


def worst_documents(counts: PairCounts, ids: Sequence[str], most: int) -> list[WorstDocument]:
    both, only_a, only_b = (
        np.bincount(counts.document, counts.column(f"t-unit {cell}"), len(ids)).astype(float)
        for cell in ("both", "only_a", "only_b")
    )
    apart, scores = only_a + only_b, f1(both, both + only_a, both + only_b)
    return [
        WorstDocument(ids[i], int(apart[i]), float(apart[i] / apart.sum()), defined(scores[i]))
        for i in np.argsort(-apart, kind="stable")[:most]
        if apart[i]
    ]


def width_of(estimate: Estimate) -> float | None:
    return None if estimate.low is None or estimate.high is None else estimate.high - estimate.low


def check_width(width: float) -> None:
    if not 0.001 <= width <= 1:
        raise DoublereadError(f"The width is {width:g}. Give one from 0.001 to 1, such as 0.05.")


def documents_needed(scores: Scores, shared: int, width: float) -> int | None:
    """About how many more both must read. An interval narrows as the root of their number.

    Where patients were resampled, it takes that many documents of further patients.
    """
    now = width_of(scores.kappa)
    if now is None or (now == 0 and scores.groups < RELIABLE_DOCUMENTS):
        return None
    return max(0, math.ceil(shared * (now / width) ** 2) - shared)
