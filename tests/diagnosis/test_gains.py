"""A stated change in κ, against scikit-learn's κ of readings that were really rewritten."""

import itertools
import json
import random
import re

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from doubleread.report.diagnosis import questions
from doubleread.workflows import diagnosis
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
    lines += [(out, other) for other in unmarked] + [("[cough:Y] too", "cough too"), SAME] * 15
    project, before = coded(lines), kappa_by_sklearn(lines)
    (row,) = project.diagnose()["questions"].query("words == @words").itertuples()
    yes, no = (
        kappa_by_sklearn([[ways[c][answer] if c in ways else c for c in line] for line in lines])
        - before
        for answer in (0, 1)
    )
    assert (row.kappa_gain_yes, row.kappa_gain_no) == pytest.approx((yes, no))
    assert row.kappa_gain == pytest.approx(min(yes, no))


def test_a_rule_that_undoes_agreement_is_not_said_to_raise_kappa(coded):
    out, taken_in = PAIN
    lines = [(out, taken_in)] * 3 + [(taken_in,) * 2] * 30 + [("[cough:Y] too", "cough too")] * 20
    found = diagnosis.diagnosis(coded([*lines, *[SAME] * 5]).path, ("ana", "ben")).questions
    (pain,) = (question for question in found if question.words == "pain")
    assert "“no” could lower it" in questions.gain_sentence(pain)


def test_no_way_of_taking_sides_gains_less_than_is_stated(coded):
    dice = random.Random(1)
    ways = ["[a:X] b c d", "[a b:Y] c d", "[a b c:X] d", "[a b c d:Y]"]
    disputed = [dice.sample([dice.choice(ways[::2]), dice.choice(ways[1::2])], 2) for _ in range(5)]
    rest = [("[e:X] f [g:Y] h", "[e:X] f [g:Y] [h:Y]"), SAME]
    (gain,) = coded(disputed + rest).diagnose()["questions"].kappa_gain
    settled = ([(one, one) for one in kept] + rest for kept in itertools.product(*disputed))
    least = min(map(kappa_by_sklearn, settled))
    assert gain == pytest.approx(least - kappa_by_sklearn(disputed + rest))


def test_a_real_question_has_the_gains_of_its_rule(project, neurotrialner):
    files = [neurotrialner / "full" / f"{name}.jsonl" for name in ("bvi", "sed")]
    project.import_files(*files)
    (row,) = project.diagnose()["questions"].query("words == 'pain' and count > 50").itertuples()
    read = [sorted(map(json.loads, f.open(encoding="utf-8")), key=lambda r: r["id"]) for f in files]
    concepts = sorted({span[2] for records in read for one in records for span in one["label"]})
    tables, pains, ends, offset = [], [], set(), 0
    for both in zip(*read, strict=True):
        words = list(re.finditer(r"[^\W_]+", both[0]["text"]))
        table = np.zeros((2, len(concepts), 2 * len(words) - 1), bool)
        for side, record in enumerate(both):
            for start, end, concept in record["label"]:
                held = [i for i, w in enumerate(words) if w.start() < end and start < w.end()]
                if held:
                    table[side, concepts.index(concept), 2 * held[0] : 2 * held[-1] + 1] = True
        pains += [offset + 2 * i for i, w in enumerate(words) if w[0] in ("pain", "Pain")]
        offset += table.shape[2]
        tables.append(table)
        ends |= {offset - 1, offset}
    marked, condition = np.concatenate(tables, axis=2), concepts.index("CONDITION")
    yes, no = marked.copy(), marked.copy()
    for unit in pains:
        yes[:, condition, unit] = marked[:, condition, unit].any()
        separators = [beside for beside in (unit - 1, unit + 1) if not {unit, beside} <= ends]
        no[:, condition, [unit, *separators]] = False
    before, *after = (cohen_kappa_score(*one.reshape(2, -1)) for one in (marked, yes, no))
    gains = [kappa - before for kappa in after]
    assert [row.kappa_gain_yes, row.kappa_gain_no] == pytest.approx(gains)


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
