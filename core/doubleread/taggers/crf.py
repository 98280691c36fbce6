"""The linear-chain CRF of CRFsuite, fitted eight models at a time. See docs/engine.md."""

import numpy as np

from doubleread.taggers.batch import Batch
from doubleread.taggers.crf_metric import Metric, guess_metric, metric_for
from doubleread.taggers.crf_objective import (
    Likelihood,
    evaluate,
    likelihood_for,
    markov_chain,
    set_target,
)
from doubleread.taggers.lanes import LANES, bits, kernel, load
from doubleread.taggers.layout import Design, Layout, Target, tiny_batch
from doubleread.taggers.lbfgs import (
    OBJECTIVE,
    SCALE,
    SQUARED_GRADIENT,
    STEPS,
    STRIDE,
    Search,
    judge,
    propose,
    search_for,
)
from doubleread.taggers.schedule import Outcome, fit_models, tag_with
from doubleread.taggers.tags import Tags

TOLERANCE = 1e-3  # the objective's excess over its minimum, as a share of that minimum
MAX_STEPS = 10_000


def train_and_tag(batch: Batch) -> list[list[Tags]]:
    layout = Layout(batch)
    return tag_with(batch, layout, fit_models(batch, layout, CrfSolver(layout, batch.l2)))


def prepare() -> None:
    """Compile the kernels, or load them from the cache."""
    train_and_tag(tiny_batch())


class CrfSolver:
    def __init__(self, layout: Layout, l2: float, tolerance: float = TOLERANCE) -> None:
        self._design, self._l2, self._tolerance = layout.training, float(l2), float(tolerance)
        self._work = likelihood_for(layout.training)
        # A longer memory saves evaluations, which pays where tokens outnumber weights.
        tokens = len(layout.training.bundles)
        memory = min(24, 3 + 2 * tokens // layout.size)
        self._search, self._metric = (
            search_for(layout.size, memory),
            metric_for(layout.size, tokens),
        )
        self._marked = [0] * LANES  # tokens in the mentions from which each metric was guessed
        self.weights = self._search.weights

    def start(self, lane: int, target: Target, warm: bool) -> None:
        set_target(self._design, self._work, lane, target)
        status = self._search.status[:, lane]
        # The first step has no length: it finds the objective and gradient of the new labels.
        status[OBJECTIVE], status[STRIDE], status[STEPS] = np.inf, 0, 0
        if not warm:
            self.weights[:, lane] = self._search.inverses[:, lane] = 0
            self.weights[:9, lane] = markov_chain(self._work, lane)
            status[SCALE] = 1
        marked = int(np.count_nonzero(target.states))
        if not (warm and marked / 2 <= self._marked[lane] <= marked * 2):
            guess_metric(self._design, self._metric, lane, target.states, self._l2)
            self._marked[lane] = marked

    def advance(self, busy: int) -> int:
        problem = self._design, self._work, self._search, self._metric, self._l2
        return _descend(*problem, self._tolerance, MAX_STEPS, busy)

    def finish(self, lane: int) -> Outcome:
        status = self._search.status[:, lane]
        objective, gap = float(status[OBJECTIVE]), float(status[SQUARED_GRADIENT]) / (4 * self._l2)
        self._work.known[:, lane] = 0
        status[OBJECTIVE], status[STRIDE] = -np.inf, 0  # no step is better, so the lane stays put
        return Outcome(objective, gap, converged=bool(status[STEPS] <= MAX_STEPS))


@kernel
def _descend(
    design: Design,
    work: Likelihood,
    search: Search,
    metric: Metric,
    l2: float,
    tolerance: float,
    max_steps: int,
    busy: int,
) -> int:
    while True:
        propose(search, metric)
        judge(search, metric, evaluate(design, work, l2, search.trial, search.trial_gradient))
        # The penalty makes the objective strongly convex, which bounds its excess.
        gap = load(search.status, SQUARED_GRADIENT) / (4 * l2)
        proven = gap <= tolerance * (load(search.status, OBJECTIVE) - gap)
        done = busy & bits(proven | (load(search.status, STEPS) > max_steps))
        if done:
            return done
