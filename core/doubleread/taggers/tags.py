"""Between spans, B/I/O tags and t-unit counts."""

import numpy as np
from numpy.typing import NDArray

from doubleread.corpus.model import Fragment
from doubleread.corpus.tokens import Tokens

OUTSIDE, BEGIN, INSIDE = 0, 1, 2
Tags = NDArray[np.int8]


def tags_of(units: int, tokens: int) -> Tags:
    """B for a covered token after an uncovered separator, I if both are covered, else O."""
    packed = np.frombuffer((units << 1).to_bytes(tokens // 4 + 1, "little"), dtype=np.uint8)
    covered = np.unpackbits(packed, bitorder="little")[: 2 * tokens].astype(np.int8)
    separator_before, token = covered[0::2], covered[1::2]
    return token * (BEGIN + separator_before)


def joined(tags: Tags, starts: NDArray[np.int64]) -> NDArray[np.bool_]:
    """Whether the separator before each token is covered. I after O opens a mention."""
    covered = np.zeros(len(tags) + 1, dtype=np.bool_)
    covered[1:-1] = (tags[1:] == INSIDE) & (tags[:-1] != OUTSIDE)
    covered[starts] = False
    return covered[:-1]


def count_errors(truth: Tags, predicted: Tags, starts: NDArray[np.int64]) -> NDArray[np.int32]:
    """True positives, false positives and false negatives in t-units, a row for each document.

    The tags are those of several documents end to end; document i has starts[i]:starts[i + 1].
    """
    true = np.stack([truth != OUTSIDE, joined(truth, starts)])
    found = np.stack([predicted != OUTSIDE, joined(predicted, starts)])
    counts = np.empty((len(starts) - 1, 3), dtype=np.int32)
    for column, units in enumerate((true & found, found & ~true, true & ~found)):
        places = np.concatenate([np.flatnonzero(units[0]), np.flatnonzero(units[1])])
        documents = np.searchsorted(starts, places, side="right") - 1
        counts[:, column] = np.bincount(documents, minlength=len(counts))
    return counts


def fragments_of(tags: Tags, tokens: Tokens) -> list[Fragment]:
    """The mentions that one document's tags describe."""
    continues = joined(tags, np.array([0]))
    fragments: list[Fragment] = []
    for i in np.flatnonzero(tags):
        start = fragments.pop()[0] if continues[i] else tokens.starts[i]
        fragments.append((start, tokens.ends[i]))
    return fragments
