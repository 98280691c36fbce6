"""What two readings of one document have in common, concept by concept.

Every agreement figure is a function of these counts summed over documents.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from doubleread.agreement.bootstrap import RESAMPLES, Bootstrap
from doubleread.agreement.coefficients import Values
from doubleread.agreement.stretches import ranges
from doubleread.errors import DoublereadError
from doubleread.values import replace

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
# Among more, most pairs share little or nothing, and a matrix of them is too large to read.
MOST_CODERS = 30
Unplaced = Sequence[tuple[int, str]]  # for each quote, its document's position and its concept
_SWAPPED = [
    COLUMNS.index(name[:-1] + {"a": "b", "b": "a"}[name[-1]] if name[-2] == "_" else name)
    for name in COLUMNS
]


def unit_named(name: str) -> Unit:
    for known in UNITS:
        if name == known:
            return known
    raise DoublereadError(f"There is no unit “{name}”. Choose from: {', '.join(UNITS)}.")


@dataclass(frozen=True, eq=False)
class Sums:
    """Some columns, summed over the rows of one concept or of all."""

    documents: int  # that hold the concept
    groups: int  # the patients, or else the documents, that hold it
    differing: list[int]  # the groups in which each difference is not zero
    samples: Values  # as [column, sample]; sample 0 is the observed one

    @staticmethod
    def of_unused(columns: int, differences: int) -> "Sums":
        return Sums(0, 0, [0] * differences, np.zeros((columns, RESAMPLES + 1)))


@dataclass(frozen=True, eq=False)
class PairCounts:
    """The counts of all the documents that two layers share, in the order of their ids."""

    coders: tuple[str, str]
    concepts: tuple[str, ...]
    tokens: NDArray[np.int64]  # for each document
    characters: NDArray[np.int64]
    patients: Sequence[str]  # "" for a document without one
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

    def concepts_used(self) -> list[str]:
        return [self.concepts[i] for i in np.unique(self.concept).tolist()]

    @cached_property
    def bootstrap(self) -> Bootstrap:
        return Bootstrap(self.patients)

    def rows_by_concept(self) -> dict[str, NDArray[np.int64]]:
        """Of the concepts that either coder used."""
        order = np.argsort(self.concept, kind="stable")
        firsts = np.flatnonzero(np.diff(self.concept[order])) + 1
        return dict(zip(self.concepts_used(), np.split(order, firsts), strict=False))

    def sums(
        self, columns: Sequence[NDArray[np.int64]], differences: Sequence[NDArray[np.int64]]
    ) -> Iterator[tuple[str | None, Sums]]:
        """Of each concept that either coder used, and last under None of all together.

        They come one at a time, since the resamples of thousands would fill the memory.
        """
        amounts, differs = np.array(columns), np.array(differences) != 0
        groups = self.bootstrap.groups[self.document]

        def with_basis(rows: NDArray[np.int64], samples: Values) -> Sums:
            own = groups[rows]
            differing = [len(set(own[flags].tolist())) for flags in differs[:, rows]]
            documents = len(set(self.document[rows].tolist()))
            return Sums(documents, len(set(own.tolist())), differing, samples)

        total = np.zeros((len(columns), RESAMPLES + 1))
        for concept, rows in self.rows_by_concept().items():
            samples = self.bootstrap.sums(self.document[rows], amounts[:, rows])
            total += samples
            yield concept, with_basis(rows, samples)
        yield None, with_basis(np.arange(len(groups)), total)

    def of_documents(self, positions: Sequence[int]) -> "PairCounts":
        """Of the documents at these positions alone. One that is named twice counts twice."""
        chosen = np.asarray(positions, np.int64)
        starts, ends = (np.searchsorted(self.document, chosen + step) for step in (0, 1))
        rows = ranges(starts, ends)
        return replace(
            self,
            tokens=self.tokens[chosen],
            characters=self.characters[chosen],
            patients=[self.patients[i] for i in positions],
            document=np.repeat(np.arange(len(chosen)), ends - starts),
            concept=self.concept[rows],
            rows=self.rows[rows],
            single_coded=(0, 0),
        )

    def with_unplaced(self, first: Unplaced, second: Unplaced = ()) -> "PairCounts":
        """With each coder's quotes that have no place as mentions, which match nothing."""
        quotes = [*first, *second]
        if not quotes:
            return self
        concepts = tuple(dict.fromkeys([*self.concepts, *(concept for _, concept in quotes)]))
        positions = {concept: i for i, concept in enumerate(concepts)}
        rows = np.zeros((len(quotes), len(COLUMNS)), np.int64)
        rows[: len(first), COLUMNS.index("mentions_a")] = 1
        rows[len(first) :, COLUMNS.index("mentions_b")] = 1
        document = np.append(self.document, [position for position, _ in quotes])
        concept = np.append(self.concept, [positions[name] for _, name in quotes])
        order = np.argsort(document, kind="stable")
        return replace(
            self,
            concepts=concepts,
            document=document[order],
            concept=concept[order],
            rows=np.vstack([self.rows, rows])[order],
        )

    def without_unused(self) -> "PairCounts":
        positions = np.unique(self.concept, return_inverse=True)[1]
        return replace(self, concepts=tuple(self.concepts_used()), concept=positions)

    def swapped(self) -> "PairCounts":
        return replace(
            self,
            coders=(self.coders[1], self.coders[0]),
            rows=self.rows[:, _SWAPPED],
            single_coded=(self.single_coded[1], self.single_coded[0]),
        )
