"""Both fast engines on batches of odd shapes. The rule to learn is plain, so its tags are known."""

from concurrent.futures import ThreadPoolExecutor

import numba
import numpy as np
import pytest

from doubleread.corpus.tokens import tokenize
from doubleread.taggers import crf, hmsvm, lanes
from doubleread.taggers.batch import Batch, Labelling
from doubleread.taggers.features import extract_features
from doubleread.taggers.layout import BASIS, Layout
from doubleread.taggers.schedule import fit_models

pytestmark = pytest.mark.filterwarnings("error")
both_engines = pytest.mark.parametrize("engine", [crf, hmsvm], ids=["crf", "hmsvm"])
PHRASES = {"no": [0], "change seen": [0, 0], "cyst": [1], "irregular dense mass": [1, 2, 2]}


class Corpus:
    """Documents of so many phrases each."""

    def __init__(self, sizes, feature_set="paper"):
        random = np.random.default_rng(0)
        documents = [random.choice(list(PHRASES), size).tolist() for size in sizes]
        texts = [" ".join(phrases) for phrases in documents]
        self.features = extract_features(texts, [*map(tokenize, texts)], feature_set, "english")
        tags = [tag for phrases in documents for phrase in phrases for tag in PHRASES[phrase]]
        self.tags = np.array(tags, dtype=np.int8)

    def labelling(self, documents, renamed=(0, 1, 2)):
        documents = np.array(documents, dtype=np.int64)
        tags = self.tags[self.features.tokens_of(documents)]
        return Labelling(documents, np.array(renamed, dtype=np.int8)[tags])

    def batch(self, chains, test, l2=0.1):
        return Batch(self.features, chains, np.array(test, dtype=np.int64), l2)


@both_engines
@pytest.mark.parametrize(
    "renamed",
    [(0, 1, 2), (0, 0, 0), (0, 1, 1), (2, 1, 2), (1, 1, 1)],
    ids=["all tags", "no positive example", "no I", "no O", "only B"],
)
def test_a_model_predicts_the_tags_that_it_has_seen(engine, renamed):
    corpus = Corpus([12] * 30)
    chain = [corpus.labelling(range(20)), corpus.labelling(range(20), renamed)] * 10
    [predictions] = engine.train_and_tag(corpus.batch([chain], range(20, 30)))
    expected = [corpus.labelling(range(20, 30)), corpus.labelling(range(20, 30), renamed)] * 10
    assert [tags.tolist() for tags in predictions] == [
        labelling.tags.tolist() for labelling in expected
    ]
    assert all(tags.dtype == np.int8 for tags in predictions)


@both_engines
def test_empty_and_one_token_documents(engine):
    texts = ["", "cyst", "no", "…", "cyst", "no", ""]
    features = extract_features(texts, [*map(tokenize, texts)], "context", "english")
    labelling = Labelling(np.arange(4), np.array([1, 0], dtype=np.int8))
    [[tags]] = engine.train_and_tag(Batch(features, [[labelling]], np.array([6, 5, 3, 4]), 0.1))
    assert tags.tolist() == [0, 1]


@both_engines
def test_nothing_to_train_on_or_to_test(engine):
    corpus = Corpus([0, 8, 8])
    [[untested]] = engine.train_and_tag(corpus.batch([[corpus.labelling([1])]], []))
    assert untested.tolist() == []
    chain = [corpus.labelling([]), corpus.labelling([0])]
    [untrained, none] = engine.train_and_tag(corpus.batch([chain, []], [2]))
    assert [tags.tolist() for tags in untrained] == [[0] * len(corpus.labelling([2]).tags)] * 2
    assert none == []
    assert engine.train_and_tag(corpus.batch([], [2])) == []


@both_engines
@pytest.mark.parametrize("l2", [0.01, 10])
def test_documents_of_20000_tokens(engine, l2):
    corpus = Corpus([11_600, 3, 11_600], "context")
    assert np.diff(corpus.features.starts)[[0, 2]].min() >= 20_000
    [[tags]] = engine.train_and_tag(corpus.batch([[corpus.labelling([0, 1])]], [2], l2))
    assert tags.tolist() == corpus.labelling([2]).tags.tolist()


