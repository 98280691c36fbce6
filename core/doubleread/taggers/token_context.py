"""What the encoder learner sees of a token: its vector, its neighbours', and how it is written.

A change here needs a new `pretrained.RECIPE`.
"""

from functools import lru_cache
from unicodedata import normalize

import numpy as np

from doubleread.corpus.tokens import Tokens
from doubleread.taggers.features import Vectors, separators_of, words_of

_NEIGHBOUR = 0.19  # each one's share of a token's vector
_MARKS = ("\n", "-–", ",;、", ".。", ":", "([", ")]", "/")


def in_context(vectors: Vectors, text: str, tokens: Tokens) -> Vectors:
    """Most encoders see neither capitals nor line ends, by which notes set their items apart."""
    padded = np.pad(vectors.astype(np.float32), ((1, 1), (0, 0)), mode="edge")
    blended = (1 - 2 * _NEIGHBOUR) * padded[1:-1] + _NEIGHBOUR * (padded[:-2] + padded[2:])
    cases = [
        (w.isupper(), w.istitle(), w.islower(), not w.isalpha()) for w in words_of(text, tokens)
    ]
    gaps = np.array(list(map(_gap, separators_of(text, tokens))))
    return np.hstack([blended, np.array(cases), gaps[:-1], gaps[1:]]).astype(np.float16)


@lru_cache(maxsize=1000)
def _gap(separator: str) -> tuple[bool, ...]:
    separator = normalize("NFKC", separator)  # a full-width comma is a comma
    return separator == " ", *(any(mark in separator for mark in marks) for marks in _MARKS)
