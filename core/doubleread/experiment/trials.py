"""The training sets that a run's settings ask for, in the order in which they are wanted."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest

import numpy as np
from numpy.typing import NDArray

from doubleread.experiment.results import Series, Trial
from doubleread.experiment.study import (
    FIRST,
    INTERSECTION,
    LEARNING_DRAW,
    MIX_DRAW,
    OTHER_LAYERS,
    SECOND,
    SELF_FOLDS,
    SWAP_DRAW,
    UNION,
    Documents,
    Split,
    Study,
    folds,
)

LEARNING_REPEATS = 3
# Percentages of the doubly coded documents; past 100, of those that β alone read.
LEARNING_STEPS = (12, 25, 50, 75, 100)
FURTHER_STEPS = (150, 200)
# A rough refit costs little beside the start of its task, so more of them share one.
REFITS_TOGETHER, ROUGH_REFITS_TOGETHER = 5, 33
CODERS = (FIRST, SECOND)


@dataclass(frozen=True, eq=False)
class TrainingSet:
    split: Split
    documents: Documents
    sources: NDArray[np.int64]  # whose labels each document carries


@dataclass(frozen=True, eq=False)
class Recipe:
    """A trial's training sets, one for each split. Their test counts are pooled."""

    trial: Trial
    sets: tuple[TrainingSet, ...]
    # Whose labels each document is tested against. None: α's throughout.
    truth: NDArray[np.int64] | None = None


# Trials that are trained together, neighbours being alike.
Stage = list[Recipe]


def stages(study: Study) -> list[Stage]:
    """λ = 0 and 100 come first, for every learner; then the curves; then the rest."""
    ordered = []
    for kind in (_ends, _mixtures, _references, _learning_curves, _swaps, _self_consistency):
        by_learner = (kind(study, learner) for learner in study.settings.learners)
        for in_turn in zip_longest(*by_learner):
            ordered += [stage for stage in in_turn if stage]
    return ordered


def share_of(documents: int, percent: int) -> int:
    """Rounded half up."""
    return (2 * documents * percent + 100) // 200


def _from(source: int, split: Split, documents: Documents) -> TrainingSet:
    return TrainingSet(split, documents, np.full(len(documents), source))


def _whole(study: Study, source: int) -> tuple[TrainingSet, ...]:
    return tuple(
        _from(source, split, split.train[study.read[source, split.train]])
        for split in study.division.splits
    )


def _shuffled(documents: Documents, rank: NDArray[np.int64]) -> Documents:
    return documents[np.argsort(rank[documents])]


def _ranks(study: Study, draw: int, repeat: int) -> NDArray[np.int64]:
    random = np.random.default_rng([study.settings.seed, draw, repeat])
    return random.permutation(study.read.shape[1])


def _ends(study: Study, learner: str) -> Iterator[Stage]:
    """One coder's labels are λ = 0 for their own batch, and λ = 100 for the other's."""
    for coder in CODERS:
        yield [
            Recipe(Trial(learner, Series.MIX, alpha, step), _whole(study, coder))
            for alpha, step in ((coder, 0), (1 - coder, 100))
            if step in study.settings.lambdas or study.settings.refits
        ]


def _mixtures(study: Study, learner: str) -> Iterator[Stage]:
    between = sorted(set(study.settings.lambdas) - {0, 100})
    repeats, stage = study.settings.repeats, []
    for repeat in range(repeats):
        rank = _ranks(study, MIX_DRAW, repeat)
        chain = [
            Recipe(
                Trial(learner, Series.MIX, alpha, step, repeat),
                tuple(_mixed(split, alpha, step, rank) for split in study.division.splits),
            )
            for alpha in CODERS
            for step in between
        ]
        # By how many documents carry the second coder's labels. One repeat goes up and the next
        # comes down, so that each starts where the last ended.
        chain.sort(key=lambda recipe: int(recipe.sets[0].sources.sum()), reverse=bool(repeat % 2))
        stage += chain
        # The first two repeats come alone, to have curves on screen soon, and the rest in pairs.
        if repeat < 2 or repeat % 2 or repeat == repeats - 1:
            yield stage
            stage = []


