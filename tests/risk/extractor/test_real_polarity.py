"""The polarity classifier on labels that people made, cross-validated by report."""

import pytest
from sklearn.metrics import f1_score

from benchmarks.polarity import e3c_mentions, learned, negex_mentions


@pytest.mark.parametrize(
    ("read", "file", "targets"),
    [
        (negex_mentions, "negex-kit/mentions.jsonl", {"negated": 0.96, "historical": 0.68}),
        (e3c_mentions, "e3c-en/documents.jsonl", {"negated": 0.78}),
    ],
)
def test_the_classifier_reaches_its_targets(shared, read, file, targets):
    mentions = list(read(shared / "risk" / "data" / file))
    for label, target in targets.items():
        truth = [mention.labels[label] for mention in mentions]
        assert f1_score(truth, learned(mentions, label)) >= target
