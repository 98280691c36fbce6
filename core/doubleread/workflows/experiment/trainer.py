"""Carries a run out, writing each result to the project as it comes."""

import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, dataclass

from doubleread.errors import DoublereadError
from doubleread.experiment.assembly import Assembly
from doubleread.experiment.execution import Workers, run_tasks
from doubleread.experiment.plan import Penalties, fingerprint, make_plan
from doubleread.experiment.results import Basis, Detail, Outcome
from doubleread.experiment.study import Study
from doubleread.experiment.tasks import Task, TaskResult
from doubleread.experiment.trials import Stage, stages
from doubleread.experiment.tuning import best_l2, tuning_tasks
from doubleread.experiment.verdict import comparison_record
from doubleread.store import runs
from doubleread.taggers.learners import LEARNERS, load_engine
from doubleread.values import replace
from doubleread.workflows.experiment.inputs import load_study
from doubleread.workflows.experiment.runs import get_run, load_run, run_comparisons
from doubleread.workflows.jobs.progress import collector_paused
from doubleread.workflows.jobs.runner import Attempt


@dataclass(frozen=True)
class _Training:
    attempt: Attempt
    workers: Workers
    study: Study
    results: dict[str, TaskResult]  # by the task's name; at first, those of earlier attempts


def train(attempt: Attempt, workers: Workers) -> None:
    if workers.scheduler and get_run(attempt.path, attempt.job).settings.needs_vectors:
        raise DoublereadError(
            "Words can be recovered from an encoder’s vectors, so they are not sent to a cluster. "
            "Run the learner “encoder” without a scheduler."
        )
    attempt.report("Reading the documents")
    with collector_paused():
        study, basis = load_study(attempt, workers.jobs)
        wanted = stages(study)
    kept = _begin(attempt, replace(basis, fingerprint=fingerprint(study, wanted)))
    if not workers.scheduler:
        attempt.report("Preparing the learners, which takes longer the first time on a computer")
        for learner in study.settings.learners:
            load_engine(learner, study.settings.engine)

    training = _Training(attempt, workers, study, kept)
    l2 = _regularisation(training, wanted)
    _record_regularisation(attempt, l2)
    plan = make_plan(study, wanted, l2)
    _work(training, "Training", plan.tasks, Assembly(study, plan))
    attempt.report("Testing the differences", 1.0)
    comparisons = run_comparisons(attempt.path, get_run(attempt.path, attempt.job))
    attempt.report("Finished")
    with attempt.writing() as db:
        runs.set_tests(db, attempt.job, list(map(comparison_record, comparisons)))
        runs.clear_checkpoints(db, attempt.job)


def _begin(attempt: Attempt, basis: Basis) -> dict[str, TaskResult]:
    """Returns the results of earlier attempts.

    Tasks are numbered, so those results fit only where the very same plan is made again.
    """
    with attempt.writing() as db:
        begun = load_run(db, attempt.job).basis
        if begun is None:
            runs.set_basis(db, attempt.job, asdict(basis))
        elif begun.test_patients != basis.test_patients:
            raise DoublereadError(
                "The field “patient” has changed since this run began, so the rest would not be "
                "split as its finished part was. Start a new run."
            )
        elif (begun.version, begun.fingerprint) != (basis.version, basis.fingerprint):
            raise DoublereadError(
                "Doubleread, or a library that it uses, has changed since this run began, so the "
                "rest would not match its finished part. Start a new run."
            )
        return {
            task: TaskResult(task, counts, predictions)
            for task, counts, predictions in runs.checkpoints(db, attempt.job)
        }


def _regularisation(training: _Training, wanted: Sequence[Stage]) -> Penalties:
    """Each split chooses for itself: one fold's training documents are the others' tests."""
    study, recipes = training.study, (stage[0] for stage in wanted)
    places = dict.fromkeys((r.trial.learner, trained.split) for r in recipes for trained in r.sets)
    if (l2 := study.settings.l2) != "auto":
        return {(learner, split): l2 or LEARNERS[learner].l2 for learner, split in places}
    tasks = {place: tuning_tasks(study, *place, f"tune {i}") for i, place in enumerate(places)}
    _work(training, "Choosing the regularisation", [t for some in tasks.values() for t in some])
    return {place: best_l2(some, training.results) for place, some in tasks.items()}


def _record_regularisation(attempt: Attempt, l2: Penalties) -> None:
    by_learner: dict[str, list[float]] = {}
    for (learner, _), value in l2.items():
        by_learner.setdefault(learner, []).append(value)
    with attempt.writing() as db:
        runs.set_l2(db, attempt.job, by_learner)


def _work(
    training: _Training, step: str, tasks: Sequence[Task], assembly: Assembly | None = None
) -> None:
    """Run the tasks that no earlier attempt has finished."""
    attempt, results = training.attempt, training.results
    sizes = {task.name: len(task.fits) for task in tasks}
    inherited = sizes.keys() & results.keys()
    if assembly:
        for name in inherited:
            assembly.add(results[name])  # the trials that it completes were saved with it
    total, before = sum(sizes.values()), sum(sizes[name] for name in inherited)
    began, done = time.monotonic(), before
    attempt.report(f"{step}: {done:,} of {total:,} taggers", done / total)
    to_do = [task for task in tasks if task.name not in inherited]
    arriving = run_tasks(training.study.material, to_do, training.workers, attempt.report)
    with closing(arriving):
        for result in arriving:
            results[result.name] = result
            done += sizes[result.name]
            left = (time.monotonic() - began) * (total - done) / (done - before)
            attempt.report(f"{step}: {done:,} of {total:,} taggers", done / total, left)
            _save(attempt, result, assembly.add(result) if assembly else [])


def _save(attempt: Attempt, result: TaskResult, trials: list[tuple[Outcome, Detail]]) -> None:
    """A task and the trials that it completes, all or nothing."""
    with attempt.writing() as db:
        if result.reached_limit:
            runs.note_limit(db, attempt.job)
        runs.add_checkpoint(db, attempt.job, result.name, result.counts, result.predictions)
        for outcome, detail in trials:
            scores = outcome.kappa, outcome.documents, outcome.totals
            runs.add_trial(
                db, attempt.job, outcome.trial, scores, detail.counts, detail.predictions
            )
