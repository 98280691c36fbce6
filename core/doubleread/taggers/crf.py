"""The linear-chain CRF of CRFsuite, fitted eight models at a time.

See docs/maintainers/engine.md.
"""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from doubleread.taggers.batch import Batch, Weights
from doubleread.taggers.crf_metric import (
    Guess,
    Metric,
    guess_from_labels,
    guess_from_paths,
    metric_for,
    set_metric,
)
from doubleread.taggers.crf_objective import (
    Likelihood,
    draw_paths,
    evaluate,
    likelihood_for,
    markov_chain,
    set_target,
)
from doubleread.taggers.lanes import LANES, Rows, bits, kernel, load, rows, store, where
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
from doubleread.taggers.linear import tag as tag
from doubleread.taggers.linear import weights_of
from doubleread.taggers.schedule import Kind, Model, Outcome, fit_models, tag_with
from doubleread.taggers.tags import Tags
from doubleread.values import replace

TOLERANCE = 1e-3  # the objective's excess over its minimum, as a share of that minimum
ROUGH_SHARE = 0.03  # of its first gap, at which a rough fit ends
MAX_STEPS = 10_000
_PATHS = 4  # from which the metric is guessed
# The step at which the metric is guessed anew, in a fit without a guide and in one with. After
# that, it is renewed whenever the steps have trebled.
_SETTLED, _STALE = 20, 60
# The rows of a solver's goals: a rough fit's share, or 0; the gap that this comes to; and the step
# of the next renewal.
_SHARE, _ENOUGH, _RENEWAL = range(3)


class _Guide(NamedTuple):
    """What the fits of one kind pass on to each other."""

    weights: Rows  # the latest
    guess: Guess
    marked: int  # tokens in the mentions of the fit that the guess comes from


def train_and_tag(batch: Batch) -> list[list[Tags]]:
    layout = Layout(batch)
    fit_all = fit_roughly if batch.rough else fit_models
    return tag_with(batch, layout, fit_all(batch, layout, CrfSolver(layout, batch.l2)))


def fit(batch: Batch) -> Weights:
    layout = Layout(batch)
    return weights_of(layout, fit_models(batch, layout, CrfSolver(layout, batch.l2)))


def prepare() -> None:
    """Compile the kernels, or load them from the cache."""
    batch = tiny_batch()
    train_and_tag(batch)
    CrfSolver(Layout(batch), batch.l2).guess_metric(lane=0)


