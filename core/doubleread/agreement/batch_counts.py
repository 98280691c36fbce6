"""Counts what two coders' mentions have in common, in many documents at once."""

from collections.abc import Sequence, Set
from dataclasses import dataclass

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
    used = sorted({(i, c) for side in (a, b) for i, own in enumerate(side) for _, c in own})
    row_of = {name: row for row, name in enumerate(used)}
    rows_a, rows_b, rows_exact = (
        [row_of[i, concept] for i, own in enumerate(side) for _, concept in own]
        for side in (a, b, [x & y for x, y in zip(a, b, strict=True)])
    )
    characters = [
        stretches_of([fragments for own in side for fragments, _ in own], rows)
        for side, rows in ((a, rows_a), (b, rows_b))
    ]

    # A line break parts the texts, so that no token runs from one into the next.
    starts, ends = token_edges("\n".join(texts))
    text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    origins = text_starts[[document for document, _ in used]]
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
        *(_tally(rows, size) for rows in (rows_a, rows_b, rows_exact)),
        overlap_matches(size, *characters),
        _tokenless(tokens[0], rows_a, size) + _tokenless(tokens[1], rows_b, size),
    ]
    return Counted(np.diff(np.searchsorted(starts, text_starts)), used, np.stack(columns, axis=1))


def _table(size: int, a: Stretches, b: Stretches) -> tuple[Integers, Integers, Integers]:
    """The units that both marked, that only the first did, and that only the second did."""
    by_a, by_b, by_either = covered(size, a), covered(size, b), covered(size, a, b)
    return by_a + by_b - by_either, by_either - by_b, by_either - by_a


def _tally(rows: Sequence[int] | Integers, size: int) -> Integers:
    return np.bincount(np.asarray(rows, np.int64), minlength=size)


def _tokenless(tokens: Stretches, rows: Sequence[int], size: int) -> Integers:
    lengths = np.bincount(tokens.mention, tokens.end - tokens.start, len(rows))
    return _tally(np.array(rows, np.int64)[lengths == 0], size)
