"""How often the suggested side is the one that a study's adjudicators took.

python -m benchmarks.suggestions A.jsonl B.jsonl --truth GOLD.jsonl

The adjudicators' answers are entered as decisions, and the suggestions read through the library.
A dispute is counted here as a cluster of overlapping spans that do not match. Doubleread may make
several disputes of one cluster; their suggestions together must then be the side that was taken.
"""

import argparse
import random
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from itertools import product
from pathlib import Path

import numpy as np
from sklearn.feature_extraction import DictVectorizer
from sklearn.linear_model import LogisticRegression

from benchmarks.corpora import project_of, read_records
from benchmarks.truth import held_out, spans_by_document
from doubleread import Project
from doubleread.corpus.folds import digest_of
from doubleread.suggest.texts import FOLDS

BANDS = (0, 0.55, 0.65, 0.75, 0.85, 1.01)


def overlap(a, b):
    return a[0] < b[1] and b[0] < a[1]


def triples(records):
    return {(span["start"], span["end"], span["concept"]) for span in records}


def taken_sides(layers, truth):
    """Each cluster whose answer is one coder's: its document, all its sides, and the answer."""
    taken = []
    for document in sorted(set(truth).intersection(*layers)):
        read = [layer[document] for layer in layers]
        agreed, groups = set.intersection(*read), []
        for span in sorted(set.union(*read) - agreed):
            if groups and span[0] < max(end for _, end, _ in groups[-1]):
                groups[-1].add(span)
            else:
                groups.append({span})
        for group in groups:
            answer = {s for s in truth[document] - agreed if any(overlap(s, t) for t in group)}
            if answer in (sides := [group & spans for spans in read]):
                taken.append((document, sides, answer))
    return taken


def answers(disputes, layers, truth):
    """The truth's spans at each of Doubleread's disputes."""
    answered = {}
    for dispute in disputes:
        own = set().union(*map(triples, dispute.options.values()))
        marked = (layer.get(dispute.document, ()) for layer in layers)
        new = truth[dispute.document].difference(*marked)
        beside = {span for span in new if any(overlap(span, other) for other in own)}
        answered[dispute.id] = own & truth[dispute.document] | beside
    return answered


def suggest_after(path, disputes, answered):
    """The suggestions of a copy of the project in which these disputes are decided."""
    project, alike = Project(shutil.copy(path, path.with_stem("copy"))), defaultdict(list)
    for dispute in disputes:
        holders = [
            c for c, spans in dispute.options.items() if triples(spans) == answered[dispute.id]
        ]
        if holders:
            alike[holders[0]].append(dispute.id)
        else:
            project.review.decide(dispute.id, spans=sorted(answered[dispute.id]), reviewer="truth")
    for coder, ids in alike.items():
        project.review.decide(ids, take=coder, reviewer="truth")
    began = time.process_time()
    return project.review.suggestions(), time.process_time() - began


def hits(suggestions, sides):
    suggested = defaultdict(set)
    for suggestion in suggestions.itertuples():
        suggested[suggestion.document] |= triples(suggestion.spans)
    return [suggested[name] & set().union(*both) == answer for name, both, answer in sides]


def longer(sides):
    def length(side):
        return sum(end - start for start, end, _ in side)

    return [max(both, key=length) == answer for _, both, answer in sides]


def regression(sides, texts, known=None):
    """A plain baseline from each side's concepts and words, on the same folds or `known` sides."""
    rows = []
    for name, both, _ in sides:
        row = {f"marked {[bool(side) for side in both]}": 1}
        row["longer"] = np.sign(np.diff([sum(e - s for s, e, _ in side) for side in both])[0])
        for seat, side in enumerate(both):
            for start, end, concept in side:
                row[f"{seat} {concept}"] = 1
                row |= {f"{seat} {word}": 1 for word in texts[name][start:end].lower().split()}
        rows.append(row)
    table = DictVectorizer().fit_transform(rows)
    taken = np.array([both.index(answer) for _, both, answer in sides])
    model = LogisticRegression(C=0.3, max_iter=500)
    if known is not None:
        return model.fit(table[known], taken[known]).predict(table) == taken
    folds = np.array([digest_of(texts[name]) % FOLDS for name, _, _ in sides])
    right = np.zeros(len(sides), dtype=bool)
    for fold in range(FOLDS):
        model.fit(table[folds != fold], taken[folds != fold])
        right[folds == fold] = model.predict(table[folds == fold]) == taken[folds == fold]
    return right


