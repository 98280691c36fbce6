"""The fast CRF against CRFsuite on a real corpus."""

from functools import cache
from pathlib import Path

import numpy as np
import pytest

from benchmarks.two_coders import read_coders
from doubleread.taggers import crf, crfsuite, hmsvm
from doubleread.taggers.batch import Labelling
from doubleread.taggers.layout import Layout
from doubleread.taggers.schedule import fit_models
from doubleread.values import replace

FOLDER = Path(__file__).parents[3] / "shared" / "corpora" / "neurotrialner" / "paper-split"
pytestmark = [
    pytest.mark.skipif(not FOLDER.is_dir(), reason="The neurotrialner corpus is not at hand."),
    pytest.mark.filterwarnings("error"),
]


@cache
def corpus(feature_set):
    return read_coders([FOLDER / "bvi.jsonl", FOLDER / "sed.jsonl"], feature_set)


def our_objective(batch, chain):
    """Of the chain's last model. Eight copies keep every lane from taking over another's work."""
    batch = replace(batch, chains=[chain] * 8)
    layout = Layout(batch)
    *_, last = fit_models(batch, layout, crf.CrfSolver(layout, batch.l2))
    assert last.position == len(chain) - 1
    return last.outcome.objective


def crfsuite_objective(batch, labelling, folder):
    sequences = crfsuite.item_sequences(batch.features, labelling.documents.tolist())
    trainer = crfsuite.trainer_for(sequences, labelling, batch.l2)
    trainer.train(str(folder / "model"))
    return trainer.logparser.last_iteration["loss"]


@pytest.mark.parametrize(
    ("feature_set", "l2", "concept"),
    [("paper", 0.01, 1), ("paper", 1, 6), ("paper", 10, 4), ("context", 0.1, 3), ("context", 1, 1)],
)
def test_cold_and_warm_fits_reach_crfsuites_objective(feature_set, l2, concept, tmp_path):
    batch = corpus(feature_set).batch(0, l2)
    chain = batch.chains[concept][:5]
    expected = crfsuite_objective(batch, chain[-1], tmp_path)
    assert our_objective(batch, chain[-1:]) == pytest.approx(expected, rel=1e-3)
    assert our_objective(batch, chain) == pytest.approx(expected, rel=1e-3)


def test_a_growing_training_set_that_ends_with_both_coders_copies(tmp_path):
    batch = corpus("paper").batch(0, 1.0)
    alpha, *_, beta = batch.chains[1]
    chain = [Labelling(np.arange(n), alpha.tags[: batch.features.starts[n]]) for n in (10, 40, 119)]
    chain.append(Labelling(np.tile(alpha.documents, 2), np.concatenate([alpha.tags, beta.tags])))
    for end in 2, 4:
        expected = crfsuite_objective(batch, chain[end - 1], tmp_path)
        assert our_objective(batch, chain[:end]) == pytest.approx(expected, rel=1e-3)


def test_micro_f1_is_crfsuites_at_the_end_of_a_chain():
    data = corpus("paper")
    batch = data.batch(1, 0.1)
    ours = [chain[-1] for chain in crf.train_and_tag(batch)]
    ends = replace(batch, chains=[chain[-1:] for chain in batch.chains])
    theirs = [tags for [tags] in crfsuite.train_and_tag(ends)]
    expected = data.micro_f1(1, batch, theirs)
    assert data.micro_f1(1, batch, ours) == pytest.approx(expected, abs=0.005)


def test_hmsvm_is_as_accurate_as_dlib_at_both_ends_of_a_chain():
    data = corpus("paper")
    batch = data.batch(1, 2.0)
    tagged = hmsvm.train_and_tag(batch)
    # dlib 20.0.1's micro F1, as benchmarks/hmsvm.py prints it with --l2 2.
    for position, dlibs in (0, 0.4170), (-1, 0.3914):
        assert data.micro_f1(1, batch, [chain[position] for chain in tagged]) >= dlibs - 0.01
