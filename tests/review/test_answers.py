"""Answers about whole documents: their disputes, and what of them reaches the gold standard."""

import json

import pytest

from doubleread import DoublereadError
from doubleread.corpus.model import Answer
from doubleread.workflows.project import questions
from doubleread.workflows.review import outbox
from doubleread.workflows.review.queue import Part
from doubleread.workflows.review.widget_data import Sitting, serve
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
        if ": " in str([*(labels for own in coders.values() for labels in own.values())]):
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


def test_a_question_with_one_value_never_gets_two(answered):
    project = answered(ana={"d": ["s: yes"]}, ben={"d": ["s: no"]}, cy={"d": ["s: former"]})
    project.review.decide(project.disputes().id[0], take="cy", reviewer="Kim")
    project.rename_layer("cy", None)
    project.review.decide(project.disputes().id[0], take="ana", reviewer="Kim")
    assert gold(project) == {"d": ["s=yes"]}
    project.rename_layer("cy", "cy")
    assert gold(project) == {"d": ["s=yes"]}


def test_of_two_reviews_that_each_keep_a_value_the_later_holds_or_it_is_asked(answered):
    project = answered(ana={"d": ["s: yes"]}, ben={"d": []})
    project.review.decide(project.disputes().id[0], take="ana", reviewer="Kim")
    answered(cy={"d": ["s: no"]}).review.choose_coders(["ben", "cy"])
    project.review.decide(project.disputes().id[0], take="cy", reviewer="Kim")
    assert gold(project) == {"d": ["s=no"]}
    project.review.choose_coders(None)
    assert (gold(project), project.review.progress()["open"]) == ({}, 1)


def test_two_labels_that_were_both_kept_are_asked_again_as_one_question(answered):
    project = answered(ana={"d": ["T: a"]}, ben={"d": ["T: b"]})
    questions.split_labels(project.path, "")
    project.review.merge("union", reviewer="Kim")
    questions.split_labels(project.path, ": ")
    assert (gold(project), project.review.progress()["open"]) == ({}, 1)
    questions.set_question(project.path, "T", "several")
    assert gold(project) == {"d": ["T=a", "T=b"]}


def test_a_decision_outlasts_joining_labels_that_were_split_without_their_space(answered):
    project = answered(ana={"d": ["T: a"]}, ben={"d": ["T: b"]})
    questions.split_labels(project.path, ":")
    project.review.decide(project.disputes().id[0], take="ben", reviewer="Kim")
    questions.split_labels(project.path, "")
    assert gold(project) == {"d": ["labels=T: b"]}


def test_a_flag_stays_within_reach_when_the_dissenting_coder_is_left_out(answered):
    project = answered(ana={"d": ["s: yes"]}, ben={"d": ["s: yes"]}, cy={"d": ["s: no"]})
    project.review.flag(project.disputes().id[0], reviewer="Kim")
    project.rename_layer("cy", None)
    (item,) = serve(project.path, Sitting("Lee", Part("tie-break")))["items"]
    chosen = {"document": "d", "place": item["id"], "seen": item["seen"]}
    event = {"token": "1", "kind": "take", "answers": [chosen | item["versions"][0]]}
    assert gold(project) == {}
    assert outbox.receive(project.path, "Lee", [event]) == {"1": ""}
    assert gold(project) == {"d": ["s=yes"]}
