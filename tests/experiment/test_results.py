import json

import pandas as pd
import plotly.graph_objects as go
import pytest
from pandas.testing import assert_frame_equal
from typer.testing import CliRunner

from doubleread import DoublereadError
from doubleread.cli import application
from doubleread.corpus.tokens import tokenize
from doubleread.experiment import significance
from doubleread.experiment.curves import MICRO
from doubleread.experiment.results import Series, Trial
from doubleread.report.experiment.figures import (
    Overlay,
    curves_figure,
    learning_figure,
    live_panels,
    paper_figures,
)
from doubleread.taggers.features import extract_features
from doubleread.workflows.experiment import predictions, runs
from tests.experiment.notes import coded

SMALL = {"part_of_speech": "none", "lambdas": [0, 50, 100], "repeats": 2, "refits": 0, "l2": 0.1}


def command(*arguments):
    done = CliRunner().invoke(application(), [*map(str, arguments), "--json"])
    assert done.exit_code == 0, done.exception
    return json.loads(done.stdout)


def micro(scores, authoritative, series="mix"):
    rows = scores[(scores.level == "micro") & (scores.authoritative == authoritative)]
    return rows[rows.series == series]


@pytest.mark.parametrize("design", ["holdout", "cv"])
@pytest.mark.parametrize(
    ("learner", "engine"), [("crf", "fast"), ("crf", "crfsuite"), ("hmsvm", "fast")]
)
def test_an_under_annotator_costs_recall(notes, design, learner, engine):
    scores = notes.sweep(**SMALL, design=design, learners=learner, engine=engine, jobs=1)
    own, _, other = micro(scores, "ana").itertuples()
    assert own.f1 > 0.9
    assert other.recall < own.recall - 0.08
    assert other.precision > 0.9
    assert (own.kappa, other.kappa) == pytest.approx((1, notes.agreement().kappa[0]))
    average = scores[(scores.level == "micro") & scores.authoritative.isna()]
    both = micro(scores, "ana").f1.to_numpy() + micro(scores, "ben").f1.to_numpy()
    assert list(average.f1) == pytest.approx(both / 2)


@pytest.mark.parametrize("engine", ["fast", "crfsuite"])
def test_only_the_seed_changes_the_result(notes, engine):
    serial = notes.sweep(**SMALL, engine=engine, jobs=1)
    assert_frame_equal(serial, notes.sweep(**SMALL, engine=engine, jobs=2), check_exact=True)
    assert list(serial.kappa) != list(notes.sweep(**SMALL, engine=engine, seed=1, jobs=1).kappa)


def test_the_verdict_finds_a_planted_loss_and_clears_an_agreed_concept(project, jsonl):
    ana, ben = coded(shared=60, own=60)
    project.import_files(jsonl("ana", ana), jsonl("ben", ben))
    run = project.sweep(**SMALL | {"refits": 99}).attrs["run"]
    overall, drug, symptom = project.runs.verdicts(run).query("authoritative == 'ana'").itertuples()
    assert (symptom.verdict, drug.verdict, drug.loss) == ("harmful", "safe", 0)
    assert overall.paper_p_micro == 0.0001
    assert symptom.sentence.endswith("mostly in recall.")
    assert set(project.runs.verdicts(run, tolerance=60).verdict) == {"safe"}


def test_a_concept_that_one_coder_never_marks_costs_everything_and_no_more(project, jsonl):
    ana, ben = coded(shared=60, own=60)
    ben = {k: (text, [s for s in spans if s[2] != "DRUG"]) for k, (text, spans) in ben.items()}
    project.import_files(jsonl("ana", ana), jsonl("ben", ben))
    project.sweep(**SMALL | {"refits": 99})
    missed, invented = project.runs.verdicts(1).query("concept == 'DRUG'").itertuples()
    assert (missed.loss, missed.loss_high, missed.verdict) == (1, 1, "harmful")
    assert (invented.loss, invented.p) == (1, 0.01)


