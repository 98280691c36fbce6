"""The adjudicated reading of a document: its agreed spans plus the decisions that hold."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass

from doubleread.corpus.decisions import Decision
from doubleread.corpus.model import Span
from doubleread.review.choices import as_result

_SPAN_PLACE = "span-"


@dataclass(frozen=True)
class Coverage:
    """How much of what two or more coders read is in the adjudicated layer."""

    settled_documents: int
    documents: int
    unsettled_disputes: int

    def __str__(self) -> str:
        said = (
            f"The adjudicated layer holds the {self.settled_documents:,} fully settled documents "
            f"of the {self.documents:,} that were read twice or more."
        )
        if self.unsettled_disputes:
            said += (
                f" Disputes not yet settled: {self.unsettled_disputes:,}. A partly reviewed layer "
                "favours easy documents."
            )
        return said


def span_place(span: Span, document_key: str, concept_keys: Mapping[str, str]) -> str:
    """The place of a decision without a dispute: on an agreed span, or on one that all missed."""
    mention = json.dumps([document_key, span.fragments, concept_keys[span.concept]])
    return _SPAN_PLACE + hashlib.sha256(mention.encode()).hexdigest()[:16]


def agreed_places(
    agreed: Iterable[Mapping[str, Span]], document_key: str, concept_keys: Mapping[str, str]
) -> dict[str, Span]:
    spans = as_result(next(iter(copies.values())) for copies in agreed)
    return {span_place(span, document_key, concept_keys): span for span in spans}


def is_span_place(place: str) -> bool:
    return place.startswith(_SPAN_PLACE)


def holds(decision: Decision, disputes: Collection[str], agreed: Mapping[str, Span]) -> bool:
    """An added span always stands. Any other decision does while its options are unchanged."""
    if is_span_place(decision.place):
        options = as_result(span for spans in decision.options.values() for span in spans)
        return not options or options == (agreed.get(decision.place),)
    return decision.place in disputes


def adjudicate(
    disputes: Collection[str], agreed: Mapping[str, Span], standing: Mapping[str, Decision]
) -> tuple[Span, ...] | None:
    """None while anything in the document is open, flagged or in a clash. All are by place."""
    holding = {place: one for place, one in standing.items() if holds(one, disputes, agreed)}
    if any(place not in holding for place in disputes):
        return None
    if any(one.status != "settled" for one in holding.values()):
        return None
    return settled_so_far(disputes, agreed, standing)


def settled_so_far(
    disputes: Collection[str], agreed: Mapping[str, Span], standing: Mapping[str, Decision]
) -> tuple[Span, ...]:
    """The agreed spans and the decisions, without whatever is open, flagged or in a clash."""
    holding = {place: one for place, one in standing.items() if holds(one, disputes, agreed)}
    untouched = (span for place, span in agreed.items() if place not in holding)
    # A span that was added, and has since become a dispute's option, is as that was decided.
    judged = {
        span.mention: one.pk
        for place, one in holding.items()
        if place in disputes
        for spans in one.options.values()
        for span in spans
    }
    decided = (
        span
        for place, one in holding.items()
        for span in one.spans
        if one.status == "settled" and (place in disputes or judged.get(span.mention, 0) < one.pk)
    )
    return as_result([*untouched, *decided])
