import json
import re

import pytest

from doubleread import DoublereadError
from doubleread.formats.registry import writable_formats
from doubleread.workflows.labelling import judgements, widget_data
from doubleread.workflows.labelling.widget_data import Desk
from doubleread.workflows.project import exports
from doubleread.workflows.review import outbox
from doubleread.workflows.review import queue as review_queue
from doubleread.workflows.review.history import every_decision
from doubleread.workflows.review.queue import Part
from doubleread.workflows.review.widget_data import Sitting, serve

PAIR = ["Kim", "Lee"]
NEGATIVE = [["label", "negative"]]
FEVER, COUGH, ASPIRIN = ("fever", "SIGN"), ("cough", "SIGN"), ("aspirin", "DRUG")
MILD = ("Mild fever", "SIGN")


def find(labelling, words, document="d1"):
    table = labelling.candidates()
    return table[(table.words == words) & (table.document == document)].iloc[0]


def differ(labelling, words="cough", document="d1", coders=PAIR):
    """The first says negative and the second positive. Returns the dispute."""
    candidate = find(labelling, words, document).candidate
    labelling.label(candidate, "negative", coder=coders[0])
    labelling.label(candidate, "positive", time="during", coder=coders[1])
    return find(labelling, words, document).dispute


def event(token, candidate, answer=NEGATIVE, kind="label"):
    return {"kind": kind, "token": token, "candidate": int(candidate), "answer": answer}


@pytest.fixture
def assigned(labelling):
    assert labelling.assign(PAIR, share="odd", highlights="ana") == 1
    return labelling


def test_the_outcome_is_highlights_agreed_labels_and_settled_differences(
    project, assigned, exported
):
    assigned.label(find(assigned, "aspirin").candidate, "invalid", coder="Kim")
    for coder in ("kim", "LEE"):
        assigned.label(find(assigned, "fever").candidate, "positive", time="before", coder=coder)
    dispute = differ(assigned)
    assert list(assigned.candidates().status[:4]) == ["highlight", "open", "waiting", "agreed"]
    so_far = {MILD: ["positive"], FEVER: ["positive", "before DCT"]}
    assert exported() == {"d1": so_far, "d3": {MILD: ["positive"]}}
    assert "Not yet labelled by both: 4. Differences not yet settled: 1." in exported.notices[1]
    assert "Partly labelled (1 of 6" in json.dumps(exported.records[0])

    project.review.flag(dispute, reviewer="Kim")
    assert exported()["d1"] == so_far
    project.review.decide(dispute, reviewer="Max", take="Kim")
    assert exported()["d1"] == so_far | {COUGH: ["negative"]}
    project.review.undo(reviewer="Max")
    assert exported()["d1"] == so_far


def test_two_reviewers_who_differ_go_to_the_tie_break(project, assigned, exported):
    dispute = differ(assigned)
    project.review.decide(dispute, reviewer="Kim", take="Kim")
    with pytest.raises(DoublereadError, match="tie-break"):
        project.review.decide(dispute, reviewer="Lee", take="Lee")
    assert review_queue.tally(project.path, Part(assignment=1)).tie_break == 1
    assert COUGH not in exported()["d1"]
    with pytest.raises(DoublereadError, match="third person"):
        project.review.decide(dispute, reviewer="Lee", take="Lee")
    with pytest.raises(DoublereadError, match="exactly one"):
        project.review.decide(dispute, reviewer="Max", take=PAIR)
    project.review.decide(dispute, reviewer="Max", take="Lee")
    assert exported()["d1"][COUGH] == ["positive", "during DCT"]


@pytest.mark.parametrize("coders_first", [True, False])
def test_the_review_of_the_imported_coders_is_left_alone(project, assigned, exported, coders_first):
    disputes = project.disputes()

    def review_coders():
        project.review.decide(disputes.id, reviewer="Max", take="ben")
        project.review.add_span("d1", (22, 26, "SIGN"), reviewer="Max")
        project.review.add_span("d1", (0, 10, "SIGN"), reviewer="Max")

    def review_labels():
        project.review.decide(differ(assigned), reviewer="Max", take="Kim")
        served = serve(project.path, Sitting("Max", Part("all", assignment=1)))
        (mark,) = (m for m in served["documents"]["d1"]["marks"] if m["state"] == "agreed")
        answers = [{"document": "d1", "place": mark["place"], "result": [], "seen": None}]
        removal = {"kind": "remove", "token": "t", "answers": answers}
        assert outbox.receive(project.path, "Max", [removal], 1) == {"t": ""}

    for step in (review_coders, review_labels)[:: 1 if coders_first else -1]:
        step()
        assert ("adjudicated" in set(project.info().layer)) == (
            coders_first or step is review_coders
        )
    assert set(exported("adjudicated")["d1"]) == {MILD, FEVER, ASPIRIN, ("Took", "SIGN")}
    assert exported()["d1"] == {COUGH: ["negative"]}
    assert list(project.disputes().id) == list(disputes.id)
    assert project.review.progress()["coders"] == ["ana", "ben"]
    assert set(project.info().layer) == {"ana", "ben", "adjudicated", "labelled"}
    assert project.review.history().in_force.all()
    assert len(every_decision(project.path, ["ana", "ben"])) == 6


