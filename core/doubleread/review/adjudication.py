"""What a document's places hold: the agreed annotations, and the decisions in force."""

import hashlib
import json
from collections.abc import Iterable, Mapping
from typing import Any

from doubleread.corpus.decisions import Decision
from doubleread.corpus.model import Annotation, Span
from doubleread.disputes import keyed

_OWN_PLACE = "span-"  # stored with decisions, whatever they are about


def own_place(annotation: Annotation, document_key: str, concept_keys: Mapping[str, str]) -> str:
    """The place of a decision without a dispute: on what was agreed, or what all missed."""
    said = keyed(annotation, concept_keys)
    # A span's attributes can change at its place.
    content = json.dumps([document_key, *(said[:2] if isinstance(annotation, Span) else [said])])
    return _OWN_PLACE + hashlib.sha256(content.encode()).hexdigest()[:16]


def agreed_places(
    agreed: Iterable[Mapping[str, Span]], document_key: str, concept_keys: Mapping[str, str]
) -> dict[str, tuple[Span, ...]]:
    """Spans that differ only in their attributes share a place."""
    places: dict[str, tuple[Span, ...]] = {}
    for copies in agreed:
        span = next(iter(copies.values())).bare
        place = own_place(span, document_key, concept_keys)
        places[place] = (*places.get(place, ()), span)
    return places


def is_own_place(place: str) -> bool:
    return place.startswith(_OWN_PLACE)


def is_settled(disputes: Iterable[str], standing: Mapping[str, Decision[Any]]) -> bool:
    """Whether nothing is open, flagged or in a clash. Both are by place."""
    settled = all(decision.status == "settled" for decision in standing.values())
    return settled and all(place in standing for place in disputes)


def settled_so_far(
    agreed: Mapping[str, Iterable[Any]], standing: Mapping[str, Decision[Any]]
) -> list[Any]:
    """What is agreed and what is decided, without whatever is open, flagged or in a clash."""
    untouched = (held for place, held in agreed.items() if place not in standing)
    decided = (made.result for made in standing.values() if made.status == "settled")
    return [annotation for held in (*untouched, *decided) for annotation in held]