def test_a_finished_run_keeps_its_tests_whatever_is_drawn_later(notes, monkeypatch):
    notes.sweep(**SMALL | {"refits": 19})
    before = notes.runs.verdicts(1)
    monkeypatch.setattr(significance, "SHUFFLES", 99)
    notes.rename_concept("DRUG", "TREATMENT")
    after = notes.runs.verdicts(1)
    assert_frame_equal(after, before.replace({"concept": {"DRUG": "TREATMENT"}}), check_exact=True)


def test_the_further_series(notes, jsonl):
    notes.import_files(jsonl("gold", coded()[0]))
    more = {"combinations": True, "learning_curve": True, "self_consistency": True}
    scores = notes.sweep(**SMALL, **more, other_layers="gold")
    own, _, other = micro(scores, "ana").f1
    # Ben's spans are among Ana's, and the reference is a copy of hers.
    expected = {"union": own, "layer": own, "intersection": other}
    assert {name: micro(scores, "ana", name).f1.item() for name in expected} == expected
    assert other < micro(scores, "ana", "both").f1.item() <= own
    from_ana, from_ben = (micro(scores, "ana", f"learn-{who}") for who in ("alpha", "beta"))
    assert list(from_ana.training_documents) == [3, 6, 12, 18, 24]
    assert list(from_ben.training_documents) == [3, 6, 12, 18, 24, 39, 54]
    assert from_ana.f1.iloc[0] < from_ana.f1.iloc[-1] == own
    assert micro(scores, "ben", "self").f1.item() < micro(scores, "ana", "self").f1.item()

    findings = runs.run_findings(notes.path, runs.get_run(notes.path, scores.attrs["run"]))
    assert notes.runs.changes(1).micro_change_percent[0] == pytest.approx(100 * (other / own - 1))
    drawn = [curves_figure(findings, panels) for *_, panels in paper_figures(findings, "cv")]
    live = live_panels("crf", MICRO, "DRUG")
    drawn.append(curves_figure(findings, live, references=True, overlay=Overlay("1", findings)))
    for figure in [*drawn, learning_figure(findings, "crf")]:
        low, high = go.Figure(figure).layout.yaxis.autorangeoptions.include
        assert high - low == pytest.approx(0.10)
    assert [number for number, *_ in paper_figures(findings, "cv")] == [5, 6]


def test_any_layer_can_be_authoritative(notes, jsonl):
    notes.import_files(jsonl("gold", coded()[0]))
    as_gold = micro(notes.sweep(["gold", "ben"], **SMALL), "gold")
    assert list(as_gold.f1) == list(micro(notes.sweep(["ana", "ben"], **SMALL), "ana").f1)


def test_regularisation_is_chosen_without_the_test_labels(notes, jsonl):
    def chosen():
        run = notes.sweep(**SMALL | {"l2": "auto"}).attrs["run"]
        return runs.get_run(notes.path, run).basis.l2["crf"]

    before = chosen()
    assert before[0] < 10, "clean labels on few documents want little regularisation"
    ana, ben = coded()
    notes.import_files(jsonl("ana", {k: (ana[k][0], []) for k in ana.keys() - ben.keys()}))
    assert chosen() == before


@pytest.mark.parametrize("design", ["holdout", "cv", "all"])
def test_the_stored_predictions_are_those_behind_the_counts(notes, design):
    scores = notes.sweep(**SMALL, design=design)
    run, (ana, _) = runs.get_run(notes.path, scores.attrs["run"]), coded()
    units = 0
    for document in run.basis.test_documents[0]:
        spans = notes.runs.predictions(run.number, document)
        for span in spans[(spans.authoritative == "ana") & (spans["lambda"] == 100)].itertuples():
            units += 2 * len(ana[document][0][span.start : span.end].split()) - 1
    last = micro(scores, "ana").iloc[-1]
    assert units == last.true_positives + last.false_positives > 0
    with pytest.raises(DoublereadError, match="did not test on “nowhere”"):
        notes.runs.predictions(run.number, "nowhere")


