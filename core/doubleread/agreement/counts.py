"""What two readings of one document have in common, concept by concept.

Every agreement figure is a function of these counts summed over documents.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from doubleread.corpus.model import Fragments, Span, overlapping_pairs
from doubleread.corpus.tokens import Tokens, bits

Unit = Literal["t-unit", "token", "character"]
UNITS: tuple[Unit, ...] = ("t-unit", "token", "character")
COLUMNS = (
    *(f"{unit} {cell}" for unit in UNITS for cell in ("both", "only_a", "only_b")),
    "mentions_a",
    "mentions_b",
    "exact_matches",
    "overlap_matches",
    "tokenless",
)
_SWAPPED = [
    COLUMNS.index(name[:-1] + {"a": "b", "b": "a"}[name[-1]] if name[-2] == "_" else name)
    for name in COLUMNS
]


@dataclass(frozen=True, eq=False)
class PairCounts:
    """The counts of all the documents that two layers share, in the order of their ids."""

    coders: tuple[str, str]
    concepts: tuple[str, ...]
    tokens: NDArray[np.int64]  # for each document
    characters: NDArray[np.int64]
    # A row for each document and concept that either coder used there.
    document: NDArray[np.int64]
    concept: NDArray[np.int64]
    rows: NDArray[np.int64]
    single_coded: tuple[int, int]  # documents that only the first, or only the second, read

    def column(self, name: str) -> NDArray[np.int64]:
        return self.rows[:, COLUMNS.index(name)]

    def marked_tokens(self) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
        both = self.column("token both")
        return both + self.column("token only_a"), both + self.column("token only_b")

    def units(self, unit: Unit) -> NDArray[np.int64]:
        if unit == "t-unit":
            return np.maximum(0, 2 * self.tokens - 1)
        return self.tokens if unit == "token" else self.characters

    def documents_with(self, amounts: NDArray[np.int64] | None = None) -> list[int]:
        """How many documents hold each concept, and last how many hold any.

        Given an amount for each row, only the rows in which it is not zero count.
        """
        rows = slice(None) if amounts is None else amounts != 0
        each = np.bincount(self.concept[rows], minlength=len(self.concepts))
        return [*each.tolist(), int(np.count_nonzero(np.bincount(self.document[rows])))]

    def of_documents(self, positions: Sequence[int]) -> "PairCounts":
        """Of the documents at these positions alone. One that is named twice counts twice."""
        chosen = np.asarray(positions, np.int64)
        starts, ends = (np.searchsorted(self.document, chosen + step) for step in (0, 1))
        sizes = ends - starts
        rows = np.repeat(ends - np.cumsum(sizes), sizes) + np.arange(sizes.sum())
        return replace(
            self,
            tokens=self.tokens[chosen],
            characters=self.characters[chosen],
            document=np.repeat(np.arange(len(chosen)), sizes),
            concept=self.concept[rows],
            rows=self.rows[rows],
            single_coded=(0, 0),
        )

    def swapped(self) -> "PairCounts":
        return replace(
            self,
            coders=(self.coders[1], self.coders[0]),
            rows=self.rows[:, _SWAPPED],
            single_coded=(self.single_coded[1], self.single_coded[0]),
        )


def count_document(tokens: Tokens, a: Iterable[Span], b: Iterable[Span]) -> dict[str, list[int]]:
    """A row of COLUMNS for each concept that either coder used."""
    mentions: dict[str, tuple[set[Fragments], set[Fragments]]] = defaultdict(lambda: (set(), set()))
    for side, spans in enumerate((a, b)):
        for span in spans:
            mentions[span.concept][side].add(span.fragments)
    return {concept: _count_concept(tokens, *sides) for concept, sides in mentions.items()}


def _count_concept(tokens: Tokens, a: set[Fragments], b: set[Fragments]) -> list[int]:
    covered = {mention: tokens.covered(mention) for mention in a | b}
    units, characters = [0, 0], [0, 0]
    for side, mentions in enumerate((a, b)):
        for mention in mentions:
            units[side] |= covered[mention]
            for start, end in mention:
                characters[side] |= bits(start, end)
    return [
        *_table(units),
        *_table([tokens.without_separators(side) for side in units]),
        *_table(characters),
        len(a),
        len(b),
        len(a & b),
        len(a) if a == b else overlap_matches(list(a), list(b)),
        sum(not covered[mention] for mentions in (a, b) for mention in mentions),
    ]


def _table(sides: Sequence[int]) -> tuple[int, int, int]:
    a, b = sides
    return (a & b).bit_count(), (a & ~b).bit_count(), (b & ~a).bit_count()


def overlap_matches(a: list[Fragments], b: list[Fragments]) -> int:
    """The size of the largest one-to-one matching of mentions that share a character."""
    pairs = [sorted(pair) for pair in overlapping_pairs(a + b)] if a and b else []
    links = [(i, j - len(a)) for i, j in pairs if i < len(a) <= j]
    rows, columns = [i for i, _ in links], [j for _, j in links]
    if len(links) in (len(set(rows)), len(set(columns))):
        # The links form stars, and each star gives one match.
        return min(len(set(rows)), len(set(columns)))

    from scipy.sparse import csr_array
    from scipy.sparse.csgraph import maximum_bipartite_matching

    graph = csr_array((np.ones(len(links)), (rows, columns)), shape=(len(a), len(b)))
    return int((maximum_bipartite_matching(graph) >= 0).sum())