@pytest.mark.parametrize("shape", ["noisy", "long mentions"])
def test_crf_loses_no_digits_in_20000_tokens(shape):
    corpus = Corpus([11_600])
    labelling = corpus.labelling([0])
    if shape == "noisy":
        labelling.tags[np.random.default_rng(0).random(len(labelling.tags)) < 0.2] = 1
    else:
        labelling.tags[:] = np.resize([0] * 300 + [1] + [2] * 499, len(labelling.tags))
    batch = corpus.batch([[labelling]], [])
    layout = Layout(batch)
    [model] = fit_models(batch, layout, crf.CrfSolver(layout, batch.l2))

    # The same weights' objective, by the textbook recursion on logarithms in float64.
    design, weights, tags = layout.training, model.weights.astype(np.float64), labelling.tags
    transitions = weights[:9].reshape(3, 3)
    members = np.stack([weights[design.rows], weights[design.rows + 1]], axis=1) @ BASIS.T
    sums = np.cumsum([np.zeros(3), *(members * design.values[:, np.newaxis])], axis=0)
    scores = np.diff(sums[design.bundle_starts], axis=0)[design.bundles].sum(axis=1)
    forward = scores[0]
    for score in scores[1:]:
        forward = np.logaddexp.reduce(forward[:, np.newaxis] + transitions) + score
    true = scores[range(len(tags)), tags].sum() + transitions[tags[:-1], tags[1:]].sum()
    expected = np.logaddexp.reduce(forward) - true + batch.l2 * weights @ weights
    assert model.outcome.objective == pytest.approx(expected, rel=1e-4)


@both_engines
def test_each_of_many_uneven_chains_gets_its_own_answers(engine):
    corpus = Corpus([12] * 30)
    names = [(0, 1, 2), (1, 0, 0), (0, 2, 1), (0, 0, 1), (2, 1, 0)]
    plan = [[names[(c + p // 2) % 5] for p in range(c % 7)] for c in range(100)]
    chains = [[corpus.labelling(range(14 + p), n) for p, n in enumerate(row)] for row in plan]
    tagged = engine.train_and_tag(corpus.batch(chains, range(20, 30)))
    expected = [[corpus.labelling(range(20, 30), n).tags.tolist() for n in row] for row in plan]
    assert [[tags.tolist() for tags in chain] for chain in tagged] == expected


@pytest.mark.parametrize("solver", [crf.CrfSolver, hmsvm.HmsvmSolver])
def test_weights_depend_on_the_batch_alone_even_on_threads(solver):
    corpus = Corpus([12] * 30)
    batch = corpus.batch([[corpus.labelling(range(n)) for n in range(5, 30)]], [])

    def weights(_):
        layout = Layout(batch)
        return [model.weights.tobytes() for model in fit_models(batch, layout, solver(layout, 0.1))]

    with ThreadPoolExecutor(2) as pool:
        assert list(pool.map(weights, range(4))) == [weights(0)] * 4


@both_engines
def test_a_fit_that_is_cut_short_says_so(engine, monkeypatch):
    monkeypatch.setattr(engine, "MAX_STEPS" if engine is crf else "MAX_PASSES", 1)
    corpus = Corpus([12] * 30)
    with pytest.warns(RuntimeWarning, match="Use a larger l2"):
        engine.train_and_tag(corpus.batch([[corpus.labelling(range(30))]], []))


@both_engines
def test_prepare_leaves_nothing_to_compile(engine):
    engine.prepare()
    corpus = Corpus([12] * 5, "context")
    with numba.core.event.install_recorder("numba:compile") as recorder:
        engine.train_and_tag(corpus.batch([[corpus.labelling([2, 0, 2])] * 20], [3, 4], l2=1))
    assert recorder.buffer == []


def test_kernels_compile_where_no_cache_folder_is_writable(monkeypatch):
    monkeypatch.setattr("numba.core.caching.CacheImpl._locator_classes", [])

    @lanes.kernel
    def double(number):
        return 2 * number

    assert double(21) == 42
