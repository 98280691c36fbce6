"""May β label the training data alone? "Not significant" is not "no loss", so intervals decide."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import msgspec
import numpy as np

from doubleread.agreement.coefficients import Values
from doubleread.division import quotient
from doubleread.errors import DoublereadError
from doubleread.experiment.curves import MACRO, scores
from doubleread.experiment.exchange import Exchange
from doubleread.experiment.results import Basis
from doubleread.experiment.significance import (
    Counts,
    Loss,
    by_patient,
    coder_test,
    loss_and_variance,
)
from doubleread.values import replace
from doubleread.wording import counted

Verdict = Literal["safe", "harmful", "too little data to tell"]
TOLERANCE = 2.0  # F1 points
LOWEST_F1 = 0.2
FEWEST_DOCUMENTS = 20
# A tagger is weak under this F1, or this far under the coders' F1 with each other. Most of its
# errors are then its own, and a better one may follow the coders where this one follows neither.
USABLE_F1, BEHIND_CODERS = 0.6, 0.1


@dataclass(frozen=True)
class Sample:
    """The documents behind a loss."""

    shared: int
    tested: int
    untested: int  # that α read, and that the design `all` would test on too


@dataclass(frozen=True)
class Cost:
    """What training on β's labels does to micro F1, or to one concept's."""

    concept: str | None
    documents: int  # test documents that hold the concept
    f1: float  # at λ = 0
    loss: Loss
    precision_loss: float
    recall_loss: float
    patients: int | None = None  # of those documents, where the run was split by patient
    sample: Sample | None = None
    # On the doubly coded documents: the coders' F1 with each other, and β's t-units over α's.
    coders_f1: float | None = None
    marked_ratio: float | None = None

    @property
    def is_weak(self) -> bool:
        """Whether the tagger is too weak for its verdict to carry over to a better one."""
        return self.f1 < max(USABLE_F1, (self.coders_f1 or 0) - BEHIND_CODERS)

    @property
    def withheld_because(self) -> str | None:
        """Two useless models also differ by nothing."""
        what = "a span" if self.concept is None else "the concept"
        if self.documents < FEWEST_DOCUMENTS:
            holding = f"{what} is in {counted(self.documents, 'test document')}"
            return f"{holding}, and {FEWEST_DOCUMENTS} are needed"
        if self.patients is not None and self.patients < FEWEST_DOCUMENTS:
            holding = f"{what} is in the test documents of {counted(self.patients, 'patient')}"
            return f"{holding}, and {FEWEST_DOCUMENTS} are needed"
        if self.f1 < LOWEST_F1:
            return f"even on the coder’s own labels the tagger’s F1 is under {LOWEST_F1}"
        return "there are too few refits for an interval" if self.loss.low is None else None

    def verdict(self, tolerance: float = TOLERANCE) -> Verdict | None:
        return (
            None if self.withheld_because else verdict_on(self.loss.low, self.loss.high, tolerance)
        )


@dataclass(frozen=True)
class Comparison:
    """λ = 0 against λ = 100, for one learner and one coder as α.

    Projects store its fields by name, and those of the classes that it holds.
    """

    learner: str
    alpha: int
    micro_p: float | None  # of the paper's test
    macro_p: float | None
    refits: int
    costs: list[Cost]  # overall, and then each concept; none without the coder test
    exchange: Exchange | None = None  # only with the learning curves and a verdict

    @property
    def untested_because(self) -> str:
        """Why there are no costs, where there are none."""
        return "the coder test is not finished" if self.refits else "the coder test was left out"


def verdict_on(low: float | None, high: float | None, tolerance: float) -> Verdict | None:
    """By the interval of a loss in F1. The tolerance is in points."""
    if low is None or high is None:
        return None
    if 100 * high < tolerance:
        return "safe"
    return "harmful" if 100 * low > tolerance else "too little data to tell"


def comparison_record(comparison: Comparison) -> dict[str, Any]:
    """To be stored. Its costs go by position, since concepts can be renamed."""
    record = asdict(comparison)
    for cost in record["costs"]:
        del cost["concept"]
    return record


def stored_comparison(record: Mapping[str, Any], concepts: Sequence[str]) -> Comparison:
    scopes = zip(record["costs"], [None, *concepts], strict=False)
    judged = [cost | {"concept": concept} for cost, concept in scopes]
    return msgspec.convert({**record, "costs": judged}, Comparison)


def check_tolerance(tolerance: float) -> None:
    if not 0 <= tolerance <= 100:
        raise DoublereadError(f"The tolerance is {tolerance}. Give F1 points from 0 to 100.")


def costs(
    own: Counts,
    other: Counts,
    refitted: Values,
    concepts: Sequence[str],
    patients: Sequence[int] | None = None,
) -> list[Cost]:
    """`patients` has the patient of each test document."""
    before, after = (np.delete(scores(counts.sum(axis=0)), MACRO, 0) for counts in (own, other))
    pooled = by_patient(own, patients), by_patient(other, patients)
    in_documents, in_patients = _holding(own), _holding(pooled[0])
    losses = coder_test(loss_and_variance(*pooled), refitted)
    return [
        Cost(
            concept,
            in_documents[i],
            float(before[i, 2]),
            losses[i],
            precision_loss=float(before[i, 0] - after[i, 0]),
            recall_loss=float(before[i, 1] - after[i, 1]),
            patients=None if patients is None else in_patients[i],
        )
        for i, concept in enumerate([None, *concepts])
    ]


def with_basis(judged: Sequence[Cost], basis: Basis, alpha: int) -> list[Cost]:
    """With what the run knows of its documents and its coders."""
    if basis.untested is None or basis.agreement is None:
        return list(judged)
    sample = Sample(
        basis.training_documents, len(basis.test_documents[alpha]), basis.untested[alpha]
    )
    tables = [np.sum(basis.agreement, axis=0).tolist(), *basis.agreement]
    described = []
    for cost, (both, only_second, only_first) in zip(judged, tables, strict=True):
        marked = both + only_first, both + only_second
        f1, share = quotient(2 * both, sum(marked)), quotient(marked[1 - alpha], marked[alpha])
        described.append(replace(cost, sample=sample, coders_f1=f1, marked_ratio=share))
    return described


def _holding(counts: Counts) -> list[int]:
    """How many rows have a true span of any concept, and then of each."""
    holds = counts[..., 0] + counts[..., 2] > 0
    return [int(holds.any(axis=1).sum()), *holds.sum(axis=0).tolist()]
