"""Making an answer a rule, and all that can happen to it afterwards."""

import random

import pytest

from doubleread import DoublereadError, Project
from doubleread.corpus.guideline import Matter, Topic
from doubleread.errors import StaleError
from doubleread.values import replace
from doubleread.workflows.compare.documents import all_documents
from doubleread.workflows.guideline import rules
from doubleread.workflows.guideline.breaches import coded_documents
from tests.guideline.conftest import MILD, PAIN, gold

OUT, IN, NONE = "a mild [rash:X]", "a [mild rash:X]", "a mild rash"
LINES = [(OUT, IN), (IN, OUT), (OUT, IN), (OUT, IN), (OUT, OUT), (IN, IN), (OUT, NONE)]
BEFORE = [f"{NONE}?"] * 3 + [OUT, OUT, IN, f"{NONE}?"]
AFTER = [IN] * 6 + [f"{NONE}?"]


@pytest.fixture
def study(coded):
    """Lee has settled the fourth dispute without “mild”."""
    project = coded(LINES)
    project.review.decide(project.disputes().id[3], take="ana", reviewer="Lee")
    return project


def test_an_answer_becomes_a_rule_and_one_undo_takes_it_back(study):
    as_coded = list(coded_documents(study.path, ["ana", "ben"]))
    (question,) = study.guideline.questions().id
    preview = study.guideline.answer(question, "yes", reviewer="Kim", dry_run=True)
    assert list(preview.state) == ["open", "open", "open", "settled", "agreed"]
    assert (list(preview.by)[3], preview.attrs["left_open"]) == ("Lee", 1)
    assert (gold(study), len(study.guideline.rules())) == (BEFORE, 0)

    study.guideline.answer(question, "yes", reviewer="Kim", why="Severity matters.")
    assert gold(study) == AFTER
    (rule,) = study.guideline.rules().itertuples()
    assert rule.sentence == "Include “mild” at the start of a span of X."
    assert (rule.reviewer, rule.why, bool(rule.at)) == ("Kim", "Severity matters.", True)
    assert list(study.guideline.questions().rule) == [1]
    assert list(coded_documents(study.path, ["ana", "ben"])) == as_coded

    assert study.review.undo(reviewer="Kim") == 5
    assert (gold(study), len(study.guideline.rules()), study.check()) == (BEFORE, 0, [])


def test_marking_words_adds_what_nobody_marked_and_restores_what_was_dropped(coded, answer):
    marked, plain = "with [pain:X]", "with pain"
    project = coded([(marked, plain), (plain, marked), (plain, plain), ("with [pain:Y]", plain)])
    project.review.decide(project.disputes().id[1], spans=[], reviewer="Lee")
    states = [change.state for change in answer(PAIN, True).changes]
    assert (states, gold(project)) == (["open", "settled", "unmarked", "open"], [marked] * 4)
    answer(PAIN, False)
    assert (gold(project), list(project.guideline.rules().rule)) == ([plain] * 4, [2])
    project.guideline.undo(2, reviewer="Lee")
    assert (gold(project), list(project.guideline.rules().rule)) == ([marked] * 4, [1])


def test_an_exception_is_left_alone_for_good(study, answer):
    changes = rules.preview(study.path, MILD, True).changes
    answer(MILD, True, exceptions=[changes[0].id, changes[4].id])
    assert gold(study) == [BEFORE[0], IN, IN, IN, OUT, IN, BEFORE[6]]
    answer(MILD, True, text="Also in headings.")  # the same answer in new words
    assert study.guideline.apply(2, reviewer="Kim", dry_run=True).empty
    assert set(study.guideline.breaches().document) == {"d001", "d002", "d003", "d006"}


def test_the_gold_standard_is_checked_as_the_review_has_left_it(study, answer):
    answer(MILD, True)
    assert study.guideline.breaches("adjudicated").empty
    study.review.decide(study.disputes().id.iloc[-1], take="ana", reviewer="Lee")
    assert list(study.guideline.breaches("adjudicated").document) == ["d006"]


