"""The paper's worked examples (sections 4 and 5) and its kinds of error (section 7.1)."""

import pytest

from doubleread.corpus.i2b2_tags import Tag
from doubleread.corpus.model import Span
from doubleread.errors import DoublereadError
from doubleread.risk.extractor import Extractor
from doubleread.risk.features import mention_features, time_features
from doubleread.risk.settings import RUN_1, RUN_2
from doubleread.risk.text.note import Note


def feature(features, name):
    return {f.removeprefix(f"{name}=") for f in features if f.startswith(f"{name}=")}


def features_of(extractor, text, concept, kind=mention_features):
    span = next(span for span in extractor.candidates(text) if span.concept == concept)
    return kind(Note(text), span)


def test_first_example(run_1):
    features = features_of(
        run_1, "He has a history of diabetes and sleep apnea.", "DIABETES mention"
    )
    assert feature(features, "F1") == {"1:of", "2:history", "3:a", "4:has", "5:he"}
    assert feature(features, "F2") == {"1:and", "2:sleep", "3:apnea"}
    # The paper's list lacks "and", although its F2 has it.
    assert feature(features, "F3") == {"a", "apnea", "has", "he", "history", "of", "sleep", "and"}
    assert {"F7=affirmed", "F8=historical", "F9=actual", "F10=patient"} <= features
    assert features.isdisjoint({"F4", "F5", "F6"})
    assert not any("diabetes" in name for name in features)


@pytest.mark.parametrize("fragments", [((15, 18), (23, 26)), ((15, 28),)])
def test_second_example_as_a_candidate_and_as_a_plain_highlight(fragments):
    note = Note("His hemoglobin A1c was 7.4 % a month ago.")
    features = mention_features(note, Span(fragments, "DIABETES A1C"))
    assert {"F12=was", "F13=aaa", "F14=0.0", "F15=same line", "F16=1"} == {
        name for name in features if name[:3] in ("F12", "F13", "F14", "F15", "F16", "F17")
    }


@pytest.mark.parametrize(
    ("text", "concept", "expected"),
    [
        ("Two aunts had 2 bouts of angina", "CAD symptom", {"F3=0", "F4", "F10=other"}),
        ("She hasn't had any angina", "CAD symptom", {"F5", "F5=hasn't", "F7=negated"}),
        ("Call if there is angina", "CAD symptom", {"F6", "F6=if", "F9=hypothetical"}),
        ("Things to watch:\nangina", "CAD symptom", {"F11=things to watch"}),
        ("shooting for A1c of 8.0", "DIABETES A1C", {"F17"}),
        ("A1c\n8", "DIABETES A1C", {"F15=other line", "F16=0"}),
    ],
)
def test_the_other_features(run_1, text, concept, expected):
    assert expected <= features_of(run_1, text, concept)


def test_time_features_name_the_type_and_the_drug_classes(run_1):
    features = features_of(run_1, "On Vytorin", "MEDICATION", time_features)
    assert {"F18=MEDICATION", "F19=ezetimibe", "F19=statin"} <= features


