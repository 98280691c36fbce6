"""Who may change an answer that stands."""

import pytest

from doubleread import DoublereadError
from doubleread.workflows.review import decisions, queue
from doubleread.workflows.review.decisions import Choice, new_action
from doubleread.workflows.review.queue import Part
from doubleread.workflows.review.widget_data import Sitting, serve

FEVER = (17, 22, "SIGN")


@pytest.fixture
def answered(pair):
    """Kim has taken Ben's version of the first dispute."""
    pair.review.decide(pair.disputes().id[0], take="ben", reviewer="Kim")
    return pair


@pytest.fixture
def clashing(answered):
    with pytest.raises(DoublereadError, match="Kim answered differently"):
        answered.review.decide(answered.disputes().id[0], take="ana", reviewer="Lee")
    return answered


def drop_on_the_page(project, reviewer, overrule=False):
    """As somebody who has the standing answer on the screen. Returns the dispute's status."""
    seen = int(project.review.history().query("in_force").decision.iloc[0])
    answer = Choice("d1", project.disputes().id[0], (), seen, overrule=overrule)
    with decisions.reviewing(project.path) as (db, coders):
        decisions.record(db, coders, new_action(reviewer, "neither"), [answer])
    return project.disputes().status[0]


@pytest.mark.parametrize(
    ("reviewer", "overrule", "status"),
    [("Lee", False, "clash"), ("Lee", True, "settled"), ("kim", False, "settled")],
)
def test_seeing_an_answer_is_no_right_to_replace_it(answered, reviewer, overrule, status):
    assert drop_on_the_page(answered, reviewer, overrule) == status


def test_a_name_in_another_case_is_the_same_person(clashing):
    with pytest.raises(DoublereadError, match="You are a party"):
        drop_on_the_page(clashing, "KIM")
    assert clashing.review.undo(reviewer="lee") == 1


@pytest.mark.parametrize("party", ["Kim", "lee"])
def test_a_party_cannot_overturn_a_ruling(clashing, party):
    dispute, review = clashing.disputes().id[0], clashing.review
    assert drop_on_the_page(clashing, "Pat") == "settled"
    ways = [
        lambda: review.decide(dispute, take="ana", reviewer=party),
        lambda: review.decide(dispute, take="ana", reviewer=party, overrule=True),
        lambda: review.flag(dispute, reviewer=party),
        lambda: review.add_span("d1", FEVER, reviewer=party, overrule=True),
    ]
    for way in ways:
        with pytest.raises(DoublereadError, match="Pat has ruled"):
            way()
    assert len(review.history()) == 3
    review.decide(dispute, take="ana", reviewer="Pat")
    assert clashing.disputes().status[0] == "settled"


def test_a_flag_is_no_way_around_an_answer(answered):
    answered.review.flag(answered.disputes().id[0], reviewer="Lee")
    assert drop_on_the_page(answered, "Lee") == "clash"
    with pytest.raises(DoublereadError, match="You are a party"):
        answered.review.decide(answered.disputes().id[0], take="ben", reviewer="Kim")
    assert drop_on_the_page(answered, "Pat") == "settled"


def test_a_flag_on_a_clash_does_not_free_its_parties(clashing):
    clashing.review.flag(clashing.disputes().id[0], reviewer="Pat")
    with pytest.raises(DoublereadError, match="You are a party"):
        drop_on_the_page(clashing, "Lee")
    assert drop_on_the_page(clashing, "Pat") == "settled"


def test_adding_what_another_removed_is_a_clash(pair):
    pair.review.remove_span("d2", (0, 7, "DRUG"), reviewer="Kim")
    with pytest.raises(DoublereadError, match="Kim answered differently"):
        pair.review.add_span("d2", (0, 7, "DRUG"), reviewer="Lee")


def test_so_is_adding_what_another_removed_after_it_was_added(pair):
    pair.review.add_span("d2", FEVER, reviewer="Kim")
    pair.review.remove_span("d2", FEVER, reviewer="Lee", overrule=True)
    with pytest.raises(DoublereadError, match="Lee answered differently"):
        pair.review.add_span("d2", FEVER, reviewer="Kim")
    (item,) = serve(pair.path, Sitting("Pat", Part("tie-break")))["items"]
    said = [(step["reviewer"], step["kind"]) for step in item["history"]]
    assert said == [("Kim", "add"), ("Lee", "remove"), ("Kim", "add")]


def test_a_party_does_not_keep_the_tie_break_list_from_the_third_person(clashing):
    for reviewer in ("Lee", "Kim", "Pat"):
        coders, part = ["ana", "ben"], Part("tie-break")
        assert len(queue.claim_next(clashing.path, coders, reviewer, part, "", False)) == 1
