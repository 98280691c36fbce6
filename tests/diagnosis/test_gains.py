"""A stated change in κ, against scikit-learn's κ of readings that were really rewritten."""

import itertools
import random
import re
from collections import defaultdict

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from doubleread.corpus.guideline import Rule
from doubleread.guideline.places import mends_at, places_of
from doubleread.report.diagnosis import questions
from doubleread.workflows import diagnosis
from doubleread.workflows.guideline.breaches import coded_documents
from tests.diagnosis.test_findings import SAME, kappa_by_sklearn

# Each word's ways of being coded, and what a coder who obeys “yes” or “no” makes of them.
PAIN = {
    "with pain today": ("with [pain:X] today", "with pain today"),
    "with [pain:X] today": ("with [pain:X] today", "with pain today"),
}
MILD = {
    "a mild [rash:X] now": ("a [mild rash:X] now", "a mild [rash:X] now"),
    "a [mild rash:X] now": ("a [mild rash:X] now", "a mild [rash:X] now"),
    "a mild rash now": ("a mild rash now", "a mild rash now"),
}
SCALE = {
    "the [fever:X] scale used": ("the [fever scale:X] used", "the [fever:X] scale used"),
    "the [fever scale:X] used": ("the [fever scale:X] used", "the [fever:X] scale used"),
}


@pytest.mark.parametrize(("ways", "words"), [(PAIN, "pain"), (MILD, "mild"), (SCALE, "scale")])
def test_each_answer_is_applied_to_both_coders_everywhere(coded, ways, words):
    out, taken_in, *unmarked = ways
    lines = [(out, taken_in)] * 4 + [(taken_in, out)] * 3 + [(taken_in, taken_in)] * 20
    lines += (
        [(out, out)] * 2
        + [(out, other) for other in unmarked]
        + [("[cough:Y] too", "cough too"), SAME] * 15
    )
    project, before = coded(lines), kappa_by_sklearn(lines)
    (row,) = project.diagnose()["questions"].query("words == @words").itertuples()
    yes, no = (
        kappa_by_sklearn([[ways[c][answer] if c in ways else c for c in line] for line in lines])
        - before
        for answer in (0, 1)
    )
    assert (row.kappa_gain_yes, row.kappa_gain_no) == pytest.approx((yes, no))
    assert (row.likelier, row.kappa_gain) == ("yes", row.kappa_gain_yes)


def test_a_rule_that_undoes_agreement_is_not_said_to_raise_kappa(coded):
    out, taken_in = PAIN
    lines = [(out, taken_in)] * 3 + [(taken_in,) * 2] * 30 + [("[cough:Y] too", "cough too")] * 20
    asked = diagnosis.diagnosis(coded([*lines, *[SAME] * 5]).path, ("ana", "ben")).questions
    (pain,) = (question for question in asked if question.matter.wordings == ("pain",))
    assert "“no” would lower it" in questions.gain_sentence(pain)


def test_no_way_of_taking_sides_gains_less_than_is_stated(coded):
    dice = random.Random(1)
    ways = ["[a:X] b c d", "[a b:Y] c d", "[a b c:X] d", "[a b c d:Y]"]
    disputed = [dice.sample([dice.choice(ways[::2]), dice.choice(ways[1::2])], 2) for _ in range(5)]
    rest = [("[e:X] f [g:Y] h", "[e:X] f [g:Y] [h:Y]"), SAME]
    causes = coded(disputed + rest).diagnose()["causes"]
    (gain,) = causes.query("level == 'overall' and cause == 'concept'").kappa_gain
    settled = ([(side, side) for side in kept] + rest for kept in itertools.product(*disputed))
    least = min(map(kappa_by_sklearn, settled))
    assert gain == pytest.approx(least - kappa_by_sklearn(disputed + rest))


def test_a_concept_that_wins_gains_only_the_words_that_both_marked(coded):
    lines = [("[sham tDCS:X] given", "sham [tDCS:Y] given")] * 3 + [SAME] * 5
    lines += [("[e:X] f [g:Y]",) * 2]
    (row,) = coded(lines).diagnose()["questions"].itertuples()
    for gain, (old, new) in (row.kappa_gain_yes, "YX"), (row.kappa_gain_no, "XY"):
        followed = [[side.replace(old, new) for side in line] for line in lines[:3]]
        assert gain == pytest.approx(
            kappa_by_sklearn(followed + lines[3:]) - kappa_by_sklearn(lines)
        )


