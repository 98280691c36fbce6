"""How much the overall κ would rise if some differences were settled."""

from bisect import insort
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import NamedTuple

import numpy as np

from doubleread.agreement.coefficients import kappa
from doubleread.agreement.counts import PairCounts
from doubleread.corpus.model import Fragment
from doubleread.diagnosis.differences import Difference, without
from doubleread.division import defined


class Lot(NamedTuple):
    """Disputed t-units that every way of settling keeps or drops together."""

    side: int  # who marked them
    concept: str
    longer: bool  # that coder marked more than the other there
    named: bool  # that coder is the difference's `side`


@dataclass(frozen=True)
class Table:
    """T-units, summed over the concepts in use."""

    both: int
    only: tuple[int, int]
    neither: int
    units: int  # in each concept's own table
    marked: Mapping[str, int]  # by either coder, for each concept

    @cached_property
    def kappa(self) -> float:
        return float(kappa(self.both, *self.only, self.neither))


def overall_table(counts: PairCounts) -> Table:
    both, a, b = (counts.column(f"t-unit {cell}") for cell in ("both", "only_a", "only_b"))
    marked = np.bincount(counts.concept, both + a + b, len(counts.concepts)).astype(int)
    units = int(counts.units("t-unit").sum())
    neither = units * len(counts.concepts_used()) - int(marked.sum())
    by_concept = dict(zip(counts.concepts, marked.tolist(), strict=True))
    return Table(int(both.sum()), (int(a.sum()), int(b.sum())), neither, units, by_concept)


def disputed_units(differences: Iterable[Difference]) -> Counter[Lot]:
    """The t-units that only one coder marked there, each counted once."""
    seen: dict[tuple[str, int, str], list[Fragment]] = defaultdict(list)
    lots = Counter[Lot]()
    for difference in differences:
        stretches = difference.units.items()
        lead = sum(
            (end - start) * (2 * side - 1) for (side, _), own in stretches for start, end in own
        )
        for (side, concept), own in stretches:
            counted = seen[difference.example.document.id, side, concept]
            lot = Lot(side, concept, side == (lead > 0), side == difference.side)
            for start, end in without(own, counted):
                lots[lot] += end - start
                insort(counted, (start, end))
    return lots


def kappa_gain(table: Table, differences: Iterable[Difference]) -> float | None:
    """The least, if each place is settled as one coder or the other has it, and no other changes.

    Keeping the shorter version everywhere gains least, unless a concept falls out of use.
    """
    lots, gains = disputed_units(differences), []
    a, b = (sum(n for lot, n in lots.items() if lot.side == side) for side in (0, 1))
    for trait, wanted in product(("side", "longer", "named"), (0, 1)):
        dropped = Counter[str]()
        for lot, count in lots.items():
            if getattr(lot, trait) != wanted:
                dropped[lot.concept] += count
        gains.append(gain_by(table, (a + b - dropped.total(), -a, -b), dropped))
    # Where one way would leave nothing marked, and κ undefined, the others count.
    return min((gain for gain in gains if gain is not None), default=None)


def gain_by(table: Table, growth: Sequence[int], freed: Counter[str]) -> float | None:
    """If the cells grew by so much. `freed` are the units that nobody would mark any more."""
    both, a, b = growth
    # A concept that nobody would use any more leaves the overall table.
    unused = sum(units == table.marked[concept] > 0 for concept, units in freed.items())
    neither = table.neither + freed.total() - unused * table.units
    after = kappa(table.both + both, table.only[0] + a, table.only[1] + b, neither)
    return defined(float(after) - table.kappa)
