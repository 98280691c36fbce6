from itertools import product

import numpy as np
import pytest

from doubleread.experiment.curves import accuracy, scores
from doubleread.experiment.significance import (
    Loss,
    coder_test,
    loss_and_variance,
    randomisation_test,
)
from doubleread.experiment.verdict import Cost
from doubleread.report.experiment.sentences import cost_sentence


def f1(counts):
    hits, extras, misses = counts
    return 2 * hits / (2 * hits + extras + misses)


def systems(documents, seed):
    random = np.random.default_rng(seed)
    truth = random.integers(1, 9, (documents, 2))
    for recall in (0.75, 0.6):
        hits = random.binomial(truth, recall)
        yield np.stack([hits, random.poisson(1, truth.shape), truth - hits], axis=2)


@pytest.mark.parametrize(
    ("counts", "expected"),
    [
        ([6, 2, 4], [6 / 8, 6 / 10, 12 / 18]),
        ([0, 0, 0], [1, 1, 1]),
        ([0, 0, 3], [0, 0, 0]),
        ([0, 3, 0], [0, 0, 0]),
    ],
)
def test_precision_recall_and_f1(counts, expected):
    assert accuracy(counts) == pytest.approx(expected)


def test_macro_leaves_out_a_concept_that_the_test_labels_lack_and_micro_does_not():
    micro, macro, *_ = scores([[4, 0, 0], [1, 1, 1], [0, 5, 0], [0, 0, 0]])[:, 2]
    assert (micro, macro) == pytest.approx((10 / 17, 0.75))


@pytest.mark.parametrize("seed", range(4))
def test_the_randomisation_test_matches_exact_enumeration(seed):
    own, other = systems(10, seed)

    def gaps(swapped):
        mask = np.array(swapped)[:, None, None]
        a, b = np.where(mask, other, own).sum(0), np.where(mask, own, other).sum(0)
        return np.abs([f1(a.sum(0)) - f1(b.sum(0)), np.mean(f1(a.T) - f1(b.T))])

    every = np.array([gaps(swapped) for swapped in product([False, True], repeat=10)])
    exact = (every >= every[0] - 1e-12).mean(axis=0)
    assert randomisation_test(own, other, seed) == pytest.approx(exact, abs=0.015)


def test_identical_systems_have_p_1_and_very_different_ones_the_least_p():
    own, _ = systems(60, 0)
    assert randomisation_test(own, own, 0) == (1, 1)
    blind = np.stack([0 * own[..., 0], own[..., 1], own[..., 0] + own[..., 2]], axis=2)
    assert randomisation_test(own, blind, 0) == (0.0001, 0.0001)


def test_the_variance_matches_resampling_the_documents():
    own, other = systems(150, 0)
    drawn = np.random.default_rng(0).integers(150, size=(4000, 150))
    losses = f1(own[drawn].sum((1, 2)).T) - f1(other[drawn].sum((1, 2)).T)
    loss, variance = loss_and_variance(own, other)[:, 0]
    assert loss == pytest.approx(f1(own.sum((0, 1))) - f1(other.sum((0, 1))))
    assert variance == pytest.approx(losses.var(), rel=0.08)


def test_the_coder_test_errs_one_time_in_twenty_where_training_luck_dominates():
    """Each of 4,000 scopes is a study with no true loss, test error 1 and training luck 1.6."""
    random = np.random.default_rng(0)
    losses = random.normal(0, np.hypot(1, 1.6), (100, 4000))
    observed, *refitted = np.stack([losses, np.ones_like(losses)], axis=1)
    results = coder_test(observed, np.array(refitted))
    assert np.mean([loss.p <= 0.05 for loss in results]) == pytest.approx(0.05, abs=0.012)
    assert all((loss.p <= 0.05) == (not loss.low <= 0 <= loss.high) for loss in results)


@pytest.mark.parametrize(
    ("low", "high", "documents", "own_f1", "verdict"),
    [
        (-0.01, 0.019, 20, 0.2, "safe"),
        (0.021, 0.06, 20, 0.2, "harmful"),
        (-0.01, 0.03, 20, 0.8, "too little data to tell"),
        (0.004, 0.039, 20, 0.8, "too little data to tell"),
        (-0.001, 0.001, 19, 0.8, None),
        (-0.001, 0.001, 20, 0.19, None),
        (None, None, 20, 0.8, None),
    ],
)
def test_verdicts(low, high, documents, own_f1, verdict):
    assert Cost(None, documents, own_f1, Loss(0, low, high, 0.5), 0, 0).verdict() == verdict


@pytest.mark.parametrize(
    ("loss", "said"),
    [
        (
            Loss(0.021, 0.004, 0.039, 0.02),
            "costs between 0.4 and 3.9 F1 points (best estimate 2.1), mostly in recall",
        ),
        (
            Loss(-0.01, -0.03, 0.01, 0.4),
            "costs up to 1.0 F1 points, or gains up to 3.0 (best estimate a gain of 1.0)",
        ),
        (
            Loss(-0.02, -0.03, -0.01, 0.06),
            "gains between 1.0 and 3.0 F1 points (best estimate 2.0)",
        ),
        (Loss(0.02, None, None, 0.2), "costs 2.0 F1 points"),
        (Loss(0, 0, 0, 1), "costs 0.0 F1 points"),
    ],
)
def test_the_sentence_leads_with_what_is_known(loss, said):
    cost = Cost(None, 50, 0.8, loss, 0.001, 0.04)
    assert cost_sentence(cost, "B") == f"Training on B’s labels {said}."
