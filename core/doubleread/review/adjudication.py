"""The adjudicated reading of a document: its agreed spans plus the decisions that hold."""

import hashlib
import json
from collections.abc import Collection, Iterable, Mapping

from doubleread.corpus.decisions import Decision
from doubleread.corpus.model import Span
from doubleread.review.choices import as_result

_SPAN_PLACE = "span-"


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


def adjudicate(
    disputes: Collection[str], agreed: Mapping[str, Span], standing: Mapping[str, Decision]
) -> tuple[Span, ...] | None:
    """None while anything in the document is open, flagged or in a clash. All are by place."""
    if any(place not in standing for place in disputes):
        return None
    if any(decision.status != "settled" for decision in standing.values()):
        return None
    return settled_so_far(agreed, standing)


def settled_so_far(
    agreed: Mapping[str, Span], standing: Mapping[str, Decision]
) -> tuple[Span, ...]:
    """The agreed spans and the decisions, without whatever is open, flagged or in a clash."""
    untouched = (span for place, span in agreed.items() if place not in standing)
    decided = (
        span
        for decision in standing.values()
        if decision.status == "settled"
        for span in decision.spans
    )
    return as_result([*untouched, *decided])
