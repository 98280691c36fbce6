"""How likely each span is, by CRFs that were trained without the text's fold."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from math import log1p

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from doubleread.suggest.texts import FOLDS, Mark, Progress, Text
from doubleread.suggest.usage import Marked, Usage
from doubleread.taggers.batch import Batch, Labelling
from doubleread.taggers.crf import CrfSolver
from doubleread.taggers.features import NO_STEMMING, extract_features
from doubleread.taggers.lanes import kernel
from doubleread.taggers.layout import BASIS, Layout
from doubleread.taggers.schedule import Model, fit_models
from doubleread.taggers.tags import BEGIN, INSIDE, tags_of
from doubleread.values import replace

# A loose fit ranks spans as well as a tight one, in half the time.
L2, TOLERANCE = 0.5, 0.5
_NEVER = -30.0  # the score of a tag that a model has not seen
# For each token: that a span begins there, that one covers it, and that the span goes on if it
# began there, or if it began before.
_BEGINS, _COVERED, _ON_FROM_BEGIN, _ON_FROM_INSIDE = range(4)
Floats = NDArray[np.float64]


@dataclass(frozen=True, eq=False)
class Beliefs:
    """The probabilities for one text."""

    concepts: dict[str, int]  # those that have taggers. Any other is held to be unlikely
    table: Floats  # [concept, one of the four above, token]

    def covered(self) -> Floats:
        """By concept and token."""
        return self.table[:, _COVERED]

    def beginnings(self) -> Floats:
        """How many spans are expected to begin at each token."""
        expected: Floats = self.table[:, _BEGINS].sum(axis=0)
        return expected

    def cover(self, mark: Mark) -> tuple[list[float], float]:
        """Each of its tokens' probability of its concept, and their mean of any other."""
        part = self.table[:, _COVERED, mark[0] : mark[1]]
        row = self.concepts.get(mark[2])
        own = [0.0] * part.shape[1] if row is None else part[row].tolist()
        return own, min(1.0, max(0.0, (float(part.sum()) - sum(own)) / len(own)))

    def exactly(self, mark: Mark) -> float:
        first, stop, concept = mark
        if concept not in self.concepts:
            return 0.0
        rows = self.table[self.concepts[concept]]
        on = [rows[_ON_FROM_BEGIN, first], *rows[_ON_FROM_INSIDE, first + 1 : stop].tolist()]
        chance = rows[_BEGINS, first] * (1 - on.pop())
        for step in on:
            chance *= step
        return float(chance)

    def likely(self, least: float) -> Iterator[Mark]:
        """Every span with at least this probability."""
        for concept, k in self.concepts.items():
            rows = self.table[k]
            for first in np.flatnonzero(rows[_BEGINS] >= least).tolist():
                stop, reached, on = first + 1, rows[_BEGINS, first], rows[_ON_FROM_BEGIN, first]
                while reached >= least:
                    if reached * (1 - on) >= least:
                        yield first, stop, concept
                    reached *= on  # which is 0 at the text's end
                    on = rows[_ON_FROM_INSIDE, min(stop, rows.shape[1] - 1)]
                    stop += 1


