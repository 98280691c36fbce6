"""Stored runs: reading them, and what they say."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np

from doubleread.errors import DoublereadError
from doubleread.experiment.curves import points
from doubleread.experiment.exchange import Exchange, exchange_rate
from doubleread.experiment.findings import Findings
from doubleread.experiment.results import Basis, Outcome, Series, Trial
from doubleread.experiment.settings import REFITS, Settings, stored_settings
from doubleread.experiment.significance import (
    FEWEST_REFITS,
    Counts,
    by_patient,
    loss_and_variance,
    randomisation_test,
)
from doubleread.experiment.trials import LEARNING_REPEATS, LEARNING_STEPS
from doubleread.experiment.verdict import Comparison, Cost, costs, stored_comparison, with_basis
from doubleread.report.experiment.sentences import differences
from doubleread.store import catalogue, connection, jobs, readings, runs
from doubleread.store.connection import Connection
from doubleread.store.jobs import Job
from doubleread.taggers.batch import STEP_LIMIT
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import cached, figure
from doubleread.workflows.compare.versions import versions
from doubleread.workflows.project.layers import bring_up_to_date

SUMMARY = (
    "run",
    "at",
    "coders",
    "state",
    "error",
    "outdated",
    "design",
    "part_of_speech",
    "l2",
    "version",
    "settings",
)
_UNFINISHED = {
    "running": "is still going on",
    "cancelled": "was cancelled",
    "interrupted": "was interrupted",
    "failed": "has failed",
}


@dataclass(frozen=True)
class Run:
    job: Job
    at: str
    coders: tuple[str, str]
    settings: Settings
    readings: str
    basis: Basis | None = field(repr=False)  # None until the documents are split

    @property
    def number(self) -> int:
        return self.job.pk

    @property
    def layers(self) -> tuple[str, ...]:
        return (*self.coders, *self.settings.other_layers)


def list_runs(path: Path) -> list[Run]:
    with connection.reading(path) as db:
        return [load_run(db, number) for number in runs.numbers(db)]


def get_run(path: Path, number: int) -> Run:
    with connection.reading(path) as db:
        return load_run(db, number)


def load_run(db: Connection, number: int) -> Run:
    row, job = runs.get(db, number), jobs.get(db, number)
    if row is None or job is None:
        listed = ", ".join(map(str, runs.numbers(db))) or "none"
        raise DoublereadError(f"There is no run {number}. The runs here are: {listed}.")
    basis = Basis(**row.basis) if row.basis else None
    if basis and row.reached_limit:
        basis.notices.append(STEP_LIMIT)
    return Run(job, row.at, row.coders, stored_settings(row.settings), row.readings, basis)


def summary(path: Path, run: Run) -> dict[str, Any]:
    basis = run.basis
    return {
        "run": run.number,
        "at": run.at,
        "coders": list(run.coders),
        "state": run.job.state,
        "error": run.job.error,
        "outdated": is_outdated(path, run),
        "design": basis.design if basis else None,
        "part_of_speech": basis.part_of_speech if basis else None,
        "l2": basis.l2 if basis else {},
        "version": basis.version if basis else None,
        "settings": asdict(run.settings),
    }


def notices(run: Run, *, outdated: bool) -> list[str]:
    """What a reader of its figures must know."""
    said = []
    if run.job.state != "finished":
        state = _UNFINISHED[run.job.state]
        said.append(f"This run {state}, so its figures are not final. {run.job.error}".strip())
    if outdated:
        said.append("The data has changed since this run.")
    return said + (run.basis.notices if run.basis else [])


def contrast(run: Run, other: Run) -> str:
    """What differs between two runs, in a sentence."""
    sides = [differences(a.settings, b.settings) for a, b in ((run, other), (other, run))]
    if set(run.coders) != set(other.coders):
        for side, coders in zip(sides, (run.coders, other.coders), strict=True):
            side.insert(0, " and ".join(coders))
    said = f"Runs {run.number} and {other.number} have the same settings."
    if sides[0]:
        own, others = map(", ".join, sides)
        said = f"What differs: run {run.number} ({own}) against run {other.number} ({others})."
    alike = set(run.layers) == set(other.layers)
    return f"{said} Their data differs." if alike and run.readings != other.readings else said


def readings_hash(db: Connection, names: Sequence[str], *, latest: bool) -> str:
    """An imported reading never changes, so its number stands for it. Derived ones come and go."""
    layers = catalogue.layers(db)
    is_derived = {name: layers[name].kind in ("adjudicated", "derived") for name in names}
    used = versions(db, names, latest=latest).values()
    imported = sorted(pk for read in used for name, pk in read.items() if not is_derived[name])
    derived = (pk for read in used for name, pk in read.items() if is_derived[name])
    described = [imported, readings.contents(db, derived), catalogue.concept_changes(db)]
    return hashlib.sha256(json.dumps(described).encode()).hexdigest()


@figure(inputs.concepts, layers="names")
def current_hash(path: Path, names: Sequence[str], latest: bool) -> str | None:
    """None where one of the layers has been left out."""
    with connection.reading(path) as db:
        if not catalogue.layers(db).keys() >= set(names):
            return None
    bring_up_to_date(path, names)
    with connection.reading(path) as db:
        return readings_hash(db, names, latest=latest)


def is_outdated(path: Path, run: Run) -> bool:
    return current_hash(path, run.layers, run.settings.after_correction) != run.readings


@figure(inputs.concepts)
def run_findings(path: Path, run: Run) -> Findings:
    with connection.reading(path) as db:
        basis = load_run(db, run.number).basis  # it may have come since `run` was read
        rows = runs.trials(db, run.number, without=Series.SWAP)
    outcomes = [
        Outcome(Trial(learner, Series(series), *place), *scores)
        for (learner, series, *place), scores in rows.items()
    ]
    # The coder test needs λ = 0 and 100 even where the curves leave them out.
    shown = points(
        outcome
        for outcome in outcomes
        if outcome.trial.series != Series.MIX or outcome.trial.step in run.settings.lambdas
    )
    concepts = basis.concepts if basis else []
    return Findings(run.coders, run.settings.learners, concepts, run.settings.other_layers, shown)


@figure(inputs.concepts)
def run_comparisons(path: Path, run: Run) -> list[Comparison]:
    """λ = 0 against λ = 100, wherever both are in.

    A finished run keeps its own: they take long to compute, and may have been published.
    """
    with connection.reading(path) as db:
        stored, basis = runs.tests(db, run.number), load_run(db, run.number).basis
    if basis is None:
        return []
    if stored is not None:
        return [stored_comparison(record, basis.concepts) for record in stored]
    batches = product(run.settings.learners, (0, 1))
    each = (_compare(path, run, learner, alpha, basis) for learner, alpha in batches)
    return [comparison for comparison in each if comparison]


def _compare(path: Path, run: Run, learner: str, alpha: int, basis: Basis) -> Comparison | None:
    trial, refits = Trial(learner, Series.MIX, alpha), run.settings.refits
    with connection.reading(path) as db:
        real = counts_at_ends(db, run.number, trial)
        arrived = runs.paired_repeats(db, run.number, learner, Series.SWAP, alpha)
    if real is None:
        return None
    own, other = (by_patient(end, basis.patients_tested(alpha)) for end in real)
    micro_p, macro_p = randomisation_test(own, other, run.settings.seed)
    # The verdict waits for the last refit.
    judged = _costs(path, run.number, trial, arrived) if 0 < refits == len(arrived) else []
    exchange = None
    if judged and not judged[0].withheld_because:
        exchange = _exchange(path, run.number, trial, basis, judged[0])
    return Comparison(learner, alpha, micro_p, macro_p, refits, judged, exchange)


def _exchange(path: Path, number: int, trial: Trial, basis: Basis, cost: Cost) -> Exchange | None:
    """None unless the learning curves are all in."""
    shape = (Series.LEARN_ALPHA, Series.LEARN_BETA), LEARNING_STEPS, range(LEARNING_REPEATS)
    counts = []
    for series, step, repeat in product(*shape):
        key = trial._replace(series=series, step=step, repeat=repeat)
        with connection.reading(path) as db:
            if (by_concept := runs.counts(db, number, key)) is None:
                return None
        counts.append(by_concept.sum(axis=1))
    curve = run_findings(path, get_run(path, number)).series(
        Series.LEARN_ALPHA, trial.learner, trial.alpha
    )
    return exchange_rate(
        [point.documents for point in curve],
        np.reshape(counts, (*map(len, shape), -1, 3)),
        basis.patients_tested(trial.alpha),
        cost.loss.training_error,
    )


def provisional_cost(path: Path, run: Run, learner: str, alpha: int) -> tuple[Cost, int] | None:
    """The overall cost by the refits that are in, and their number. None while they are too few."""
    with connection.reading(path) as db:
        # No more than a usual run has, since a page asks again at each arrival.
        arrived = runs.paired_repeats(db, run.number, learner, Series.SWAP, alpha)[:REFITS]
    if len(arrived) < FEWEST_REFITS:
        return None
    judged = cached(path, _costs, run.number, Trial(learner, Series.MIX, alpha), arrived)
    return (judged[0], len(arrived)) if judged else None


@figure(inputs.concepts)
def _costs(path: Path, number: int, trial: Trial, refits: Sequence[int]) -> list[Cost]:
    """By the coder test with these refits. Empty where a trial is missing."""
    with connection.reading(path) as db:
        basis, real = load_run(db, number).basis, counts_at_ends(db, number, trial)
    if basis is None or real is None:
        return []
    patients, refitted = basis.patients_tested(trial.alpha), []
    for refit in refits:
        with connection.reading(path) as db:  # briefly, since a reader holds up every writer
            swapped = counts_at_ends(db, number, trial._replace(series=Series.SWAP, repeat=refit))
        if swapped is None:  # the run has just been deleted
            return []
        refitted.append(loss_and_variance(*(by_patient(end, patients) for end in swapped)))
    judged = costs(*real, np.array(refitted), basis.concepts, patients)
    return with_basis(judged, basis, trial.alpha)


def counts_at_ends(db: Connection, number: int, trial: Trial) -> tuple[Counts, Counts] | None:
    """Of this trial at λ = 0, on α's labels, and at λ = 100, on β's. None until both are in."""
    own, other = (runs.counts(db, number, trial._replace(step=step)) for step in (0, 100))
    return None if own is None or other is None else (own, other)
