"""What a tagger sees of each token.

Many tokens share a whole bundle of features: every "mass" has the same stem, affixes and
capitalisation. So a token holds one bundle in each of a few slots (its word, its position, …),
and an engine can score each bundle once instead of each token.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
import snowballstemmer
from numpy.typing import NDArray

from doubleread.corpus.tokens import Tokens
from doubleread.values import replace

FeatureSet = Literal["paper", "context"]
NO_STEMMING = "other"
LANGUAGES = (*(name for name in snowballstemmer.algorithms() if "porter" not in name), NO_STEMMING)
PARTS = (2, 3, 4, 5)
Vectors = NDArray[np.float16]  # [token, number]


@dataclass(frozen=True, eq=False)
class Features:
    """The features of some documents' tokens, end to end."""

    starts: NDArray[np.int64]  # document i has the tokens starts[i]:starts[i + 1]
    bundles: NDArray[np.int32]  # [token, slot]
    bundle_starts: NDArray[np.int64]  # bundle j has members[bundle_starts[j]:bundle_starts[j + 1]]
    members: NDArray[np.int32]  # numbers of features, below `count`
    count: int
    vectors: Vectors | None = None  # of a pretrained encoder, for the learners that need them

    def tokens_of(self, documents: NDArray[np.int64]) -> NDArray[np.int64]:
        """The positions of these documents' tokens, in the order given."""
        return ranges(self.starts, documents)

    def starts_of(self, documents: NDArray[np.int64]) -> NDArray[np.int64]:
        """Where each of these documents starts when they alone are laid end to end."""
        return np.concatenate([[0], np.cumsum(np.diff(self.starts)[documents])]).astype(np.int64)


def ranges(starts: NDArray[np.int64], chosen: NDArray[np.int64]) -> NDArray[np.int64]:
    """The numbers starts[i]:starts[i + 1] of each chosen i, end to end."""
    sizes = np.diff(starts)[chosen]
    shifts: NDArray[np.int64] = np.repeat(starts[chosen + 1] - np.cumsum(sizes), sizes)
    return shifts + np.arange(len(shifts))


def extract_features(
    texts: Sequence[str],
    tokens: Sequence[Tokens],
    feature_set: FeatureSet,
    language: str,
    parts_of_speech: Sequence[Sequence[str]] | None = None,
) -> Features:
    return named_features(texts, tokens, feature_set, language, parts_of_speech)[0]


def named_features(
    texts: Sequence[str],
    tokens: Sequence[Tokens],
    feature_set: FeatureSet,
    language: str,
    parts_of_speech: Sequence[Sequence[str]] | None = None,
) -> tuple[Features, list[str]]:
    """And the name of each, such as word=fever. Unlike their numbers, these hold the text."""
    words = list(map(words_of, texts, tokens))
    stem = None if language == NO_STEMMING else snowballstemmer.stemmer(language).stemWord
    word_forms, word_slot = _distinct([word for document in words for word in document])
    slots = [
        ([_word_features(word, stem) for word in word_forms], word_slot),
        _position_slot([len(its_tokens) for its_tokens in tokens]),
    ]
    if parts_of_speech is not None:
        slots.append(_plain_slot("pos", parts_of_speech))
    if feature_set == "context":
        lower = [[word.lower() for word in document] for document in words]
        slots += [
            _plain_slot(f"word{step:+}", [_shifted(document, step) for document in lower])
            for step in (-2, -1, 1, 2)
        ]
        around = list(map(separators_of, texts, tokens))
        slots.append(_plain_slot("before", [separators[:-1] for separators in around]))
        slots.append(_plain_slot("after", [separators[1:] for separators in around]))

    bundles: list[list[str]] = []
    columns = []
    for slot_bundles, column in slots:
        columns.append(column + len(bundles))
        bundles += slot_bundles
    names, members = _distinct([name for bundle in bundles for name in bundle])
    features = Features(
        starts=np.cumsum([0, *map(len, tokens)], dtype=np.int64),
        bundles=np.stack(columns, axis=1),
        bundle_starts=np.cumsum([0, *map(len, bundles)], dtype=np.int64),
        members=members,
        count=len(names),
    )
    return features, names


def renumbered(features: Features, names: Sequence[str], numbers: Mapping[str, int]) -> Features:
    """As another set of documents numbered them. Those that it did not have are dropped."""
    members = np.array([numbers.get(name, -1) for name in names], np.int32)[features.members]
    bundle_starts = np.concatenate([[0], np.cumsum(members >= 0)])[features.bundle_starts]
    return replace(
        features, bundle_starts=bundle_starts, members=members[members >= 0], count=len(numbers)
    )


# The bundles of one slot, by their features' names, and the bundle that each token holds there.
_Slot = tuple[list[list[str]], NDArray[np.int32]]


def _distinct(values: list[str]) -> tuple[list[str], NDArray[np.int32]]:
    numbers: dict[str, int] = {}
    column = [numbers.setdefault(value, len(numbers)) for value in values]
    return list(numbers), np.array(column, dtype=np.int32)


def _plain_slot(name: str, documents: Sequence[Sequence[str]]) -> _Slot:
    values, column = _distinct([value for document in documents for value in document])
    return [[f"{name}={value}"] for value in values], column


def _word_features(word: str, stem: Callable[[str], str] | None) -> list[str]:
    lower = word.lower()
    features = [f"word={lower}"]
    if stem is not None:
        features.append(f"stem={stem(lower)}")
    for length in range(1, min(4, len(lower)) + 1):
        features += [f"prefix={lower[:length]}", f"suffix={lower[-length:]}"]
    if word.isupper():
        features.append("case=upper")
    elif word.islower():
        features.append("case=lower")
    elif word.istitle():
        features.append("case=initial")
    elif lower != word:
        features.append("case=mixed")
    return features


def _position_slot(lengths: list[int]) -> _Slot:
    """The half, third, fourth and fifth of the text; the bias rides along."""
    steps = 60  # every part starts at a whole sixtieth
    sixtieths = np.concatenate([np.arange(n) * steps // max(n, 1) for n in lengths])
    places = [tuple(step * part // steps for part in PARTS) for step in range(steps)]
    distinct = sorted(set(places))
    bundles = [
        ["bias", *(f"part={at + 1}/{part}" for at, part in zip(place, PARTS, strict=True))]
        for place in distinct
    ]
    return bundles, np.array([distinct.index(place) for place in places], np.int32)[sixtieths]


def _shifted(words: list[str], step: int) -> list[str]:
    return [words[i + step] if 0 <= i + step < len(words) else "" for i in range(len(words))]


def words_of(text: str, tokens: Tokens) -> list[str]:
    return [text[start:end] for start, end in zip(tokens.starts, tokens.ends, strict=True)]


def separators_of(text: str, tokens: Tokens) -> list[str]:
    """What stands before each token and after the last, the same whichever line ends are used."""
    edges = zip([0, *tokens.ends], [*tokens.starts, len(text)], strict=True)
    return [text[start:end].replace("\r\n", "\n") for start, end in edges]
