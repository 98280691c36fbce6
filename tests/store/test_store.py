import sqlite3
from contextlib import closing

import pytest

from doubleread import Project, ProjectError
from doubleread.store import readings, schema

FEVER = {"d": ("fever", [[0, 5, "X"]])}


def ask(path, query):
    with closing(sqlite3.connect(path)) as db, db:
        return db.execute(query).fetchall()


def test_the_file_says_whose_it_is(project):
    assert project.path.read_bytes()[68:72] == b"DblR"
    assert ask(project.path, "PRAGMA user_version") == [(2,)]
    assert [file.name for file in project.path.parent.iterdir()] == [project.path.name]


@pytest.mark.parametrize("name", ["a b#c?d%20.doubleread", "données 病历.doubleread"])
def test_any_file_name_will_do(tmp_path, name):
    Project.create(tmp_path / name)
    assert Project(tmp_path / name).info().empty
    assert [file.name for file in tmp_path.iterdir()] == [name]


def newer(path):
    Project.create(path)
    ask(path, "PRAGMA user_version = 999")


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: path.write_text("my notes " * 100), "not a Doubleread project"),
        (lambda path: ask(path, "CREATE TABLE other (x)"), "not a Doubleread project"),
        (newer, "newer Doubleread"),
    ],
)
def test_a_foreign_or_newer_file_is_refused_and_untouched(tmp_path, jsonl, cli, make, message):
    path = tmp_path / "other.doubleread"
    make(path)
    before = path.read_bytes()
    with pytest.raises(ProjectError, match=message):
        Project(path)
    with pytest.raises(ProjectError, match="already exists"):
        Project.create(path)
    assert message in cli("import", path, jsonl("ana", FEVER), exit_code=2).stderr
    assert path.read_bytes() == before


def test_opening_creates_nothing(tmp_path):
    with pytest.raises(ProjectError, match="does not exist"):
        Project(tmp_path / "missing.doubleread")
    assert not list(tmp_path.iterdir())


def test_a_migration_keeps_the_data_and_a_backup(project, jsonl, monkeypatch):
    project.import_files(jsonl("ana", FEVER))
    step = ["ALTER TABLE layer ADD COLUMN colour TEXT"]
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, step))
    assert list(Project(project.path).info().spans) == [1]
    assert ask(project.path, "SELECT name, colour FROM layer") == [("ana", None)]
    backup = project.path.with_name("test.doubleread.version-2.backup")
    assert ask(backup, "SELECT * FROM pragma_user_version, (SELECT name FROM layer)") == [
        (2, "ana")
    ]


def test_a_migration_that_fails_changes_nothing(project, monkeypatch):
    before = project.path.read_bytes()
    step = ["CREATE TABLE half (x)", "SELECT nonsense"]
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, step))
    with pytest.raises(sqlite3.OperationalError):
        Project(project.path)
    assert project.path.read_bytes() == before


def test_an_import_that_fails_while_writing_changes_nothing(project, jsonl, monkeypatch):
    before, add = project.path.read_bytes(), readings.add

    def fail_on_the_second(db, layer, *more):
        add(db, layer, *more)
        if layer.name == "ben":
            raise MemoryError

    monkeypatch.setattr(readings, "add", fail_on_the_second)
    with pytest.raises(MemoryError):
        project.import_files(jsonl("ana", FEVER), jsonl("ben", FEVER))
    assert project.path.read_bytes() == before


def test_a_repeated_import_changes_no_byte(project, jsonl):
    files = jsonl("ana", FEVER), jsonl("ben", FEVER)
    project.import_files(*files)
    before = project.path.read_bytes()
    assert list(project.import_files(*files).unchanged) == [1, 1]
    assert project.path.read_bytes() == before


def test_a_superseded_reading_stays(project, jsonl):
    project.import_files(jsonl("ana", FEVER))
    project.import_files(jsonl("ana", {"d": ("fever", [[0, 5, "Y"], [0, 2, "Y"]])}))
    assert ask(project.path, "SELECT superseded_by FROM reading ORDER BY pk") == [(2,), (None,)]
    assert project.info().attrs["concepts"] == ["Y"]
    assert (project.info().documents[0], project.info().spans[0]) == (1, 2)
