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
        one, two = bundle_score(design, weights, bundle)
        store(scores, 2 * bundle, one)
        store(scores, 2 * bundle + 1, two)


@part
def token_score(design: Design, scores: Rows, token: int) -> tuple[Lanes, Lanes]:
    one = two = spread(0.0)
    for slot in range(design.bundles.shape[1]):
        one += load(scores, 2 * design.bundles[token, slot])
        two += load(scores, 2 * design.bundles[token, slot] + 1)
    return one, two


@part
def pick(state: Lanes, options: Triple) -> Lanes:
    return where(state == 0, options[0], where(state == 1, options[1], options[2]))


@part
def best_of(zero: Lanes, one: Lanes, two: Lanes) -> tuple[Lanes, Lanes]:
    """The highest of three scores and its state, the earliest if they tie."""
    best, state = where(one > zero, one, zero), where(one > zero, 1.0, 0.0)
    return where(two > best, two, best), where(two > best, 2.0, state)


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
            one, two = token_score(design, scores, token)
            one, two = one + bar_one, two + bar_two
            if token > start:
                # Scores are kept relative to state 0, so long documents lose no digits.
                zero = arrive(best, weights, 0, back, token - start)
                one += arrive(best, weights, 1, back, token - start) - zero
                two += arrive(best, weights, 2, back, token - start) - zero
            best = spread(0.0), one, two
        _, state = best_of(best[0], best[1], best[2])
        for token in range(end - 1, start - 1, -1):
            before = step_back(state, back, token - start)
            store(back, 0, state)
            for lane in range(LANES):
                states[token, lane] = back[0, 0, lane]
            state = before
