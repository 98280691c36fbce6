"""How well a learner finds a layer's spans in documents that it has not seen."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import pairwise, product

import numpy as np
from numpy.typing import NDArray

from doubleread.agreement.bootstrap import Bootstrap, estimate
from doubleread.agreement.coefficients import f1
from doubleread.corpus.folds import Groups
from doubleread.corpus.model import Fragment
from doubleread.corpus.tokens import Tokens
from doubleread.division import quotient
from doubleread.experiment.curves import accuracy
from doubleread.experiment.plan import CONCEPTS_TOGETHER
from doubleread.experiment.study import FOLDS, Documents, Split, folds
from doubleread.experiment.tuning import INNER_FOLDS
from doubleread.pool import cores, spread
from doubleread.taggers.batch import Batch, Labelling
from doubleread.taggers.features import Features
from doubleread.taggers.learners import load_engine
from doubleread.taggers.tagger import Score
from doubleread.taggers.tags import Tags, count_errors, fragments_of


@dataclass(frozen=True, eq=False)
class Course:
    """A learner, and all that it is to learn from."""

    learner: str
    features: Features
    tags: Tags  # [concept, token]
    groups: Groups  # never on both sides of a fold
    l2_choices: Sequence[float]
    seed: int
    on_limit: Callable[[], None]

    @property
    def documents(self) -> Documents:
        return np.arange(len(self.groups))

    def batch(self, train: Documents, test: Documents, l2: float, concepts: slice) -> Batch:
        own = self.tags[concepts, self.features.tokens_of(train)]
        chains = [[Labelling(train, np.ascontiguousarray(tags))] for tags in own]
        return Batch(self.features, chains, test, l2, self.on_limit)


def held_out_tags(course: Course, progress: Callable[[float], None]) -> Tags:
    """Each document's, by a model that neither learned from its fold nor chose its l2 there."""
    splits = folds(course.documents, course.groups, FOLDS, course.seed)
    chosen = []
    for split in splits:
        progress(0)
        chosen.append(best_l2(course, split.train))
    predicted = np.zeros_like(course.tags)
    for done in _predict(course, zip(splits, chosen, strict=True), predicted):
        progress(done)
    return predicted


def best_l2(course: Course, documents: Documents) -> float:
    """The highest micro F1 among these documents; of equals, the strongest regularisation."""
    splits = folds(documents, course.groups, INNER_FOLDS, course.seed)

    def merit(l2: float) -> tuple[float, float]:
        predicted = np.zeros_like(course.tags)
        list(_predict(course, product(splits, [l2]), predicted))
        return accuracy(_unit_counts(course, predicted)[:, documents].sum((0, 1)))[2], l2

    if len(course.l2_choices) == 1 or len(splits) == 1:
        return course.l2_choices[0]
    return max(course.l2_choices, key=merit)


def _predict(
    course: Course, work: Iterable[tuple[Split, float]], predicted: Tags
) -> Iterator[float]:
    """Fills in each split's test documents, and yields the share that is done."""
    train_and_tag = load_engine(course.learner, "fast")

    def run(split: Split, l2: float, concepts: slice) -> None:
        tagged = train_and_tag(course.batch(split.train, split.tested, l2, concepts))
        predicted[concepts, course.features.tokens_of(split.tested)] = [tags for (tags,) in tagged]

    firsts = range(0, len(course.tags), CONCEPTS_TOGETHER)
    tasks = [
        partial(run, split, l2, slice(first, first + CONCEPTS_TOGETHER))
        for (split, l2), first in product(work, firsts)
    ]
    with closing(spread(tasks, cores())) as results:
        yield from (done / len(tasks) for done, _ in enumerate(results, start=1))


def _unit_counts(course: Course, predicted: Tags) -> NDArray[np.int64]:
    """[concept, document, (TP, FP, FN)]"""
    count = partial(count_errors, starts=course.features.starts)
    return np.array(list(map(count, course.tags, predicted)), np.int64)


def scores(
    course: Course,
    predicted: Tags,
    mentions: Sequence[set[tuple[int, tuple[Fragment, ...]]]],
    tokens: Sequence[Tokens],
    patients: Sequence[str],
) -> list[Score]:
    """Of each concept, and then of all. `mentions` are each concept's, with their documents."""
    units, bootstrap = _unit_counts(course, predicted), Bootstrap(patients)
    exact = []
    for true, tags in zip(mentions, predicted, strict=True):
        marked = {
            (document, (fragment,))
            for document, (start, end) in enumerate(pairwise(course.features.starts))
            for fragment in fragments_of(tags[start:end], tokens[document])
        }
        exact.append((len(true & marked), len(true), len(marked)))

    def score(counts: NDArray[np.int64], matched: int, spans: int, marked: int) -> Score:
        hits, extras, misses = bootstrap.sums(course.documents, counts.T)
        holding, differing = (
            len(np.unique(bootstrap.groups[counts[:, columns].any(axis=1)]))
            for columns in ([0, 2], [1, 2])
        )
        both = estimate(f1(hits, hits + extras, hits + misses), holding, differing)
        right, too_many, too_few = counts.sum(axis=0).tolist()
        return Score(
            spans,
            quotient(right, right + too_many),
            quotient(right, right + too_few),
            both.value,
            both.low,
            both.high,
            both.reliable,
            quotient(2 * matched, spans + marked),
        )

    each = [score(counts, *whole) for counts, whole in zip(units, exact, strict=True)]
    return [*each, score(units.sum(axis=0), *np.sum(exact, axis=0).tolist())]
