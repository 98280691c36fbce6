"""The rules that apply at a place of the review, as its widget is sent them. They name no coder."""

from collections.abc import Collection, Sequence

from doubleread.corpus.guideline import Rule
from doubleread.corpus.model import Annotation, Span, SpanIndex, shared_length
from doubleread.guideline.places import Place, places_of
from doubleread.report.guideline.sentences import rule_sentence
from doubleread.report.records import Record
from doubleread.review.document import ReviewedDocument


class RulesInReview:
    """Tries each rule once on a document, however many of its places are asked about."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._rules = rules
        # By the document's key: the coders' readings, and each rule's places in them.
        self._coded: dict[str, list[SpanIndex]] = {}
        self._places: dict[tuple[str, int], list[Place]] = {}

    def at(self, view: ReviewedDocument, held: Collection[Annotation]) -> list[Record]:
        spans = {annotation.bare for annotation in held if isinstance(annotation, Span)}
        records = []
        for rule in self._rules:
            if here := self._concerning(rule, view, spans):
                broken = [place for place in here if place.kept is False]
                breaking = {span.bare for place in broken for span in place.spans} & spans
                records.append(
                    {
                        "name": rule.name,
                        "words": rule_sentence(rule),
                        "why": rule.why,
                        "breaking": sorted(span.mention for span in breaking),
                        "wants_span": any(not place.spans for place in broken),
                    }
                )
        return records

    def _concerning(self, rule: Rule, view: ReviewedDocument, spans: set[Span]) -> list[Place]:
        if not spans:
            return []
        document, key = view.document, (view.key, rule.number)
        if view.key not in self._coded:
            self._coded[view.key] = [SpanIndex(reading.spans) for reading in view.readings.values()]
        coded = self._coded[view.key]
        if key not in self._places:
            self._places[key] = [p for own in coded for p in places_of(rule, document, own, coded)]
        own = [span for span in spans if span.concept in rule.matter.concepts]
        # What a model proposes is in no coder's reading.
        marked = {s.bare for span in own for index in coded for s in index.touching(span.fragments)}
        proposed = (
            place
            for span in own
            if span not in marked
            for place in places_of(rule, document, [span], coded)
            if place.spans
        )
        return [
            place
            for place in (*self._places[key], *proposed)
            if any(span.bare in spans for span in place.spans)
            or (not place.spans and _lies_in(place, own))
        ]


def _lies_in(place: Place, spans: Sequence[Span]) -> bool:
    return any(shared_length(span.fragments, ((place.start, place.end),)) for span in spans)
