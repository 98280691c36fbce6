"""What a run stores: its basis, and the counts of each trial."""

from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Series(StrEnum):
    """The values are stored, and public."""

    MIX = "mix"  # step is λ
    SWAP = "swap"  # step is λ, 0 or 100; repeat is the refit
    UNION = "union"
    INTERSECTION = "intersection"
    BOTH = "both"
    LAYER = "layer"  # step is its place among the other layers
    LEARN_ALPHA = "learn-alpha"  # step is a percentage of the documents
    LEARN_BETA = "learn-beta"
    SELF = "self"


class Trial(NamedTuple):
    """A tagger for each concept, trained on one choice of labels and tested against α's."""

    learner: str
    series: Series
    alpha: int  # 0 for the first coder, 1 for the second
    step: int = 0
    repeat: int = 0

    @property
    def keeps_predictions(self) -> bool:
        return self.series == Series.MIX and self.repeat == 0


@dataclass(frozen=True, eq=False)
class Outcome:
    trial: Trial
    kappa: float | None  # between α's training labels and those used; for mixtures only
    documents: float  # trained on, averaged over the splits
    totals: NDArray[np.int64]  # [concept, (true positives, false positives, false negatives)]


@dataclass(frozen=True, eq=False)
class Detail:
    counts: NDArray[np.int32]  # as the totals, for each test document
    # [span, (its test document's position, its concept's position, start, end)]
    predictions: NDArray[np.int32] | None


@dataclass(frozen=True)
class Basis:
    """What the figures of a run rest on. Stored by name, so a new field needs a default."""

    design: str
    concepts: list[str]
    training_documents: int
    test_documents: list[list[str]]  # ids, for each coder as α, in the order of the counts
    part_of_speech: str | None
    notices: list[str]
    l2: dict[str, list[float]] = field(default_factory=dict)  # for each learner, by split
    # Where it was split by patient: a number for the patient of each of `test_documents`.
    test_patients: list[list[int]] | None = None
    untested: list[int] | None = None  # for each coder, their documents that no fold tests on
    # On the doubly coded documents, in t-units: [concept, (both, only the second, only the first)]
    agreement: list[list[int]] | None = None
    # A run is resumed only where these two come out the same again.
    version: str | None = None  # of Doubleread
    fingerprint: str | None = None  # of the features, tags and training sets
    encoder_digest: str | None = None  # of its files, where a learner used one

    def patients_tested(self, alpha: int) -> list[int] | None:
        return self.test_patients[alpha] if self.test_patients else None
