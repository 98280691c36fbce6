"""Agreement on questions, against published tables, scikit-learn, statsmodels and NLTK."""

import itertools
import random

import numpy as np
import pytest
from nltk.metrics.agreement import AnnotationTask
from sklearn.metrics import accuracy_score, cohen_kappa_score, confusion_matrix
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests

from doubleread.agreement.answer_alpha import measure_alphas
from doubleread.agreement.answers import measure_answers
from doubleread.agreement.bootstrap import Bootstrap, _draws
from doubleread.corpus.model import Answer
from doubleread.corpus.questions import as_chosen, questions_in

KRIPPENDORFF_2004 = ["123321412...", "1233224125..", ".33323422513", "12332441251."]  # p. 230


def answered(rows, kind, order=()):
    """A row for each coder. An entry is a value or a set of them; “.” is unanswered."""
    documents = [
        {
            coder: [Answer("q", str(v)) for v in (sorted(own) if isinstance(own, set) else [own])]
            if own != "."
            else []
            for coder, own in zip("abcd", item, strict=False)
        }
        for item in zip(*rows, strict=True)
    ]
    guessed = questions_in(own for readers in documents for own in readers.values())["q"]
    return {"q": as_chosen(guessed, kind, order)}, documents


def scores_of(a, b, kind, order=(), patients=None):
    bootstrap = Bootstrap(patients or [""] * len(a))
    return measure_answers(("a", "b"), *answered([a, b], kind, order), bootstrap).questions["q"]


def alpha_of(rows, kind):
    bootstrap = Bootstrap([""] * len(rows[0]))
    return measure_alphas("abcd", *answered(rows, kind), bootstrap).alphas["q"].estimate


def values(scores):
    return {name: estimate.value for name, estimate in scores.figures.items()}


def noisy(choices, seed, size=60):
    dice = random.Random(seed)
    a = dice.choices(choices, k=size)
    return a, [own if dice.random() < 0.6 else dice.choice(choices) for own in a]


@pytest.mark.parametrize(
    ("table", "expected"),
    [
        ([[88, 14, 18], [10, 40, 10], [2, 6, 12]], {"kappa": 0.4915, "ac1": 0.5760}),  # Cohen 1960
        ([[46, 0, 0], [6, 32, 6], [0, 0, 10]], {"kappa": 0.8013, "observed": 0.88}),
        ([[118, 5], [2, 0]], {"kappa": -0.0234, "ac1": 0.9408}),  # a rare value, where κ misleads
    ],
)
def test_published_tables(table, expected):
    cells = itertools.product(range(len(table)), repeat=2)
    a, b = zip(*(("xyz"[i], "xyz"[j]) for i, j in cells for _ in range(table[i][j])), strict=True)
    figures = values(scores_of(a, b, "one"))
    assert {name: figures[name] for name in expected} == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(("kind", "alpha"), [("one", 0.743), ("ordered", 0.815), ("number", 0.849)])
def test_krippendorffs_four_coders(kind, alpha):
    assert alpha_of(KRIPPENDORFF_2004, kind).value == pytest.approx(alpha, abs=5e-4)


@pytest.mark.parametrize("seed", range(3))
def test_an_ordered_value_as_scikit_learn_has_it(seed):
    order = ["none", "mild", "never chosen", "severe", "fatal"]
    a, b = noisy(order[:2] + order[3:], seed)
    scores = scores_of(a, b, "ordered", order)
    for name, weights in [("kappa", None), *((f"{w}_kappa", w) for w in ("linear", "quadratic"))]:
        expected = cohen_kappa_score(a, b, labels=order, weights=weights)
        assert values(scores)[name] == pytest.approx(expected)
    assert values(scores)["observed"] == pytest.approx(accuracy_score(a, b))
    steps = np.mean([order.index(y) - order.index(x) for x, y in zip(a, b, strict=True)])
    assert values(scores)["mean_difference"] == pytest.approx(steps)
    table = [[scores.confusion.get((x, y), 0) for y in order] for x in order]
    assert table == confusion_matrix(a, b, labels=order).tolist()


def test_a_scale_keeps_the_steps_that_nobody_chose():
    a, b = noisy([1, 2, 5], 0)
    expected = cohen_kappa_score(a, b, labels=range(1, 6), weights="linear")
    assert values(scores_of(a, b, "ordered"))["linear_kappa"] == pytest.approx(expected)


