"""Labelling beside imports, undo, renames, the filter and other people's work."""

import pytest

from doubleread import DoublereadError
from doubleread.lexicons.matcher import Matcher
from doubleread.workflows.labelling import assignments
from doubleread.workflows.review import outbox, widget_data
from doubleread.workflows.review.queue import Part

PAIR = ["Kim", "Lee"]
TEXT = "Mild fever, no cough. Took aspirin for the fever."
COUGH = [15, 20, "SIGN"]


def agree(labelling, label="positive", words=None, **more):
    waiting = labelling.candidates().query("status == 'waiting'")
    chosen = waiting[waiting.words == words] if words else waiting
    for coder in PAIR:
        labelling.label(chosen.candidate, label, coder=coder, **more)


def mark(text, words, concept, **attributes):
    start = text.index(words)
    return {"start": start, "end": start + len(words), "label": concept, "attributes": attributes}


def table_1(labelling):
    """By concept: original only, both, new only."""
    return {row[0]: row[3:] for row in labelling.changes().values.tolist()}


@pytest.fixture
def while_matching(monkeypatch):
    """Does something once, in the middle of the next search for matches."""

    def arrange(action):
        real, waiting = Matcher.candidates, [action]

        def candidates(self, text):
            if waiting:
                waiting.pop()()
            return real(self, text)

        monkeypatch.setattr(Matcher, "candidates", candidates)

    return arrange


def test_others_can_work_while_matches_are_found(labelling, while_matching):
    labelling.assign(PAIR, share="odd", time=False)
    while_matching(lambda: agree(labelling))
    labelling.assign(PAIR, share="even", time=False)
    assert labelling.progress()[["candidates", "compared"]].values.tolist() == [[8, 8], [8, 0]]


def test_a_candidate_judged_during_an_update_stays(labelling, lexicon_file, while_matching):
    labelling.assign(PAIR, concepts="SIGN", documents="d1", time=False)
    labelling.add_lexicons(lexicon_file("concept,role,term\nSIGN,base,took\n"))
    while_matching(lambda: agree(labelling, "negative", "cough"))
    assert labelling.update(1) == {"added": 1, "withdrawn": 2}
    assert list(labelling.candidates().words) == ["cough", "Took"]


@pytest.mark.parametrize("change", ["assign", "lexicon", "undo", "rename"])
def test_nothing_is_saved_from_a_search_that_was_overtaken(
    project, labelling, lexicon_file, while_matching, change
):
    changes = {
        "assign": lambda: labelling.assign(["Max", "Ned"], share="odd"),
        "lexicon": lambda: labelling.add_lexicons(lexicon_file("concept,role,term\nSIGN,base,no")),
        "undo": project.undo_import,
        "rename": lambda: project.rename_concept("SIGN", "FINDING"),
    }
    while_matching(changes[change])
    with pytest.raises(DoublereadError, match=r"Try again|No document fits"):
        labelling.assign(PAIR)
    assert "Kim" not in list(labelling.progress().coder_a)


def test_the_first_figure_from_the_outcome_is_up_to_date(project, labelling):
    labelling.assign(PAIR, time=False)
    agree(labelling)
    first = project.agreement(["labelled", "ben"]).iloc[0]
    # In each document, both have “fever” and “aspirin”; the outcome has four more t-units.
    assert (first.both, first.only_a, first.only_b) == (4 * 2, 4 * 4, 0)


def test_snapping_under_a_filter_leaves_no_gaps(project, labelling, exported):
    project.select(exclude="d1")
    assert labelling.snap("ana").attrs["notices"][0].startswith("3 spans fit a match")
    project.select(include="d1")
    assert exported("ana snapped")["d1"] == {("Mild fever", "SIGN"): []}


def test_documents_that_the_highlights_lack_are_counted(project, labelling, jsonl):
    labelling.snap("ana")
    project.import_files(jsonl("ana", {"d5": (TEXT, [COUGH])}))
    done = assignments.assign(
        project.path, PAIR, highlights="ana snapped", time=False, dry_run=True
    )
    assert done.notices == ["Documents that “ana snapped” lacks, which get no highlight: 1."]
    assert labelling.progress().empty


def test_a_copy_of_the_outcome_passes_no_negative_off_as_positive(project, labelling, tmp_path):
    labelling.assign(PAIR, documents="d1", time=False)
    agree(labelling, "negative", "cough")
    agree(labelling)
    labelling.snap("labelled")
    project.export(tmp_path / "out.conll", layer="labelled snapped", format="conll")
    rows = [line.split("\t") for line in (tmp_path / "out.conll").read_text("utf-8").splitlines()]
    tags = {row[0]: row[-1] for row in rows}
    assert (tags["cough"], tags["aspirin"]) == ("O", "B-DRUG")


