"""Each trouble with a file or its disk gets a clear message, and the file stays as it was."""

import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from doubleread import Project, ProjectError
from doubleread.cli import main
from doubleread.store import copies
from tests.faults.parts import (
    SPOILED,
    ask,
    files_in,
    fill,
    read_only,
    small_disk,
    write_notes,
)

# Several commands in one process, since each start takes a second.
COMMANDS = """
import contextlib, io, json, sys
from doubleread.cli import main
results = []
for arguments in json.loads(sys.argv[1]):
    sys.argv[1:], out, err = arguments, io.StringIO(), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(err):
        try:
            main()
        except SystemExit as end:
            results.append([end.code, out.getvalue(), err.getvalue()])
print(json.dumps(results))
"""


def run_all(prefix, *commands):
    """The exit code, output and error output of each."""
    command = [*prefix, sys.executable, "-c", COMMANDS, json.dumps(commands, default=str)]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def forget_comparisons(path):
    """So that measuring has a cache to write."""
    with closing(sqlite3.connect(path)) as db:
        db.executescript("PRAGMA foreign_keys = ON; DELETE FROM comparison")


def assert_refused(results, message):
    for code, _, said in results:
        assert (code, message in said) == (2, True), said


@pytest.mark.parametrize("trouble", SPOILED)
def test_a_spoiled_file_is_refused_by_every_command(coded, tmp_path, monkeypatch, capsys, trouble):
    spoil, message = SPOILED[trouble]
    (tmp_path / "kept").mkdir()
    shutil.copy(coded.path, tmp_path / "kept")
    spoil(path := tmp_path / "kept" / coded.path.name)
    before, out = files_in(path.parent), path.with_name("out")
    monkeypatch.setattr("signal.signal", lambda *_: None)
    for name, *more in (
        ["info"],
        ["agreement"],
        ["import", *write_notes(tmp_path, first=100)],
        ["merge", "union", "--reviewer", "Kim"],
        ["export", out, "--layer", "ana", "--format", "jsonl"],
        ["backup", out],
        ["check"],
    ):
        monkeypatch.setattr(sys, "argv", ["doubleread", name, str(path), *map(str, more)])
        with pytest.raises(SystemExit) as end:
            main()
        assert_refused([(end.value.code, *capsys.readouterr())], f"{path} {message}")
        assert files_in(path.parent) == before, name


def test_another_programs_log_is_not_merged_into_its_file(tmp_path):
    with closing(sqlite3.connect(tmp_path / "live", isolation_level=None)) as db:
        db.executescript("PRAGMA journal_mode = WAL; CREATE TABLE theirs (x)")
        for suffix in ("", "-wal"):
            shutil.copy(tmp_path / f"live{suffix}", tmp_path / f"x.doubleread{suffix}")
    before = files_in(tmp_path)
    with pytest.raises(ProjectError, match="not a Doubleread project"):
        Project(tmp_path / "x.doubleread")
    assert files_in(tmp_path).items() >= before.items()


def test_a_read_only_project_is_measured_and_exported_but_never_changed(tmp_path):
    (folder := tmp_path / "archive").mkdir()
    project = fill(Project.create(folder / "p.doubleread"))
    project.review.merge("union", reviewer="Kim")
    forget_comparisons(path := project.path)
    twin, before = shutil.copy(path, tmp_path), files_in(folder)

    def looks(at, out):
        export = ["export", at, tmp_path / out, "--layer", "adjudicated", "--format", "jsonl"]
        return *([name, at, "--json"] for name in ("agreement", "disputes", "info")), export

    changes = (
        ["undo", path, "--reviewer", "Kim"],
        ["import", path, *write_notes(tmp_path, first=100)],
        ["import", folder / "new.doubleread", tmp_path / "ana.jsonl"],
        ["sweep", path],
    )
    with read_only(folder) as prefix:
        safe = ["backup", path, tmp_path], ["backup", twin, folder]
        results = run_all(prefix, *looks(path, "a"), *looks(twin, "b"), *safe, *changes)
    assert [code for code, _, _ in results[:9]] == [0] * 9, results
    assert results[:3] == results[4:7]
    assert (tmp_path / "a").read_bytes() == (tmp_path / "b").read_bytes()
    assert (tmp_path / "a").read_text().count('"SIGN"') == 60
    assert_refused(results[9:10], "cannot be written (Permission denied)")
    assert_refused(results[10:], "read-only")
    assert files_in(folder) == before


def test_a_read_only_project_is_measured_anew_once_its_owner_has_changed_it(project, monkeypatch):
    def disputes_seen():
        with monkeypatch.context() as patch:
            patch.setattr(copies, "is_writable", lambda path: path != project.path)
            return len(Project(project.path).disputes())

    (link := project.path.with_name("the owner's.doubleread")).hardlink_to(project.path)
    owners = Project(link)
    for count in (5, 8):
        forget_comparisons(fill(owners, count).path)
        assert disputes_seen() == count
    assert ask(project.path, "SELECT * FROM comparison") == []


@pytest.mark.parametrize("room", [0, 120_000], ids=["at once", "half way"])
def test_a_full_disk_changes_nothing(coded, tmp_path, room):
    sources = write_notes(tmp_path, 600, first=100)
    with small_disk(tmp_path / "disk") as disk:
        shutil.copy(coded.path, disk.from_outside)
        disk.fill(leaving=room)
        path = disk.folder / coded.path.name
        commands = [["import", path, *sources], ["backup", path, disk.folder]]
        commands += [["import", disk.folder / "new.doubleread", *sources]]
        commands += [["merge", path, "union", "--reviewer", "Kim"]] * (not room)
        assert_refused(run_all(disk.prefix, *commands), "the disk is full")
        disk.free()
        assert files_in(disk.from_outside) == {path.name: coded.path.read_bytes()}
