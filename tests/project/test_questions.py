"""Questions and relations as a manager meets them: setting kinds, and figures in every output."""

import json
import re

import pytest
from openpyxl import load_workbook

from doubleread import DoublereadError
from doubleread.errors import StaleError
from doubleread.workflows import answers
from doubleread.workflows.cache import figures
from doubleread.workflows.project import questions

SMOKER = {"ana": "yes no no former no yes", "ben": "yes no yes former no former"}
NYHA = {"ana": "213412", "ben": "223312"}


@pytest.fixture
def load(project, tmp_path):
    """Imports each coder's records, one for each of the documents n1, n2 and so on."""

    def run(**coders):
        for coder, records in coders.items():
            lines = (
                json.dumps({"id": f"n{i}", "text": f"aspirin for pain {i}", "label": []} | record)
                for i, record in enumerate(records, start=1)
            )
            (tmp_path / f"{coder}.jsonl").write_text("\n".join(lines))
        files = (tmp_path / f"{coder}.jsonl" for coder in coders)
        project.import_files(*files, keep_unsure=True, new_coders=list(coders))
        return project

    return run


@pytest.fixture
def charts(load):
    """Answers, and no spans."""
    pairs = {coder: zip(SMOKER[coder].split(), NYHA[coder], strict=True) for coder in SMOKER}
    return load(**{c: [{"answers": {"smoker": s, "nyha": n}} for s, n in pairs[c]] for c in pairs})


def given(question, *values):
    return [{"answers": {question: value}} for value in values]


def kinds(project):
    return {row.question: (row.kind, row[3]) for row in project.questions().itertuples()}


def test_a_kind_follows_from_the_answers(load):
    first = {"score": 10, "age": 71, "dose": "2.5", "site": "arm", "signs": ["a", "b"], "odd": "2"}
    second = {"score": 9, "age": 35, "dose": "3", "site": "3", "signs": "a", "odd": "2.0"}
    assert kinds(load(ana=[{"answers": first}], ben=[{"answers": second}])) == {
        "age": ("number", ["35", "71"]),
        "dose": ("number", ["2.5", "3"]),
        "odd": ("number", ["2", "2.0"]),
        "score": ("ordered", ["9", "10"]),
        "signs": ("several", ["a", "b"]),
        "site": ("one", ["arm", "3"]),
    }


def test_an_order_is_set_by_command_and_changes_the_figures(charts, cli):
    def linear():
        result = figures.cached(charts.path, answers.answers, ("ana", "ben"))
        return result.questions["smoker"].figures.get("linear_kappa")

    assert linear() is None
    order = ["no", "former", "yes"]
    steps = [part for value in order for part in ("--order", value)]
    listed = cli("questions", charts.path, "--name", "smoker", *steps, "--json")
    assert listed["questions"]["smoker"] == {"kind": "ordered", "values": order}
    assert linear().value == pytest.approx(1 - 3 * 6 / 34)  # 3 steps apart, and 34 ÷ 6 by chance
    charts.set_question("smoker", "one")
    assert linear() is None


@pytest.mark.parametrize(
    ("name", "kind", "order", "refusal"),
    [
        ("weight", "one", [], "no question “weight”. Choose from: nyha, smoker"),
        ("smoker", "scale", [], "no kind “scale”"),
        ("smoker", "number", [], "“former” is not a number"),
        ("smoker", "ordered", [], "place in the order, also “former”, “no” and “yes”"),
        ("smoker", "ordered", ["no", "yes"], "also “former”"),
        ("smoker", "ordered", ["no", "former", "yes", "no"], "“no” stands twice"),
        ("nyha", "number", ["1", "2", "3", "4", "x"], "Only an ordered value has an order"),
        ("nyha", "ordered", range(200), "200 values"),
    ],
)
def test_what_does_not_fit_is_refused(charts, name, kind, order, refusal):
    before = kinds(charts)
    with pytest.raises(DoublereadError, match=refusal):
        charts.set_question(name, kind, order=order)
    assert kinds(charts) == before