class Taggers:
    """One CRF for each concept and fold."""

    def __init__(
        self, readings: Sequence[Marked], concepts: Iterable[str], usage: Usage, progress: Progress
    ) -> None:
        self._texts, self._usage = [reading.text for reading in readings], usage
        self._concepts = {concept: k for k, concept in enumerate(sorted(concepts))}
        chains = []
        folds = np.array([text.fold for text in self._texts])
        for concept in self._concepts:
            tags = [_tags(reading, concept) for reading in readings]
            for fold in range(FOLDS):
                others = np.flatnonzero(folds != fold)
                joined = np.concatenate([np.zeros(0, np.int8), *(tags[i] for i in others)])
                # A chain each: starting from another fold's weights would let this fold in.
                chains.append([Labelling(others, joined)])
        self._chains = chains[:FOLDS]  # which are enough to lay out the weights again
        batch = replace(self._batch([]), chains=chains)
        layout = Layout(batch)
        self._models: dict[int, Model] = {}
        solver = CrfSolver(layout, L2, TOLERANCE)
        for model in fit_models(batch, layout, solver):
            solver.forget((model.chain, model.tags))
            self._models[model.chain] = model
            progress("Learning from the marked spans", len(self._models) / len(chains))

    def beliefs(self, texts: Sequence[Text]) -> Iterator[Beliefs]:
        """Texts that stand together with others of their fold are worked out together."""
        test = Layout(self._batch(texts)).test
        shape = (len(test.bundle_starts) - 1, len(self._models[0].weights) // 2)
        members = csr_array((test.values, test.rows // 2, test.bundle_starts), shape)
        ahead, first = np.zeros((test.longest, 3)), 0
        for fold, together in groupby(texts, lambda text: text.fold):
            last = first + len(list(together))
            bundles = test.bundles[test.starts[first] : test.starts[last]]
            starts, first = test.starts[first : last + 1] - test.starts[first], last
            table = np.zeros((len(self._concepts), 4, len(bundles)))
            for k, rows in enumerate(table):
                model = self._models[k * FOLDS + fold]
                known, tags = len(model.tags), list(model.tags)
                scores, steps = np.full((shape[0], 3), _NEVER), np.zeros((3, 3))
                scores[:, tags] = (members @ model.weights.reshape(-1, 2) @ BASIS.T)[:, :known]
                steps[np.ix_(tags, tags)] = model.weights[:9].reshape(3, 3)[:known, :known]
                _smooth(starts, bundles, scores, np.exp(steps), ahead, rows)
            for start, stop in pairwise(starts):
                yield Beliefs(self._concepts, table[:, :, start:stop])

    def _batch(self, test: Sequence[Text]) -> Batch:
        """With the training texts first, the weights lie in the same rows whatever the test."""
        texts = [*self._texts, *test]
        plain, tokens = [text.text for text in texts], [text.tokens for text in texts]
        # So that no language is assumed, a word's prominence stands in for its part of speech.
        weights = list(map(self._prominence, texts))
        features = extract_features(plain, tokens, "context", NO_STEMMING, weights)
        positions = np.arange(len(self._texts), len(texts))
        return Batch(features, self._chains, positions, L2, on_limit=lambda: None)

    def _prominence(self, text: Text) -> list[str]:
        """How often each word is repeated, whether the text opens with it, and how common it is."""
        opening = set(text.words[:20])
        kinds = {
            word: str((min(count, 4), word in opening, int(log1p(self._usage.spread(text, word)))))
            for word, count in Counter(text.words).items()
        }
        return [kinds[word] for word in text.words]


def _tags(reading: Marked, concept: str) -> NDArray[np.int8]:
    """A span's gaps are filled, so that it is learned as one."""
    extents = [(span.start, span.end) for span in reading.spans if span.concept == concept]
    return tags_of(reading.text.tokens.covered(extents), len(reading.text.words))


@kernel
def _smooth(
    starts: NDArray[np.int64],
    bundles: NDArray[np.uint32],
    scores: Floats,
    steps: Floats,
    ahead: Floats,
    table: Floats,
) -> None:
    """Forward-backward. ahead[t, tag] is the weight of token t and all after it, given its tag."""
    for text in range(len(starts) - 1):
        start, length = starts[text], starts[text + 1] - starts[text]
        for t in range(length - 1, -1, -1):
            for tag in range(3):
                ahead[t, tag] = 0.0
                for bundle in bundles[start + t]:
                    ahead[t, tag] += scores[bundle, tag]
            best, total = max(ahead[t, 0], ahead[t, 1], ahead[t, 2]), 0.0
            for tag in range(3):
                rest = 1.0
                if t + 1 < length:
                    rest = 0.0
                    for after in range(3):
                        rest += steps[tag, after] * ahead[t + 1, after]
                    if tag:
                        on = steps[tag, INSIDE] * ahead[t + 1, INSIDE] / rest
                        table[_ON_FROM_BEGIN + tag - BEGIN, start + t] = on
                ahead[t, tag] = np.exp(ahead[t, tag] - best) * rest
                total += ahead[t, tag]
            for tag in range(3):
                ahead[t, tag] /= total
        for t in range(length):
            if t:  # the row before holds its token's probabilities by now
                outside = begin = inside = 0.0
                for tag in range(3):
                    a, b = steps[tag, 0] * ahead[t, 0], steps[tag, BEGIN] * ahead[t, BEGIN]
                    c = steps[tag, INSIDE] * ahead[t, INSIDE]
                    share = ahead[t - 1, tag] / (a + b + c)
                    outside, begin = outside + share * a, begin + share * b
                    inside += share * c
                ahead[t, 0], ahead[t, BEGIN], ahead[t, INSIDE] = outside, begin, inside
            table[_BEGINS, start + t] = ahead[t, BEGIN]
            table[_COVERED, start + t] = ahead[t, BEGIN] + ahead[t, INSIDE]
