"""The CRF's objective and its gradient, for eight models at once. See docs/engine.md."""

import math
from typing import NamedTuple

import numpy as np

from doubleread.taggers.decoding import score_bundles, token_score
from doubleread.taggers.lanes import (
    LANES,
    Lanes,
    Rows,
    add,
    bits,
    clamp,
    exp,
    exponent,
    load,
    mantissa,
    part,
    rows,
    spread,
    store,
    where,
)
from doubleread.taggers.layout import OPPOSED, SHARED, Design, Target

_LIMIT = 80.0  # of a score, so that its exponential is a float32
_BLOCK = 32  # tokens between two corrections of rounding errors
_LOSS = 9  # the row of `totals` after the nine transitions


class Likelihood(NamedTuple):
    """Each lane's labelling, and room to work in."""

    states: Rows  # [token]: the true state
    known: Rows  # [sequence]: how many states the model has, or 0 if it leaves the sequence out
    counts: Rows  # [transition]: how often it is true
    scores: Rows  # [bundle, state − 1]
    residuals: Rows  # [bundle, state − 1]: expected less true count
    factors: Rows  # [transition]: exp of its weight less that of 0 → 0
    trellis: Rows  # [token of one sequence]: two forward ratios, three scaled state factors
    pairs: Rows  # [transition]: expected count within a block, but for its factor
    totals: Rows  # float64: the same over all blocks, then the loss


def likelihood_for(design: Design) -> Likelihood:
    bundles = len(design.bundle_starts) - 1
    return Likelihood(
        states=rows(len(design.bundles)),
        known=rows(len(design.starts) - 1),
        counts=rows(9),
        scores=rows(bundles, 2),
        residuals=rows(bundles, 2),
        factors=rows(9),
        trellis=rows(design.longest, 5),
        pairs=rows(9),
        totals=np.zeros((10, LANES)),
    )


def set_target(design: Design, work: Likelihood, lane: int, target: Target) -> None:
    work.states[:, lane] = target.states
    work.known[:, lane] = target.used * len(target.tags)
    transitions = np.zeros(len(target.states) + 1, dtype=np.int8)
    transitions[1:-1] = 3 * target.states[:-1] + target.states[1:]
    transitions[design.starts] = 0  # none leads into a first token
    counts = np.bincount(transitions[transitions > 0], minlength=9)
    counts[0] = np.maximum(np.diff(design.starts)[target.used] - 1, 0).sum() - counts.sum()
    work.counts[:, lane] = counts


def markov_chain(work: Likelihood, lane: int) -> Rows:
    """The transition weights that fit a lane's labelling without features: a cold start."""
    counts = work.counts[:, lane].reshape(3, 3) + 0.5
    weights: Rows = np.log(counts / counts.sum(axis=1, keepdims=True)).ravel()
    weights -= weights.mean()
    return weights


@part
def evaluate(design: Design, work: Likelihood, l2: float, weights: Rows, gradient: Rows) -> Lanes:
    """Give −log-likelihood + l2·‖weights‖², and write its gradient.

    Where wild weights overflow a float32, the objective or the gradient is not finite.
    """
    score_bundles(design, weights, work.scores)
    for row in range(2 * len(work.residuals)):
        store(work.residuals, row, 0.0)
    for lane in range(LANES):
        for row in range(_LOSS + 1):
            work.totals[row, lane] = 0.0
    for row in range(9):
        weight = clamp(load(weights, row) - load(weights, 0), _LIMIT)
        store(work.factors, row, exp(weight))
        add(work.totals, _LOSS, (0.0 - weight) * load(work.counts, row))

    product = spread(1.0)
    for sequence in range(len(work.known)):
        start, end = design.starts[sequence], design.starts[sequence + 1]
        known = load(work.known, sequence)
        if end > start and bits(known > 0):
            product = _forward(design, work, start, end, known, product)
            _backward(design, work, start, end)

    squares = spread(0.0)
    for row in range(len(weights)):
        squares += load(weights, row) * load(weights, row)
        store(gradient, row, 2 * l2 * load(weights, row))
    _add_residuals(design, work, gradient)
    store(work.factors, 0, product)  # to reach the lanes one by one
    for lane in range(LANES):
        work.factors[0, lane] = work.totals[_LOSS, lane] + math.log(work.factors[0, lane])
    return load(work.factors, 0) + l2 * squares


