"""A model is measured like a coder, and joins the team's figures and review only when asked."""

import json

import pytest

from doubleread import DoublereadError
from doubleread.corpus.model import Reading, Span
from doubleread.workflows.predictions import add_predictions

TEXT = "fever and cough"
FEVER, COUGH = [0, 5, "Sign"], [10, 15, "Sign"]


@pytest.fixture
def team(project, jsonl):
    project.import_files(
        jsonl("ana", {"a": (TEXT, [FEVER])}), jsonl("ben", {"a": (TEXT, [FEVER, COUGH])})
    )
    return project


def test_a_model_changes_nothing_of_the_teams(team, jsonl):
    before = team.agreement(), team.measures(), team.disputes()
    team.import_files(jsonl("bot", {"a": (TEXT, [[6, 9, "Invented"]])}), model=True)
    assert team.info().set_index("layer").kind["bot"] == "model"
    for earlier, now in zip(
        before, (team.agreement(), team.measures(), team.disputes()), strict=True
    ):
        assert earlier.equals(now)
    assert team.agreement(["ana", "bot"]).f1[0] == 0


def test_predictions_are_stored_once_and_can_be_taken_back(team):
    predicted = {"a": Reading((Span(((0, 5),), "Sign"),), trained_on=True)}
    assert add_predictions(team.path, "bot", predicted, "a tagger") == 1
    assert add_predictions(team.path, "bot", predicted, "a tagger") == 0
    assert team.agreement(["ana", "bot"]).f1[0] == 1
    with pytest.raises(DoublereadError, match="cannot be called"):
        add_predictions(team.path, "ana", predicted, "a tagger")
    team.undo_import()
    assert list(team.info().layer) == ["ana", "ben"]
    assert team.check() == []


def test_a_model_challenges_a_single_coder(project, jsonl, tmp_path):
    project.import_files(jsonl("ana", {"a": (TEXT, [FEVER]), "b": ("fever", [FEVER])}))
    predicted = {"a": (TEXT, [FEVER, COUGH]), "c": ("fever again", [FEVER])}
    project.import_files(jsonl("bot", predicted), model=True)
    with pytest.raises(DoublereadError, match="not two"):
        project.disputes()
    project.review.choose_coders(["ana", "bot"])
    (dispute,) = project.disputes().id
    project.review.decide(dispute, reviewer="Kim", take="bot")
    project.export(tmp_path / "gold.jsonl", layer="adjudicated", format="jsonl", single_coded=True)
    gold = map(json.loads, (tmp_path / "gold.jsonl").read_text().splitlines())
    assert {line["id"]: line["label"] for line in gold} == {"a": [FEVER, COUGH], "b": [FEVER]}
