"""Both fast engines on problems small enough to list every path."""

from itertools import pairwise, product

import numba
import numpy as np
import pytest
from scipy.optimize import LinearConstraint, minimize
from scipy.special import logsumexp, softmax

from doubleread.taggers import crf_objective, hmsvm_paths, lanes
from doubleread.taggers.batch import Batch, Labelling
from doubleread.taggers.crf import CrfSolver
from doubleread.taggers.features import Features
from doubleread.taggers.hmsvm import HmsvmSolver
from doubleread.taggers.layout import BASIS, FIRST_FEATURE_ROW, Layout
from doubleread.taggers.schedule import Model, Outcome, fit_models, tag_with
from doubleread.values import replace

LENGTHS = [3, 1, 0, 4, 2, 3, 5]
BUNDLES = [[0, 1, 2], [2, 3], [3, 4, 5], [], [6], [7, 8], [8]]  # 0 and 1, 4 and 5 always coincide
TRAINING, TEST = np.arange(5), np.array([6, 2, 5, 1])


def small_batch(seed, l2):
    """Chains with every tag, no I, no O, documents left out and documents that stand twice."""
    random = np.random.default_rng(seed)
    tokens = sum(LENGTHS)
    features = Features(
        starts=np.cumsum([0, *LENGTHS]),
        bundles=random.integers([0, 4], [4, 7], (tokens, 2)).astype(np.int32),
        bundle_starts=np.cumsum([0, *map(len, BUNDLES)]),
        members=np.array([member for bundle in BUNDLES for member in bundle], np.int32),
        count=9,
    )

    def labelling(documents, tags):
        count = features.starts_of(documents)[-1]
        return Labelling(documents, random.permutation(np.resize(tags, count)).astype(np.int8))

    first = labelling(TRAINING, [0, 1, 2])
    near = replace(first, tags=np.concatenate([first.tags[:-2], (first.tags[-2:] + 1) % 3]))
    chains = [
        [first, near, *(labelling(TRAINING, tags) for tags in ([0, 1], [0, 1], [1, 2], [0, 1, 2]))],
        [labelling(np.array(documents), [0, 1, 2]) for documents in ([3], [3, 0], [4, 0, 1, 0])],
    ]
    # More chains than lanes, so that most are walked by one lane, from warm starts.
    return Batch(features, chains + [chains[0][:3]] * 7, TEST, l2)


def plain_matrix(features, documents):
    matrix = np.zeros((features.starts_of(documents)[-1], features.count))
    for row, bundles in zip(matrix, features.bundles[features.tokens_of(documents)], strict=True):
        row[[member for bundle in bundles for member in BUNDLES[bundle]]] = 1
    return matrix


