import random

import pytest
from sklearn.metrics import accuracy_score, cohen_kappa_score

from doubleread.agreement.candidates import measure_items
from doubleread.workflows.labelling import figures

TIMES = [["before"], ["during"], ["before", "during"], ["before", "during", "after"]]


def test_kappa_by_hand():
    # Observed agreement 3/4, chance (3·3 + 5·5)/64.
    measured = measure_items(
        [(i, *pair) for i, pair in enumerate(zip("DDDOOOOO", "DDOOOOOD", strict=True))], {}
    )
    assert (measured.accuracy, measured.kappa.value) == pytest.approx((3 / 4, 7 / 15))
    assert measured.kappa.low < measured.kappa.value < measured.kappa.high


@pytest.mark.parametrize(("items", "accuracy"), [([], None), ([(1, "a", "a"), (2, "a", "a")], 1)])
def test_kappa_can_be_undefined(items, accuracy):
    measured = measure_items(items, {})
    assert (measured.kappa.value, measured.accuracy) == (None, accuracy)
    assert measured.undefined_because


def test_accuracy_and_kappa_are_scikit_learns(project, jsonl, lexicon_file):
    project.import_files(
        jsonl("ana", {f"d{i}": ("fever " * 4, [[0, 5, "SIGN"]]) for i in range(16)})
    )
    labelling, dice = project.labelling, random.Random(1)
    labelling.add_lexicons(lexicon_file())
    # One pair, though its two assignments seat the coders differently.
    labelling.assign(["Kim", "Lee"], share="odd", highlights="ana")
    labelling.assign(["lee", "Kim"], share="even", highlights="ana")
    *both, alone = labelling.candidates().query("status == 'waiting'").candidate
    labelling.label(alone, "invalid", coder="Kim")
    said = {"Kim": [], "Lee": []}
    for candidate in both:
        for coder, positives in (("Kim", 3), ("Lee", 6)):
            label = dice.choice(["positive"] * positives + ["negative", "invalid"])
            time = dice.choice(TIMES) if label == "positive" else []
            labelling.label(candidate, label, time=time, coder=coder)
            said[coder].append((label, "+".join(time)))
    pairs = list(zip(*said.values(), strict=True))
    expected = {
        "label": [(a[0], b[0]) for a, b in pairs],
        "time": [(a[1], b[1]) for a, b in pairs if a[0] == b[0] == "positive"],
    }
    disputes = labelling.candidates().query("status == 'open'").dispute
    project.review.decide(disputes[: len(disputes) // 3], reviewer="Max", take="Kim")
    table = labelling.agreement()
    assert list(table.on) == ["label", "time"]
    for row in table.itertuples():
        a, b = zip(*expected[row.on], strict=True)
        figures = (len(a), accuracy_score(a, b), cohen_kappa_score(a, b))
        assert (row.compared, row.accuracy, row.kappa) == pytest.approx(figures)


def test_changes_count_documents_and_times(project, jsonl):
    def mark(start, end, concept, **attributes):
        return {"start": start, "end": end, "label": concept, "attributes": attributes}

    text = "On aspirin and Lipitor. A1c 8.1. Last year A1c 5.9."
    aspirin = mark(0, 10, "MEDICATION", type1="aspirin", time=["before DCT", "during DCT"])
    wrong = mark(24, 27, "MEDICATION", type1="insulin", time="during DCT")
    notes = {"n1": (text, [aspirin, wrong]), "n2": (text, [aspirin])}
    project.import_files(jsonl("original", notes))
    labelling = project.labelling
    labelling.add_lexicons()
    labelling.snap("original", drop_unsnapped=True)
    concepts = ["MEDICATION", "DIABETES A1C"]
    labelling.assign(["Kim", "Lee"], concepts=concepts, highlights="original snapped")
    times = {"Lipitor": ["during", "after"], "A1c … 8.1": "during", "A1c … 5.9": "before"}
    for row in (
        labelling.candidates().query("document == 'n1' and status == 'waiting'").itertuples()
    ):
        for coder in ("Kim", "Lee"):
            labelling.label(row.candidate, "positive", time=times[row.words], coder=coder)
    # n2 is unfinished. Insulin went; aspirin stays twice; the statin came twice; 5.9 is not high.
    assert labelling.changes().values.tolist() == [
        ["DIABETES A1C", 1, 1, 0, 0, 1],
        ["MEDICATION", 1, 1, 1, 2, 2],
    ]


@pytest.mark.parametrize("snap_first", [True, False])
def test_what_snapping_changed_is_not_put_down_to_labelling(project, jsonl, cli, snap_first):
    def drug(start, end, kind):
        return {"start": start, "end": end, "label": "MEDICATION", "attributes": {"type1": kind}}

    # No term fits “jabs”. Hyzaar is a diuretic too. Aspirin is dropped, and Lipitor is new.
    spans = [drug(0, 4, "insulin"), drug(6, 12, "ARB"), drug(14, 21, "aspirin")]
    project.import_files(jsonl("original", {"n": ("jabs, Hyzaar, aspirin, Lipitor", spans)}))
    labelling = project.labelling
    labelling.add_lexicons()
    layer = labelling.snap("original").attrs["layer"] if snap_first else "original"
    labelling.assign(["Kim", "Lee"], concepts="MEDICATION", highlights=layer, time=False)
    number = labelling.candidates().set_index("words").candidate
    labelling.drop_highlights(number["aspirin"], reviewer="Max")
    for coder in ("Kim", "Lee"):
        labelling.label(number["aspirin"], "negative", coder=coder)
        labelling.label(number["Lipitor"], "positive", coder=coder)
    assert labelling.changes().values.tolist() == [["MEDICATION", 1, 0, 2, 1, 2]]
    said = " ".join(cli("candidates", "report", project.path).stdout.split())
    assert (
        "added 1 document-level annotation and removed 1. Before that, snapping lost 1 and added 1."
        in said
    )
    (change,) = figures.changes(project.path)
    assert [remark for *_, remark in figures.changed_places(project.path, change)] == [
        "removed, aspirin",
        "added, statin",
        "lost in snapping, insulin",
        "added in snapping, diuretic",
    ]


def test_the_commands(project, labelling, cli, tmp_path):
    path = project.path
    assert len(cli("lexicon", "precision", path, "ben", "--json")) == 3
    assert cli("lexicon", "snap", path, "ana", "--json") == []
    done = cli(
        "candidates", "assign", path, "Kim", "Lee", "--highlights", "ana snapped", "--no-time"
    )
    assert "12 candidates in 4 documents" in done.stdout
    labelling.label([2, 3], "positive", coder="Kim")
    labelling.label(2, "negative", coder="Lee")
    (dispute,) = filter(None, (row["dispute"] for row in cli("candidates", "list", path, "--json")))
    done = cli("decide", path, dispute, "--take", "Lee", "--reviewer", "Max")
    assert "1 of 1 settled" in done.stdout
    report = cli("candidates", "report", path, "--json")
    assert [(row["accuracy"], row["kappa"]) for row in report["agreement"]] == [
        (None, None),
        (0, 0),
    ]
    refused = cli("lexicon", "add", path, tmp_path / "none.csv", exit_code=2)
    assert "cannot be read" in refused.stderr
