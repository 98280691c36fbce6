"""Print the figures of docs/demo.md: `python -m tools.mammography.measure`."""

import json
from collections.abc import Collection, Iterable
from typing import Any, get_args

import numpy as np

from doubleread.corpus.model import Span
from doubleread.corpus.tokens import t_units, tokenize
from doubleread.taggers.batch import Batch, Labelling
from doubleread.taggers.crfsuite import train_and_tag
from doubleread.taggers.features import FeatureSet, extract_features
from doubleread.taggers.tags import Tags, count_errors, tags_of
from tools.mammography.corpus import FOLDER
from tools.mammography.habits import CODERS, CONCEPTS, A, B


class Corpus:
    """The files as they stand on disk."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self.spans: dict[str, dict[str, list[Span]]] = {coder: {} for coder in CODERS}
        for coder in CODERS:
            for line in (FOLDER / f"{coder}.jsonl").read_bytes().splitlines():
                record = json.loads(line)
                self.texts[record["id"]] = record["text"]
                self.spans[coder][record["id"]] = [_span(label) for label in record["label"]]
        self.tokens = {name: tokenize(text) for name, text in self.texts.items()}
        self.shared = [name for name in self.spans[A] if name in self.spans[B]]

    def units(self, coder: str, name: str, concept: str) -> int:
        spans = [span for span in self.spans[coder][name] if span.concept == concept]
        return self.tokens[name].covered(part for span in spans for part in span.fragments)

    def tags(self, coder: str, names: Iterable[str], concept: str) -> Tags:
        return np.concatenate(
            [tags_of(self.units(coder, name, concept), len(self.tokens[name])) for name in names]
        )


def _span(label: Any) -> Span:
    if isinstance(label, list):
        return Span(((label[0], label[1]),), label[2])
    fragments = label.get("fragments", [(label["start"], label["end"])])
    attributes = tuple(label.get("attributes", {}).items())
    return Span(tuple(map(tuple, fragments)), label["label"], attributes, label.get("note", ""))


def volume(corpus: Corpus, coder: str, concepts: Collection[str]) -> tuple[int, int]:
    """A coder's mentions and marked tokens on the shared reports."""
    mentions = tokens = 0
    for name in corpus.shared:
        mentions += sum(span.concept in concepts for span in corpus.spans[coder][name])
        for concept in concepts:
            units = corpus.units(coder, name, concept)
            tokens += corpus.tokens[name].without_separators(units).bit_count()
    return mentions, tokens


def kappa(corpus: Corpus, concepts: Collection[str]) -> float:
    """Cohen's κ of the concepts' summed t-unit tables."""
    total = by_a = by_b = differing = 0
    for name in corpus.shared:
        for concept in concepts:
            a, b = (corpus.units(coder, name, concept) for coder in CODERS)
            total += t_units(len(corpus.tokens[name]))
            by_a += a.bit_count()
            by_b += b.bit_count()
            differing += (a ^ b).bit_count()
    return 1 - differing * total / (by_a * (total - by_b) + by_b * (total - by_a))


def micro_f1(corpus: Corpus, trainer: str, feature_set: FeatureSet) -> dict[str, float]:
    """For each coder, F1 on their own reports of a CRF fitted to the trainer's shared ones."""
    own = {c: [name for name in corpus.spans[c] if name not in corpus.shared] for c in CODERS}
    names = [*corpus.shared, *own[A], *own[B]]
    features = extract_features(
        [corpus.texts[name] for name in names],
        [corpus.tokens[name] for name in names],
        feature_set,
        "english",
    )
    train, test = np.split(np.arange(len(names)), [len(corpus.shared)])
    chains = [[Labelling(train, corpus.tags(trainer, corpus.shared, c))] for c in CONCEPTS]
    predictions = train_and_tag(Batch(features, chains, test, l2=1.0))
    counts = np.zeros((len(test), 3), dtype=np.int64)
    for concept, (predicted,) in zip(CONCEPTS, predictions, strict=True):
        truth = np.concatenate([corpus.tags(coder, own[coder], concept) for coder in CODERS])
        counts += count_errors(truth, predicted, features.starts_of(test))
    scores = {}
    for coder, rows in zip(CODERS, np.split(counts, [len(own[A])]), strict=True):
        found, spurious, missed = rows.sum(axis=0).tolist()
        scores[coder] = 2 * found / (2 * found + spurious + missed)
    return scores


def print_agreement(corpus: Corpus) -> None:
    print(f"Tokens a report: {np.mean([len(tokens) for tokens in corpus.tokens.values()]):.0f}")
    print("| Concept | Mentions, A | Mentions, B | Tokens, A | Tokens, B | κ |")
    for title, concepts in [*((c, [c]) for c in CONCEPTS), ("All", list(CONCEPTS))]:
        a, b = (volume(corpus, coder, concepts) for coder in CODERS)
        print(f"| {title} | {a[0]} | {b[0]} | {a[1]} | {b[1]} | {kappa(corpus, concepts):.3f} |")


def print_accuracy(corpus: Corpus) -> None:
    print("| Features | Trained on | Tested on A | Tested on B |")
    for feature_set in get_args(FeatureSet):
        for trainer in CODERS:
            scores = micro_f1(corpus, trainer, feature_set)
            print(f"| `{feature_set}` | {trainer} | {scores[A]:.3f} | {scores[B]:.3f} |")


if __name__ == "__main__":
    print_agreement(Corpus())
    print_accuracy(Corpus())