def test_pairs_share_a_project_by_document_and_concept(project, labelling, exported):
    others = ["Max", "Noa"]
    labelling.assign(PAIR, concepts="DRUG")
    labelling.assign(PAIR, share="odd")
    labelling.assign(others, share="even")
    with pytest.raises(DoublereadError, match="already assigned"):
        labelling.assign(others, documents=["d1"])
    assert labelling.progress().candidates.tolist() == [4, 6, 6]
    drug, sign = differ(labelling, "aspirin", "d2"), differ(labelling, "cough", "d2", others)
    with pytest.raises(DoublereadError, match="not a coder"):
        labelling.label(find(labelling, "fever", "d2").candidate, "invalid", coder="Kim")
    # One reviewer's hold on a document keeps nobody from it in another review.
    for reviewer, number, dispute in (("Kim", 1, drug), ("Max", 3, sign)):
        served = serve(project.path, Sitting(reviewer, Part(assignment=number)))
        assert [item["id"] for item in served["items"]] == [dispute]
        assert not any(name in json.dumps(served["items"]) for name in PAIR + others)
        project.review.decide(dispute, reviewer=reviewer, take=reviewer)
    assert exported() == {"d2": {ASPIRIN: ["negative"], COUGH: ["negative"]}}


def test_bare_notes_need_no_coder_and_no_highlights(project, tmp_path, exported):
    (tmp_path / "notes").mkdir()
    for name, text in (("first", "On aspirin."), ("second", "Well."), ("third", "Well too.")):
        (tmp_path / "notes" / f"{name}.txt").write_text(text)
    project.import_files(tmp_path / "notes")
    project.labelling.add_lexicons()
    project.labelling.assign(PAIR, share="odd")
    project.review.decide(differ(project.labelling, "aspirin", "first"), reviewer="Max", take="Lee")
    aspirin = {("aspirin", "MEDICATION"): ["positive", "during DCT", "aspirin"]}
    assert exported() == {"first": aspirin, "third": {}}
    assert project.labelling.changes().empty


def test_a_settled_measurement_keeps_its_name_and_value_apart(project, jsonl, exported):
    project.import_files(jsonl("ana", {"d1": ("BP150/95 today.", [])}))
    project.labelling.add_lexicons()
    project.labelling.assign(PAIR)
    project.review.decide(differ(project.labelling, "BP … 150/95"), reviewer="Max", take="Lee")
    assert list(exported()["d1"]) == [("BP … 150/95", "HYPERTENSION high bp")]


def test_a_coder_is_sent_the_same_whatever_the_other_has_said(project, assigned):
    def sent():
        desk = Desk("Kim", 1, "SIGN")
        progress = widget_data.own_progress(project.path, 1, "Kim")
        return widget_data.serve(project.path, desk, whole=2), progress

    assigned.label(find(assigned, "cough").candidate, "negative", coder="Kim")
    before = sent()
    assigned.label(
        assigned.candidates().query("status == 'waiting'").candidate, "invalid", coder="Lee"
    )
    assert sent() == before
    assert len(before[0]["items"]) == 3
    assert "Lee" not in json.dumps(before)


def test_an_event_counts_once_and_undo_appends(project, assigned):
    cough, fever = (find(assigned, words).candidate for words in ("cough", "fever"))
    queue = lambda: [  # noqa: E731
        item["id"] for item in widget_data.serve(project.path, Desk("Kim", 1, "SIGN"))["items"]
    ]
    start = queue()
    events = [event("a", cough), event("b", fever, [], "skip")]
    for _ in range(2):
        assert judgements.receive(project.path, 1, "Kim", events) == {"a": "", "b": ""}
    assert queue() == [*start[2:], fever]
    other_window = judgements.receive(
        project.path, 1, "Kim", [event("c", cough, [["label", "invalid"]])]
    )
    assert "another window" in other_window["c"]
    assert (
        "Not saved"
        in judgements.receive(
            project.path, 1, "Lee", [{"kind": "undo", "token": "x", "undoes": "c"}]
        )["x"]
    )
    assert assigned.undo(1, coder="Kim") == cough
    assert find(assigned, "cough").answer_a == "negative"
    for _ in range(2):
        assigned.undo(1, coder="Kim")
    assert queue() == start
    assert list(assigned.history().action) == ["undo"] * 3 + ["label", "skip", "label"]


