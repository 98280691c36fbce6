"""Renaming, merging, leaving out, filtering and undoing, with decisions already made."""

import json

import numpy as np
import pytest

from doubleread import DoublereadError, Project

TEXT = "aspirin, heparin and mild fever"
ASPIRIN, HEPARIN, FEVER, MILD_FEVER = [0, 7], [9, 16], [26, 31], [21, 31]


@pytest.fixture
def files(jsonl):
    """Ana writes "Drug" where Ben writes "DRUG"."""
    ana = [[*ASPIRIN, "Drug"], [*HEPARIN, "Drug"], [*FEVER, "SIGN"]]
    ben = [[*ASPIRIN, "DRUG"], [9, 20, "DRUG"], [*MILD_FEVER, "SIGN"]]
    return [
        jsonl(c, dict.fromkeys(("d1", "d2"), (TEXT, spans)))
        for c, spans in (("ana", ana), ("ben", ben))
    ]


@pytest.fixture
def reviewed(project, files):
    """In d1, aspirin is dropped and the rest is as Ana has it. d2 is open."""
    project.import_files(*files)
    aspirin, heparin, fever = project.disputes().id[:3]
    project.review.decide(aspirin, reviewer="Kim", spans=[])
    project.review.decide([heparin, fever], take="ana", reviewer="Kim")
    return project


def result(project):
    out = project.path.with_name("result.jsonl")
    project.export(out, layer="adjudicated", format="jsonl")
    return {r["id"]: r["label"] for r in map(json.loads, out.read_text().splitlines())}


def test_renaming_keeps_ids_and_decisions_and_later_imports_follow(reviewed, files):
    ids = list(reviewed.disputes().id)
    reviewed.rename_concept("SIGN", "Symptom")
    reviewed.rename_layer("ana", "Anna")
    assert list(reviewed.disputes().id) == ids
    assert result(reviewed) == {"d1": [[*HEPARIN, "Drug"], [*FEVER, "Symptom"]]}
    again = reviewed.import_files(*files)
    assert (list(again.layer), list(again.unchanged)) == (["Anna", "ben"], [2, 2])
    reviewed.rename_concept("Symptom", "SIGN")
    assert list(reviewed.import_files(*files).unchanged) == [2, 2]


def test_merging_concepts_redraws_disputes_and_carries_their_decisions(reviewed, files, tmp_path):
    with pytest.raises(DoublereadError, match="already a concept"):
        reviewed.rename_concept("Drug", "DRUG")
    reviewed.rename_concept("Drug", "DRUG", merge=True)
    assert list(reviewed.disputes().kind) == ["boundary"] * 4
    assert list(reviewed.disputes().status) == ["settled", "settled", "open", "open"]
    assert result(reviewed) == {"d1": [[*HEPARIN, "DRUG"], [*FEVER, "SIGN"]]}, (
        "aspirin stays dropped"
    )
    assert list(reviewed.import_files(*files).unchanged) == [2, 2]

    files[0].write_text(files[0].read_text().replace("Drug", "DRUG"))
    clean = Project.create(tmp_path / "clean.doubleread")
    clean.import_files(*files)
    assert reviewed.agreement().equals(clean.agreement())


def test_a_concept_left_out_can_come_back_with_its_decisions(reviewed, files):
    whole, before = result(reviewed), reviewed.agreement()
    reviewed.rename_concept("DRUG", None)
    assert reviewed.info().attrs["concepts"] == ["Drug", "SIGN"]
    assert result(reviewed) == whole
    assert list(reviewed.import_files(*files).unchanged) == [2, 2]
    reviewed.rename_concept("DRUG", "DRUG")
    assert result(reviewed) == whole
    assert reviewed.agreement().equals(before)


def test_merging_coders_and_leaving_one_out(reviewed, jsonl):
    whole = result(reviewed)
    later = jsonl("ana-2", {"d2": (TEXT, []), "d3": (TEXT, [[*FEVER, "NEW"]])})
    reviewed.import_files(later)
    reviewed.rename_layer("ana-2", None)
    assert "NEW" not in reviewed.info().attrs["concepts"]
    reviewed.rename_layer("ana-2", "ana-2")
    reviewed.rename_layer("ana-2", "ana", merge=True)
    layers = reviewed.info().set_index("layer")
    assert list(layers.index) == ["adjudicated", "ana", "ben"]
    assert (layers.documents["ana"], layers.spans["ana"]) == (3, 4)
    assert result(reviewed) == whole
    assert list(reviewed.import_files(later).unchanged) == [2]


