"""κ and F1 of two layers, for each concept and overall."""

from dataclasses import dataclass

import numpy as np

from doubleread.agreement.bootstrap import (
    Estimate,
    estimate,
    resampled_sums,
    with_total,
)
from doubleread.agreement.coefficients import f1, kappa, ratio
from doubleread.agreement.counts import PairCounts, Unit


@dataclass(frozen=True)
class Scores:
    """The agreement on one concept, or on all together."""

    documents: int  # that hold the concept
    both: int
    only_a: int
    only_b: int
    neither: int
    tokens_a: int
    tokens_b: int
    mentions_a: int
    mentions_b: int
    exact_matches: int
    overlap_matches: int
    kappa: Estimate
    f1: Estimate
    exact_f1: Estimate
    overlap_f1: Estimate
    undefined_because: str | None


@dataclass(frozen=True)
class Agreement:
    coders: tuple[str, str]
    unit: Unit
    documents: int
    units: int
    single_coded: tuple[int, int]
    overall: Scores
    mean_kappa: Estimate
    concepts: dict[str, Scores]
    tokenless: int  # mentions that cover no token, which only character and mention figures see


def measure_agreement(counts: PairCounts, unit: Unit = "t-unit") -> Agreement:
    names = [f"{unit} both", f"{unit} only_a", f"{unit} only_b"]
    names += ["mentions_a", "mentions_b", "exact_matches", "overlap_matches"]
    sums, units = resampled_sums(
        counts, [counts.column(name) for name in names], counts.units(unit)
    )
    both, only_a, only_b, mentions_a, mentions_b, exact, overlap = with_total(sums)
    documents = counts.documents_with()
    marked = counts.column("mentions_a") + counts.column("mentions_b")
    apart = counts.documents_with(counts.column(names[1]) + counts.column(names[2]))
    inexact, unmatched = (counts.documents_with(marked - 2 * counts.column(n)) for n in names[-2:])
    # A concept that nobody used would add a whole table of agreement to the overall one.
    tables = np.append(np.ones(len(counts.concepts)), np.count_nonzero(documents[:-1]))
    neither = np.outer(units, tables) - both - only_a - only_b
    kappas = kappa(both, only_a, only_b, neither)
    f1s = f1(both, both + only_a, both + only_b)
    exact_f1s, overlap_f1s = f1(exact, mentions_a, mentions_b), f1(overlap, mentions_a, mentions_b)
    tokens_a, tokens_b = (
        with_total(
            np.bincount(counts.concept, marked, minlength=len(counts.concepts)).astype(float)
        )
        for marked in counts.marked_tokens()
    )

    *each, overall = (
        Scores(
            documents=documents[i],
            both=int(both[0, i]),
            only_a=int(only_a[0, i]),
            only_b=int(only_b[0, i]),
            neither=int(neither[0, i]),
            tokens_a=int(tokens_a[i]),
            tokens_b=int(tokens_b[i]),
            mentions_a=int(mentions_a[0, i]),
            mentions_b=int(mentions_b[0, i]),
            exact_matches=int(exact[0, i]),
            overlap_matches=int(overlap[0, i]),
            kappa=estimate(kappas[:, i], documents[i], apart[i]),
            f1=estimate(f1s[:, i], documents[i], apart[i]),
            exact_f1=estimate(exact_f1s[:, i], documents[i], inexact[i]),
            overlap_f1=estimate(overlap_f1s[:, i], documents[i], unmatched[i]),
            undefined_because=(
                _why_undefined(len(counts.tokens), documents[i], both[0, i])
                if np.isnan(kappas[0, i])
                else None
            ),
        )
        for i in range(len(documents))
    )
    means = ratio(np.nansum(kappas[:, :-1], 1), np.isfinite(kappas[:, :-1]).sum(1))
    return Agreement(
        coders=counts.coders,
        unit=unit,
        documents=len(counts.tokens),
        units=int(units[0]),
        single_coded=counts.single_coded,
        overall=overall,
        # A mean is no surer than the rarest concept in it.
        mean_kappa=estimate(means, min(filter(None, documents), default=0), apart[-1]),
        concepts=dict(zip(counts.concepts, each, strict=True)),
        tokenless=int(counts.column("tokenless").sum()),
    )


def _why_undefined(shared: int, holding: int, both: float) -> str:
    if not shared:
        return "the two have read no document in common"
    if not holding:
        return "neither coder marked any in the shared documents"
    return "both coders marked all of the text" if both else "the spans cover no token"