def test_a_choice_that_answers_outgrow_gives_way_and_comes_back(load):
    project = load(ana=given("q", "1", "2"), ben=given("q", "2", "2"))
    for kind, order, later, instead in [
        ("ordered", [], "unknown", "one"),
        ("ordered", ["2", "1"], "3", "one"),
        ("number", [], "unknown", "one"),
        ("one", [], ["1", "2"], "several"),
    ]:
        project.set_question("q", kind, order=order)
        assert kinds(load(ben=given("q", later)))["q"][0] == instead
        assert project.answer_agreement()["answers"].documents[0] == 2
        project.undo_import()
        assert kinds(project)["q"] == (kind, order or ["1", "2"])


def test_a_question_that_changed_meanwhile_is_not_set(charts):
    seen = questions.questions(charts.path)["nyha"]
    charts.set_question("nyha", "number")
    with pytest.raises(StaleError):
        questions.set_question(charts.path, "nyha", "one", seen=seen)


def test_answers_from_before_a_correction_keep_their_values(load):
    project = load(ana=given("q", "1", "2", "9"), ben=given("q", "1", "2", "3"))
    project.review.decide(project.disputes().id, take="ben", reviewer="Kim")
    load(ana=given("q", "1", "2", "3"))
    before, after = (project.answer_agreement(after_correction=x) for x in (False, True))
    assert list(before["answer_values"].value) == ["1", "2", "3", "9"]
    assert (before["answers"].differing[0], after["answers"].differing[0]) == (1, 0)


def test_labels_are_split_into_questions_and_joined_again(load, cli):
    labels = {"ana": ["Type: cohort", "Time: 8:30", "urgent"], "ben": ["Type : trial", "urgent"]}
    project = load(**{coder: [{"document_labels": own}] for coder, own in labels.items()})
    whole, disputes = kinds(project), set(project.disputes().id)
    with pytest.raises(DoublereadError, match="No label has “/”"):
        project.split_labels("/")
    assert cli("questions", project.path, "--split-at", ":", "--json")["split_at"] == ":"
    assert kinds(project) == {
        "Time": ("one", ["8:30"]),
        "Type": ("one", ["cohort", "trial"]),
        "labels": ("several", ["urgent"]),
    }
    assert list(project.answer_agreement()["answers"].differing) == [0, 1, 0]
    assert len(project.disputes()) == 2
    with pytest.raises(StaleError):
        questions.split_labels(project.path, ":", seen="")
    cli("questions", project.path, "--join")
    assert (kinds(project), set(project.disputes().id)) == (whole, disputes)

    load(cy=given("Type", "cohort"))
    with pytest.raises(DoublereadError, match="already a question “Type”"):
        project.split_labels()


def test_without_spans_every_output_leads_with_the_questions(charts, load, cli, tmp_path):
    printed = cli("agreement", charts.path, "--json")["questions"]
    assert printed["smoker"]["kappa"] == 0.5
    assert printed["smoker"]["values"]["no"].items() >= {"both": 2, "only_a": 1}.items()
    nyha = [printed["nyha"][name] for name in ("kappa", "linear_kappa", "quadratic_kappa")]
    assert nyha == [0.538462, 0.666667, 0.793103]

    headline = "Of 2 questions in the 6 documents that both read, ana and ben agree least on “smo"
    assert cli("agreement", charts.path, "--min-kappa", "0.5").stdout.startswith(headline)
    assert cli("diagnose", charts.path).stdout.startswith(headline)
    out, book = tmp_path / "r.html", tmp_path / "r.xlsx"
    charts.review.merge("prefer", coder="ben", reviewer="Kim")
    done = cli(
        "report", charts.path, "--out", out, "--xlsx", book, "--min-kappa", "0.51", exit_code=1
    )
    assert "“smoker” is 0.500000" in done.stderr
    page = out.read_text("utf-8")
    assert (headline in page, "Gwet’s AC1 were computed" in page) == (True, True)
    assert not re.search("t-unit|concept ", page)
    assert {"answers", "answer_values", "scorecard_answers"} < {*load_workbook(book).sheetnames}
    scored = cli("scorecard", charts.path, "--coder", "ana").stdout
    assert scored.startswith("Of 12 answers that can be compared, ana has 8 (67%)")

    assert list(charts.diagnose()["answers"].question) == ["nyha", "smoker"]
    with pytest.raises(DoublereadError, match="has only answers"):
        charts.sweep()

    load(cy=given("smoker", "yes", "no"))
    together = cli("agreement", charts.path, "--json")["questions"]["smoker"]["all_coders"]
    # 14 answers: 5 yes, 6 no and 3 former. Two pairs clash, each in both orders.
    assert together["alpha"] == pytest.approx(1 - 4 * 13 / (14**2 - 25 - 36 - 9), abs=1e-6)


