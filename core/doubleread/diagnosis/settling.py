"""How much the overall κ would rise if some differences were settled."""

from collections.abc import Iterable

from doubleread.agreement.coefficients import defined, kappa
from doubleread.agreement.counts import PairCounts
from doubleread.diagnosis.differences import Difference

# Both, only the first, only the second, neither: t-units, summed over the concepts in use.
Table = tuple[int, int, int, int]


def overall_table(counts: PairCounts) -> Table:
    both, only_a, only_b = (
        int(counts.column(f"t-unit {cell}").sum()) for cell in ("both", "only_a", "only_b")
    )
    units = int(counts.units("t-unit").sum()) * sum(map(bool, counts.documents_with()[:-1]))
    return both, only_a, only_b, units - both - only_a - only_b


def disputed_units(differences: Iterable[Difference]) -> tuple[int, int]:
    """How many t-units only the first coder marked there, and how many only the second."""
    units: dict[tuple[str, int, str], int] = {}
    for difference in differences:
        for (side, concept), found in difference.units.items():
            name = difference.example.document.id, side, concept
            units[name] = units.get(name, 0) | found
    only = [0, 0]
    for (_, side, _), found in units.items():
        only[side] += found.bit_count()
    return only[0], only[1]


def kappa_gain(table: Table, differences: Iterable[Difference]) -> float | None:
    """The smaller gain of two: each is settled as the first coder has it, or as the second."""
    both, only_a, only_b, neither = table
    a, b = disputed_units(differences)
    after = kappa([both + a, both + b], only_a - a, only_b - b, [neither + b, neither + a])
    # Where one way would leave nothing marked, and κ undefined, the other counts.
    gains = [defined(value - kappa(*table)) for value in after]
    return min((gain for gain in gains if gain is not None), default=None)
