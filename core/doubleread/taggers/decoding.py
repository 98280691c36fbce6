"""Scores and best paths of eight models at once, for both learners."""

from doubleread.taggers.lanes import LANES, Lanes, Rows, kernel, load, part, spread, store, where
from doubleread.taggers.layout import OPPOSED, SHARED, Design
from doubleread.taggers.tags import Tags

Triple = tuple[Lanes, Lanes, Lanes]  # a number for each state
NEVER = -1e30  # the score of what is ruled out; finite, so that differences stay numbers


@part
def bundle_score(design: Design, weights: Rows, bundle: int) -> tuple[Lanes, Lanes]:
    """What a bundle adds to the scores of states 1 and 2. State 0 always scores 0."""
    first = second = spread(0.0)
    for member in range(design.bundle_starts[bundle], design.bundle_starts[bundle + 1]):
        first += design.values[member] * load(weights, design.rows[member])
        second += design.values[member] * load(weights, design.rows[member] + 1)
    return SHARED * first + OPPOSED * second, SHARED * first - OPPOSED * second


@part
def score_bundles(design: Design, weights: Rows, scores: Rows) -> None:
    for bundle in range(len(scores)):
        score_one, score_two = bundle_score(design, weights, bundle)
        store(scores, 2 * bundle, score_one)
        store(scores, 2 * bundle + 1, score_two)


@part
def token_score(design: Design, scores: Rows, token: int) -> tuple[Lanes, Lanes]:
    score_one = score_two = spread(0.0)
    for slot in range(design.bundles.shape[1]):
        score_one += load(scores, 2 * design.bundles[token, slot])
        score_two += load(scores, 2 * design.bundles[token, slot] + 1)
    return score_one, score_two


@part
def pick(state: Lanes, options: Triple) -> Lanes:
    return where(state == 0, options[0], where(state == 1, options[1], options[2]))


@part
def best_of(score_zero: Lanes, score_one: Lanes, score_two: Lanes) -> tuple[Lanes, Lanes]:
    """The highest of three scores and its state, the earliest if they tie."""
    best = where(score_one > score_zero, score_one, score_zero)
    state = where(score_one > score_zero, 1.0, 0.0)
    return where(score_two > best, score_two, best), where(score_two > best, 2.0, state)


@part
def arrive(before: Triple, transitions: Rows, state: int, back: Rows, at: int) -> Lanes:
    """One Viterbi step into a state. `back` remembers where the best way came from."""
    best, source = best_of(
        before[0] + load(transitions, state),
        before[1] + load(transitions, 3 + state),
        before[2] + load(transitions, 6 + state),
    )
    store(back, 3 * at + state, source)
    return best


@part
def step_back(state: Lanes, back: Rows, at: int) -> Lanes:
    return pick(state, (load(back, 3 * at), load(back, 3 * at + 1), load(back, 3 * at + 2)))


@kernel
def decode(
    design: Design, weights: Rows, known: Rows, scores: Rows, back: Rows, states: Tags
) -> None:
    """Write each model's best path to states[token, lane]. It has known[0, lane] states."""
    score_bundles(design, weights, scores)
    bar_one, bar_two = where(load(known, 0) > 1, 0, NEVER), where(load(known, 0) > 2, 0, NEVER)
    for sequence in range(len(design.starts) - 1):
        start, end = design.starts[sequence], design.starts[sequence + 1]
        best = spread(0.0), spread(0.0), spread(0.0)
        for token in range(start, end):
            score_one, score_two = token_score(design, scores, token)
            score_one, score_two = score_one + bar_one, score_two + bar_two
            if token > start:
                # Scores are kept relative to state 0, so long documents lose no digits.
                score_zero = arrive(best, weights, 0, back, token - start)
                score_one += arrive(best, weights, 1, back, token - start) - score_zero
                score_two += arrive(best, weights, 2, back, token - start) - score_zero
            best = spread(0.0), score_one, score_two
        _, state = best_of(best[0], best[1], best[2])
        for token in range(end - 1, start - 1, -1):
            before = step_back(state, back, token - start)
            store(back, 0, state)
            for lane in range(LANES):
                states[token, lane] = back[0, 0, lane]
            state = before