@pytest.mark.parametrize(
    "bad",
    [
        {"answer": [["label", "positive"]]},
        {"answer": [["label", "maybe"]]},
        {"answer": [["label", "negative"], ["time", "before DCT"]]},
        {"answer": [["label", "positive"], ["time", "soon"]]},
        {"answer": [["label", "negative"], ["type1", "statin"]]},
        {"answer": 3},
        {"candidate": 999},
        {"candidate": 10**30},
        {"candidate": 1},
        {"kind": "drop"},
    ],
)
def test_a_bad_event_is_refused_and_holds_up_no_other(project, assigned, bad):
    events = [event("a", 2) | bad, event("b", 3)]
    receipts = judgements.receive(project.path, 1, "Kim", events)
    assert receipts["a"].startswith("Not saved.")
    assert list(assigned.history().candidate) == [3]
    assert judgements.receive(project.path, 1, "Kim", [event("a", 2)])["a"] == receipts["a"]


def test_a_judgement_that_was_reviewed_stays(project, assigned):
    project.review.decide(differ(assigned), reviewer="Max", take="Kim")
    with pytest.raises(DoublereadError, match="decided in Review"):
        assigned.undo(1, coder="Lee")
    with pytest.raises(DoublereadError, match="decided in Review"):
        assigned.label(find(assigned, "cough").candidate, "negative", coder="Lee")


def test_labelling_many_is_refused_whole_if_a_review_decided_one(project, assigned):
    assigned.assign(["Max", "Lee"], share="even")
    project.review.decide(
        differ(assigned, document="d2", coders=["Max", "Lee"]), reviewer="Kim", take="Max"
    )
    coughs = [find(assigned, "cough", document).candidate for document in ("d1", "d2", "d4")]
    with pytest.raises(DoublereadError, match="decided in Review"):
        assigned.label(coughs, "invalid", coder="Lee")
    assert len(assigned.history()) == 2
    assigned.label(coughs[::2], "invalid", coder="Lee")
    assert len(assigned.history()) == 4


def test_a_dropped_highlight_goes_to_the_coders(assigned, exported):
    highlight = find(assigned, "Mild fever").candidate
    assigned.drop_highlights(highlight, reviewer="Max")
    assert "d1" not in exported()
    assigned.update(1)
    for coder in PAIR:
        assigned.label(highlight, "invalid", coder=coder)
    assert exported()["d1"] == {MILD: ["invalid"]}
    assigned.drop_highlights(highlight, reviewer="Max", restore=True)
    assert exported()["d1"] == {MILD: ["positive"]}


def test_editing_a_lexicon_loses_no_judgement(project, assigned, exported, lexicon_file):
    project.review.decide(differ(assigned), reviewer="Max", take="Kim")
    assigned.label(find(assigned, "fever").candidate, "invalid", coder="Kim")
    assigned.add_lexicons(lexicon_file("concept,term\nSIGN,no cough\nSIGN,took\nSIGN,mild fever\n"))
    assigned.remove_lexicon("DRUG")
    assert assigned.update(1) == {"added": 3, "withdrawn": 4}
    assert assigned.update(1) == {"added": 0, "withdrawn": 0}
    assert assigned.candidates().groupby("document").words.agg(list).to_dict() == {
        "d1": ["Mild fever", "cough", "Took", "fever"],
        "d3": ["Mild fever", "no cough", "Took"],
    }
    assert exported()["d1"][COUGH] == ["negative"]
    assert find(assigned, "fever").answer_a == "invalid"


def test_only_an_untouched_assignment_can_be_removed(project, assigned, exported):
    assigned.unassign(assigned.assign(PAIR, share="even", highlights="ben"))
    assert set(exported()) == {"d1", "d3"}
    differ(assigned)
    with pytest.raises(DoublereadError, match="ever deleted"):
        assigned.unassign(1)


def test_a_smoker_is_given_a_status_that_the_lexicon_does_not_suggest(
    project, labelling, jsonl, exported
):
    project.import_files(jsonl("notes", {"n": ("An ex-smoker.", [])}), batch="late")
    labelling.add_lexicons()
    labelling.assign(PAIR, concepts="SMOKER", fields={"batch": "late"})
    (item,) = widget_data.serve(project.path, Desk("Kim", 1, "SMOKER"))["items"]
    assert not item["attributes"]
    with pytest.raises(DoublereadError, match="without a time"):
        labelling.label(item["id"], "positive", time="before", coder="Kim")
    for coder in PAIR:
        labelling.label(item["id"], "positive", status="ever", coder=coder)
    assert exported() == {"n": {("ex-smoker", "SMOKER"): ["positive", "ever"]}}


