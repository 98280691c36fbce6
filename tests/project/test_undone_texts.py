"""A text that goes with its import leaves nothing of itself in the project's file."""

import random
import sqlite3

import pytest

from doubleread import DoublereadError
from doubleread.project.risk import Risk
from doubleread.store import connection, risk
from doubleread.taggers.tagger import Recipe
from doubleread.workflows.project.undo_import import undo_import
from doubleread.workflows.risk import models
from doubleread.workflows.tagger import project_tagger, training
from tests.tagger.corpus import notes, project_with, run, train_for_the_app

NAME = "zebulonia"
TEXT = f"She takes {NAME} daily."
SPAN = [10, 10 + len(NAME), "Drug"]


@pytest.fixture(autouse=True)
def as_on_windows(monkeypatch):
    """Debian's SQLite overwrites what is deleted without being asked to. Most others do not."""
    connect = sqlite3.connect

    def plainly(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA secure_delete = OFF")
        return db

    monkeypatch.setattr(sqlite3, "connect", plainly)


@pytest.fixture
def study(tmp_path):
    return project_with(tmp_path / "study.doubleread", notes())


def test_a_tagger_goes_only_if_it_learned_from_them(study, jsonl):
    train_for_the_app(study, Recipe("ana"))
    study.import_files(file := jsonl("ana", {"new": (TEXT, [SPAN])}))
    assert undo_import(study.path).models == []
    study.import_files(file)
    job = train_for_the_app(study, Recipe("ana"))
    assert f"word={NAME}" in project_tagger.tagger_of(study.path).feature_names
    packed = project_tagger.file_of(study.path, job)[200:232]
    assert undo_import(study.path, dry_run=True).models == ["the tagger"]
    assert packed in study.path.read_bytes()
    assert "Deleted the tagger" in run("imports", study.path, "--undo").output
    assert project_tagger.tagger_of(study.path) is None
    assert packed not in study.path.read_bytes()


def test_a_tagger_that_was_learning_from_them_is_not_kept(study, jsonl, monkeypatch):
    def train_then_undo(*arguments, train=training.train):
        tagger = train(*arguments)
        study.undo_import()
        return tagger

    study.import_files(jsonl("ana", {"new": (TEXT, [SPAN])}))
    monkeypatch.setattr(training, "train", train_then_undo)
    with pytest.raises(DoublereadError, match="has been undone"):
        train_for_the_app(study, Recipe("ana"))
    assert project_tagger.tagger_of(study.path) is None


@pytest.fixture
def labelled_notes(project, jsonl):
    def note(word, label):
        text = f"Has {word} diabetes."
        place = {"start": len(text) - 9, "end": len(text) - 1, "label": "DIABETES mention"}
        return text, [place | {"attributes": {"label": label}}]

    labels = {NAME: "invalid", "mild": "positive"}
    labelled = {
        f"n{label}{i}": note(word, label) for word, label in labels.items() for i in range(8)
    }
    project.import_files(jsonl("labels", labelled))


def test_a_risk_model_goes_too(project, labelled_notes):
    Risk(project.path).train()
    with connection.reading(project.path) as db:
        assert NAME in risk.model(db)[0]
    assert undo_import(project.path).models == ["the risk-factor model"]
    assert NAME.encode() not in project.path.read_bytes()


def test_nor_is_one_kept_that_was_still_learning(project, labelled_notes, jsonl):
    trained = models.train(project.path)
    undo_import(project.path)
    project.import_files(
        jsonl("labels", {name: (name, []) for name in trained.origin.notes}), keep_unsure=True
    )
    with pytest.raises(DoublereadError, match="has been undone"):
        models.keep(project.path, trained)
    assert NAME.encode() not in project.path.read_bytes()


def test_no_reason_quotes_a_text_that_came_after_its_document(study, jsonl, tmp_path):
    (sheet := tmp_path / "sheet.csv").write_text("id,coder,Smoker\nnew,ana,yes\nnew,ben,no\n")
    study.import_files(sheet, keep_unsure=True)
    thrice = [[SPAN[0] + i * len(TEXT), SPAN[1] + i * len(TEXT), "Drug"] for i in range(3)]
    files = jsonl("ana", {"new": (TEXT * 3, thrice)}), jsonl("ben", {"new": (TEXT * 3, thrice[1:])})
    study.import_files(*files)
    assert NAME in " ".join(study.review.suggestions().reason)
    study.undo_import()
    assert NAME.encode() not in study.path.read_bytes()


def test_no_report_of_an_undone_import_quotes_them(study, jsonl, tmp_path):
    study.import_files(jsonl("ana", {"new": (TEXT, [SPAN])}))
    (folder := tmp_path / "ben").mkdir()
    (folder / "new.txt").write_text(TEXT)
    (folder / "new.ann").write_text(f"T1\tDrug 10 19\t{NAME}\nT2\tDrug 10 19\tsomething else\n")
    study.import_files(folder, skip_bad_spans=True)
    study.undo_import()
    assert NAME in str(study.imports().notices.tolist()), "its text is still there"
    study.undo_import()
    assert NAME.encode() not in study.path.read_bytes()


def test_no_copy_stays_where_sqlite_has_moved_a_row(study, jsonl):
    dice = random.Random(0)
    for _ in range(3):
        long = {f"new{i}": (TEXT * dice.randrange(2, 60), [SPAN]) for i in range(200)}
        study.import_files(jsonl("ana", long))
        study.undo_import()
        assert NAME.encode() not in study.path.read_bytes()
