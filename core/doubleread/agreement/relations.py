"""F1 of two coders' relations: over all of them, and where both marked the two ends."""

from collections.abc import Iterable
from dataclasses import dataclass

from doubleread.agreement.bootstrap import Bootstrap, Estimate, Ledger, Resampled, estimate
from doubleread.agreement.coefficients import f1
from doubleread.corpus.model import Mention, Reading
from doubleread.division import ratio


@dataclass(frozen=True)
class RelationCounts:
    documents: int  # that hold such a relation
    both: int
    only_a: int
    only_b: int
    f1: Estimate
    precision: Estimate  # of the first coder, if the second is right
    recall: Estimate


@dataclass(frozen=True)
class RelationScores:
    every: RelationCounts
    ends_agreed: RelationCounts


@dataclass(frozen=True)
class RelationAgreement:
    coders: tuple[str, str]
    documents: int  # that both read
    resampled: Resampled
    overall: RelationScores
    types: dict[str, RelationScores]


def distinct_relations(reading: Reading) -> set[tuple[Mention, str, Mention]]:
    """With events' arguments. Attributes, of a relation or of its ends, play no part."""
    return {(link.source.mention, link.type, link.target.mention) for link in reading.links}


def measure_relations(
    coders: tuple[str, str], linked: Iterable[tuple[int, Reading, Reading]], bootstrap: Bootstrap
) -> RelationAgreement:
    """Given the documents that have any relation, each with its position among the shared ones."""
    ledger, types = Ledger(bootstrap), set()
    for i, *readings in linked:
        a, b = map(distinct_relations, readings)
        agreed = set.intersection(*({span.mention for span in own.spans} for own in readings))
        for cell, relations in (("both", a & b), ("only_a", a - b), ("only_b", b - a)):
            for source, name, target in relations:
                types.add(name)
                for scope in (name, None):
                    ledger.add(i, (scope, cell, "every"))
                    if cell != "both" and source in agreed and target in agreed:
                        ledger.add(i, (scope, cell, "ends agreed"))

    def scores(scope: str | None) -> RelationScores:
        return RelationScores(*(_counts(ledger, scope, on) for on in ("every", "ends agreed")))

    by_type = {name: scores(name) for name in sorted(types)}
    shared = len(bootstrap.groups)
    return RelationAgreement(coders, shared, bootstrap.resampled, scores(None), by_type)


def _counts(ledger: Ledger, scope: str | None, among: str) -> RelationCounts:
    cells = [(scope, "both", "every"), (scope, "only_a", among), (scope, "only_b", among)]
    both, only_a, only_b = map(ledger.sums, cells)
    holding = ledger.groups(cells)
    return RelationCounts(
        documents=len(ledger.documents(cells)),
        both=int(both[0]),
        only_a=int(only_a[0]),
        only_b=int(only_b[0]),
        f1=estimate(f1(both, both + only_a, both + only_b), holding, ledger.groups(cells[1:])),
        precision=estimate(ratio(both, both + only_a), holding, ledger.groups(cells[1:2])),
        recall=estimate(ratio(both, both + only_b), holding, ledger.groups(cells[2:])),
    )
