"""Ascent in the HM-SVM's dual. See docs/engine.md.

The dual variables are one unit of flow through each sequence's trellis. The best path, and the
worst that carries flow, are found for eight models at once. Then, one model at a time, flow moves
from the worst to the best over each stretch where they differ.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doubleread.taggers.decoding import bundle_score
from doubleread.taggers.hmsvm_paths import (
    BEST,
    WORST,
    Trellis,
    augment,
    best_path,
    trace,
    worst_path,
)
from doubleread.taggers.lanes import LANES, Rows, bits, kernel, load, part, rows, spread
from doubleread.taggers.layout import BASIS, Design
from doubleread.taggers.tags import Tags

_GRAIN = 2.0**-24  # flows are whole multiples of this, so float32 conserves them exactly


class Dual(NamedTuple):
    """Each lane's labelling and dual solution."""

    states: Rows  # [token]: the true state
    known: Rows  # [sequence]: how many states the model has, or 0 if it leaves the sequence out
    flow: Rows  # [token, 3·from + to]; a first token is entered from state 0
    weights: Rows  # (true features − the flow's expected features)/(2·l2)
    errors: Rows  # [sequence], float64: the flow's expected number of wrong tokens
    change: NDArray[np.float32]  # [row]: the features of one path less another's; else zeros
    order: NDArray[np.int64]


def dual_for(design: Design, size: int) -> Dual:
    tokens, sequences = len(design.bundles), len(design.starts) - 1
    return Dual(
        states=rows(tokens),
        known=rows(sequences),
        flow=rows(tokens, 9),
        weights=rows(size),
        errors=np.zeros((sequences, LANES)),
        change=np.zeros(size, dtype=np.float32),
        order=np.arange(sequences),
    )


@kernel
def relabel(
    design: Design, dual: Dual, l2: float, lane: int, states: Tags, known: NDArray[np.float32]
) -> None:
    """Where a sequence's labels change, take it out of the weights and put its flow on them."""
    for sequence in range(len(known)):
        start, end = design.starts[sequence], design.starts[sequence + 1]
        was_used = dual.known[sequence, lane] > 0
        same = dual.known[sequence, lane] == known[sequence]
        for token in range(start, end):
            same &= dual.states[token, lane] == states[token]
        if same:
            continue
        old_before = new_before = 0
        for token in range(start, end):
            old, new = int(dual.states[token, lane]), states[token]
            first = second = 0.0
            for edge in range(9):
                excess = (dual.flow[token, edge, lane] - (edge == 3 * old_before + old)) / (2 * l2)
                first += excess * BASIS[edge % 3, 0]
                second += excess * BASIS[edge % 3, 1]
                if was_used and token > start:
                    dual.weights[edge, lane] += excess
                dual.flow[token, edge, lane] = edge == 3 * new_before + new
            if was_used and (first or second):
                for slot in range(design.bundles.shape[1]):
                    bundle = design.bundles[token, slot]
                    for member in range(
                        design.bundle_starts[bundle], design.bundle_starts[bundle + 1]
                    ):
                        row, value = design.rows[member], design.values[member]
                        dual.weights[row, lane] += value * first
                        dual.weights[row + 1, lane] += value * second
            dual.states[token, lane] = new
            old_before, new_before = old, new
        dual.known[sequence, lane] = known[sequence]
        dual.errors[sequence, lane] = 0.0


@part
def improve(
    design: Design, dual: Dual, trellis: Trellis, l2: float, busy: int, sequence: int
) -> None:
    start, end = design.starts[sequence], design.starts[sequence + 1]
    known, length = load(dual.known, sequence), end - start
    users = busy & bits(known > 0)
    if not (users and length):
        return
    for token in range(start, end):
        one = two = spread(0.0)
        for slot in range(design.bundles.shape[1]):
            more = bundle_score(design, dual.weights, design.bundles[token, slot])
            one, two = one + more[0], two + more[1]
        augment(trellis, token - start, one, two, load(dual.states, token), known)
    trace(trellis, BEST, best_path(trellis, dual.weights, length)[1], length)
    trace(trellis, WORST, worst_path(trellis, dual.weights, dual.flow, start, length), length)

    paths, apart = trellis.paths, 0
    for at in range(length + 1):
        were_apart, apart = apart, 0
        if at < length:
            apart = users & ~bits(load(paths, 2 * at + BEST) == load(paths, 2 * at + WORST))
        if were_apart & ~apart:
            for lane in range(LANES):
                if (were_apart & ~apart) >> lane & 1:
                    first = at - 1
                    while first and paths[first - 1, BEST, lane] != paths[first - 1, WORST, lane]:
                        first -= 1
                    _shift(design, dual, paths, l2, lane, sequence, first, at)


@part
def _edge(paths: Rows, lane: int, at: int, which: int) -> int:
    return int(paths[at, which, lane] + (3 * paths[at - 1, which, lane] if at else 0))


@part
def _shift(
    design: Design,
    dual: Dual,
    paths: Rows,
    l2: float,
    lane: int,
    sequence: int,
    first: int,
    last: int,
) -> None:
    """Move as much flow as helps from the worst path to the best, over the tokens first:last."""
    start, change, weights = design.starts[sequence], dual.change, dual.weights
    edges = range(first, min(last + 1, design.starts[sequence + 1] - start))
    most, least = 1.0, -1.0
    for at in edges:
        best, worst = _edge(paths, lane, at, BEST), _edge(paths, lane, at, WORST)
        most = min(most, dual.flow[start + at, worst, lane])
        least = max(least, -dual.flow[start + at, best, lane])
        if at:
            change[best] += 1
            change[worst] -= 1
    errors, score, squared = 0, 0.0, 0.0
    for row in range(9):
        score += change[row] * weights[row, lane]
        squared += change[row] * change[row]
    for at in range(first, last):
        best, worst = int(paths[at, BEST, lane]), int(paths[at, WORST, lane])
        true = dual.states[start + at, lane]
        errors += int(worst == true) - int(best == true)
        a, b = BASIS[best, 0] - BASIS[worst, 0], BASIS[best, 1] - BASIS[worst, 1]
        for slot in range(design.bundles.shape[1]):
            bundle = design.bundles[start + at, slot]
            for member in range(design.bundle_starts[bundle], design.bundle_starts[bundle + 1]):
                row, value = design.rows[member], design.values[member]
                x, y = value * a, value * b
                score += x * weights[row, lane] + y * weights[row + 1, lane]
                squared += x * (2 * change[row] + x) + y * (2 * change[row + 1] + y)
                change[row] += x
                change[row + 1] += y

    amount = 2 * l2 * (errors + score) / max(squared, 1e-9)
    amount = max(least, min(most, np.rint(amount / _GRAIN) * _GRAIN))
    dual.errors[sequence, lane] += amount * errors
    for at in edges:
        dual.flow[start + at, _edge(paths, lane, at, BEST), lane] += amount
        dual.flow[start + at, _edge(paths, lane, at, WORST), lane] -= amount
    rate = np.float32(amount / (2 * l2))
    for row in range(9):
        weights[row, lane] -= rate * change[row]
        change[row] = 0
    for token in range(start + first, start + last):
        for slot in range(design.bundles.shape[1]):
            bundle = design.bundles[token, slot]
            for member in range(design.bundle_starts[bundle], design.bundle_starts[bundle + 1]):
                row = design.rows[member]
                weights[row, lane] -= rate * change[row]
                weights[row + 1, lane] -= rate * change[row + 1]
                change[row] = change[row + 1] = 0
