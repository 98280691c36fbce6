"""The documents of a run: which train and which test, and what the taggers see of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from doubleread.corpus.folds import Groups, deal, groups_of
from doubleread.corpus.model import Span
from doubleread.corpus.tokens import Tokens
from doubleread.errors import DoublereadError
from doubleread.experiment.settings import Settings
from doubleread.taggers.features import Features
from doubleread.taggers.tags import count_errors, tags_from

Documents = NDArray[np.int64]  # positions among the study's documents

FOLDS = 5
SELF_FOLDS = 20
OWN_DOCUMENTS = 30
# Where a training document's labels come from. Other layers follow these.
FIRST, SECOND, UNION, INTERSECTION, OTHER_LAYERS = range(5)
# Each use of chance has its own stream, so that one setting does not disturb another's draws.
# The folds have stream 0.
MIX_DRAW, SWAP_DRAW, LEARNING_DRAW, TEST_DRAW = range(1, 5)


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
    groups: Groups  # never on both sides of a split: one patient's documents, and copies of a text
    patients: Groups  # swapped and resampled as one
    by_patient: bool  # whether any document names its patient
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


def choose_design(
    wanted: str | None, coders: Sequence[str], own: Sequence[int], by_patient: bool
) -> tuple[str, str]:
    """The design, and what there is to say about the choice."""
    fewest, who = min(zip(own, coders, strict=True))
    unseen = ", of patients who are not in the training documents" if by_patient else ""
    if wanted in ("cv", "all") or fewest >= OWN_DOCUMENTS:
        return wanted or "holdout", ""
    if wanted is None:
        return "cv", (
            f"Each shared document is tested in turn (cross-validation, cv), because {who} has "
            f"fewer than {OWN_DOCUMENTS} documents of their own to test on{unseen} ({fewest})."
        )
    if not fewest:
        raise DoublereadError(
            f"The holdout design tests on documents that one coder alone read{unseen}, and {who} "
            "has none. Choose the design cv."
        )
    return wanted, f"{who} has only {fewest} test documents{unseen}, so the scores are uncertain."


def check_enough(coders: Sequence[str], shared: int, *, by_patient: bool) -> None:
    """With fewer groups, some fold would have nothing to train or to test on."""
    if not shared:
        raise DoublereadError(
            f"{coders[0]} and {coders[1]} have read no document in common, so there is nothing to "
            "train on. Import documents that both read."
        )
    if shared < FOLDS and by_patient:
        raise DoublereadError(
            f"The experiment keeps each patient’s documents together, and needs {FOLDS} patients "
            f"whose documents both coders read. {coders[0]} and {coders[1]} have {shared}, where "
            "patients with an identical text count as one. Import documents of more patients, or "
            "check the field “patient”."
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
    distinct = len(np.unique(study.division.groups[shared]))
    if study.settings.self_consistency and distinct < SELF_FOLDS:
        unit = "patient" if study.division.by_patient else "text"
        said.append(
            f"Self-consistency has {distinct} folds, not {SELF_FOLDS}: one for each {unit}."
        )
    return said


def divide(
    coders: Sequence[str],
    read: NDArray[np.bool_],
    settings: Settings,
    patients: Sequence[str],
    texts: Sequence[str] = (),
) -> Division:
    """No patient, and no text, falls on both sides of a split. A forecast goes without texts."""
    groups = groups_of(patients, texts)
    by_patient = any(patients)
    shared = np.flatnonzero(read[FIRST] & read[SECOND])
    unseen = ~np.isin(groups, groups[shared])
    own = (np.flatnonzero(read[FIRST] & unseen), np.flatnonzero(read[SECOND] & unseen))
    check_enough(coders, len(np.unique(groups[shared])), by_patient=by_patient)
    design, notice = choose_design(settings.design, coders, list(map(len, own)), by_patient)
    notices = [notice] if notice else []
    if design != "holdout":
        splits = folds(shared, groups, FOLDS, settings.seed)
        if design == "all":
            splits = _testing_all(splits, read, groups, settings.seed)
        if by_patient and (largest := np.bincount(groups[shared]).max()) > 2 * len(shared) / FOLDS:
            notices.append(
                f"The folds are uneven: {largest:,} of the {len(shared):,} documents are of one "
                "patient, or of patients who share a text, and stay together."
            )
    else:
        splits = (Split(shared, own),)
        if repeated := int(((read[FIRST] ^ read[SECOND]) & ~unseen).sum()):
            what = "share a patient or a text with the training documents"
            what = what if by_patient else "repeat a training text"
            notices.append(f"Test documents that {what} are left out ({repeated}).")
    if by_patient and (nameless := patients.count("")):
        notices.append(f"Documents without a “patient” count as a patient each ({nameless:,}).")
    return Division(design, splits, shared, groups, groups_of(patients), by_patient, tuple(notices))


def folds(documents: Documents, groups: Groups, count: int, seed: int) -> tuple[Split, ...]:
    """As many as asked for, or one for each group where those are fewer."""
    fold = deal(groups[documents], count, seed)
    return tuple(
        Split(documents[fold != i], (documents[fold == i], documents[fold == i]))
        for i in np.unique(fold)
    )


def _testing_all(
    splits: Sequence[Split], read: NDArray[np.bool_], groups: Groups, seed: int
) -> tuple[Split, ...]:
    """The same folds, with each document that one coder alone read tested in one of them.

    Where its patient or its text is among the shared documents, that is the fold which holds them.
    """
    fold = np.full(len(groups), -1)
    for i, split in enumerate(splits):
        fold[np.isin(groups, groups[split.tested])] = i
    fold[fold < 0] = deal(groups[fold < 0], len(splits), seed)
    return tuple(
        Split(
            split.train,
            (np.flatnonzero(read[FIRST] & (fold == i)), np.flatnonzero(read[SECOND] & (fold == i))),
        )
        for i, split in enumerate(splits)
    )


def agreement_counts(material: Material) -> NDArray[np.int32]:
    """In t-units: [document, concept, (both, only the second coder, only the first)]."""
    tags, starts = material.tags, material.features.starts
    return np.stack(
        [count_errors(a, b, starts) for a, b in zip(tags[FIRST], tags[SECOND], strict=True)], 1
    )


def token_offsets(tokens: Sequence[Tokens]) -> NDArray[np.int32]:
    return np.concatenate([np.array([text.starts, text.ends], np.int32).T for text in tokens])


def tag_sources(
    layers: Sequence[Mapping[int, Sequence[Span]]],
    tokens: Sequence[Tokens],
    concepts: Sequence[str],
) -> tuple[NDArray[np.int8], NDArray[np.bool_]]:
    """The tags of each source, and which documents it has. The first two layers are the coders."""
    sources = [FIRST, SECOND, *range(OTHER_LAYERS, OTHER_LAYERS + len(layers) - 2)]
    tags = np.zeros((len(layers) + 2, len(concepts), sum(map(len, tokens))), np.int8)
    read = np.zeros((len(tags), len(tokens)), np.bool_)
    for source, layer in zip(sources, layers, strict=True):
        read[source, list(layer)] = True
        tags[source] = tags_from([layer.get(i, ()) for i in range(len(tokens))], tokens, concepts)
    # O, B and I cover ever more t-units: none, the token, and the separator before it too.
    tags[UNION], tags[INTERSECTION] = tags[:2].max(axis=0), tags[:2].min(axis=0)
    read[UNION] = read[INTERSECTION] = read[FIRST] & read[SECOND]
    return tags, read
