"""Ascent in the HM-SVM's dual. See docs/maintainers/engine.md.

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
_OVERSHOOT = 1.4  # times the best step; any factor below 2 ascends, and this saves passes
_BASIS = BASIS.astype(np.float32)
_LOWEST_BIT = np.array([(number & -number).bit_length() - 1 for number in range(2**LANES)])


class Dual(NamedTuple):
    """Each lane's labelling and dual solution."""

    states: Rows  # [token]: the true state
    known: Rows  # [sequence]: how many states the model has, or 0 if it leaves the sequence out
    flow: Rows  # [token, 3·from + to]; a first token is entered from state 0
    weights: Rows  # (true features − the flow's expected features)/(2·l2)
    errors: Rows  # [sequence], float64: the flow's expected number of wrong tokens
    change: NDArray[np.float32]  # [row]: the features of one path less another's; else zeros


def dual_for(design: Design, size: int) -> Dual:
    tokens, sequences = len(design.bundles), len(design.starts) - 1
    return Dual(
        states=rows(tokens),
        known=rows(sequences),
        flow=rows(tokens, 9),
        weights=rows(size),
        errors=np.zeros((sequences, LANES)),
        change=np.zeros(size, dtype=np.float32),
    )


@kernel
def relabel(
    design: Design, dual: Dual, l2: float, lane: int, states: Tags, known: NDArray[np.float32]
) -> None:
    """Where a sequence's labels change, take it out of the weights and put its flow on them."""
    for sequence in range(len(known)):
        start, end = design.starts[sequence], design.starts[sequence + 1]
        same = dual.known[sequence, lane] == known[sequence]
        for token in range(start, end):
            same &= dual.states[token, lane] == states[token]
        if same:
            continue
        if dual.known[sequence, lane] > 0:
            _withdraw(design, dual, l2, lane, start, end)
        for token in range(start, end):
            true = states[token] + (3 * states[token - 1] if token > start else 0)
            for edge in range(9):
                dual.flow[token, edge, lane] = edge == true
            dual.states[token, lane] = states[token]
        dual.known[sequence, lane] = known[sequence]
        dual.errors[sequence, lane] = 0.0


@part
def _withdraw(design: Design, dual: Dual, l2: float, lane: int, start: int, end: int) -> None:
    before = 0
    for token in range(start, end):
        state = int(dual.states[token, lane])
        first = second = 0.0
        for edge in range(9):
            excess = (dual.flow[token, edge, lane] - (edge == 3 * before + state)) / (2 * l2)
            first += excess * _BASIS[edge % 3, 0]
            second += excess * _BASIS[edge % 3, 1]
            if token > start:
                dual.weights[edge, lane] += excess
        before = state
        for slot in range(design.bundles.shape[1]):
            bundle = design.bundles[token, slot]
            for member in range(design.bundle_starts[bundle], design.bundle_starts[bundle + 1]):
                row, value = design.rows[member], design.values[member]
                dual.weights[row, lane] += value * first
                dual.weights[row + 1, lane] += value * second


@kernel
def ascend(
    design: Design, dual: Dual, trellis: Trellis, l2: float, busy: int, order: NDArray[np.int64]
) -> None:
    """Visit these sequences in turn. Bit k of `busy` says whether lane k takes part."""
    for visit in range(len(order)):
        sequence = order[visit]
        start, end = design.starts[sequence], design.starts[sequence + 1]
        known, length = load(dual.known, sequence), end - start
        users = busy & bits(known > 0)
        if not (users and length):
            continue
        for token in range(start, end):
            score_one = score_two = spread(0.0)
            for slot in range(design.bundles.shape[1]):
                more = bundle_score(design, dual.weights, design.bundles[token, slot])
                score_one, score_two = score_one + more[0], score_two + more[1]
            augment(trellis, token - start, score_one, score_two, load(dual.states, token), known)
        trace(trellis, BEST, best_path(trellis, dual.weights, length)[1], length)
        trace(trellis, WORST, worst_path(trellis, dual.weights, dual.flow, start, length), length)
        _shift_all(design, dual, trellis.paths, l2, users, sequence)


