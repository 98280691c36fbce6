"""An import stores all that it is given, whatever is merged or left out at the time."""

import json
import sqlite3
from contextlib import closing

import pytest

from doubleread import Project
from doubleread.store import file_access

TEXT = "aspirin and warfarin"
ASPIRIN, WARFARIN = [0, 7], [12, 20]
BOTH = [[*ASPIRIN, "Drug"], [*WARFARIN, "DRUG"]]


def spans_of(project, layer):
    out = project.path.with_name("layer.jsonl")
    project.export(out, layer=layer, format="jsonl")
    return {row["id"]: row["label"] for row in map(json.loads, out.read_text().splitlines())}


def stored_concepts(project, document):
    query = """SELECT concept.key FROM reading, json_each(reading.spans) AS span
        JOIN document ON document.pk = document JOIN concept ON concept.pk = span.value ->> 0
        WHERE document.id = ? AND superseded_by IS NULL ORDER BY span.key"""
    with closing(sqlite3.connect(project.path)) as db:
        return [key for (key,) in db.execute(query, [document])]


@pytest.fixture
def week_2(project, jsonl):
    project.import_files(jsonl("ana", {"d1": (TEXT, BOTH)}))
    return jsonl("week 2/ana", {"d1": (TEXT, BOTH), "d2": (f"{TEXT}.", BOTH)})


@pytest.mark.parametrize("name", ["Drug", "Renamed"])
def test_a_concept_that_is_left_out_is_stored_and_comes_back(project, week_2, name):
    project.rename_concept("Drug", name)
    project.rename_concept(name, None)
    table = project.import_files(week_2)
    assert table[["new", "changed", "unchanged", "left_out"]].values.tolist() == [[1, 0, 1, 0]]
    assert "stored, and count once it is brought back" in table.attrs["notices"][0]
    assert spans_of(project, "ana")["d2"] == [[*WARFARIN, "DRUG"]]
    assert (project.info().spans[0], project.check()) == (2, [])
    assert list(project.import_files(week_2).unchanged) == [2]
    project.rename_concept(name, name)
    assert spans_of(project, "ana")["d2"] == [[*ASPIRIN, name], [*WARFARIN, "DRUG"]]


def test_a_coder_who_is_left_out_is_stored_and_comes_back(project, week_2, jsonl):
    project.import_files(jsonl("ben", {"d1": (TEXT, [[*ASPIRIN, "SIGN"]])}))
    project.rename_layer("ana", None)
    table = project.import_files(week_2)
    assert table[["new", "changed", "unchanged"]].values.tolist() == [[1, 0, 1]]
    assert "“ana” is left out in this project" in table.attrs["notices"][0]
    assert (list(project.info().layer), project.info().attrs["concepts"]) == (["ben"], ["SIGN"])
    assert (list(project.import_files(week_2).unchanged), project.check()) == ([2], [])
    project.rename_layer("ana", "ana")
    assert spans_of(project, "ana") == {"d1": BOTH, "d2": BOTH}
    assert project.check() == []


def test_a_merged_concept_is_stored_as_itself(project, week_2):
    project.rename_concept("Drug", "Medicine")
    project.rename_concept("Medicine", "DRUG", merge=True)
    assert list(project.import_files(week_2).changed) == [0]
    assert stored_concepts(project, "d2") == ["Drug", "DRUG"]
    assert spans_of(project, "ana")["d2"] == [[*ASPIRIN, "DRUG"], [*WARFARIN, "DRUG"]]
    assert (project.info().attrs["concepts"], project.check()) == (["DRUG"], [])


def test_spans_that_a_merge_makes_identical_are_no_change(project, jsonl):
    file = jsonl("ana", {"d1": (TEXT, [[*ASPIRIN, "Drug"], [*ASPIRIN, "DRUG"]])})
    project.import_files(file)
    project.rename_concept("Drug", "DRUG", merge=True)
    assert list(project.import_files(file).unchanged) == [1]
    project.rename_concept("DRUG", "Drug")  # the merged one gives up its name
    assert list(project.import_files(file).unchanged) == [1]
    assert project.info().attrs["concepts"] == ["Drug"]


def test_files_that_follow_a_merge_are_not_taken_for_another_pass(project, jsonl):
    def marked(concept):
        return {f"d{i}": (f"{TEXT} {i}", [[*ASPIRIN, concept]]) for i in range(12)}

    project.import_files(jsonl("ana", marked("Drug")), jsonl("ben", marked("DRUG")))
    project.rename_concept("Drug", "DRUG", merge=True)
    assert list(project.import_files(jsonl("ana", marked("DRUG"))).changed) == [12]


def test_what_the_import_is_told_to_drop_is_not_stored(project, week_2):
    project.rename_concept("Drug", None)
    project.import_files(week_2, rename_concepts={"Drug": None})
    assert stored_concepts(project, "d2") == ["DRUG"]


def test_the_first_format_stops_dropping_what_was_left_out(tmp_path, jsonl):
    path = tmp_path / "old.doubleread"
    with closing(sqlite3.connect(path)) as db, db:
        file_access.migrate(db, 0, 1)
        db.execute("INSERT INTO concept (key, name, left_out) VALUES ('Drug', 'Drug', 1)")
        names = json.dumps({"Drug": None, "DRUG": None, "drug": "Drug"})
        db.execute("INSERT INTO setting VALUES ('concept names', ?)", [names])
    project = Project(path)
    project.import_files(jsonl("ana", {"d1": (TEXT, [*BOTH, [8, 11, "drug"]])}))
    assert stored_concepts(project, "d1") == ["Drug", "Drug"]
