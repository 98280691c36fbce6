"""Fleiss' κ and Krippendorff's nominal α, for any number of readers of each document.

Each concept is a yes/no labelling of the units. Over concepts, observed and expected disagreement
are summed, which gives the usual many-category coefficients where each unit has one concept.
"""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from doubleread.agreement.bootstrap import RESAMPLES, Ledger
from doubleread.agreement.coefficients import Values, beyond_chance, ratio
from doubleread.agreement.marked import Marked, Measure, measured
from doubleread.corpus.tokens import bits

# By concept; None is all together.
ByConcept = dict[str | None, Measure]


def measure_nominal(documents: Sequence[Marked]) -> tuple[ByConcept, ByConcept]:
    """Fleiss' κ, in which each unit counts the same, and α, in which each judgement does."""
    ledger = Ledger()
    for i, document in enumerate(documents):
        readers = len(document.readers)
        weights = {"fleiss": 1 / readers, "alpha": 1}
        for name, weight in weights.items():
            ledger.add(i, (name, "judgements"), weight * readers * document.length)
        for concept, sides in document.stretches.items():
            units = [sum(bits(*stretch) for stretch in side) for side in sides]
            marked = sum(side.bit_count() for side in units)
            clashes = sum((a ^ b).bit_count() for a, b in combinations(units, 2))
            for name, weight in weights.items():
                ledger.add(i, (name, "marked", concept), weight * marked)
                if clashes:
                    ledger.add(i, (name, "clashes", concept), weight * clashes / (readers - 1))
    sums = ledger.resampled(len(documents))
    concepts = sorted({concept for document in documents for concept in document.stretches})

    def over(name: str, among: Sequence[str]) -> Measure:
        judgements = sums[name, "judgements"]
        # α draws the second judgement of a pair without putting the first one back.
        others = judgements - (name == "alpha")
        observed: Values = np.zeros(RESAMPLES + 1)
        expected: Values = np.zeros(RESAMPLES + 1)
        for concept in among:
            marked = sums[name, "marked", concept]
            observed = observed + sums[name, "clashes", concept]
            expected = expected + ratio(marked * (judgements - marked), others)
        # Thirds do not sum exactly, and a trace of expected disagreement would pass for some.
        return measured(
            beyond_chance(observed, expected * (expected > 1e-6)),
            ledger.documents(*((name, "marked", concept) for concept in among)),
            ledger.documents(*((name, "clashes", concept) for concept in among)),
        )

    fleiss, alpha = (
        {None: over(name, concepts)} | {c: over(name, [c]) for c in concepts}
        for name in ("fleiss", "alpha")
    )
    return fleiss, alpha
