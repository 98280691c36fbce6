"""Runs in other processes: cancelled, killed, resumed, and on a cluster."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from pandas.testing import assert_frame_equal
from typer.testing import CliRunner

from doubleread import DoublereadError
from doubleread.cli import application
from doubleread.experiment import execution, settings, trials
from doubleread.experiment.settings import make_settings
from doubleread.store import connection
from doubleread.store import jobs as stored_jobs
from doubleread.store import runs as stored_runs
from doubleread.taggers.batch import STEP_LIMIT
from doubleread.taggers.features import extract_features
from doubleread.workflows.experiment import inputs, launcher, runs
from doubleread.workflows.jobs import runner
from tests.experiment.notes import cancelled_when, coded, project_of_notes

LONG = {"part_of_speech": "none", "repeats": 40, "refits": 19, "design": "cv"}
OPTIONS = [f"--{name.replace('_', '-')}={value}" for name, value in LONG.items()]


def wait_until(condition):
    for _ in range(12_000):
        if condition():
            return
        time.sleep(0.01)
    raise AssertionError("It never happened.")


def finished_tasks(project):
    with closing(sqlite3.connect(project.path, timeout=60)) as db:
        return {task for (task,) in db.execute("SELECT task FROM checkpoint")}


def start_sweep(project, *more):
    command = [sys.executable, "-m", "doubleread", "sweep", project.path, *OPTIONS, *more]
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
    wait_until(lambda: len(finished_tasks(project)) >= 12 or process.poll() is not None)
    assert process.poll() is None, "The run ended before it could be disturbed."
    return process


@pytest.fixture(scope="module")
def assert_same_as_undisturbed(tmp_path_factory):
    other = project_of_notes(tmp_path_factory.mktemp("undisturbed") / "notes.doubleread")
    scores, verdicts = other.sweep(**LONG), other.runs.verdicts(1)

    def check(project, run):
        assert_frame_equal(project.runs.scores(run), scores, check_exact=True)
        assert_frame_equal(project.runs.verdicts(run), verdicts, check_exact=True)

    return check


def cancelled_early(project, **given):
    """A run that was stopped once its first task was saved."""
    cancelled_when(project, lambda: finished_tasks(project), refits=0, **given)


def test_a_detached_run_can_be_cancelled_and_resumed(notes, assert_same_as_undisturbed):
    run = launcher.launch(notes.path, ("ana", "ben"), make_settings(**LONG))
    wait_until(lambda: len(finished_tasks(notes)) >= 12)
    runner.cancel(notes.path, run)
    kept = finished_tasks(notes)
    time.sleep(1)
    assert (notes.runs.list().state[0], finished_tasks(notes)) == ("cancelled", kept)
    assert {0, 100} <= set(notes.runs.scores(run)["lambda"]), "the two ends come first"
    unfinished = notes.runs.verdicts(run)
    assert set(unfinished.no_verdict_because) == {"the coder test is not finished"}
    launcher.resume(notes.path, run, seen=0)
    wait_until(lambda: runs.get_run(notes.path, run).job.state != "running")
    assert list(notes.runs.verdicts(run).paper_p_micro.dropna()) == list(unfinished.paper_p_micro)
    assert (notes.runs.list().state[0], finished_tasks(notes)) == ("finished", set())
    assert_same_as_undisturbed(notes, run)


def test_a_killed_run_stops_showing_as_running_and_repeats_no_work(
    notes, monkeypatch, assert_same_as_undisturbed
):
    process = start_sweep(notes)
    process.kill()
    process.wait()
    with pytest.raises(DoublereadError, match="is running"):
        notes.runs.resume(1)
    kept, repeated, run_task = finished_tasks(notes), [], execution.run_task
    with monkeypatch.context() as patch:
        patch.setattr(stored_jobs, "SILENT_SECONDS", 0)
        assert notes.runs.list().state[0] == "interrupted"
        patch.setattr(execution, "run_task", lambda m, t: repeated.append(t.name) or run_task(m, t))
        notes.rename_concept("DRUG", "TREATMENT")  # which changes the concepts' order by name
        notes.runs.resume(1)
        notes.rename_concept("TREATMENT", "DRUG")
    assert repeated
    assert kept.isdisjoint(repeated)
    assert_same_as_undisturbed(notes, 1)


def test_a_detached_run_can_spread_crfsuite_over_processes(notes):
    small = {"part_of_speech": "none", "lambdas": [0], "engine": "crfsuite"}
    run = launcher.launch(notes.path, ("ana", "ben"), make_settings(**small))
    here = notes.sweep(**small, jobs=1)
    wait_until(lambda: runs.get_run(notes.path, run).job.state != "running")
    assert_frame_equal(notes.runs.scores(run), here, check_exact=True)


@pytest.mark.parametrize(
    "change",
    [
        (inputs, "version", lambda name: "99.0"),
        (trials, "MIX_DRAW", 99),  # as if NumPy drew other numbers
        (inputs, "extract_features", lambda t, k, *_: extract_features(t, k, "paper", "other")),
    ],
)
def test_a_run_is_not_resumed_by_software_that_would_plan_it_differently(
    notes, monkeypatch, change
):
    cancelled_early(notes)
    before = notes.runs.scores(1)
    assert before.attrs["notices"] == ["This run was cancelled, so its figures are not final."]
    with monkeypatch.context() as patch:
        patch.setattr(*change)
        with pytest.raises(DoublereadError, match="has changed since this run began"):
            notes.runs.resume(1)
    assert_frame_equal(notes.runs.scores(1), before, check_exact=True)
    assert notes.runs.resume(1).attrs["notices"] == []


def test_a_run_stays_readable_where_its_settings_are_no_longer_offered(notes, monkeypatch):
    cancelled_early(notes, language="Italian")
    monkeypatch.setattr(settings, "LANGUAGES", ("english",))
    assert notes.runs.list().settings[0]["language"] == "italian"


def test_a_concept_that_is_renamed_during_a_run_keeps_its_new_name(notes):
    def rename(step, done):
        if step.startswith("Preparing"):
            notes.rename_concept("DRUG", "TREATMENT")

    wanted = make_settings(part_of_speech="none", refits=0, lambdas=0)
    start = launcher.new_run(notes.path, ("ana", "ben"), wanted)
    launcher.run_here(notes.path, start, execution.Workers(), rename)
    assert set(notes.runs.scores(1).concept.dropna()) == {"TREATMENT", "SYMPTOM"}


def test_resuming_refuses_other_settings_rather_than_ignore_them(notes):
    cancelled_early(notes)
    arguments = ["sweep", str(notes.path), "--resume", "1"]
    refused = CliRunner().invoke(application(), [*arguments, "--repeats", "2"])
    assert "keeps the run’s own coders and settings" in str(refused.exception)
    assert CliRunner().invoke(application(), arguments).exit_code == 0
    assert notes.runs.list().state[0] == "finished"


def test_a_run_knows_when_its_data_has_changed(notes, jsonl):
    run, _ = launcher.new_run(notes.path, ("ana", "ben"), make_settings())
    runner.cancel(notes.path, run)
    notes.import_files(jsonl("cy", coded()[0]), new_coders="cy")
    assert not notes.runs.list().outdated[0]
    notes.import_files(jsonl("ben", {"d000": (coded()[0]["d000"][0], [[0, 4, "DRUG"]])}))
    assert not notes.runs.list().outdated[0], "a recoding leaves the baseline as it was"
    notes.rounds.mend(4)
    assert notes.runs.list().outdated[0]
    assert "The data has changed since this run." in notes.runs.scores(run).attrs["notices"]
    with pytest.raises(DoublereadError, match="data has changed"):
        notes.runs.resume(run)


def test_a_cluster_gives_the_same_results_although_a_worker_dies(
    notes, tmp_path, assert_same_as_undisturbed
):
    distributed = pytest.importorskip("distributed")
    file = tmp_path / "scheduler.json"
    local = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]

    def start(role, *more):
        command = [sys.executable, "-m", f"distributed.cli.dask_{role}", "--scheduler-file", file]
        return subprocess.Popen([*command, *local, *more], cwd=tmp_path, stderr=subprocess.DEVNULL)

    processes = [start("scheduler", "--port", "0")]
    processes += [start("worker", "--no-nanny", "--nthreads", "1") for _ in range(2)]
    try:
        with distributed.Client(scheduler_file=str(file), timeout=120) as client:
            client.wait_for_workers(2, timeout=120)
            processes.append(start_sweep(notes, "--scheduler", client.scheduler.address))
            assert all(client.processing().values()), "both workers are busy"
        processes[1].kill()
        assert processes[-1].wait(timeout=240) == 0
    finally:
        for process in processes:
            process.kill()
            process.wait()
    assert_same_as_undisturbed(notes, 1)


def test_a_resumed_run_says_only_once_that_training_stopped_at_its_limit(notes):
    cancelled_early(notes, lambdas=[0, 100])
    with connection.writing(notes.path) as db:
        stored_runs.note_limit(db, 1)
    assert notes.runs.resume(1, jobs=1).attrs["notices"].count(STEP_LIMIT) == 1
