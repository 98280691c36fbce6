"""Counts what two coders' mentions have in common, in many documents at once."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import chain, islice
from operator import and_

import numpy as np

from doubleread.agreement.counts import COLUMNS, PairCounts
from doubleread.agreement.stretches import (
    Integers,
    Stretches,
    covered,
    overlap_matches,
    stretches_of,
)
from doubleread.corpus.folds import patient_of
from doubleread.corpus.model import Document, NumberedMention, Reading
from doubleread.corpus.tokens import token_edges

_CONCEPTS = 2**31  # more than any concept's number
_AT_ONCE = 500  # documents, which bounds the memory
Mentions = Set[NumberedMention]
Marked = tuple[str, Mentions, Mentions]  # a text, and each coder's mentions in it


@dataclass(frozen=True, eq=False)
class Counted:
    tokens: Integers  # in each document
    characters: Integers
    # A row of `counts.COLUMNS` for each document and concept that either coder used, in order.
    document: Integers  # by its position
    concept: Integers
    rows: Integers


def count_pair(
    coders: tuple[str, str],
    documents: Iterable[Document],
    a: Mapping[str, Reading],
    b: Mapping[str, Reading],
    concepts: Sequence[str],
) -> PairCounts:
    """Of readings that are not stored, by their documents' ids. `concepts` must hold theirs."""
    numbers = {name: i for i, name in enumerate(concepts)}
    shared = sorted((doc for doc in documents if doc.id in a and doc.id in b), key=lambda d: d.id)

    def mentions(reading: Reading) -> Mentions:
        return {NumberedMention(numbers[span.concept], span.fragments) for span in reading.spans}

    counted = count_documents(
        (doc.text, mentions(a[doc.id]), mentions(b[doc.id])) for doc in shared
    )
    return PairCounts(
        coders=coders,
        concepts=tuple(concepts),
        patients=[patient_of(document.fields) for document in shared],
        single_coded=(len(a) - len(shared), len(b) - len(shared)),
        **vars(counted),
    )


def count_documents(documents: Iterable[Marked]) -> Counted:
    sizes, tables = [np.zeros((2, 0), np.int64)], [np.zeros((0, 2 + len(COLUMNS)), np.int64)]
    left, done = iter(documents), 0
    while batch := list(islice(left, _AT_ONCE)):
        texts, a, b = zip(*batch, strict=True)
        tokens, document, concept, rows = _count_batch(texts, a, b)
        sizes.append(np.array([tokens, list(map(len, texts))]))
        tables.append(np.column_stack([done + document, concept, rows]))
        done += len(batch)
    (tokens, characters), table = np.hstack(sizes), np.vstack(tables)
    return Counted(tokens, characters, table[:, 0], table[:, 1], table[:, 2:])


def _count_batch(
    texts: Sequence[str], a: Sequence[Mentions], b: Sequence[Mentions]
) -> tuple[Integers, Integers, Integers, Integers]:
    sides = a, b, list(map(and_, a, b))
    mentions = [list(chain.from_iterable(side)) for side in sides]
    # One number for each mention's document and concept.
    keys = [
        np.repeat(np.arange(len(side)) * _CONCEPTS, np.fromiter(map(len, side), np.int64))
        + np.array([mention.concept for mention in listed], np.int64)
        for side, listed in zip(sides, mentions, strict=True)
    ]
    used, rows = np.unique(np.hstack(keys), return_inverse=True)
    rows_a, rows_b, rows_exact = np.split(rows, np.cumsum([len(keys[0]), len(keys[1])]))
    document, concept = np.divmod(used, _CONCEPTS)
    characters = [
        stretches_of([mention.fragments for mention in listed], rows)
        for listed, rows in zip(mentions, (rows_a, rows_b), strict=False)
    ]

    # A line break parts the texts, so that no token runs from one into the next.
    starts, ends = token_edges("\n".join(texts))
    text_starts = np.cumsum([0, *(len(text) + 1 for text in texts)])
    origins = text_starts[document]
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
    lengths = np.diff(np.searchsorted(starts, text_starts))
    return lengths, document, concept, np.stack(columns, axis=1)


def _table(size: int, a: Stretches, b: Stretches) -> tuple[Integers, Integers, Integers]:
    """The units that both marked, that only the first did, and that only the second did."""
    by_a, by_b, by_either = covered(size, a), covered(size, b), covered(size, a, b)
    return by_a + by_b - by_either, by_either - by_b, by_either - by_a


def _tokenless(tokens: Stretches, rows: Integers, size: int) -> Integers:
    lengths = np.bincount(tokens.mention, tokens.end - tokens.start, len(rows))
    return np.bincount(rows[lengths == 0], minlength=size)
