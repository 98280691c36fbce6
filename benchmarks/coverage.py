"""How often the 95% intervals hold the truth.

python -m benchmarks.coverage FIRST.jsonl SECOND.jsonl [THIRD.jsonl ...]

The corpus stands for a population, and a figure on all of it is the truth. Each study draws
documents from it at random, and is measured as a user's project would be.
"""

import argparse
import tempfile
from collections import defaultdict
from pathlib import Path

import numpy as np

from benchmarks.corpora import project_of, read_records
from doubleread.agreement.amounts import measure_amounts
from doubleread.agreement.other_measures import measure_group, measure_matches
from doubleread.agreement.scores import measure_agreement
from doubleread.diagnosis.scorecard import accuracy_by_concept
from doubleread.workflows.compare.counts import pair_counts
from doubleread.workflows.compare.documents import all_documents


def figures(counts, documents, coders):
    """Each figure, by its family and its own name."""
    agreement, amounts = measure_agreement(counts), measure_amounts(counts)
    for concept, agreed in [(None, agreement.overall), *agreement.concepts.items()]:
        yield ("Cohen's κ", concept), agreed.kappa
        for name in ("f1", "exact_f1", "overlap_f1"):
            yield ("F1 and mention F1", concept, name), getattr(agreed, name)
    yield ("Mean κ",), agreement.mean_kappa
    for concept, amount in [(None, amounts.overall), *amounts.concepts.items()]:
        for name in ("tokens", "mentions", "length"):
            yield ("Ratios of amounts", concept, name), getattr(amount, name).ratio
    for concept, scores in accuracy_by_concept(counts).items():
        for name in ("precision", "recall"):
            yield ("Precision and recall", concept, name), getattr(scores.units, name)
    read = [(view.document, {c: r.spans for c, r in view.readings.items()}) for view in documents]
    group, matches = measure_group(coders, read), measure_matches(counts.coders, read)
    further = {
        "Fleiss' κ": group.fleiss,
        "Nominal α": group.alpha,
        "Unitizing α": group.unitizing,
        "Mention F1, any concept": {"exact": matches.exact, "overlap": matches.overlap},
        "Attribute accuracy": {name: own.accuracy for name, own in matches.attributes.items()},
        "Attribute κ": {name: own.kappa for name, own in matches.attributes.items()},
    }
    for family, measures in further.items():
        for name, measure in measures.items():
            yield (family, name), measure.estimate


def simulate(counts, documents, coders, sizes, studies):
    """For each family, and reliable or not: whether each interval held the truth."""
    truth = {name: estimate.value for name, estimate in figures(counts, documents, coders)}
    random, held = np.random.default_rng(0), defaultdict(list)
    for size in np.repeat(sizes, studies):
        drawn = random.integers(len(documents), size=size)
        study = counts.of_documents(drawn), [documents[i] for i in drawn], coders
        for name, estimate in figures(*study):
            if estimate.low is not None and truth[name] is not None:
                held[name[0], estimate.reliable].append(
                    estimate.low <= truth[name] <= estimate.high
                )
    return held


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coders", nargs="+", type=Path)
    parser.add_argument("--sizes", nargs="+", type=int, default=[25, 50, 100, 200, 400])
    parser.add_argument("--studies", type=int, default=100, help="for each size")
    given = parser.parse_args()
    records = read_records(given.coders)
    a, b, *_ = coders = list(records)
    with tempfile.TemporaryDirectory() as folder:
        path = project_of(records, Path(folder, "benchmark.doubleread")).path
        counts = pair_counts(path, (a, b))
        documents = [v for v in all_documents(path, coders) if {a, b} <= v.readings.keys()]
    held = simulate(counts, documents, coders, given.sizes, given.studies)
    for family in dict.fromkeys(family for family, _ in held):
        shares = (
            f"{np.mean(covered):.1%} of {len(covered):,}"
            if (covered := held.get((family, kind)))
            else "none"
            for kind in (True, False)
        )
        print("{}: reliable {}, unreliable {}".format(family, *shares))


if __name__ == "__main__":
    main()
