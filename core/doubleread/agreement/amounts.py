"""Over- and under-annotation: how much each coder marks, relative to the other."""

import math
from dataclasses import dataclass

import numpy as np

from doubleread.agreement.bootstrap import RELIABLE_DOCUMENTS, Estimate, Resampled, estimate
from doubleread.agreement.coefficients import Values
from doubleread.agreement.counts import PairCounts, Sums
from doubleread.division import defined, ratio
from doubleread.values import replace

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
    groups: int  # the patients, or else the documents, that hold it
    mentions: Amount
    tokens: Amount
    length: Amount  # tokens per mention
    p: float | None = None  # Holm-corrected for a concept; None with too few groups
    marks_more: str | None = None  # the over-annotator, where the data shows one


@dataclass(frozen=True)
class Amounts:
    coders: tuple[str, str]
    documents: int
    resampled: Resampled
    overall: Marking
    concepts: dict[str, Marking]


def measure_amounts(counts: PairCounts) -> Amounts:
    columns = [counts.column("mentions_a"), counts.column("mentions_b"), *counts.marked_tokens()]
    differences = [columns[1] - columns[0], gaps := columns[3] - columns[2]]
    markings = {concept: _marking(sums) for concept, sums in counts.sums(columns, differences)}

    groups = counts.bootstrap.groups[counts.document]
    ps = {
        concept: swap_test(np.bincount(groups[rows], gaps[rows]).astype(float))
        for concept, rows in [*counts.rows_by_concept().items(), (None, np.arange(len(gaps)))]
        if markings[concept].groups >= RELIABLE_DOCUMENTS
    }
    # The total is one question, asked once. The concepts are many chances of a fluke.
    family = [concept for concept in ps if concept is not None]
    ps.update(zip(family, holm([ps[concept] for concept in family]), strict=True))
    for concept, p in ps.items():
        tokens = markings[concept].tokens
        ahead = counts.coders[(tokens.b or 0) > (tokens.a or 0)]
        markings[concept] = replace(markings[concept], p=p, marks_more=ahead if p < LEVEL else None)

    unused = _marking(Sums.of_unused(len(columns), len(differences)))
    concepts = {concept: markings.get(concept, unused) for concept in counts.concepts}
    resampled = counts.bootstrap.resampled
    return Amounts(counts.coders, len(counts.tokens), resampled, markings[None], concepts)


def _marking(sums: Sums) -> Marking:
    mentions, tokens = sums.samples[:2], sums.samples[2:]
    uneven_mentions, uneven_tokens = sums.differing

    def amount(sides: Values, differing: int) -> Amount:
        a, b = sides
        return Amount(defined(a[0]), defined(b[0]), estimate(ratio(b, a), sums.groups, differing))

    return Marking(
        documents=sums.documents,
        groups=sums.groups,
        mentions=amount(mentions, uneven_mentions),
        tokens=amount(tokens, uneven_tokens),
        length=amount(ratio(tokens, mentions), uneven_tokens),
    )


def swap_test(gaps: Values) -> float:
    """Two-sided p of the summed gap, if each group's gap could as well have had either sign.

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
