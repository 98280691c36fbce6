"""The CRF's objective and its gradient, for eight models at once.

See docs/maintainers/engine.md.
"""

import math
from typing import NamedTuple

import numpy as np

from doubleread.taggers.decoding import Triple, bundle_score, pick
from doubleread.taggers.lanes import (
    LANES,
    Lanes,
    Rows,
    add,
    bits,
    clamp,
    exp,
    exponent,
    kernel,
    load,
    mantissa,
    part,
    rows,
    spread,
    store,
    where,
)
from doubleread.taggers.layout import OPPOSED, SHARED, Design, Target
from doubleread.taggers.tags import Tags

_LIMIT = 80.0  # of a score, so that its exponential is a float32
_BLOCK = 32  # tokens between two corrections of rounding errors
_LOSS = 9  # the row of `totals` after the nine transitions


class Likelihood(NamedTuple):
    """Each lane's labelling, and room to work in."""

    states: Tags  # [token, lane]: the true state
    known: Rows  # [sequence]: how many states the model has, or 0 if it leaves the sequence out
    counts: Rows  # [transition]: how often it is true
    odds: Rows  # [bundle, state − 1]: exp of what it adds to the state's score
    residuals: Rows  # [bundle, state − 1]: expected less true count
    factors: Rows  # [transition]: exp of its weight less that of 0 → 0
    trellis: Rows  # [token of one sequence]: two forward ratios, a scale, two scaled odds
    totals: Rows  # float64: each transition's expected count, but for its factor; then the loss


