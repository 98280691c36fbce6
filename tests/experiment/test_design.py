"""The training sets are those that the method asks for."""

import numpy as np
import pytest
from sklearn.metrics import cohen_kappa_score

from doubleread import DoublereadError
from doubleread.experiment.assembly import Assembly
from doubleread.experiment.plan import make_plan
from doubleread.experiment.results import Series
from doubleread.experiment.settings import make_settings
from doubleread.experiment.tasks import run_task
from doubleread.experiment.trials import share_of, stages
from doubleread.experiment.tuning import tuning_tasks
from doubleread.values import replace
from doubleread.workflows.experiment import inputs, launcher
from doubleread.workflows.jobs import runner
from tests.experiment.notes import coded


def study_of(project, **given):
    settings = make_settings(**{"part_of_speech": "none", "refits": 0, "repeats": 2} | given)
    start = launcher.new_run(project.path, ("ana", "ben"), settings)
    with runner.attempting(project.path, *start) as attempt:
        return inputs.load_study(attempt)


def recipes(study, series):
    return {r.trial: r for stage in stages(study) for r in stage if r.trial.series == series}


@pytest.mark.parametrize(
    ("documents", "percent", "count"), [(119, 50, 60), (25, 10, 3), (24, 10, 2)]
)
def test_shares_are_rounded_half_up(documents, percent, count):
    assert share_of(documents, percent) == count


def test_mixtures_are_nested_and_of_the_right_size(notes):
    study, _ = study_of(notes)
    mixed = recipes(study, Series.MIX)
    assert len(mixed) == 2 * (2 + 9 * 2)
    chosen = {}
    for trial, recipe in sorted(mixed.items()):
        (training,) = recipe.sets
        by_beta = set(training.documents[training.sources != trial.alpha])
        assert len(by_beta) == int(24 * trial.step / 100 + 0.5)
        assert by_beta >= chosen.get((trial.alpha, trial.step - 10, trial.repeat), set())
        chosen[trial.alpha, trial.step, trial.repeat] = by_beta
    assert chosen[0, 50, 0] != chosen[0, 50, 1]


@pytest.mark.parametrize("design", ["holdout", "cv", "all"])
def test_no_text_is_on_both_sides_of_any_split(project, jsonl, design):
    ana, ben = coded(own=32)
    for i in range(8):
        ana[f"twin{i}"], ben[f"twin{i}"] = ana[f"d00{i}"], ben[f"d00{i}"]
    ana["alone"] = ana["d010"]
    ben["also"] = ana["d030"]
    project.import_files(jsonl("ana", ana), jsonl("ben", ben))
    texts = np.array([text for _, (text, _) in sorted((ana | ben).items())])
    study, basis = study_of(project, design=design, learning_curve=True, self_consistency=True)
    for recipe in (recipe for stage in stages(study) for recipe in stage):
        for training in recipe.sets:
            assert not set(texts[training.documents]) & set(
                texts[training.split.tests[recipe.trial.alpha]]
            )
    for split in study.division.splits:
        for task in tuning_tasks(study, "crf", split, "tune"):
            assert {*task.test, *task.fits[0].documents} == set(split.train)
            assert not set(texts[task.test]) & set(texts[task.fits[0].documents])
    if design == "cv":
        assert sorted(basis.test_documents[0]) == sorted(ana.keys() & ben.keys())
        assert basis.untested == [len(ana.keys() - ben.keys()), len(ben.keys() - ana.keys())]
    elif design == "all":
        assert list(map(sorted, basis.test_documents)) == [sorted(ana), sorted(ben)]
        folds = study_of(project, design="cv")[0].division.splits
        assert [list(s.train) for s in study.division.splits] == [list(s.train) for s in folds]
    else:
        assert set(basis.test_documents[0]) == ana.keys() - ben.keys() - {"alone"}
        assert "repeat a training text" in basis.notices[0]


def test_cross_validation_is_chosen_for_few_own_documents_and_says_so(project, jsonl):
    ana, ben = coded(own=29)
    project.import_files(jsonl("ana", ana), jsonl("ben", ben))
    _, basis = study_of(project)
    assert basis.design == "cv"
    assert "30 documents of their own to test on (29)" in basis.notices[0]


def test_coders_without_a_shared_document_get_a_remedy(project, jsonl):
    ana, ben = coded(shared=0)
    project.import_files(jsonl("ana", ana), jsonl("ben", ben))
    with pytest.raises(DoublereadError, match="no document in common"):
        project.sweep()


