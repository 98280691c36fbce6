"""Editing lexicons beside other people, undoing, and terms that the extractor cannot use."""

import json
import sqlite3
from contextlib import closing

import pytest

from doubleread import DoublereadError
from doubleread.corpus.lexicons import Edit, Measurement, Term
from doubleread.errors import StaleError
from doubleread.values import replace
from doubleread.workflows.labelling import lexicons, snapped_layers
from doubleread.workflows.labelling.lexicons import edit, entries, undo, without
from doubleread.workflows.project import names as project_names

DRUGS = "concept,term,type1\nMEDICATION,aspirin,aspirin\n"


def with_terms(entry, *terms):
    lexicon = replace(entry.lexicon, terms=(*entry.lexicon.terms, *terms))
    return Edit(entry, replace(entry, lexicon=lexicon))


def with_guideline(entry, text):
    return Edit(entry, replace(entry, guideline=text))


def words(project, concept="SIGN"):
    return {term.text for term in entries(project.path)[concept].lexicon.terms}


def test_undo_steps_back_through_terms_guidelines_and_removed_lexicons(project, labelling):
    path, states = project.path, []
    for concept, change in [
        ("SIGN", lambda entry: without(entry, "fever")),
        ("SIGN", lambda entry: without(entry, "nothing of the kind")),
        ("SIGN", lambda entry: with_terms(entry, Term("rash"))),
        ("SIGN", lambda entry: without(entry, "cough")),
        ("DRUG", lambda entry: with_guideline(entry, "Brands too.")),
        ("DRUG", lambda entry: Edit(entry, replace(entry, lexicon=None))),
    ]:
        before = entries(path)
        if edit(path, change(before[concept])):
            states.append(before)
    for said in [
        "removed the lexicon DRUG",
        "changed the guideline in DRUG",
        "removed “cough” in SIGN",
        "added “rash” in SIGN",
        "removed “fever” in SIGN",
    ]:
        assert labelling.undo_lexicons() == f"Undone: you had {said}."
        assert entries(path) == states.pop()
    assert "added the lexicon DRUG; added the lexicon SIGN" in labelling.undo_lexicons()
    assert not lexicons.project_lexicons(path)
    with pytest.raises(DoublereadError, match="no change"):
        labelling.undo_lexicons()


def test_undo_leaves_what_others_have_changed(project, labelling):
    path = project.path
    edit(path, without(entries(path)["SIGN"], "fever"), "Kim")
    edit(path, with_guideline(entries(path)["SIGN"], "Kim’s"), "Kim")
    edit(path, with_terms(entries(path)["SIGN"], Term("rash")), "Lee")
    project.review.set_guideline("SIGN", "Lee’s")
    seen, _ = lexicons.last_change(path, "Kim")
    said = undo(path, "Kim", seen)
    assert said == "Nothing was undone. Changed since, and so kept: the guideline of SIGN."
    with pytest.raises(StaleError):
        undo(path, "Kim", seen)
    assert words(project) == {"cough", "mild", "rash"}
    undo(path, "Kim")
    assert words(project) == {"fever", "cough", "mild", "rash"}
    assert entries(path)["SIGN"].guideline == "Lee’s"
    assert lexicons.last_change(path, "Kim") == (0, [])


def test_undo_follows_a_renamed_concept_and_has_a_command(project, labelling, cli):
    labelling.remove_lexicon("DRUG")
    project_names.rename_concept(project.path, "DRUG", "PILL")
    assert "removed the lexicon PILL" in cli("lexicon", "undo", project.path).stdout
    assert words(project, "PILL") == {"aspirin"}


def test_an_edit_is_checked_and_overwrites_no_other(project, labelling):
    path, seen = project.path, entries(project.path)["SIGN"]
    crossed = replace(seen.lexicon, measurement=Measurement("number", 9, 1))
    with pytest.raises(DoublereadError, match="above highest"):
        edit(path, Edit(seen, replace(seen, lexicon=crossed)))
    edit(path, with_guideline(seen, "First tab"))
    edit(path, without(seen, "fever"))
    with pytest.raises(DoublereadError, match="needs a base term"):
        edit(path, without(seen, "cough"))
    edit(path, with_terms(seen, Term("rash")))
    with pytest.raises(StaleError, match="“rash”"):
        edit(path, with_terms(seen, Term("rash", low_precision=True)))
    for over in (None, seen):
        with pytest.raises(StaleError, match="the guideline"):
            edit(path, with_guideline(seen, "Second tab"), over=over)
    assert entries(path)["SIGN"].guideline == "First tab"
    edit(path, with_guideline(seen, "Second tab"), over=entries(path)["SIGN"])
    assert entries(path)["SIGN"].guideline == "Second tab"
    assert words(project) == {"cough", "mild", "rash"}


