"""Whether the encoder would improve the suggested sides and the likely errors.

python -m benchmarks.encoder_suggestions A.jsonl B.jsonl --truth GOLD.jsonl

Both rest on the probabilities of CRFs that were trained without a document's fold. Each is measured
as it is, and then with those probabilities averaged with the encoder's from the same folds.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
from scipy.sparse import csc_array

from benchmarks import suggestions, suspects
from benchmarks.corpora import project_of, read_records
from benchmarks.encoder import features_of, tags_in
from benchmarks.truth import spans_by_document
from doubleread.suggest import evidence
from doubleread.suggest.span_probabilities import Taggers
from doubleread.suggest.texts import FOLDS
from doubleread.taggers import ridge
from doubleread.taggers.learners import LEARNERS
from doubleread.taggers.pretrained import DEFAULT_ENCODER
from doubleread.taggers.tags import BEGIN
from doubleread.values import replace


def with_encoder(texts, project):
    """A class to take the place of `Taggers`."""
    features, number = (
        features_of(texts, DEFAULT_ENCODER, project),
        {t: i for i, t in enumerate(texts)},
    )
    vectors, regressions = features.vectors, {}

    def places_of(some):
        return features.tokens_of(np.array([number[text.text] for text in some]))

    class Blended(Taggers):
        def __init__(self, readings, concepts, *rest):
            super().__init__(readings, concepts, *rest)
            self.fitted = []
            for fold in range(FOLDS):
                others = [reading for reading in readings if reading.text.fold != fold]
                places = places_of(reading.text for reading in others)
                if (key := places.tobytes()) not in regressions:
                    regressions[key] = ridge.factorise(vectors, places, LEARNERS["encoder"].l2)
                records = [
                    {"text": r.text.text, "label": [(s.start, s.end, s.concept) for s in r.spans]}
                    for r in others
                ]
                tags = tags_in(records, sorted(concepts))
                targets = csc_array(np.vstack([tags > 0, tags == BEGIN]), dtype=np.float32)
                coefficients = regressions[key].coefficients(vectors, places, targets)
                self.fitted.append((regressions[key].kernel, coefficients))

        def beliefs(self, texts):
            for text, believed in zip(texts, super().beliefs(texts), strict=True):
                kernel, coefficients = self.fitted[text.fold]
                scores = (kernel.similarities(vectors[places_of([text])]) @ coefficients).T
                # Least squares leave small scores where the probability is all but 0.
                covered, begins = np.vsplit((1.4 * (scores - 0.05)).clip(0.001, 0.99), 2)
                begins = np.minimum(begins, covered)
                on = np.zeros_like(covered)
                on[:, :-1] = np.minimum(0.99, (covered - begins)[:, 1:] / covered[:, :-1])
                table = np.stack([begins, covered, on, on], axis=1)
                own = believed.table.copy()
                # Whether a span goes on is averaged by how likely each model thinks it to be there.
                share = np.full(table.shape, 0.5)
                share[:, 2] = begins / (begins + own[:, 0])
                share[:, 3] = (covered - begins) / (covered - begins + own[:, 1] - own[:, 0] + 1e-9)
                share = share.clip(0, 1)
                yield replace(believed, table=share * table + (1 - share) * own)

    return Blended


def measure(coders, gold):
    for name, records in coders.items():
        layer = suspects.Layer(name, records, gold)
        right, flags, *_ = layer.judge(suspects.by_doubleread(layer))
        print(f"  Likely errors of {name}: {right} of the top {flags} are real", flush=True)
    layers, truth = list(map(spans_by_document, coders.values())), spans_by_document(gold)
    with tempfile.TemporaryDirectory() as folder:
        project = project_of(coders, Path(folder, "benchmark.doubleread"))
        project.review.choose_coders(list(coders))
        disputes = list(project.disputes().itertuples())
        answered = suggestions.answers(disputes, layers, truth)
        suggested, _ = suggestions.suggest_after(project.path, disputes, answered)
    right = np.mean(suggestions.hits(suggested, suggestions.taken_sides(layers, truth)))
    print(f"  Suggested sides, cross-validated: {right:.1%} are the adjudicators'", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("coders", type=Path, nargs=2)
    parser.add_argument("--truth", type=Path, required=True)
    parser.add_argument("--vectors", type=Path, help="a project beside which to keep them")
    given = parser.parse_args()
    coders, (gold,) = read_records(given.coders), read_records([given.truth]).values()
    ridge.MOST_LANDMARKS = ridge.FEWEST_LANDMARKS  # the quickest that it could be
    blended = with_encoder(sorted({record["text"] for record in gold}), given.vectors)
    for title, evidence.Taggers in (("With the encoder", blended), ("As it is", Taggers)):
        print(title)
        measure(coders, gold)


if __name__ == "__main__":
    main()