def test_a_report_without_text_withholds_what_may_be_free_text(load, tmp_path):
    ana, ben = (given("cause", *["fall"] * 3, f"zq{name}") for name in ("one", "two"))
    project, files = load(ana=ana, ben=ben), (tmp_path / "r.html", tmp_path / "r.xlsx")
    project.review.merge("prefer", coder="ben", reviewer="Kim")
    for text, quoted in ((False, set()), (True, {"zqone", "zqtwo"})):
        project.report(files[0], xlsx=files[1], text=text)
        cells = repr([list(sheet.values) for sheet in load_workbook(files[1])])
        for content in (files[0].read_text("utf-8"), cells):
            assert (set(re.findall("zq[a-z]+", content)), "fall" in content) == (quoted, True)


def test_relations_are_counted_scored_and_follow_the_concepts_that_count(load, cli, tmp_path):
    def linked(*links):
        spans = [[0, 7, "DRUG"], [8, 11, "CUE"], [12, 16, "SIGN"]]
        relations = [{"source": 0, "type": name, "target": end} for name, end in links]
        return [{"label": spans, "relations": relations, "answers": {"q": ["x", "y"]}}]

    project = load(ana=linked(("treats", 2), ("cue", 1)), ben=linked(("treats", 2)))
    held = cli("info", project.path, "--json")["layers"]["ana"]
    assert (held["answers"], held["relations"]) == (2, 2)
    assert project.relation_agreement().f1[0] == pytest.approx(2 / 3)
    project.review.merge("prefer", coder="ben", reviewer="Kim")
    overall = project.scorecard("ana", out=tmp_path / "s.html")["relations"].iloc[0]
    assert (overall.precision, overall.recall) == (0.5, 1)
    assert "On relations, ana has a precision of 0.500" in (tmp_path / "s.html").read_text("utf-8")
    project.report(tmp_path / "r.html", xlsx=tmp_path / "r.xlsx")
    assert "agree on relations with F1 = 0.667" in (tmp_path / "r.html").read_text("utf-8")
    assert {"relations", "scorecard_relations"} < {*load_workbook(tmp_path / "r.xlsx").sheetnames}
    project.rename_concept("CUE", None)
    assert (project.relation_agreement().f1[0], project.info().relations[0]) == (1, 1)


def test_an_abstraction_sheet_without_texts(shared, project):
    project.import_files(shared / "faults" / "answers" / "abstraction.csv")
    nyha, smoker = project.answer_agreement()["answers"].itertuples()
    figures = [smoker.kappa, nyha.kappa, nyha.linear_kappa, nyha.quadratic_kappa]
    assert figures == pytest.approx([0.5, 0.538462, 0.666667, 0.793103], abs=1e-6)


def holds(printed, expected):
    if not isinstance(expected, dict):
        return printed == expected
    return all(holds(printed[key], value) for key, value in expected.items())


@pytest.mark.parametrize(("corpus", "files"), [("psynamic", "prodigy"), ("eligibility", "brat")])
def test_real_corpora_give_the_independent_values(shared, cli, corpus, files):
    folder = shared / "corpora" / corpus
    expected = json.loads((folder / "expected-agreement.json").read_bytes())
    printed = cli("agreement", folder / files, "--coders", *expected["coders"], "--json")
    assert holds(printed, expected)
