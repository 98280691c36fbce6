"""The models by themselves: values in, values out."""

from itertools import pairwise, product

import numpy as np
import pytest

from doubleread.corpus.model import Span
from doubleread.disputes import find_differences
from doubleread.suggest import evidence, span_probabilities, texts
from doubleread.suggest.evidence import Coded, Knowledge
from doubleread.suggest.sides import Reviewed, Sides, suggest_sides
from doubleread.suggest.suspects import find_suspects
from doubleread.values import replace
from doubleread.workflows.jobs.progress import silent
from tests.suggest.notes import as_spans, clean, note, slipped


def reviewed(name, text, take=None, **readings):
    readings = {c: s if isinstance(s, tuple) else as_spans(s) for c, s in readings.items()}
    differing = find_differences(readings).disputes
    disputes = {f"{name}/{i}": dispute for i, dispute in enumerate(differing)}
    answers = {key: dispute.options[take] for key, dispute in disputes.items()} if take else {}
    return Reviewed(text, readings, disputes, answers)


def with_tea(number, take=None, name=None):
    """Ben marks “tea”, and Ana does not."""
    text, drug, sign, tea = note(number)
    return reviewed(name or number, text, take, ana=[drug, sign], ben=[drug, sign, tea])


def alone(notes):
    return [Coded(text, {"ana": as_spans(spans)}) for text, spans in notes.values()]


def test_with_no_decisions_the_agreed_spans_decide_each_kind_of_dispute():
    (theirs, flags), ours = slipped(), clean()
    documents = [
        reviewed(k, text, ana=spans, ben=theirs[k][1]) for k, (text, spans) in ours.items()
    ]
    sides = suggest_sides(documents, silent)
    assert len(sides) == len(flags)
    for document in documents:
        for key, dispute in document.disputes.items():
            assert (sides[key].spans, sides[key].decisions) == (dispute.options["ana"], 0)
    drug = note(0)[0][slice(*note(0)[1][:2])]
    holding = sum(drug in text for text, _ in ours.values()) - 1
    # Two coders read each of the other notes, and Ben gave one drug the wrong concept.
    marked = 2 * holding - (drug in note(2)[0])
    counted = f"“{drug}” was marked as DRUG {marked} of {2 * holding} times."
    assert sides["n00/0"].reason == f"In other documents, {counted}"


def test_decisions_turn_the_suggestion_and_raise_its_confidence():
    sides = Sides([with_tea(i) for i in range(60)], silent)

    def after(count, take):
        documents = [with_tea(i, take if i < count else None) for i in range(60)]
        return sides.suggest(documents, silent)["59/0"]

    kept, dropped, early = after(50, "ben"), after(50, "ana"), after(8, "ana")
    assert (kept.spans, dropped.spans) == (as_spans([note(59)[3]]), ())
    assert min(kept.confidence, dropped.confidence) > 0.85
    assert early.confidence < dropped.confidence
    times = f"{dropped.decisions} of {dropped.decisions} times"
    assert f"reviewers rejected “tea” as DRUG {times}" in dropped.reason


def test_no_decision_reaches_the_suggestions_of_its_own_text():
    twin = with_tea(7, name="twin")
    twin = replace(twin, text=twin.text.upper())
    others = [with_tea(i, ("ana", "ben")[i % 3 > 0]) for i in range(40) if i != 7]
    sides = Sides([with_tea(7), twin, *others], silent)
    first, *rest = (
        sides.suggest([with_tea(7, take), twin, *others], silent) for take in (None, "ana", "ben")
    )
    for later in rest:
        assert (later["7/0"], later["twin/0"]) == (first["7/0"], first["twin/0"])
        assert later != first


def test_no_decision_reaches_the_suggestions_of_its_own_patient():
    def notes(take):
        return [
            replace(
                with_tea(i, take if i % 8 == 0 else ("ana", "ben")[i % 3 > 0]), patient=f"{i % 8}"
            )
            for i in range(40)
        ]

    sides = Sides(notes(None), silent)
    first, second = (sides.suggest(notes(take), silent) for take in ("ana", "ben"))
    assert [first[f"{i}/0"] == second[f"{i}/0"] for i in range(0, 40, 8)] == [True] * 5
    assert first != second


