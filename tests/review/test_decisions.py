import json

import pytest

from doubleread import DoublereadError, Project
from doubleread.workflows.review.history import latest_actions
from doubleread.workflows.review.queue import Part
from tests.review.conftest import TEXT

DRUG, FEVER, MILD_FEVER, COUGH = (
    [0, 7, "DRUG"],
    [17, 22, "SIGN"],
    [12, 22, "SIGN"],
    [31, 36, "SIGN"],
)


def settle(project):
    boundary, alone = project.disputes().id
    project.review.decide(
        boundary, take="ben", reviewer="Kim", comment="keep the grade", cause="slip"
    )
    project.review.decide(alone, reviewer="Kim", spans=[])
    return boundary, alone


def test_only_fully_settled_documents_are_adjudicated(pair, adjudicated, tmp_path):
    boundary, alone = pair.disputes().id
    pair.review.decide(boundary, take="ben", reviewer="Kim")
    assert adjudicated(pair) == {"d2": [DRUG]}
    _, notice = pair.export(tmp_path / "gold.jsonl", layer="adjudicated", format="jsonl")
    assert "1 fully settled documents of the 2" in notice
    assert "favours easy documents" in notice
    assert "1 of 2 documents" in json.loads((tmp_path / "gold.jsonl").read_text())["coverage"]
    assert pair.agreement(["adjudicated", "ana"]).attrs["notices"] == [notice]
    pair.review.flag(alone, reviewer="Kim")
    assert adjudicated(pair) == {"d2": [DRUG]}
    pair.review.decide(alone, take="ana", reviewer="Lee")
    assert adjudicated(pair) == {"d1": [DRUG, MILD_FEVER, COUGH], "d2": [DRUG]}
    assert adjudicated(pair, single_coded=True)["d3"] == [DRUG]


def test_agreed_accepted_and_added_spans_survive_a_restart(pair, adjudicated):
    settle(pair)
    pair.review.add_span("d1", (26, 31, "SIGN"), reviewer="Kim")
    pair.review.remove_span("d2", (0, 7, "DRUG"), reviewer="Kim")
    assert adjudicated(Project(pair.path)) == {"d1": [DRUG, MILD_FEVER, [27, 30, "SIGN"]], "d2": []}
    assert list(pair.info().set_index("layer").spans[["ana", "ben"]]) == [4, 4]


def test_keeping_both_and_a_span_of_ones_own(pair, adjudicated):
    boundary, alone = pair.disputes().id
    own = {"start": 27, "end": 36, "concept": "DRUG", "attributes": {"sure": "no"}}
    pair.review.decide(boundary, take=["ana", "ben"], reviewer="Kim")
    pair.review.decide(alone, spans=[own], reviewer="Kim")
    *plain, last = adjudicated(pair)["d1"]
    assert plain == [DRUG, MILD_FEVER, FEVER]
    assert (last["start"], last["label"], last["attributes"]) == (27, "DRUG", {"sure": "no"})


def test_undo_appends_and_goes_back_step_by_step(pair, adjudicated):
    boundary, _ = settle(pair)
    pair.review.decide(boundary, take="ana", reviewer="Kim")
    assert adjudicated(pair)["d1"] == [DRUG, FEVER]
    assert pair.review.undo(reviewer="Kim") == 1
    assert adjudicated(pair)["d1"] == [DRUG, MILD_FEVER]
    pair.review.undo(reviewer="Kim")
    pair.review.undo(reviewer="Kim")
    assert (list(pair.disputes().status), "d1" in adjudicated(pair)) == (["open", "open"], False)
    with pytest.raises(DoublereadError, match="nothing to undo"):
        pair.review.undo(reviewer="Kim")
    history = pair.review.history()
    assert list(history.action) == ["undo"] * 3 + ["take", "neither", "take"]
    assert list(history.iloc[-1][["reviewer", "comment", "cause"]]) == [
        "Kim",
        "keep the grade",
        "slip",
    ]
    assert not history.in_force.any()


