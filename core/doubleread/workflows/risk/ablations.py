"""Starting, running and looking up a project's ablations."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from doubleread.errors import DoublereadError
from doubleread.risk import ablation
from doubleread.risk.ablation import FOLDS, Ablation
from doubleread.store import catalogue, connection, jobs, risk
from doubleread.values import replace
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.jobs.progress import Progress, silent
from doubleread.workflows.jobs.runner import Attempt, attempting, detach, makes_needless
from doubleread.workflows.labelling import lexicons
from doubleread.workflows.project.layers import caveats
from doubleread.workflows.risk import models, training_layers
from doubleread.workflows.risk.extraction import PRESET, settings_of

FEATURES = "paper"


@dataclass(frozen=True)
class Plan:
    layers: Sequence[str] = ()
    preset: str = PRESET
    thresholds: Sequence[str] = ()
    features: str = FEATURES
    folds: int = FOLDS
    seed: int = 0


@dataclass(frozen=True)
class Stored:
    number: int
    at: str
    plan: Plan
    job: jobs.Job
    outdated: bool


def run_here(path: Path, plan: Plan, progress: Progress = silent) -> Ablation:
    plan = _checked(path, plan)
    basis = _basis(path, plan)
    with connection.writing(path) as db:
        number = risk.add_ablation(db, asdict(plan), basis)
    with attempting(path, number, 0, progress) as attempt:
        return work(attempt)


def launch(path: Path, plan: Plan, seen: int | None = None) -> int:
    """Start it in another process, unless it would repeat one. Returns the number of either.

    `seen` is the newest ablation that the user knew of.
    """
    plan = _checked(path, plan)
    basis = _basis(path, plan)
    with connection.writing(path) as db:
        for number, row in risk.ablations(db).items():
            if (Plan(**row.plan), row.basis) == (plan, basis) and makes_needless(row.job, seen):
                return number
        number = risk.add_ablation(db, asdict(plan), basis)
    detach(path, number, 0, taggers=False)
    return number


def _checked(path: Path, plan: Plan) -> Plan:
    """As it will be stored. What is sure to fail leaves nothing behind."""
    settings_of(plan.preset, plan.thresholds)
    models.check_features(plan.features)
    layers = training_layers.choose_layers(path, plan.layers)
    ablation.usable(training_layers.annotated_notes(path, layers), plan.folds)
    return replace(plan, layers=list(layers), thresholds=list(plan.thresholds))


def work(attempt: Attempt) -> Ablation:
    path = attempt.path
    plan = ablations(path)[attempt.job].plan
    result = ablation.ablate(
        training_layers.annotated_notes(path, training_layers.choose_layers(path, plan.layers)),
        training_layers.lexicons_of(path),
        settings_of(plan.preset, plan.thresholds),
        features=plan.features,
        folds=plan.folds,
        seed=plan.seed,
        progress=attempt.report,
    )
    result = replace(result, notices=[*result.notices, *caveats(path, plan.layers)])
    with attempt.writing() as db:
        risk.set_result(db, attempt.job, ablation.as_data(result))
    return result


def ablations(path: Path) -> dict[int, Stored]:
    """By number, the newest first."""
    with connection.reading(path) as db:
        rows = risk.ablations(db)
    return {
        number: Stored(number, row.at, plan, row.job, row.basis != _basis(path, plan))
        for number, row in rows.items()
        for plan in [Plan(**row.plan)]
    }


@figure()
def result_of(path: Path, number: int) -> Ablation:
    with connection.reading(path) as db:
        data = risk.result(db, number)
    if data is None:
        raise DoublereadError(f"Ablation {number} was deleted or never finished. Run another.")
    return ablation.from_data(data)


def _basis(path: Path, plan: Plan) -> str:
    """A layer's revision rises with its readings and with the document filter."""
    with connection.reading(path) as db:
        revisions = [
            layer.revision for name, layer in catalogue.layers(db).items() if name in plan.layers
        ]
    described = json.dumps([revisions, lexicons.lexicon_versions(path)], sort_keys=True)
    return hashlib.sha256(described.encode()).hexdigest()
