"""What a diagnosis is made from, and the places that its findings point to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from msgspec import Struct

from doubleread.corpus.model import Document, Fragments, Reading, Span, SpanIndex, united
from doubleread.disputes import Dispute


@dataclass(frozen=True)
class ComparedDocument:
    document: Document
    readings: Mapping[str, Reading]
    agreed: Sequence[Mapping[str, Span]]
    disputes: Mapping[str, Dispute]  # by id, in the order of the text

    def overlapping(self, dispute: Dispute) -> dict[str, tuple[Span, ...]]:
        return overlapping(dispute, self._indexes)

    @cached_property
    def _indexes(self) -> dict[str, SpanIndex]:
        return {coder: SpanIndex(reading.spans) for coder, reading in self.readings.items()}


class Example(Struct, frozen=True):
    """The words at issue, and what each coder made of that place."""

    document: Document
    start: int
    end: int
    options: Mapping[str, tuple[Span, ...]]
    dispute: str = ""
    fragments: Fragments = ()  # where the words have gaps
    overlapping: Mapping[str, tuple[Span, ...]] = {}

    @property
    def words(self) -> str:
        pieces = (self.document.text[s:e] for s, e in self.fragments or [(self.start, self.end)])
        return " ".join(" … ".join(pieces).split())


def overlapping(dispute: Dispute, marked: Mapping[str, SpanIndex]) -> dict[str, tuple[Span, ...]]:
    """For each coder who has no span in the dispute, any others of theirs that reach its words.

    Such a coder did not miss the words, but took them for part of something else.
    """
    absent = [coder for coder, spans in dispute.options.items() if not spans]
    if not absent:
        return {}
    words = united(fragment for span in dispute.spans for fragment in span.fragments)
    over = {coder: tuple(marked[coder].touching(words)) for coder in absent}
    return {coder: spans for coder, spans in over.items() if spans}


def with_gaps(spans: Sequence[Span]) -> Fragments:
    """All that the spans cover, if any of them is discontinuous."""
    fragments = [fragment for span in spans for fragment in span.fragments]
    return united(fragments) if len(fragments) > len(spans) else ()
