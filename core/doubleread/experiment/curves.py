"""Precision, recall and F1 from a run's counts, averaged over the repeats that are in so far."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from doubleread.agreement.coefficients import Values
from doubleread.division import defined, ratio
from doubleread.experiment.results import Outcome, Series

MEASURES = ("precision", "recall", "f1")
# A scope is what a score is of: one of the two averages, or a concept.
MICRO, MACRO, FIRST_CONCEPT = 0, 1, 2


@dataclass(frozen=True, eq=False)
class Point:
    """One step of one series. Scores are [micro, macro and then each concept; measure]."""

    learner: str
    series: Series
    alpha: int | None  # None: the average of the two batches
    step: int
    repeats: int
    documents: float
    kappa: float | None
    mean: Values
    sd: Values  # NaN from a single repeat
    totals: Values  # [concept, count], averaged over the repeats

    def score(self, scope: int, measure: str) -> float | None:
        return defined(self.mean[scope, MEASURES.index(measure)])

    def spread(self, scope: int, measure: str) -> float | None:
        return defined(self.sd[scope, MEASURES.index(measure)])

    def counts(self, scope: int) -> list[float]:
        """TP, FP and FN of one concept, or else summed over all."""
        counts = self.totals[scope - FIRST_CONCEPT] if scope > MACRO else self.totals.sum(axis=0)
        return list(map(float, counts))

    def convention(self, scope: int) -> str | None:
        """Says so where a score is not a quotient but a convention."""
        hits, extras, misses = self.counts(scope)
        if not hits + extras + misses:
            return "nothing to find and nothing found: 1 by convention"
        if not hits + extras:
            return "nothing found: precision is 0 by convention"
        return None if hits + misses else "nothing to find: recall is 0 by convention"


def accuracy(counts: ArrayLike) -> Values:
    """Precision, recall and F1 along the last axis, in place of TP, FP and FN.

    All three are 1 where there was nothing to find and nothing was found. Any other division by
    zero gives 0.
    """
    hits, extras, misses = np.moveaxis(np.asarray(counts, float), -1, 0)
    below = np.stack([hits + extras, hits + misses, hits + (extras + misses) / 2], axis=-1)
    scores = np.nan_to_num(ratio(hits[..., None], below))
    return np.where(below[..., 2:] == 0, 1.0, scores)


def scores(totals: ArrayLike) -> Values:
    """From [..., concept, count] to [..., scope, measure].

    The macro average is over the concepts in α's test labels, which no model can change.
    """
    counts = np.asarray(totals, float)
    each = accuracy(counts)
    present = (counts[..., 0] + counts[..., 2] > 0)[..., None]
    macro = ratio((each * present).sum(-2, keepdims=True), present.sum(-2, keepdims=True))
    return np.concatenate([accuracy(counts.sum(-2, keepdims=True)), macro, each], axis=-2)


def points(outcomes: Iterable[Outcome]) -> list[Point]:
    grouped: dict[tuple[str, Series, int], list[dict[int, Outcome]]] = defaultdict(lambda: [{}, {}])
    for outcome in outcomes:
        trial = outcome.trial
        if trial.series != Series.SWAP:
            grouped[trial.learner, trial.series, trial.step][trial.alpha][trial.repeat] = outcome
    curve = []
    for _, batches in sorted(grouped.items()):
        for alpha, batch in enumerate(batches):
            if batch:
                curve.append(_point(alpha, [[batch[repeat]] for repeat in sorted(batch)]))
        if in_both := sorted(batches[0].keys() & batches[1].keys()):
            curve.append(_point(None, [[batch[repeat] for batch in batches] for repeat in in_both]))
    return curve


def _point(alpha: int | None, repeats: Sequence[Sequence[Outcome]]) -> Point:
    """Each repeat holds the outcomes of one batch, or of both, whose scores are then averaged."""
    outcomes = [outcome for repeat in repeats for outcome in repeat]
    trial = outcomes[0].trial
    totals = np.array([[outcome.totals for outcome in repeat] for repeat in repeats])
    each = scores(totals).mean(axis=1)
    if len(repeats) > 1:
        sd = each.std(axis=0, ddof=1)
    else:
        at_an_end = trial.series == Series.MIX and trial.step in (0, 100)
        sd = np.full(each.shape[1:], 0.0 if at_an_end else np.nan)
    kappas = [outcome.kappa for outcome in outcomes if outcome.kappa is not None]
    return Point(
        trial.learner,
        trial.series,
        alpha,
        trial.step,
        repeats=len(repeats),
        documents=float(np.mean([outcome.documents for outcome in outcomes])),
        kappa=float(np.mean(kappas)) if kappas else None,
        mean=each.mean(axis=0),
        sd=sd,
        totals=totals.mean(axis=(0, 1)),
    )
