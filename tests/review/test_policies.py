import pytest
from hypothesis import given

from doubleread.corpus.model import Span
from doubleread.disputes import find_differences
from doubleread.review.choices import group_key, versions_of
from doubleread.review.policies import Policy
from doubleread.workflows.review import actions
from doubleread.workflows.review.queue import Part
from tests.strategies import readings


def span(start, end, concept="X", **attributes):
    return Span(((start, end),), concept, tuple(attributes.items()))


def dispute(*spans):
    (only,) = find_differences(dict(zip("abcd", spans, strict=False))).disputes
    return only


@pytest.mark.parametrize(
    ("rule", "spans", "expected"),
    [
        ("majority", [[span(0, 5)], []], None),
        ("majority", [[span(0, 5)], [], []], ()),
        ("majority", [[span(0, 5)], [span(0, 5)], [span(0, 9)]], (span(0, 5),)),
        ("majority", [[span(0, 5)], [span(0, 5)], [span(0, 9)], []], None),
        ("union", [[span(0, 5)], []], (span(0, 5),)),
        ("union", [[span(0, 5), span(6, 11)], [span(3, 8)]], (span(0, 11),)),
        ("union", [[span(0, 5)], [span(0, 5, "Y")]], None),
        ("union", [[span(0, 5, side="left")], [span(0, 9)]], (span(0, 9, side="left"),)),
        ("union", [[span(0, 5, side="left")], [span(0, 5, side="right")]], None),
        ("intersection", [[span(0, 5)], []], ()),
        ("intersection", [[span(i, 60) for i in range(51)], [span(0, 61)]], None),
        ("intersection", [[span(0, 9)], [span(4, 12)]], (span(4, 9),)),
        ("intersection", [[span(0, 5), span(6, 11)], [span(0, 11)]], (span(0, 5), span(6, 11))),
        ("intersection", [[span(0, 5)], [span(0, 5, "Y")]], ()),
        ("intersection", [[span(0, 5, side="left")], [span(0, 5)]], (span(0, 5),)),
    ],
)
def test_rules(rule, spans, expected):
    assert Policy(rule).apply(dispute(*spans)) == expected


def test_preferring_a_coder_who_did_not_read_it_leaves_it_open():
    disputed = dispute([span(0, 5)], [])
    assert (Policy("prefer", "b").apply(disputed), Policy("prefer", "z").apply(disputed)) == (
        (),
        None,
    )


@given(readings())
def test_what_a_blind_reviewer_sees_does_not_depend_on_who_holds_which(read):
    swapped = dict(zip(read, reversed(read.values()), strict=True))
    seen = [
        [[v.result for v in versions_of(d, "id")] for d in find_differences(either).disputes]
        for either in (read, swapped)
    ]
    assert seen[0] == seen[1]


def test_the_longer_version_comes_first_half_of_the_time():
    disputed = dispute([span(0, 5)], [span(0, 9)])
    firsts = [versions_of(disputed, str(i))[0].coders for i in range(400)]
    assert 160 < firsts.count(("a",)) < 240


def test_groups_are_the_same_words_with_the_same_options():
    key = group_key(dispute([span(5, 10)], [span(0, 10)]), "mild fever")
    assert key == group_key(dispute([span(2, 12)], [span(7, 12)]), "a Mild fever")
    assert key != group_key(dispute([span(5, 10)], [span(0, 10)]), "high fever")
    assert key != group_key(dispute([span(0, 4)], [span(0, 10)]), "mild fever")


def test_a_rule_has_a_preview_obeys_the_filter_and_spares_a_persons_work(pair):
    review = pair.review
    assert len(review.merge("union", reviewer="Kim", dry_run=True)) == 2
    assert review.merge("union", reviewer="Kim", concepts="DRUG").empty
    assert list(review.merge("prefer", coder="ben", reviewer="Kim", kinds="one-only").spans) == [[]]
    review.undo(reviewer="Kim")

    boundary, alone = pair.disputes().id
    review.decide(boundary, reviewer="Lee", spans=[])
    assert list(review.merge("union", reviewer="Kim").id) == [alone]
    review.decide(alone, reviewer="Lee", spans=[])  # a person overrules a rule without a clash
    assert review.undo(reviewer="Kim") == 0
    assert list(review.history().query("in_force").reviewer) == ["Lee", "Lee"]


def test_one_undo_takes_a_whole_rule_back(pair):
    pair.review.merge("union", reviewer="Kim")
    assert pair.review.undo(reviewer="Kim") == 2
    assert pair.review.progress()["open"] == 2


def test_a_rule_finds_nothing_in_a_filter_without_open_disputes(pair):
    assert actions.propose(pair.path, Policy("union"), Part("tie-break")) == []
