"""The linear-chain CRF as python-crfsuite trains it, one model at a time."""

import tempfile
from itertools import pairwise
from pathlib import Path

import numpy as np
import pycrfsuite

from doubleread.taggers.batch import Batch, Labelling
from doubleread.taggers.features import Features
from doubleread.taggers.tags import Tags

_Sequences = dict[int, pycrfsuite.ItemSequence]


def train_and_tag(batch: Batch) -> list[list[Tags]]:
    used = [batch.test, *(labelling.documents for chain in batch.chains for labelling in chain)]
    sequences = item_sequences(batch.features, np.unique(np.concatenate(used)).tolist())
    return [[fit_one(batch, sequences, labelling) for labelling in chain] for chain in batch.chains]


def item_sequences(features: Features, documents: list[int]) -> _Sequences:
    """Features go by number, so the model file holds no word of the text."""
    names = [b"%d" % member for member in features.members.tolist()]
    bundles = [names[start:end] for start, end in pairwise(features.bundle_starts.tolist())]
    sequences = {}
    for document in documents:
        start, end = features.starts[document : document + 2]
        sequences[document] = pycrfsuite.ItemSequence(
            [
                [name for bundle in token for name in bundles[bundle]]
                for token in features.bundles[start:end].tolist()
            ]
        )
    return sequences


def trainer_for(sequences: _Sequences, labelling: Labelling, l2: float) -> pycrfsuite.Trainer:
    trainer = pycrfsuite.Trainer(algorithm="lbfgs", verbose=False)
    trainer.set_params(
        {"c1": 0, "c2": l2, "feature.possible_states": True, "feature.possible_transitions": True}
    )
    tags = labelling.tags.astype(str).tolist()
    start = 0
    for document in labelling.documents.tolist():
        end = start + len(sequences[document])
        if end > start:
            trainer.append(sequences[document], tags[start:end])
        start = end
    return trainer


def fit_one(batch: Batch, sequences: _Sequences, labelling: Labelling) -> Tags:
    if not labelling.tags.any():
        return np.zeros(batch.features.starts_of(batch.test)[-1], dtype=np.int8)
    with tempfile.TemporaryDirectory(prefix="doubleread-") as folder:
        path = Path(folder, "model")
        trainer_for(sequences, labelling, batch.l2).train(str(path))
        model = path.read_bytes()
    tagger = pycrfsuite.Tagger()
    tagger.open_inmemory(model)
    tested = (sequences[document] for document in batch.test.tolist())
    return np.array(
        [int(tag) for items in tested if len(items) for tag in tagger.tag(items)], np.int8
    )
