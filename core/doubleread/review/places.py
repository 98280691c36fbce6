"""The places that are no dispute: those of what was agreed, and of what a reviewer added."""

import hashlib
import json
from collections.abc import Iterable, Mapping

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
