"""Training and ablations that are asked for twice, or from a tab that is out of date."""

import pytest

from doubleread.errors import StaleError
from doubleread.workflows.risk import ablations, models
from doubleread.workflows.risk.ablations import Plan


def test_a_model_that_the_user_never_saw_is_neither_replaced_nor_deleted(labelled):
    path = labelled.path
    models.train_and_keep(path, 0, ["highlights"], "rules")
    with pytest.raises(StaleError):
        models.train_and_keep(path, 0, ["fine-grained"], "rules")
    first = models.version(path)
    models.keep(path, models.from_upload("other.json", models.as_file(models.kept(path))), first)
    with pytest.raises(StaleError):
        models.keep(path, models.kept(path), first)
    with pytest.raises(StaleError):
        models.forget(path, first)
    assert models.kept(path).origin.file == "other.json"


def test_an_ablation_that_is_going_on_is_not_launched_again(labelled, monkeypatch):
    started = []
    monkeypatch.setattr(ablations, "detach", lambda path, job, *_, **__: started.append(job))
    plans = [Plan(), Plan(("fine-grained", "highlights")), Plan(folds=3)]
    assert [ablations.launch(labelled.path, plan) for plan in plans] == [1, 1, 2]
    assert started == [1, 2]
