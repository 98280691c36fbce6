"""Answers about whole documents: their disputes, and what of them reaches the gold standard."""

import json

import pytest

from doubleread import DoublereadError
from doubleread.corpus.model import Answer
from doubleread.workflows.project import questions
from tests.review.conftest import gold_readings


@pytest.fixture
def answered(project, tmp_path):
    """Imports each coder's {document: labels}, and reads “smoker: yes” as a question."""

    def load(**coders):
        for coder, documents in coders.items():
            records = (
                {"id": name, "text": f"Note {name}.", "label": [], "document_labels": labels}
                for name, labels in documents.items()
            )
            (tmp_path / f"{coder}.jsonl").write_text("\n".join(map(json.dumps, records)))
        project.import_files(*(tmp_path / f"{coder}.jsonl" for coder in coders))
        questions.split_labels(project.path, ": ")
        return project

    return load


def gold(project):
    return {
        name: [f"{answer.question}={answer.value}" for answer in reading.answers]
        for name, reading in gold_readings(project).items()
    }


def test_differing_labels_are_one_dispute_and_the_rest_is_gold(shared, project):
    project.import_files(*sorted((shared / "faults" / "answers" / "labels").iterdir()))
    ((key, kind),) = project.disputes()[["id", "kind"]].values
    assert (kind, gold(project)) == ("answer", {})
    project.review.decide(key, take="ana", reviewer="Kim")
    assert gold(project) == {"n1": ["labels=adult", "labels=urgent"]}
    project.review.decide(key, take=["ana", "ben"], reviewer="Kim")
    assert gold(project) == {"n1": ["labels=adult", "labels=routine", "labels=urgent"]}


def test_several_differing_values_are_asked_one_by_one_and_grouped(answered):
    project = answered(ana={"d1": ["a", "b", "c"], "d2": ["a"]}, ben={"d1": ["c"], "d2": []})
    disputes = project.disputes()
    assert [(d, o["ana"][0]["value"]) for d, o in disputes[["document", "options"]].values] == [
        ("d1", "a"),
        ("d1", "b"),
        ("d2", "a"),
    ]
    assert disputes.group[0] == disputes.group[2] != disputes.group[1]


def test_a_question_with_one_value_takes_one_of_its_values(answered):
    project = answered(
        ana={"d1": ["smoker: yes"], "d2": ["smoker: former"]},
        ben={"d1": ["smoker: no"], "d2": ["smoker: former"]},
    )
    (key,) = project.disputes().id
    for wrong, said in [
        ({"take": ["ana", "ben"]}, "takes one value"),
        ({"spans": [{"question": "smoker", "value": "pipe"}]}, "has no value “pipe”"),
        ({"spans": [{"question": "age", "value": "3"}]}, "about the question “smoker”"),
        ({"spans": [(0, 4, "X")]}, "is about answers"),
    ]:
        with pytest.raises(DoublereadError, match=said):
            project.review.decide(key, reviewer="Kim", **wrong)
    project.review.decide(key, spans=[{"question": "smoker", "value": "former"}], reviewer="Kim")
    assert gold(project)["d1"] == ["smoker=former"]
    with pytest.raises(DoublereadError, match="Kim answered differently"):
        project.review.decide(key, take="ana", reviewer="Lee")
    assert list(gold(project)) == ["d2"]
    project.review.undo(reviewer="Lee")
    assert gold(project)["d1"] == ["smoker=former"]
    assert project.review.history().result.iloc[-1] == "smoker: former"
    assert project.check() == []


@pytest.mark.parametrize(
    ("rule", "coder", "expected"),
    [
        ("majority", None, {"d1": ["smoker=yes"], "d2": ["smoker=no"], "d3": ["labels=a"]}),
        ("prefer", "cy", {"d1": ["smoker=no"], "d3": []}),
        ("union", None, {"d2": ["smoker=no"], "d3": ["labels=a", "labels=b"]}),
        ("intersection", None, {"d2": ["smoker=no"], "d3": []}),
    ],
)
def test_rules_do_not_take_unanswered_for_no(answered, rule, coder, expected):
    project = answered(
        ana={"d1": ["smoker: yes"], "d2": ["smoker: no"], "d3": ["a", "b"]},
        ben={"d1": ["smoker: yes"], "d2": [], "d3": ["a"]},
        cy={"d1": ["smoker: no"], "d2": [], "d3": []},
    )
    project.review.merge(rule, coder=coder, reviewer="Kim")
    assert gold(project) == expected


def test_no_change_to_the_project_changes_an_answer(answered):
    yes, no = {"d1": ["smoker: yes"]}, {"d1": ["smoker: no"]}
    project = answered(ana=yes, ben=yes, cy=no)
    project.review.decide(project.disputes().id[0], take="cy", reviewer="Kim")
    project.rename_layer("cy", None)
    assert gold(project) == {"d1": ["smoker=no"]}
    questions.split_labels(project.path, "")
    assert gold_readings(project)["d1"].answers == (Answer("labels", "smoker: no"),)
    project.rename_layer("cy", "cy")
    questions.split_labels(project.path, ": ")
    assert gold(project) == {"d1": ["smoker=no"]}


def test_a_new_value_reopens_an_answer_and_a_correction_ends_the_dispute(answered, tmp_path):
    project = answered(ana={"d1": ["smoker: yes"]}, ben={"d1": ["smoker: no"]})
    project.review.decide(project.disputes().id[0], take="ana", reviewer="Kim")
    assert gold(answered(cy={"d1": ["smoker: no"]})) == {"d1": ["smoker=yes"]}
    record = {"id": "d1", "text": "Note d1.", "label": [], "document_labels": ["smoker: former"]}
    (tmp_path / "dee.jsonl").write_text(json.dumps(record))
    assert project.import_files(tmp_path / "dee.jsonl").attrs["reopened"] == 1
    assert gold(project) == {}
    project.undo_import()
    assert gold(answered(ana={"d1": ["smoker: no"]})) == {"d1": ["smoker=no"]}
