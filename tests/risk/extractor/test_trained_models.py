import json

import numpy as np
import pytest
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

from doubleread.corpus.i2b2_tags import AFTER, BEFORE, DURING, TIMES
from doubleread.corpus.model import Reading, Span, as_labels
from doubleread.errors import DoublereadError
from doubleread.risk.classifiers import Linear, fit
from doubleread.risk.extractor import Extractor
from doubleread.risk.model import Model, model_from_json, model_to_json
from doubleread.risk.settings import RUN_1
from doubleread.risk.trainer import train
from doubleread.values import replace

# The cues are nonsense, so that only learning can get them right.
LESSONS = [
    ("Blick diabetes seen.", "positive", (), ()),
    ("Florp diabetes seen.", "negative", (), ()),
    ("Zang diabetes seen.", "invalid", (), ()),
    ("Wug aspirin seen.", "positive", (BEFORE,), ()),
    ("Dax aspirin seen.", "positive", (DURING, AFTER), ()),
    ("Wug A1c 5.1 seen.", "positive", (BEFORE,), ()),
    ("Tove A1c 5.1 seen.", "positive", (DURING,), ()),
    ("Mimsy tobacco seen.", "positive", (), ("SMOKER past",)),
    ("Slithy tobacco seen.", "positive", (), ("SMOKER never",)),
    ("Gyre tobacco seen.", "positive", (), ("SMOKER current",)),
]


@pytest.fixture(scope="module")
def examples(run_1):
    def example(text, label, times, labels):
        (span,) = run_1.candidates(text)
        attributes = (*span.attributes, ("label", label), *(("time", time) for time in times))
        return text, Reading(
            (replace(span, attributes=tuple(sorted(attributes))),), as_labels(labels)
        )

    return [example(*lesson) for lesson in LESSONS]


@pytest.fixture(scope="module")
def model(examples):
    return train(examples * 5)


@pytest.mark.parametrize("options", [{}, {"rules": False}, {"rules": False, "polarity": False}])
def test_each_stage_learns_what_the_rules_do_not_know(factors_in, lexicons, examples, options):
    extractor = Extractor(lexicons, RUN_1, train(examples * 5, **options))
    assert factors_in("Blick DM2.", extractor) == {"DIABETES mention": "bda"}
    assert factors_in("Florp DM2. Zang DM2.", extractor) == {}
    assert factors_in("Wug Ecotrin seen.", extractor) == {"MEDICATION aspirin": "b"}
    assert factors_in("Dax Ecotrin seen.", extractor) == {"MEDICATION aspirin": "da"}
    assert factors_in("Mimsy tobacco.", extractor) == {"SMOKER past": ""}
    assert factors_in("Slithy tobacco.", extractor) == {"SMOKER never": ""}
    # Low values teach as much as high ones: the threshold applies afterwards.
    assert factors_in("Tove A1c 9.1 seen.", extractor) == {"DIABETES A1C": "d"}
    assert factors_in("Tove A1c 5.1 seen.", extractor) == {}


def test_a_rejection_says_which_classifier_made_it(lexicons, model):
    rejections = Extractor(lexicons, model=model).extract("Florp DM2. Zang DM2.").rejections
    assert [(r.stage, r.by_model) for r in rejections] == [("polarity", True), ("validity", True)]


def test_parts_without_data_run_on_rules_and_say_so(factors_in, lexicons, model):
    extractor = Extractor(lexicons, model=model)
    assert factors_in("No hypertension.", extractor) == {}
    extraction = extractor.extract("Blick diabetes. No hypertension.")
    assert extraction.on_rules == (
        "polarity of HYPERTENSION mention",
        "validity of HYPERTENSION mention",
    )
    assert set(extraction.on_rules) < set(model.on_rules())
    assert "validity of DIABETES mention" not in model.on_rules()
    assert factors_in("History of tobacco abuse.", extractor) == {"SMOKER ever": ""}, "never seen"


def test_a_few_examples_do_not_replace_the_rules(examples):
    assert train(examples * 4).polarity == {}
    assert set(train(examples, rules=False).polarity) == {"DIABETES mention"}


def test_without_a_polarity_stage_no_rule_stands_in_for_it(factors_in, lexicons, examples):
    one_stage = train(examples * 5, polarity=False, rules=False)
    extractor = Extractor(lexicons, model=one_stage)
    assert factors_in("If blick diabetes seen.", extractor) == {"DIABETES mention": "bda"}


def test_unlabelled_and_foreign_spans_teach_nothing():
    spans = Span(((0, 2),), "DIABETES mention"), Span(((0, 2),), "Mass", (("label", "positive"),))
    assert train([("DM", Reading(spans))]) == Model()


def test_time_constraints(factors_in, lexicons):
    margins = dict(zip(TIMES, (-3.0, -1.0, -2.0), strict=True))
    all_say_no = Model(
        times={time: Linear(margin, {}) for time, margin in margins.items()},
        timed=("MEDICATION", "CAD event"),
    )
    extractor = Extractor(lexicons, model=all_say_no)
    assert factors_in("HTN. Old MI. Aspirin.", extractor) == {
        "HYPERTENSION mention": "bda",
        "CAD event": "d",
    }
    assert [r.stage for r in extractor.extract("Aspirin.").rejections] == ["time"]


def test_saved_weights_give_scikit_learns_margins():
    dice = np.random.default_rng(0)
    rows = [frozenset(f"f{i}" for i in dice.choice(30, 6)) for _ in range(80)]
    answers = (dice.random(80) < 0.4).tolist()
    matrix = DictVectorizer(sparse=False).fit_transform([dict.fromkeys(row, 1) for row in rows])
    expected = LinearSVC(C=1, tol=1e-8).fit(matrix, answers).decision_function(matrix)
    linear = fit(rows, answers)
    assert [linear.margin(row) for row in rows] == pytest.approx(expected, abs=0.01)


def test_a_model_is_saved_as_plain_data(model, examples):
    saved = model_to_json(model)
    assert model_from_json(saved) == model_from_json(saved.encode("utf-16")) == model
    assert "training notes" in json.loads(saved)["privacy"]
    assert model_to_json(train(examples * 5)) == saved


@pytest.mark.parametrize(
    "damage",
    [
        {"format": "other"},
        {"version": 99},
        {"documents": "9"},
        {"timed": ["SMOKER"]},
        {"timed": [[]]},
        {"times": {}},
        {"times": {BEFORE: {"bias": 0, "weights": {}}}},
        {"validity": []},
        {"validity": {"Mass": {"bias": 0, "weights": {}}}},
        {"polarity": {"CAD event": {"bias": 0, "weights": {"a": "1"}}}},
        {"polarity": {"CAD event": {"bias": float("nan"), "weights": {}}}},
        {"smoking": {"past": {"bias": 10**400, "weights": {}}}},
    ],
)
def test_a_damaged_model_is_refused(model, damage):
    with pytest.raises(DoublereadError, match=r"^m\.json is"):
        model_from_json(json.dumps(json.loads(model_to_json(model)) | damage), "m.json")


@pytest.mark.parametrize(
    "content", [b"", b"\x80\x04\x95pickle", "[" * 100_000, '{"format": '], ids=len
)
def test_another_kind_of_file_is_refused(content):
    with pytest.raises(DoublereadError, match="not a risk-factor model"):
        model_from_json(content)
