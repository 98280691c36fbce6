"""What tells runs apart, and the units of the tests' table."""

from dataclasses import fields

import pytest

from doubleread.experiment.settings import Settings
from doubleread.report.experiment.sentences import settings_name
from doubleread.report.experiment.tables import in_points
from doubleread.values import replace
from doubleread.workflows.experiment import launcher, runs
from doubleread.workflows.jobs import runner

OTHER = {
    "learners": ("hmsvm",),
    "engine": "crfsuite",
    "design": "cv",
    "features": "context",
    "l2": 0.1,
    "language": "italian",
    "part_of_speech": "none",
    "lambdas": (0, 100),
    "repeats": 1,
    "refits": 19,
    "exact_refits": True,
    "seed": 7,
    "encoder": "lab/other",
    "combinations": True,
    "other_layers": ("gold",),
    "learning_curve": True,
    "self_consistency": True,
    "after_correction": True,
}


def test_any_setting_gives_a_run_another_name():
    every = [
        Settings(),
        *(Settings(**{field.name: OTHER[field.name]}) for field in fields(Settings)),
    ]
    assert len({tuple(settings_name(settings)) for settings in every}) == len(every)
    assert settings_name(Settings(seed=7)) == ["LC-CRF", "10 repeats", "seed 7"]


def test_an_overlay_says_what_differs(notes):
    for settings in (Settings(), Settings(seed=7, l2=0.1)):
        start = launcher.new_run(notes.path, ("ana", "ben"), settings)
        runner.cancel(notes.path, start.run)
    second, first = runs.list_runs(notes.path)
    assert runs.contrast(second, first) == (
        "What differs: run 2 (l2 0.1, seed 7) against run 1 (l2 by default, seed 0)."
    )
    later = replace(second, settings=first.settings, readings="other")
    assert runs.contrast(later, first) == "Runs 2 and 1 have the same settings. Their data differs."


def test_the_table_for_a_paper_has_losses_and_tolerance_in_one_unit(notes):
    notes.sweep(part_of_speech="none", repeats=1, refits=19, lambdas=[0, 100], design="cv")
    row = in_points(notes.runs.verdicts(1)).iloc[0]
    change = notes.runs.changes(1).iloc[0]
    assert row.loss_points == pytest.approx(100 * (change.micro_f1_at_0 - change.micro_f1_at_100))
    assert (abs(row.loss_points) > 1, row.tolerance_points) == (True, 2)
