"""Carries a run out, writing each result to the project as it comes."""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace

from doubleread.corpus.tokens import Tokens, tokenize
from doubleread.errors import DoublereadError
from doubleread.experiment.execution import Workers, run_tasks
from doubleread.experiment.plan import Assembly, make_plan
from doubleread.experiment.results import Basis, Detail, Outcome
from doubleread.experiment.study import OTHER_LAYERS, Material, Split, Study, divide, tag_sources
from doubleread.experiment.tasks import Task, TaskResult
from doubleread.experiment.trials import Stage, stages
from doubleread.experiment.tuning import best_l2, tuning_tasks
from doubleread.store import connection, documents, runs
from doubleread.store.documents import StoredDocument
from doubleread.taggers import parts_of_speech
from doubleread.taggers.engines import DEFAULT_L2, load_engine
from doubleread.taggers.features import extract_features
from doubleread.workflows.choosing import caveats
from doubleread.workflows.experiments.runs import load_run, readings_hash, trial_key
from doubleread.workflows.jobs import Attempt
from doubleread.workflows.progress import collector_paused
from doubleread.workflows.versions import load_versions, versions

_Finished = Callable[[TaskResult], Iterable[tuple[Outcome, Detail]]]


def train(attempt: Attempt, workers: Workers) -> None:
    attempt.report("Reading the documents")
    with collector_paused():
        study, basis = load_study(attempt)
    with attempt.writing() as db:
        runs.set_basis(db, attempt.job, asdict(basis))
        kept = {row[0]: TaskResult(*row) for row in runs.checkpoints(db, attempt.job)}
    if not workers.scheduler:
        attempt.report(
            "Preparing the learners (the first time, they are compiled for this machine)"
        )
        for learner in study.settings.learners:
            load_engine(learner, study.settings.engine)

    wanted = stages(study)
    l2 = _regularisation(attempt, workers, study, wanted, kept)
    by_learner = {name: [v for key, v in l2.items() if key[0] == name] for name, _ in l2}
    with attempt.writing() as db:
        runs.set_basis(db, attempt.job, asdict(replace(basis, l2=by_learner)))
    plan = make_plan(study, wanted, lambda learner, split: l2[learner, split], "train")
    _work(attempt, workers, study, plan.tasks, kept, "Training", Assembly(study, plan).add)
    attempt.report("Finished", 1.0)
    with attempt.writing() as db:
        runs.clear_checkpoints(db, attempt.job)


def load_study(attempt: Attempt) -> tuple[Study, Basis]:
    with connection.reading(attempt.path) as db:
        run = load_run(db, attempt.job)
        if readings_hash(db, run.layers, run.settings.after_correction) != run.readings:
            raise DoublereadError("The labels changed before the run began. Start a new run.")
        read = versions(db, run.layers, latest=run.settings.after_correction)
        loaded = load_versions(db, {pk: by for pk, by in read.items() if by.keys() & run.coders})
    # In the order of the ids, so that the order of importing changes no result.
    loaded.sort(key=lambda found: found[0].document.id)
    stored, settings = [document for document, _ in loaded], run.settings
    texts = [one.document.text for one in stored]
    tokens = [tokenize(text) for text in texts]
    layers = [
        {i: by[name].spans for i, (_, by) in enumerate(loaded) if name in by} for name in run.layers
    ]
    concepts = sorted(
        {s.concept for layer in layers[:2] for spans in layer.values() for s in spans}
    )
    if run.basis:  # finished work goes by position, which a renaming must not shift
        concepts = run.basis.concepts
    tags, read_by = tag_sources(layers, tokens, concepts)
    division = divide(run.coders, texts, read_by, settings)
    if not tags[:2].any():
        raise DoublereadError("Neither coder marked any word, so there is nothing to learn.")
    notices = [*division.notices, *caveats(attempt.path, run.layers, settings.after_correction)]
    for source, name in enumerate(settings.other_layers, start=OTHER_LAYERS):
        if (held := int(read_by[source, division.shared].sum())) < len(division.shared):
            notices.append(
                f"{name} has only {held} of the {len(division.shared)} training documents."
            )

    tagger = parts_of_speech.choose_tagger(settings.part_of_speech, settings.language)
    tagged = _parts_of_speech(attempt, tagger, stored, tokens) if tagger else None
    features = extract_features(texts, tokens, settings.features, settings.language, tagged)
    tests = [division.tests(alpha).tolist() for alpha in (0, 1)]
    basis = Basis(
        design=division.design,
        concepts=concepts,
        training_documents=len(division.shared),
        test_documents=[[stored[i].document.id for i in test] for test in tests],
        test_tokens=[[len(tokens[i]) for i in test] for test in tests],
        part_of_speech=tagger,
        notices=notices,
    )
    return Study(settings, division, Material(features, tags), read_by), basis