def drawn(disputes, count, seed, scattered):
    """The queue goes through whole documents, unless it is ordered by the suggestions."""

    def lot(dispute):
        return random.Random(f"{seed} {dispute.id if scattered else dispute.document}").random()

    return sorted(disputes, key=lot)[:count]


def among(sides, decided):
    spans = {
        (dispute.document, s)
        for dispute in decided
        for o in dispute.options.values()
        for s in triples(o)
    }
    return np.array(
        [any((name, s) in spans for s in set().union(*both)) for name, both, _ in sides]
    )


def calibration(suggestions, answered):
    """Over all of Doubleread's disputes, so an answer that is no coder's counts as a miss."""
    sure = suggestions.confidence.to_numpy()
    right = np.array([triples(row.spans) == answered[row.id] for row in suggestions.itertuples()])
    bands = [sure_band for k in range(1, 6) if (sure_band := np.digitize(sure, BANDS) == k).any()]
    error = sum(band.mean() * abs(sure[band].mean() - right[band].mean()) for band in bands)
    said = (f"{sure[b].mean():.0%} → {right[b].mean():.0%} ({b.sum():,})" for b in bands)
    half = right[sure >= np.median(sure)].mean()
    return f"surer half {half:.1%}; confidence → right: {', '.join(said)}; gap {error:.1%}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coders", type=Path, nargs="+")
    parser.add_argument("--truth", type=Path, required=True)
    parser.add_argument("--decisions", type=int, nargs="*", default=[100, 300])
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    coders = read_records(arguments.coders)
    (gold,) = read_records([arguments.truth]).values()
    texts, truth = {record["id"]: record["text"] for record in gold}, spans_by_document(gold)
    layers = list(map(spans_by_document, coders.values()))
    sides = taken_sides(layers, truth)
    unseen = np.array([held_out(texts[name]) for name, _, _ in sides])

    def show(what, right):
        right = np.array(right)
        print(f"{what}: {right.mean():.1%}; in the held-out half {right[unseen].mean():.1%}")

    print(f"A side was taken in {len(sides):,} disputes, {unseen.sum():,} in the held-out half.")
    show("Take the longer", longer(sides))
    show("Logistic regression on concepts and words", regression(sides, texts))
    with tempfile.TemporaryDirectory() as folder:
        project = project_of(coders, Path(folder, "benchmark.doubleread"))
        project.review.choose_coders(list(coders))
        disputes = list(project.disputes().itertuples())
        answered = answers(disputes, layers, truth)
        for what, decided in (("no decisions", []), ("cross-validated", disputes)):
            suggestions, seconds = suggest_after(project.path, decided, answered)
            show(f"Doubleread, {what} ({seconds:.0f} s of CPU)", hits(suggestions, sides))
            print(f"  {calibration(suggestions, answered)}", flush=True)
        for count, scattered in product(arguments.decisions, (False, True)):
            shares, baselines = [], []
            for seed in range(arguments.repeats):
                decided = drawn(disputes, count, seed, scattered)
                suggestions, _ = suggest_after(project.path, decided, answered)
                # Only the documents without any decision are judged.
                reviewed = {dispute.document for dispute in decided}
                rest = np.array([name not in reviewed for name, _, _ in sides])
                shares.append(np.array(hits(suggestions, sides))[rest].mean())
                baselines.append(regression(sides, texts, among(sides, decided))[rest].mean())
                print(
                    f"  {calibration(suggestions[~suggestions.document.isin(reviewed)], answered)}"
                )
            print(
                f"{count} decisions, {'scattered' if scattered else 'in whole documents'}: "
                f"{statistics.mean(shares):.1%} ({min(shares):.1%} to {max(shares):.1%}); "
                f"the regression {statistics.mean(baselines):.1%}",
                flush=True,
            )


if __name__ == "__main__":
    main()