def test_the_interval_is_that_of_scikit_learn_on_each_resample():
    a, b = (np.array(own) for own in noisy(list("xyz"), 1, size=40))
    patients = [f"p{i // 2}" for i in range(40)]
    estimate = scores_of(list(a), list(b), "one", patients=patients).figures["kappa"]
    weights = _draws(20)[Bootstrap(patients).groups, 1:].T.astype(float)
    observed = weights @ (a == b) / 40
    chance = sum((weights @ (a == v)) * (weights @ (b == v)) for v in "xyz") / 40**2
    kappas = (observed - chance) / (1 - chance)
    assert kappas[0] == pytest.approx(cohen_kappa_score(a, b, sample_weight=weights[0]))
    assert [estimate.low, estimate.high] == pytest.approx(np.quantile(kappas, [0.025, 0.975]))


@pytest.mark.parametrize("shift", [0, 10**12])
def test_a_number_as_nltk_has_it(shift):
    a, b = noisy([12.5, 30, 31, 55.25, 70], 2)
    data = [(c, i, x) for c, own in zip("ab", (a, b), strict=True) for i, x in enumerate(own)]
    expected = AnnotationTask(data, distance=lambda x, y: (x - y) ** 2).alpha()
    scores = scores_of([x + shift for x in a], [float(x + shift) for x in b], "number")
    assert values(scores) == pytest.approx(
        {
            "alpha": expected,
            "observed": np.mean(np.equal(a, b)),  # 30 is 30.0
            "mean_difference": np.mean(b) - np.mean(a),
        }
    )


def test_several_values_are_yes_no_tables_in_which_none_chosen_is_no():
    dice = random.Random(3)
    a, b = ([set(dice.sample("xyz", dice.randint(0, 2))) for _ in range(50)] for _ in "ab")
    scores = scores_of(a, b, "several")
    flat = [[value in own for value in "xyz" for own in side] for side in (a, b)]
    assert scores.documents == 50
    assert values(scores)["kappa"] == pytest.approx(cohen_kappa_score(*flat))
    x = scores.values["x"]
    table = confusion_matrix(flat[0][:50], flat[1][:50]).tolist()
    assert [[x.neither, x.only_b], [x.only_a, x.both]] == table
    data = [(c, i, "x" in own) for c, side in enumerate((a, b)) for i, own in enumerate(side)]
    only_x = [[own & {"x"} for own in side] for side in (a, b)]
    assert alpha_of(only_x, "several").value == pytest.approx(AnnotationTask(data).alpha())


def test_unanswered_is_not_no():
    scores = scores_of("yn.y..", "yny.y.", "one")
    assert (scores.documents, scores.answered_alone, values(scores)["kappa"]) == (2, (1, 2), 1)
    never_asked = scores_of([{"x"}, {"y"}], "..", "several")
    assert (never_asked.documents, values(never_asked)["kappa"]) == (0, None)


@pytest.mark.parametrize("kind", ["one", "several", "ordered", "number"])
def test_one_value_throughout_is_undefined(kind):
    scores = scores_of([0.1] * 7, [0.1] * 7, kind)
    assert (scores.leading[1].value, values(scores)["observed"]) == (None, 1)
    assert alpha_of([[0.1] * 7] * 3, kind).value is None


def test_who_answers_yes_more_often_is_mcnemars_test():
    a, b = ["yes"] * 23 + ["no"] * 37, ["yes"] * 20 + ["no"] * 3 + ["yes"] * 15 + ["no"] * 22
    lean = scores_of(a, b, "one").values["yes"].lean
    expected = mcnemar([[20, 3], [15, 22]], exact=False, correction=False).pvalue
    assert (lean.coder, lean.p) == ("b", pytest.approx(expected))
    assert scores_of(b, a, "one").values["yes"].lean.coder == "a"
    # The same differences in the notes of a few patients show nothing.
    patients = [f"p{i // 10}" for i in range(60)]
    assert scores_of(a, b, "one", patients=patients).values["yes"].lean.coder is None


def test_the_leanings_are_corrected_together():
    a, b = [{"x"}] * 12 + [{"y"}] * 4, [{"y"}] * 12 + [{"x"}] * 4
    alone = mcnemar([[0, 12], [4, 0]], exact=False, correction=False).pvalue
    lean = scores_of(a, b, "several").values["x"].lean
    assert alone < 0.05
    assert (lean.coder, lean.p) == (
        None,
        pytest.approx(multipletests([alone] * 2, 0.05, "h")[1][0]),
    )
