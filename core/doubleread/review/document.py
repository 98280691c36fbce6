"""One document under review: all that is asked about it, and the reading that results."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any, Self

from doubleread.corpus.decisions import Decision
from doubleread.corpus.model import Annotation, Answer, Code, Document, Reading, Relation, Span
from doubleread.disputes import Dispute, by_id
from doubleread.review.beyond_spans import (
    BeyondSpans,
    has_only_spans,
    possible_disputes,
    review_beyond_spans,
)
from doubleread.review.choices import as_result
from doubleread.review.places import agreed_places, own_place
from doubleread.review.relations import Ends, as_given
from doubleread.values import replace


def identity(annotation: Annotation) -> object:
    return annotation.mention if isinstance(annotation, Span) else annotation


@dataclass(frozen=True)
class ReviewedDocument:
    """Its fields are of the spans. Answers and relations follow from them, when they are wanted."""

    document: Document
    readings: Mapping[str, Reading]
    agreed: Sequence[Mapping[str, Span]]
    disputes: Mapping[str, Dispute]  # by id, in the order of the text
    standing: Mapping[str, Decision]  # the decisions in force, by place
    other_decisions: Sequence[Decision[Any]]  # all on answers and relations, in order
    key: str
    concept_keys: Mapping[str, str]
    several: Collection[str]  # the questions that take several values

    @cached_property
    def agreed_places(self) -> dict[str, tuple[Span, ...]]:
        return agreed_places(self.agreed, self.key, self.concept_keys)

    @cached_property
    def ends(self) -> Ends:
        place_of = partial(own_place, document_key=self.key, concept_keys=self.concept_keys)
        return Ends(self.disputes, self.agreed_places, self.standing, place_of)

    @cached_property
    def beyond(self) -> BeyondSpans:
        if has_only_spans(self.readings) and not any(d.annotations for d in self.other_decisions):
            return BeyondSpans()
        keys = self.key, self.concept_keys
        return review_beyond_spans(
            self.readings, self.disputes, self.ends, self.other_decisions, keys, self.several
        )

    @property
    def as_coded(self) -> dict[str, Dispute[Any]]:
        """Every place where the coders differ, with relations between each coder's own spans."""
        others = possible_disputes(self.readings, self.disputes)
        return {**self.disputes, **by_id(others, self.key, self.concept_keys)}

    @cached_property
    def asked(self) -> dict[str, Dispute[Any]]:
        """Every dispute as it is now: over spans, then answers, then relations."""
        return {**self.disputes, **self.beyond.disputes}

    @cached_property
    def in_force(self) -> dict[str, Decision[Any]]:
        return {**self.standing, **self.beyond.standing}

    @cached_property
    def settled_over(self) -> dict[object, str]:
        """By each annotation's identity, the first settled dispute in which a coder has it."""
        return {
            identity(annotation): place
            for place, dispute in reversed(self.asked.items())
            if self.status(place) == "settled"
            for annotation in dispute.annotations
        }

    @property
    def standing_links(self) -> dict[str, tuple[Relation, ...]]:
        """The relations that are agreed or settled, by place."""
        agreed = {p: held for p, held in self.beyond.agreed.items() if p not in self.in_force}
        settled = {p: d.result for p, d in self.beyond.standing.items() if d.status == "settled"}
        held = {
            p: tuple(a for a in own if isinstance(a, Relation))
            for p, own in (agreed | settled).items()
        }
        return {place: links for place, links in held.items() if links}

    def status(self, place: str) -> str:
        return self.in_force[place].status if place in self.in_force else "open"

    def assuming(self, decisions: Iterable[Decision]) -> Self:
        """As it would be with these decisions on spans."""
        return replace(self, standing={**self.standing, **{d.place: d for d in decisions}})

    @property
    def is_settled(self) -> bool:
        """Whether nothing is open, flagged or in a clash."""
        return all(self.status(place) == "settled" for place in (*self.asked, *self.in_force))

    def result(self) -> Reading:
        """All that is agreed or settled so far."""
        spans = as_result(_settled_so_far(self.agreed_places, self.standing))
        rest = _settled_so_far(self.beyond.agreed, self.beyond.standing)
        answers = as_result(given for given in rest if isinstance(given, Answer))
        links = {link for link in rest if isinstance(link, Relation)}
        if not (links or any(reading.events for reading in self.readings.values())):
            return Reading(spans, answers, codes=self._codes_of(spans))
        nearest_first = sorted(
            self.readings.values(),
            key=lambda read: len({s.bare for s in read.spans} ^ {*spans}) + len(read.links ^ links),
        )
        linked = as_given(links, nearest_first, self.ends)
        return Reading(spans, answers, *linked, self._codes_of(spans))

    def _codes_of(self, spans: Iterable[Span]) -> tuple[Code, ...]:
        """A value that no coder gave here is a code too, if its attribute is a terminology."""
        codes = sorted(code for reading in self.readings.values() for code in reading.codes)
        names = {(code.attribute, code.value): code.name for code in codes}
        terminologies = {code.attribute for code in codes}
        used = {pair for span in spans for pair in span.attributes if pair[0] in terminologies}
        return tuple(Code(*pair, names.get(pair, "")) for pair in sorted(used))


def _settled_so_far(
    agreed: Mapping[str, Iterable[Any]], standing: Mapping[str, Decision[Any]]
) -> list[Any]:
    """What is agreed and what is decided, without whatever is open, flagged or in a clash."""
    untouched = (held for place, held in agreed.items() if place not in standing)
    decided = (made.result for made in standing.values() if made.status == "settled")
    return [annotation for held in (*untouched, *decided) for annotation in held]
