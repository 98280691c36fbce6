"""The places where coders break the guideline's rules."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

from doubleread.corpus.guideline import Rule
from doubleread.corpus.model import Document, Span, SpanIndex
from doubleread.guideline.places import Place, places_of


@dataclass(frozen=True, slots=True)
class Breach:
    rule: Rule
    coder: str
    document: Document
    place: Place


def breaches_in(
    rules: Sequence[Rule],
    document: Document,
    readings: Mapping[str, Sequence[Span]],
    checked: Iterable[str],
    coders: Collection[str],
) -> list[Breach]:
    """Of the `checked` layers. They are set against the readings of the `coders` among them all."""
    indexes = {layer: SpanIndex(spans) for layer, spans in readings.items()}
    others = [index for layer, index in indexes.items() if layer in coders]
    return [
        Breach(rule, layer, document, place)
        for layer in checked
        if layer in indexes
        for rule in rules
        for place in places_of(rule, document, indexes[layer], others)
        if place.kept is False
    ]
