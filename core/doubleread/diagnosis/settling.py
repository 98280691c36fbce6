"""How much the overall κ would rise if some differences were settled."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from doubleread.agreement.coefficients import defined, kappa
from doubleread.agreement.counts import PairCounts
from doubleread.diagnosis.differences import Difference


@dataclass(frozen=True)
class Table:
    """T-units, summed over the concepts in use."""

    both: int
    only: tuple[int, int]
    neither: int
    units: int  # in each concept's own table
    marked: Mapping[str, int]  # by either coder, for each concept


def overall_table(counts: PairCounts) -> Table:
    both, a, b = (counts.column(f"t-unit {cell}") for cell in ("both", "only_a", "only_b"))
    marked = np.bincount(counts.concept, both + a + b, len(counts.concepts)).astype(int)
    units = int(counts.units("t-unit").sum())
    neither = units * sum(map(bool, counts.documents_with()[:-1])) - int(marked.sum())
    by_concept = dict(zip(counts.concepts, marked.tolist(), strict=True))
    return Table(int(both.sum()), (int(a.sum()), int(b.sum())), neither, units, by_concept)


def disputed_units(differences: Iterable[Difference]) -> tuple[Counter[str], Counter[str]]:
    """By concept, how many t-units only the first coder marked there, and only the second."""
    units: dict[tuple[str, int, str], int] = {}
    for difference in differences:
        for (side, concept), found in difference.units.items():
            name = difference.example.document.id, side, concept
            units[name] = units.get(name, 0) | found
    only = Counter[str](), Counter[str]()
    for (_, side, concept), found in units.items():
        only[side][concept] += found.bit_count()
    return only


def kappa_gain(table: Table, differences: Iterable[Difference]) -> float | None:
    """The smaller gain of two: each is settled as the first coder has it, or as the second."""
    sides = disputed_units(differences)
    left = [only - side.total() for only, side in zip(table.only, sides, strict=True)]
    before, gains = kappa(table.both, *table.only, table.neither), []
    for kept, dropped in (sides, sides[::-1]):
        # A concept that nobody would use any more leaves the overall table.
        unused = sum(units == table.marked[concept] for concept, units in dropped.items())
        neither = table.neither + dropped.total() - unused * table.units
        after = kappa(table.both + kept.total(), left[0], left[1], neither)
        gains.append(defined(float(after - before)))
    # Where one way would leave nothing marked, and κ undefined, the other counts.
    return min((gain for gain in gains if gain is not None), default=None)
