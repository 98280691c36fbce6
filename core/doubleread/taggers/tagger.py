"""A trained model that stands alone: it knows how it was made, from what, and how good it is."""

import hashlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib import import_module
from itertools import pairwise
from typing import Literal

import numpy as np

from doubleread.corpus.model import Reading
from doubleread.corpus.tokens import Tokens
from doubleread.taggers import parts_of_speech
from doubleread.taggers.batch import Batch, Weights
from doubleread.taggers.features import Features, FeatureSet, named_features, renumbered, words_of
from doubleread.taggers.learners import LEARNERS
from doubleread.taggers.tags import spans_of


@dataclass(frozen=True)
class Recipe:
    """Everything but the readings that decides what is learned."""

    layer: str
    learner: str = "crf"
    features: FeatureSet = "context"
    language: str = "english"
    l2: float | Literal["auto"] | None = None  # None: the learner's default
    seed: int = 0  # of the folds
    encoder: str | None = None  # its name or folder, for a learner that needs one


@dataclass(frozen=True)
class Score:
    """By cross-validation. All but `exact_f1` count t-units, and None means undefined."""

    spans: int  # that were there to be found
    precision: float | None
    recall: float | None
    f1: float | None
    low: float | None
    high: float | None
    reliable: bool  # whether that 95% interval is
    exact_f1: float | None  # of whole mentions


@dataclass(frozen=True)
class Training:
    """What a tagger learned from, and how well."""

    documents: int
    folds: int
    by_patient: bool
    l2: float
    overall: Score
    concepts: Mapping[str, Score]  # in the order of the weights
    synthetic: bool
    notices: Sequence[str]
    version: str  # of Doubleread
    encoder_digest: str | None = None


@dataclass(frozen=True, eq=False)
class Tagger:
    recipe: Recipe
    training: Training
    texts: frozenset[str]  # the digest of each that it learned from
    feature_names: Sequence[str]
    weights: Weights

    @property
    def name(self) -> str:
        return f"{LEARNERS[self.recipe.learner].title} from {self.recipe.layer}"

    def has_learned(self, text: str) -> bool:
        return digest_of(text) in self.texts

    def features_of(self, texts: Sequence[str], tokens: Sequence[Tokens]) -> Features:
        return renumbered(*word_features(self.recipe, texts, tokens), self._feature_numbers)

    def read(
        self, texts: Sequence[str], tokens: Sequence[Tokens], features: Features
    ) -> list[Reading]:
        if not any(map(len, tokens)):
            return [Reading(trained_on=self.has_learned(text)) for text in texts]
        tagged = import_module(LEARNERS[self.recipe.learner].module).tag(self.weights, features)
        readings = []
        for text, words, (start, end) in zip(texts, tokens, pairwise(features.starts), strict=True):
            own = zip(self.training.concepts, (tags[start:end] for tags in tagged), strict=True)
            readings.append(Reading(tuple(spans_of(own, words)), trained_on=self.has_learned(text)))
        return readings

    @cached_property
    def _feature_numbers(self) -> dict[str, int]:
        return {name: number for number, name in enumerate(self.feature_names)}


def digest_of(text: str) -> str:
    """Texts that differ only in white space are copies, here as in the folds."""
    return hashlib.sha256(" ".join(text.split()).encode("utf-8", "replace")).hexdigest()[:20]


def word_features(
    recipe: Recipe, texts: Sequence[str], tokens: Sequence[Tokens]
) -> tuple[Features, list[str]]:
    """With parts of speech only from the tagger that every installation has."""
    if LEARNERS[recipe.learner].needs_vectors:  # it looks at no word, so its file holds none
        starts = np.cumsum([0, *map(len, tokens)], dtype=np.int64)
        no_bundles = np.zeros((starts[-1], 0), np.int32)
        return Features(starts, no_bundles, starts[:1], np.zeros(0, np.int32), 0), []
    tagged = None
    if tagger := parts_of_speech.choose_tagger(parts_of_speech.AUTOMATIC, recipe.language):
        tagged = parts_of_speech.tag_words(tagger, list(map(words_of, texts, tokens)))
    return named_features(texts, tokens, recipe.features, recipe.language, tagged)


def fit(learner: str, batch: Batch) -> Weights:
    weights: Weights = import_module(LEARNERS[learner].module).fit(batch)
    return weights