def test_undoing_an_import_brings_everything_back(reviewed, jsonl):
    whole, layers = result(reviewed), reviewed.info()
    ana = jsonl("week 2/ana", {"d1": (TEXT, []), "d9": ("new", [[0, 3, "NEW"]])})
    reviewed.import_files(ana, jsonl("cy", {"d1": (TEXT, [])}), rename_concepts={"NEW": "Other"})
    assert result(reviewed) == {}
    assert reviewed.undo_import() == 0
    assert result(reviewed) == whole
    assert reviewed.info().equals(layers)
    assert reviewed.info().attrs == layers.attrs
    assert list(reviewed.imports().undone.notna()) == [True, False]
    reviewed.import_files(jsonl("cy", {"d9": ("another text", [[0, 7, "NEW"]])}))
    assert "NEW" in reviewed.info().attrs["concepts"], "its mapping was undone with it"


def test_decisions_survive_undoing_and_repeating_their_import(reviewed, files):
    whole = result(reviewed)
    assert reviewed.undo_import() == 3
    assert len(reviewed.review.history()) == 3
    assert reviewed.info().empty
    reviewed.import_files(*files)
    assert result(reviewed) == whole
    assert reviewed.review.history().in_force.all()


def test_one_filter_holds_for_figures_review_and_export(project, jsonl, cli):
    for batch, ben in (("practice", []), ("main", [[*FEVER, "SIGN"]])):
        documents = [f"{batch}{i}" for i in range(6)]
        coders = (("ana", [[*FEVER, "SIGN"]]), ("ben", ben))
        sources = (jsonl(c, {d: (f"{TEXT} {d}", spans) for d in documents}) for c, spans in coders)
        project.import_files(*sources, batch=batch)
    assert project.agreement().f1[0] == 2 / 3
    run = project.sweep(lambdas=[0], refits=0, part_of_speech="none").attrs["run"]

    said = project.select({"batch": "main"}, exclude="main0")
    assert said == "Document filter: batch is main; 1 excluded. It leaves 5 of 12 documents."
    figures = cli("agreement", project.path, "--json")
    assert (figures["f1"], figures["documents"], figures["notices"]) == (1, 5, [said])
    assert figures["single_coded"] == {"ana": 0, "ben": 0}
    assert project.disputes().empty
    assert sorted(result(project)) == [f"main{i}" for i in range(1, 6)]
    assert project.runs.list().set_index("run").outdated[run]
    assert said in project.sweep(lambdas=[0], refits=0, part_of_speech="none").attrs["notices"]

    late = (jsonl(c, {"late": (TEXT, [])}) for c in ("ana", "ben"))
    project.import_files(*late, batch="late", widen_filter=False)
    assert project.agreement().documents[0] == 5
    cli("select", project.path, "--any-field", "--include", "main0")
    assert (project.agreement().documents[0], project.agreement().attrs["notices"]) == (13, [])
    with pytest.raises(DoublereadError, match="There are: late, main, practice"):
        project.select({"batch": "mian"})


@pytest.fixture
def widened(project, jsonl):
    """The coders differ in the first batch only. The second import widened the filter to it."""
    for batch, ben in (("first", []), ("second", [[*FEVER, "SIGN"]])):
        coders = (("ana", [[*FEVER, "SIGN"]]), ("ben", ben))
        sources = (jsonl(c, {batch: (f"{TEXT} {batch}", spans)}) for c, spans in coders)
        project.import_files(*sources, batch=batch, widen_filter=True)
        if batch == "first":
            project.select({"batch": "first"})
    return project


@pytest.mark.parametrize(
    ("meanwhile", "left"),
    [
        ({}, "Document filter: batch is first. It leaves 1 of 1 documents."),
        ({"fields": {}}, ""),
        (
            {"fields": {"batch": "second"}},
            "Document filter: batch is second. It leaves 0 of 1 documents.",
        ),
    ],
)
def test_undoing_an_import_leaves_what_was_done_to_the_filter_since(widened, meanwhile, left):
    widened.select(**meanwhile)
    widened.undo_import()
    assert widened.select() == left


def test_a_number_from_a_table_means_what_a_typed_one_does(widened, tmp_path):
    first = widened.imports()["import"].min()
    assert isinstance(first, np.integer)
    assert widened.agreement(as_of=first).loc[0, ["documents", "f1"]].tolist() == [1, 0]
    said = widened.export(tmp_path / "sets", layer="ana", format="huggingface", seed=first)
    assert any("with the seed 1:" in notice for notice in said)


def test_the_commands(reviewed, cli):
    cli("rename", reviewed.path, "--concept", "Drug", "--to", "DRUG", "--merge")
    assert reviewed.info().attrs["concepts"] == ["DRUG", "SIGN"]
    (undone,) = cli("imports", reviewed.path, "--undo", "--json")
    assert undone["undone"]


def test_nobody_takes_the_place_of_a_chosen_coder_who_is_left_out(reviewed, jsonl):
    reviewed.review.choose_coders(["ana", "ben"])
    whole = result(reviewed)
    reviewed.import_files(jsonl("cy", {"d1": (TEXT, [])}))
    reviewed.rename_layer("ben", None)
    with pytest.raises(DoublereadError, match="Bring them back"):
        reviewed.disputes()
    assert list(reviewed.info().layer) == ["ana", "cy"]
    reviewed.rename_layer("ben", "ben")
    assert result(reviewed) == whole


