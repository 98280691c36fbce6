"""Agreement on candidates. The items are given, so this is Cohen's κ in its classic form."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from doubleread.agreement.bootstrap import Bootstrap, Estimate, Ledger, Resampled, estimate
from doubleread.agreement.coefficients import cohen_kappa
from doubleread.corpus.labelling import LABEL, POSITIVE, Candidate, values_of
from doubleread.division import quotient

# A document, and the category that each of the two coders chose for an item in it.
Item = tuple[int, Hashable, Hashable]


@dataclass(frozen=True)
class ItemAgreement:
    items: int
    agreed: int
    documents: int
    resampled: Resampled
    kappa: Estimate

    @property
    def accuracy(self) -> float | None:
        return quotient(self.agreed, self.items)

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


def measure_items(items: Sequence[Item], patients: Mapping[int, str]) -> ItemAgreement:
    """κ is undefined where chance agreement is 1. `patients` are by document."""
    rows = {document: i for i, document in enumerate(sorted({item[0] for item in items}))}
    bootstrap = Bootstrap([patients.get(document, "") for document in rows])
    ledger = Ledger(bootstrap)
    for (document, a, b), count in Counter(items).items():
        for name in ((0, a), (1, b), "agreed" if a == b else "differ"):
            ledger.add(rows[document], name, count)
    categories = {category for _, *both in items for category in both}
    products = sum(ledger.sums((0, c)) * ledger.sums((1, c)) for c in categories)
    agreed = ledger.sums("agreed")
    kappas = cohen_kappa(agreed, agreed + ledger.sums("differ"), products)
    kappa = estimate(kappas, bootstrap.resampled.count, ledger.groups(["differ"]))
    return ItemAgreement(len(items), int(agreed[0]), len(rows), bootstrap.resampled, kappa)


def measure_labels(
    concept: str,
    coders: tuple[str, str],
    attribute: str,
    asked: int,
    candidates: Iterable[Candidate],
    patients: Mapping[int, str],
) -> LabelAgreement:
    """Labels are compared where both coders gave one, and times where both said positive.

    A set of times is one category, so “before” and “before and during” simply differ.
    """
    labels: list[Item] = []
    values: list[Item] = []
    for candidate in candidates:
        if both := candidate.compared:
            a, b = (values_of(answer, LABEL) for answer in both)
            labels.append((candidate.document, a, b))
            first, second = (values_of(answer, attribute) for answer in both)
            if a == b == (POSITIVE,) and first and second:
                values.append((candidate.document, first, second))
    label, value = measure_items(labels, patients), measure_items(values, patients)
    return LabelAgreement(concept, coders, asked, label, attribute, value)
