"""A project file of each version of the schema is kept here, and must always open whole."""

import json
import shutil
import sqlite3
from contextlib import closing

import pytest

from doubleread import Project
from doubleread.store import schema
from doubleread.workflows.project import backups
from tests.faults.make_sample import FOLDER, what_it_holds, what_risk_holds, what_rounds_hold
from tests.faults.parts import ask, contents


def cut_to(now, then):
    """Later versions may add columns and keys."""
    if isinstance(then, dict):
        return {key: cut_to(now[key], then[key]) for key in then}
    if isinstance(then, list):
        return [cut_to(*pair) for pair in zip(now, then, strict=True)]
    return now


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
def test_a_kept_project_opens_whole(project, tmp_path, version):
    kept = FOLDER / f"version-{version}.doubleread"
    path = shutil.copy(kept, tmp_path)
    assert ask(path, "PRAGMA user_version") == [(version,)]
    opened = Project(path)
    assert sorted(map(str, contents(path)["schema"])) == sorted(
        map(str, contents(project.path)["schema"])
    ), "A released step of the schema was edited. Add a step instead."
    assert backups.check(opened.path) == []

    held = what_it_holds(opened, tmp_path)
    # An export's statement of coverage is not stored, and has come to name the coders.
    record = (
        kept.with_suffix(".json").read_text().replace("reviewed (", "reviewed among ana and ben (")
    )
    for name, recorded in json.loads(record.replace('easy documents"', 'easy documents."')).items():
        assert cut_to(held[name], recorded) == recorded, name

    # These follow from what the script put in, not from the record.
    assert [len(held[layer]) for layer in ("ana", "ben", "adjudicated")] == [21, 20, 3]
    assert [len(document["label"]) for document in held["adjudicated"]] == [5, 3, 4]
    assert (len(held["disputes"]), len(held["decisions"]), len(held["judgements"])) == (20, 7, 3)
    assert {row["lambda"] for row in held["scores"]} == {0, 50, 100}
    opened.review.merge("union", reviewer="reviewer 3")
    assert opened.review.progress()["settled"] == 19, "and the work can go on"


@pytest.mark.parametrize("version", range(1, len(schema.MIGRATIONS) + 1))
def test_a_kept_project_has_its_lexicons_model_and_ablation(tmp_path, version):
    kept = FOLDER / f"risk-{version}.doubleread"
    opened = Project(shutil.copy(kept, tmp_path))
    assert opened.check() == []
    recorded = json.loads(kept.with_suffix(".json").read_text())
    assert cut_to(what_risk_holds(opened, tmp_path), recorded) == recorded
    extracted = opened.risk.extract("She has diabetes.")
    assert "a model trained on 12 synthetic notes" in extracted.attrs["notices"][0]


@pytest.mark.parametrize("version", range(2, len(schema.MIGRATIONS) + 1))
def test_a_kept_project_has_its_rules_batches_and_baseline(tmp_path, version):
    kept = FOLDER / f"rounds-{version}.doubleread"
    opened = Project(shutil.copy(kept, tmp_path))
    assert opened.check() == []
    recorded = json.loads(kept.with_suffix(".json").read_text())
    held = what_rounds_hold(opened, tmp_path)
    assert cut_to(held, recorded) == recorded
    # Ben missed "rash" in ten notes. One is an exception, and he recoded five others.
    assert [len(held[name]) for name in ("guideline", "decisions", "breaches")] == [1, 9, 4]
    assert [layer["kind"] for layer in held["layers"]].count("model") == 1
    assert opened.agreement().kappa[0] < opened.agreement(after_correction=True).kappa[0]


def test_labels_of_the_first_format_become_answers_and_the_upgrade_says_what_it_reopens(tmp_path):
    path = shutil.copy(FOLDER / "version-1.doubleread", tmp_path)
    with closing(sqlite3.connect(path)) as db, db:
        for coder, labels in {"ana": '["adult", "urgent"]', "ben": '["adult"]'}.items():
            db.execute(
                """UPDATE reading SET labels = ? WHERE layer = (SELECT pk FROM layer WHERE name = ?)
                AND document = (SELECT pk FROM document WHERE id = 'n0004')""",
                [labels, coder],
            )
    project, out = Project(path), tmp_path / "gold.jsonl"

    def gold():
        notices = project.export(out, layer="adjudicated", format="jsonl")
        records = map(json.loads, out.read_text().splitlines())
        said = "documents whose labels differ are open again" in " ".join(notices)
        return {record["id"]: record.get("document_labels") for record in records}, said

    documents, said = gold()
    assert (len(documents), "n0004" in documents, said) == (2, False, True)
    project.review.merge("union", reviewer="reviewer 3", kinds="answer")
    documents, said = gold()
    assert (documents["n0004"], said) == (["adult", "urgent"], False)
