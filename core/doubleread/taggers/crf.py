"""The linear-chain CRF of CRFsuite, fitted eight models at a time by L-BFGS. See docs/engine.md."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doubleread.taggers.batch import Batch
from doubleread.taggers.crf_objective import Likelihood, evaluate, likelihood_for, set_target
from doubleread.taggers.lanes import Rows, bits, kernel, load, part, rows, spread, store, where
from doubleread.taggers.layout import Design, Layout, Target, tiny_batch
from doubleread.taggers.schedule import fit_models, tag_with
from doubleread.taggers.tags import Tags

TOLERANCE = 1e-3  # of the objective, proven for each fit
MEMORY = 4
MAX_STEPS = 5000
_NOISE = 1e-4  # objectives closer than this share are not told apart in float32

# The rows of `_Search.status`.
_OBJECTIVE, _GAP, _STRIDE, _SCALE, _STEPS = range(5)


def train_and_tag(batch: Batch) -> list[list[Tags]]:
    layout = Layout(batch)
    return tag_with(batch, layout, fit_models(batch, layout, CrfSolver(layout, batch.l2)))


def prepare() -> None:
    """Compile the kernels, or load them from the cache."""
    train_and_tag(tiny_batch())


class _Search(NamedTuple):
    weights: Rows
    gradient: Rows
    trial: Rows
    trial_gradient: Rows
    moves: Rows  # [pair, row]: a ring of the latest steps
    changes: Rows  # [pair, row]: what each did to the gradient
    inverses: Rows  # [pair]: 1/(move·change), or 0 where a lane has no such pair
    shares: Rows  # [pair]: passed from the first loop of the recursion to the second
    status: Rows
    clock: NDArray[np.int64]  # [0]: steps so far, which give the place in the ring


class CrfSolver:
    def __init__(self, layout: Layout, l2: float, tolerance: float = TOLERANCE) -> None:
        self._design, self._l2, self._tolerance = layout.training, float(l2), tolerance
        self._work = likelihood_for(layout.training)
        self.weights, self.gradient = rows(layout.size), rows(layout.size)
        self._search = _Search(
            self.weights,
            self.gradient,
            trial=rows(layout.size),
            trial_gradient=rows(layout.size),
            moves=rows(MEMORY, layout.size),
            changes=rows(MEMORY, layout.size),
            inverses=rows(MEMORY),
            shares=rows(MEMORY),
            status=rows(5),
            clock=np.zeros(1, dtype=np.int64),
        )

    def start(self, lane: int, target: Target, warm: bool) -> None:
        set_target(self._design, self._work, lane, target)
        status = self._search.status[:, lane]
        # The first step has no length: it finds the objective and gradient of the new labels.
        status[_OBJECTIVE], status[_STRIDE], status[_STEPS] = np.inf, 0, 0
        if not warm:
            self.weights[:, lane] = self._search.inverses[:, lane] = 0
            status[_SCALE] = 1 / (len(target.states) + 2 * self._l2)

    def advance(self, busy: int) -> int:
        return _descend(self._design, self._work, self._search, self._l2, self._tolerance, busy)

    def finish(self, lane: int) -> tuple[float, float]:
        status = self._search.status[:, lane]
        status[_STRIDE] = self._work.known[:, lane] = 0
        return float(status[_OBJECTIVE]), float(status[_GAP])


@kernel
def _descend(
    design: Design, work: Likelihood, search: _Search, l2: float, tolerance: float, busy: int
) -> int:
    status = search.status
    while True:
        oldest = search.clock[0] % len(search.moves)
        search.clock[0] += 1
        _propose(search, oldest)
        _judge(search, oldest, evaluate(design, work, l2, search.trial, search.trial_gradient), l2)
        gap = load(status, _GAP)
        proven = gap <= tolerance * (load(status, _OBJECTIVE) - gap)
        done = busy & bits(proven | (load(status, _STEPS) > MAX_STEPS))
        if done:
            return done


@part
def _propose(search: _Search, oldest: int) -> None:
    """The two-loop recursion. The step takes the place of the oldest move."""
    memory, size = len(search.moves), len(search.weights)
    direction, source = search.trial, search.gradient
    newest = (oldest - 1) % memory
    dot = spread(0.0)
    for row in range(size):
        dot += load(source, row) * load(search.moves, newest * size + row)
    for age in range(memory):
        pair = (newest - age) % memory
        share = dot * load(search.inverses, pair)
        store(search.shares, pair, share)
        last = age == memory - 1
        scale = load(search.status, _SCALE) if last else spread(1.0)
        following = search.changes[pair] if last else search.moves[(pair - 1) % memory]
        dot = spread(0.0)
        for row in range(size):
            value = scale * (load(source, row) - share * load(search.changes, pair * size + row))
            store(direction, row, value)
            dot += value * load(following, row)
        source = direction
    for age in range(memory):
        pair = (oldest + age) % memory
        share = load(search.shares, pair) - dot * load(search.inverses, pair)
        dot = spread(0.0)
        if age < memory - 1:
            following = search.changes[(pair + 1) % memory]
            for row in range(size):
                value = load(direction, row) + share * load(search.moves, pair * size + row)
                store(direction, row, value)
                dot += value * load(following, row)
    stride = 0.0 - load(search.status, _STRIDE)
    for row in range(size):
        move = stride * (load(direction, row) + share * load(search.moves, newest * size + row))
        store(search.moves, oldest * size + row, move)
        store(search.trial, row, load(search.weights, row) + move)


@part
def _judge(search: _Search, pair: int, objective: Rows, l2: float) -> None:
    """Take the trial step in the lanes where it helps, and learn its curvature in all of them."""
    size, status = len(search.weights), search.status
    slope = curvature = change_squared = squared = spread(0.0)
    for row in range(size):
        move, new = load(search.moves, pair * size + row), load(search.trial_gradient, row)
        change = new - load(search.gradient, row)
        store(search.changes, pair * size + row, change)
        slope += move * new
        curvature += move * change
        change_squared += change * change
        squared += new * new
    curved = (curvature > 1e-30) & (change_squared > 1e-30)
    store(search.inverses, pair, where(curved, 1.0 / curvature, 0.0))
    store(status, _SCALE, where(curved, curvature / change_squared, load(status, _SCALE)))

    # Near the optimum the objective's digits run out before the gradient's, so the mean of the
    # slopes at the two ends of the step decides.
    before = load(status, _OBJECTIVE)
    better = (objective < before) | (
        (objective < before * (1 + _NOISE)) & (2.0 * slope < curvature)
    )
    for row in range(size):
        store(
            search.weights, row, where(better, load(search.trial, row), load(search.weights, row))
        )
        new = load(search.trial_gradient, row)
        store(search.gradient, row, where(better, new, load(search.gradient, row)))
    store(status, _OBJECTIVE, where(better, objective, before))
    store(status, _GAP, where(better, squared / (4 * l2), load(status, _GAP)))
    store(status, _STRIDE, where(better, 1.0, 0.5 * load(status, _STRIDE)))
    store(status, _STEPS, load(status, _STEPS) + 1.0)
