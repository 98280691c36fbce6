"""What both kinds of training set hold of a layer, and the account of all that they do not."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

from doubleread.corpus.model import Document, Span
from doubleread.corpus.splits import SPLITS, split_of
from doubleread.formats.tools.common import flatten
from doubleread.formats.written import (
    BLANK_DOCUMENTS_DROPPED,
    UNSPLIT_DOCUMENTS_DROPPED,
    Readings,
    Written,
    every_answer,
    every_link,
)


@dataclass(frozen=True)
class Example:
    document: Document
    spans: Sequence[Span]  # all, with no white space at their edges
    entities: Sequence[Span]  # for one tag on each token: of one fragment each, and none overlap


# Given the examples of each split that has any, and the concepts.
SetWriter = Callable[[Mapping[str, Sequence[Example]], Sequence[str]], dict[str, bytes]]


def write_sets(readings: Readings, write: SetWriter, entities: str, spans: str) -> Written:
    """`entities` and `spans` are what the format calls those."""
    written = Written()
    changes = written.changes
    overlapping = f"spans that overlap another, and are in {spans} but not in {entities}"
    sets: dict[str, list[Example]] = {split: [] for split in SPLITS}
    for document, reading in readings:
        if not (split := split_of(document.fields)) and document.text.strip():
            changes[UNSPLIT_DOCUMENTS_DROPPED] += 1
            written.spans_left_out["spans in documents that are in no split"] += len(reading.spans)
            continue
        visible = flatten.visible(reading, document.text, written).spans
        if not document.text.strip():
            changes[BLANK_DOCUMENTS_DROPPED] += 1
            continue
        apart = flatten.without_overlaps(visible)
        changes[overlapping] += len(visible) - len(apart)
        flatten.count_bare(visible, changes)
        sets[split].append(Example(document, visible, flatten.continuous(apart, changes)))
    concepts = {s.concept for examples in sets.values() for e in examples for s in e.spans}
    filled = {split: examples for split, examples in sets.items() if examples}
    written.files = write(filled, sorted(concepts))
    written.others_left_out = every_answer(readings) + every_link(readings)
    return written.finished()
