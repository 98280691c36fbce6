"""What each setting is taught, the folds and the intervals. No test says which setting wins."""

import numpy as np
import pytest
from scipy.stats import bootstrap

from doubleread import DoublereadError
from doubleread.corpus.i2b2_tags import EVERY_MENTION
from doubleread.corpus.model import Document, Reading, Span, as_labels
from doubleread.project.risk import Risk
from doubleread.report.risk import ablation as worded
from doubleread.risk import ablation, regimes
from doubleread.risk.paired import resample
from doubleread.risk.regimes import Annotated
from doubleread.risk.scores import Counts, Scores
from doubleread.risk.settings import RUN_2
from doubleread.values import replace
from doubleread.workflows.labelling.shipped_lexicons import shipped_lexicons
from doubleread.workflows.risk import ablations

TEXT = (
    "Has had hypertension. HTN is stable. No diabetes. Takes Lipitor. Takes aspirin.\n\n"
    "LDL 160.\n\nA1c 5.5."
)
TAGS = ("HYPERTENSION mention, before DCT", "MEDICATION statin, before DCT")


def span(words, concept, **attributes):
    places = ((TEXT.index(word), TEXT.index(word) + len(word)) for word in words.split("…"))
    return Span(tuple(places), concept, tuple(sorted(attributes.items())))


HIGHLIGHTS = Reading(
    (span("had hypertension", "HYPERTENSION mention", time="before DCT"),), as_labels(TAGS)
)
LABELLED = Reading(
    (
        span("hypertension", "HYPERTENSION mention", label="positive"),
        span("HTN", "HYPERTENSION mention", label="positive"),
        span("diabetes", "DIABETES mention", label="negative"),
        span("aspirin", "MEDICATION", label="positive", time="during DCT"),
    )
)


def taught(regime, highlights=HIGHLIGHTS, labelled=LABELLED):
    extractor = regimes.widest_extractor(shipped_lexicons())
    lesson = regimes.lesson_of(Annotated(Document("1", TEXT), highlights, labelled), extractor)
    return {s.text_in(TEXT): dict(s.attributes)["label"] for s in lesson.under(regime).spans}


def test_what_each_setting_is_taught():
    # Lipitor's class is tagged and A1c is within its limit, so neither is presumed negative.
    presumed = {"diabetes": "negative", "aspirin": "invalid", "LDL … 160": "invalid"}
    assert taught("NONORM") == {"had hypertension": "positive", **presumed}
    assert taught("NORM") == {"hypertension": "positive", **presumed}
    goldneg = {"hypertension": "positive", "diabetes": "negative", "LDL … 160": "invalid"}
    assert taught("GOLDNEG") == goldneg
    assert taught("RUN2") == {**goldneg, "HTN": "positive", "aspirin": "positive"}


def test_a_label_outranks_a_wrong_highlight():
    wrong = Reading((span("No diabetes", "DIABETES mention", time="before DCT"),), as_labels(TAGS))
    assert taught("NORM", wrong)["diabetes"] == "positive"
    assert taught("GOLDNEG", wrong)["diabetes"] == "negative"


def test_an_unlabelled_candidate_is_invalid_only_if_every_mention_is_labelled():
    assert "Lipitor" not in taught("RUN2", None)
    complete = replace(LABELLED, answers=as_labels([EVERY_MENTION]))
    assert taught("RUN2", None, complete)["Lipitor"] == "invalid"


def annotated(records):
    return [Annotated(record.document, record.highlights, record.truth) for record in records]


def test_every_setting_has_the_same_folds_and_no_model_sees_its_patients(records, monkeypatch):
    patient = {record.document.text: record.document.fields["patient"] for record in records}
    trained, tested = [], {}

    def teach(lessons, regime, features):
        lessons = list(lessons)
        model = regimes.teach(lessons, regime, features)
        trained.append((model, regime, frozenset(patient[lesson.note.text] for lesson in lessons)))
        return model

    class Watched(ablation.Extractor):
        def extract(self, note):
            tested.setdefault(id(self.model), []).append(patient[note.text])
            return super().extract(note)

    monkeypatch.setattr(ablation, "teach", teach)
    monkeypatch.setattr(ablation, "Extractor", Watched)
    notes = annotated(records)
    result = ablation.ablate(notes, shipped_lexicons(), RUN_2, features="paper", folds=3)
    for model, _, seen in trained:
        assert set(tested[id(model)]) == set(patient.values()) - seen
    folds = [{seen for _, name, seen in trained if name == regime} for regime in regimes.REGIMES]
    assert [len(seen) for seen in folds[0]] == [8, 8, 8]
    assert all(own == folds[0] for own in folds)
    assert list(result.scores) == ["RULES", "NONORM", "NORM", "GOLDNEG", "RUN2"]
    gold = sum(len(record.highlights.labels) for record in records)
    assert {scores.micro.tp + scores.micro.fn for scores in result.scores.values()} == {gold}