def test_a_file_and_a_snapping_are_bound_to_the_lexicons_that_were_seen(project, labelling):
    path, file = project.path, lexicons.project_lexicons(project.path)
    versions, basis = lexicons.lexicon_versions(path), snapped_layers.basis(path, "ben")
    edit(path, with_terms(entries(path)["SIGN"], Term("rash")))
    with pytest.raises(StaleError, match="SIGN"):
        lexicons.save(path, file, versions)
    with pytest.raises(StaleError):
        snapped_layers.snap_layer(path, "ben", seen=basis)
    assert "rash" in words(project)
    assert not snapped_layers.snapped_layers(path)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (f"{DRUGS}MEDICATION,newdrug,\n", "“newdrug” has no class"),
        ("concept,term\nMEDICATION,newdrug\n", "“newdrug” has no class"),
        ("concept,term\nOBESE BMI,bmi\n", "OBESE BMI has no “value” row"),
    ],
)
@pytest.mark.parametrize("has_shipped", [False, True])
def test_a_file_that_would_stop_the_extractor_is_refused(
    project, lexicon_file, content, message, has_shipped
):
    if has_shipped:
        project.labelling.add_lexicons()
    before = entries(project.path)
    with pytest.raises(DoublereadError, match=message):
        project.labelling.add_lexicons(lexicon_file(content))
    assert entries(project.path) == before


def test_no_other_way_brings_in_a_drug_without_a_class(project, jsonl, lexicon_file):
    project.import_files(jsonl("ana", {"d": ("newdrug", [[0, 7, "MEDICATION"]])}))
    project.labelling.add_lexicons(lexicon_file(f"{DRUGS}PILL,newdrug,\n"))
    path, before = project.path, entries(project.path)
    for way in (
        lambda: edit(path, with_terms(before["MEDICATION"], Term("newdrug"))),
        lambda: project.labelling.build_lexicons("ana"),
        lambda: project_names.rename_concept(path, "PILL", "MEDICATION", merge=True),
    ):
        with pytest.raises(DoublereadError, match="“newdrug” has no class"):
            way()
    assert entries(path) == before


def test_a_measurement_that_is_built_from_a_layer_can_be_extracted(project, jsonl):
    project.import_files(jsonl("ana", {"d": ("Quetelet 35", [[0, 11, "OBESE BMI"]])}))
    assert project.labelling.build_lexicons("ana") == {"OBESE BMI": 1}
    assert list(project.risk.extract("Her Quetelet is 41.").accepted) == [True]


def test_the_medication_of_another_tagset_needs_no_classes(project, jsonl):
    project.import_files(jsonl("ana", {"d": ("newdrug", [[0, 7, "MEDICATION"]])}))
    assert project.labelling.build_lexicons("ana") == {"MEDICATION": 1}
    project.labelling.add_lexicons()
    assert not lexicons.held_faults(project.path)
    assert list(project.risk.extract("She takes aspirin.").accepted) == [True]


def test_bad_terms_from_an_earlier_version_are_named_and_mended_one_by_one(project, lexicon_file):
    path = project.path
    project.labelling.add_lexicons(lexicon_file(DRUGS))
    with closing(sqlite3.connect(path)) as db, db:
        stored = json.loads(db.execute("SELECT content FROM lexicon").fetchone()[0])
        stored["terms"] += [{"text": text, "attributes": []} for text in ("zorp", "blick")]
        db.execute("UPDATE lexicon SET content = ?", [json.dumps(stored)])
    with pytest.raises(DoublereadError, match=r"“zorp” has no class.*type1=.*\n.*“blick”"):
        project.risk.extract("She takes aspirin.")
    for left, text in ((2, "zorp"), (1, "blick")):
        assert len(lexicons.held_faults(path)) == left
        edit(path, without(entries(path)["MEDICATION"], text))
    assert "would not be usable" in undo(path)
    assert list(project.risk.extract("She takes aspirin.").accepted) == [True]