def merged_matrix(design, size):
    matrix = np.zeros((len(design.bundles), (size - FIRST_FEATURE_ROW) // 2))
    for row, bundles in zip(matrix, design.bundles, strict=True):
        for bundle in bundles:
            members = slice(*design.bundle_starts[bundle : bundle + 2])
            np.add.at(row, (design.rows[members] - FIRST_FEATURE_ROW) // 2, design.values[members])
    return matrix


def joint_features(matrix, path):
    """Counts of the nine transitions, then of each feature with each of the three states."""
    transitions = np.bincount([3 * a + b for a, b in pairwise(path)], minlength=9)
    return np.concatenate([transitions, (matrix.T @ np.eye(3)[list(path)]).ravel()])


def alternatives(matrix, starts, truth, tags):
    """For each sequence, all paths' features less the true path's, and their numbers of errors."""
    by_sequence = []
    for start, end in pairwise(starts):
        paths = list(product(tags, repeat=end - start))
        true = joint_features(matrix[start:end], truth[start:end].tolist())
        differences = np.array([joint_features(matrix[start:end], path) - true for path in paths])
        by_sequence.append((differences, (np.array(paths) != truth[start:end]).sum(axis=1)))
    return by_sequence


def plain_alternatives(batch, labelling):
    matrix = plain_matrix(batch.features, labelling.documents)
    starts = batch.features.starts_of(labelling.documents)
    return alternatives(matrix, starts, labelling.tags, np.unique(labelling.tags).tolist())


def in_full(weights):
    states = weights[FIRST_FEATURE_ROW:].reshape(-1, 2) @ BASIS.T
    return np.concatenate([weights[:9], states.ravel()])


def crf_loss(weights, choices, l2):
    value = sum(logsumexp(differences @ weights) for differences, _ in choices)
    slope = sum(softmax(differences @ weights) @ differences for differences, _ in choices)
    return value + l2 * weights @ weights, slope + 2 * l2 * weights


def hinge_loss(weights, choices, l2):
    hinges = sum((errors + differences @ weights).max() for differences, errors in choices)
    return hinges + l2 * weights @ weights


def hinge_minimum(choices, l2):
    """The explicit quadratic programme: a slack for each sequence, a constraint for each path."""
    size, slacks = choices[0][0].shape[1], np.eye(len(choices))
    left = np.vstack(
        [
            np.hstack([-rows, np.tile(slacks[i], (len(rows), 1))])
            for i, (rows, _) in enumerate(choices)
        ]
    )
    result = minimize(
        lambda x: l2 * x[:size] @ x[:size] + x[size:].sum(),
        np.concatenate([np.zeros(size), np.full(len(choices), 5.0)]),
        jac=lambda x: np.concatenate([2 * l2 * x[:size], np.ones(len(choices))]),
        constraints=LinearConstraint(left, np.concatenate([errors for _, errors in choices])),
        method="SLSQP",
        options={"ftol": 1e-9, "maxiter": 1000},
    )
    assert result.success
    return result.fun


@numba.njit
def evaluate(design, work, l2, weights, gradient, values):
    lanes.store(values, 0, crf_objective.evaluate(design, work, l2, weights, gradient))


@numba.njit
def augmented_search(trellis, weights, scores, truth, known, values):
    for at in range(len(truth)):
        score_one, score_two = lanes.load(scores, 2 * at), lanes.load(scores, 2 * at + 1)
        hmsvm_paths.augment(
            trellis, at, score_one, score_two, lanes.load(truth, at), lanes.load(known, 0)
        )
    value, state = hmsvm_paths.best_path(trellis, weights, len(truth))
    hmsvm_paths.trace(trellis, hmsvm_paths.BEST, state, len(truth))
    lanes.store(values, 0, value)


def random_rows(seed, *shape):
    rows = lanes.rows(*shape)
    rows[:] = np.random.default_rng(seed).normal(size=rows.shape)
    return rows


@pytest.mark.parametrize("seed", range(5))
def test_merging_features_keeps_every_inner_product_with_a_training_token(seed):
    batch = small_batch(seed, 1.0)
    batch = replace(batch, chains=batch.chains[:1])
    layout = Layout(batch)
    plain, merged = (
        plain_matrix(batch.features, TRAINING),
        merged_matrix(layout.training, layout.size),
    )
    assert merged.shape[1] == np.unique(plain[:, plain.any(axis=0)], axis=1).shape[1]
    assert merged @ merged.T == pytest.approx(plain @ plain.T)
    tested = merged_matrix(layout.test, layout.size)
    assert tested @ merged.T == pytest.approx(plain_matrix(batch.features, TEST) @ plain.T)


@pytest.mark.parametrize("seed", range(3))
def test_crf_objective_and_gradient(seed):
    batch = small_batch(seed, 0.3)
    batch = replace(batch, chains=batch.chains[:1])
    layout = Layout(batch)
    design, work = layout.training, crf_objective.likelihood_for(layout.training)
    targets = [layout.target(labelling) for labelling in batch.chains[0]]
    for lane, target in enumerate(targets):
        crf_objective.set_target(design, work, lane, target)
    weights, gradient, values = (
        random_rows(seed, layout.size),
        lanes.rows(layout.size),
        lanes.rows(1),
    )
    weights[9] = 0
    evaluate(design, work, batch.l2, weights, gradient, values)

    matrix = merged_matrix(design, layout.size)
    for lane, target in enumerate(targets):
        choices = alternatives(matrix, design.starts, target.states, range(len(target.tags)))
        value, slope = crf_loss(in_full(weights[:, lane]), choices, batch.l2)
        assert values[0, lane] == pytest.approx(value, rel=1e-5)
        assert in_full(gradient[:, lane]) == pytest.approx(slope, abs=1e-4)


@pytest.mark.parametrize("l2", [0.01, 0.3, 10])
def test_crf_optimum_and_its_certificate(l2):
    batch = small_batch(0, l2)
    layout = Layout(batch)
    for model in fit_models(batch, layout, CrfSolver(layout, l2)):
        choices = plain_alternatives(batch, batch.chains[model.chain][model.position])
        start = np.zeros(choices[0][0].shape[1])
        least = minimize(crf_loss, start, (choices, l2), jac=True, tol=1e-7).fun
        assert -1e-4 <= model.outcome.objective - least <= model.outcome.gap + 1e-4
        assert model.outcome.objective == pytest.approx(least, rel=1e-3)


@pytest.mark.parametrize("seed", range(5))
def test_decoding_finds_the_best_path(seed):
    batch = small_batch(seed, 1.0)
    layout = Layout(batch)
    batch = replace(batch, chains=[batch.chains[0][:1] * 11])
    weights = np.random.default_rng(seed).normal(size=(11, layout.size))
    known = [(0, 1, 2)] * 7 + [(0, 1), (1, 2), (0,), (1,)]
    models = [Model(0, i, known[i], weights[i], Outcome(0, 0, True)) for i in range(11)]
    [predictions] = tag_with(batch, layout, iter(models))

    matrix = merged_matrix(layout.test, layout.size)
    for model, predicted in zip(models, predictions, strict=True):
        expected = []
        for start, end in pairwise(layout.test.starts):
            paths = list(product(range(len(model.tags)), repeat=end - start))
            scores = [joint_features(matrix[start:end], p) @ in_full(model.weights) for p in paths]
            expected += [model.tags[state] for state in paths[np.argmax(scores)]]
        assert predicted.tolist() == expected


@pytest.mark.parametrize("length", [1, 2, 6])
def test_loss_augmented_decoding_finds_the_most_violated_path(length):
    weights, scores = random_rows(1, 9), random_rows(length, length, 2)
    truth, known, values = lanes.rows(length), lanes.rows(1), lanes.rows(1)
    known[0] = states = [3, 3, 3, 3, 3, 3, 2, 2]
    truth[:] = np.random.default_rng(length).integers(0, states, truth.shape)
    trellis = hmsvm_paths.trellis_for(length)
    augmented_search(trellis, weights, scores, truth, known, values)

    for lane in range(lanes.LANES):
        table = np.hstack([np.zeros((length, 1)), scores[:, :, lane]])
        true = truth[:, lane].astype(int)
        augmented = {
            path: (table[range(length), path] - table[range(length), true] + (true != path)).sum()
            + sum(weights[3 * a + b, lane] for a, b in pairwise(path))
            for path in product(range(states[lane]), repeat=length)
        }
        best = max(augmented, key=augmented.get)
        assert tuple(trellis.paths[:, hmsvm_paths.BEST, lane]) == best
        assert values[0, lane] == pytest.approx(augmented[best], abs=1e-4)


@pytest.mark.parametrize("seed", range(3))
def test_hmsvm_objective_is_that_of_its_weights(seed):
    batch = small_batch(seed, 0.5)
    batch = replace(batch, chains=batch.chains[:1])
    layout = Layout(batch)
    matrix = merged_matrix(layout.training, layout.size)
    for model in fit_models(batch, layout, HmsvmSolver(layout, batch.l2, tolerance=0.5)):
        states = layout.target(batch.chains[0][model.position]).states
        choices = alternatives(matrix, layout.training.starts, states, range(len(model.tags)))
        expected = hinge_loss(in_full(model.weights), choices, batch.l2)
        assert model.outcome.objective == pytest.approx(expected, rel=1e-5)


@pytest.mark.parametrize(("seed", "l2"), [(0, 0.05), (1, 0.5), (2, 5)])
@pytest.mark.parametrize("tolerance", [0.02, 0.0001])
def test_hmsvm_brackets_the_optimum_of_the_quadratic_programme(seed, l2, tolerance):
    batch = small_batch(seed, l2)
    layout = Layout(batch)
    for model in fit_models(batch, layout, HmsvmSolver(layout, l2, tolerance)):
        labelling = batch.chains[model.chain][model.position]
        least = hinge_minimum(plain_alternatives(batch, labelling), l2)
        objective, gap, _ = model.outcome
        assert objective - gap - 1e-4 <= least <= objective + 1e-4
        assert gap <= tolerance * objective


def test_exp_has_the_precision_of_a_float32():
    @numba.njit
    def exponentiate(rows):
        for row in range(len(rows)):
            lanes.store(rows, row, lanes.exp(lanes.load(rows, row)))

    rows = lanes.rows(1000)
    rows.flat = np.linspace(-86, 86, rows.size)
    expected = np.exp(rows.astype(np.float64))
    exponentiate(rows)
    np.testing.assert_allclose(rows, expected, rtol=4e-7)
