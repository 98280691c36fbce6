import json
import shutil

import pytest

from doubleread import DoublereadError, Tagger
from doubleread.taggers.tagger import Recipe
from doubleread.values import replace
from doubleread.workflows.project.notes import all_notes
from doubleread.workflows.tagger import tagging, training
from tests.tagger.corpus import NEW, notes, project_with
from tests.taggers import tiny_encoder


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """The tagger, in the folder that holds its file, its encoder and its project."""
    folder = tmp_path_factory.mktemp("encoder")
    words = {word.strip(".") for note in notes() for word in note["text"].lower().split()}
    encoder = tiny_encoder.make(folder / "tiny", words)
    project = project_with(folder / "study.doubleread", notes())
    tagger = training.train(project.path, Recipe("ana", "encoder", encoder=str(encoder)))
    training.save(tagger, folder / "t.tagger")
    return tagger, folder


def test_a_saved_tagger_gives_the_same_spans_in_a_fresh_process(trained, tmp_path, cli):
    tagger, folder = trained
    project = project_with(tmp_path / "p.doubleread", [*notes(), {"id": "new", "text": NEW}])
    here = tagging.tag(tagger, all_notes(project.path)).readings
    cli("tag", folder / "t.tagger", tmp_path / "ana.jsonl", "--out", tmp_path / "out.jsonl")
    there = map(json.loads, (tmp_path / "out.jsonl").read_bytes().splitlines())
    spans = {note.id: [[s.start, s.end, s.concept] for s in own.spans] for note, own in here}
    assert {line["id"]: line["label"] for line in there} == spans
    assert (bool(spans["new"]), tagger.training.overall.f1 > 0.7) == (True, True)
    assert not tagger.feature_names


def test_it_works_with_its_own_encoder_wherever_that_is_and_with_no_other(trained, tmp_path):
    tagger, folder = trained
    moved = shutil.copytree(folder / "tiny", tmp_path / "moved")
    texts = {"new": NEW, "none": "?"}
    expected = Tagger(folder / "t.tagger").tag(texts)
    assert Tagger(folder / "t.tagger", encoder=moved).tag(texts).equals(expected)
    assert Tagger(folder / "t.tagger").tag("?").empty
    with (moved / "config.json").open("a") as configuration:
        configuration.write("\n")
    with pytest.raises(DoublereadError, match="not the one that the tagger was trained with"):
        Tagger(folder / "t.tagger", encoder=moved)

    remote = replace(tagger.recipe, encoder=f"/{folder / 'tiny'}")
    training.save(replace(tagger, recipe=remote), tmp_path / "t.tagger")
    with pytest.raises(DoublereadError, match="network folder"):
        Tagger(tmp_path / "t.tagger")
