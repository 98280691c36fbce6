"""Percentile intervals from resampled documents, or from resampled patients where they are known.

The tokens of one note are correlated, and so are the notes of one patient. An interval that ignored
this would be too narrow. A group is what is drawn: one patient's documents, or a document alone.
"""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from doubleread.agreement.coefficients import Values
from doubleread.corpus.folds import groups_of
from doubleread.division import defined

RESAMPLES = 2000
SEED = 0
_ROWS = 32  # summed at once: more outgrow the processor's cache
_BLOCK = 128  # resamples drawn at once, for the same reason
_AT_ONCE = 2**16  # draws in one call, likewise
# With fewer groups that hold the concept, a 95% interval covers the truth far less often.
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

    def in_points(self) -> "Estimate":
        value, low, high = (x and 100 * x for x in (self.value, self.low, self.high))
        return Estimate(value, low, high, self.dropped, self.reliable)


@dataclass(frozen=True)
class Resampled:
    """What was drawn. A document without a patient counts as a patient of its own."""

    unit: Literal["document", "patient"]
    count: int


class Bootstrap:
    """The resamples of some documents, given each one's patient, or "" where it has none."""

    def __init__(self, patients: Sequence[str]) -> None:
        self.groups = groups_of(patients)
        count = int(self.groups.max(initial=-1)) + 1
        self.resampled = Resampled("patient" if any(patients) else "document", count)

    def sums(self, documents: NDArray[np.int64], amounts: NDArray[np.int64] | Values) -> Values:
        """Of amounts as [..., row], each row in its document, the sums as [..., sample].

        Sample 0 is the observed one.
        """
        weights, groups = _draws(self.resampled.count), self.groups[documents]
        sums = np.zeros((*amounts.shape[:-1], RESAMPLES + 1))
        for start in range(0, len(groups), _ROWS):
            rows = slice(start, start + _ROWS)
            sums += amounts[..., rows].astype(float) @ weights[groups[rows]].astype(float)
        return sums


class Ledger:
    """Amounts under any names, entered document by document, to be summed in each resample."""

    def __init__(self, bootstrap: Bootstrap) -> None:
        self._bootstrap = bootstrap
        self._entries: dict[Hashable, dict[int, float]] = defaultdict(dict)

    def add(self, document: int, name: Hashable, amount: float = 1) -> None:
        entries = self._entries[name]
        entries[document] = entries.get(document, 0) + amount

    def documents(self, names: Iterable[Hashable]) -> list[int]:
        """Those with an entry under any of these names."""
        return list({document for name in names for document in self._entries.get(name, ())})

    def groups(self, names: Iterable[Hashable]) -> int:
        """How many have an entry under any of these names."""
        return len(set(self._bootstrap.groups[self.documents(names)].tolist()))

    def by_group(self, name: Hashable) -> Values:
        """The sum in each group."""
        entries, bootstrap = self._entries.get(name, {}), self._bootstrap
        groups = bootstrap.groups[np.fromiter(entries, int)]
        return np.bincount(groups, list(entries.values()), bootstrap.resampled.count).astype(float)

    def sums(self, name: Hashable) -> Values:
        """The observed sum, then the resampled ones. An unknown name has zeros."""
        entries = self._entries.get(name, {})
        return self._bootstrap.sums(np.fromiter(entries, int), np.fromiter(entries.values(), float))


def estimate(values: Values, holding: float = math.inf, differing: float = math.inf) -> Estimate:
    """From the observed value followed by its resampled ones.

    `holding` groups hold what is measured, and in `differing` of them the coders differ on it.
    """
    value, resampled = defined(values[0]), values[1:]
    kept = resampled[~np.isnan(resampled)]
    dropped = len(resampled) - len(kept)
    if value is None or not len(kept):
        return Estimate(value, dropped=dropped, reliable=False)
    kept.sort()
    reliable = bool(holding >= RELIABLE_DOCUMENTS and differing >= RELIABLE_DIFFERING)
    return Estimate(value, _quantile(kept, 0.025), _quantile(kept, 0.975), dropped, reliable)


def _quantile(ordered: Values, share: float) -> float:
    """As `np.quantile` gives it, in a small part of the time. Large tagsets need thousands."""
    position = (len(ordered) - 1) * share
    below, above = ordered.item(math.floor(position)), ordered.item(math.ceil(position))
    return below + (above - below) * (position % 1)


@lru_cache(maxsize=1)
def _draws(groups: int) -> NDArray[np.uint8]:
    """Drawing takes longer than summing, and all figures on the same documents draw alike."""
    random, weights = np.random.default_rng(SEED), np.ones((groups, RESAMPLES + 1), np.uint8)
    for start in range(1, RESAMPLES + 1, _BLOCK):
        block = weights[:, start : start + _BLOCK]
        block[:] = document_weights(random, *block.shape)
    return weights


def document_weights(
    random: np.random.Generator, documents: int, resamples: int
) -> NDArray[np.uint8]:
    """How often each document is drawn, as [document, resample]."""
    weights = np.empty((resamples, documents), np.uint8)
    step = max(1, _AT_ONCE // max(documents, 1))
    for rows in (weights[start : start + step] for start in range(0, resamples, step)):
        drawn = random.integers(max(documents, 1), size=rows.shape)
        if step > 1:
            drawn += np.arange(len(rows))[:, None] * documents
        rows[:] = np.bincount(drawn.ravel(), minlength=rows.size).reshape(rows.shape)
    return weights.T