def test_a_text_s_own_spans_do_not_reach_the_taggers_that_judge_it():
    notes = clean(40)
    changed = notes | {"n07": (note(7)[0], [note(7)[3]])}
    before, after = (dict(Knowledge(alone(n), silent).about(range(40))) for n in (notes, changed))
    assert after[7].beliefs.table == pytest.approx(before[7].beliefs.table, abs=1e-6)
    assert max(np.abs(after[i].beliefs.table - before[i].beliefs.table).max() for i in after) > 0.01
    tea = after[7].text.mark(as_spans([note(7)[3]])[0])
    assert after[7].elsewhere(tea) == (0, 0, 0, 39)


def test_an_answer_that_is_no_coder_s_lowers_the_confidence():
    taken = [with_tea(i, "ben") for i in range(60)]
    edited = [
        replace(document, answers={f"{i}/0": as_spans([[0, 3, "DRUG"]])})
        for i, document in enumerate(taken)
    ]
    sides = Sides(taken, silent)
    mixed = sides.suggest([*taken[:30], *edited[30:]], silent)["0/0"]
    assert mixed.spans == sides.suggest(taken, silent)["0/0"].spans
    assert 0.35 < mixed.confidence < 0.7


def test_the_names_and_order_of_coders_and_documents_change_nothing():
    documents = [with_tea(i, ("ana", "ben", None)[i % 3]) for i in range(30)]
    renamed = [
        reviewed(
            i,
            document.text,
            ("z", "a", None)[i % 3],
            a=document.readings["ben"],
            z=document.readings["ana"],
        )
        for i, document in enumerate(documents)
    ]
    assert suggest_sides(renamed[::-1], silent) == suggest_sides(documents, silent)


def test_of_three_coders_the_majority_counts():
    documents = [
        reviewed(i, note(i)[0], a=[note(i)[1]], b=[note(i)[1]], c=[note(i)[1]]) for i in range(20)
    ]
    word = [[0, 5, "DRUG"]]
    documents += [reviewed("x", "Xanax now", a=word, b=word, c=[[0, 5, "SIGN"]])]
    documents += [reviewed("y", "Yawns now", a=word, b=[], c=[])]
    sides = suggest_sides(documents, silent)
    assert (sides["x/0"].spans, sides["y/0"].spans) == (as_spans(word), ())
    assert sides["x/0"].reason.startswith("2 of the 3 coders marked it so.")


def test_an_attribute_follows_the_words_that_go_with_it_elsewhere():
    def mass(name, said, *sides):
        text = f"A mass in the {said} breast, study {name}."
        ana, ben = ((Span(((2, 6),), "MASS", (("side", side),)),) for side in sides)
        return reviewed(name, text, ana=ana, ben=ben)

    documents = [mass(i, side, side, side) for i, side in enumerate(["left", "right"] * 15)]
    documents += [mass(said, said, "left", "right") for said in ("left", "right")]
    suggested = suggest_sides(documents, silent)
    for said in ("left", "right"):
        assert suggested[f"{said}/0"].spans[0].attributes == (("side", said),)
        assert f"“{said}” stands had side: {said}" in suggested[f"{said}/0"].reason


def test_each_kind_of_slip_is_found_with_its_remedy():
    notes, flags = slipped()
    result = find_suspects(alone(notes), silent)
    flagged = {f"n{i:02}": suspect for i, suspect in result.ranked}
    assert len(result.ranked) == len(flags)
    assert {k: ((suspect.span,), suspect.problem) for k, suspect in flagged.items()} == {
        k: (as_spans([span]), problem) for k, (span, problem) in flags.items()
    }
    assert (flagged["n02"].proposed, flagged["n03"].proposed) == as_spans([note(2)[1], note(3)[2]])
    assert "“tea” was left unmarked 79 of 79 times" in flagged["n01"].reason
    assert result.kappa > 0.9