def test_a_second_opinion_is_a_clash_for_a_third_person(pair, adjudicated):
    boundary, _ = settle(pair)
    pair.review.decide(boundary, take="ben", reviewer="Max")  # the same answer is no clash
    with pytest.raises(DoublereadError, match="Max answered differently"):
        pair.review.decide(boundary, take="ana", reviewer="Lee")
    assert (pair.disputes().status[0], "d1" in adjudicated(pair)) == ("clash", False)
    with pytest.raises(DoublereadError, match="third person"):
        pair.review.decide(boundary, take="ana", reviewer="Lee")
    assert pair.review.undo(reviewer="Max") == 0, "an undo takes nothing from a later reviewer"
    pair.review.decide(boundary, take="ana", reviewer="Pat")
    assert adjudicated(pair)["d1"] == [DRUG, FEVER]
    pair.review.decide(boundary, reviewer="Sam", overrule=True, spans=[])
    assert adjudicated(pair)["d1"] == [DRUG]


def test_a_party_to_a_clash_may_concede(pair):
    boundary, _ = settle(pair)
    with pytest.raises(DoublereadError):
        pair.review.decide(boundary, take="ana", reviewer="Lee")
    pair.review.decide(boundary, take="ben", reviewer="Lee")
    assert pair.disputes().status[0] == "settled"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"take": "zoe"}, "no party"),
        ({"spans": [(30, 99, "SIGN")]}, "after the text"),
        ({"spans": [(7, 8, "SIGN")]}, "white space"),
        ({"spans": [(9, 3, "SIGN")]}, "not a span"),
        ({"spans": [(0, 7, "NEW")]}, "no concept “NEW”"),
        ({}, "Give `take` or `spans`"),
        ({"spans": [], "cause": "fatigue"}, "no cause"),
        ({"spans": [], "reviewer": " "}, "reviewer's name"),
    ],
)
def test_a_bad_decision_is_refused_whole(pair, given, message):
    with pytest.raises(DoublereadError, match=message):
        pair.review.decide(pair.disputes().id[0], **{"reviewer": "Kim"} | given)
    assert pair.review.history().empty


def test_a_corrected_export_reopens_only_what_changed(pair, jsonl, adjudicated):
    settle(pair)
    before = pair.agreement().kappa[0]
    corrected = jsonl("ana", {"d1": (TEXT, [DRUG, FEVER, [27, 36, "SIGN"]])})
    preview = pair.import_files(corrected, dry_run=True)
    assert preview.attrs["reopened"] == 1
    assert list(pair.disputes().status) == ["settled", "settled"]
    pair.import_files(corrected)
    assert list(pair.disputes().status) == ["settled", "open"]
    assert list(pair.review.history().in_force) == [False, True]
    assert "d1" not in adjudicated(pair)

    independent, after = pair.agreement(), pair.agreement(after_correction=True)
    assert independent.kappa[0] == before != after.kappa[0]
    assert "versions from before" in independent.attrs["notices"][0]
    assert after.attrs["notices"][0].startswith("After correction")
    assert pair.amounts().tokens_a[0] == pair.amounts(after_correction=True).tokens_a[0] - 1


def test_a_change_to_a_document_not_yet_reviewed_keeps_the_baseline_too(pair, jsonl):
    settle(pair)
    before = pair.agreement().kappa[0]
    pair.import_files(jsonl("ana", {"d2": (TEXT, [])}))
    assert pair.agreement(after_correction=True).kappa[0] < before == pair.agreement().kappa[0]
    assert "changed 1 reading" in pair.agreement().attrs["notices"][0]


def test_the_commands(pair, cli, tmp_path):
    path, who = pair.path, ["--reviewer", "Kim"]
    boundary, alone = (row["id"] for row in cli("disputes", path, "--open", "--json"))
    cli("decide", path, boundary, "--take", "ana", *who)
    assert [row["id"] for row in cli("disputes", path, "--open", "--json")] == [alone]
    assert "no dispute" in cli("decide", path, "abc", "--none", *who, exit_code=2).stderr
    clash = cli("decide", path, boundary, "--none", "--reviewer", "Lee", exit_code=2)
    assert "tie-break" in clash.stderr
    cli("undo", path, "--reviewer", "Lee")
    cli("merge", path, "intersection", *who)
    assert cli("review", path, "--json")["settled_documents"] == 2
    assert len(cli("history", path, "--json")) == 4
    cli("export", path, tmp_path / "gold.jsonl", "--layer", "adjudicated", "--format", "jsonl")
    first = json.loads((tmp_path / "gold.jsonl").read_text().splitlines()[0])
    assert (first["id"], first["text"], first["label"]) == ("d1", TEXT, [DRUG, FEVER])
    assert cli("info", path, "--json")["layers"]["adjudicated"]["spans"] == 3


