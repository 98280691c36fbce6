"""From a stored run's settings to the numbers that its taggers are trained on."""

from collections.abc import Sequence
from importlib.metadata import version

from doubleread.corpus.folds import patient_of
from doubleread.corpus.labelling import ONLY_POSITIVES, is_positive
from doubleread.corpus.tokens import Tokens, tokenize
from doubleread.errors import DoublereadError
from doubleread.experiment.results import Basis
from doubleread.experiment.study import (
    Material,
    Study,
    agreement_counts,
    divide,
    shortfalls,
    tag_sources,
    token_offsets,
)
from doubleread.store import catalogue, connection, documents, readings
from doubleread.store.connection import Connection
from doubleread.store.documents import StoredDocument
from doubleread.taggers import parts_of_speech
from doubleread.taggers.features import extract_features, words_of
from doubleread.taggers.learners import LEARNERS
from doubleread.taggers.pretrained import find_encoder
from doubleread.wording import counted
from doubleread.workflows.compare.versions import Versions, load_versions, versions
from doubleread.workflows.experiment.runs import load_run, readings_hash
from doubleread.workflows.experiment.vectors import check_size, with_vectors
from doubleread.workflows.jobs.runner import Attempt
from doubleread.workflows.project.layers import caveats


def load_study(attempt: Attempt, jobs: int | None = None) -> tuple[Study, Basis]:
    with connection.reading(attempt.path) as db:
        run = load_run(db, attempt.job)
        settings = run.settings
        if readings_hash(db, run.layers, latest=settings.after_correction) != run.readings:
            raise DoublereadError("The labels changed before the run began. Start a new run.")
        every = versions(db, run.layers, latest=settings.after_correction)
        read = without_training_documents(db, run.layers, every)
        of_models = _model_notices(db, run.coders, len(every) - len(read))
        loaded = load_versions(db, {pk: by for pk, by in read.items() if by.keys() & run.coders})
    # In the order of the ids, so that the order of importing changes no result.
    loaded.sort(key=lambda pair: pair[0].document.id)
    stored = [document for document, _ in loaded]
    texts = [row.document.text for row in stored]
    tokens = [tokenize(text) for text in texts]
    if settings.needs_vectors:
        check_size(sum(map(len, tokens)))
    given = [
        {i: by[name].spans for i, (_, by) in enumerate(loaded) if name in by} for name in run.layers
    ]
    layers = [{i: tuple(filter(is_positive, spans)) for i, spans in own.items()} for own in given]
    if run.basis:  # finished work goes by position, which a renaming must not shift
        concepts = run.basis.concepts
    else:
        marked = (spans for coder in layers[:2] for spans in coder.values())
        concepts = sorted({span.concept for spans in marked for span in spans})
    tags, read_by = tag_sources(layers, tokens, concepts)
    # A run that began without patients goes on with the split that it has.
    by_patient = run.basis is None or run.basis.test_patients is not None
    patients = [patient_of(row.document.fields) if by_patient else "" for row in stored]
    division = divide(run.coders, read_by, settings, patients, texts)
    if not tags[:2].any():
        raise DoublereadError("Neither coder marked any word, so there is nothing to learn.")

    tagger = parts_of_speech.choose_tagger(settings.part_of_speech, settings.language)
    if all(LEARNERS[learner].needs_vectors for learner in settings.learners):
        tagger = None
    tagged = _parts_of_speech(attempt, tagger, stored, tokens) if tagger else None
    features = extract_features(texts, tokens, settings.features, settings.language, tagged)
    encoder = find_encoder(settings.encoder) if settings.needs_vectors else None
    if encoder:
        if run.basis and run.basis.encoder_digest != encoder.digest:
            raise DoublereadError(
                f"The encoder “{encoder.title}” has changed since this run began, so the rest "
                "would not match its finished part. Start a new run."
            )
        features = with_vectors(features, texts, encoder, attempt.path, attempt.report, jobs)
    study = Study(settings, division, Material(features, tags), read_by, token_offsets(tokens))
    tests = [division.tests(alpha).tolist() for alpha in (0, 1)]
    return study, Basis(
        design=division.design,
        concepts=concepts,
        training_documents=len(division.shared),
        test_documents=[[stored[i].document.id for i in test] for test in tests],
        part_of_speech=tagger,
        notices=[
            *division.notices,
            *of_models,
            *[ONLY_POSITIVES] * (layers != given),
            *caveats(attempt.path, run.layers, settings.after_correction, of_models=False),
            *shortfalls(study),
        ],
        test_patients=(
            [division.patients[test].tolist() for test in tests] if division.by_patient else None
        ),
        untested=[int(read_by[alpha].sum()) - len(tests[alpha]) for alpha in (0, 1)],
        agreement=agreement_counts(study.material)[division.shared].sum(axis=0).tolist(),
        version=version("doubleread"),
        encoder_digest=encoder.digest if encoder else None,
    )


def without_training_documents(db: Connection, names: Sequence[str], read: Versions) -> Versions:
    """There, a model repeats the labels that it learned, so they can neither train nor test."""
    layers = catalogue.layers(db)
    seen = {pk for name in names for pk in readings.trained_on(db, layers[name])}
    return {pk: by for pk, by in read.items() if pk not in seen}


def _model_notices(db: Connection, pair: Sequence[str], left_out: int) -> list[str]:
    models = [name for name in pair if catalogue.layer_kind(db, name) == "model"]
    said = [f"Left out: {counted(left_out, 'document')} used to train a model."] * bool(left_out)
    if len(models) == 1:
        (coder,) = set(pair) - set(models)
        said.append(
            f"“{models[0]}” is a model, so the answer is the one tested against “{coder}”. The "
            "other direction only shows how well a tagger imitates the model."
        )
    return said


def _parts_of_speech(
    attempt: Attempt, tagger: str, stored: Sequence[StoredDocument], tokens: Sequence[Tokens]
) -> list[list[str]]:
    cache = parts_of_speech.cache_name(tagger)
    with connection.reading(attempt.path) as db:
        tags = documents.parts_of_speech(db, cache, (row.pk for row in stored)) if cache else {}
    missing = {
        row.pk: words_of(row.document.text, words)
        for row, words in zip(stored, tokens, strict=True)
        if row.pk not in tags or len(tags[row.pk]) != len(words)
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
    return [tags[row.pk] for row in stored]
