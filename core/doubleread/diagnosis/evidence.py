"""What a diagnosis is made from, and the places that its findings point to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from doubleread.corpus.model import Document, Fragments, Reading, Span, united
from doubleread.disputes import Dispute


@dataclass(frozen=True)
class ComparedDocument:
    document: Document
    readings: Mapping[str, Reading]
    agreed: Sequence[Mapping[str, Span]]
    disputes: Mapping[str, Dispute]  # by id, in the order of the text


@dataclass(frozen=True, slots=True)
class Example:
    """The words at issue, and what each coder made of that place."""

    document: Document
    start: int
    end: int
    options: Mapping[str, tuple[Span, ...]]
    dispute: str = ""
    fragments: Fragments = ()  # where the words have gaps

    @property
    def words(self) -> str:
        pieces = (self.document.text[s:e] for s, e in self.fragments or [(self.start, self.end)])
        return " ".join(" … ".join(pieces).split())


def with_gaps(spans: Sequence[Span]) -> Fragments:
    """All that the spans cover, if any of them is discontinuous."""
    fragments = [fragment for span in spans for fragment in span.fragments]
    return united(fragments) if len(fragments) > len(spans) else ()