@pytest.mark.parametrize("design", ["holdout", "cv"])
def test_too_few_shared_documents_get_a_remedy_and_leave_no_run(project, jsonl, design):
    ana, ben = coded(shared=1)
    project.import_files(jsonl("ana", ana), jsonl("ben", ben))
    with pytest.raises(DoublereadError, match=r"needs 5 different documents.*have 1"):
        project.sweep(design=design, l2="auto", self_consistency=True)
    assert project.runs.list().empty


def test_holdout_without_documents_to_test_on_gets_a_remedy(project, jsonl):
    ana, ben = coded(shared=7)
    shared = {key: ana[key] for key in ben if key in ana}
    project.import_files(jsonl("ana", shared), jsonl("ben", ben))
    with pytest.raises(DoublereadError, match=r"ana has none\. Choose the design cv"):
        project.sweep(design="holdout")


def test_self_consistency_says_where_it_has_fewer_than_twenty_folds(project, jsonl):
    ana, ben = coded(shared=7)
    project.import_files(jsonl("ana", ana), jsonl("ben", ben))
    study, basis = study_of(project, self_consistency=True)
    assert [len(recipe.sets) for recipe in recipes(study, Series.SELF).values()] == [7, 7]
    assert basis.notices == ["Self-consistency has 7 folds, not 20: one for each text."]


def test_union_and_intersection_are_taken_on_t_units(project, jsonl):
    for coder, spans in (("ana", [[0, 3, "X"], [4, 5, "X"]]), ("ben", [[2, 7, "X"]])):
        project.import_files(jsonl(coder, {str(i): (f"a b c d {i}", spans) for i in range(5)}))
    study, _ = study_of(project)
    tagged = ["".join("OBI"[tag] for tag in source[0, :5]) for source in study.material.tags]
    assert tagged == ["BIBOO", "OBIIO", "BIIIO", "OBBOO"]


def test_predicted_tags_are_stored_as_spans_that_stay_within_their_documents(project, jsonl):
    for coder in ("ana", "ben"):
        project.import_files(
            jsonl(coder, {str(i): (f"ab c, d{i}", [[0, 2, "X"]]) for i in range(10)})
        )
    study, _ = study_of(project, lambdas=[0])
    plan = make_plan(study, stages(study), {("crf", split): 1.0 for split in study.division.splits})
    assembly = Assembly(study, plan)
    tags = np.array(
        [["OBI".index(tag) for tag in "BBI" + "IOI"]], np.int8
    )  # a fold's two documents
    for task in plan.tasks:
        trials = assembly.add(replace(run_task(study.material, task), predictions=tags))
    _, detail = trials[0]
    expected = [[(0, 2), (3, 8)], [(0, 2), (6, 8)]] * 5
    assert detail.predictions.tolist() == [
        [position, 0, *span] for position, spans in enumerate(expected) for span in spans
    ]


def test_no_tagger_is_trained_twice_and_kappa_follows_the_mixture(notes):
    study, basis = study_of(notes, repeats=1, lambdas=[0, 30, 70, 100])
    plan = make_plan(study, stages(study), {("crf", study.division.splits[0]): 1.0})
    concepts = [basis.concepts[fit.concept] for task in plan.tasks for fit in task.fits]
    assert (concepts.count("DRUG"), concepts.count("SYMPTOM")) == (1, 4)

    features, tags = study.material.features, study.material.tags

    def t_units(training, sources):
        each = (
            tags[source, concept, features.starts[document] : features.starts[document + 1]]
            for concept in (0, 1)
            for document, source in zip(training.documents, sources, strict=True)
        )
        return np.concatenate([np.append(row > 0, row[1:] == 2) for row in each])

    assembly, mixed = Assembly(study, plan), recipes(study, Series.MIX)
    outcomes = [o for task in plan.tasks for o, _ in assembly.add(run_task(study.material, task))]
    assert len(outcomes) == 8
    for outcome in outcomes:
        (training,) = mixed[outcome.trial].sets
        own = t_units(training, [outcome.trial.alpha] * 24)
        assert outcome.kappa == pytest.approx(
            cohen_kappa_score(own, t_units(training, training.sources))
        )


def test_too_many_concepts_are_refused_before_a_run_begins(project, jsonl):
    shared = {f"d{i}": (f"fever {i}", [[0, 5, f"C{i}"]]) for i in range(300)}
    own = {"bens": ("cough", [[0, 5, "Rare"]])}
    project.import_files(jsonl("ana", shared), jsonl("ben", shared | own))
    with pytest.raises(DoublereadError, match=r"“ana” and “ben” have 301 concepts, .* at most 300"):
        project.sweep()
    assert project.runs.list().empty
    project.rename_concept("Rare", "C0", merge=True)
    assert launcher.forecast(project.path, ("ana", "ben"), make_settings()).shared == 300
