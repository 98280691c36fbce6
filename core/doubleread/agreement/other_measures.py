"""The measures beyond Cohen's κ and F1, which are there when asked for."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from doubleread.agreement.counts import Unit
from doubleread.agreement.marked import Measure, Readers, in_units
from doubleread.agreement.matches import (
    AttributeScores,
    Pair,
    measure_attributes,
    measure_extents,
)
from doubleread.agreement.nominal import ByConcept, measure_nominal
from doubleread.agreement.unitizing import measure_unitizing


@dataclass(frozen=True)
class GroupAgreement:
    """Of two or more coders together, on the documents that any two of them read."""

    coders: tuple[str, ...]
    unit: Unit
    documents: int
    read_by_all: int
    fleiss: ByConcept
    alpha: ByConcept
    unitizing: ByConcept


@dataclass(frozen=True)
class Matches:
    coders: tuple[str, str]
    documents: int
    exact: Measure  # mention F1 without the concept
    overlap: Measure
    attributes: dict[str, AttributeScores]


def measure_group(
    coders: Sequence[str], documents: Iterable[tuple[str, Readers]], unit: Unit = "t-unit"
) -> GroupAgreement:
    """Each document comes as its text and its readers' spans."""
    marked = [in_units(text, readers, unit) for text, readers in documents if len(readers) > 1]
    read_by_all = sum(len(document.readers) == len(coders) for document in marked)
    coefficients = (*measure_nominal(marked), measure_unitizing(marked))
    return GroupAgreement(tuple(coders), unit, len(marked), read_by_all, *coefficients)


def measure_matches(coders: tuple[str, str], documents: Sequence[Pair]) -> Matches:
    return Matches(
        coders, len(documents), *measure_extents(documents), measure_attributes(documents)
    )