def likelihood_for(design: Design) -> Likelihood:
    bundles = len(design.bundle_starts) - 1
    return Likelihood(
        states=np.zeros((len(design.bundles), LANES), np.int8),
        known=rows(len(design.starts) - 1),
        counts=rows(9),
        odds=rows(bundles, 2),
        residuals=rows(bundles, 2),
        factors=rows(9),
        trellis=rows(design.longest, 5),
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
    _set_odds(design, work, weights)
    for row in range(2 * len(work.residuals)):
        store(work.residuals, row, 0.0)
    for lane in range(LANES):
        for row in range(_LOSS + 1):
            work.totals[row, lane] = 0.0
    for row in range(9):
        add(work.totals, _LOSS, (0.0 - _transition(weights, row)) * load(work.counts, row))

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
        work.factors[0, lane] = work.totals[_LOSS, lane] - math.log(work.factors[0, lane])
    return load(work.factors, 0) + l2 * squares


@kernel
def draw_paths(
    design: Design, work: Likelihood, weights: Rows, lane: int, chances: Rows, paths: Tags
) -> None:
    """Draw paths[k, token] from a lane's model, by the uniform numbers chances[k, token]."""
    _set_odds(design, work, weights)
    factors, trellis = work.factors, work.trellis
    for sequence in range(len(work.known)):
        start, end = design.starts[sequence], design.starts[sequence + 1]
        _forward(design, work, start, end, load(work.known, sequence), spread(1.0))
        for k in range(len(paths)):
            # What the following state makes of each.
            odds_zero = odds_one = odds_two = np.float32(1)
            for token in range(end - 1, start - 1, -1):
                odds_one *= trellis[token - start, 0, lane]
                odds_two *= trellis[token - start, 1, lane]
                drawn, state = chances[k, token] * (odds_zero + odds_one + odds_two), 0
                if drawn > odds_zero:
                    state = 2 if drawn > odds_zero + odds_one else 1
                paths[k, token] = state
                odds_zero, odds_one = factors[state, lane], factors[3 + state, lane]
                odds_two = factors[6 + state, lane]


@part
def _set_odds(design: Design, work: Likelihood, weights: Rows) -> None:
    for bundle in range(len(work.odds)):
        score_one, score_two = bundle_score(design, weights, bundle)
        store(work.odds, 2 * bundle, exp(clamp(score_one, _LIMIT)))
        store(work.odds, 2 * bundle + 1, exp(clamp(score_two, _LIMIT)))
    for row in range(9):
        store(work.factors, row, exp(_transition(weights, row)))


@part
def _transition(weights: Rows, row: int) -> Lanes:
    return clamp(load(weights, row) - load(weights, 0), _LIMIT)


@part
def _forward(
    design: Design, work: Likelihood, start: int, end: int, known: Lanes, product: Lanes
) -> Lanes:
    """Sum over paths, keeping the forward values of states 1 and 2 as ratios to that of state 0.

    The likelihood is the product of the true states' odds, over all that this divides by. Its
    powers of two go to the loss and the rest stays in `product`, so no token needs a logarithm.
    """
    trellis, bundles = work.trellis, design.bundles
    from_zero, from_one, from_two = _factors(work, 0), _factors(work, 1), _factors(work, 2)
    has_one, has_two = where(known > 1, 1.0, 0.0), where(known > 2, 1.0, 0.0)
    into_zero = into_one = into_two = spread(1.0)
    ratio_one = ratio_two = powers = spread(0.0)
    for token in range(start, end):
        odds_one, odds_two = has_one, has_two
        for slot in range(bundles.shape[1]):
            row = 2 * bundles[np.uint64(token), slot]  # unsigned, which spares a test
            odds_one *= load(work.odds, row)
            odds_two *= load(work.odds, row + 1)
        scale, at = 1.0 / into_zero, 5 * (token - start)
        ratio_one, ratio_two = into_one * odds_one * scale, into_two * odds_two * scale
        store(trellis, at, ratio_one)
        store(trellis, at + 1, ratio_two)
        store(trellis, at + 2, scale)
        store(trellis, at + 3, odds_one * scale)
        store(trellis, at + 4, odds_two * scale)
        product *= pick(load(work.states, token), (spread(1.0), odds_one, odds_two)) * scale
        powers += exponent(product) + 0.0 * (product + into_zero)  # 0·∞ is NaN
        product = mantissa(product)
        into_zero = 1.0 + ratio_one * from_one[0] + ratio_two * from_two[0]
        into_one = from_zero[1] + ratio_one * from_one[1] + ratio_two * from_two[1]
        into_two = from_zero[2] + ratio_one * from_one[2] + ratio_two * from_two[2]
    product /= 1.0 + ratio_one + ratio_two
    powers += exponent(product) + 0.0 * (ratio_one + ratio_two)
    add(work.totals, _LOSS, powers * -math.log(2.0))
    return mantissa(product)


@part
def _factors(work: Likelihood, source: int) -> Triple:
    at = 3 * source
    return load(work.factors, at), load(work.factors, at + 1), load(work.factors, at + 2)


@part
def _backward(design: Design, work: Likelihood, start: int, end: int) -> None:
    """Add the sequence's expected counts. A forward times a backward value is a probability."""
    trellis, bundles = work.trellis, design.bundles
    from_zero, from_one, from_two = _factors(work, 0), _factors(work, 1), _factors(work, 2)
    back_zero = back_one = back_two = spread(1.0)
    for block_end in range(end, start, -_BLOCK):
        at = 5 * (block_end - 1 - start)
        total = back_zero + load(trellis, at) * back_one + load(trellis, at + 1) * back_two
        scale: Lanes = 1.0 / total
        back_zero, back_one, back_two = back_zero * scale, back_one * scale, back_two * scale
        # The block's transitions out of each state are summed in registers.
        out_of_zero = out_of_one = out_of_two = spread(0.0), spread(0.0), spread(0.0)
        for token in range(block_end - 1, max(block_end - _BLOCK, start) - 1, -1):
            state, at = load(work.states, token), 5 * (token - start)
            excess_one = load(trellis, at) * back_one - where(state == 1, 1.0, 0.0)
            excess_two = load(trellis, at + 1) * back_two - where(state == 2, 1.0, 0.0)
            for slot in range(bundles.shape[1]):
                row = 2 * bundles[np.uint64(token), slot]
                add(work.residuals, row, excess_one)
                add(work.residuals, row + 1, excess_two)
            if token == start:
                break
            back_zero *= load(trellis, at + 2)
            back_one *= load(trellis, at + 3)
            back_two *= load(trellis, at + 4)
            out_of_zero = _plus(out_of_zero, spread(1.0), (back_zero, back_one, back_two))
            out_of_one = _plus(out_of_one, load(trellis, at - 5), (back_zero, back_one, back_two))
            out_of_two = _plus(out_of_two, load(trellis, at - 4), (back_zero, back_one, back_two))
            back_zero, back_one, back_two = (
                back_zero + from_zero[1] * back_one + from_zero[2] * back_two,
                from_one[0] * back_zero + from_one[1] * back_one + from_one[2] * back_two,
                from_two[0] * back_zero + from_two[1] * back_one + from_two[2] * back_two,
            )
        for target in range(3):
            add(work.totals, target, out_of_zero[target])
            add(work.totals, 3 + target, out_of_one[target])
            add(work.totals, 6 + target, out_of_two[target])


@part
def _plus(sums: Triple, times: Lanes, values: Triple) -> Triple:
    return sums[0] + times * values[0], sums[1] + times * values[1], sums[2] + times * values[2]


@part
def _add_residuals(design: Design, work: Likelihood, gradient: Rows) -> None:
    for row in range(1, 9):
        for lane in range(LANES):
            excess = work.totals[row, lane] * work.factors[row, lane] - work.counts[row, lane]
            gradient[row, lane] += excess
            gradient[0, lane] -= excess  # expected and true transitions are equal in number
    for bundle in range(len(work.residuals)):
        residual_one = load(work.residuals, 2 * bundle)
        residual_two = load(work.residuals, 2 * bundle + 1)
        first = SHARED * (residual_one + residual_two)
        second = OPPOSED * (residual_one - residual_two)
        for member in range(design.bundle_starts[bundle], design.bundle_starts[bundle + 1]):
            row, value = design.rows[member], design.values[member]
            add(gradient, row, value * first)
            add(gradient, row + 1, value * second)
