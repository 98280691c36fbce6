"""Many mentions at once, as arrays of their fragments.

Each mention belongs to a group, such as one concept in one document. The groups are laid apart on
one line, so that a single sort serves them all.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from doubleread.corpus.model import Fragments
from doubleread.values import replace

Integers = NDArray[np.int64]
_APART = 2**36  # more than any offset


@dataclass(frozen=True, eq=False)
class Stretches:
    """An entry for each fragment. One whose end is not after its start covers nothing."""

    mention: Integers
    group: Integers
    start: Integers
    end: Integers

    def at(self, start: Integers, end: Integers) -> "Stretches":
        return replace(self, start=start, end=end)

    def on_the_line(self) -> tuple[Integers, Integers]:
        return self.group * _APART + self.start, self.group * _APART + self.end


def stretches_of(mentions: Sequence[Fragments], groups: Sequence[int] | Integers) -> Stretches:
    mention = np.repeat(np.arange(len(mentions)), np.fromiter(map(len, mentions), np.int64))
    edges = np.fromiter(chain.from_iterable(chain.from_iterable(mentions)), np.int64)
    return Stretches(mention, np.array(groups, np.int64)[mention], edges[::2], edges[1::2])


def covered(groups: int, *sides: Stretches) -> Integers:
    """For each group, how many places lie in at least one stretch of any of these sides."""
    start, end = np.hstack([side.on_the_line() for side in sides])
    order = np.argsort(start)
    start, end = start[order], end[order]
    reached = np.maximum.accumulate(np.append(0, end))[:-1]
    fresh = np.maximum(0, end - np.maximum(start, reached))
    return np.bincount(start // _APART, fresh, groups).astype(np.int64)


def overlap_matches(groups: int, a: Stretches, b: Stretches) -> Integers:
    """For each group, the size of the largest one-to-one matching of mentions that overlap."""
    # Of two stretches that overlap, one starts inside the other.
    links = np.hstack([_starting_inside(a, b), _starting_inside(b, a, but_at_its_start=True)[::-1]])
    matched = []
    # A mention with only one link can have it. That nearly always leaves SciPy nothing to do, which
    # takes longer to load than a large corpus takes to match.
    for side in (0, 1, 0, 1):
        only = links[:, np.bincount(links[side])[links[side]] == 1]
        taken = only[:, np.unique(only[1 - side], return_index=True)[1]]
        matched.append(taken[0])
        links = links[:, ~np.isin(links[1 - side], taken[1 - side])]
    if links.size:
        from scipy.sparse import csr_array
        from scipy.sparse.csgraph import maximum_bipartite_matching

        graph = csr_array((np.ones(links.shape[1]), tuple(links)))
        matched.append(np.flatnonzero(maximum_bipartite_matching(graph, "column") >= 0))
    return np.bincount(a.group[np.searchsorted(a.mention, np.hstack(matched))], minlength=groups)


def ranges(starts: Integers, ends: Integers) -> Integers:
    """The numbers of each range in turn."""
    sizes = ends - starts
    numbers: Integers = np.repeat(ends - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
    return numbers


def _starting_inside(
    outer: Stretches, inner: Stretches, but_at_its_start: bool = False
) -> Integers:
    """The pairs of mentions, as [outer or inner, pair]."""
    starts = inner.on_the_line()[0]
    order = np.argsort(starts)
    start, end = outer.on_the_line()
    first, after = np.searchsorted(starts[order], [start + but_at_its_start, end])
    inside = inner.mention[order][ranges(first, after)]
    return np.stack([np.repeat(outer.mention, after - first), inside])
