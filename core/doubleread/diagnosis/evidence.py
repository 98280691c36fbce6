"""What a diagnosis is made from, and the places that its findings point to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from doubleread.corpus.model import Document, Reading, Span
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

    @property
    def words(self) -> str:
        return " ".join(self.document.text[self.start : self.end].split())
