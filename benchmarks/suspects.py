"""How many of the top flags are real errors, beside cleanlab and three baselines.

python -m benchmarks.suspects A.jsonl B.jsonl --truth GOLD.jsonl [--demo] [--documents N]

Each layer is checked alone. Flags never overlap. One is right if it is a span of the coder's that
the truth lacks, or shares its concept and half its extent with a true span that the coder lacks.
cleanlab and the CRF baseline get the out-of-sample probabilities that Doubleread itself uses.
"""

import argparse
import resource
import tempfile
import time
import warnings
from collections import defaultdict
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.corpora import grown, project_of, read_records
from benchmarks.truth import demo_layer, held_out, spans_by_document
from doubleread.corpus.model import Span
from doubleread.suggest.evidence import Coded, Knowledge
from doubleread.suggest.suspects import WEIGHTS, Checker
from doubleread.suggest.usage import UNMARKED, added
from doubleread.workflows.jobs.progress import silent
from tools.mammography.habits import CODERS

TOP = 100
_PLACE = ["document", "start", "end", "concept"]


class Layer:
    def __init__(self, name, records, truth):
        self.name, self.records = name, sorted(records, key=lambda record: record["id"])
        self.spans, self.truth = spans_by_document(records), spans_by_document(truth)
        self.texts = {record["id"]: record["text"] for record in self.records}
        self.ids = list(self.texts)
        self.documents = [
            Coded(text, {name: [Span(((s, e),), c) for s, e, c in sorted(self.spans[key])]})
            for key, text in self.texts.items()
        ]

    def is_right(self, document, start, end, concept):
        if (start, end, concept) in self.spans[document]:
            return (start, end, concept) not in self.truth[document]
        return any(
            c == concept and 2 * (min(e, end) - max(s, start)) >= max(e, end) - min(s, start)
            for s, e, c in self.truth[document] - self.spans[document]
        )

    def judge(self, flags):
        """How many are right among the top 100, and among the top 50 of the held-out half."""
        taken, right, unseen = defaultdict(list), [], []
        for document, start, end, concept in flags:
            if not any(start < e and s < end for s, e in taken[document]):
                taken[document].append((start, end))
                right.append(self.is_right(document, start, end, concept))
                unseen += right[-1:] * held_out(self.texts[document])
                if len(right) >= TOP and len(unseen) >= TOP // 2:
                    break
        return sum(right[:TOP]), len(right[:TOP]), sum(unseen[: TOP // 2]), len(unseen[: TOP // 2])

    def flag(self, i, evidence, mark):
        """The coder's own span if the mark is one, since its ends need not be a token's."""
        own = (s for s in evidence.readings[self.name].spans if evidence.text.mark(s) == mark)
        span = next(own, evidence.text.span(mark))
        return self.ids[i], span.start, span.end, span.concept


def by_doubleread(layer):
    with tempfile.TemporaryDirectory() as folder, warnings.catch_warnings(record=True) as said:
        project = project_of({layer.name: layer.records}, Path(folder, "benchmark.doubleread"))
        began = time.process_time()
        flags = project.review.suspects(layer.name)
    seconds, score = time.process_time() - began, flags.score[:TOP].mean()
    print(f"  {len(flags):,} flags in {seconds:.0f} s of CPU; mean score of the top {score:.2f}")
    for warning in said:
        print(f"  {warning.message}")
    return list(flags[_PLACE].itertuples(index=False))


def in_agreed_spans(a, b):
    """Both coders' layers together. An error must then be one that they share."""
    both = a.spans.keys() & b.spans.keys()
    agreed = [
        record | {"label": list(map(list, a.spans[record["id"]] & b.spans[record["id"]]))}
        for record in a.records
        if record["id"] in both
    ]
    with tempfile.TemporaryDirectory() as folder:
        read = {coder.name: [r for r in coder.records if r["id"] in both] for coder in (a, b)}
        flags = project_of(read, Path(folder, "benchmark.doubleread")).review.suspects()
    layer = Layer("agreed", agreed, [])
    layer.truth = a.truth
    right, count, *_ = layer.judge(flags[_PLACE].itertuples(index=False))
    print(f"Where {a.name} and {b.name} agree: {right} of the top {count}; {len(flags):,} flags")


def growth(layer, copies):
    """The CPU time for the layer, and for many copies of it."""
    seconds = []
    for times in (1, copies):
        with tempfile.TemporaryDirectory() as folder:
            records = {layer.name: grown(layer.records, times)}
            project = project_of(records, Path(folder, "benchmark.doubleread"))
            began = time.process_time()
            project.review.suspects(layer.name)
            seconds.append(time.process_time() - began)
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        print(
            f"{len(layer.ids) * times:,} documents: {seconds[-1]:.0f} s of CPU, {peak:.1f} GB",
            flush=True,
        )
    print(f"{copies} times the documents took {seconds[1] / seconds[0]:.1f} times as long.")


def by_phrase(layer, evidences, anywhere):
    """The coder marks the phrase elsewhere, in this document or `anywhere`, but not here."""
    scored = []
    for i, evidence in evidences:
        text, reading = evidence.text, evidence.readings[layer.name]
        marks = set(evidence.usage.known(text, 0) if anywhere else ())
        for first, stop, concept in reading.marks:
            marks |= {
                (at, at + stop - first, concept) for at in text.places(text.words[first:stop])
            }
        for mark in marks:
            if reading.fate(mark) == UNMARKED:
                uses = evidence.nearby(mark)
                if anywhere:
                    uses = added([uses, evidence.usage.uses(text, mark, by_text=False)])
                share = uses.same / (uses.total + 1 + anywhere)
                scored.append((-share, layer.flag(i, evidence, mark)))
    return [flag for _, flag in sorted(scored)]


def by_confidence(layer, evidences):
    """The CRF's surest spans where the coder has none."""
    scored = [
        (-evidence.beliefs.exactly(mark), layer.flag(i, evidence, mark))
        for i, evidence in evidences
        for mark in evidence.beliefs.likely(0.1)
        if evidence.readings[layer.name].fate(mark) == UNMARKED
    ]
    return [flag for _, flag in sorted(scored)]


def by_cleanlab(layer, evidences):
    """Its rankings. A token stands for the span there: the coder's, or the predicted one."""
    from cleanlab.token_classification import filter as filters
    from cleanlab.token_classification import rank

    evidences = [(i, evidence) for i, evidence in evidences if evidence.text.words]
    concepts, labels, chances = list(evidences[0][1].beliefs.concepts), [], []
    for _, evidence in evidences:
        covered = evidence.beliefs.covered()
        table = np.vstack([np.prod(1 - covered, axis=0), covered]).T + 1e-9
        chances.append(table / table.sum(axis=1, keepdims=True))
        labels.append([0] * len(table))
        for first, stop, concept in evidence.readings[layer.name].marks:
            labels[-1][first:stop] = [1 + concepts.index(concept)] * (stop - first)

    def flags(tokens):
        for k, at in tokens:
            (i, evidence), best = evidences[k], chances[k].argmax(axis=1)
            if own := evidence.readings[layer.name].overlapping(at, at + 1):
                yield layer.flag(i, evidence, min(own))
            elif best[at]:
                others = np.flatnonzero(best != best[at])
                first = int(others[others < at].max(initial=-1)) + 1
                stop = int(others[others > at].min(initial=len(best)))
                yield layer.flag(i, evidence, (first, stop, concepts[best[at] - 1]))

    rankings = {"find_label_issues": filters.find_label_issues(labels, chances, n_jobs=1)}
    for method in ("self_confidence", "normalized_margin", "confidence_weighted_entropy"):
        _, scores = rank.get_label_quality_scores(labels, chances, token_score_method=method)
        scored = sorted((s, k, at) for k, row in enumerate(scores) for at, s in enumerate(row))
        rankings[method] = [(k, at) for _, k, at in scored]
    return {f"cleanlab, {name}": flags(tokens) for name, tokens in rankings.items()}


def fit(layers):
    """Prints the fixed weights, from the half of the documents that is not held out."""
    rows = defaultdict(list)
    for layer in layers:
        for i, evidence, doubts in Checker(layer.documents, silent).doubts():
            for doubt in () if held_out(evidence.text.text) else doubts:
                right = layer.is_right(
                    layer.ids[i], doubt.span.start, doubt.span.end, doubt.span.concept
                )
                rows[doubt.kind].append(
                    [right, *(doubt.signs[name] for name in WEIGHTS[doubt.kind])]
                )
    for kind, listed in rows.items():
        table = np.array(listed, dtype=float)
        model = LogisticRegression(C=0.3, max_iter=1000).fit(table[:, 2:], table[:, 0])
        weights = np.round([*model.intercept_, *model.coef_[0]], 2).tolist()
        print(kind, dict(zip(WEIGHTS[kind], weights, strict=True)))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coders", type=Path, nargs="*")
    parser.add_argument("--truth", type=Path)
    parser.add_argument("--demo", action="store_true", help="add the demo's simulated coders")
    parser.add_argument("--documents", type=int, help="use only so many of each layer")
    parser.add_argument("--copies", type=int, help="time the first layer at this size instead")
    parser.add_argument("--fit", action="store_true", help="derive the fixed weights instead")
    arguments = parser.parse_args()
    if arguments.coders and not arguments.truth:
        parser.error("Coders' files need a --truth.")
    given = [
        (name, records, *read_records([arguments.truth]).values())
        for name, records in read_records(arguments.coders).items()
    ]
    given += [(coder, *demo_layer(coder)) for coder in CODERS if arguments.demo]
    layers = [Layer(name, records[: arguments.documents], truth) for name, records, truth in given]
    if arguments.fit:
        fit(layers)
        return
    if arguments.copies:
        growth(layers[0], arguments.copies)
        return
    for layer in layers:
        print(f"{layer.name}, {len(layer.ids):,} documents")
        evidences = sorted(Knowledge(layer.documents, silent).about(range(len(layer.ids))))
        rankings = {
            "Doubleread": by_doubleread(layer),
            "marked elsewhere in the document": by_phrase(layer, evidences, anywhere=False),
            "marked elsewhere in the layer": by_phrase(layer, evidences, anywhere=True),
            "the CRF's confidence": by_confidence(layer, evidences),
            **by_cleanlab(layer, evidences),
        }
        for name, flags in rankings.items():
            print("  {}: {} of {}; held out {} of {}".format(name, *layer.judge(flags)), flush=True)
    if len(arguments.coders) > 1:
        in_agreed_spans(*layers[:2])


if __name__ == "__main__":
    main()