def test_real_questions_have_the_gains_of_their_rules(project, neurotrialner):
    """The first question of each kind, with both answers, on the second round's documents."""
    coders = "bvi", "sed"
    project.import_files(*(neurotrialner / "full" / f"{name}.jsonl" for name in coders))
    project.select({"round": "2"})
    asked = diagnosis.diagnosis(project.path, coders).questions
    first = {(q.matter.topic, q.matter.whole): q for q in reversed(asked)}
    assert len(first) >= 5
    coded = list(coded_documents(project.path, coders))
    coded = [(document, [own[c] for c in coders]) for document, own in coded if len(own) == 2]
    words = [[w.span() for w in re.finditer(r"[^\W_]+", document.text)] for document, _ in coded]
    firsts = np.cumsum([0, *(2 * len(own) - 1 for own in words)])

    def kappa(rule=None):
        tables = defaultdict(lambda: np.zeros((2, firsts[-1]), bool))
        for (document, readings), own, at in zip(coded, words, firsts, strict=False):
            for side, spans in enumerate(readings):
                places = places_of(rule, document, spans, readings) if rule else []
                gone, come = mends_at(places, rule, document, spans, readings)
                for span in {*spans} - gone | come:
                    held = [i for i, (s, e) in enumerate(own) if s < span.end and span.start < e]
                    if held:
                        tables[span.concept][side, at + 2 * held[0] : at + 2 * held[-1] + 1] = True
        a, b = np.concatenate(list(tables.values()), axis=1)
        return cohen_kappa_score([0, 1, 0, 1], [0, 0, 1, 1], sample_weight=np.bincount(a + 2 * b))

    before = kappa()
    for question in first.values():
        gains = [kappa(Rule(question.matter, yes)) - before for yes in (True, False)]
        assert [answer.gain for answer in question.answers] == pytest.approx(gains, abs=1e-9)


def test_the_least_is_rounded_down():
    assert [questions.gain(value) for value in (0.00096, 0.0269, 0.003)] == [
        "0.0009",
        "0.026",
        "0.0030",
    ]


def test_attribute_questions_are_ranked_by_the_rise_in_their_own_kappa(project, jsonl):
    def span(start, concept, **attributes):
        return {"start": start, "end": start + 4, "label": concept, "attributes": attributes}

    # “side” differs more often, but “sure” is so rare that its few differences cost more.
    sides = {"ana": "llllllrrrrrrllrr", "ben": "rrrrllrrrrrrllrr"}
    sure = {"ana": "nnnnyyyyyyyyyyyy", "ben": "nyyyyyyyyyyyyyyy"}
    for coder in sides:
        documents = {
            f"d{i}": (f"pain rash {i}", [span(0, "X", side=x, sure=y), span(5, "Y", side="l")])
            for i, (x, y) in enumerate(zip(sides[coder], sure[coder], strict=True))
        }
        project.import_files(jsonl(coder, documents))
    asked = project.diagnose()["questions"]
    assert list(zip(asked.other, asked["count"], strict=True)) == [("sure", 3), ("side", 4)]
    before = (
        cohen_kappa_score(*map(list, sure.values())),
        cohen_kappa_score(*([*own, *"l" * 16] for own in sides.values())),
    )
    assert list(asked.attribute_kappa_gain) == pytest.approx([1 - kappa for kappa in before])


def test_attribute_disputes_with_several_spans_of_one_extent(project, jsonl):
    def twins(*described):
        spans = [{"attributes": {"sign": sign, "status": status}} for sign, status in described]
        spans = [span | {"start": 0, "end": 14, "label": "X"} for span in spans]
        return {f"d{i}": (f"fever and pain {i}", spans) for i in range(3)}

    fever = ("fever", "absent")
    project.import_files(
        jsonl("ana", twins(fever, ("pain", "present"))),
        jsonl("ben", twins(fever, ("pain", "possible"))),
        jsonl("cy", twins(fever)),
    )
    assert list(project.diagnose(["ana", "ben"])["questions"].other) == ["status"]
    fewer = project.diagnose(["cy", "ana"])
    assert set(fewer["questions"].other) == {"sign", "status"}
    assert fewer["causes"].query("level == 'overall'")["count"].sum() == 3
