"""Between spans, B/I/O tags and t-unit counts."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from doubleread.corpus.model import Fragment, Span
from doubleread.corpus.tokens import Tokens

OUTSIDE, BEGIN, INSIDE = 0, 1, 2
Tags = NDArray[np.int8]


def tags_of(units: int, tokens: int) -> Tags:
    """B for a covered token after an uncovered separator, I if both are covered, else O."""
    packed = np.frombuffer((units << 1).to_bytes(tokens // 4 + 1, "little"), dtype=np.uint8)
    covered = np.unpackbits(packed, bitorder="little")[: 2 * tokens].astype(np.int8)
    separator_before, token = covered[0::2], covered[1::2]
    return token * (BEGIN + separator_before)


def tags_by_concept(spans: Iterable[Span], tokens: Tokens) -> dict[str, Tags]:
    """Of one document, for each concept that it holds."""
    fragments: dict[str, list[Fragment]] = defaultdict(list)
    for span in spans:
        fragments[span.concept] += span.fragments
    return {name: tags_of(tokens.covered(own), len(tokens)) for name, own in fragments.items()}


def tags_from(
    spans: Sequence[Iterable[Span]], tokens: Sequence[Tokens], concepts: Sequence[str]
) -> Tags:
    """[concept, token], of several documents end to end. Any other concept is passed over."""
    starts = np.cumsum([0, *map(len, tokens)])
    tags = np.zeros((len(concepts), starts[-1]), np.int8)
    rows = {concept: row for row, concept in enumerate(concepts)}
    for own, words, (start, end) in zip(spans, tokens, pairwise(starts), strict=True):
        for concept, marked in tags_by_concept(own, words).items():
            if concept in rows:
                tags[rows[concept], start:end] = marked
    return tags


def _continues(tags: Tags, places: NDArray[np.intp]) -> NDArray[np.bool_]:
    """Whether the separator before each of these tokens is covered. I after O opens a mention."""
    covered: NDArray[np.bool_] = (tags[places] == INSIDE) & (tags[places - 1] != OUTSIDE)
    return covered & (places > 0)


def count_errors(truth: Tags, predicted: Tags, starts: NDArray[np.int64]) -> NDArray[np.int32]:
    """True positives, false positives and false negatives in t-units, a row for each document.

    The tags are those of several documents end to end; document i has starts[i]:starts[i + 1].
    """
    places = np.flatnonzero((truth | predicted) != OUTSIDE)  # most tokens are O in both
    documents = np.searchsorted(starts, places, side="right") - 1
    has_separator = places > starts[documents]
    true, marked = (
        np.stack([tags[places] != OUTSIDE, _continues(tags, places) & has_separator])
        for tags in (truth, predicted)
    )
    counts = np.empty((len(starts) - 1, 3), dtype=np.int32)
    for column, units in enumerate((true & marked, marked & ~true, true & ~marked)):
        counts[:, column] = np.bincount(documents, units.sum(axis=0), minlength=len(counts))
    return counts


def fragments_of(tags: Tags, tokens: Tokens) -> list[Fragment]:
    """The mentions that one document's tags describe."""
    places = np.flatnonzero(tags)
    fragments: list[Fragment] = []
    for i, continues in zip(places, _continues(tags, places), strict=True):
        start = fragments.pop()[0] if continues else tokens.starts[i]
        fragments.append((start, tokens.ends[i]))
    return fragments


def spans_of(by_concept: Iterable[tuple[str, Tags]], tokens: Tokens) -> list[Span]:
    """Those that one document's tags describe, in order."""
    return sorted(
        Span((fragment,), concept)
        for concept, tags in by_concept
        for fragment in fragments_of(tags, tokens)
    )
