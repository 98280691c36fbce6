"""κ and F1 of two layers, for each concept and overall."""

from dataclasses import dataclass

import numpy as np

from doubleread.agreement.bootstrap import RESAMPLES, Estimate, Resampled, estimate
from doubleread.agreement.coefficients import Values, f1, kappa
from doubleread.agreement.counts import PairCounts, Sums, Unit
from doubleread.division import ratio


@dataclass(frozen=True)
class Scores:
    """The agreement on one concept, or on all together."""

    documents: int  # that hold the concept
    groups: int  # the patients, or else the documents, that hold it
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
    resampled: Resampled
    units: int
    single_coded: tuple[int, int]
    overall: Scores
    mean_kappa: Estimate
    concepts: dict[str, Scores]
    tokenless: int  # mentions that cover no token, which only character and mention figures see


def measure_agreement(counts: PairCounts, unit: Unit = "t-unit") -> Agreement:
    cells = [counts.column(f"{unit} {cell}") for cell in ("both", "only_a", "only_b")]
    mentions = [counts.column(f"mentions_{side}") for side in "ab"]
    matches = [counts.column(f"{kind}_matches") for kind in ("exact", "overlap")]
    columns = [*cells, *counts.marked_tokens(), *mentions, *matches]
    differences = [cells[1] + cells[2], *(sum(mentions) - 2 * matched for matched in matches)]
    shared = len(counts.tokens)
    units = counts.bootstrap.sums(np.arange(shared), counts.units(unit))

    used: dict[str, Scores] = {}
    kappa_sum, kappas_defined = np.zeros((2, RESAMPLES + 1))
    for concept, sums in counts.sums(columns, differences):
        if concept is not None:
            used[concept], kappas = _scores(sums, units, shared)
            is_defined = ~np.isnan(kappas)
            kappa_sum += np.where(is_defined, kappas, 0)
            kappas_defined += is_defined
    # A concept that nobody used would add a whole table of agreement to the overall one.
    overall, _ = _scores(sums, units * len(used), shared)
    concepts = used
    if len(used) < len(counts.concepts):
        unused, _ = _scores(Sums.of_unused(len(columns), len(differences)), units, shared)
        concepts = dict.fromkeys(counts.concepts, unused) | used
    # A mean is no surer than the rarest concept in it.
    rarest = min((scores.groups for scores in used.values()), default=0)
    return Agreement(
        coders=counts.coders,
        unit=unit,
        documents=shared,
        resampled=counts.bootstrap.resampled,
        units=int(units[0]),
        single_coded=counts.single_coded,
        overall=overall,
        mean_kappa=estimate(ratio(kappa_sum, kappas_defined), rarest, sums.differing[0]),
        concepts=concepts,
        tokenless=int(counts.column("tokenless").sum()),
    )


def _scores(sums: Sums, units: Values, shared: int) -> tuple[Scores, Values]:
    """Also κ in each sample."""
    both, only_a, only_b, tokens_a, tokens_b, mentions_a, mentions_b, exact, overlap = sums.samples
    apart, inexact, unmatched = sums.differing
    neither = units - both - only_a - only_b
    kappas = kappa(both, only_a, only_b, neither)
    why = _why_undefined(shared, sums.documents, both[0]) if np.isnan(kappas[0]) else None
    scores = Scores(
        documents=sums.documents,
        groups=sums.groups,
        both=int(both[0]),
        only_a=int(only_a[0]),
        only_b=int(only_b[0]),
        neither=int(neither[0]),
        tokens_a=int(tokens_a[0]),
        tokens_b=int(tokens_b[0]),
        mentions_a=int(mentions_a[0]),
        mentions_b=int(mentions_b[0]),
        exact_matches=int(exact[0]),
        overlap_matches=int(overlap[0]),
        kappa=estimate(kappas, sums.groups, apart),
        f1=estimate(f1(both, both + only_a, both + only_b), sums.groups, apart),
        exact_f1=estimate(f1(exact, mentions_a, mentions_b), sums.groups, inexact),
        overlap_f1=estimate(f1(overlap, mentions_a, mentions_b), sums.groups, unmatched),
        undefined_because=why,
    )
    return scores, kappas


def _why_undefined(shared: int, holding: int, both: float) -> str:
    if not shared:
        return "the two have read no document in common"
    if not holding:
        return "neither coder marked any in the shared documents"
    return "both coders marked all of the text" if both else "the spans cover no token"