def systems(patients=40, notes=3):
    """Two systems whose errors depend mostly on the patient."""
    random = np.random.default_rng(1)
    owner = {f"{p}-{n}": str(p) for p in range(patients) for n in range(notes)}
    hard = random.integers(0, 9, patients)
    first = {
        name: Counts(10, int(hard[int(p)]), int(random.integers(3))) for name, p in owner.items()
    }
    second = {name: counts + Counts(fp=int(random.integers(2))) for name, counts in first.items()}
    return {"a": Scores(first, {}, {}, ()), "b": Scores(second, {}, {}, ())}, owner


def test_intervals_agree_with_scipy_resampling_patients():
    scores, owner = systems()
    paired = resample(scores, owner)

    def f1(name, drawn):
        notes = scores[name].notes
        return sum((notes[f"{p}-{n}"] for p in drawn for n in range(3)), Counts()).f1

    for ours, statistic in (
        (paired.of("a"), lambda drawn: f1("a", drawn)),
        (paired.gain("b", "a"), lambda drawn: f1("b", drawn) - f1("a", drawn)),
    ):
        options = {"n_resamples": 1500, "method": "percentile", "random_state": 5}
        low, high = bootstrap((np.arange(40),), statistic, **options).confidence_interval
        assert ours.value == pytest.approx(statistic(range(40)))
        assert (ours.low, ours.high) == pytest.approx((low, high), abs=0.08 * (high - low))
    assert paired.of("a", "macro").value == pytest.approx(scores["a"].macro.f1)
    same = paired.gain("a", "a")
    assert (same.value, same.low, same.high) == (0, 0, 0)


@pytest.mark.parametrize(
    ("order", "words"), [("ab", "lowers"), ("ba", "raises"), ("aa", "no clear difference")]
)
def test_the_headline_follows_the_interval(order, words):
    scores, owner = systems()
    named = {"NONORM": scores[order[0]], "NORM": scores[order[1]]}
    assert words in worded.headline(ablation.Ablation(named, owner, 5, []))


def test_notes_that_some_setting_cannot_use_are_left_out_of_all_and_counted(records):
    notes = annotated(records)
    notes[0] = replace(notes[0], labelled=None)
    notes[1] = replace(notes[1], document=replace(notes[1].document, fields={}))
    kept, said = ablation.usable(notes, 5)
    assert kept == notes[1:]
    assert [sentence.count("(1)") for sentence in said] == [1, 1]
    with pytest.raises(DoublereadError, match="cannot be 20 folds"):
        ablation.usable(notes, 20)
    with pytest.raises(DoublereadError, match="needs a layer of highlights"):
        ablation.usable([replace(note, highlights=None) for note in notes], 5)


def test_library_and_command_agree_and_the_result_is_stored(labelled, cli):
    table = Risk(labelled.path).ablate("highlights", folds=2, seed=3)
    assert list(table.setting) == ["RULES", "NONORM", "NORM"]
    assert list(table.change[1:]) == pytest.approx(list(table.f1.diff()[1:]))
    assert "GOLDNEG and RUN2 need fine-grained labels" in table.attrs["notices"][0]
    options = ("--layer", "highlights", "--folds", 2, "--seed", 3, "--json")
    printed = cli("risk", "ablate", labelled.path, *options)
    assert [row["f1_low"] for row in printed["settings"]] == pytest.approx(
        list(table.f1_low), abs=1e-5
    )
    assert printed["synthetic"]
    stored = ablations.result_of(labelled.path, 1)
    assert [row["f1_high"] for row in worded.setting_records(stored)] == list(table.f1_high)
    assert worded.about(stored)["factors"] == table.attrs["factors"]
    assert not ablations.ablations(labelled.path)[1].outdated
    labelled.select(exclude="101-01")
    assert ablations.ablations(labelled.path)[1].outdated


def test_a_split_by_the_filter_that_parts_a_patient_s_notes_gets_a_notice(labelled, records):
    documents = [record.document for record in records]
    last = documents[-1].fields["patient"]
    whole_patient = [document.id for document in documents if document.fields["patient"] == last]
    labelled.select(exclude=[documents[0].id, *whole_patient])
    labelled.risk.train("highlights")
    labelled.select(include=[documents[0].id, *whole_patient])
    notices = labelled.risk.extract().attrs["notices"]
    assert any("other notes of the same patients as 1 of these" in said for said in notices)
