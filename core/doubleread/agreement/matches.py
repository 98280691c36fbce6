"""Finding a span apart from labelling it: mention F1 without the concept, and attributes."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from doubleread.agreement.bootstrap import Bootstrap, Ledger
from doubleread.agreement.coefficients import cohen_kappa
from doubleread.agreement.marked import Measure, measured
from doubleread.agreement.stretches import overlap_matches, stretches_of
from doubleread.corpus.labelling import values_of
from doubleread.corpus.model import Span, distinct_mentions
from doubleread.division import ratio

# The two coders' spans in one document.
Pair = tuple[Sequence[Span], Sequence[Span]]


@dataclass(frozen=True)
class AttributeScores:
    spans: int  # that both marked alike, of the concepts that can carry the attribute
    accuracy: Measure
    kappa: Measure


def measure_extents(documents: Sequence[Pair], bootstrap: Bootstrap) -> tuple[Measure, Measure]:
    """Exact and overlapping mention F1, whatever concept each coder gave."""
    extents = [
        [[fragments for fragments, _ in distinct_mentions(pair[side])] for pair in documents]
        for side in (0, 1)
    ]
    stretches = (
        stretches_of(
            [fragments for own in side for fragments in own],
            [i for i, own in enumerate(side) for _ in own],
        )
        for side in extents
    )
    overlaps = overlap_matches(len(documents), *stretches).tolist()
    ledger = Ledger(bootstrap)
    for i, (a, b, overlap) in enumerate(zip(*extents, overlaps, strict=True)):
        if not (mentions := len(a) + len(b)):
            continue
        ledger.add(i, "mentions", mentions)
        exact = (Counter(a) & Counter(b)).total()
        for name, matches in (("exact", exact), ("overlap", overlap)):
            if unmatched := mentions - 2 * matches:
                ledger.add(i, name, unmatched)
    marked = ledger.sums("mentions")
    exactly, overlapping = (
        measured(1 - ratio(ledger.sums(name), marked), ledger, ["mentions"], [name])
        for name in ("exact", "overlap")
    )
    return exactly, overlapping


def measure_attributes(
    documents: Sequence[Pair], bootstrap: Bootstrap
) -> dict[str, AttributeScores]:
    """On mentions that both marked. No value is a value too, and so is each set of several."""
    # Concepts that never carry an attribute would all agree on its absence.
    carried: dict[str, set[str]] = defaultdict(set)
    for span in (span for pair in documents for spans in pair for span in spans):
        carried[span.concept].update(name for name, _ in span.attributes)
    ledger = Ledger(bootstrap)
    seen: dict[str, dict[tuple[str, ...], None]] = {n: {} for ns in carried.values() for n in ns}
    for i, pair in enumerate(documents if seen else ()):
        a, b = map(distinct_mentions, pair)
        for mention in sorted(a.keys() & b.keys()):
            for name in carried[a[mention].concept]:
                values = [values_of(spans[mention].attributes, name) for spans in (a, b)]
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
        totals = ([ledger.sums((name, side, value)) for side in (0, 1)] for value in seen[name])
        basis = ledger, [(name, "spans")], [(name, "differ")]
        scores[name] = AttributeScores(
            int(spans[0]),
            measured(ratio(agreeing, spans), *basis),
            measured(cohen_kappa(agreeing, spans, totals), *basis),
        )
    return scores
