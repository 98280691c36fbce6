"""Runs in other processes: cancelled, killed, resumed, and on a cluster."""

import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import pytest
from pandas.testing import assert_frame_equal

from doubleread import DoublereadError
from doubleread.experiment import execution
from doubleread.experiment.settings import make_settings
from doubleread.store import jobs as stored_jobs
from doubleread.workflows import jobs
from doubleread.workflows.experiments import launching, runs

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


def assert_same_as_undisturbed(project, run):
    again = project.sweep(**LONG)
    assert_frame_equal(project.runs.scores(run), again, check_exact=True)
    assert_frame_equal(
        project.runs.verdicts(run), project.runs.verdicts(again.attrs["run"]), check_exact=True
    )


def test_a_detached_run_can_be_cancelled_and_resumed(notes):
    start = launching.new_run(notes.path, ("ana", "ben"), make_settings(**LONG))
    run = launching.run_detached(notes.path, start)
    wait_until(lambda: len(finished_tasks(notes)) >= 12)
    jobs.cancel(notes.path, run)
    kept = finished_tasks(notes)
    time.sleep(1)
    assert (notes.runs.list().state[0], finished_tasks(notes)) == ("cancelled", kept)
    assert {0, 100} <= set(notes.runs.scores(run)["lambda"]), "the two ends come first"
    launching.run_detached(notes.path, launching.reopen_run(notes.path, run))
    wait_until(lambda: runs.get_run(notes.path, run).job.state != "running")
    assert (notes.runs.list().state[0], finished_tasks(notes)) == ("finished", set())
    assert_same_as_undisturbed(notes, run)


def test_a_killed_run_stops_showing_as_running_and_repeats_no_work(notes, monkeypatch):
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


def test_a_run_knows_when_its_data_has_changed(notes, jsonl, coded):
    run, _ = launching.new_run(notes.path, ("ana", "ben"), make_settings())
    jobs.cancel(notes.path, run)
    notes.import_files(jsonl("cy", coded()[0]))
    assert not notes.runs.list().outdated[0]
    notes.import_files(jsonl("ben", {"d000": (coded()[0]["d000"][0], [[0, 4, "DRUG"]])}))
    assert notes.runs.list().outdated[0]
    with pytest.raises(DoublereadError, match="data has changed"):
        notes.runs.resume(run)


def test_a_cluster_gives_the_same_results_although_a_worker_dies(notes, tmp_path):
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
