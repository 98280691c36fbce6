"""Starting, resuming and sizing up runs."""

from dataclasses import asdict, dataclass
from pathlib import Path

import numpy as np

from doubleread.errors import DoublereadError
from doubleread.experiment.duration import expected_seconds
from doubleread.experiment.execution import Workers, cores
from doubleread.experiment.settings import Settings
from doubleread.experiment.study import check_enough, choose_design
from doubleread.store import catalogue, connection, jobs, runs
from doubleread.taggers.parts_of_speech import choose_tagger
from doubleread.workflows import choosing
from doubleread.workflows.counting import pair_counts
from doubleread.workflows.experiments import training
from doubleread.workflows.experiments.runs import get_run, is_outdated, load_run, readings_hash
from doubleread.workflows.jobs import attempting, detach
from doubleread.workflows.progress import Progress, silent
from doubleread.workflows.versions import versions


@dataclass(frozen=True)
class Forecast:
    design: str
    notice: str
    shared: int
    own: tuple[int, int]
    seconds: float


def forecast(path: Path, pair: tuple[str, str], settings: Settings) -> Forecast:
    counts = pair_counts(path, pair)
    design, notice = choose_design(settings.design, pair, counts.single_coded)
    check_enough(pair, design, len(counts.tokens))
    concepts = int(np.count_nonzero(counts.documents_with()[:-1]))
    seconds = expected_seconds(settings, design, int(counts.tokens.sum()), concepts, cores())
    return Forecast(design, notice, len(counts.tokens), counts.single_coded, seconds)


def new_run(path: Path, pair: tuple[str, str], settings: Settings) -> tuple[int, int]:
    """The run's number and its attempt's. What is sure to fail leaves no run behind."""
    choose_tagger(settings.part_of_speech, settings.language)
    choosing.bring_up_to_date(path, settings.other_layers)
    with connection.writing(path) as db:
        layers = catalogue.layers(db)
        for name in settings.other_layers:
            if name not in layers or name in pair:
                others = ", ".join(other for other in layers if other not in pair) or "none"
                raise DoublereadError(
                    f"“{name}” is not one of the other layers, which are: {others}."
                )
        read = versions(db, pair).values()
        own = [sum(found.keys() == {name} for found in read) for name in pair]
        design, _ = choose_design(settings.design, pair, own)
        check_enough(pair, design, len(read) - sum(own))
        number = jobs.add(db)
        used = readings_hash(db, [*pair, *settings.other_layers], settings.after_correction)
        runs.add(db, number, (layers[pair[0]].pk, layers[pair[1]].pk), asdict(settings), used)
    return number, 0


def reopen_run(path: Path, number: int) -> tuple[int, int]:
    if is_outdated(path, get_run(path, number)):
        raise DoublereadError(f"The data has changed since run {number} began. Start a new run.")
    with connection.writing(path) as db:
        job = load_run(db, number).job
        if job.state in ("running", "finished"):
            raise DoublereadError(f"Run {number} is {job.state}, so there is nothing to resume.")
        jobs.restart(db, number)
    return number, job.attempt + 1


def run_here(
    path: Path, start: tuple[int, int], workers: Workers, progress: Progress = silent
) -> int:
    with attempting(path, *start, progress) as attempt:
        training.train(attempt, workers)
    return attempt.job


def run_detached(path: Path, start: tuple[int, int]) -> int:
    detach(path, *start)
    return start[0]