def _parts_of_speech(
    attempt: Attempt, tagger: str, stored: Sequence[StoredDocument], tokens: Sequence[Tokens]
) -> list[list[str]]:
    cache = parts_of_speech.cache_name(tagger)
    with connection.reading(attempt.path) as db:
        tags = documents.parts_of_speech(db, cache, (one.pk for one in stored)) if cache else {}
    missing = {
        one.pk: [one.document.text[s:e] for s, e in zip(found.starts, found.ends, strict=True)]
        for one, found in zip(stored, tokens, strict=True)
        if one.pk not in tags or len(tags[one.pk]) != len(found)
    }
    if missing:
        attempt.report("Tagging parts of speech")
        new = dict(
            zip(missing, parts_of_speech.tag_words(tagger, list(missing.values())), strict=True)
        )
        if cache:
            with attempt.writing() as db:
                documents.cache_parts_of_speech(db, cache, new)
        tags |= new
    return [tags[one.pk] for one in stored]


def _regularisation(
    attempt: Attempt,
    workers: Workers,
    study: Study,
    wanted: Sequence[Stage],
    kept: Mapping[str, TaskResult],
) -> dict[tuple[str, Split], float]:
    """Each split chooses for itself: one fold's training documents are the others' tests."""
    places = dict.fromkeys((s[0].trial.learner, one.split) for s in wanted for one in s[0].sets)
    if (l2 := study.settings.l2) != "auto":
        return {(learner, split): l2 or DEFAULT_L2[learner] for learner, split in places}
    tasks = {place: tuning_tasks(study, *place, f"tune {i}") for i, place in enumerate(places)}
    results: dict[str, TaskResult] = {}

    def keep(result: TaskResult) -> tuple[()]:
        results[result.name] = result
        return ()

    every = [task for found in tasks.values() for task in found]
    _work(attempt, workers, study, every, kept, "Choosing the regularisation", keep)
    return {place: best_l2(found, results) for place, found in tasks.items()}


def _work(
    attempt: Attempt,
    workers: Workers,
    study: Study,
    tasks: Sequence[Task],
    kept: Mapping[str, TaskResult],
    step: str,
    finished: _Finished,
) -> None:
    """Run the tasks that an earlier attempt has not. Each is saved with the trials it completes."""
    sizes = {task.name: len(task.fits) for task in tasks}
    total, done = sum(sizes.values()), 0
    for name in sizes.keys() & kept.keys():
        done += sizes[name]
        list(finished(kept[name]))  # its trials were saved with it
    to_do = [task for task in tasks if task.name not in kept]
    began, inherited = time.monotonic(), done
    attempt.report(f"{step}: {done:,} of {total:,} taggers", done / total)
    with closing(run_tasks(study.material, to_do, workers, attempt.report)) as results:
        for result in results:
            done += sizes[result.name]
            left = (time.monotonic() - began) * (total - done) / (done - inherited)
            attempt.report(f"{step}: {done:,} of {total:,} taggers", done / total, left)
            trials = list(finished(result))
            with attempt.writing() as db:
                if result.reached_limit:
                    runs.note_limit(db, attempt.job)
                runs.add_checkpoint(db, attempt.job, result.name, result.counts, result.predictions)
                for outcome, detail in trials:
                    arrays = (outcome.totals, detail.counts, detail.predictions)
                    key = trial_key(outcome.trial)
                    runs.add_trial(db, attempt.job, key, outcome.kappa, outcome.documents, arrays)
