"""Training a tagger on a layer, and its file."""

import re
from collections import defaultdict
from collections.abc import Iterable
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from threading import Event

from doubleread.corpus.folds import groups_of, patient_of
from doubleread.corpus.labelling import ONLY_POSITIVES, is_positive
from doubleread.corpus.model import Document, Span
from doubleread.corpus.tokens import tokenize
from doubleread.errors import DoublereadError
from doubleread.experiment import cross_validation
from doubleread.experiment.cross_validation import Course
from doubleread.experiment.settings import check_concepts, make_settings
from doubleread.experiment.study import FOLDS
from doubleread.store import connection
from doubleread.taggers import tagger_file
from doubleread.taggers.batch import STEP_LIMIT
from doubleread.taggers.learners import LEARNERS
from doubleread.taggers.pretrained import find_encoder
from doubleread.taggers.tagger import Recipe, Tagger, Training, digest_of, fit, word_features
from doubleread.taggers.tags import tags_from
from doubleread.values import replace
from doubleread.workflows.compare.versions import load_versions, versions
from doubleread.workflows.experiment.vectors import with_vectors
from doubleread.workflows.jobs.progress import Progress, collector_paused, silent
from doubleread.workflows.project import layers, overview
from doubleread.workflows.project.files import check_out, drafting, read_file


def checked(path: Path, recipe: Recipe) -> Recipe:
    """With its layer up to date, and each name as it is stored."""
    settings = make_settings(
        learners=recipe.learner,
        features=recipe.features,
        language=recipe.language,
        l2=recipe.l2,
        seed=recipe.seed,
        encoder=recipe.encoder,
    )
    encoder = find_encoder(settings.encoder).name if settings.needs_vectors else None
    layer = layers.choose_layer(path, recipe.layer)
    tidied = replace(recipe, language=settings.language, l2=settings.l2, seed=settings.seed)
    return replace(tidied, layer=layer, encoder=encoder)


def train(path: Path, recipe: Recipe, progress: Progress = silent) -> Tagger:
    """Its scores are of other models: one for each fold, trained in the same way on the rest."""
    recipe = checked(path, recipe)
    progress("Reading the documents", 0)
    with collector_paused():
        notes, marked = _documents(path, recipe.layer)
        spans = [list(filter(is_positive, own)) for own in marked]
        mentions = defaultdict(set)
        for document, own in enumerate(spans):
            for span in own:
                mentions[span.concept].add((document, span.fragments))
        concepts = sorted(mentions)
        check_concepts(len(concepts), [recipe.layer])
        texts, patients = [note.text for note in notes], [patient_of(n.fields) for n in notes]
        tokens, groups = list(map(tokenize, texts)), groups_of(patients, texts)
        tags = tags_from(spans, tokens, concepts)
        if not tags.any():
            raise DoublereadError(
                f"“{recipe.layer}” marks no word, so there is nothing to learn. Choose another."
            )
        if not groups.any():
            raise DoublereadError(
                f"“{recipe.layer}” has only one patient or text, so nothing is left to test a "
                "tagger on. Import more documents."
            )
        features, names = word_features(recipe, texts, tokens)
    if encoder := find_encoder(recipe.encoder) if recipe.encoder else None:
        features = with_vectors(features, texts, encoder, path, progress)

    learner, limit = LEARNERS[recipe.learner], Event()
    l2_choices = learner.l2_choices if recipe.l2 == "auto" else [recipe.l2 or learner.l2]
    course = Course(recipe.learner, features, tags, groups, l2_choices, recipe.seed, limit.set)
    predicted = cross_validation.held_out_tags(
        course, lambda done: progress("Cross-validating", 0.1 + 0.7 * done)
    )
    true = [mentions[concept] for concept in concepts]
    *each, overall = cross_validation.scores(course, predicted, true, tokens, patients)
    progress("Training on all documents", 0.8)
    everything = course.documents
    l2 = cross_validation.best_l2(course, everything)
    weights = fit(recipe.learner, course.batch(everything, everything[:0], l2, slice(None)))
    notices = layers.caveats(path, [recipe.layer])
    notices += [ONLY_POSITIVES] * (spans != marked) + [STEP_LIMIT] * limit.is_set()
    training = Training(
        documents=len(notes),
        folds=min(FOLDS, int(groups.max()) + 1),
        by_patient=any(patients),
        l2=l2,
        overall=overall,
        concepts=dict(zip(concepts, each, strict=True)),
        synthetic=overview.overview(path).synthetic,
        notices=notices,
        version=version("doubleread"),
        encoder_digest=encoder.digest if encoder else None,
    )
    return Tagger(recipe, training, frozenset(map(digest_of, texts)), names, weights)


def _documents(path: Path, layer: str) -> tuple[list[Document], list[list[Span]]]:
    """In the order of their ids, so that the order of importing changes no result."""
    with connection.reading(path) as db:
        loaded = load_versions(db, versions(db, [layer]))
    loaded = [pair for pair in loaded if pair[0].document.text.strip()]
    loaded.sort(key=lambda pair: pair[0].document.id)
    return [stored.document for stored, _ in loaded], [list(by[layer].spans) for _, by in loaded]


def check_file(out: Path, sources: Iterable[Path] = ()) -> None:
    """Before the long work. An earlier tagger may lie among the sources, and is none of them."""
    check_out(out, is_folder=False, sources=() if out.suffix == tagger_file.SUFFIX else sources)


def save(tagger: Tagger, out: Path) -> None:
    with drafting(out) as draft:
        draft.touch(0o600)  # it holds words of the notes
        draft.write_bytes(tagger_file.to_bytes(tagger))


def load(file: Path, encoder: str | PathLike[str] | None = None) -> Tagger:
    """`encoder` says where its encoder is, if that has moved."""
    tagger = tagger_file.from_bytes(read_file(file), str(file))
    if encoder and not tagger.recipe.encoder:
        raise DoublereadError(f"{file} uses no encoder. Leave that option out.")
    if tagger.recipe.encoder:
        tagger = with_encoder(tagger, encoder or tagger.recipe.encoder, is_chosen=bool(encoder))
    return tagger


def with_encoder(tagger: Tagger, name: str | PathLike[str], *, is_chosen: bool) -> Tagger:
    """With another encoder's vectors, its weights would mark spans at random."""
    remedy = "Name the folder of the encoder that it was trained with (--encoder FOLDER)."
    # Merely looking at a network folder would sign in to a host that a stranger's file names.
    if not is_chosen and re.match(r"[\\/]{2}", str(name)):
        raise DoublereadError(f"The tagger’s encoder is in a network folder. {remedy}")
    encoder = find_encoder(name)
    if encoder.digest != tagger.training.encoder_digest:
        raise DoublereadError(
            f"The encoder “{encoder.title}” is not the one that the tagger was trained with, or "
            f"has changed since. {remedy} Or train the tagger again."
        )
    return replace(tagger, recipe=replace(tagger.recipe, encoder=encoder.name))
