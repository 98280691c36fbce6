"""Time the HM-SVM against dlib's structural SVM, on one core, and compare their accuracy.

    python -m benchmarks.hmsvm FIRST.jsonl SECOND.jsonl [--l2 2] [--features paper]

Needs the package dlib-bin. Ours fits one repeat of the λ experiment, without repeated labellings;
its time includes arranging the features and tagging the test documents. dlib fits λ = 0 and
λ = 100; its time is that of training alone. It gets the same features (a window of one token, no
products of features and transitions), B/I/O tags, its default tolerance and cache, one thread, and
C = documents/(2·l2), which makes its objective ours divided by 2·l2. dlib forbids I after O.
"""

import argparse
import time
from itertools import groupby, pairwise
from pathlib import Path
from typing import Any

import dlib
import numpy as np

from benchmarks.two_coders import read_coders
from doubleread.taggers import hmsvm
from doubleread.taggers.batch import Batch, Labelling
from doubleread.taggers.features import Features
from doubleread.taggers.learners import LEARNERS
from doubleread.taggers.tags import BEGIN, INSIDE, Tags
from doubleread.values import replace


def dlib_documents(features: Features, training: int) -> list[Any]:
    """dlib has a weight for every number up to the highest, so only features seen in training."""
    bundles = [features.members[a:b].tolist() for a, b in pairwise(features.bundle_starts)]
    tokens = [[name for bundle in token for name in bundles[bundle]] for token in features.bundles]
    seen = sorted({name for token in tokens[: features.starts[training]] for name in token})
    numbers = {name: number for number, name in enumerate(seen)}
    documents = []
    for start, end in pairwise(features.starts):
        documents.append(dlib.sparse_vectors())
        for token in tokens[start:end]:
            vector = dlib.sparse_vector()
            for number in sorted(numbers[name] for name in token if name in numbers):
                vector.append(dlib.pair(number, 1))
            documents[-1].append(vector)
    return documents


def dlib_fit(batch: Batch, documents: list[Any], labelling: Labelling) -> tuple[float, Tags]:
    """The seconds of training, and the predicted tags."""
    samples, segments = dlib.sparse_vectorss(), dlib.rangess()
    starts = batch.features.starts_of(labelling.documents)
    for document, tags in zip(
        labelling.documents, np.split(labelling.tags, starts[1:-1]), strict=True
    ):
        ranges, ends = dlib.ranges(), np.flatnonzero(np.append(tags, 0) != INSIDE)
        for start, end in pairwise(ends.tolist()):
            if tags[start] == BEGIN:
                ranges.append(dlib.range(start, end))
        samples.append(documents[document])
        segments.append(ranges)
    settings = dlib.segmenter_params()
    settings.window_size, settings.use_high_order_features, settings.num_threads = 1, False, 1
    settings.C = len(samples) / (2 * batch.l2)
    began = time.process_time()
    model = dlib.train_sequence_segmenter(samples, segments, settings)
    seconds = time.process_time() - began

    starts = batch.features.starts_of(batch.test)
    predicted = np.zeros(starts[-1], dtype=np.int8)
    for document, start in zip(batch.test, starts[:-1], strict=True):
        for segment in model(documents[document]):
            predicted[start + segment.begin : start + segment.end] = INSIDE
            predicted[start + segment.begin] = BEGIN
    return seconds, predicted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("coders", type=Path, nargs=2)
    parser.add_argument("--l2", type=float, default=LEARNERS["hmsvm"].l2)
    parser.add_argument("--features", choices=["paper", "context"], default="paper")
    arguments = parser.parse_args()
    corpus = read_coders(arguments.coders, arguments.features)
    documents = dlib_documents(corpus.features, corpus.training)
    hmsvm.prepare()

    our_seconds, our_fits, dlib_seconds = 0.0, 0, []
    print(f"features {arguments.features}, l2 {arguments.l2}\nα\tλ\tour F1\tdlib's F1")
    for alpha, name in enumerate(corpus.names):
        batch = corpus.batch(alpha, arguments.l2)
        chains = [
            [
                next(equal)
                for _, equal in groupby(chain, key=lambda labelling: labelling.tags.tobytes())
            ]
            for chain in batch.chains
        ]
        began = time.process_time()
        ours = hmsvm.train_and_tag(replace(batch, chains=chains))
        our_seconds += time.process_time() - began
        our_fits += sum(map(len, chains))
        for share, position in (0, 0), (100, -1):
            fits = [dlib_fit(batch, documents, chain[position]) for chain in chains]
            dlib_seconds += [seconds for seconds, _ in fits]
            our_f1 = corpus.micro_f1(alpha, batch, [chain[position] for chain in ours])
            dlib_f1 = corpus.micro_f1(alpha, batch, [tags for _, tags in fits])
            print(f"{name}\t{share}\t{our_f1:.4f}\t{dlib_f1:.4f}", flush=True)
    our_mean, dlib_mean = our_seconds / our_fits, float(np.mean(dlib_seconds))
    print(f"ours: {1000 * our_mean:.1f} ms of CPU a fit, over {our_fits} fits")
    print(f"dlib: {1000 * dlib_mean:.0f} ms of CPU a fit, over {len(dlib_seconds)} fits")
    print(f"ratio: {dlib_mean / our_mean:.0f}×")


if __name__ == "__main__":
    main()
