"""The coder test's rough refits stand in for exact ones, and give an interval as they arrive."""

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from doubleread import Project
from doubleread.experiment.results import Series, Trial
from doubleread.experiment.significance import loss_and_variance
from doubleread.store import connection
from doubleread.workflows.experiment import runs
from tests.experiment.notes import cancelled_when, refits_stored

ENDS = {"lambdas": [0, 100], "part_of_speech": "none"}


def swapped_losses(project, run, refits):
    """[(micro loss, its variance), refit], with the first coder as α."""
    trials = (Trial("crf", Series.SWAP, 0, repeat=refit) for refit in range(refits))
    with connection.reading(project.path) as db:
        return np.array([loss_and_variance(*runs.counts_at_ends(db, run, t)) for t in trials]).T[0]


@pytest.mark.parametrize("corpus", ["real", "synthetic"])
def test_rough_refits_follow_the_exact_ones(tmp_path, request, corpus):
    if corpus == "real":
        project = request.getfixturevalue("paper_split")
    else:
        project = Project.create(tmp_path / "demo.doubleread")
        project.import_files(request.config.rootpath / "data" / "mammography")
    rough, exact = (project.sweep(**ENDS, refits=33, exact_refits=e) for e in (False, True))
    assert_frame_equal(rough, exact, check_exact=True)
    (losses, variances), (exact_losses, exact_variances) = (
        swapped_losses(project, scores.attrs["run"], 33) for scores in (rough, exact)
    )
    assert losses.tolist() != exact_losses.tolist()
    assert np.corrcoef(losses, exact_losses)[0, 1] > 0.85
    assert np.linalg.norm(losses) == pytest.approx(np.linalg.norm(exact_losses), rel=0.15)
    assert variances.mean() ** 0.5 == pytest.approx(exact_variances.mean() ** 0.5, rel=0.1)


def test_the_number_of_workers_changes_no_verdict_with_either_learner(notes):
    for jobs in (1, 3):
        notes.sweep(**ENDS, learners=["crf", "hmsvm"], refits=39, jobs=jobs)
    assert notes.runs.verdicts(1).loss_low.notna().all()
    assert_frame_equal(notes.runs.verdicts(1), notes.runs.verdicts(2), check_exact=True)


def test_the_provisional_interval_is_that_of_a_run_with_as_many_refits(notes):
    cancelled_when(notes, lambda: refits_stored(notes) >= 33, lambdas=[0, 100])
    cost, refits = runs.provisional_cost(notes.path, runs.get_run(notes.path, 1), "crf", 0)
    assert refits == 33
    assert set(notes.runs.verdicts(1).no_verdict_because) == {"the coder test is not finished"}
    notes.sweep(**ENDS, refits=33)
    final = notes.runs.verdicts(2).iloc[0]
    assert (cost.loss.low, cost.loss.high) == (final.loss_low, final.loss_high)


def test_there_is_no_provisional_interval_from_under_nineteen_refits(notes):
    cancelled_when(notes, lambda: refits_stored(notes) >= 15, lambdas=[0, 100], exact_refits=True)
    assert runs.provisional_cost(notes.path, runs.get_run(notes.path, 1), "crf", 0) is None
