"""A guess at the CRF's curvature, to precondition L-BFGS.

The curvature is the covariance of a path's features under the model. Two paths drawn from the model
differ in separate stretches. With v the features of one less those of the other in such a stretch,
the guess is a constant plus ½·Σ v·vᵀ. It is kept in full for the transitions and the stiffest
features, and as a diagonal for the rest. It sets the speed of a fit, never its optimum.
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
_Integers = NDArray[np.int64]
# For what a few paths and a diagonal miss. Found by trial on short and long mentions.
_UNSEEN = 18.0


class Metric(NamedTuple):
    diagonal: Rows  # [row]: the inverse of the guess; 0 for the rows of the block
    chosen: NDArray[np.int64]  # [place in the block, lane]: its row
    factor: Rows  # [place, place]: the block's upper Cholesky factor, its diagonal inverted
    block: Rows  # [place]: a vector being solved for


class Guess(NamedTuple):
    """One lane of a `Metric`."""

    diagonal: _Floats
    chosen: _Integers
    factor: _Floats


def metric_for(size: int, tokens: int) -> Metric:
    # A larger block saves steps. This one costs a small share of a pass over the tokens.
    features = min(160, max(32, math.isqrt(tokens)))
    places = min(size, FIRST_FEATURE_ROW + 2 * features)
    chosen = np.zeros((places, LANES), dtype=np.int64)
    return Metric(rows(size), chosen, rows(places, places), rows(places))


def set_metric(metric: Metric, lane: int, guess: Guess) -> None:
    metric.diagonal[:, lane], metric.chosen[:, lane], metric.factor[:, :, lane] = guess


def guess_from_paths(design: Design, metric: Metric, paths: Tags, l2: float) -> Guess:
    """`paths` are [path, token], drawn from a model. Each is set against the one before it."""
    pairs = paths, np.roll(paths, 1, axis=0)
    return _guess(design, metric, pairs, 0.5 / len(paths), _UNSEEN + 2 * l2)


def guess_from_labels(design: Design, metric: Metric, states: Tags, l2: float) -> Guess:
    """Before there is a model, the true mentions stand for the stretches."""
    constant = max(300.0, 25 * math.sqrt(np.count_nonzero(states))) + 2 * l2
    pair = np.array([states]), np.zeros((1, len(states)), np.int8)
    return _guess(design, metric, pair, 1.0, constant)


def _guess(
    design: Design, metric: Metric, pairs: tuple[Tags, Tags], share: float, constant: float
) -> Guess:
    size, places = len(metric.diagonal), len(metric.chosen)
    chosen, place_of = _stiffest(design, pairs, size, places), np.full(size, -1)
    place_of[chosen] = np.arange(places)
    diagonal, block = np.full(size, constant), np.eye(places) * constant
    room = np.zeros(size), np.zeros(size, np.int64), np.zeros(places)
    _sum_stretches(design, pairs, share, room, diagonal, place_of, block)
    block += np.tril(block, -1).T
    _factorise(block)
    return Guess(np.where(place_of < 0, 1 / diagonal, 0), chosen, block)


def _stiffest(design: Design, pairs: tuple[Tags, Tags], size: int, places: int) -> _Integers:
    """The rows of the transitions, and of the features on which the paths differ most often."""
    tokens = np.flatnonzero(pairs[0] != pairs[1]) % len(design.bundles)
    of_bundles = np.bincount(
        design.bundles[tokens].ravel(), minlength=len(design.bundle_starts) - 1
    )
    of_members = np.repeat(of_bundles, np.diff(design.bundle_starts)) * design.values**2
    stiffness = np.bincount(design.rows, of_members, size)[::2]
    stiffness[: FIRST_FEATURE_ROW // 2] = np.inf
    first = 2 * np.sort(np.argsort(-stiffness, kind="stable")[: places // 2])
    return np.stack([first, first + 1], axis=1).ravel()


@kernel
def _sum_stretches(
    design: Design,
    pairs: tuple[Tags, Tags],
    share: float,
    room: tuple[_Floats, _Integers, _Floats],
    diagonal: _Floats,
    place_of: _Integers,
    block: _Floats,
) -> None:
    """Add each stretch's share to the diagonal, and to the block for the rows that have a place."""
    change, places, values = room
    for k in range(len(pairs[0])):
        path, other = pairs[0][k], pairs[1][k]
        for sequence in range(len(design.starts) - 1):
            start, end = design.starts[sequence], design.starts[sequence + 1]
            first = start
            for token in range(start, end):
                if path[token] == other[token]:
                    first = token + 1
                elif token + 1 == end or path[token + 1] == other[token + 1]:
                    for at in range(max(first, start + 1), min(token + 2, end)):
                        change[3 * path[at - 1] + path[at]] += 1
                        change[3 * other[at - 1] + other[at]] -= 1
                    count = _add_features(design, path, other, first, token + 1, change, places)
                    placed = 0
                    for row in places[:count]:
                        diagonal[row] += share * change[row] * change[row]
                        if place_of[row] >= 0 and change[row]:
                            places[placed], values[placed] = place_of[row], change[row]
                            placed += 1
                        change[row] = 0
                    _add_square(block, places[:placed], values, share)


@part
def _add_features(
    design: Design, path: Tags, other: Tags, start: int, end: int, change: _Floats, rows: _Integers
) -> int:
    """Add the paths' difference to `change`. List the rows that may have one, and count them."""
    for row in range(FIRST_FEATURE_ROW):
        rows[row] = row
    count = FIRST_FEATURE_ROW
    for token in range(start, end):
        first = BASIS[path[token], 0] - BASIS[other[token], 0]
        second = BASIS[path[token], 1] - BASIS[other[token], 1]
        for slot in range(design.bundles.shape[1]):
            bundle = design.bundles[token, slot]
            for member in range(design.bundle_starts[bundle], design.bundle_starts[bundle + 1]):
                row, value = design.rows[member], design.values[member]
                if not change[row + 1]:
                    rows[count], rows[count + 1] = row, row + 1
                    count += 2
                change[row] += value * first
                # The speck marks the row as listed, even where the changes cancel.
                change[row + 1] = (change[row + 1] + value * second) or 1e-30
    return count


@part
def _add_square(block: _Floats, places: _Integers, values: _Floats, share: float) -> None:
    """Each product goes to one side of the diagonal or the other."""
    for i in range(len(places)):
        row, times = block[places[i]], share * values[i]
        for j in range(i, len(places)):
            row[np.uint64(places[j])] += times * values[j]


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
