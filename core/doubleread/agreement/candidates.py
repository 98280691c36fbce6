"""Agreement on candidates. The items are given, so this is Cohen's κ in its classic form."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from doubleread.agreement.bootstrap import Estimate, Ledger, estimate
from doubleread.agreement.coefficients import cohen_kappa
from doubleread.corpus.labelling import LABEL, POSITIVE, Candidate, values_of

# A document, and the category that each of the two coders chose for an item in it.
Item = tuple[int, Hashable, Hashable]


@dataclass(frozen=True)
class ItemAgreement:
    items: int
    agreed: int
    documents: int
    kappa: Estimate

    @property
    def accuracy(self) -> float | None:
        return self.agreed / self.items if self.items else None

    @property
    def undefined_because(self) -> str | None:
        if self.kappa.value is not None:
            return None
        return "both always gave one answer" if self.items else "nothing to compare"


@dataclass(frozen=True)
class LabelAgreement:
    concept: str
    coders: tuple[str, str]
    candidates: int
    label: ItemAgreement  # validity and polarity
    attribute: str  # the time, or a smoker's status; empty if neither was asked
    value: ItemAgreement


def measure_items(items: Sequence[Item]) -> ItemAgreement:
    """κ is undefined where chance agreement is 1."""
    if not items:
        return ItemAgreement(0, 0, 0, Estimate(None, reliable=False))
    rows = {document: i for i, document in enumerate(sorted({item[0] for item in items}))}
    ledger = Ledger()
    for (document, a, b), count in Counter(items).items():
        ledger.add(rows[document], (0, a), count)
        ledger.add(rows[document], (1, b), count)
        if a == b:
            ledger.add(rows[document], "agreed", count)
    sums = ledger.resampled(len(rows))
    categories = {category for _, *both in items for category in both}
    totals = (np.array([sums[seat, category] for category in categories]) for seat in (0, 1))
    kappa = cohen_kappa(sums["agreed"], *totals)
    differing = len({document for document, a, b in items if a != b})
    agreed = int(sums["agreed"][0])
    return ItemAgreement(len(items), agreed, len(rows), estimate(kappa, len(rows), differing))


def measure_labels(
    concept: str,
    coders: tuple[str, str],
    attribute: str,
    asked: int,
    candidates: Iterable[Candidate],
) -> LabelAgreement:
    """Labels are compared where both coders gave one, and times where both said positive.

    A set of times is one category, so “before” and “before and during” simply differ.
    """
    labels: list[Item] = []
    values: list[Item] = []
    for one in candidates:
        if both := one.compared:
            a, b = (values_of(answer, LABEL) for answer in both)
            labels.append((one.document, a, b))
            first, second = (values_of(answer, attribute) for answer in both)
            if a == b == (POSITIVE,) and first and second:
                values.append((one.document, first, second))
    return LabelAgreement(
        concept, coders, asked, measure_items(labels), attribute, measure_items(values)
    )
