import json
import random
import re
import stat
import string
import sys

import numpy as np
import pytest

from doubleread import DoublereadError, Project, Tagger
from doubleread.corpus.folds import deal
from doubleread.errors import StaleError
from doubleread.experiment.results import Series, Trial
from doubleread.taggers.tagger import Recipe
from doubleread.workflows.experiment import runs
from doubleread.workflows.experiment.predictions import tagged_document
from doubleread.workflows.jobs import runner
from doubleread.workflows.project.notes import all_notes
from doubleread.workflows.tagger import project_tagger, tagging, training
from tests.tagger.corpus import IN_NEW, NEW, notes, project_with, run, train_for_the_app


def units(record, spans):
    """The words of each span, and the gaps between them."""
    for start, end, concept in spans:
        starts = [word.start() for word in re.finditer(r"\w+", record["text"][start:end])]
        yield from ((record["id"], concept, "word", start + at) for at in starts)
        yield from ((record["id"], concept, "gap", start + at) for at in starts[1:])


@pytest.mark.parametrize("learner", ["crf", "hmsvm"])
def test_the_scores_are_those_of_saved_taggers_on_the_patients_they_lack(learner, study, tmp_path):
    file, how = tmp_path / "t.tagger", {"layer": "ana", "learner": learner, "language": "other"}
    stated = study.train(file, **how)
    records, true, marked, true_spans, marked_spans = list(notes()), set(), set(), set(), set()
    folds = deal(np.arange(len(records)) // 2, 5, 0)
    for fold in range(5):
        rest = [record for record, own in zip(records, folds, strict=True) if own != fold]
        project_with(tmp_path / f"{fold}.doubleread", rest).train(file, **how)
        tagger = Tagger(file)
        for record in (record for record in records if record not in rest):
            spans = tagger.tag(record["text"])[["start", "end", "concept"]].to_numpy().tolist()
            true |= {*units(record, record["label"])}
            marked |= {*units(record, spans)}
            true_spans |= {(record["id"], *span) for span in record["label"]}
            marked_spans |= {(record["id"], *span) for span in spans}

    def f1(a, b):
        return pytest.approx(2 * len(a & b) / (len(a) + len(b)))

    overall = stated.attrs
    assert overall["precision"] == pytest.approx(len(true & marked) / len(marked))
    assert overall["recall"] == pytest.approx(len(true & marked) / len(true))
    assert (overall["f1"], overall["exact_f1"]) == (f1(true, marked), f1(true_spans, marked_spans))
    assert overall["low"] < overall["f1"] < overall["high"] < 1
    drugs = [{unit for unit in side if unit[1] == "Drug"} for side in (true, marked)]
    assert stated.set_index("concept").f1["Drug"] == f1(*drugs)


def test_a_patients_own_words_do_not_flatter_the_score(tmp_path):
    """Each patient has a word that is marked and one that is not. Nothing else tells them apart."""
    dice, records = random.Random(0), []
    for patient in range(30):
        marked, other = ("".join(dice.choices(string.ascii_lowercase, k=9)) for _ in "ab")
        for visit in range(6):
            text = " ".join([marked, other][:: dice.choice([1, -1])]) + "." * visit
            label = [[text.index(marked), text.index(marked) + 9, "Name"]]
            records.append({"id": f"{patient}-{visit}", "text": text, "label": label, "p": patient})
    f1 = {}
    for field in ("patient", "ward"):
        named = [record | {field: record["p"]} for record in records]
        project = project_with(tmp_path / f"{field}.doubleread", named)
        f1[field] = project.train(tmp_path / "t", layer="ana", language="other").attrs["f1"]
    assert f1["patient"] < 0.7 < 0.95 < f1["ward"]


@pytest.mark.parametrize("learner", ["crf", "hmsvm"])
def test_a_saved_tagger_gives_the_same_spans_in_a_fresh_process(learner, study, tmp_path, cli):
    project_with(study.path, [{"id": "new", "text": NEW, "label": []}], "ben")
    trained = training.train(study.path, Recipe("ana", learner, language="other"))
    here = tagging.tag(trained, all_notes(study.path)).readings
    training.save(trained, tmp_path / "t.tagger")
    cli("tag", tmp_path / "t.tagger", study.path, "--out", tmp_path / "out.jsonl")
    there = map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines())
    spans = {note.id: [(s.start, s.end, s.concept) for s in own.spans] for note, own in here}
    assert {line["id"]: list(map(tuple, line["label"])) for line in there} == spans
    assert spans["new"] == IN_NEW


def test_the_same_notes_give_the_same_private_file_in_any_order(saved, tmp_path):
    project_with(tmp_path / "other.doubleread", list(notes())[::-1])
    done = run("train", tmp_path / "ana.jsonl", "--layer=ana", "--out", tmp_path / "t.tagger")
    assert (tmp_path / "t.tagger").read_bytes() == saved.read_bytes()
    assert "the tagger “LC-CRF from ana” reaches an F1 of 0." in done.stdout
    recall = Tagger(saved).scores().attrs["recall"]
    assert f"It finds {recall:.0%} of what “ana” marks" in done.stdout
    assert "holds the words of the notes" in done.stderr
    assert "Each patient’s documents stayed in one fold." in done.stderr
    assert sys.platform == "win32" or stat.S_IMODE(saved.stat().st_mode) == 0o600