def test_it_acts_once_and_only_on_what_was_seen(study, answer):
    seen = rules.preview(study.path, MILD, True)
    study.review.decide(study.disputes().id[0], take="ana", reviewer="Lee")
    with pytest.raises(StaleError, match="decided or changed"):
        rules.adopt(study.path, seen, "Kim")
    question = study.guideline.questions().id[0]
    with pytest.raises(StaleError, match="no longer the one"):
        study.guideline.answer(question, "yes", reviewer="Kim", seen=seen.token)
    assert study.guideline.rules().empty

    seen = rules.preview(study.path, MILD, True)
    rules.adopt(study.path, seen, "Kim")
    with pytest.raises(StaleError, match="answer to this question"):
        rules.adopt(study.path, seen, "Kim")
    assert answer(MILD, True).changes == []
    assert len(study.guideline.versions()) == 1


def test_a_flagged_dispute_and_a_later_decision_are_a_persons(study, answer):
    ids = study.disputes().id
    study.review.flag(ids[0], reviewer="Lee")
    answer(MILD, True)
    study.review.decide(ids[1], take="ben", reviewer="Lee")  # no clash with a rule
    assert rules.undo(study.path, 1, "Kim")[1].endswith("followed since: 1.")
    assert gold(study)[:3] == [BEFORE[0], OUT, BEFORE[2]]


def test_three_coders_must_all_agree_once_they_follow_it(coded, answer):
    project = coded([(OUT, IN, OUT), (OUT, IN, NONE), (OUT, OUT, OUT)], ("ana", "ben", "cy"))
    answer(MILD, True)
    assert gold(project) == [IN, f"{NONE}?", IN]


def test_a_missed_span_gets_the_attributes_of_the_coder_who_marked_it(project, jsonl, answer):
    span = {"start": 3, "end": 7, "label": "X", "attributes": {"negated": "yes"}}
    project.import_files(
        jsonl("ana", {"d": ("no pain", [span])}),
        jsonl("ben", {"d": ("no pain", [])}),
        keep_unsure=True,
    )
    (change,) = answer(PAIN, True).changes
    assert [span.attributes for span in change.after] == [(("negated", "yes"),)]


def test_relations_follow_spans_that_a_rule_joins(coded, answer):
    project = coded([("[a:X] and [b:X] after [c:Y]",) * 2])
    for source in (0, 1, "X"), (6, 7, "X"):
        project.review.add_relation("d000", source, f"r{source[0]}", (14, 15, "Y"), reviewer="Lee")
    answer(Matter(Topic.INSIDE, ("X",), ("and",)), True)
    (view,) = all_documents(project.path, ("ana", "ben"))
    assert gold(project) == ["[a and b:X] after [c:Y]"]
    assert [(r.type, r.source.end) for r in view.result().relations] == [("r0", 7), ("r6", 7)]


def test_it_outlasts_renaming_merging_and_a_restore(study, answer, tmp_path):
    answer(MILD, True)
    study.rename_concept("X", "SIGN")
    study.rename_layer("ana", "anna")
    restored = Project.restore(study.backup(tmp_path / "b.doubleread"), tmp_path / "r.doubleread")
    assert gold(restored) == [line.replace("X", "SIGN") for line in AFTER]
    assert list(restored.guideline.rules().concepts) == [["SIGN"]]
    assert set(restored.guideline.breaches().coder) == {"anna", "ben"}
    restored.rename_concept("SIGN", None)
    assert restored.guideline.rules().empty
    restored.rename_concept("SIGN", "SIGN")
    assert restored.guideline.undo(1, reviewer="Lee") == 5