@pytest.mark.parametrize(
    ("text", "rejected", "stage", "reason"),
    [
        ("no type 2 diabetes", "type 2 diabetes", "polarity", "denied"),
        ("patient is not obese", "obese", "polarity", "denied"),
        ("goal A1c is 7.0", "A1c … 7.0", "polarity", "goal"),
        ("target A1c value is 7.5", "A1c … 7.5", "polarity", "goal"),
        ("shooting for A1c of 8.0", "A1c … 8.0", "polarity", "goal"),
        ("obese abdomen", "obese", "validity", "abdomen"),
        ("NG tube lavage showed 200 cc", "NG", "validity", "nasogastric"),
        ("Allergies:\n- penicillin\n- lisinopril", "lisinopril", "polarity", "allergies"),
        ("ALLERGIES\n\nSULFA\n\nZOCOR", "ZOCOR", "polarity", "allergies"),
        ("Her mother has diabetes", "diabetes", "polarity", "someone else"),
        ("FAMILY HISTORY\nAsthma\nHypertension", "Hypertension", "polarity", "relative"),
        ("2/02: A1c 6.50.", "A1c … 6.50", "threshold", "not over 6.5"),
        ("Glucose 190.", "Glucose … 190", "threshold", "two different"),
    ],
)
def test_what_does_not_count_is_rejected_with_its_reason(run_1, text, rejected, stage, reason):
    extraction = run_1.extract(text)
    (rejection,) = extraction.rejections
    assert (rejection.span.text_in(text), rejection.stage) == (rejected, stage)
    assert reason in rejection.reason
    assert extraction.tags == {Tag("SMOKER", status="unknown"), Tag("FAMILY_HIST", "not present")}


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("A 75-year-old diabetic whose glycemic control is good.", {"DIABETES mention": "bda"}),
        (
            "His CRF include HTN, elevated cholesterol, smoking, male gender.",
            {"HYPERTENSION mention": "bda", "HYPERLIPIDEMIA mention": "bda", "SMOKER current": ""},
        ),
        (
            "Test  Result  Flag  Ref. Range\nSodium  140\nCholesterol 245 mg/dl\nLDL  95  0-129",
            {"HYPERLIPIDEMIA high chol.": "b"},
        ),
        ("CHOL  TRIG  HDL  LDL\n190  250  45  181", {"HYPERLIPIDEMIA high LDL": "b"}),
        ("s/p ant SEMI + stent LAD", {"CAD event": "b"}),
        ("Stress (3/88): rev. anterolateral ischemia", {"CAD test": "b"}),
        ("normal ECG but a small anteroseptal zone of ischemia", {"CAD test": "b"}),
        ("occasional and very transient episodes of angina", {"CAD symptom": "b"}),
        ("Meds: atenolol\nPlan: stop atenolol.", {"MEDICATION beta blocker": "bd"}),
        ("NG 0.4 mg SL prn", {"MEDICATION nitrate": "bda"}),
    ],
)
def test_what_counts_is_found(factors_in, text, expected):
    assert factors_in(text) == expected


def test_only_the_right_number_is_the_value(run_1):
    text = "A1c 7.8 19 days ago"
    extraction = run_1.extract(text)
    assert [span.text_in(text) for span in extraction.findings[0].evidence] == ["A1c … 7.8"]
    assert [(r.span.text_in(text), r.stage) for r in extraction.rejections] == [
        ("A1c … 19", "validity")
    ]


def test_run_2_leaves_out_glucose_and_imprecise_terms(factors_in, lexicons):
    text = "Glucose 190 and 210. Has heart disease. On aspirin."
    assert set(factors_in(text)) == {"DIABETES glucose", "CAD mention", "MEDICATION aspirin"}
    assert set(factors_in(text, Extractor(lexicons, RUN_2))) == {"MEDICATION aspirin"}


def test_thresholds_change_at_prediction(factors_in, lexicons):
    text = "A1c 6.50. LDL 120. BP 140/85. Her waist is 37 inches."
    assert set(factors_in(text)) == {"HYPERLIPIDEMIA high LDL"}
    settings = RUN_1.with_thresholds("A1c >= 6,5", "ldl>130", "systolic≥140", "waist-women>35")
    changed = Extractor(lexicons, settings)
    assert set(factors_in(text, changed)) == {
        "DIABETES A1C",
        "HYPERTENSION high bp",
        "OBESE waist circum.",
    }
    assert factors_in("His waist is 37 inches.", changed) == {}
    assert factors_in("His waist is 110 cm.", changed) == {"OBESE waist circum.": "d"}


@pytest.mark.parametrize("change", ["a1c<7", "a1c", "pulse>90", "ldl>1,000", "ldl>" + "9" * 400])
def test_a_bad_threshold_is_refused(change):
    with pytest.raises(DoublereadError, match="threshold"):
        RUN_1.with_thresholds(change)
