"""The hidden Markov SVM, solved to a duality gap, eight models at a time. See docs/engine.md."""

import numpy as np
from numpy.typing import NDArray

from doubleread.taggers.batch import Batch
from doubleread.taggers.decoding import pick, score_bundles, token_score
from doubleread.taggers.hmsvm_dual import Dual, dual_for, improve, relabel
from doubleread.taggers.hmsvm_paths import Trellis, augment, best_path, trellis_for
from doubleread.taggers.lanes import (
    LANES,
    Rows,
    add,
    bits,
    kernel,
    load,
    rows,
    spread,
    store,
    where,
)
from doubleread.taggers.layout import Design, Layout, Target, tiny_batch
from doubleread.taggers.schedule import fit_models, tag_with
from doubleread.taggers.tags import Tags

TOLERANCE = 0.01  # the duality gap, as a share of the objective
MAX_PASSES = 3000
_PASSES = 4  # between two measurements of the gap
_FORGET = 4.0


def train_and_tag(batch: Batch) -> list[list[Tags]]:
    layout = Layout(batch)
    return tag_with(batch, layout, fit_models(batch, layout, HmsvmSolver(layout, batch.l2)))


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
        self._passes = np.zeros(LANES, dtype=np.float32)
        self._bounds = np.zeros((2, LANES))
        self.weights = rows(layout.size)
        self.n = 0

    def start(self, lane: int, target: Target, warm: bool) -> None:
        dual = self._dual
        if not warm:
            dual.weights[:, lane] = dual.errors[:, lane] = 0
            dual.known[:, lane] = -1
        known = target.used * np.float32(len(target.tags))
        relabel(self._design, dual, self._l2, lane, target.states, known)
        self._passes[lane] = 0

    def advance(self, busy: int) -> int:
        design, dual, trellis = self._design, self._dual, self._trellis
        while True:
            order = self._random.random((_PASSES, len(dual.known))).argsort(axis=1)
            self.n += _PASSES
            _ascend(
                design, dual, trellis, self._l2, busy, order, self._passes, self.weights, _FORGET
            )
            measure(design, dual, trellis, self._l2, self.weights, self._scores, self._bounds)
            upper, lower = self._bounds
            ended = (upper - lower <= self._tolerance * upper) | (self._passes >= MAX_PASSES)
            if done := busy & int(np.packbits(ended, bitorder="little")[0]):
                return done

    def finish(self, lane: int) -> tuple[float, float]:
        upper, lower = self._bounds[:, lane].tolist()
        return upper, upper - lower


@kernel
def _ascend(
    design: Design,
    dual: Dual,
    trellis: Trellis,
    l2: float,
    busy: int,
    order: NDArray[np.int64],
    passes: Rows,
    mean: Rows,
    forget: float,
) -> None:
    for turn in range(len(order)):
        for i in range(order.shape[1]):
            improve(design, dual, trellis, l2, busy, order[turn, i])
        share = forget / (load(passes, 0) + forget)
        add(passes, 0, 1.0)
        for row in range(len(mean)):
            add(mean, row, share * (load(dual.weights, row) - load(mean, row)))


@kernel
def measure(
    design: Design,
    dual: Dual,
    trellis: Trellis,
    l2: float,
    weights: Rows,
    scores: Rows,
    bounds: Rows,
) -> None:
    """Write the objective of the weights to bounds[0], and that of the dual to bounds[1]."""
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
            for token in range(start, end):
                one, two = token_score(design, scores, token)
                augment(trellis, token - start, one, two, load(dual.states, token), known)
            hinge, _ = best_path(trellis, weights, end - start)
            add(bounds, 0, where(known > 0, hinge, 0.0))
            for token in range(start + 1, end):
                state = load(dual.states, token)
                true = pick(
                    load(dual.states, token - 1),
                    (
                        pick(state, (load(weights, 0), load(weights, 1), load(weights, 2))),
                        pick(state, (load(weights, 3), load(weights, 4), load(weights, 5))),
                        pick(state, (load(weights, 6), load(weights, 7), load(weights, 8))),
                    ),
                )
                add(bounds, 0, where(known > 0, 0.0 - true, 0.0))
