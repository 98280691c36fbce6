"""The encoder learner's arithmetic, on made-up vectors."""

import numpy as np
import pytest
from scipy.sparse import csc_array
from sklearn.kernel_ridge import KernelRidge
from sklearn.preprocessing import StandardScaler, normalize

from doubleread.corpus.tokens import tokenize
from doubleread.taggers import encoder, ridge
from doubleread.taggers.batch import Batch, Labelling
from doubleread.taggers.features import extract_features
from doubleread.taggers.tags import BEGIN, INSIDE, OUTSIDE
from doubleread.values import replace

TRAIN, TEST = np.arange(10), np.arange(10, 15)


@pytest.fixture
def planted(monkeypatch):
    """Fifteen documents, whose tokens' vectors lie about one centre for each tag."""
    monkeypatch.setattr(ridge, "BLOCK", 64)
    monkeypatch.setattr(ridge, "FEWEST_LANDMARKS", 100)
    random, texts = np.random.default_rng(0), ["a " * 40] * 15
    tags = random.choice([OUTSIDE, OUTSIDE, BEGIN, INSIDE], 600).astype(np.int8)
    vectors = random.normal(size=(3, 20))[tags] + random.normal(0, 0.2, (600, 20))
    features = extract_features(texts, list(map(tokenize, texts)), "paper", "other")
    return replace(features, vectors=vectors.astype(np.float16)), tags


def test_with_every_token_a_landmark_it_is_scikit_learns_kernel_ridge():
    random = np.random.default_rng(0)
    vectors, targets = random.normal(3, 2, (400, 60)).astype(np.float16), random.random(300) < 0.2
    regression = ridge.factorise(vectors, np.arange(300), l2=0.5)
    coefficients = regression.coefficients(vectors, np.arange(300), csc_array(targets[None] * 1.0))
    ours = regression.kernel.similarities(vectors[300:]) @ coefficients[:, 0]

    directions = normalize(
        StandardScaler().fit(vectors[:300] * 1.0).transform(vectors.astype(float))
    )
    kernel = np.expm1(directions @ directions[:300].T) + 1000  # an intercept that is all but free
    theirs = KernelRidge(0.5, kernel="precomputed").fit(kernel[:300], targets).predict(kernel[300:])
    np.testing.assert_allclose(ours, theirs, atol=0.01)


def test_labellings_share_their_work_and_get_what_each_would_get_alone(planted, monkeypatch):
    features, tags = planted
    noisy = np.where(np.random.default_rng(1).random(400) < 0.7, 0, tags[:400]).astype(np.int8)
    labellings = [
        Labelling(TRAIN, tags[:400]),
        Labelling(TRAIN[:3], noisy[:120]),
        Labelling(TRAIN, noisy),
        Labelling(np.tile(TRAIN, 2), np.concatenate([tags[:400], noisy])),
    ]
    batch = Batch(features, [labellings[:3], labellings[3:]], TEST, 0.5)
    together = [own for chain in encoder.train_and_tag(batch) for own in chain]
    assert np.array_equal(together[0], tags[400:])
    assert not np.array_equal(together[2], tags[400:])
    for labelling, predicted in zip(labellings, together, strict=True):
        (alone,) = encoder.tag(encoder.fit(replace(batch, chains=[[labelling]])), features)
        assert np.array_equal(alone[400:], predicted)
    monkeypatch.delattr(ridge, "factorise")
    assert np.array_equal(encoder.train_and_tag(batch)[1][0], together[3])


def test_a_document_is_tagged_alike_wherever_it_stands(planted):
    features, _ = planted
    tags = np.random.default_rng(2).choice([OUTSIDE, OUTSIDE, OUTSIDE, INSIDE], 400).astype(np.int8)
    batch = Batch(features, [[Labelling(TRAIN, tags)]], np.arange(15), 0.5)
    ((together,),) = encoder.train_and_tag(batch)
    alone = [encoder.train_and_tag(replace(batch, test=np.array([i])))[0][0] for i in range(15)]
    assert 50 < np.count_nonzero(together) < 550  # so, many scores are near the threshold
    assert np.array_equal(np.concatenate(alone), together)


def test_the_test_documents_teach_it_nothing(planted):
    features, tags = planted
    other = features.vectors.copy()
    other[400:] = 7
    first, second = (
        encoder.fit(Batch(some, [[Labelling(TRAIN, tags[:400])]], TEST, 0.5))
        for some in (features, replace(features, vectors=other))
    )
    assert all(np.array_equal(first[name], second[name]) for name in first)


@pytest.mark.parametrize("documents", [TRAIN, TRAIN[:0]])
def test_without_a_marked_token_it_marks_none(planted, documents):
    nothing = Labelling(documents, np.zeros(40 * len(documents), np.int8))
    ((predicted,),) = encoder.train_and_tag(Batch(planted[0], [[nothing]], TEST, 0.5))
    assert predicted.tolist() == [OUTSIDE] * 200


def test_copies_of_a_few_tokens_can_be_fitted_with_hardly_any_penalty(planted):
    features, tags = planted
    copies = replace(features, vectors=np.tile(features.vectors[:10], (60, 1)))
    batch = Batch(copies, [[Labelling(TRAIN, np.tile(tags[:10], 40))]], TEST, 1e-9)
    assert np.array_equal(encoder.train_and_tag(batch)[0][0], np.tile(tags[:10], 20))
