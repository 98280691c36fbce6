"""A batch's features, cut down to what its models need and arranged for the kernels.

A model's weights are a column of rows: first the transitions, 3·from + to, then two rows for each
feature. Two are enough, since a feature's three weights sum to zero at either learner's optimum.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from doubleread.taggers.batch import Batch, Labelling
from doubleread.taggers.features import Features, ranges
from doubleread.taggers.tags import Tags

FIRST_FEATURE_ROW = 10  # nine transitions, and a spare row that keeps the pairs aligned
# A feature's weights for the three states are BASIS @ its two rows. The columns are orthonormal.
BASIS = np.array([[-2, 0], [1, 1], [1, -1]]) / np.sqrt([6, 2])
# So the scores of states 1 and 2, less that of state 0, are SHARED·first ± OPPOSED·second.
SHARED, OPPOSED = (BASIS[1] - BASIS[0]).tolist()


class Design(NamedTuple):
    """Sequences of tokens, as in `Features`. Unsigned indices spare numba a test at each use."""

    starts: NDArray[np.int64]
    bundles: NDArray[np.uint32]  # [token, slot]
    bundle_starts: NDArray[np.uint32]
    rows: NDArray[np.uint32]  # the first of each member's two rows of weights
    values: NDArray[np.float32]  # each member's value

    @property
    def longest(self) -> int:
        return int(np.diff(self.starts).max(initial=0))


class Target(NamedTuple):
    """A labelling, laid over all the training sequences of its batch.

    As in CRFsuite, a model knows only the tags that it has seen: its state k stands for tags[k].
    """

    tags: tuple[int, ...]
    states: Tags  # of each token; 0 in unused sequences
    used: NDArray[np.bool_]  # of each sequence


class Layout:
    """The training sequences of a batch: each document as often as one labelling holds it."""

    def __init__(self, batch: Batch) -> None:
        self._features = features = batch.features
        keys = [self._keys_of(labelling.documents) for chain in batch.chains for labelling in chain]
        self._keys = np.unique(np.concatenate([np.zeros(0, np.int64), *keys]))
        documents = self._keys % max(len(features.starts) - 1, 1)
        groups, leaders, sizes = _equal_features(features, features.tokens_of(documents))
        self.size = FIRST_FEATURE_ROW + 2 * len(sizes)

        # k features of the same tokens share their weight equally. In training, one of value √k
        # stands for them all; test tokens may hold any of them, each with its 1/√k of that weight.
        self.rows = rows = FIRST_FEATURE_ROW + 2 * groups
        in_training, in_test = np.zeros((2, features.count))
        in_training[leaders] = np.sqrt(sizes)
        in_test[groups >= 0] = 1 / np.sqrt(sizes[groups[groups >= 0]])
        self.training = design_of(features, documents, rows, in_training)
        self.test = design_of(features, batch.test, rows, in_test)
        self.test_values = in_test

    def target(self, labelling: Labelling) -> Target:
        tags = tuple(tag for tag in range(3) if (labelling.tags == tag).any()) or (0,)
        given = labelling.tags
        if tags != tuple(range(len(tags))):
            given = np.searchsorted(tags, given).astype(np.int8)
        sequences = np.searchsorted(self._keys, self._keys_of(labelling.documents))
        used = np.zeros(len(self._keys), dtype=np.bool_)
        used[sequences] = True
        if np.array_equal(sequences, np.arange(len(used))):
            return Target(tags, given, used)
        states = np.zeros(self.training.starts[-1], dtype=np.int8)
        states[ranges(self.training.starts, sequences)] = given
        return Target(tags, states, used)

    def _keys_of(self, documents: NDArray[np.int64]) -> NDArray[np.int64]:
        """Number the documents so that a second copy differs from the first."""
        order = np.argsort(documents, kind="stable")
        ordered = documents[order]
        copies = np.empty(len(documents), dtype=np.int64)
        copies[order] = np.arange(len(documents)) - np.searchsorted(ordered, ordered)
        return documents + copies * (len(self._features.starts) - 1)


def tiny_batch() -> Batch:
    """The least work that runs every kernel of an engine."""
    pair = np.array([0, 2])
    features = Features(pair, np.zeros((2, 1), np.int32), pair // 2, np.zeros(1, np.int32), 1)
    documents = np.zeros(1, dtype=np.int64)
    return Batch(features, [[Labelling(documents, np.arange(2, dtype=np.int8))]], documents, 1.0)


def _equal_features(
    features: Features, tokens: NDArray[np.int64]
) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.int64]]:
    """Group the features by their tokens: each one's group or −1, and each group's first and size.

    A set of tokens is known by the sum of their 64 random bits.
    """
    marks = np.random.PCG64(0).random_raw(len(tokens))
    of_bundles = np.zeros(len(features.bundle_starts) - 1, dtype=np.uint64)
    for slot in features.bundles[tokens].T:
        np.add.at(of_bundles, slot, marks)
    sums = np.zeros(features.count, dtype=np.uint64)
    np.add.at(sums, features.members, np.repeat(of_bundles, np.diff(features.bundle_starts)))
    seen = np.flatnonzero(sums)
    _, firsts, group_of, sizes = np.unique(
        sums[seen], return_index=True, return_inverse=True, return_counts=True
    )
    order = np.argsort(firsts)  # keeps the features of one word near each other in memory
    groups = np.full(features.count, -1, dtype=np.int64)
    groups[seen] = np.argsort(order)[group_of]
    return groups, seen[firsts[order]], sizes[order]


def design_of(
    features: Features,
    documents: NDArray[np.int64],
    rows: NDArray[np.int64],
    values: NDArray[np.float64],
) -> Design:
    """Keep the bundles that these documents hold, and the features that have a value."""
    bundles = features.bundles[features.tokens_of(documents)]
    valued = values[features.members] > 0
    starts = np.concatenate([[0], np.cumsum(valued)])[features.bundle_starts]
    sizes = np.diff(starts)
    held = np.zeros(len(sizes), dtype=np.bool_)
    held[bundles] = True
    kept = np.flatnonzero(held)
    kept = kept[np.argsort(sizes[kept], kind="stable")]  # loops of equal length are predictable
    numbers = np.zeros(len(sizes), dtype=np.uint32)
    numbers[kept] = np.arange(len(kept))
    members = features.members[valued][ranges(starts, kept)]
    return Design(
        starts=features.starts_of(documents),
        bundles=np.ascontiguousarray(numbers[bundles]),
        bundle_starts=np.concatenate([[0], np.cumsum(sizes[kept])]).astype(np.uint32),
        rows=rows[members].astype(np.uint32),
        values=values[members].astype(np.float32),
    )