def test_one_document_is_shown_with_the_labels_that_the_run_was_scored_on(notes, jsonl):
    dispute = notes.disputes().iloc[0]
    text, spans = coded()[0][dispute.document]
    notes.review.decide(dispute.id, reviewer="Kim", take="ana")
    notes.import_files(jsonl("ana", {dispute.document: (text, [])}))  # a correction
    run = runs.get_run(notes.path, notes.sweep(**SMALL, design="cv").attrs["run"])
    trial = Trial("crf", Series.MIX, alpha=0)
    shown = predictions.tagged_document(notes.path, run, trial, dispute.document)
    assert [[span.start, span.end, span.concept] for span in shown.truth] == spans


def test_the_command_gives_what_the_library_does(notes):
    notes.sweep(**SMALL)
    shown = command("runs", notes.path, 1)
    assert_frame_equal(pd.DataFrame(shown["changes"]), notes.runs.changes(1), atol=1e-6)
    assert shown["tests"][0].keys() >= set(notes.runs.verdicts(1)) - {"level", "concept"}
    assert shown["tests"][0]["no_verdict_because"] == "the coder test was left out"
    marked = command("runs", notes.path, 1, "--document", "d030")
    assert marked == notes.runs.predictions(1, "d030").to_dict("records") != []


@pytest.mark.parametrize(("language", "shared"), [("italian", 1), ("other", 0)])
def test_stemming_follows_the_language(language, shared):
    text = "noduli nodulo"
    features = extract_features([text], [tokenize(text)], "paper", language)
    own, other = (
        set(features.members[features.bundle_starts[bundle] : features.bundle_starts[bundle + 1]])
        for bundle in features.bundles[:, 0]
    )
    assert len(own & other) == 4 + 1 + shared  # the prefixes and the case, and perhaps the stem


def test_a_run_records_its_part_of_speech_tagger(notes):
    automatic = SMALL | {"part_of_speech": "auto"}
    first = notes.sweep(**automatic)
    assert_frame_equal(notes.sweep(**automatic), first)  # now from the cached tags
    notes.sweep(**automatic, language="italian")
    assert list(notes.runs.list().part_of_speech.fillna("none")) == ["none", "textblob", "textblob"]


def test_a_spacy_model_tags_our_tokens(notes, tmp_path):
    spacy = pytest.importorskip("spacy")
    model = spacy.blank("it")
    model.add_pipe("attribute_ruler").add([[{"LOWER": "fever"}]], {"TAG": "NOUN"})
    model.to_disk(tmp_path / "model")
    notes.sweep(**SMALL | {"part_of_speech": str(tmp_path / "model")})
    assert notes.runs.list().part_of_speech[0] == str(tmp_path / "model")
    with pytest.raises(DoublereadError, match="spaCy has no model"):
        notes.sweep(**SMALL | {"part_of_speech": str(tmp_path / "none")})


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        (
            ["--features", "paper", "--l2", "1", "--engine", "crfsuite"],
            [0.387, 0.391, 0.349, 0.329],
        ),
        (["--features", "paper", "--l2", "1"], [0.387, 0.391, 0.349, 0.329]),
        (["--features", "paper", "--l2", "0.1"], [0.410, 0.417, 0.372, 0.358]),
        (["--features", "context", "--l2", "0.1"], [0.448, 0.452, 0.411, 0.387]),
    ],
)
def test_a_real_corpus_gives_the_independently_measured_scores(paper_split, options, expected):
    ends = ["--lambdas", "0,100", "--refits", "0"]
    points = command("sweep", paper_split.path, *options, *ends)["points"]
    places = [(point["authoritative"], point["lambda"]) for point in points]
    assert places == [("bvi", 0), ("bvi", 100), ("sed", 0), ("sed", 100)]
    assert [point["micro"]["f1"] for point in points] == pytest.approx(expected, abs=0.03)
    assert [point["kappa"] for point in points] == [1, 0.718395, 1, 0.718395]
