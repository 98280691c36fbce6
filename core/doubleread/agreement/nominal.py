"""Fleiss' κ and Krippendorff's nominal α, for any number of readers of each document.

Each concept is a yes/no labelling of the units. Over concepts, observed and expected disagreement
are summed, which gives the usual many-category coefficients where each unit has one concept.
"""

from collections.abc import Sequence
from itertools import combinations

from doubleread.agreement.bootstrap import Bootstrap, Ledger
from doubleread.agreement.coefficients import Values
from doubleread.agreement.marked import ByConcept, Marked, by_concept
from doubleread.corpus.tokens import bits
from doubleread.division import ratio


def measure_nominal(
    documents: Sequence[Marked], concepts: Sequence[str], bootstrap: Bootstrap
) -> tuple[ByConcept, ByConcept]:
    """Fleiss' κ, in which each unit counts the same, and α, in which each judgement does."""
    fleiss, alpha = Ledger(bootstrap), Ledger(bootstrap)
    for i, document in enumerate(documents):
        readers = len(document.readers)
        weights = {fleiss: 1 / readers, alpha: 1}
        for ledger, weight in weights.items():
            ledger.add(i, "judgements", weight * readers * document.length)
        for concept, sides in document.stretches.items():
            units = [sum(bits(*stretch) for stretch in side) for side in sides]
            marked = sum(side.bit_count() for side in units)
            clashes = sum((a ^ b).bit_count() for a, b in combinations(units, 2))
            for ledger, weight in weights.items():
                ledger.add(i, ("marked", concept), weight * marked)
                if clashes:
                    ledger.add(i, ("observed", concept), weight * clashes / (readers - 1))
    # α draws the second judgement of a pair without putting the first one back.
    return _coefficient(fleiss, concepts, kept_out=0), _coefficient(alpha, concepts, kept_out=1)


def _coefficient(ledger: Ledger, concepts: Sequence[str], kept_out: int) -> ByConcept:
    judgements = ledger.sums("judgements")

    def expected(marked: Values) -> Values:
        clashes = ratio(marked * (judgements - marked), judgements - kept_out)
        # Thirds do not sum exactly, and a trace of expected disagreement would pass for some.
        return clashes * (clashes > 1e-6)

    return by_concept(ledger, concepts, expected)
