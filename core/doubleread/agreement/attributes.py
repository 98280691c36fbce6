"""Agreement on attributes, among the spans of one concept that both coders marked."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from doubleread.agreement.bootstrap import Bootstrap, Ledger
from doubleread.agreement.coefficients import cohen_kappa
from doubleread.agreement.marked import Measure, measured
from doubleread.corpus.labelling import values_of
from doubleread.corpus.model import Mention, Span, SpanIndex, shared_length
from doubleread.division import ratio

# The two coders' spans in one document.
Pair = tuple[Sequence[Span], Sequence[Span]]
Counterparts = tuple[Span, Span]
# For each concept, the attributes that either coder ever gives it.
Carried = Mapping[str, set[str]]


@dataclass(frozen=True)
class AttributeScores:
    spans: int  # that are paired, of the concepts that can carry the attribute
    accuracy: Measure
    kappa: Measure


def alike_in_extent(a: Iterable[Span], b: Iterable[Span]) -> list[Counterparts]:
    """One to one. Where a coder has several spans of one mention, the most alike are paired."""
    twins: dict[Mention, tuple[set[Span], set[Span]]] = defaultdict(lambda: (set(), set()))
    for side, spans in enumerate((a, b)):
        for span in spans:
            twins[span.mention][side].add(span.bare)
    return [pair for mention in sorted(twins) for pair in _closest(product(*twins[mention]))]


def _overlapping(a: Iterable[Span], b: Iterable[Span]) -> list[Counterparts]:
    """Those that are alike in extent, and then those of the rest that overlap."""
    paired = alike_in_extent(a, b)
    rest_a, rest_b = (
        {span.bare for span in spans} - {pair[side] for pair in paired}
        for side, spans in enumerate((a, b))
    )
    index = SpanIndex(rest_b)
    return paired + _closest(
        (x, y) for x in rest_a for y in index.touching(x.fragments) if x.concept == y.concept
    )


def _closest(candidates: Iterable[Counterparts]) -> list[Counterparts]:
    """The best fit first, by extent and then by attributes. Ties go by place, and not by coder."""

    def misfit(pair: Counterparts) -> tuple[float, int, list[Span]]:
        x, y = pair
        shared = shared_length(x.fragments, y.fragments)
        together = sum(end - start for start, end in x.fragments + y.fragments)
        unlike = {name for name, _ in {*x.attributes} ^ {*y.attributes}}
        return -shared / together, len(unlike), sorted(pair)

    if len(ranked := list(candidates)) < 2:
        return ranked
    paired, taken = [], set[tuple[int, Span]]()
    for pair in sorted(ranked, key=misfit):
        if taken.isdisjoint(enumerate(pair)):
            taken.update(enumerate(pair))
            paired.append(pair)
    return paired


def _carried_by(spans: Iterable[Span]) -> Carried:
    """Concepts that never carry an attribute would all agree on its absence, so they stay out."""
    carried: dict[str, set[str]] = defaultdict(set)
    for span in spans:
        if span.attributes:
            carried[span.concept].update(name for name, _ in span.attributes)
    return dict(carried)


def measure_attributes(
    documents: Sequence[Pair], bootstrap: Bootstrap
) -> tuple[dict[str, AttributeScores], dict[str, AttributeScores]]:
    """On spans that are alike in extent, and on those that at least overlap."""
    carried = _carried_by(span for pair in documents for spans in pair for span in spans)
    carrying = [[[s for s in own if s.concept in carried] for own in pair] for pair in documents]
    alike, overlapping = (
        _scores((pairing(*pair) for pair in carrying), carried, bootstrap)
        for pairing in (alike_in_extent, _overlapping)
    )
    return alike, overlapping


def _scores(
    documents: Iterator[list[Counterparts]], carried: Carried, bootstrap: Bootstrap
) -> dict[str, AttributeScores]:
    """No value is a value too, and so is each set of several."""
    ledger = Ledger(bootstrap)
    seen: dict[str, dict[tuple[str, ...], None]] = {n: {} for ns in carried.values() for n in ns}
    for i, paired in enumerate(documents):
        for pair in paired:
            for name in carried[pair[0].concept]:
                values = [values_of(span.attributes, name) for span in pair]
                ledger.add(i, (name, "spans"))
                if values[0] != values[1]:
                    ledger.add(i, (name, "differ"))
                for side, value in enumerate(values):
                    ledger.add(i, (name, side, value))
                    seen[name][value] = None
    scores = {}
    for name in sorted(seen):
        spans = ledger.sums((name, "spans"))
        agreeing = spans - ledger.sums((name, "differ"))
        products = sum(ledger.sums((name, 0, v)) * ledger.sums((name, 1, v)) for v in seen[name])
        basis = ledger, [(name, "spans")], [(name, "differ")]
        scores[name] = AttributeScores(
            int(spans[0]),
            measured(ratio(agreeing, spans), *basis),
            measured(cohen_kappa(agreeing, spans, products), *basis),
        )
    return scores