class CrfSolver:
    def __init__(self, layout: Layout, l2: float, tolerance: float = TOLERANCE) -> None:
        self._design, self._l2, self._tolerance = layout.training, float(l2), float(tolerance)
        self._work = likelihood_for(layout.training)
        # A longer memory saves evaluations, which pays where tokens outnumber weights.
        tokens = len(layout.training.bundles)
        self._search = search_for(layout.size, memory=min(24, 2 + tokens // layout.size))
        self._metric = metric_for(layout.size, tokens)
        self._chances = np.random.default_rng(0).random((_PATHS, tokens), np.float32)
        self._goals = rows(3)
        self._kinds: dict[int, Kind] = {}  # of each lane's latest fit
        self._marked = [0] * LANES  # tokens in that fit's mentions
        self._guides: dict[Kind, _Guide] = {}
        self.weights = self._search.weights
        self.centres: dict[Kind, Rows] = {}  # a fit that has one starts there, and is rough

    def start(self, lane: int, target: Target, kind: Kind) -> None:
        set_target(self._design, self._work, lane, target)
        status, guide = self._search.status[:, lane], self._guides.get(kind)
        # The first step has no length: it finds the objective and gradient of the new labels.
        status[OBJECTIVE], status[STRIDE], status[STEPS] = np.inf, 0, 0
        if self._kinds.get(lane) != kind:
            self._kinds[lane], self._search.inverses[:, lane], status[SCALE] = kind, 0, 1
            if guide:
                self.weights[:, lane], guess = guide.weights, guide.guess
            else:
                self.weights[:, lane] = 0
                self.weights[:9, lane] = markov_chain(self._work, lane)
                guess = guess_from_labels(self._design, self._metric, target.states, self._l2)
            set_metric(self._metric, lane, guess)
        self._marked[lane] = marked = int(np.count_nonzero(target.states))
        guided = guide and marked / 2 <= guide.marked <= marked * 2
        self._goals[:, lane] = 0, 0, _STALE if guided else _SETTLED
        if kind in self.centres:
            self.weights[:, lane], self._goals[_SHARE, lane] = self.centres[kind], ROUGH_SHARE

    def advance(self, busy: int) -> int:
        problem = self._design, self._work, self._search, self._metric, self._l2
        done = _descend(*problem, self._tolerance, self._goals, MAX_STEPS, busy)
        is_due = self._search.status[STEPS] == self._goals[_RENEWAL]
        due = [lane for lane in range(LANES) if is_due[lane] and (busy & ~done) >> lane & 1]
        for kind, lane in {self._kinds[lane]: lane for lane in due}.items():
            guess = self.guess_metric(lane)
            self._guides[kind] = _Guide(self.weights[:, lane].copy(), guess, self._marked[lane])
        for lane in due:
            set_metric(self._metric, lane, self._guides[self._kinds[lane]].guess)
            self._goals[_RENEWAL, lane] *= 3
        return done

    def guess_metric(self, lane: int) -> Guess:
        paths = np.empty(self._chances.shape, np.int8)
        draw_paths(self._design, self._work, self.weights, lane, self._chances, paths)
        return guess_from_paths(self._design, self._metric, paths, self._l2)

    def finish(self, lane: int) -> Outcome:
        status = self._search.status[:, lane]
        objective, gap = float(status[OBJECTIVE]), float(status[SQUARED_GRADIENT]) / (4 * self._l2)
        if guide := self._guides.get(self._kinds[lane]):
            guide.weights[:] = self.weights[:, lane]
        self._work.known[:, lane] = 0
        status[OBJECTIVE], status[STRIDE] = -np.inf, 0  # no step is better, so the lane stays put
        return Outcome(objective, gap, converged=bool(status[STEPS] <= MAX_STEPS))

    def forget(self, kind: Kind) -> None:
        """No more fits of this kind will come. A guide is several times as large as a model."""
        self._guides.pop(kind, None)


def fit_roughly(batch: Batch, layout: Layout, solver: CrfSolver) -> Iterator[Model]:
    """Each chain's first two models in full, and then the others from half-way between them."""
    pairs = defaultdict(list)
    for model in fit_models(replace(batch, chains=[c[:2] for c in batch.chains]), layout, solver):
        pairs[model.chain, model.tags].append(model.weights)
        yield model
    solver.centres = {kind: np.mean(pair, axis=0) for kind, pair in pairs.items() if len(pair) == 2}
    for model in fit_models(replace(batch, chains=[c[2:] for c in batch.chains]), layout, solver):
        yield model._replace(position=model.position + 2)


@kernel
def _descend(
    design: Design,
    work: Likelihood,
    search: Search,
    metric: Metric,
    l2: float,
    tolerance: float,
    goals: Rows,
    max_steps: int,
    busy: int,
) -> int:
    """Give the busy lanes that are done, once there are any or some lane's metric is due."""
    while True:
        propose(search, metric)
        judge(search, metric, evaluate(design, work, l2, search.trial, search.trial_gradient))
        # The penalty makes the objective strongly convex, which bounds its excess.
        gap, steps = load(search.status, SQUARED_GRADIENT) / (4 * l2), load(search.status, STEPS)
        proven = gap <= tolerance * (load(search.status, OBJECTIVE) - gap)
        store(goals, _ENOUGH, where(steps == 1, gap * load(goals, _SHARE), load(goals, _ENOUGH)))
        done = busy & bits(proven | (gap < load(goals, _ENOUGH)) | (steps > max_steps))
        if done or busy & bits(steps == load(goals, _RENEWAL)):
            return done