@pytest.mark.parametrize(
    ("name", "format"), [("a.jsonl", "jsonl"), ("a.csv", "csv"), ("a.zip", "brat")]
)
def test_an_export_loads_again_as_the_same_spans(pair, tmp_path, name, format):
    settle(pair)
    pair.export(tmp_path / name, layer="adjudicated", format=format)
    pair.import_files(tmp_path / name, coder="again")
    assert pair.disputes(["adjudicated", "again"]).empty
    assert pair.agreement(["adjudicated", "again"]).exact_matches[0] == 3


def test_an_export_overwrites_no_project_and_mixes_with_no_old_files(pair, tmp_path):
    with pytest.raises(DoublereadError, match="project's name"):
        pair.export(pair.path, layer="ana", format="jsonl")
    with pytest.raises(DoublereadError, match="new or empty folder"):
        pair.export(tmp_path, layer="ana", format="brat")


def test_agreeing_first_is_no_way_to_overwrite(pair):
    boundary, _ = settle(pair)
    pair.review.decide(boundary, take="ben", reviewer="Lee")
    with pytest.raises(DoublereadError, match="Kim answered differently"):
        pair.review.decide(boundary, reviewer="Lee", spans=[])


def test_the_later_word_on_an_added_span_stands(pair, jsonl, adjudicated):
    pair.review.add_span("d2", COUGH, reviewer="Kim")
    pair.import_files(jsonl("ana", {"d2": (TEXT, [DRUG, COUGH])}))
    pair.review.decide(pair.disputes().id[2], reviewer="Lee", spans=[])
    assert adjudicated(pair)["d2"] == [DRUG]


def test_a_removal_lapses_when_the_agreed_span_changes(pair, jsonl, adjudicated):
    pair.review.remove_span("d2", DRUG, reviewer="Kim")
    given = {"start": 0, "end": 7, "label": "DRUG", "attributes": {"given": "yes"}}
    files = [jsonl(coder, {"d2": (TEXT, [given])}) for coder in ("ana", "ben")]
    assert pair.import_files(*files).attrs["reopened"] == 1
    assert len(adjudicated(pair)["d2"]) == 1
    pair.review.remove_span("d2", DRUG, reviewer="Lee")
    assert adjudicated(pair)["d2"] == []


def test_a_concept_that_was_corrected_away_keeps_its_figures(pair, jsonl):
    pair.import_files(jsonl("ana", {"d2": (TEXT, [DRUG, [31, 36, "ZED"]])}))
    before = pair.agreement()
    pair.review.decide(pair.disputes().id[2], reviewer="Kim", spans=[])
    pair.import_files(jsonl("ana", {"d2": (TEXT, [DRUG])}))
    assert pair.agreement().equals(before)


def test_a_correction_stays_one_after_an_undo_or_under_another_name(pair, jsonl):
    before = pair.agreement().kappa[0]
    pair.review.decide(pair.disputes().id[0], reviewer="Kim", spans=[])
    pair.review.undo(reviewer="Kim")
    pair.import_files(jsonl("ana", {"d1": (TEXT, [DRUG, MILD_FEVER, COUGH])}))
    pair.import_files(jsonl("ben again", {"d1": (TEXT, [DRUG, MILD_FEVER, COUGH])}))
    pair.rename_layer("ben again", "ben", merge=True)
    assert (pair.agreement().kappa[0], pair.agreement(after_correction=True).kappa[0]) == (
        before,
        1,
    )


def test_the_history_obeys_the_filter(pair):
    settle(pair)
    pair.review.remove_span("d2", DRUG, reviewer="Kim")
    for part, kinds in (
        (Part(), ["remove", "neither", "take"]),
        (Part(concepts=("SIGN",)), ["neither", "take"]),
        (Part(kinds=("boundary",)), ["take"]),
        (Part(document="d2"), ["remove"]),
        (Part("tie-break"), []),
    ):
        listed = latest_actions(pair.path, ["ana", "ben"], part, 200)
        assert [past.decision.action.kind for past in listed] == kinds
