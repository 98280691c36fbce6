import pytest

TEXT = "aspirin for fever"
DRUG, FEVER = [0, 7, "DRUG"], [12, 17, "[bold]FEVER"]


@pytest.fixture
def team(jsonl, tmp_path):
    jsonl("team/ana", {"d1": (TEXT, [DRUG, FEVER])})
    jsonl("team/ben", {"d1": (TEXT, [DRUG, FEVER]), "d2": (TEXT, [DRUG, FEVER])})
    jsonl("team/cy", {"d1": (TEXT, [DRUG]), "d2": (TEXT, [DRUG, FEVER])})
    jsonl("team/gold", {"d1": (TEXT, [DRUG]), "d2": (TEXT, [DRUG]), "d3": (TEXT, [])})
    return tmp_path / "team"


def test_import_then_info(cli, team, tmp_path):
    path = tmp_path / "p.doubleread"
    cli("import", path, team, "--dry-run")
    assert not path.exists()
    assert "reference" in cli("import", path, team).stderr
    held = cli("info", path, "--json")
    assert (held["documents"], held["concepts"]) == (3, ["DRUG", "[bold]FEVER"])
    assert held["layers"]["cy"] == {
        "kind": "coder",
        "documents": 2,
        "spans": 3,
        "answers": 0,
        "relations": 0,
    }
    assert held["layers"]["gold"]["kind"] == "reference"


def test_the_pair_is_the_two_coders_who_share_most(cli, team):
    result = cli("agreement", team, "--json")
    assert result["coders"] == ["ben", "cy"]
    assert [pair["coders"] for pair in result["pairs"]] == [
        ["ana", "ben"],
        ["ana", "cy"],
        ["ben", "cy"],
    ]


def test_coders_may_be_named_before_or_after_the_data(cli, team):
    after = cli("agreement", team, "--coders", "gold", "ana", "--json")
    assert after["coders"] == ["gold", "ana"]
    assert cli("agreement", "--unit", "t-unit", "--coders", "gold", "ana", team, "--json") == after


def test_disputes_of_three_coders(cli, team):
    (dispute,) = cli("disputes", team, "--coders", "ana", "ben", "cy", "--json")
    marked = [{"start": 12, "end": 17, "concept": "[bold]FEVER"}]
    assert dispute["options"] == {"ana": marked, "ben": marked, "cy": []}
    assert (dispute["document"], dispute["kind"]) == ("d1", "one-only")


def test_a_dispute_has_one_id_however_the_files_came(cli, team):
    (dispute,) = cli("disputes", team, "--json")
    (other,) = cli("disputes", team / "cy.jsonl", team / "ben.jsonl", "--json")
    assert dispute["id"] == other["id"]


def test_names_stay_text_in_the_terminal(cli, team):
    assert "[bold]FEVER" in cli("agreement", team).stdout
    assert "[bold]FEVER “fever”" in cli("disputes", team).stdout


def test_min_kappa_fails_a_pipeline(cli, team):
    cli("agreement", team, "--min-kappa", "0.8")
    assert cli("agreement", team, "--min-kappa", "0.9", "--json", exit_code=1)["kappa"] == 0.827586


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (
            ["agreement", "--coders", "ana", "zoe"],
            "no layer “zoe”. Choose from: ana, ben, cy, gold",
        ),
        (["agreement", "--coders", "ana", "ana"], "different layers"),
        (["agreement", "--unit", "word"], "no unit “word”"),
        (["info", "missing.jsonl"], "missing.jsonl: There is no such file"),
        (["sweep", "--lambdas", "0,150"], "from 0 to 100"),
        (["sweep", "--lambdas", "half"], "not a number"),
        (["sweep", "--l2", "0"], "above 0"),
        (["sweep", "--learner", "bert"], "no learner “bert”"),
        (["sweep", "--design", "holdout"], "needs 5 different documents"),
        (["sweep"], "needs 5 different documents"),
    ],
)
def test_bad_input_exits_with_2_and_a_remedy(cli, team, arguments, message):
    done = cli(arguments[0], team, *arguments[1:], exit_code=2)
    assert message in done.stderr
    assert not done.stdout


def test_the_demo_is_called_synthetic(cli, request):
    demo = request.config.rootpath / "data" / "mammography"
    assert "Synthetic" in cli("info", demo).stderr
    assert cli("agreement", demo, "--json")["synthetic"] is True
