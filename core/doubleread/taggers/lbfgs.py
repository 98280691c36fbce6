"""Preconditioned L-BFGS in eight lanes, one evaluation a step and no line search.

A step that does not help is dropped, but its curvature is kept, and the next is half as long. So
the lanes never wait for each other.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doubleread.taggers.crf_metric import Metric, precondition, squared_length
from doubleread.taggers.lanes import Lanes, Rows, load, part, rows, spread, store, where

_REACH = 1.0  # the longest step of a transition: where the likelihood is flat, steps run wild
_HUGE = 1e30  # what is not below this has overflowed, and must not reach the next step
_NOISE = 1e-4  # objectives closer than this share are not told apart in float32


class Search(NamedTuple):
    weights: Rows
    gradient: Rows
    trial: Rows
    trial_gradient: Rows
    moves: Rows  # [pair, row]: a ring of the latest steps
    changes: Rows  # [pair, row]: what each did to the gradient
    inverses: Rows  # [pair]: 1/(move·change), or 0 where a lane has no such pair
    shares: Rows  # [pair]: passed from the first loop of the recursion to the second
    status: Rows  # [OBJECTIVE and so on]
    clock: NDArray[np.int64]  # [0]: steps so far, which give the place in the ring


OBJECTIVE, SQUARED_GRADIENT, STRIDE, SCALE, STEPS = range(5)


def search_for(size: int, memory: int) -> Search:
    return Search(
        weights=rows(size),
        gradient=rows(size),
        trial=rows(size),
        trial_gradient=rows(size),
        moves=rows(memory, size),
        changes=rows(memory, size),
        inverses=rows(memory),
        shares=rows(memory),
        status=rows(5),
        clock=np.zeros(1, dtype=np.int64),
    )


@part
def propose(search: Search, metric: Metric) -> None:
    """Set the trial weights by the two-loop recursion. The step replaces the oldest move."""
    moves, changes, direction = search.moves, search.changes, search.trial
    memory, source = len(moves), search.gradient
    oldest = search.clock[0] % memory
    newest = (oldest - 1) % memory

    dot = _dot(source, moves[newest])
    for age in range(memory):
        pair = (newest - age) % memory
        share = dot * load(search.inverses, pair)
        store(search.shares, pair, share)
        following = moves[(pair - 1) % memory] if pair != oldest else direction
        dot = _add_and_dot(direction, source, 0.0 - share, changes[pair], following)
        source = direction
    precondition(metric, direction, load(search.status, SCALE))
    dot = _dot(direction, changes[oldest])
    for age in range(memory):
        pair = (oldest + age) % memory
        share = load(search.shares, pair) - dot * load(search.inverses, pair)
        if pair != newest:
            dot = _add_and_dot(
                direction, direction, share, moves[pair], changes[(pair + 1) % memory]
            )

    last, step, reach = moves[newest], moves[oldest], spread(_REACH)
    for row in range(9):
        move = load(direction, row) + share * load(last, row)
        reach = where(move > reach, move, where(0.0 - move > reach, 0.0 - move, reach))
    stride = -_REACH / reach * load(search.status, STRIDE)
    for row in range(len(direction)):
        move = stride * (load(direction, row) + share * load(last, row))
        store(step, row, move)
        store(search.trial, row, load(search.weights, row) + move)


@part
def _dot(a: Rows, b: Rows) -> Lanes:
    even = odd = spread(0.0)  # two sums, so that neither waits for the other
    for row in range(0, len(a), 2):
        even += load(a, row) * load(b, row)
        odd += load(a, row + 1) * load(b, row + 1)
    return even + odd


@part
def _add_and_dot(result: Rows, a: Rows, times: Lanes, b: Rows, c: Rows) -> Lanes:
    """Set the result to a + times·b and give result·c, in one pass through memory."""
    even = odd = spread(0.0)
    for row in range(0, len(a), 2):
        first, second = (
            load(a, row) + times * load(b, row),
            load(a, row + 1) + times * load(b, row + 1),
        )
        store(result, row, first)
        store(result, row + 1, second)
        even += first * load(c, row)
        odd += second * load(c, row + 1)
    return even + odd


@part
def judge(search: Search, metric: Metric, objective: Lanes) -> None:
    """Take the trial step in the lanes where it helps, and learn its curvature in all of them."""
    status, pair = search.status, search.clock[0] % len(search.moves)
    search.clock[0] += 1
    moved, changed = search.moves[pair], search.changes[pair]
    slope = curvature = squared = spread(0.0)
    for row in range(len(moved)):
        move, new = load(moved, row), load(search.trial_gradient, row)
        change = new - load(search.gradient, row)
        store(changed, row, where(change * change < _HUGE, change, 0.0))
        slope += move * new
        curvature += move * change
        squared += new * new
    length = squared_length(metric, changed)
    sound = (squared < _HUGE) & (objective < _HUGE)
    curved = sound & (curvature > 1 / _HUGE) & (length > 1 / _HUGE)
    store(search.inverses, pair, where(curved, 1.0 / curvature, 0.0))
    store(status, SCALE, where(curved, curvature / length, load(status, SCALE)))

    # Near the optimum the objective's digits run out before the gradient's, so the mean of the
    # slopes at the two ends of the step decides.
    before = load(status, OBJECTIVE)
    level = (objective < before * (1 + _NOISE)) & (2.0 * slope < curvature)
    better = sound & ((objective < before) | level)
    for row in range(len(moved)):
        old, new = load(search.weights, row), load(search.trial, row)
        store(search.weights, row, where(better, new, old))
        old, new = load(search.gradient, row), load(search.trial_gradient, row)
        store(search.gradient, row, where(better, new, old))
    store(status, OBJECTIVE, where(better, objective, before))
    store(status, SQUARED_GRADIENT, where(better, squared, load(status, SQUARED_GRADIENT)))
    store(status, STRIDE, where(better, 1.0, 0.5 * load(status, STRIDE)))
    store(status, STEPS, load(status, STEPS) + 1.0)