def test_a_later_import_is_checked_and_the_rule_applied_to_it(study, coded, answer, jsonl):
    answer(MILD, True)
    texts = {"n1": "mild cough", "n2": "mild fever"}
    files = [
        jsonl(f"later/{coder}", {name: (text, [[start, 10, "X"]]) for name, text in texts.items()})
        for coder, start in (("ana", 5), ("ben", 0))
    ]
    notices = study.import_files(*files).attrs["notices"]
    assert notices[0].startswith("Rule 1 is broken by “ana” in 2 places: Include “mild”")
    assert "n1 at 0, by “ana”: X “cough”. Rule 1 wants: X “mild cough”; n2" in notices[-1]

    excepted = study.guideline.apply(1, reviewer="Kim", dry_run=True).id[1]
    assert list(study.guideline.apply(1, reviewer="Kim", exceptions=excepted).document) == ["n1"]
    study.undo_import()
    assert (gold(study), list(study.guideline.rules().rule), study.check()) == (AFTER, [1], [])
    study.import_files(*files)
    assert list(study.guideline.breaches("ana").document)[-1:] == ["n1"]
    assert study.guideline.undo(1, reviewer="Kim") == 6
    assert study.review.progress()["settled"] == 1


def test_a_question_on_two_concepts_can_be_answered_for_some_words(coded):
    lines = [(f"[{words}:X]", f"[{words}:Y]") for words in ("sham", "sham", "rest")]
    project = coded(lines)
    (question,) = project.guideline.questions().id
    with pytest.raises(DoublereadError, match="needs two concepts"):
        project.guideline.answer(question, "Y", concepts="Y", reviewer="Kim")
    project.guideline.answer(question, "Y", words="sham", reviewer="Kim")
    assert gold(project) == ["[sham:Y]", "[sham:Y]", "rest?"]
    assert project.guideline.questions().rule.isna().all()


@pytest.mark.parametrize(
    ("how", "message"),
    [
        ({"answer": "maybe"}, "Say “yes” or “no”"),
        ({"answer": None}, "needs the words"),
        ({"question": "123"}, "no question 123"),
        ({"concepts": "Z"}, "no concept “Z”"),
        ({"words": " "}, "at least one wording"),
        ({"exceptions": "abc"}, "no place abc"),
        ({"reviewer": " "}, "reviewer's name"),
    ],
)
def test_a_bad_answer_changes_nothing(coded, how, message):
    project = coded(LINES[:3])
    usual = {"question": project.guideline.questions().id[0], "answer": "yes", "reviewer": "Kim"}
    with pytest.raises(DoublereadError, match=message):
        project.guideline.answer(**usual | how)
    assert project.guideline.versions().empty
    assert project.review.history().empty


def test_the_review_ends_up_as_previewed_whatever_was_coded_and_decided(project, jsonl):
    dice, words = random.Random(0), ["mild", "pain", "and", "rash"]

    def spans():
        starts = dice.sample(range(6), dice.randrange(4))
        return [[5 * i, 5 * dice.randint(i, min(i + 2, 5)) + 4, dice.choice("XXY")] for i in starts]

    def varied(common):
        own = [[*span[:2], dice.choice([span[2]] * 6 + ["X", "Y"])] for span in common]
        return own + spans()[: dice.randrange(2)]

    texts = {
        f"d{i}": "".join(f"{w:5}" for w in dice.choices(words, k=6)) + str(i) for i in range(40)
    }
    common = {name: spans() for name in texts}
    for coder in "abc":
        own = {name: (text, varied(common[name])) for name, text in texts.items()}
        project.import_files(jsonl(coder, own), keep_unsure=True, new_coders=coder)
    for dispute in dice.sample(list(project.disputes().id), 20):
        project.review.decide(dispute, take=dice.choice("abc"), reviewer="Lee")

    def standing():
        views = all_documents(project.path, "abc")
        return {(view.document.id, span) for view in views for span in view.result().spans}

    inside = replace(MILD, topic=Topic.INSIDE, wordings=("and",))
    matters = [MILD, PAIN, inside, Matter(Topic.CONCEPT, ("X", "Y")), replace(PAIN, whole=False)]
    start = standing()
    for matter, yes in ((matter, yes) for matter in matters for yes in (True, False)):
        outcome = rules.adopt(project.path, rules.preview(project.path, matter, yes), "Kim")
        gone = {
            (c.document.id, s) for c in outcome.changes for own in c.before.values() for s in own
        }
        come = {(change.document.id, span) for change in outcome.changes for span in change.after}
        assert outcome.changes
        assert standing() == start - gone | come
        rules.undo(project.path, outcome.rule.number, "Kim")
        assert standing() == start
