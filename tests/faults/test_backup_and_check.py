import sqlite3
from contextlib import closing

import pytest

from doubleread import DoublereadError
from doubleread.store import schema
from doubleread.workflows.project import backups
from tests.faults import victims
from tests.faults.parts import ask, contents, files_in, overwrite_page


def test_the_commands(coded, cli, tmp_path):
    coded.path.chmod(0o640)
    before, out = coded.path.read_bytes(), tmp_path / "copy.doubleread"
    assert str(out) in cli("backup", coded.path, out).stdout
    assert contents(out) == contents(coded.path)
    assert out.stat().st_mode == coded.path.stat().st_mode
    assert coded.path.read_bytes() == before
    assert cli("check", out, "--json") == {"problems": []}
    overwrite_page(out, "reading")
    assert cli("check", out, "--json", exit_code=2)["problems"]


def test_a_backup_has_none_of_a_change_that_is_under_way(coded, tmp_path):
    before = contents(coded.path)
    with closing(sqlite3.connect(coded.path)) as other:
        other.execute("DELETE FROM standing")
        copy = backups.backup(coded.path, tmp_path)
        other.commit()
    assert copy.name.startswith("test-20")
    assert contents(copy) == before != contents(coded.path)


@pytest.mark.parametrize(
    ("out", "message"),
    [("test.doubleread", "already exists"), ("missing/copy.doubleread", "cannot be written")],
)
def test_a_backup_overwrites_nothing_and_leaves_nothing_half_done(coded, tmp_path, out, message):
    before = files_in(tmp_path)
    with pytest.raises(DoublereadError, match=message):
        backups.backup(coded.path, tmp_path / out)
    assert files_in(tmp_path) == before


def test_an_older_project_is_backed_up_and_checked_as_it_is(coded, tmp_path, monkeypatch):
    before = coded.path.read_bytes()
    monkeypatch.setattr(schema, "MIGRATIONS", (*schema.MIGRATIONS, victims.NEXT_VERSION))
    assert backups.check(coded.path) == []
    assert contents(backups.backup(coded.path, tmp_path)) == contents(coded.path)
    assert coded.path.read_bytes() == before


@pytest.mark.parametrize(
    ("harm", "problem"),
    [
        ("DROP INDEX decision_action", "such as index decision_action: 1."),
        ("DELETE FROM action", "Rows of “decision” whose “action” is missing: 1."),
        (
            "UPDATE document SET fields = '{' WHERE pk < 3",
            "document.fields that cannot be read: 2.",
        ),
        ("UPDATE document SET text = CAST(x'ff41' AS TEXT)", "document.text that cannot be read"),
        ("UPDATE layer SET revision = 'x' WHERE pk = 1", "layer.revision that cannot be read: 1."),
        ("UPDATE document SET text = 'Note' WHERE pk = 9", "Readings with a span outside"),
        ("UPDATE reading SET spans = '[[99,[[0,1]],[],\"\"]]' WHERE pk = 1", "of no concept: 1."),
        ("UPDATE decision SET spans = '[1]'", "Decisions with a span outside"),
        ("DELETE FROM reading WHERE pk = 7", "more or less than they have counted: 1."),
        ("DELETE FROM standing", "does not follow from the history: 1."),
        ("UPDATE standing SET status = 'flagged'", "does not follow from the history: 1."),
    ],
)
def test_harm_that_sqlite_does_not_see_is_found_and_not_backed_up(coded, tmp_path, harm, problem):
    ask(coded.path, harm)
    assert ask(coded.path, "PRAGMA integrity_check") == [("ok",)]
    (said,) = backups.check(coded.path)
    assert problem in said
    with pytest.raises(DoublereadError, match="no backup was made"):
        backups.backup(coded.path, tmp_path)
    assert list(tmp_path.iterdir()) == [coded.path]


def test_a_later_table_is_checked_by_what_it_declares(coded):
    columns = "document INTEGER REFERENCES document,\n value TEXT -- JSON list\n"
    ask(coded.path, f"CREATE TABLE later ({columns})")
    ask(coded.path, "INSERT INTO later VALUES (1, '[]'), (999, '[]'), (2, '[')")
    assert backups.check(coded.path) == [
        "Rows of “later” whose “document” is missing: 1.",
        "Values of later.value that cannot be read: 1.",
    ]


def test_honest_use_leaves_nothing_to_find(coded, jsonl):
    ids, review = list(coded.disputes().id), coded.review
    for step in (
        lambda: review.decide(ids[0], reviewer="Lee", take="ben", overrule=True),
        lambda: review.undo(reviewer="Lee"),
        lambda: review.flag(ids[1], reviewer="Kim"),
        lambda: review.add_span("n0002", (0, 4, "SIGN"), reviewer="Kim"),
        lambda: review.merge("union", reviewer="Lee"),
        lambda: coded.rename_concept("SIGN", "DRUG", merge=True),
        lambda: review.undo(reviewer="Lee"),
        lambda: coded.select(exclude="n0003"),
        lambda: coded.import_files(jsonl("cy", {"x": ("🩺\0 rash", [[3, 7, "SKIN"]])})),
        lambda: coded.rename_concept("SKIN", None),
        lambda: coded.undo_import(),
        lambda: coded.rename_layer("ben", None),
        lambda: coded.rename_layer("ben", "ben"),
        lambda: coded.rename_layer("ben", "ana", merge=True),
    ):
        step()
        coded.info()
        assert backups.check(coded.path) == []