def _mixed(split: Split, alpha: int, percent: int, rank: NDArray[np.int64]) -> TrainingSet:
    """The second batch takes the first's shuffle backwards, so most of their sets coincide."""
    order = _shuffled(split.train, rank if alpha == FIRST else -rank)
    by_beta = np.isin(split.train, order[: share_of(len(order), percent)])
    return TrainingSet(split, split.train, np.where(by_beta, 1 - alpha, alpha))


def _references(study: Study, learner: str) -> Iterator[Stage]:
    lines = []
    if study.settings.combinations:
        twice = tuple(
            TrainingSet(split, np.tile(split.train, 2), np.repeat(CODERS, len(split.train)))
            for split in study.division.splits
        )
        lines += [
            (Series.INTERSECTION, 0, _whole(study, INTERSECTION)),
            (Series.UNION, 0, _whole(study, UNION)),
        ]
        # In a stage of its own, since it would make its neighbours' passes twice as long.
        yield [Recipe(Trial(learner, Series.BOTH, alpha), twice) for alpha in CODERS]
    for i in range(len(study.settings.other_layers)):
        lines.append((Series.LAYER, i, _whole(study, OTHER_LAYERS + i)))
    yield [
        Recipe(Trial(learner, series, alpha, step), sets)
        for series, step, sets in lines
        for alpha in CODERS
    ]


def _learning_curves(study: Study, learner: str) -> Iterator[Stage]:
    holdout = study.division.design == "holdout"
    for repeat in range(LEARNING_REPEATS if study.settings.learning_curve else 0):
        rank = _ranks(study, LEARNING_DRAW, repeat)
        for coder in CODERS:
            stage = []
            for step in LEARNING_STEPS + (FURTHER_STEPS if holdout else ()):
                sets = tuple(
                    _from(coder, split, _some_documents(study, split, coder, step, rank))
                    for split in study.division.splits
                )
                stage.append(
                    Recipe(Trial(learner, Series.LEARN_BETA, 1 - coder, step, repeat), sets)
                )
                if step <= 100:
                    stage.append(
                        Recipe(Trial(learner, Series.LEARN_ALPHA, coder, step, repeat), sets)
                    )
            yield stage


def _some_documents(
    study: Study, split: Split, coder: int, step: int, rank: NDArray[np.int64]
) -> Documents:
    if step <= 100:
        return np.sort(_shuffled(split.train, rank)[: max(1, share_of(len(split.train), step))])
    # β's own documents are free to train on, since the test is on α's.
    groups, own = study.division.groups, split.tests[coder]
    own = own[~np.isin(groups[own], groups[split.tests[1 - coder]])]
    return np.union1d(split.train, _shuffled(own, rank)[: share_of(len(own), step - 100)])


def _swaps(study: Study, learner: str) -> Iterator[Stage]:
    """The coder test: the whole comparison again, with the coders exchanged in random patients."""
    refits, shared = study.settings.refits, study.division.shared
    patients, patient_of = np.unique(study.division.patients[shared], return_inverse=True)
    together = ROUGH_REFITS_TOGETHER if study.settings.refits_roughly(learner) else REFITS_TOGETHER
    for first in range(0, refits, together):
        stage = []
        for refit in range(first, min(refits, first + together)):
            swapped = np.zeros(study.read.shape[1], np.int64)
            random = np.random.default_rng([study.settings.seed, SWAP_DRAW, refit])
            swapped[shared] = random.integers(2, size=len(patients))[patient_of]
            # With the coders numbered 0 and 1, “^ coder” gives whose labels now pass for theirs.
            for coder in CODERS:
                sets = tuple(
                    TrainingSet(split, split.train, swapped[split.train] ^ coder)
                    for split in study.division.splits
                )
                stage += [
                    Recipe(Trial(learner, Series.SWAP, alpha, step, refit), sets, swapped ^ alpha)
                    for alpha, step in ((coder, 0), (1 - coder, 100))
                ]
        yield stage


def _self_consistency(study: Study, learner: str) -> Iterator[Stage]:
    if study.settings.self_consistency:
        splits = folds(
            study.division.shared, study.division.groups, SELF_FOLDS, study.settings.seed
        )
        yield [
            Recipe(
                Trial(learner, Series.SELF, coder), tuple(_from(coder, s, s.train) for s in splits)
            )
            for coder in CODERS
        ]
