"""Finding a span apart from labelling it: mention F1 without the concept."""

from collections import Counter
from collections.abc import Sequence

from doubleread.agreement.attributes import Pair
from doubleread.agreement.bootstrap import Bootstrap, Ledger
from doubleread.agreement.marked import Measure, measured
from doubleread.agreement.stretches import overlap_matches, stretches_of
from doubleread.corpus.model import distinct_mentions
from doubleread.division import ratio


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
