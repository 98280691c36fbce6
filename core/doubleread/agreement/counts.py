"""What two readings of one document have in common, concept by concept.

Every agreement figure is a function of these counts summed over documents.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from doubleread.agreement.stretches import ranges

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
        rows = ranges(starts, ends)
        return replace(
            self,
            tokens=self.tokens[chosen],
            characters=self.characters[chosen],
            document=np.repeat(np.arange(len(chosen)), ends - starts),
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