@part
def _forward(
    design: Design, work: Likelihood, start: int, end: int, known: Lanes, product: Lanes
) -> Lanes:
    """Sum over paths, keeping the forward values of states 1 and 2 as ratios to that of state 0.

    The partition function is the product of what this divides by. Its powers of two go to the
    loss at once and the rest stays in `product`, so no token needs a logarithm.
    """
    factors, trellis = work.factors, work.trellis
    # Two loops, so that the exponentials do not wait for the recursion.
    for token in range(start, end):
        score_one, score_two = token_score(design, work.scores, token)
        score_one, score_two = clamp(score_one, _LIMIT), clamp(score_two, _LIMIT)
        state, at = load(work.states, token), 5 * (token - start)
        true_score = where(state == 1, score_one, where(state == 2, score_two, 0.0))
        add(work.totals, _LOSS, 0.0 - true_score)
        store(trellis, at + 3, where(known > 1, exp(score_one), 0.0))
        store(trellis, at + 4, where(known > 2, exp(score_two), 0.0))
    one = two = spread(0.0)
    for at in range(0, 5 * (end - start), 5):
        into_zero = into_one = into_two = spread(1.0)
        if at:
            into_zero = 1.0 + one * load(factors, 3) + two * load(factors, 6)
            into_one = load(factors, 1) + one * load(factors, 4) + two * load(factors, 7)
            into_two = load(factors, 2) + one * load(factors, 5) + two * load(factors, 8)
        scale = 1.0 / into_zero
        one = into_one * scale * load(trellis, at + 3)
        two = into_two * scale * load(trellis, at + 4)
        store(trellis, at, one)
        store(trellis, at + 1, two)
        store(trellis, at + 2, scale)
        product = _absorb(work.totals, product * into_zero)
    return _absorb(work.totals, product * (1.0 + one + two))


@part
def _absorb(totals: Rows, product: Lanes) -> Lanes:
    add(totals, _LOSS, exponent(product) * math.log(2.0) + 0.0 * product)  # 0·∞ is NaN
    return mantissa(product)


@part
def _backward(design: Design, work: Likelihood, start: int, end: int) -> None:
    """Add the sequence's expected counts. A forward times a backward value is a probability."""
    factors, trellis = work.factors, work.trellis
    zero = one = two = spread(1.0)
    for block_end in range(end, start, -_BLOCK):
        at = 5 * (block_end - 1 - start)
        scale: Lanes = 1.0 / (zero + load(trellis, at) * one + load(trellis, at + 1) * two)
        zero, one, two = zero * scale, one * scale, two * scale
        for token in range(block_end - 1, max(block_end - _BLOCK, start) - 1, -1):
            state, at = load(work.states, token), 5 * (token - start)
            excess_one = load(trellis, at) * one - where(state == 1, 1.0, 0.0)
            excess_two = load(trellis, at + 1) * two - where(state == 2, 1.0, 0.0)
            for slot in range(design.bundles.shape[1]):
                add(work.residuals, 2 * design.bundles[token, slot], excess_one)
                add(work.residuals, 2 * design.bundles[token, slot] + 1, excess_two)
            if token == start:
                break
            scale = load(trellis, at + 2)
            zero *= scale
            one *= scale * load(trellis, at + 3)
            two *= scale * load(trellis, at + 4)
            add(work.pairs, 1, one)
            add(work.pairs, 2, two)
            for source in range(1, 3):
                before = load(trellis, at - 6 + source)
                add(work.pairs, 3 * source, before * zero)
                add(work.pairs, 3 * source + 1, before * one)
                add(work.pairs, 3 * source + 2, before * two)
            zero, one, two = (
                zero + load(factors, 1) * one + load(factors, 2) * two,
                load(factors, 3) * zero + load(factors, 4) * one + load(factors, 5) * two,
                load(factors, 6) * zero + load(factors, 7) * one + load(factors, 8) * two,
            )
        for row in range(1, 9):
            add(work.totals, row, load(work.pairs, row) * load(factors, row))
            store(work.pairs, row, 0.0)


@part
def _add_residuals(design: Design, work: Likelihood, gradient: Rows) -> None:
    for row in range(1, 9):
        for lane in range(LANES):
            excess = work.totals[row, lane] - work.counts[row, lane]
            gradient[row, lane] += excess
            gradient[0, lane] -= excess  # expected and true transitions are equal in number
    for bundle in range(len(work.residuals)):
        one, two = load(work.residuals, 2 * bundle), load(work.residuals, 2 * bundle + 1)
        first, second = SHARED * (one + two), OPPOSED * (one - two)
        for member in range(design.bundle_starts[bundle], design.bundle_starts[bundle + 1]):
            row, value = design.rows[member], design.values[member]
            add(gradient, row, value * first)
            add(gradient, row + 1, value * second)
