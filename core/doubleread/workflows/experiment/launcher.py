"""Starting, resuming and sizing up runs."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np

from doubleread.corpus.folds import patient_of
from doubleread.errors import DoublereadError
from doubleread.experiment.duration import ENCODING_SECONDS, expected_seconds
from doubleread.experiment.execution import Workers
from doubleread.experiment.settings import Settings, check_concepts
from doubleread.experiment.study import Division, divide
from doubleread.pool import cores
from doubleread.store import catalogue, connection, documents, jobs, revisions, runs, vector_cache
from doubleread.store.connection import Connection
from doubleread.taggers.parts_of_speech import choose_tagger
from doubleread.taggers.pretrained import find_encoder
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.compare.counts import pair_counts
from doubleread.workflows.compare.versions import Versions, versions
from doubleread.workflows.experiment import trainer
from doubleread.workflows.experiment.inputs import without_training_documents
from doubleread.workflows.experiment.runs import get_run, is_outdated, load_run, readings_hash
from doubleread.workflows.jobs.progress import Progress, silent
from doubleread.workflows.jobs.runner import attempting, check_seen, detach, makes_needless
from doubleread.workflows.project.layers import bring_up_to_date
from doubleread.workflows.project.questions import questions_of

ANSWERS_ONLY = (
    "The experiment trains taggers on spans, and this project has only answers to questions. "
    "Import texts with spans to run it."
)


@dataclass(frozen=True)
class Forecast:
    design: str
    notice: str
    shared: int
    seconds: float
    documents: int  # that either coder read
    mean_tokens: float


class Start(NamedTuple):
    run: int
    attempt: int


@figure(inputs.concepts, layers="pair")
def forecast(path: Path, pair: tuple[str, str], settings: Settings) -> Forecast:
    counts = pair_counts(path, pair)
    with connection.reading(path) as db:
        division = _likely_division(db, pair, settings)
    design, notice = division.design, " ".join(division.notices)
    concepts = len(counts.concepts_used())
    seconds = expected_seconds(settings, design, int(counts.tokens.sum()), concepts, cores())
    return Forecast(
        design,
        notice,
        len(counts.tokens),
        seconds,
        len(division.groups),
        float(counts.tokens.mean()),
    )


def encoding_seconds(path: Path, settings: Settings, forecast: Forecast) -> float:
    """What the forecast leaves out, since it is needed only once. A large encoder takes longer."""
    if not settings.needs_vectors:
        return 0
    encoded = vector_cache.count(path, find_encoder(settings.encoder).digest)
    return max(0, forecast.documents - encoded) * forecast.mean_tokens * ENCODING_SECONDS / cores()


def launch(path: Path, pair: tuple[str, str], settings: Settings, seen: int | None = None) -> int:
    """Start a run in another process, unless it would repeat one. Returns the number of either.

    `seen` is the newest run that the user knew of.
    """
    _prepare(path, pair, settings)
    with connection.writing(path) as db:
        used = _checked_readings(db, pair, settings)
        for run in (load_run(db, number) for number in runs.numbers(db)):
            same = (run.coders, run.settings, run.readings) == (pair, settings, used)
            if same and makes_needless(run.job, seen):
                return run.number
        start = _add_run(db, pair, settings, used)
    detach(path, *start)
    return start.run


def new_run(path: Path, pair: tuple[str, str], settings: Settings) -> Start:
    _prepare(path, pair, settings)
    with connection.writing(path) as db:
        return _add_run(db, pair, settings, _checked_readings(db, pair, settings))


def _prepare(path: Path, pair: tuple[str, str], settings: Settings) -> None:
    choose_tagger(settings.part_of_speech, settings.language)
    if settings.needs_vectors:
        find_encoder(settings.encoder)
    bring_up_to_date(path, [*pair, *settings.other_layers])


def _checked_readings(db: Connection, pair: tuple[str, str], settings: Settings) -> str:
    """The hash of those that a run would use. What is sure to fail leaves no run behind."""
    layers = catalogue.layers(db)
    for name in pair:  # those of an earlier run may have been left out since
        if name not in layers:
            raise DoublereadError(f"There is no layer “{name}” any more. Choose another pair.")
    if not any(layer.spans for layer in layers.values()) and questions_of(db):
        raise DoublereadError(ANSWERS_ONLY)
    for name in settings.other_layers:
        if name not in layers or name in pair:
            others = ", ".join(other for other in layers if other not in pair) or "none"
            raise DoublereadError(f"“{name}” is not one of the other layers, which are: {others}.")
    _likely_division(db, pair, settings)
    return readings_hash(db, [*pair, *settings.other_layers], latest=settings.after_correction)


def _likely_division(db: Connection, pair: tuple[str, str], settings: Settings) -> Division:
    """Without reading the texts, so copies among them can still change it.

    It refuses too few documents, and too many concepts.
    """
    every = versions(db, pair, latest=settings.after_correction)
    readers = without_training_documents(db, pair, every)
    check_concepts(_count_concepts(db, readers), pair)
    fields = documents.all_fields(db)
    read = np.array([[name in names for names in readers.values()] for name in pair], np.bool_)
    return divide(pair, read, settings, [patient_of(fields[pk]) for pk in readers])


def _count_concepts(db: Connection, read: Versions) -> int:
    """As they are called now: merged ones count once, and those left out not at all."""
    names, pks = catalogue.concept_names(db), (pk for by in read.values() for pk in by.values())
    marked = revisions.spans_by_concept(db, pks).values()
    return len({names[pk] for by_concept in marked for pk in by_concept if pk in names})


def _add_run(db: Connection, pair: tuple[str, str], settings: Settings, used: str) -> Start:
    layers, number = catalogue.layers(db), jobs.add(db, "run")
    runs.add(db, number, (layers[pair[0]].pk, layers[pair[1]].pk), asdict(settings), used)
    return Start(number, attempt=0)


def resume(path: Path, number: int, seen: int) -> None:
    detach(path, *reopen_run(path, number, seen))


def reopen_run(path: Path, number: int, seen: int | None = None) -> Start:
    if is_outdated(path, get_run(path, number)):
        raise DoublereadError(f"The data has changed since run {number} began. Start a new run.")
    with connection.writing(path) as db:
        check_seen(db, number, seen)
        job = load_run(db, number).job
        if job.state in ("running", "finished"):
            raise DoublereadError(f"Run {number} is {job.state}, so there is nothing to resume.")
        jobs.restart(db, number)
    return Start(number, job.attempt + 1)


def run_here(path: Path, start: Start, workers: Workers, progress: Progress = silent) -> int:
    with attempting(path, *start, progress) as attempt:
        trainer.train(attempt, workers)
    return attempt.job
