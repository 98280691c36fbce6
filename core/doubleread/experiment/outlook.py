"""About how many more documents would decide an open verdict, of a run or on a stand-in.

The number depends on how far the true loss is from the tolerance, which is just what is not known.
Taking today's estimate for the truth would ask for endless documents where it happens to lie near
the tolerance. So all the losses that today's interval allows are weighed, as a clinical trial's
predictive power does, and the answer is the number that gives an even chance of a decision.

An open verdict's true loss tends to lie nearer to the tolerance than its estimate, as subsamples of
real data show. So the belief that it lies at the tolerance counts as much as today's data.
"""

from bisect import bisect_left
from dataclasses import dataclass
from math import ceil, sqrt
from statistics import NormalDist

from doubleread.experiment.significance import NORMAL_TAIL
from doubleread.experiment.stand_in import StandIn
from doubleread.experiment.verdict import Cost, Sample

EVEN_CHANCE = 0.5
# Even a loss right at the tolerance has that chance with 19 times the data.
_MOST_TIMES = 20


@dataclass(frozen=True)
class Outlook:
    """With more documents. A run is taken to test on all of α's."""

    more_documents: int
    margin: float  # half of its interval's width
    chance: float  # that it is called safe or harmful


@dataclass(frozen=True)
class _Interval:
    """Of a loss in F1, as it is today."""

    middle: float
    margin: float
    sample: Sample
    training_share: float = 0  # of its variance; the rest is the test set's


def outlook(cost: Cost, more: int, tolerance: float) -> Outlook | None:
    today = _interval_of(cost)
    return _with_more(today, more, tolerance) if today else None


def deciding_outlook(cost: Cost, tolerance: float) -> Outlook | None:
    """None where there is nothing to decide."""
    today = _interval_of(cost) if cost.verdict(tolerance) == "too little data to tell" else None
    return _deciding(today, tolerance) if today else None


def more_to_decide(result: StandIn, tolerance: float) -> int | None:
    """Documents for the candidate and the coders to read. None where there is nothing to decide."""
    low, high = result.overall.difference.low, result.overall.difference.high
    if (
        low is None
        or high is None
        or result.overall.verdict(tolerance) != "too little data to tell"
    ):
        return None
    sample = Sample(result.documents, result.documents, untested=0)
    return _deciding(
        _Interval(-(low + high) / 2, (high - low) / 2, sample), tolerance
    ).more_documents


def _interval_of(cost: Cost) -> _Interval | None:
    loss = cost.loss
    if cost.sample is None or loss.margin is None or loss.training_share is None:
        return None
    return _Interval(loss.value, loss.margin, cost.sample, loss.training_share)


def _deciding(today: _Interval, tolerance: float) -> Outlook:
    """At a round number of documents."""

    def suffices(more: int) -> bool:
        return _with_more(today, more, tolerance).chance >= EVEN_CHANCE

    most = _MOST_TIMES * max(today.sample.shared, today.sample.tested)
    needed = bisect_left(range(most), True, key=suffices)
    step = 10 ** max(1, len(str(needed)) - 2)
    return _with_more(today, step * ceil(needed / step), tolerance)


def _with_more(today: _Interval, more: int, tolerance: float) -> Outlook:
    """Each of the interval's two variances falls in proportion to the documents behind it."""
    sample = today.sample
    left = today.training_share * sample.shared / (sample.shared + more)
    left += (1 - today.training_share) * sample.tested / (sample.tested + sample.untested + more)
    margin = today.margin * sqrt(left)
    # The later estimate is today's, with the weight `left`, and that of the new documents.
    distance = abs(today.middle - tolerance / 100) * (1 + left) / 2
    movement = today.margin / NORMAL_TAIL * sqrt(max(0, 1 - left**2) / 2)
    if not movement:
        return Outlook(more, margin, float(distance > margin))
    later = NormalDist(distance, movement)
    return Outlook(more, margin, 1 - later.cdf(margin) + later.cdf(-margin))
