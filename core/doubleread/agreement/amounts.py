"""Over- and under-annotation: how much each coder marks, relative to the other."""

import math
from dataclasses import dataclass

import numpy as np

from doubleread.agreement.bootstrap import (
    RELIABLE_DOCUMENTS,
    Estimate,
    estimate,
    resampled_sums,
    with_total,
)
from doubleread.agreement.coefficients import Values, defined, ratio
from doubleread.agreement.counts import PairCounts

LEVEL = 0.05


@dataclass(frozen=True)
class Amount:
    """Each coder's amount, and the second's divided by the first's."""

    a: float | None
    b: float | None
    ratio: Estimate


@dataclass(frozen=True)
class Marking:
    """How much of one concept, or of all together, the two coders mark."""

    documents: int  # that hold the concept
    mentions: Amount
    tokens: Amount
    length: Amount  # tokens per mention
    p: float | None  # Holm-corrected for a concept; None with too few documents
    marks_more: str | None  # the over-annotator, where the data shows one


@dataclass(frozen=True)
class Amounts:
    coders: tuple[str, str]
    documents: int
    overall: Marking
    concepts: dict[str, Marking]


def measure_amounts(counts: PairCounts) -> Amounts:
    columns = [counts.column("mentions_a"), counts.column("mentions_b"), *counts.marked_tokens()]
    sums, _ = resampled_sums(counts, columns, counts.tokens)
    mentions_a, mentions_b, tokens_a, tokens_b = with_total(sums)
    documents = counts.documents_with()

    uneven = [counts.documents_with(b - a) for a, b in (columns[:2], columns[2:])]

    def amount(i: int, a: Values, b: Values, differing: list[int]) -> Amount:
        quotient = estimate(ratio(b[:, i], a[:, i]), documents[i], differing[i])
        return Amount(defined(a[0, i]), defined(b[0, i]), quotient)

    lengths = ratio(tokens_a, mentions_a), ratio(tokens_b, mentions_b)
    gaps = (columns[3] - columns[2]).astype(float)
    by_document = [gaps[counts.concept == i] for i in range(len(counts.concepts))]
    by_document.append(np.bincount(counts.document, gaps).astype(float))
    tested = [i for i, holding in enumerate(documents) if holding >= RELIABLE_DOCUMENTS]
    ps = {i: swap_test(by_document[i]) for i in tested}
    # The total is one question, asked once. The concepts are many chances of a fluke.
    family = [i for i in tested if i < len(counts.concepts)]
    ps.update(zip(family, holm([ps[i] for i in family]), strict=True))

    *each, overall = (
        Marking(
            documents=documents[i],
            mentions=amount(i, mentions_a, mentions_b, uneven[0]),
            tokens=amount(i, tokens_a, tokens_b, uneven[1]),
            length=amount(i, *lengths, uneven[1]),
            p=ps.get(i),
            marks_more=(
                counts.coders[int(tokens_b[0, i] > tokens_a[0, i])]
                if ps.get(i, 1) < LEVEL
                else None
            ),
        )
        for i in range(len(documents))
    )
    concepts = dict(zip(counts.concepts, each, strict=True))
    return Amounts(counts.coders, len(counts.tokens), overall, concepts)


def swap_test(gaps: Values) -> float:
    """Two-sided p of the summed gap, if each document's gap could as well have had either sign.

    Under random signs the sum has mean 0 and variance Σ gap². The normal tail stands in for
    sampling, whose smallest p would be too coarse for a correction over a large tagset.
    """
    variance = float(gaps @ gaps)
    return math.erfc(abs(gaps.sum()) / math.sqrt(2 * variance)) if variance else 1.0


def holm(ps: list[float]) -> list[float]:
    corrected, highest = [1.0] * len(ps), 0.0
    for rank, i in enumerate(sorted(range(len(ps)), key=ps.__getitem__)):
        corrected[i] = highest = min(1.0, max(highest, (len(ps) - rank) * ps[i]))
    return corrected
