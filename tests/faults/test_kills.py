"""A real process is killed at moments all through its work, and in the middle of its commit."""

import signal
from functools import partial
from pathlib import Path

import pytest
from pandas.testing import assert_frame_equal

from doubleread import Project
from doubleread.store import jobs, schema
from doubleread.workflows.project import backups
from tests.faults import victims
from tests.faults.parts import ask, contents, fill, write_notes

OF_RUNS = {"job", "run", "trial", "checkpoint", "sqlite_sequence"}


def ended(processes, target, *arguments):
    process = processes.Process(target=target, args=arguments)
    process.start()
    process.join()
    return process.exitcode


def undisturbed(processes, work, path):
    """Does the work, and returns how many statements it takes."""
    counted = processes.RawValue("i")
    assert ended(processes, victims.until_statement, work, path, None, counted) == 0
    return counted.value


def killed_at_statement(processes, work, path, number):
    arguments = (work, path, number, processes.RawValue("i"))
    assert ended(processes, victims.until_statement, *arguments) == -signal.SIGKILL


def killed_at_size(processes, work, path, size):
    before = path.read_bytes() if path.exists() else b""
    assert ended(processes, victims.until_size, work, path, size) == -signal.SIGXFSZ
    assert path.read_bytes() != before, "the file itself is half written"
    assert Path(f"{path}-journal").exists()


def spread(total, count):
    return sorted({total * i // count for i in range(1, count + 1)})


@pytest.mark.parametrize("work", [victims.import_notes, victims.decide_all, victims.migrate])
def test_the_project_is_as_before_or_as_after(processes, coded, tmp_path, work):
    write_notes(tmp_path / "more", 60, first=100)
    fill(coded, 90).info()
    path, original, before = coded.path, coded.path.read_bytes(), contents(coded.path)
    statements = undisturbed(processes, work, path)
    after, growth = contents(path), path.stat().st_size - len(original)
    assert after != before
    kills = [partial(killed_at_statement, number=n) for n in spread(statements, 8)]
    kills += [partial(killed_at_size, size=len(original) + n - 1) for n in spread(growth, 2)]
    for kill in kills:
        path.write_bytes(original)
        kill(processes, work, path)
        Project(path)
        assert contents(path) in (before, after)
        assert backups.check(path) == []
    undisturbed(processes, work, path)
    assert contents(path) == after, "doing it again finishes it"


def test_a_migration_leaves_its_backup_whole_or_not_at_all(processes, coded):
    path, before = coded.path, contents(coded.path)
    backup = Path(f"{path}.version-{len(schema.MIGRATIONS)}.backup")
    half = path.stat().st_size // 2
    assert ended(processes, victims.until_size, victims.migrate, path, half) == -signal.SIGXFSZ
    assert not backup.exists()
    assert contents(path) == before
    killed_at_size(processes, victims.migrate, path, path.stat().st_size + 1)
    assert contents(backup) == before


def test_a_first_import_can_be_repeated_after_a_kill(processes, tmp_path):
    write_notes(tmp_path / "more")
    path = tmp_path / "new.doubleread"
    killed_at_size(processes, victims.import_notes, path, 20_000)
    victims.import_notes(path)
    assert list(Project(path).info().documents) == [30, 30]


def test_a_killed_run_harms_nothing_and_resumes_to_the_same_scores(processes, coded, monkeypatch):
    path, original, before = coded.path, coded.path.read_bytes(), contents(coded.path)
    statements = undisturbed(processes, victims.sweep, path)
    scores, resumed = coded.runs.scores(1), 0
    monkeypatch.setattr(jobs, "SILENT_SECONDS", 0)
    # Heartbeats are statements too, and a quicker process has fewer: stay clear of the end.
    for number in spread(statements * 2 // 3, 3):
        path.write_bytes(original)
        killed_at_statement(processes, victims.sweep, path, number)
        assert backups.check(path) == []
        now = contents(path)
        assert {table for table in before if now[table] != before[table]} <= OF_RUNS
        if now != before:
            assert list(coded.runs.list().state) == ["interrupted"]
            resumed += bool(ask(path, "SELECT 1 FROM checkpoint"))
            assert_frame_equal(coded.runs.resume(1, jobs=1), scores, check_exact=True)
    assert resumed, "some kill came after finished work"
