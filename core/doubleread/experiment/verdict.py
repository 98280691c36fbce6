"""May β label the training data alone? "Not significant" is not "no loss", so intervals decide."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Literal

import numpy as np

from doubleread.agreement.coefficients import Values
from doubleread.errors import DoublereadError
from doubleread.experiment.curves import MACRO, scores
from doubleread.experiment.significance import (
    Counts,
    Loss,
    by_patient,
    coder_test,
    loss_and_variance,
)
from doubleread.wording import counted

Verdict = Literal["safe", "harmful", "too little data to tell"]
TOLERANCE = 2.0  # F1 points
LOWEST_F1 = 0.2
FEWEST_DOCUMENTS = 20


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
        if self.withheld_because or self.loss.low is None or self.loss.high is None:
            return None
        if 100 * self.loss.high < tolerance:
            return "safe"
        return "harmful" if 100 * self.loss.low > tolerance else "too little data to tell"


@dataclass(frozen=True)
class Comparison:
    """λ = 0 against λ = 100, for one learner and one coder as α.

    Projects store its fields by name, and those of `Cost` and `Loss`.
    """

    learner: str
    alpha: int
    micro_p: float | None  # of the paper's test
    macro_p: float | None
    refits: int
    costs: list[Cost]  # overall, and then each concept; none without the coder test

    @property
    def untested_because(self) -> str:
        """Why there are no costs, where there are none."""
        return "the coder test is not finished" if self.refits else "the coder test was left out"


def comparison_record(comparison: Comparison) -> dict[str, Any]:
    """To be stored. Its costs go by position, since concepts can be renamed."""
    record = asdict(comparison)
    for cost in record["costs"]:
        del cost["concept"]
    return record


def stored_comparison(record: Mapping[str, Any], concepts: Sequence[str]) -> Comparison:
    names = [None, *concepts]
    judged = [
        Cost(**{**cost, "concept": names[i], "loss": Loss(**cost["loss"])})
        for i, cost in enumerate(record["costs"])
    ]
    return Comparison(**{**record, "costs": judged})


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


def _holding(counts: Counts) -> list[int]:
    """How many rows have a true span of any concept, and then of each."""
    holds = counts[..., 0] + counts[..., 2] > 0
    return [int(holds.any(axis=1).sum()), *holds.sum(axis=0).tolist()]
