"""From trials to the distinct taggers that they need, and from those taggers' counts back."""

import hashlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from doubleread.agreement.coefficients import defined, kappa
from doubleread.experiment.results import Detail, Outcome, Series
from doubleread.experiment.study import FIRST, SECOND, Split, Study
from doubleread.experiment.tasks import Fit, Task, TaskResult
from doubleread.experiment.trials import Recipe, Stage
from doubleread.taggers.engines import uses_crfsuite
from doubleread.taggers.tags import count_errors

# A task's name, and a fit's position in it.
Address = tuple[str, int]
# Concepts in one task, which bounds its memory and how long it can run unseen.
CONCEPTS_TOGETHER = 16


@dataclass(frozen=True, eq=False)
class Plan:
    tasks: list[Task]
    recipes: list[Recipe]
    addresses: list[list[list[Address]]]  # [recipe, split, concept]


def make_plan(
    study: Study, stages: Sequence[Stage], l2_for: Callable[[str, Split], float], name: str
) -> Plan:
    """No tagger is trained twice: where the coders agree, it is all one whose labels are used."""
    variants = _variants(study)
    concepts = range(len(variants[0]))
    known: dict[object, Address] = {}
    tasks: list[Task] = []
    recipes, addresses = [], []
    for stage in stages:
        learner = stage[0].trial.learner
        keeps = any(recipe.trial.keeps_predictions for recipe in stage)
        found: list[list[list[Address]]] = [[] for _ in stage]
        for sets in zip(*(recipe.sets for recipe in stage), strict=True):
            split = sets[0].split
            keys = [
                [
                    (
                        learner,
                        split,
                        c,
                        _digest(one.documents, variants[one.sources, c, one.documents]),
                    )
                    for c in concepts
                ]
                for one in sets
            ]
            chains: list[dict[object, Fit]] = [{} for _ in concepts]
            for one, row in zip(sets, keys, strict=True):
                for c, key in enumerate(row):
                    if key not in known:
                        chains[c].setdefault(key, Fit(c, one.documents, one.sources))
            for group in _groups(chains, uses_crfsuite(learner, study.settings.engine)):
                task = Task(
                    f"{name} {len(tasks)}",
                    learner,
                    study.settings.engine,
                    l2_for(learner, split),
                    split.tested,
                    [list(chain.values()) for chain in group],
                    keeps,
                )
                tasks.append(task)
                in_order = (key for chain in group for key in chain)
                known |= {key: (task.name, position) for position, key in enumerate(in_order)}
            for by_split, row in zip(found, keys, strict=True):
                by_split.append([known[key] for key in row])
        recipes += stage
        addresses += found
    return Plan(tasks, recipes, addresses)


def _groups(chains: list[dict[object, Fit]], singly: bool) -> list[list[dict[object, Fit]]]:
    """CRFsuite gains nothing from company, and single fits spread best over the cores."""
    if singly:
        return [[{key: fit}] for chain in chains for key, fit in chain.items()]
    filled = [chain for chain in chains if chain]
    return [filled[i : i + CONCEPTS_TOGETHER] for i in range(0, len(filled), CONCEPTS_TOGETHER)]


def _variants(study: Study) -> NDArray[np.int16]:
    """[source, concept, document]: the first source that gives the document the same tags."""
    tags, starts = study.material.tags, study.material.features.starts
    variants = np.empty((*tags.shape[:2], len(starts) - 1), np.int16)
    for source in range(len(tags)):
        variants[source] = source
        for earlier in reversed(range(source)):
            concept, token = np.nonzero(tags[source] != tags[earlier])
            same = np.ones(variants.shape[1:], np.bool_)
            same[concept, np.searchsorted(starts, token, side="right") - 1] = False
            variants[source][same] = earlier
    return variants


def _digest(*arrays: NDArray[np.integer]) -> bytes:
    return hashlib.blake2b(b"".join(array.tobytes() for array in arrays), digest_size=16).digest()


class Assembly:
    """Takes tasks' results in any order, and gives each trial once all its taggers are in."""

    def __init__(self, study: Study, plan: Plan) -> None:
        self._study, self._plan = study, plan
        self._results: dict[str, TaskResult] = {}
        self._missing = [{name for row in rows for name, _ in row} for rows in plan.addresses]
        self._waiting = defaultdict(list)
        for i, names in enumerate(self._missing):
            for name in names:
                self._waiting[name].append(i)
        tags, starts = study.material.tags, study.material.features.starts
        # [document, concept, (both, only the second, only the first)]
        self._agreement = np.stack(
            [count_errors(a, b, starts) for a, b in zip(tags[FIRST], tags[SECOND], strict=True)], 1
        )
        self._units = np.maximum(0, 2 * np.diff(starts) - 1)

    def add(self, result: TaskResult) -> Iterator[tuple[Outcome, Detail]]:
        self._results[result.name] = result
        for i in self._waiting.pop(result.name, []):
            self._missing[i].remove(result.name)
            if not self._missing[i]:
                yield self._assemble(self._plan.recipes[i], self._plan.addresses[i])

    def _assemble(self, recipe: Recipe, addresses: list[list[Address]]) -> tuple[Outcome, Detail]:
        trial, features = recipe.trial, self._study.material.features
        counts, predictions = [], []
        for one, row in zip(recipe.sets, addresses, strict=True):
            tested, test = one.split.tested, one.split.tests[trial.alpha]
            places = np.searchsorted(tested, test)
            truth = trial.alpha if recipe.truth is None else recipe.truth[test]
            counts.append(np.stack([self._results[n].counts[i, truth, places] for n, i in row], 1))
            if trial.keeps_predictions:
                wanted = np.repeat(np.isin(tested, test), np.diff(features.starts)[tested])
                predictions.append([self._results[n].predictions[i, wanted] for n, i in row])
        pooled = np.concatenate(counts)
        outcome = Outcome(
            trial,
            self._kappa(recipe) if trial.series == Series.MIX else None,
            float(np.mean([len(np.unique(one.documents)) for one in recipe.sets])),
            pooled.sum(axis=0, dtype=np.int64),
        )
        return outcome, Detail(pooled, np.hstack(predictions) if predictions else None)

    def _kappa(self, recipe: Recipe) -> float | None:
        """Between α's training labels and the mixed ones, from tables pooled over the splits."""
        alpha = recipe.trial.alpha
        documents = np.concatenate([one.documents for one in recipe.sets])
        by_beta = np.concatenate([one.sources for one in recipe.sets]) != alpha
        agreement = self._agreement[documents][:, :, [0, 2 - alpha, 1 + alpha]]
        table = agreement[by_beta].sum(axis=0)  # [concept, (both, only α, only β)]
        table[:, 0] += agreement[~by_beta, :, :2].sum(axis=(0, 2))
        both, only_alpha, only_beta = table.sum(axis=0)
        cells = self._units[documents].sum() * table.any(axis=1).sum()
        return defined(float(kappa(both, only_alpha, only_beta, cells - table.sum())))
