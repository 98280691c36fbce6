"""The HM-SVM's two searches through one sequence, for eight models at once.

A path's augmented score is its score plus the number of tokens that it gets wrong.
"""

from typing import NamedTuple

from doubleread.taggers.decoding import NEVER, Triple, arrive, best_of, pick, step_back
from doubleread.taggers.lanes import Lanes, Rows, load, part, rows, spread, store, where

BEST, WORST = 0, 1


class Trellis(NamedTuple):
    """Room for the longest sequence."""

    scores: Rows  # [token, state]: augmented, and less the true state's score
    back: Rows  # [token, state]
    paths: Rows  # [token, BEST or WORST]


def trellis_for(longest: int) -> Trellis:
    return Trellis(rows(longest, 3), rows(longest, 3), rows(longest, 2))


@part
def augment(
    trellis: Trellis, at: int, score_one: Lanes, score_two: Lanes, state: Lanes, known: Lanes
) -> None:
    """Enter a token's scores for states 1 and 2, given its true state."""
    wrong = 1.0 - pick(state, (spread(0.0), score_one, score_two))
    store(trellis.scores, 3 * at, where(state == 0, 0.0, wrong))
    wrong_one = where(known > 1, wrong + score_one, NEVER)
    store(trellis.scores, 3 * at + 1, where(state == 1, 0.0, wrong_one))
    wrong_two = where(known > 2, wrong + score_two, NEVER)
    store(trellis.scores, 3 * at + 2, where(state == 2, 0.0, wrong_two))


@part
def best_path(trellis: Trellis, weights: Rows, length: int) -> tuple[Lanes, Lanes]:
    """The highest augmented score, and the state in which its path ends."""
    scores, back = trellis.scores, trellis.back
    best = load(scores, 0), load(scores, 1), load(scores, 2)
    total = spread(0.0)
    for at in range(1, length):
        score_zero = arrive(best, weights, 0, back, at) + load(scores, 3 * at)
        score_one = arrive(best, weights, 1, back, at) + load(scores, 3 * at + 1)
        score_two = arrive(best, weights, 2, back, at) + load(scores, 3 * at + 2)
        best = spread(0.0), score_one - score_zero, score_two - score_zero
        total += score_zero
    score, state = best_of(best[0], best[1], best[2])
    return total + score, state


@part
def worst_path(trellis: Trellis, weights: Rows, flow: Rows, start: int, length: int) -> Lanes:
    """The last state of the path with the lowest augmented score among those that carry flow."""
    scores = trellis.scores
    cost = (
        where(load(flow, 9 * start) > 0, 0.0 - load(scores, 0), NEVER),
        where(load(flow, 9 * start + 1) > 0, 0.0 - load(scores, 1), NEVER),
        where(load(flow, 9 * start + 2) > 0, 0.0 - load(scores, 2), NEVER),
    )
    for at in range(1, length):
        cost = (
            _arrive_with_flow(trellis, cost, weights, flow, start, at, 0),
            _arrive_with_flow(trellis, cost, weights, flow, start, at, 1),
            _arrive_with_flow(trellis, cost, weights, flow, start, at, 2),
        )
        if at % 32 == 0:  # keeps the digits in a long document
            top, _ = best_of(cost[0], cost[1], cost[2])
            cost = cost[0] - top, cost[1] - top, cost[2] - top
    return best_of(cost[0], cost[1], cost[2])[1]


@part
def _arrive_with_flow(
    trellis: Trellis, before: Triple, weights: Rows, flow: Rows, start: int, at: int, state: int
) -> Lanes:
    edge, score = 9 * (start + at) + state, load(trellis.scores, 3 * at + state)
    cost, source = best_of(
        where(load(flow, edge) > 0, before[0] - (load(weights, state) + score), NEVER),
        where(load(flow, edge + 3) > 0, before[1] - (load(weights, 3 + state) + score), NEVER),
        where(load(flow, edge + 6) > 0, before[2] - (load(weights, 6 + state) + score), NEVER),
    )
    store(trellis.back, 3 * at + state, source)
    return cost


@part
def trace(trellis: Trellis, which: int, state: Lanes, length: int) -> None:
    """Write out the path of the latest search, from its last state."""
    for at in range(length - 1, -1, -1):
        store(trellis.paths, 2 * at + which, state)
        state = step_back(state, trellis.back, at)
