"""Counts what two coders' mentions have in common, in many documents at once."""

from collections.abc import Sequence, Set
from dataclasses import dataclass
from itertools import chain
from operator import itemgetter

import numpy as np

from doubleread.agreement.stretches import (
    Integers,
    Stretches,
    covered,
    overlap_matches,
    stretches_of,
)
from doubleread.corpus.model import Mention
from doubleread.corpus.tokens import token_edges


@dataclass(frozen=True, eq=False)
class Counted:
    tokens: Integers  # in each document
    # Each document, by its position, with each concept that either coder used there; in order.
    used: list[tuple[int, str]]
    rows: Integers  # one of `counts.COLUMNS` for each of those


def count_documents(
    texts: Sequence[str], a: Sequence[Set[Mention]], b: Sequence[Set[Mention]]
) -> Counted:
    """Given the two coders' mentions in each text."""
    sides = a, b, [x & y for x, y in zip(a, b, strict=True)]
    mentions = [list(chain.from_iterable(side)) for side in sides]
    names = [list(map(itemgetter(1), listed)) for listed in mentions]
    concepts = sorted({*names[0], *names[1]})
    positions, width = {concept: i for i, concept in enumerate(concepts)}, max(1, len(concepts))
    # One number for each mention's document and concept.
    keys = [
        np.repeat(np.arange(len(side)) * width, np.fromiter(map(len, side), np.int64))
        + np.fromiter(map(positions.__getitem__, named), np.int64)
        for side, named in zip(sides, names, strict=True)
    ]
    used_keys = np.union1d(keys[0], keys[1])
    used = [(key // width, concepts[key % width]) for key in used_keys.tolist()]
    rows_a, rows_b, rows_exact = (np.searchsorted(used_keys, own) for own in keys)
    characters = [
        stretches_of(list(map(itemgetter(0), listed)), rows)
        for listed, rows in zip(mentions, (rows_a, rows_b), strict=False)
    ]

    # A line break parts the texts, so that no token runs from one into the next.
    starts, ends = token_edges("\n".join(texts))
    text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    origins = text_starts[used_keys // width]
    tokens = [
        side.at(
            np.searchsorted(ends, origins[side.group] + side.start, "right"),
            np.searchsorted(starts, origins[side.group] + side.end, "left"),
        )
        for side in characters
    ]
    t_units = [side.at(2 * side.start, 2 * side.end - 1) for side in tokens]

    size = len(used)
    columns = [
        *_table(size, *t_units),
        *_table(size, *tokens),
        *_table(size, *characters),
        *(np.bincount(rows, minlength=size) for rows in (rows_a, rows_b, rows_exact)),
        overlap_matches(size, *characters),
        _tokenless(tokens[0], rows_a, size) + _tokenless(tokens[1], rows_b, size),
    ]
    return Counted(np.diff(np.searchsorted(starts, text_starts)), used, np.stack(columns, axis=1))


def _table(size: int, a: Stretches, b: Stretches) -> tuple[Integers, Integers, Integers]:
    """The units that both marked, that only the first did, and that only the second did."""
    by_a, by_b, by_either = covered(size, a), covered(size, b), covered(size, a, b)
    return by_a + by_b - by_either, by_either - by_b, by_either - by_a


def _tokenless(tokens: Stretches, rows: Integers, size: int) -> Integers:
    lengths = np.bincount(tokens.mention, tokens.end - tokens.start, len(rows))
    return np.bincount(rows[lengths == 0], minlength=size)
