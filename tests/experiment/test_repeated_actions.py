"""A launch, a cancel or a deletion that comes twice, or from a tab that is out of date."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from doubleread.errors import StaleError
from doubleread.experiment.execution import Workers
from doubleread.experiment.settings import make_settings
from doubleread.values import replace
from doubleread.workflows.experiment import launcher
from doubleread.workflows.jobs import runner

PAIR = ("ana", "ben")
SMALL = make_settings(part_of_speech="none", repeats=1, refits=0, lambdas=[0], design="cv")


@pytest.fixture
def started(monkeypatch):
    """Each job and attempt that is handed to a worker."""
    orders = []
    monkeypatch.setattr(launcher, "detach", lambda path, *start: orders.append(start))
    return orders


def test_launches_at_one_moment_start_one_run(notes, started):
    with ThreadPoolExecutor(4) as tabs:
        numbers = list(tabs.map(lambda _: launcher.launch(notes.path, PAIR, SMALL, 0), range(4)))
    assert (numbers, started) == ([1] * 4, [(1, 0)])
    assert launcher.launch(notes.path, PAIR, replace(SMALL, seed=1), 1) == 2
    runner.cancel(notes.path, 1)
    assert launcher.launch(notes.path, PAIR, SMALL, 0) == 3


def test_a_finished_run_is_repeated_only_by_someone_who_has_seen_it(notes, started):
    launcher.run_here(notes.path, launcher.new_run(notes.path, PAIR, SMALL), Workers(jobs=1))
    assert (launcher.launch(notes.path, PAIR, SMALL, seen=0), started) == (1, [])
    assert launcher.launch(notes.path, PAIR, SMALL, seen=1) == 2


def test_an_action_on_an_earlier_attempt_is_refused(notes, started):
    run = launcher.launch(notes.path, PAIR, SMALL)
    runner.cancel(notes.path, run, seen=0)
    launcher.resume(notes.path, run, seen=0)
    for action in (launcher.resume, runner.cancel, runner.delete):
        with pytest.raises(StaleError, match="resumed"):
            action(notes.path, run, seen=0)
    assert (list(notes.runs.list().state), started) == (["running"], [(1, 0), (1, 1)])
    runner.delete(notes.path, run, seen=1)
    with pytest.raises(StaleError, match="deleted"):
        runner.delete(notes.path, run, seen=1)
