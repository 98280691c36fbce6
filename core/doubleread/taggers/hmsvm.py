"""The hidden Markov SVM, solved to a duality gap, eight models at a time.

See docs/maintainers/engine.md.
"""

import numpy as np

from doubleread.taggers.batch import Batch, Weights
from doubleread.taggers.decoding import pick, score_bundles, token_score
from doubleread.taggers.hmsvm_dual import Dual, ascend, dual_for, relabel
from doubleread.taggers.hmsvm_paths import Trellis, augment, best_path, trellis_for
from doubleread.taggers.lanes import (
    LANES,
    Lanes,
    Rows,
    add,
    bits,
    kernel,
    load,
    part,
    rows,
    spread,
    where,
)
from doubleread.taggers.layout import Design, Layout, Target, tiny_batch
from doubleread.taggers.linear import tag as tag
from doubleread.taggers.linear import weights_of
from doubleread.taggers.schedule import Kind, Outcome, fit_models, tag_with
from doubleread.taggers.tags import Tags

TOLERANCE = 0.02  # the duality gap, as a share of the objective
MAX_PASSES = 10_000
_PASSES = 4  # between two measurements of the gap


def train_and_tag(batch: Batch) -> list[list[Tags]]:
    layout = Layout(batch)
    return tag_with(batch, layout, fit_models(batch, layout, HmsvmSolver(layout, batch.l2)))


def fit(batch: Batch) -> Weights:
    layout = Layout(batch)
    return weights_of(layout, fit_models(batch, layout, HmsvmSolver(layout, batch.l2)))


def prepare() -> None:
    """Compile the kernels, or load them from the cache."""
    train_and_tag(tiny_batch())


class HmsvmSolver:
    def __init__(self, layout: Layout, l2: float, tolerance: float = TOLERANCE) -> None:
        self._design, self._l2, self._tolerance = layout.training, float(l2), tolerance
        self._dual = dual_for(layout.training, layout.size)
        self._trellis = trellis_for(layout.training.longest)
        self._scores = rows(len(layout.training.bundle_starts) - 1, 2)
        self._random = np.random.default_rng(0)
        self._passes = np.zeros(LANES, dtype=np.int64)
        self._bounds = np.zeros((2, LANES))
        self._kinds: dict[int, Kind] = {}  # of each lane's latest fit
        self.weights = rows(layout.size)

    def start(self, lane: int, target: Target, kind: Kind) -> None:
        if self._kinds.get(lane) != kind:
            self._kinds[lane] = kind
            dual = self._dual
            dual.weights[:, lane] = dual.errors[:, lane] = dual.known[:, lane] = 0
        known = target.used * np.float32(len(target.tags))
        relabel(self._design, self._dual, self._l2, lane, target.states, known)
        self._passes[lane] = 0

    def advance(self, busy: int) -> int:
        design, dual, trellis = self._design, self._dual, self._trellis
        while True:
            order = self._random.random((_PASSES, len(dual.known))).argsort(axis=1).ravel()
            ascend(design, dual, trellis, self._l2, busy, order)
            self._passes += _PASSES
            # Tokens on their margin fall just short of it as often as not. Slightly longer weights
            # lift them all over it, which narrows the gap and changes no prediction.
            np.multiply(dual.weights, 1 + self._tolerance / 4, out=self.weights)
            _measure(design, dual, trellis, self._l2, self.weights, self._scores, self._bounds)
            upper, lower = self._bounds
            ended = (upper - lower <= self._tolerance * upper) | (self._passes >= MAX_PASSES)
            if done := busy & sum(1 << lane for lane in range(LANES) if ended[lane]):
                return done

    def finish(self, lane: int) -> Outcome:
        upper, lower = self._bounds[:, lane].tolist()
        return Outcome(upper, upper - lower, converged=upper - lower <= self._tolerance * upper)


@kernel
def _measure(
    design: Design,
    dual: Dual,
    trellis: Trellis,
    l2: float,
    weights: Rows,
    scores: Rows,
    bounds: Rows,
) -> None:
    """Write the objective to bounds[0], and that of the dual to bounds[1]."""
    for lane in range(LANES):
        bounds[0, lane] = bounds[1, lane] = 0.0
        for sequence in range(len(dual.errors)):
            bounds[1, lane] += dual.errors[sequence, lane]
    for row in range(len(weights)):
        add(bounds, 0, l2 * load(weights, row) * load(weights, row))
        add(bounds, 1, -l2 * load(dual.weights, row) * load(dual.weights, row))
    score_bundles(design, weights, scores)
    for sequence in range(len(dual.known)):
        start, end = design.starts[sequence], design.starts[sequence + 1]
        known = load(dual.known, sequence)
        if end > start and bits(known > 0):
            before = spread(0.0)
            for token in range(start, end):
                score_one, score_two = token_score(design, scores, token)
                state = load(dual.states, token)
                augment(trellis, token - start, score_one, score_two, state, known)
                if token > start:  # the true path's transitions count against every path
                    true = _transition(weights, before, state)
                    for row in range(3 * (token - start), 3 * (token - start + 1)):
                        add(trellis.scores, row, 0.0 - true)
                before = state
            hinge, _ = best_path(trellis, weights, end - start)
            add(bounds, 0, where(known > 0, hinge, 0.0))


@part
def _transition(weights: Rows, before: Lanes, state: Lanes) -> Lanes:
    return pick(
        before,
        (
            pick(state, (load(weights, 0), load(weights, 1), load(weights, 2))),
            pick(state, (load(weights, 3), load(weights, 4), load(weights, 5))),
            pick(state, (load(weights, 6), load(weights, 7), load(weights, 8))),
        ),
    )
