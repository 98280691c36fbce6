"""Stored runs: reading them, and what they say."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.corpus.model import Span
from doubleread.corpus.tokens import tokenize
from doubleread.errors import DoublereadError
from doubleread.experiment.curves import points
from doubleread.experiment.findings import Findings
from doubleread.experiment.results import Basis, Outcome, Series, Trial
from doubleread.experiment.settings import Settings, make_settings
from doubleread.experiment.significance import loss_and_variance, randomisation_test
from doubleread.experiment.verdict import Comparison, costs
from doubleread.store import catalogue, connection, documents, jobs, readings, runs
from doubleread.store.connection import Connection
from doubleread.store.jobs import Job
from doubleread.taggers.batch import STEP_LIMIT
from doubleread.taggers.tags import fragments_of, tags_of
from doubleread.workflows.review import adjudicating
from doubleread.workflows.versions import versions

SUMMARY = (
    "run",
    "at",
    "coders",
    "state",
    "error",
    "outdated",
    "design",
    "part_of_speech",
    "settings",
)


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
    return Run(job, row.at, row.coders, make_settings(**row.settings), row.readings, basis)


def summary(path: Path, run: Run) -> dict[str, Any]:
    used = (run.basis.design, run.basis.part_of_speech) if run.basis else (None, None)
    state = (run.job.state, run.job.error, is_outdated(path, run))
    values = (run.number, run.at, list(run.coders), *state, *used, asdict(run.settings))
    return dict(zip(SUMMARY, values, strict=True))


def notices(path: Path, run: Run) -> list[str]:
    """What a reader of its figures must know."""
    said = []
    if run.job.state != "finished":
        state = "has failed" if run.job.state == "failed" else f"is {run.job.state}"
        said.append(f"This run {state}, so its figures are not final. {run.job.error}".strip())
    if is_outdated(path, run):
        said.append("The data has changed since this run.")
    return said + (run.basis.notices if run.basis else [])


def delete_run(path: Path, number: int) -> None:
    with connection.writing(path) as db:
        jobs.delete(db, number)


def readings_hash(db: Connection, names: Sequence[str], latest: bool) -> str:
    """An imported reading never changes, so its number stands for it. Derived ones come and go."""
    used = versions(db, names, latest=latest).values()
    imported = sorted(pk for read in used for name, pk in read.items() if name != ADJUDICATED)
    derived = readings.contents(db, (read[ADJUDICATED] for read in used if ADJUDICATED in read))
    described = json.dumps([imported, derived, catalogue.concept_changes(db)])
    return hashlib.sha256(described.encode()).hexdigest()


def current_hash(path: Path, names: Sequence[str], latest: bool) -> str | None:
    if ADJUDICATED in names:
        adjudicating.refresh(path)
    with connection.reading(path) as db:
        return (
            readings_hash(db, names, latest) if catalogue.layers(db).keys() >= set(names) else None
        )


def is_outdated(path: Path, run: Run) -> bool:
    return current_hash(path, run.layers, run.settings.after_correction) != run.readings


def run_findings(path: Path, run: Run) -> Findings:
    with connection.reading(path) as db:
        basis = load_run(db, run.number).basis  # it may have come since `run` was read
        rows = list(runs.totals(db, run.number, without=Series.SWAP))
    found = points(
        Outcome(Trial(learner, Series(series), alpha, step, repeat), kappa, trained_on, totals)
        for (learner, series, alpha, step, repeat), kappa, trained_on, totals in rows
        # The coder test needs λ = 0 and 100 even where the curves leave them out.
        if series != Series.MIX or step in run.settings.lambdas
    )
    concepts = basis.concepts if basis else []
    return Findings(run.coders, run.settings.learners, concepts, run.settings.other_layers, found)


def run_comparisons(path: Path, run: Run) -> list[Comparison]:
    """λ = 0 against λ = 100, wherever both are in. The coder test waits for its last refit."""
    found = []
    for learner in run.settings.learners:
        for alpha in (0, 1):
            with connection.reading(path) as db:
                own, other = _ends(db, run, learner, Series.MIX, alpha, 0)
                if own is None or other is None or run.basis is None:
                    continue
                refits = (
                    _ends(db, run, learner, Series.SWAP, alpha, i)
                    for i in range(run.settings.refits)
                )
                refitted = [
                    loss_and_variance(a, b) for a, b in refits if a is not None and b is not None
                ]
            micro_p, macro_p = randomisation_test(own, other, run.settings.seed)
            complete = refitted and len(refitted) == run.settings.refits
            judged = costs(own, other, np.array(refitted), run.basis.concepts) if complete else []
            found.append(Comparison(learner, alpha, micro_p, macro_p, run.settings.refits, judged))
    return found


def errors_by_document(path: Path, run: Run, learner: str, alpha: int) -> dict[str, int]:
    """For each test document, how many more t-units are wrong at λ = 100; the most first."""
    with connection.reading(path) as db:
        own, other = _ends(db, run, learner, Series.MIX, alpha, 0)
    if run.basis is None:
        return {}
    tested = run.basis.test_documents[alpha]
    if own is None or other is None:
        return dict.fromkeys(tested, 0)
    growth = (other - own)[..., 1:].sum(axis=(1, 2)).tolist()
    return dict(sorted(zip(tested, growth, strict=True), key=lambda item: -item[1]))


def predicted_spans(path: Path, run: Run, trial: Trial, document: str) -> list[Span] | None:
    """What the taggers behind a point of the first repeat marked in a test document."""
    with connection.reading(path) as db:
        predictions = runs.predictions(db, run.number, trial_key(trial))
        text = documents.by_id(db, [document])[document].document.text
    if predictions is None or run.basis is None:
        return None
    position = run.basis.test_documents[trial.alpha].index(document)
    start, tokens = sum(run.basis.test_tokens[trial.alpha][:position]), tokenize(text)
    return sorted(
        Span((fragment,), concept)
        for concept, tags in zip(run.basis.concepts, predictions, strict=True)
        for fragment in fragments_of(tags[start : start + len(tokens)], tokens)
    )


def as_tagged(text: str, spans: Sequence[Span]) -> list[Span]:
    """The spans as a perfect tagger would give them: whole tokens, in one piece, no attributes."""
    tokens = tokenize(text)
    tagged = []
    for concept in {span.concept for span in spans}:
        units = tokens.covered(
            f for span in spans if span.concept == concept for f in span.fragments
        )
        tagged += [Span((f,), concept) for f in fragments_of(tags_of(units, len(tokens)), tokens)]
    return sorted(tagged)


def trial_key(trial: Trial) -> runs.TrialKey:
    return trial.learner, trial.series.value, trial.alpha, trial.step, trial.repeat


def _ends(
    db: Connection, run: Run, learner: str, series: Series, alpha: int, repeat: int
) -> list[runs.Array | None]:
    trials = (Trial(learner, series, alpha, step, repeat) for step in (0, 100))
    return [runs.counts(db, run.number, trial_key(trial)) for trial in trials]