def test_tuning_finds_the_regularisation_that_few_examples_need(tmp_path):
    text = "one two three four five six seven eight nine fever ten eleven twelve"
    words = text.split()
    records = []
    for i in range(6):
        random.Random(i).shuffle(words)
        at = (text := " ".join(words)).index("fever")
        records.append({"id": str(i), "text": text, "label": [[at, at + 5, "Sign"]]})
    project = project_with(tmp_path / "few.doubleread", records)
    how = {"layer": "ana", "language": "other"}
    strong, tuned = (project.train(tmp_path / "t", l2=l2, **how).attrs for l2 in (1000, "auto"))
    assert (strong["recall"], strong["precision"], strong["l2"]) == (0, None, 1000)
    assert (tuned["f1"], tuned["l2"] < 10) == (1, True)


def test_rejected_candidates_are_not_learned(tmp_path):
    def rejected(start, end, concept):
        span = {"start": start, "end": end, "label": concept}
        return span | {"attributes": {"label": "negative"}} if concept == "Sign" else span

    records = [note | {"label": [rejected(*span) for span in note["label"]]} for note in notes()]
    project = project_with(tmp_path / "p.doubleread", records)
    scores = project.train(tmp_path / "t", layer="ana")
    assert scores.concept.tolist() == ["Drug"]
    assert "Negative and invalid candidates count as unmarked text." in scores.attrs["notices"]

    project_with(project.path, [note | {"label": note["label"][:1]} for note in records], "ben")
    project.sweep(lambdas=[0, 100], repeats=1, refits=0, jobs=1)
    stored = runs.get_run(project.path, 1)
    basis, trial = stored.basis, Trial("crf", Series.MIX, 0, 0)
    shown = (tagged_document(project.path, stored, trial, name) for name in basis.test_documents[0])
    assert {span.concept for tagged in shown for span in tagged.truth} == {"Drug"}
    assert basis.concepts == ["Drug"]
    assert "Negative and invalid candidates count as unmarked text." in basis.notices


@pytest.mark.parametrize(
    ("change", "how", "error"),
    [
        ({}, {"layer": "ann"}, "ann"),
        ({}, {"learner": "bert"}, "no learner “bert”"),
        ({}, {"l2": -1}, "above 0"),
        ({"label": [[7, 8, "Dot"]]}, {}, "marks no word"),
        ({"patient": "p"}, {}, "only one patient or text"),
    ],
)
def test_what_is_refused(change, how, error, tmp_path):
    project = project_with(tmp_path / "p.doubleread", [note | change for note in notes(4)])
    with pytest.raises(DoublereadError, match=error):
        project.train(tmp_path / "t.tagger", **{"layer": "ana"} | how)
    assert not (tmp_path / "t.tagger").exists()


def test_a_tagger_never_takes_the_place_of_the_coders_work(study, tmp_path):
    before = (source := tmp_path / "ana.jsonl").read_bytes()
    with pytest.raises(DoublereadError, match="among the files that are read"):
        run("train", source, "--layer=ana", "--out", source)
    with pytest.raises(DoublereadError, match="a project's name"):
        study.train(study.path, layer="ana")
    assert source.read_bytes() == before


def test_the_project_keeps_the_apps_latest_tagger(study, saved, tmp_path):
    first = train_for_the_app(study, Recipe("ana", features="paper"))
    job = train_for_the_app(study, Recipe("ana"))
    with pytest.raises(StaleError):
        project_tagger.file_of(study.path, first)
    project_tagger.launch(study.path, Recipe("ana"), seen=first)  # as a second tab would
    with pytest.raises(StaleError):
        project_tagger.launch(study.path, Recipe("ana", "hmsvm"), seen=first)
    assert (project_tagger.state(study.path).job.pk, project_tagger.state(study.path).outdated) == (
        job,
        False,
    )

    study.backup(tmp_path / "backup.doubleread")
    restored = Project.restore(tmp_path / "backup.doubleread", tmp_path / "again.doubleread")
    assert project_tagger.file_of(restored.path, job) == saved.read_bytes()
    restored.rename_layer("ana", "Coder A")
    assert not project_tagger.state(restored.path).outdated
    study.select(exclude="n00")
    assert project_tagger.state(study.path).outdated
    runner.delete(study.path, job)
    assert project_tagger.tagger_of(study.path) is None


def test_a_layer_of_codes_is_refused_before_any_training(project, jsonl, tmp_path):
    coded = {f"d{i}": (f"fever {i}", [[0, 5, f"C{i}"]]) for i in range(301)}
    project.import_files(jsonl("ana", coded))
    with pytest.raises(DoublereadError, match="301 concepts, and a tagger learns at most 300"):
        project.train(tmp_path / "codes.tagger", layer="ana")
    assert not (tmp_path / "codes.tagger").exists()
