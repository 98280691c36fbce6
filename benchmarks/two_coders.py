"""One repeat of the λ experiment as a batch, for the benchmarks of the engines."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from doubleread.corpus.tokens import tokenize
from doubleread.taggers.batch import Batch, Labelling
from doubleread.taggers.features import Features, FeatureSet, extract_features
from doubleread.taggers.tags import Tags, count_errors, tags_of

LAMBDAS = range(0, 101, 10)


@dataclass(frozen=True)
class TwoCoders:
    """Both coders read the training documents. Each has test documents of their own."""

    names: list[str]
    features: Features
    training: int  # so many documents come first
    own: list[int]  # then so many of each coder
    tags: list[list[list[Tags]]]  # [coder][concept][training document, then own document]

    def batch(self, alpha: int, l2: float) -> Batch:
        """A chain for each concept, with a labelling at every λ."""
        documents = np.arange(self.training)
        rank = np.random.default_rng(0).permutation(self.training)
        if alpha:  # the reversed shuffle, with which the two batches share their training sets
            rank = self.training - 1 - rank
        chains = []
        for pair in zip(self.tags[alpha], self.tags[1 - alpha], strict=True):
            mixtures = (rank < (share * self.training + 50) // 100 for share in LAMBDAS)
            chains.append(
                [
                    Labelling(
                        documents, np.concatenate([pair[int(b)][i] for i, b in enumerate(beta)])
                    )
                    for beta in mixtures
                ]
            )
        first = self.training + sum(self.own[:alpha])
        return Batch(self.features, chains, np.arange(first, first + self.own[alpha]), l2)

    def micro_f1(self, alpha: int, batch: Batch, predictions: Sequence[Tags]) -> float:
        """Of one prediction for each concept."""
        starts = self.features.starts_of(batch.test)
        hits, extras, misses = sum(
            count_errors(np.concatenate(truth[self.training :]), predicted, starts).sum(axis=0)
            for truth, predicted in zip(self.tags[alpha], predictions, strict=True)
        )
        return float(2 * hits / (2 * hits + extras + misses))


def _spans(row: dict[str, Any]) -> list[list[Any]]:
    return [s if isinstance(s, list) else [s["start"], s["end"], s["label"]] for s in row["label"]]


def read_coders(paths: Sequence[Path], feature_set: FeatureSet) -> TwoCoders:
    """Two JSON Lines files of English documents: with the keys id, text and label."""
    coders: list[dict[str, Any]] = [
        {row["id"]: row for row in map(json.loads, path.read_text("utf-8").splitlines())}
        for path in paths
    ]
    shared = sorted(coders[0].keys() & coders[1].keys())
    own = [sorted(coder.keys() - shared) for coder in coders]
    texts = {name: row["text"] for coder in coders for name, row in coder.items()}
    tokens = {name: tokenize(texts[name]) for name in shared + own[0] + own[1]}
    concepts = sorted({s[2] for coder in coders for row in coder.values() for s in _spans(row)})

    def tagged(row: dict[str, Any], concept: str) -> Tags:
        row_tokens = tokens[row["id"]]
        fragments = [(start, end) for start, end, name in _spans(row) if name == concept]
        return tags_of(row_tokens.covered(fragments), len(row_tokens))

    return TwoCoders(
        names=[path.stem for path in paths],
        features=extract_features(
            [texts[name] for name in tokens], list(tokens.values()), feature_set, "english"
        ),
        training=len(shared),
        own=[len(names) for names in own],
        tags=[
            [[tagged(coder[name], concept) for name in shared + names] for concept in concepts]
            for coder, names in zip(coders, own, strict=True)
        ],
    )
