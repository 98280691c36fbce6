"""How much an attribute's own κ would rise if the coders agreed on it for one concept."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from doubleread.agreement.attributes import alike_in_extent
from doubleread.agreement.coefficients import cohen_kappa
from doubleread.corpus.labelling import values_of
from doubleread.corpus.model import Attributes, Span
from doubleread.division import defined

# How often the first coder has these values where the second has those.
_Table = Counter[tuple[tuple[str, ...], ...]]


class AttributeTables:
    """The attributes of the spans that are alike in extent, entered document by document."""

    def __init__(self) -> None:
        self._pairs: dict[str, Counter[tuple[Attributes, Attributes]]] = defaultdict(Counter)
        self._carriers: dict[str, set[str]] = defaultdict(set)

    def add(self, a: Sequence[Span], b: Sequence[Span]) -> None:
        given = {(name, span.concept) for span in (*a, *b) for name, _ in span.attributes}
        for name, concept in given:
            self._carriers[name].add(concept)
        if given:
            for x, y in alike_in_extent(a, b):
                self._pairs[x.concept][x.attributes, y.attributes] += 1
        else:  # the usual case, which needs no pairing
            for _, concept in {span.mention for span in a} & {span.mention for span in b}:
                self._pairs[concept][(), ()] += 1

    def gain(self, concept: str, name: str) -> float | None:
        """The lesser of settling all as the first coder has them, and all as the second has."""
        own, others = (
            self._table([concept], name),
            self._table(self._carriers[name] - {concept}, name),
        )
        gains = []
        for side in (0, 1):
            settled = others.copy()
            for values, count in own.items():
                settled[values[side], values[side]] += count
            gains.append(defined(_kappa(settled) - _kappa(own + others)))
        return min((gain for gain in gains if gain is not None), default=None)

    def _table(self, concepts: Iterable[str], name: str) -> _Table:
        table = _Table()
        for concept in concepts:
            for pair, count in self._pairs[concept].items():
                table[tuple(values_of(own, name) for own in pair)] += count
        return table


def _kappa(table: _Table) -> float:
    of_a, of_b = Counter[tuple[str, ...]](), Counter[tuple[str, ...]]()
    for (a, b), count in table.items():
        of_a[a] += count
        of_b[b] += count
    agreeing = sum(count for (a, b), count in table.items() if a == b)
    return float(cohen_kappa(agreeing, table.total(), sum(of_a[v] * of_b[v] for v in of_a)))
