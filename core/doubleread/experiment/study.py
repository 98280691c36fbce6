"""The documents of a run: which train and which test, and what the taggers see of them."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from doubleread.corpus.model import Fragment, Span
from doubleread.corpus.tokens import Tokens
from doubleread.errors import DoublereadError
from doubleread.experiment.settings import Settings
from doubleread.taggers.features import Features
from doubleread.taggers.tags import tags_of

Documents = NDArray[np.int64]  # positions among the study's documents

FOLDS = 5
SELF_FOLDS = 20
OWN_DOCUMENTS = 30
# Where a training document's labels come from. Other layers follow these.
FIRST, SECOND, UNION, INTERSECTION, OTHER_LAYERS = range(5)
# Each use of chance has its own stream, so that one setting does not disturb another's draws.
FOLD_DRAW, MIX_DRAW, SWAP_DRAW, LEARNING_DRAW, TEST_DRAW = range(5)


@dataclass(frozen=True, eq=False)
class Split:
    train: Documents
    tests: tuple[Documents, Documents]  # for each coder as α

    @property
    def tested(self) -> Documents:
        return np.union1d(*self.tests)


@dataclass(frozen=True, eq=False)
class Division:
    """How the documents are used. It depends on who read what, not on any label."""

    design: str
    splits: tuple[Split, ...]
    shared: Documents
    texts: NDArray[np.int64]  # equal for documents with identical texts
    notices: tuple[str, ...]

    def tests(self, alpha: int) -> Documents:
        return np.concatenate([split.tests[alpha] for split in self.splits])


@dataclass(frozen=True, eq=False)
class Material:
    """All that a worker needs. It is numbers only: no text leaves for a cluster."""

    features: Features
    tags: NDArray[np.int8]  # [source, concept, token]


@dataclass(frozen=True, eq=False)
class Study:
    settings: Settings
    division: Division
    material: Material
    read: NDArray[np.bool_]  # [source, document]
    offsets: NDArray[np.int32]  # [token, (start, end)] in its document's text


def choose_design(wanted: str | None, coders: Sequence[str], own: Sequence[int]) -> tuple[str, str]:
    """The design, and what there is to say about the choice."""
    fewest, who = min(zip(own, coders, strict=True))
    if wanted == "cv" or fewest >= OWN_DOCUMENTS:
        return wanted or "holdout", ""
    if wanted is None:
        return "cv", (
            f"Each shared document is tested in turn (cross-validation, cv), because {who} has "
            f"fewer than {OWN_DOCUMENTS} documents of their own to test on ({fewest})."
        )
    if not fewest:
        raise DoublereadError(
            f"The holdout design tests on documents that one coder alone read, and {who} has "
            "none. Choose the design cv."
        )
    return wanted, f"{who} has only {fewest} test documents, so the scores are uncertain."


def check_enough(coders: Sequence[str], shared: int) -> None:
    """With fewer, some fold of a cross-validation would have nothing to train or to test on."""
    if not shared:
        raise DoublereadError(
            f"{coders[0]} and {coders[1]} have read no document in common, so there is nothing to "
            "train on. Import documents that both read."
        )
    if shared < FOLDS:
        raise DoublereadError(
            f"The experiment needs {FOLDS} different documents that both coders read, and "
            f"{coders[0]} and {coders[1]} have {shared}. Import more."
        )


def shortfalls(study: Study) -> list[str]:
    """Where the data is too small for what the settings ask."""
    shared, said = study.division.shared, []
    for source, name in enumerate(study.settings.other_layers, start=OTHER_LAYERS):
        if (held := int(study.read[source, shared].sum())) < len(shared):
            said.append(f"{name} has only {held} of the {len(shared)} training documents.")
    distinct = len(np.unique(study.division.texts[shared]))
    if study.settings.self_consistency and distinct < SELF_FOLDS:
        said.append(f"Self-consistency has {distinct} folds, not {SELF_FOLDS}: one for each text.")
    return said


def divide(
    coders: Sequence[str], texts: Sequence[str], read: NDArray[np.bool_], settings: Settings
) -> Division:
    """Identical texts never fall on both sides of a split."""
    numbers: dict[str, int] = {}
    groups = np.array([numbers.setdefault(" ".join(t.split()), len(numbers)) for t in texts], int)
    shared = np.flatnonzero(read[FIRST] & read[SECOND])
    unseen = ~np.isin(groups, groups[shared])
    own = (np.flatnonzero(read[FIRST] & unseen), np.flatnonzero(read[SECOND] & unseen))
    design, notice = choose_design(settings.design, coders, [len(found) for found in own])
    check_enough(coders, len(np.unique(groups[shared])))
    notices = [notice] if notice else []
    if design == "cv":
        splits = folds(shared, groups, FOLDS, settings.seed)
    else:
        splits = (Split(shared, own),)
        if repeated := int(((read[FIRST] ^ read[SECOND]) & ~unseen).sum()):
            notices.append(f"Test documents that repeat a training text are left out ({repeated}).")
    return Division(design, splits, shared, groups, tuple(notices))


def folds(
    documents: Documents, texts: NDArray[np.int64], count: int, seed: int
) -> tuple[Split, ...]:
    distinct, positions = np.unique(texts[documents], return_inverse=True)
    count = min(count, len(distinct))
    fold = (np.random.default_rng([seed, FOLD_DRAW]).permutation(len(distinct)) % count)[positions]
    return tuple(
        Split(documents[fold != i], (documents[fold == i], documents[fold == i]))
        for i in range(count)
    )


def token_offsets(tokens: Sequence[Tokens]) -> NDArray[np.int32]:
    return np.concatenate([np.array([one.starts, one.ends], np.int32).T for one in tokens])


def tag_sources(
    layers: Sequence[Mapping[int, Sequence[Span]]],
    tokens: Sequence[Tokens],
    concepts: Sequence[str],
) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
    """The tags of each source, and which documents it has. The first two layers are the coders."""
    starts = np.cumsum([0, *map(len, tokens)])
    sources = [FIRST, SECOND, *range(OTHER_LAYERS, OTHER_LAYERS + len(layers) - 2)]
    tags = np.zeros((len(layers) + 2, len(concepts), starts[-1]), np.int8)
    read = np.zeros((len(tags), len(tokens)), np.bool_)
    positions = {concept: i for i, concept in enumerate(concepts)}
    for source, layer in zip(sources, layers, strict=True):
        for document, spans in layer.items():
            read[source, document] = True
            fragments: dict[str, list[Fragment]] = defaultdict(list)
            for span in spans:
                fragments[span.concept] += span.fragments
            here, found = slice(starts[document], starts[document + 1]), tokens[document]
            for concept in fragments.keys() & positions.keys():
                units = found.covered(fragments[concept])
                tags[source, positions[concept], here] = tags_of(units, len(found))
    # O, B and I cover ever more t-units: none, the token, and the separator before it too.
    tags[UNION], tags[INTERSECTION] = tags[:2].max(axis=0), tags[:2].min(axis=0)
    read[UNION] = read[INTERSECTION] = read[FIRST] & read[SECOND]
    return tags, read