@part
def _shift_all(
    design: Design, dual: Dual, paths: Rows, l2: float, users: int, sequence: int
) -> None:
    """Find the stretches where a lane's two paths differ."""
    length, apart = design.starts[sequence + 1] - design.starts[sequence], 0
    for at in range(length + 1):
        were_apart, apart = apart, 0
        if at < length:
            apart = users & ~bits(load(paths, 2 * at + BEST) == load(paths, 2 * at + WORST))
        meeting = were_apart & ~apart
        while meeting:
            lane = _LOWEST_BIT[meeting]
            meeting &= meeting - 1
            first = at - 1
            while first and paths[first - 1, BEST, lane] != paths[first - 1, WORST, lane]:
                first -= 1
            _shift(design, dual, paths, l2, lane, sequence, first, at)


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
    most, least = np.float32(1), np.float32(-1)
    for at in edges:
        best, worst = _edge(paths, lane, at, BEST), _edge(paths, lane, at, WORST)
        most = min(most, dual.flow[start + at, worst, lane])
        least = max(least, -dual.flow[start + at, best, lane])
        if at:
            change[best] += np.float32(1)
            change[worst] -= np.float32(1)

    # How far the best path leads in errors and in score, and the squared length of the change.
    errors, lead, squared = 0, np.float32(0), np.float32(0)
    for row in range(9):
        lead += change[row] * weights[row, lane]
        squared += change[row] * change[row]
    for at in range(first, last):
        best, worst = np.uint32(paths[at, BEST, lane]), np.uint32(paths[at, WORST, lane])
        true = dual.states[start + at, lane]
        errors += int(worst == true) - int(best == true)
        more = _add_change(design, dual, lane, start + at, best, worst)
        lead, squared = lead + more[0], squared + more[1]

    # The dual is a parabola along this move. An earlier stretch may have turned the lead round.
    amount = _OVERSHOOT * 2 * l2 * (errors + float(lead)) / max(float(squared), 1e-9)
    amount = max(float(least), min(float(most), np.rint(amount / _GRAIN) * _GRAIN))
    dual.errors[sequence, lane] += amount * errors
    for at in edges:
        dual.flow[start + at, _edge(paths, lane, at, BEST), lane] += amount
        dual.flow[start + at, _edge(paths, lane, at, WORST), lane] -= amount
    _apply_change(design, dual, lane, start + first, start + last, np.float32(amount / (2 * l2)))


@part
def _edge(paths: Rows, lane: int, at: int, which: int) -> np.uint32:
    before = np.uint32(paths[at - 1, which, lane]) if at else np.uint32(0)
    return np.uint32(3 * before + np.uint32(paths[at, which, lane]))


@part
def _add_change(
    design: Design, dual: Dual, lane: int, token: int, best: np.uint32, worst: np.uint32
) -> tuple[np.float32, np.float32]:
    """Give what one token adds to the score of the change, and to its squared length."""
    first, second = _BASIS[best, 0] - _BASIS[worst, 0], _BASIS[best, 1] - _BASIS[worst, 1]
    lead = squared = np.float32(0)
    for slot in range(design.bundles.shape[1]):
        bundle = design.bundles[token, slot]
        for member in range(design.bundle_starts[bundle], design.bundle_starts[bundle + 1]):
            row, next_row = design.rows[member], np.uint32(design.rows[member] + 1)
            x, y = design.values[member] * first, design.values[member] * second
            old_x, old_y = dual.change[row], dual.change[next_row]
            lead += x * dual.weights[row, lane] + y * dual.weights[next_row, lane]
            squared += x * (old_x + old_x + x) + y * (old_y + old_y + y)
            dual.change[row], dual.change[next_row] = old_x + x, old_y + y
    return lead, squared


@part
def _apply_change(
    design: Design, dual: Dual, lane: int, start: int, end: int, rate: np.float32
) -> None:
    """Take the change from the weights, and clear it as it goes so that no row counts twice."""
    change, weights = dual.change, dual.weights
    for edge in range(9):
        weights[edge, lane] -= rate * change[edge]
        change[edge] = 0
    for token in range(start, end):
        for slot in range(design.bundles.shape[1]):
            bundle = design.bundles[token, slot]
            for member in range(design.bundle_starts[bundle], design.bundle_starts[bundle + 1]):
                row, next_row = design.rows[member], np.uint32(design.rows[member] + 1)
                weights[row, lane] -= rate * change[row]
                weights[next_row, lane] -= rate * change[next_row]
                change[row] = change[next_row] = 0