def test_the_outcome_says_that_it_has_undone_highlights(project, labelling, jsonl, exported):
    project.import_files(jsonl("wrong", {"d1": (TEXT, [COUGH])}), reference=True)
    labelling.assign(PAIR, documents="d1", highlights="wrong", time=False)
    project.undo_import()
    assert exported() == {"d1": {("cough", "SIGN"): ["positive"]}}
    assert "until you update assignment 1" in exported.notices[1]
    labelling.update(1)
    assert exported() == {}
    assert "update" not in exported.notices[1]


def test_a_layer_that_is_undone_and_imported_again_is_counted_once(project, labelling, jsonl):
    file = jsonl("cy", {"d1": (TEXT, [COUGH])})
    project.import_files(file)
    project.undo_import()
    project.import_files(file)
    assert project.info().set_index("layer").loc["cy", ["documents", "spans"]].tolist() == [1, 1]
    assert project.check() == []


def test_a_renamed_measurement_keeps_its_threshold(project, jsonl):
    project.import_files(jsonl("old", {"n1": ("A1c 5.2.", []), "n2": ("A1c 9.1.", [])}))
    labelling = project.labelling
    labelling.add_lexicons()
    labelling.assign(PAIR, concepts="DIABETES A1C", highlights="old", time=False)
    agree(labelling)
    project.rename_concept("DIABETES A1C", "HbA1c")
    assert table_1(labelling) == {"HbA1c": [0, 0, 1]}


def test_a_combination_that_was_marked_in_parts_is_no_change(project, jsonl):
    text = "Takes lisinopril/HCTZ daily."
    parts = [
        mark(text, "lisinopril", "MEDICATION", type1="ACE inhibitor"),
        mark(text, "HCTZ", "MEDICATION", type1="diuretic"),
    ]
    project.import_files(jsonl("old", {"n1": (text, parts)}))
    project.labelling.add_lexicons()
    project.labelling.assign(PAIR, concepts="MEDICATION", highlights="old", time=False)
    assert table_1(project.labelling) == {"MEDICATION": [0, 2, 0]}


def test_a_positive_without_a_time_is_not_new_where_none_was_asked(project, labelling, jsonl):
    fever = mark(TEXT, "fever", "SIGN", time="before DCT")
    project.import_files(jsonl("old", dict.fromkeys(["d1", "d2"], (TEXT, [fever]))))
    labelling.assign(PAIR, concepts="SIGN", highlights="old", documents="d1")
    agree(labelling, time="before")
    labelling.assign(PAIR, concepts="SIGN", highlights="old", documents="d2", time=False)
    agree(labelling)
    assert table_1(labelling) == {"SIGN": [0, 2, 0]}


def test_two_assignments_whose_concepts_are_merged_share_no_candidate(project, labelling):
    labelling.assign(PAIR, concepts="SIGN", documents="d1", highlights="ben", time=False)
    labelling.assign(PAIR, concepts="DRUG", documents="d1", highlights="ben", time=False)
    project.rename_concept("DRUG", "SIGN", merge=True)
    assert [labelling.update(number) for number in (1, 2)] == [{"added": 0, "withdrawn": 0}] * 2
    # The second has nothing left to label, but the first has.
    assert labelling.changes()[["documents", "unfinished"]].values.tolist() == [[0, 1]]


def test_a_concept_renamed_to_smoker_is_given_a_status(project, labelling):
    project.rename_concept("DRUG", "SMOKER")
    labelling.assign(PAIR, concepts="SMOKER", documents="d1")
    agree(labelling, status="past")
    assert list(labelling.candidates().answer_a) == ["positive, past"]


def test_a_highlight_that_review_removed_stays_out_after_an_update(
    project, labelling, lexicon_file, exported
):
    labelling.assign(PAIR, concepts="SIGN", documents="d1", highlights="ana", time=False)
    agree(labelling, "negative", "fever")
    cough = labelling.candidates().query("words == 'cough'").candidate
    for coder, label in zip(PAIR, ("negative", "positive"), strict=True):
        labelling.label(cough, label, coder=coder)
    served = widget_data.serve(project.path, widget_data.Sitting("Max", Part("all", assignment=1)))
    (shown,) = (mark for mark in served["documents"]["d1"]["marks"] if mark["state"] == "agreed")
    answers = [{"document": "d1", "place": shown["place"], "result": [], "seen": None}]
    outbox.receive(project.path, "Max", [{"kind": "remove", "token": "t", "answers": answers}], 1)
    assert exported()["d1"] == {("fever", "SIGN"): ["negative"]}
    # Without the modifier, the highlight would snap to another match.
    labelling.add_lexicons(lexicon_file("concept,role,term\nSIGN,base,fever\nSIGN,base,cough\n"))
    assert labelling.update(1) == {"added": 0, "withdrawn": 0}
    exported()
    assert len(exported.records[0]["label"]) == 1
