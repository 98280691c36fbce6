"""The unit of work that a thread, a process or a cluster's worker takes on."""

from dataclasses import dataclass
from threading import Event

import numpy as np
from numpy.typing import NDArray

from doubleread.experiment.study import FIRST, SECOND, Documents, Material
from doubleread.taggers.batch import Batch, Labelling
from doubleread.taggers.engines import load_engine
from doubleread.taggers.tags import count_errors


@dataclass(frozen=True, eq=False)
class Fit:
    """One tagger to train."""

    concept: int
    documents: Documents
    sources: NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Task:
    name: str  # unique within a run
    learner: str
    engine: str
    l2: float
    test: Documents
    chains: list[list[Fit]]
    keeps_predictions: bool

    @property
    def fits(self) -> list[Fit]:
        return [fit for chain in self.chains for fit in chain]


@dataclass(frozen=True, eq=False)
class TaskResult:
    name: str
    counts: NDArray[np.int32]  # [fit, coder tested against, test document, count]
    predictions: NDArray[np.int8]  # [fit, test token], or empty
    reached_limit: bool = False


def run_task(material: Material, task: Task) -> TaskResult:
    features, tags = material.features, material.tags
    lengths = np.diff(features.starts)

    def labelling(fit: Fit) -> Labelling:
        sources = np.repeat(fit.sources, lengths[fit.documents])
        return Labelling(
            fit.documents, tags[sources, fit.concept, features.tokens_of(fit.documents)]
        )

    chains = [[labelling(fit) for fit in chain] for chain in task.chains]
    train_and_tag = load_engine(task.learner, task.engine)
    limit = Event()
    tagged = train_and_tag(Batch(features, chains, task.test, task.l2, on_limit=limit.set))
    predictions = [predicted for chain in tagged for predicted in chain]
    truth, starts = tags[:2, :, features.tokens_of(task.test)], features.starts_of(task.test)
    counts = [
        [count_errors(truth[coder, fit.concept], predicted, starts) for coder in (FIRST, SECOND)]
        for fit, predicted in zip(task.fits, predictions, strict=True)
    ]
    kept = predictions if task.keeps_predictions else []
    return TaskResult(
        task.name, np.array(counts, np.int32), np.array(kept, np.int8), limit.is_set()
    )
