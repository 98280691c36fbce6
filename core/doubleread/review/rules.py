"""Merge rules. Each gives a dispute's resulting spans, or None to leave it open."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import reduce

from doubleread.corpus.model import Document, Span, shared_length, united
from doubleread.disputes import Dispute
from doubleread.errors import DoublereadError
from doubleread.review.choices import as_result

RULES = {
    "majority": "Take the version that more than half of the coders hold. A tie stays open.",
    "prefer": "Take one coder’s version, wherever that coder read the document.",
    "union": "Keep all, joining overlapping spans of a concept. Conflicts of concept stay open.",
    "intersection": "Keep only the words that all coders marked with the same concept.",
}
# Where one coder's spans overlap each other, their intersections with another's multiply.
MOST_INTERSECTED = 50  # of one coder's spans in a dispute
Spans = tuple[Span, ...]


@dataclass(frozen=True)
class Rule:
    name: str
    coder: str | None = None

    def __post_init__(self) -> None:
        if self.name not in RULES:
            raise DoublereadError(f"There is no rule “{self.name}”. Choose: {', '.join(RULES)}.")
        if (self.name == "prefer") != (self.coder is not None):
            raise DoublereadError("Name a coder for the rule “prefer”, and for no other.")

    def __str__(self) -> str:
        return f"prefer {self.coder}" if self.coder else self.name

    def apply(self, dispute: Dispute) -> Spans | None:
        options = {coder: as_result(spans) for coder, spans in dispute.options.items()}
        if self.coder is not None:
            return options.get(self.coder)
        if self.name == "majority":
            ((winner, votes),) = Counter(options.values()).most_common(1)
            return winner if 2 * votes > len(options) else None
        if self.name == "union":
            return _union(dispute)
        if max(map(len, options.values())) > MOST_INTERSECTED:
            return None
        return as_result(reduce(lambda a, b: tuple(set(_common(a, b))), options.values()))


@dataclass(frozen=True)
class Proposal:
    """What a rule would do to one dispute."""

    document: Document
    id: str
    dispute: Dispute
    spans: tuple[Span, ...] | None  # None leaves it open


def _union(dispute: Dispute) -> Spans | None:
    """The spans of one concept in a dispute hang together by overlapping, so they make one."""
    if len(dispute.concepts) > 1:
        return None
    spans = dispute.spans
    attributes = sorted({pair for span in spans for pair in span.attributes})
    for span in spans:
        # "side: left" from one coder and "side: right" from another are not both true.
        if any(name in dict(span.attributes) for name, _ in set(attributes) - set(span.attributes)):
            return None
    fragments = united(fragment for span in spans for fragment in span.fragments)
    return (Span(fragments, spans[0].concept, tuple(attributes)),)


def _common(these: Spans, those: Spans) -> Iterator[Span]:
    """Both have words, not spaces, at their edges, and so has what they share."""
    for a in these:
        for b in those:
            if a.concept == b.concept and shared_length(a.fragments, b.fragments):
                cuts = ((max(s, t), min(e, f)) for s, e in a.fragments for t, f in b.fragments)
                attributes = tuple(pair for pair in a.attributes if pair in b.attributes)
                yield Span(united((s, e) for s, e in cuts if s < e), a.concept, attributes)
