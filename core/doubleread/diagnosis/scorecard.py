"""One coder against a reference: precision, recall, and where and why they were overruled."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from doubleread.agreement.answers import AnswerAgreement
from doubleread.agreement.bootstrap import Estimate, Resampled, estimate
from doubleread.agreement.coefficients import Values, f1
from doubleread.agreement.counts import PairCounts
from doubleread.agreement.relations import RelationAgreement
from doubleread.corpus.decisions import Decision
from doubleread.corpus.model import Span, extent_of
from doubleread.diagnosis.evidence import ComparedDocument, Example, with_gaps
from doubleread.disputes import Kind
from doubleread.division import ratio
from doubleread.review.choices import as_result

PROBLEMS = ("missed", "overlap", "extra", "boundary", "concept", "attribute")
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
class ConceptAccuracy:
    """On one concept, or on all together."""

    documents: int  # that hold it
    units: Accuracy
    mentions: Accuracy  # exact ones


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
    resampled: Resampled
    concepts: Mapping[str | None, ConceptAccuracy]  # by concept, and under None for all
    answers: AnswerAgreement
    relations: RelationAgreement
    overruled: Sequence[Overruling] = ()

    @property
    def has_spans(self) -> bool:
        """False where there are answers alone."""
        return len(self.concepts) > 1 or not self.answers.questions


def overrulings(
    compared: ComparedDocument, decisions: Sequence[Decision], coder: str, reference: str
) -> Iterator[Overruling]:
    """`decisions` are those behind the reference's reading, the latest first."""
    positions = _by_span(decisions, coder)
    for key, dispute in compared.disputes.items():
        options, spans, over = dispute.options, dispute.spans, compared.overlapping(dispute)
        lone = "extra" if options[coder] else "overlap" if over else "missed"
        concerned = {
            position
            for brought_in, layer in ((True, reference), (False, coder))
            for span in (as_result(options[layer]) if decisions else ())
            for position in positions.get((brought_in, span), ())
        }
        behind = [decisions[position].action for position in sorted(concerned)]
        yield Overruling(
            _PROBLEM_OF.get(dispute.kind, lone),
            Example(compared.document, *extent_of(spans), options, key, with_gaps(spans), over),
            next((action.cause for action in behind if action.cause), ""),
            " ".join(dict.fromkeys(action.comment for action in behind)).strip(),
            bool(behind) and not any(action.by_person for action in behind),
        )


def _by_span(decisions: Sequence[Decision], coder: str) -> dict[tuple[bool, Span], list[int]]:
    """The positions of those that brought a span in (True), or in which it was the coder's."""
    positions = defaultdict(list)
    for i, decision in enumerate(decisions):
        for span in as_result(decision.result):
            positions[True, span].append(i)
        for span in as_result(decision.options.get(coder, ())):
            positions[False, span].append(i)
    return positions


def accuracy_by_concept(counts: PairCounts) -> dict[str | None, ConceptAccuracy]:
    """The counts are of the coder and then the reference."""
    units = [counts.column(f"t-unit {cell}") for cell in ("both", "only_a", "only_b")]
    exact = counts.column("exact_matches")
    mentions = [exact, *(counts.column(f"mentions_{side}") - exact for side in "ab")]
    errors = [
        wrong for _, extra, missed in (units, mentions) for wrong in (extra, missed, extra + missed)
    ]
    return {
        concept: ConceptAccuracy(
            sums.documents,
            _accuracy(sums.samples[:3], sums.groups, sums.differing[:3]),
            _accuracy(sums.samples[3:], sums.groups, sums.differing[3:]),
        )
        for concept, sums in counts.sums([*units, *mentions], errors)
    }


def _accuracy(samples: Values, holding: int, erring: Sequence[int]) -> Accuracy:
    right, extra, missed = samples
    given, wanted = right + extra, right + missed
    scores = ratio(right, given), ratio(right, wanted), f1(right, given, wanted)
    return Accuracy(*(estimate(s, holding, e) for s, e in zip(scores, erring, strict=True)))
