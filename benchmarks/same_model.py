"""Check that the fast CRF is CRFsuite's model, at every λ of one repeat and in both batches.

    python -m benchmarks.same_model FIRST.jsonl SECOND.jsonl [--l2 0.1] [--features paper]

Exits with status 1 if an objective differs by more than 0.1%, or a micro F1 by more than 0.005.
"""

import argparse
import sys
import tempfile
from pathlib import Path

import numpy as np
import pycrfsuite

from benchmarks.two_coders import LAMBDAS, read_coders
from doubleread.taggers import crfsuite
from doubleread.taggers.batch import Labelling
from doubleread.taggers.crf import CrfSolver
from doubleread.taggers.layout import Layout
from doubleread.taggers.schedule import fit_models, tag_with
from doubleread.taggers.tags import Tags


class Reference:
    """CRFsuite's fits, each made once."""

    def __init__(self, sequences: dict[int, pycrfsuite.ItemSequence], l2: float) -> None:
        self._sequences, self._l2 = sequences, l2
        self._fits: dict[bytes, tuple[float, bytes]] = {}

    def objective(self, labelling: Labelling) -> float:
        return self._fit(labelling)[0]

    def tags(self, labelling: Labelling, documents: list[int]) -> Tags:
        tagger = pycrfsuite.Tagger()
        tagger.open_inmemory(self._fit(labelling)[1])
        return np.array(
            [int(tag) for i in documents for tag in tagger.tag(self._sequences[i])], np.int8
        )

    def _fit(self, labelling: Labelling) -> tuple[float, bytes]:
        key = labelling.tags.tobytes()
        if key not in self._fits:
            trainer = crfsuite.trainer_for(self._sequences, labelling, self._l2)
            with tempfile.TemporaryDirectory() as folder:
                path = Path(folder, "model")
                trainer.train(str(path))
                last = trainer.logparser.last_iteration  # none where there is only one tag
                self._fits[key] = last["loss"] if last else 0.0, path.read_bytes()
        return self._fits[key]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("coders", type=Path, nargs=2)
    parser.add_argument("--l2", type=float, default=0.1)
    parser.add_argument("--features", choices=["paper", "context"], default="paper")
    arguments = parser.parse_args()
    corpus = read_coders(arguments.coders, arguments.features)
    everything = list(range(corpus.training + sum(corpus.own)))
    reference = Reference(crfsuite.item_sequences(corpus.features, everything), arguments.l2)

    worst_objective = worst_f1 = 0.0
    print(f"features {arguments.features}, l2 {arguments.l2}")
    print("α\tλ\tour F1\tCRFsuite's\tlargest difference in objective")
    for alpha, name in enumerate(corpus.names):
        batch = corpus.batch(alpha, arguments.l2)
        layout = Layout(batch)
        models = list(fit_models(batch, layout, CrfSolver(layout, batch.l2)))
        ours = tag_with(batch, layout, iter(models))
        for position, share in enumerate(LAMBDAS):
            labellings = [chain[position] for chain in batch.chains]
            difference = max(
                abs(model.outcome.objective / reference.objective(labellings[model.chain]) - 1)
                for model in models
                if model.position == position and len(model.tags) > 1
            )
            our_f1 = corpus.micro_f1(alpha, batch, [chain[position] for chain in ours])
            their_tags = [
                reference.tags(labelling, batch.test.tolist()) for labelling in labellings
            ]
            their_f1 = corpus.micro_f1(alpha, batch, their_tags)
            print(f"{name}\t{share}\t{our_f1:.4f}\t{their_f1:.4f}\t{difference:.4%}", flush=True)
            worst_objective = max(worst_objective, difference)
            worst_f1 = max(worst_f1, abs(our_f1 - their_f1))
    print(f"largest differences: objective {worst_objective:.4%}, micro F1 {worst_f1:.4f}")
    return int(worst_objective > 0.001 or worst_f1 > 0.005)


if __name__ == "__main__":
    sys.exit(main())
