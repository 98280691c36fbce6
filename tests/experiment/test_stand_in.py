"""Whether a candidate agrees with the team as well as the team does with itself."""

import json
from itertools import combinations

import pytest

from doubleread import DoublereadError, Project
from doubleread.workflows.experiment import runs
from tests.formats.helpers import imported, lines

WORDS = [f"w{i}" for i in range(8)]
TEXT = " ".join(WORDS)


def coded(marks, documents, **more):
    """Of a coder who marks, in document n, the words at the positions `marks(n)`."""
    return lines(
        *(
            {
                "id": f"d{n}",
                "text": f"{TEXT} n{n}",
                "label": [[3 * i, 3 * i + 2, "S"] for i in marks(n)],
            }
            | {key: value(n) for key, value in more.items()}
            for n in documents
        )
    )


MARKS = {
    "ana": lambda n: {0, 2, 4 + n % 2},
    "ben": lambda n: {0, 2, 4 + n % 3},
    "cy": lambda n: {0, 1 + n % 4},
    "bot": lambda n: {0, 2, 4},
}


def f1(a, b, documents):
    """Each mark is one t-unit."""
    pairs = [(MARKS[a](n), MARKS[b](n)) for n in documents]
    return 2 * sum(len(x & y) for x, y in pairs) / sum(len(x) + len(y) for x, y in pairs)


@pytest.fixture(scope="module")
def team(tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("team") / "team.doubleread")
    read = {"ana": range(50), "ben": range(45), "cy": range(20, 50)}
    files = {f"{name}.jsonl": coded(MARKS[name], own) for name, own in read.items()}
    more = {"predicted_by": lambda n: "bot", "trained_on": lambda n: n < 10}
    imported(project, files | {"tagged.jsonl": coded(MARKS["bot"], range(5, 50), **more)})
    return project


@pytest.fixture(scope="module")
def trials(neurotrialner, tmp_path_factory):
    project = Project.create(tmp_path_factory.mktemp("trials") / "trials.doubleread")
    coders = (neurotrialner / "full" / f"{name}.jsonl" for name in ("aec", "bvi", "sed"))
    project.import_files(*coders)
    project.import_files(*(neurotrialner / "models").glob("*.jsonl"), model=True)
    return project


@pytest.mark.parametrize(
    ("candidate", "f1", "low", "high", "verdict", "lost"),
    [
        ("biolinkbert", 0.701295, -0.044, 0.031, "too little data to tell", 0),
        ("gpt-4", 0.400869, -0.365, -0.249, "harmful", 187),
    ],
)
def test_real_models_get_the_independent_values(
    trials, cli, candidate, f1, low, high, verdict, lost
):
    result = cli("stand-in", trials.path, "--candidate", candidate, "--json")
    assert (result["coders"], result["documents"]) == (["bvi", "sed"], 153)
    assert (result["human_f1"], result["candidate_f1"]) == (0.707820, f1)
    assert result["difference"] == pytest.approx(f1 - 0.707820, abs=2e-6)
    assert (result["low"], result["high"]) == pytest.approx((low, high), abs=0.004)
    assert (result["verdict"], result["quotes_not_found"]) == (verdict, lost)
    assert result["concepts"]["RADIOTHERAPY"]["verdict"] is None


def test_gpt_4s_quotes_are_all_accounted_for(trials):
    assert trials.info().set_index("layer").spans["gpt-4"] == 1706
    assert "1,317 quotes, of which 187" in json.dumps(
        trials.imports().iloc[0].tolist(), default=str
    )


def test_both_sides_are_of_the_documents_that_all_read_and_none_was_trained_on(team):
    overall, documents = team.stand_in("bot").iloc[0], range(10, 45)
    assert (overall.coders, overall.documents) == (["ana", "ben"], len(documents))
    assert overall.human_f1 == pytest.approx(f1("ana", "ben", documents))
    assert overall.candidate_f1 == pytest.approx(
        sum(f1("bot", c, documents) for c in ("ana", "ben")) / 2
    )
    assert "Left out: 5 documents used for training." in team.stand_in("bot").attrs["notices"]
    assert "trained on 5 documents" in team.agreement(["bot", "ana"]).attrs["notices"][0]


def test_a_model_is_beta_on_the_documents_that_it_was_not_trained_on(team):
    team.sweep(["ana", "bot"], lambdas=[0, 100], refits=0, part_of_speech="none", jobs=1)
    (run,) = runs.list_runs(team.path)
    assert run.basis.training_documents == 40
    assert {f"d{n}" for n in range(5, 10)}.isdisjoint(run.basis.test_documents[0])
    assert "Left out: 5 documents used to train a model." in run.basis.notices


def test_a_larger_team_counts_every_pair(team):
    coders, documents = ["ana", "ben", "cy"], range(20, 45)
    overall = team.stand_in("bot", coders).iloc[0]
    assert overall.documents == len(documents)
    assert overall.human_f1 == pytest.approx(
        sum(f1(*p, documents) for p in combinations(coders, 2)) / 3
    )
    assert overall.candidate_f1 == pytest.approx(sum(f1("bot", c, documents) for c in coders) / 3)


def test_a_new_coders_verdict_follows_the_tolerance(team):
    overall = team.stand_in("cy").iloc[0]
    assert overall.low < overall.difference < overall.high < -0.02
    points = [2, -100 * overall.difference, 1 - 100 * overall.low]
    verdicts = [team.stand_in("cy", tolerance=loss).verdict[0] for loss in points]
    assert verdicts == ["harmful", "too little data to tell", "safe"]


def test_quotes_found_nowhere_count_against_mention_precision(project):
    quotes = [["w0", "S"], ["w2", "S"], ["fever", "S"], ["rash", "Invented"]]
    files = {f"{name}.jsonl": coded(lambda n: [0, 2], [1]) for name in ("ana", "ben")}
    imported(project, files | {"bot.jsonl": lines({"id": "d1", "entities": quotes})})
    assert project.stand_in("bot").precision[0] == 1
    by_mention = project.stand_in("bot", unit="mention")
    assert list(by_mention.precision) == pytest.approx([2 / 4, 0, 2 / 3])
    assert by_mention.verdict.isna().all()
    scores = project.scorecard("bot", against="ana")["scores"]
    assert scores.exact_precision[0] == 2 / 4
    project.rename_concept("S", "Sign")
    assert project.stand_in("bot", unit="mention").precision[0] == 2 / 4


def test_what_cannot_be_compared_is_said(project, team):
    with pytest.raises(DoublereadError, match="is the candidate"):
        team.stand_in("ana", ["ana", "ben"])
    imported(project, {"ana.jsonl": coded(MARKS["ana"], [1]), "cy.jsonl": coded(MARKS["cy"], [1])})
    with pytest.raises(DoublereadError, match="Two coders besides “cy”"):
        project.stand_in("cy")
    imported(project, {"ben.jsonl": coded(MARKS["ben"], [2])})
    overall = project.stand_in("cy").iloc[0]
    assert overall.documents == 0
    assert overall[["human_f1", "candidate_f1", "verdict"]].isna().all()
