"""What Compare lists for a finding, a filter or a search."""

import pytest

from doubleread import Project
from doubleread.disputes import Kind
from doubleread.report.diagnosis import causes, coder, questions
from doubleread.report.diagnosis.evidence import evidence_for
from doubleread.report.diagnosis.findings import excerpts
from doubleread.values import replace
from doubleread.workflows import diagnosis as diagnosis_workflow
from doubleread.workflows.compare import search
from doubleread.workflows.compare.documents import Filter, count_disputes, list_documents
from tests.diagnosis.test_findings import LINES

PAIR, REAL = ("ana", "ben"), ("bvi", "sed")
WITHIN = (
    "[asthma that began in the weeks after she was first given ASA:SIGN]",
    "asthma that began in the weeks after she was first given [ASA:DRUG]",
)


@pytest.fixture(scope="module")
def real(tmp_path_factory, neurotrialner):
    project = Project.create(tmp_path_factory.mktemp("real") / "real.doubleread")
    project.import_files(*(neurotrialner / "full" / f"{name}.jsonl" for name in REAL))
    return project.path, diagnosis_workflow.diagnosis(project.path, REAL)


def test_each_question_has_a_link_of_its_own(real):
    _, diagnosis = real
    assert [question.matter.wordings[:1] for question in diagnosis.questions].count(("tumor",)) == 2
    for question in diagnosis.questions:
        _, opened = evidence_for(diagnosis, questions.question_view(question)["finding"])
        assert opened == {difference.example.dispute for difference in question.differences}


def test_every_count_in_a_table_opens_so_many_disputes(real):
    path, diagnosis = real
    counted = []
    for make in (causes.causes_grid, causes.confusion_grid, questions.edges_grid):
        for row in make(diagnosis).rows:
            for line, links in enumerate((row.links, row.small_links)):
                counted += [(row.cells[i].split("\n")[line], links[i]) for i in links]
    assert len(counted) > 100
    for figure, view in counted:
        wanted = Filter(disputes=evidence_for(diagnosis, view["finding"])[1])
        opened = sum(list_documents(path, REAL, wanted, False).values())
        assert f"{opened:,}" == figure.split()[0]


def test_only_what_the_other_did_not_touch_was_missed(real):
    """2,112 clusters of overlapping spans have only one coder's, by the corpus's own count."""
    assert len(real[1].causes[None]["missed"].disputes) == 2112


def test_words_within_another_span_were_not_missed(coded, cli):
    path = coded([WITHIN] * 3 + [("[rash:SIGN]", "rash")]).path
    diagnosis = diagnosis_workflow.diagnosis(path, PAIR)
    counts = {name: len(cause.disputes) for name, cause in diagnosis.causes[None].items()}
    assert (counts["missed"], counts["overlap"]) == (1, 6)
    assert diagnosis.confusion.count((None, "DRUG")) == 0
    (drug,) = (q for q in diagnosis.questions if q.matter.concepts == ("DRUG",))
    (example,) = excerpts(questions.question_finding(drug, PAIR), 1)
    assert example.options["ana"].startswith("has an overlapping span: SIGN “asthma")
    headlines = [
        finding.headline
        for finding in coder.overruled_findings(diagnosis_workflow.scorecard(path, PAIR))
    ]
    assert "DRUG, overlaps another span: 3 places." in headlines
    assert cli("disputes", path).stdout.count(": nothing") == 1


def test_the_kinds_are_counted_under_the_other_filters(coded):
    wanted = Filter(concepts=("DRUG",), kinds=(Kind.BOUNDARY,))
    path = coded(LINES).path
    for documents, expected in ((None, 5), (frozenset({"d000", "d012", "d013"}), 2)):
        counts = count_disputes(path, PAIR, replace(wanted, documents=documents), True)
        assert {kind: count for kind, count in counts.items() if count} == {Kind.CONCEPT: expected}


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("COUGH", {"d1": 1}),
        ("fever", {"d1": 1, "d10": 1}),  # and not the other disputes of those documents
        ("knee", {"gap": 1}),
        ("hip", {}),  # it lies between a span's fragments
        ("d1", {"d1": 2}),
        ("ga", {"gap": 1}),  # in no text, so a part of an id
    ],
)
def test_a_search_finds_the_disputes_that_hold_the_words(project, jsonl, words, expected):
    scattered = {"fragments": [[0, 4], [13, 17]], "label": "X"}
    ana = {
        "d1": ("fever, cough", [[0, 5, "X"], [7, 12, "X"]]),
        "d10": ("fever, rash, no cough", [[0, 5, "X"], [7, 11, "X"]]),
        "gap": ("knee and hip pain", [scattered]),
    }
    ben = {name: (text, []) for name, (text, _) in ana.items()}
    project.import_files(jsonl("ana", ana), jsonl("ben", ben))
    wanted = search.search(project.path, PAIR, words, True).narrow(Filter())
    assert list_documents(project.path, PAIR, wanted, False) == expected
