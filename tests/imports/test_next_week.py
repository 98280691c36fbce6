"""A coder's corrected files, a second download, a practice round and a backup, a week later."""

import json

import pytest

from doubleread import DoublereadError, Project, SourceError
from doubleread.formats import losses
from doubleread.workflows.imports import importer
from tests.formats.helpers import asked, imported, lines, planned, said, sums
from tests.imports.test_questions import rows, text, work


def spans(project):
    return dict(zip(project.info().layer, project.info().spans, strict=True))


def texts(numbers):
    return lines(*({"id": f"d{i}", "text": text(i)} for i in numbers))


def test_deleting_a_coders_last_rows_for_a_document_removes_the_spans(project):
    imported(project, {"spans.csv": rows(ana=range(3), ben=range(3))})
    corrected = {"spans.csv": rows(ana=range(3), ben=range(2))}
    assert asked(corrected, project.path).evidence == ["“ben” has no row for 1 document: “d2”."]
    assert not planned(corrected, project.path, all_read=False).layers[1].changed
    plan = imported(project, corrected, all_read=True)
    assert "“ben” has 1 span in the project: “d2”. These spans are removed." in plan.cautions[0]
    assert spans(project) == {"ana": 3, "ben": 2}
    assert (list(project.disputes().document), project.agreement().documents[0]) == (["d2"], 3)
    assert planned(corrected, project.path).changes_nothing


def test_next_weeks_rows_beside_all_the_texts_remove_nothing(project):
    imported(project, {"spans.csv": rows(ana=range(3), ben=range(3))})
    files = {"spans.csv": rows(ana=[3], ben=[3]), "texts.jsonl": texts(range(4))}
    imported(project, files, all_read=True)
    assert spans(project) == {"ana": 4, "ben": 4}


def test_many_missing_rows_are_a_question_of_their_own_each_time(project):
    imported(project, {"spans.csv": rows(ana=range(40), ben=range(40))})
    files = {"spans.csv": rows(ana=range(40), ben=range(25))}
    assert "15 documents" in asked(files, project.path, all_read=True).evidence[0]
    assert not planned(files, project.path, all_read=True, merge_repeats=True).layers[1].changed
    imported(project, files, all_read=True, merge_repeats=False)
    assert spans(project) == {"ana": 40, "ben": 25}
    fewer = {"spans.csv": rows(ana=range(40), ben=[0])}
    assert "24 documents" in asked(fewer, project.path).evidence[0]


def test_the_preview_names_the_readings_that_change(project):
    imported(project, {"ana.jsonl": work([0, 1], [2])})
    plan = planned({"ana.jsonl": work([0, 2], [1])}, project.path)
    assert plan.lists == {
        "Readings that change (2)": [
            "d1, by “ana”: 0 added, 1 removed",
            "d2, by “ana”: 1 added, 0 removed",
        ]
    }


def test_a_repeated_row_counts_once(project):
    files = {"spans.csv": rows(ana=[0, 0, 1])}
    plan = imported(project, files)
    assert sums(plan) == {"ana": (3, 2, {losses.REPEATS.words: 1})}
    assert (plan.layers[0].spans, spans(project)) == (2, {"ana": 2})
    assert "extent and concept of another" not in said(plan)
    assert planned(files, project.path).changes_nothing


def test_a_second_download_with_a_few_corrections_is_a_question(project, neurotrialner):
    original = neurotrialner / "paper-split" / "bvi.jsonl"
    project.import_files(original)
    records = [json.loads(line) for line in original.read_text("utf-8").splitlines()]
    corrected = [{**record, "label": []} for record in records[:5]]
    question = asked({"bvi (1).jsonl": lines(*corrected, *records[5:])}, project.path)
    assert question.text == "Is “bvi (1)” the coder “bvi”?"


def test_leaving_out_a_practice_round_hides_no_later_round(project):
    for name, number in (("practice", 0), ("3", 1)):
        imported(project, {f"{c}.jsonl": work([number], round=name) for c in ("ana", "ben")})
    project.select(without={"round": "practice"})
    imported(project, {f"{c}.jsonl": work([2], round="4") for c in ("ana", "ben")})
    assert project.select().endswith("round is not practice. It leaves 2 of 3 documents.")
    assert project.agreement().documents[0] == 2


def test_a_backup_is_not_taken_for_annotations(project, tmp_path):
    with pytest.raises(SourceError, match=r"a backup of one.*doubleread restore"):
        project.import_files(project.backup(tmp_path))


def test_a_plan_is_refused_once_its_project_is_another_or_gone(project, tmp_path):
    imported(project, {"ana.jsonl": work([0])})
    plan = planned({"ben.jsonl": work([0], [1])}, project.path)
    Project.restore(project.backup(tmp_path), project.path, replace=True)
    for change in (project.check, project.remove):
        change()
        with pytest.raises(DoublereadError, match="in the meantime"):
            importer.apply_import(project.path, plan)
    assert not project.path.exists()