def test_only_what_both_coders_got_wrong_is_flagged_in_agreed_spans():
    notes, _ = slipped()
    others = clean() | {key: notes[key] for key in ("n00", "n02")}
    documents = [
        Coded(text, {"ana": as_spans(spans), "ben": as_spans(others[key][1])})
        for key, (text, spans) in notes.items()
    ]
    assert sorted(i for i, _ in find_suspects(documents, silent).ranked) == [0, 2]


def test_documents_beyond_the_sample_are_judged_alike_in_any_chunks(monkeypatch):
    documents = alone(slipped()[0] | {f"m{i}": (note(i)[0], [note(i)[2]]) for i in range(90, 96)})
    monkeypatch.setattr(texts, "TRAINING_BUDGET", 0)
    monkeypatch.setattr(texts, "LEAST_TOKENS", 800)
    whole = find_suspects(documents, silent)
    outside = set(range(80, 86)) - set(Knowledge(documents, silent).sample)
    assert outside
    assert outside <= {i for i, suspect in whole.ranked if suspect.problem == "missed"}
    monkeypatch.setattr(evidence, "_CELLS", 1000)
    assert find_suspects(documents, silent) == whole


def test_spans_that_the_text_does_not_explain_get_low_scores():
    dice, documents = np.random.default_rng(0), []
    for _ in range(60):
        text = " ".join(f"w{n}" for n in dice.integers(10, 40, 30))
        documents.append(
            Coded(text, {"a": as_spans([[4 * (at := int(dice.integers(27))), 4 * at + 7, "X"]])})
        )
    result = find_suspects(documents, silent)
    assert result.kappa < 0.1
    assert all(suspect.score < 0.2 for _, suspect in result.ranked)


@pytest.mark.parametrize(
    "odd",
    [
        [("", [])],
        [("+ %", [[0, 1, "X"]])],
        [("fever", [[0, 5, "X"]])] * 3,
        [
            ("发烧和咳嗽", [[0, 2, "X"]]),
            ("", []),
            ("a + b", [[2, 3, "Y"], [0, 5, "X"], [0, 1, "X"]]),
        ],
    ],
)
def test_next_to_no_data_gives_an_answer_all_the_same(odd):
    documents = [reviewed(i, text, ana=spans, ben=[]) for i, (text, spans) in enumerate(odd)]
    sides = suggest_sides(documents, silent)
    assert sides.keys() == {key for document in documents for key in document.disputes}
    assert all(0.3 < side.confidence < 0.85 and side.reason for side in sides.values())
    assert all(
        suspect.score < 0.2
        for _, suspect in find_suspects(alone(dict(enumerate(odd))), silent).ranked
    )


def test_span_probabilities_equal_a_sum_over_every_tagging():
    dice, length = np.random.default_rng(1), 5
    scores, steps = dice.normal(size=(length, 3)), dice.normal(size=(3, 3))
    table, bundles = np.zeros((1, 4, length)), np.arange(length, dtype=np.uint32)[:, None].copy()
    starts = np.array([0, length])
    span_probabilities._smooth(
        starts, bundles, scores, np.exp(steps), np.zeros((length, 3)), table[0]
    )
    beliefs = span_probabilities.Beliefs({"X": 0}, table)
    paths = {
        "".join("OBI"[tag] for tag in tags): np.exp(
            scores[range(length), tags].sum() + sum(steps[pair] for pair in pairwise(tags))
        )
        for tags in product(range(3), repeat=length)
    }
    expected = {
        (first, stop, "X"): sum(
            weight
            for path, weight in paths.items()
            if path[first:stop] == "B" + "I" * (stop - first - 1) and path[stop : stop + 1] != "I"
        )
        / sum(paths.values())
        for stop in range(length + 1)
        for first in range(stop)
    }
    assert {mark: beliefs.exactly(mark) for mark in expected} == pytest.approx(expected)
    assert set(beliefs.likely(0.05)) == {mark for mark, p in expected.items() if p >= 0.05}
