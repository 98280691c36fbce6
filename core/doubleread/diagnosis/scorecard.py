"""One coder against a reference: precision, recall, and where and why they were overruled."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from doubleread.agreement.bootstrap import (
    RELIABLE_DOCUMENTS,
    Estimate,
    estimate,
    resampled_sums,
    with_total,
)
from doubleread.agreement.coefficients import Values, f1, ratio
from doubleread.agreement.counts import PairCounts
from doubleread.corpus.decisions import Decision
from doubleread.corpus.model import Span
from doubleread.diagnosis.evidence import ComparedDocument, Example
from doubleread.disputes import Dispute, Kind
from doubleread.review.choices import as_result, extent_of

PROBLEMS = ("missed", "extra", "boundary", "concept", "attribute")
_PROBLEM_OF = {
    Kind.BOUNDARY: "boundary",
    Kind.SPLIT_MERGE: "boundary",
    Kind.CONCEPT: "concept",
    Kind.CONCEPT_BOUNDARY: "concept",
    Kind.ATTRIBUTE: "attribute",
}


@dataclass(frozen=True)
class Accuracy:
    precision: Estimate
    recall: Estimate
    f1: Estimate


@dataclass(frozen=True)
class Standing:
    """On one concept, or on all together."""

    documents: int  # that hold it
    units: Accuracy
    mentions: Accuracy  # exact ones

    @property
    def reliable(self) -> bool:
        return self.documents >= RELIABLE_DOCUMENTS


@dataclass(frozen=True)
class Overruling:
    problem: str
    example: Example
    cause: str  # as the reviewer gave it, if they did
    comment: str
    by_rule: bool


@dataclass(frozen=True)
class Scorecard:
    coder: str
    reference: str
    documents: int
    standings: Mapping[str | None, Standing]  # by concept, and under None for all
    overruled: Sequence[Overruling]


def score(
    counts: PairCounts, documents: Iterable[tuple[ComparedDocument, Sequence[Decision]]]
) -> Scorecard:
    """The counts are of the coder and then the reference. Its decisions come with each document."""
    coder, reference = counts.coders
    overruled = []
    for compared, decisions in documents:
        for key, dispute in compared.disputes.items():
            example = Example(compared.document, *extent_of(dispute), dispute.options, key)
            lone = "extra" if dispute.options[coder] else "missed"
            behind = [one.action for one in decisions if _overrules(one, dispute, coder, reference)]
            overruled.append(
                Overruling(
                    _PROBLEM_OF.get(dispute.kind, lone),
                    example,
                    next((action.cause for action in behind if action.cause), ""),
                    " ".join(dict.fromkeys(action.comment for action in behind)).strip(),
                    bool(behind) and not any(action.by_person for action in behind),
                )
            )
    return Scorecard(coder, reference, len(counts.tokens), _standings(counts), overruled)


def _overrules(decision: Decision, dispute: Dispute, coder: str, reference: str) -> bool:
    """Whether it brought in one of the reference's spans there, or took out one of the coder's."""

    def shared(these: Iterable[Span], those: Iterable[Span]) -> bool:
        return not set(as_result(these)).isdisjoint(as_result(those))

    return shared(decision.spans, dispute.options[reference]) or shared(
        decision.options.get(coder, ()), dispute.options[coder]
    )


def _standings(counts: PairCounts) -> dict[str | None, Standing]:
    names = ["t-unit both", "t-unit only_a", "t-unit only_b"]
    names += ["exact_matches", "mentions_a", "mentions_b"]
    sums, _ = resampled_sums(counts, list(map(counts.column, names)), counts.tokens)
    both, extra, missed, *mentions = with_total(sums)
    units = [both, both + extra, both + missed]

    def accuracy(i: int, right: Values, given: Values, wanted: Values) -> Accuracy:
        right, given, wanted = right[:, i], given[:, i], wanted[:, i]
        scores = ratio(right, given), ratio(right, wanted), f1(right, given, wanted)
        return Accuracy(*map(estimate, scores))

    holding = zip([*counts.concepts, None], counts.documents_with(), strict=True)
    return {
        concept: Standing(documents, accuracy(i, *units), accuracy(i, *mentions))
        for i, (concept, documents) in enumerate(holding)
        if documents or concept is None
    }