def test_what_was_decided_while_a_concept_was_out_stands_on_its_return(reviewed):
    reviewed.rename_concept("DRUG", None)
    reviewed.review.decide(reviewed.disputes().id[1], reviewer="Kim", spans=[])
    reviewed.rename_concept("DRUG", "DRUG")
    assert result(reviewed) == {"d1": [[*FEVER, "SIGN"]]}


def test_merging_keeps_a_span_that_was_kept_under_either_name(project, jsonl):
    ana = jsonl("ana", {"d": (TEXT, [[*FEVER, "X"], [*FEVER, "Y"]])})
    project.import_files(ana, jsonl("ben", {"d": (TEXT, [])}))
    as_x, as_y = project.disputes().id
    project.review.decide(as_x, take="ana", reviewer="Kim")
    project.review.decide(as_y, reviewer="Kim", spans=[])
    project.rename_concept("X", "Y", merge=True)
    assert result(project) == {"d": [[*FEVER, "Y"]]}


def test_an_undo_follows_its_decisions_through_a_merge(reviewed):
    reviewed.rename_concept("Drug", "DRUG", merge=True)
    assert reviewed.review.undo(reviewer="Kim") == 2
    assert set(reviewed.disputes().status) == {"open"}


def test_an_undone_import_frees_its_ids_and_names(reviewed, jsonl):
    reviewed.import_files(*(jsonl(coder, {"d9": ("wrong", [])}) for coder in ("ana", "ben", "cy")))
    assert "d9" in result(reviewed)
    reviewed.rename_layer("cy", None)
    reviewed.undo_import()
    assert list(reviewed.import_files(jsonl("cy", {"d9": ("right", [[0, 5, "SIGN"]])})).new) == [1]


@pytest.mark.parametrize("meanwhile", ["left out", "wrong import"])
def test_a_removed_span_stays_removed_whatever_comes_between(project, jsonl, meanwhile):
    both = {"d": (TEXT, [[*ASPIRIN, "Drug"], [*HEPARIN, "DRUG"]])}
    project.import_files(jsonl("ana", both), jsonl("ben", both))
    project.review.remove_span("d", (*ASPIRIN, "Drug"), reviewer="Kim")
    if meanwhile == "left out":
        project.rename_layer("ben", None)
        project.rename_concept("Drug", "DRUG", merge=True)
        project.rename_layer("ben", "ben")
    else:
        project.import_files(jsonl("ben", {"d": (TEXT, [[*FEVER, "Drug"]])}))
        project.rename_concept("Drug", "DRUG", merge=True)
        project.undo_import()
    assert result(project) == {"d": [[*HEPARIN, "DRUG"]]}


def test_undoing_an_overruling_after_a_merge_brings_back_the_first_answer(reviewed):
    whole = result(reviewed)["d1"]
    reviewed.review.decide(reviewed.disputes().id[1], take="ben", reviewer="Lee", overrule=True)
    reviewed.rename_concept("DRUG", "Drug", merge=True)
    assert result(reviewed)["d1"] != whole
    reviewed.review.undo(reviewer="Lee")
    assert result(reviewed)["d1"] == whole


def test_merging_does_not_drop_an_agreed_span_with_its_rejected_twin(project, jsonl):
    ana = jsonl("ana", {"d": (TEXT, [[*FEVER, "X"], [*FEVER, "Y"]])})
    project.import_files(ana, jsonl("ben", {"d": (TEXT, [[*FEVER, "Y"]])}))
    project.review.decide(project.disputes().id[0], reviewer="Kim", spans=[])
    project.rename_concept("X", "Y", merge=True)
    assert result(project) == {"d": [[*FEVER, "Y"]]}
    project.review.remove_span("d", (*FEVER, "Y"), reviewer="Kim")
    assert result(project) == {"d": []}


def test_decisions_hold_when_a_coder_takes_up_the_merged_name(reviewed, files):
    reviewed.rename_concept("Drug", "DRUG", merge=True)
    whole = result(reviewed)
    files[0].write_text(files[0].read_text().replace("Drug", "DRUG"))
    assert reviewed.import_files(files[0]).attrs["reopened"] == 0
    assert result(reviewed) == whole


def test_merging_two_parties_to_a_dispute_keeps_its_decision(project, jsonl):
    coders = {"ana": FEVER, "ben": MILD_FEVER, "ana 2": [17, 31]}
    for coder, extent in coders.items():
        project.import_files(jsonl(coder, {"d": (TEXT, [[*extent, "SIGN"]])}), new_coders=[coder])
    project.review.decide(project.disputes().id[0], take="ana", reviewer="Kim")
    project.rename_layer("ana 2", "ana", merge=True)
    assert result(project) == {"d": [[*FEVER, "SIGN"]]}
