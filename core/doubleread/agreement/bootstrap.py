"""Percentile intervals from resampled documents.

Documents are resampled, not tokens: the tokens of one note are correlated, and an interval that
ignored this would be too narrow.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from doubleread.agreement.coefficients import Values, defined
from doubleread.agreement.counts import PairCounts

RESAMPLES = 2000
SEED = 0
_BLOCK = 50  # resamples drawn at once, to bound memory
_AT_ONCE = 2**14  # draws in one call: fewer waste calls, and more outgrow the processor's cache
# With fewer documents that hold the concept, a 95% interval covers the truth far less often.
RELIABLE_DOCUMENTS = 20
# So it does where the coders differ in only a few of them, however many there are.
RELIABLE_DIFFERING = 10


@dataclass(frozen=True)
class Estimate:
    """A value with its 95% interval. None means undefined."""

    value: float | None
    low: float | None = None
    high: float | None = None
    dropped: int = 0  # resamples in which the value was undefined
    reliable: bool = True  # whether the interval is


def estimate(values: Values, holding: float = math.inf, differing: float = math.inf) -> Estimate:
    """From the observed value followed by its resampled ones.

    `holding` documents hold what is measured, and in `differing` of them the coders differ on it.
    """
    reliable = bool(holding >= RELIABLE_DOCUMENTS and differing >= RELIABLE_DIFFERING)
    value, resampled = defined(values[0]), values[1:]
    kept = resampled[~np.isnan(resampled)]
    if value is None or not len(kept):
        return Estimate(value, dropped=len(resampled) - len(kept), reliable=False)
    low, high = np.percentile(kept, [2.5, 97.5])
    return Estimate(value, float(low), float(high), len(resampled) - len(kept), reliable)


def resampled_sums(
    counts: PairCounts, columns: Sequence[NDArray[np.int64]], sizes: NDArray[np.int64]
) -> tuple[Values, Values]:
    """Sums of columns as [column, sample, concept], and of documents' sizes as [sample].

    Sample 0 is the observed one.
    """
    from scipy.sparse import csr_array, hstack

    documents, concepts = len(sizes), len(counts.concepts)
    cells = np.concatenate([i * concepts + counts.concept for i in range(len(columns))])
    per_document = csr_array(
        (np.concatenate(columns).astype(float), (np.tile(counts.document, len(columns)), cells)),
        shape=(documents, len(columns) * concepts),
    )
    per_document.eliminate_zeros()
    sums = _resampled(hstack([per_document, csr_array(sizes.reshape(-1, 1))], format="csr"))
    shaped = sums[:, :-1].reshape(RESAMPLES + 1, len(columns), concepts)
    return shaped.transpose(1, 0, 2), sums[:, -1]


class Ledger:
    """Amounts under any names, entered document by document, to be summed in each resample."""

    def __init__(self) -> None:
        self._entries: dict[Hashable, dict[int, float]] = defaultdict(dict)

    def add(self, document: int, name: Hashable, amount: float = 1) -> None:
        entries = self._entries[name]
        entries[document] = entries.get(document, 0) + amount

    def documents(self, *names: Hashable) -> int:
        """How many have an entry under any of these names."""
        return len({document for name in names for document in self._entries.get(name, ())})

    def resampled(self, documents: int) -> dict[Hashable, Values]:
        """For each name its observed sum, then the resampled ones. An unknown name has zeros."""
        from scipy.sparse import csr_array

        columns = self._entries.values()
        amounts = np.array([amount for column in columns for amount in column.values()], float)
        rows = np.array([document for column in columns for document in column], int)
        places = np.repeat(np.arange(len(columns)), np.array(list(map(len, columns)), int))
        sums = _resampled(csr_array((amounts, (rows, places)), shape=(documents, len(columns))))
        return defaultdict(lambda: np.zeros(RESAMPLES + 1), zip(self._entries, sums.T, strict=True))


def _resampled(per_document: Any) -> Values:
    """Of a sparse [document, column], the sums as [sample, column]."""
    blocks = _draws(per_document.shape[0])
    return np.concatenate([(per_document.T @ block.astype(float)).T for block in blocks])


@lru_cache(maxsize=1)
def _draws(documents: int) -> list[NDArray[np.uint8]]:
    """Drawing takes longer than summing, and all figures on the same documents draw alike."""
    random = np.random.default_rng(SEED)
    drawn = (document_weights(random, documents, _BLOCK) for _ in range(RESAMPLES // _BLOCK))
    return [np.ones((documents, 1), np.uint8), *drawn]


def document_weights(
    random: np.random.Generator, documents: int, resamples: int
) -> NDArray[np.uint8]:
    """How often each document is drawn, as [document, resample]."""
    weights = np.empty((resamples, documents), np.uint8)
    step = max(1, _AT_ONCE // max(documents, 1))
    for rows in (weights[start : start + step] for start in range(0, resamples, step)):
        drawn = random.integers(max(documents, 1), size=rows.shape)
        drawn += np.arange(len(rows))[:, None] * documents
        rows[:] = np.bincount(drawn.ravel(), minlength=rows.size).reshape(rows.shape)
    return np.ascontiguousarray(weights.T)


def with_total(sums: Values) -> Values:
    """Adds a last concept that is the sum of the others."""
    return np.concatenate([sums, sums.sum(axis=-1, keepdims=True)], axis=-1)