def test_labelling_adds_no_concept_to_the_coders_agreement(project, labelling, lexicon_file):
    before = project.agreement()
    labelling.add_lexicons(lexicon_file("concept,term\nVERB,took\n"))
    labelling.assign(PAIR, highlights="ben")
    differ(labelling, "Took")
    assert project.agreement().equals(before)
    project.rename_concept("VERB", "Verb")
    assert project.agreement().equals(before)


@pytest.mark.parametrize("name", writable_formats())
def test_no_export_passes_a_rejected_candidate_off_as_positive(project, assigned, name):
    def written():
        return b"".join(exports.export(project.path, "labelled", name).files.values())

    before = written()
    for coder in PAIR:
        assigned.label(find(assigned, "aspirin").candidate, "invalid", coder=coder)
    assert b"DRUG" not in before
    assert b"DRUG" not in written() or re.search(rb"\binvalid\b", written())


class TestUpkeep:
    @pytest.fixture(autouse=True)
    def _settled(self, project, assigned):
        project.review.decide(differ(assigned), reviewer="Max", take="Kim")
        project.review.decide(differ(assigned, "aspirin"), reviewer="Max", take="Lee")

    def test_renaming(self, project, assigned, exported, lexicon_file):
        project.rename_concept("SIGN", "Symptom")
        project.rename_layer("ana", "Anna")
        project.rename_layer("labelled", "fine")
        assert exported("fine")["d1"]["cough", "Symptom"] == ["negative"]
        assert assigned.add_lexicons(lexicon_file()) == []
        assert assigned.update(1) == {"added": 0, "withdrawn": 0}
        assert list(assigned.changes().concept) == ["DRUG", "Symptom"]

    def test_merging(self, project, assigned, exported):
        project.rename_concept("DRUG", "SIGN", merge=True)
        project.rename_layer("ana", "ben", merge=True)
        assert exported()["d1"]["aspirin", "SIGN"] == ["positive", "during DCT"]
        assert exported()["d1"][COUGH] == ["negative"]
        assert set(assigned.term_precision("ben").term) == {"fever", "cough", "aspirin"}
        assert assigned.agreement().compared[0] == 2

    def test_merging_two_candidates_at_one_place(self, project, assigned, exported, lexicon_file):
        assigned.add_lexicons(lexicon_file("concept,term\nDRUG,aspirin\nDRUG,cough\n"))
        assigned.update(1)
        twin = assigned.candidates().query("words == 'cough' and concept == 'DRUG'").candidate.min()
        assigned.label(twin, "invalid", coder="Kim")
        assigned.label(twin, "negative", coder="Lee")
        dispute = assigned.candidates().set_index("candidate").dispute[twin]
        project.review.decide(dispute, reviewer="Max", take="Kim")
        project.rename_concept("SIGN", "DRUG", merge=True)
        assert exported()["d1"]["cough", "DRUG"] == ["negative"]

    def test_leaving_out_and_bringing_back(self, project, assigned, exported):
        whole = exported()
        project.rename_concept("SIGN", None)
        project.rename_layer("labelled", None)
        project.rename_layer("ana", None)
        assert set(assigned.candidates().concept) == set(assigned.agreement().concept) == {"DRUG"}
        assert assigned.changes().empty
        project.rename_layer("labelled", "labelled")
        assert exported() == {"d1": {ASPIRIN: ["positive", "during DCT"]}}
        assert assigned.update(1) == {"added": 0, "withdrawn": 0}
        project.rename_concept("SIGN", "SIGN")
        assert exported() == whole

    def test_the_document_filter(self, project, assigned, exported):
        project.select(exclude="d1")
        assert set(exported()) == set(assigned.candidates().document) == {"d3"}
        assert assigned.agreement().compared.sum() == assigned.progress().compared[0] == 0
        assert widget_data.own_progress(project.path, 1, "Kim") == {
            "DRUG": (0, 1),
            "SIGN": (0, 2),
        }
        project.select(include="d1")
        assert COUGH in exported()["d1"]

    def test_undoing_the_import_keeps_what_was_judged(self, project, assigned, exported, cli):
        assigned.snap("ana")
        assigned.snap("ana snapped", name="twice")
        assigned.label(find(assigned, "cough", "d3").candidate, "invalid", coder="Kim")
        assigned.assign(PAIR, share="even", highlights="twice")
        assert len(exported()) == 4
        assert project.undo_import() == 0
        assert (list(project.info().layer), project.info().attrs["documents"]) == (["labelled"], 2)
        assert exported()["d1"][COUGH] == ["negative"]
        assert find(assigned, "cough", "d3").answer_a == "invalid"
        cli("check", project.path)
