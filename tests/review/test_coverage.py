"""The gold standard covers every coder, or says whom and what it leaves out."""

import json

import pytest

from tests.review.conftest import TEXT

DRUG, FEVER, MILD_FEVER, COUGH = (
    [0, 7, "DRUG"],
    [17, 22, "SIGN"],
    [12, 22, "SIGN"],
    [31, 36, "SIGN"],
)


@pytest.fixture
def settled(pair):
    """In d1, Kim has taken Ben's “mild fever”, and dropped Ana's “cough”."""
    boundary, alone = pair.disputes().id
    pair.review.decide(boundary, take="ben", reviewer="Kim")
    pair.review.decide(alone, reviewer="Kim", spans=[])
    return pair


@pytest.fixture
def third(jsonl):
    """Cy has a third version of the fever, and reads d3, which only Ben had read."""
    return jsonl("cy", dict.fromkeys(("d1", "d2", "d3"), (TEXT, [DRUG, [8, 22, "SIGN"]])))


def test_a_third_coder_joins_and_reopens_only_where_they_differ(settled, third, adjudicated):
    assert settled.import_files(third).attrs["reopened"] == 1
    progress = settled.review.progress()
    assert (progress["coders"], progress["open"], progress["settled"]) == (
        ["ana", "ben", "cy"],
        3,
        1,
    )
    assert adjudicated(settled) == {}
    settled.review.decide(settled.disputes().id[0], take="ana", reviewer="Lee")
    assert adjudicated(settled) == {"d1": [DRUG, FEVER]}
    settled.review.undo(reviewer="Lee")
    assert settled.review.choose_coders(["ana", "ben"]) == 0
    assert adjudicated(settled) == {"d1": [DRUG, MILD_FEVER], "d2": [DRUG]}


def test_a_review_of_fewer_counts_what_lies_outside(settled, third, tmp_path, cli):
    settled.review.choose_coders(["ana", "ben"])
    assert settled.import_files(third).attrs["reopened"] == 0
    outside = "The review leaves out cy, and so 3 disputes in the 3 documents that they share"
    out = tmp_path / "gold.jsonl"
    _, coverage, added = settled.export(out, layer="adjudicated", format="jsonl", single_coded=True)
    assert f"of the 2 that both ana and ben read. {outside}" in coverage
    assert "1 document that only one of the coders under review read" in added
    assert outside in json.loads(out.read_text().splitlines()[0])["coverage"]
    progress = cli("review", settled.path, "--json")
    assert progress["outside"] == {"coders": ["cy"], "documents": 3, "disputes": 3}
    progress = cli("review", settled.path, "--all-coders", "--json")
    assert (progress["open"], progress["outside"]["coders"]) == (3, [])


def test_a_pairs_disputes_can_be_listed_and_decided_among_three(pair, third):
    pair.import_files(third)
    for dispute in pair.disputes(["ana", "ben"]).id:
        pair.review.decide(dispute, take="ana", reviewer="Kim")
    assert set(pair.disputes(["ana", "ben"]).status) == {"settled"}
    assert list(pair.disputes().query("document == 'd1'").status) == ["open", "settled"]


def test_a_pair_is_shown_what_was_settled_among_three(pair, third):
    pair.import_files(third)
    pair.review.decide(pair.disputes().id[0], take="cy", reviewer="Kim")
    assert list(pair.disputes(["ana", "ben"]).status) == ["settled", "open"]


def test_a_rule_is_only_as_good_as_its_coders(pair, third, adjudicated):
    pair.import_files(third)
    pair.review.merge("prefer", coder="cy", reviewer="Kim")
    whole = adjudicated(pair)
    pair.rename_layer("cy", None)
    assert adjudicated(pair) == {"d2": [DRUG]}
    pair.rename_layer("cy", "cy")
    assert adjudicated(pair) == whole


def test_each_document_is_reviewed_among_those_who_read_it(project, shared, adjudicated):
    project.import_files(shared / "corpora" / "infolossqa" / "brat")
    assert project.review.progress()["documents"] == 104
    for coder in project.review.progress()["coders"]:
        project.review.merge("prefer", coder=coder, reviewer="Kim")
    assert len(adjudicated(project)) == 104
