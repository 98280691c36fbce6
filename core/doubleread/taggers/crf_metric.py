"""A guess at the CRF's curvature, from the labels alone, to precondition L-BFGS.

The objective is stiffest where a change of weights makes whole mentions come or go. So with v the
features of a mention less those of the same tokens unmarked, the guess is a constant plus Σ v·vᵀ.
It is kept in full for the transitions and the stiffest features, and as a diagonal for the rest.
It sets the speed of a fit, never its result.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doubleread.taggers.lanes import (
    LANES,
    Lanes,
    Rows,
    kernel,
    load,
    part,
    rows,
    spread,
    store,
)
from doubleread.taggers.layout import BASIS, FIRST_FEATURE_ROW, Design
from doubleread.taggers.tags import Tags

_Floats = NDArray[np.float64]


class Metric(NamedTuple):
    diagonal: Rows  # [row]: the inverse of the guess; 0 for the rows of the block
    chosen: NDArray[np.int64]  # [place in the block, lane]: its row
    factor: Rows  # [place, place]: the block's upper Cholesky factor, its diagonal inverted
    block: Rows  # [place]: a vector being solved for


def metric_for(size: int, tokens: int) -> Metric:
    # A larger block saves steps. This one costs a small share of a pass over the tokens.
    features = min(200, max(32, int(math.sqrt(tokens) / 2)))
    places = min(size, FIRST_FEATURE_ROW + 2 * features)
    chosen = np.zeros((places, LANES), dtype=np.int64)
    return Metric(rows(size), chosen, rows(places, places), rows(places))


def guess_metric(design: Design, metric: Metric, lane: int, states: Tags, l2: float) -> None:
    size, places = len(metric.diagonal), len(metric.chosen)
    # Found by trial on short and long mentions; a factor of three either way matters little.
    constant = max(300.0, 25 * math.sqrt(np.count_nonzero(states))) + 2 * l2
    diagonal, change = np.full(size, constant), np.zeros(size)
    # The first pass finds the stiffest features, and the second fills in their block.
    _sum_mentions(design, states, change, diagonal, np.zeros(0, np.int64), np.zeros((0, 0)))
    stiffness = diagonal[0::2] + diagonal[1::2]
    stiffness[: FIRST_FEATURE_ROW // 2] = np.inf
    pairs = np.sort(np.argsort(-stiffness, kind="stable")[: places // 2])
    chosen = np.stack([2 * pairs, 2 * pairs + 1], axis=1).ravel()
    metric.chosen[:, lane] = chosen
    metric.diagonal[:, lane] = 1 / diagonal
    metric.diagonal[chosen, lane] = 0
    block = np.eye(places) * constant
    _sum_mentions(design, states, change, diagonal, chosen, block)
    _factorise(block)
    metric.factor[:, :, lane] = block


@kernel
def _sum_mentions(
    design: Design,
    states: Tags,
    change: _Floats,
    diagonal: _Floats,
    chosen: NDArray[np.int64],
    block: _Floats,
) -> None:
    """Add each mention's v·vᵀ to the diagonal, and to the upper half of the chosen rows' block."""
    for sequence in range(len(design.starts) - 1):
        start, end = design.starts[sequence], design.starts[sequence + 1]
        first = start
        for token in range(start, end):
            state = states[token]
            if state == 0:
                first = token + 1
                continue
            before = states[token - 1] if token > first else 0
            change[3 * before + state] += 1
            change[0] -= 1
            for slot in range(design.bundles.shape[1]):
                bundle = design.bundles[token, slot]
                for member in range(design.bundle_starts[bundle], design.bundle_starts[bundle + 1]):
                    row, value = design.rows[member], design.values[member]
                    change[row] += value * (BASIS[state, 0] - BASIS[0, 0])
                    change[row + 1] += value * (BASIS[state, 1] - BASIS[0, 1])
            if token + 1 == end or states[token + 1] != 2:
                change[3 * state] += 1
                change[0] -= 1
                for i in range(len(chosen)):
                    if change[chosen[i]]:
                        for j in range(i, len(chosen)):
                            block[i, j] += change[chosen[i]] * change[chosen[j]]
                _move_to_diagonal(design, first, token + 1, change, diagonal)
                first = token + 1


@part
def _move_to_diagonal(
    design: Design, start: int, end: int, change: _Floats, diagonal: _Floats
) -> None:
    for edge in range(9):
        change[edge] = 0
    for token in range(start, end):
        for slot in range(design.bundles.shape[1]):
            bundle = design.bundles[token, slot]
            for member in range(design.bundle_starts[bundle], design.bundle_starts[bundle + 1]):
                for row in range(design.rows[member], design.rows[member] + 2):
                    diagonal[row] += change[row] * change[row]
                    change[row] = 0


@kernel
def _factorise(block: _Floats) -> None:
    """Cholesky's method, in place. LAPACK's would start threads."""
    for i in range(len(block)):
        pivot = 1 / math.sqrt(block[i, i])
        for j in range(i, len(block)):
            block[i, j] *= pivot
        for j in range(i + 1, len(block)):
            target, source, times = block[j, j:], block[i, j:], block[i, j]
            for k in range(len(target)):
                target[k] -= times * source[k]
        block[i, i] = pivot


@part
def _solve_lower(metric: Metric, vector: Rows) -> None:
    block, places = metric.block, len(metric.block)
    for i in range(places):
        for lane in range(LANES):
            block[i, lane] = vector[metric.chosen[i, lane], lane]
    for i in range(places):
        value = load(block, i) * load(metric.factor, i * places + i)
        store(block, i, value)
        for j in range(i + 1, places):
            store(block, j, load(block, j) - value * load(metric.factor, i * places + j))


@part
def precondition(metric: Metric, vector: Rows, scale: Lanes) -> None:
    """Multiply the vector by the scale and the inverse of the guess."""
    block, places = metric.block, len(metric.block)
    _solve_lower(metric, vector)
    for i in range(places - 1, -1, -1):
        value = scale * load(block, i)
        for j in range(places - 1, i, -1):
            value -= load(metric.factor, i * places + j) * load(block, j)
        store(block, i, value * load(metric.factor, i * places + i))
    for row in range(len(vector)):
        store(vector, row, scale * load(metric.diagonal, row) * load(vector, row))
    for i in range(places):
        for lane in range(LANES):
            vector[metric.chosen[i, lane], lane] = block[i, lane]


@part
def squared_length(metric: Metric, vector: Rows) -> Lanes:
    """vector·(the inverse of the guess)·vector."""
    _solve_lower(metric, vector)
    total = spread(0.0)
    for i in range(len(metric.block)):
        total += load(metric.block, i) * load(metric.block, i)
    for row in range(len(vector)):
        total += load(metric.diagonal, row) * load(vector, row) * load(vector, row)
    return total
