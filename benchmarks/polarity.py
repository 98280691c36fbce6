"""The extractor's context rules and polarity classifier on labels that people made.

python -m benchmarks.polarity NEGEX_MENTIONS.jsonl E3C_DOCUMENTS.jsonl

Each mention is given at its labelled offsets. The learned figures use the product's features and
classifier, with five folds that keep each report whole, and predictions pooled.
"""

import argparse
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from sklearn.metrics import precision_recall_fscore_support
from sklearn.model_selection import GroupKFold

from doubleread.corpus.model import Span
from doubleread.risk.classifiers import fit
from doubleread.risk.features import mention_features
from doubleread.risk.text.note import Note

FOLDS = 5
CONTEXT_FEATURES = ("F7=", "F8=", "F9=", "F10=")


@dataclass(frozen=True)
class Mention:
    note: Note
    span: Span
    report: str
    sentence: str
    labels: dict[str, bool]


def records(path: Path) -> list[dict]:
    return [json.loads(line) for line in path.read_bytes().splitlines()]


def negex_mentions(path: Path) -> Iterator[Mention]:
    for row in records(path):
        if row["start"] is not None:
            labels = {
                "negated": row["negation"] == "Negated",
                "historical": row["temporality"] == "Historical",
                "hypothetical": row["temporality"] == "Not particular",
            }
            span = Span(((row["start"], row["end"]),), "finding")
            groups = str(row["report"]), str(row["sentence_group"])
            yield Mention(Note(row["sentence"]), span, *groups, labels)


def e3c_mentions(path: Path) -> Iterator[Mention]:
    for row in records(path):
        note = Note(row["text"])
        for event in row["events"]:
            span = Span(((event["start"], event["end"]),), "finding")
            yield Mention(note, span, row["id"], "", {"negated": event["polarity"] == "NEG"})


def by_rules(mentions: list[Mention], label: str) -> list[bool]:
    return [bool(getattr(m.note.context(m.span.fragments[0]), label)) for m in mentions]


def learned(
    mentions: list[Mention], label: str, group: str = "report", without: tuple[str, ...] = ()
) -> list[bool]:
    rows = [
        frozenset(f for f in mention_features(m.note, m.span) if not f.startswith(without))
        for m in mentions
    ]
    predicted = [False] * len(rows)
    for train, test in GroupKFold(FOLDS).split(rows, groups=[getattr(m, group) for m in mentions]):
        linear = fit([rows[i] for i in train], [mentions[i].labels[label] for i in train])
        for i in test:
            predicted[i] = linear.margin(rows[i]) > 0
    return predicted


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("negex", type=Path)
    parser.add_argument("e3c", type=Path)
    paths = parser.parse_args()
    sets = {"NegEx": list(negex_mentions(paths.negex)), "E3C": list(e3c_mentions(paths.e3c))}
    print(f"{'set':6} {'label':13} {'system':28} precision recall    F1")
    for name, mentions in sets.items():
        for label in mentions[0].labels:
            truth = [mention.labels[label] for mention in mentions]
            systems = {
                "rules only": by_rules(mentions, label),
                "learned": learned(mentions, label),
                "learned, without ConText": learned(mentions, label, without=CONTEXT_FEATURES),
            }
            if mentions[0].sentence:  # the kit repeats sentences across reports
                systems["learned, folds by sentence"] = learned(mentions, label, "sentence")
            for system, predicted in systems.items():
                p, r, f1, _ = precision_recall_fscore_support(truth, predicted, average="binary")
                print(f"{name:6} {label:13} {system:28} {p:9.3f} {r:6.3f} {f1:5.3f}")
            print(f"{'':20} ({sum(truth):,} of {len(truth):,} mentions)")


if __name__ == "__main__":
    main()
