"""Relations in the review. They follow their ends, and are asked about once those are settled."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence

from doubleread.corpus.decisions import Decision
from doubleread.corpus.model import Event, Mention, Reading, Relation, Span, shared_length
from doubleread.disputes import Dispute, Kind
from doubleread.values import replace

Spans = tuple[Span, ...]


class Ends:
    """What the review has made of each span so far."""

    def __init__(
        self,
        disputes: Mapping[str, Dispute],
        agreed: Mapping[str, Spans],
        standing: Mapping[str, Decision],
        place_of: Callable[[Span], str],
    ) -> None:
        """The three are by place. `place_of` says where a span that a reviewer added stands."""
        self._standing, self._place_of = standing, place_of
        # Spans that one coder has side by side are no versions of each other.
        own = (
            *agreed.values(),
            *(spans for d in disputes.values() for spans in d.options.values()),
        )
        groups = ({span.bare for span in spans} for spans in own if len(spans) > 1)
        self._beside = {span: group for group in groups for span in group}
        self._results: dict[Mention, Spans] = {}  # of the place at which each mention stands
        self._waiting: set[Mention] = set()
        decided = (decision for decision in standing.values() if decision.status == "settled")
        self._settled = {span for decision in decided for span in decision.result}
        marked = {place: dispute.spans for place, dispute in disputes.items()} | dict(agreed)
        for place in marked.keys() | standing.keys():
            spans, decision = marked.get(place, ()), standing.get(place)
            if decision is None and place in agreed:
                self._settled.update(spans)
                self._results.update((span.mention, agreed[place]) for span in spans)
            elif decision is None or decision.status != "settled":
                self._waiting.update(span.mention for span in spans)
            else:
                self._results.update((span.mention, decision.result) for span in spans)

    def are_settled(self, links: Iterable[Relation]) -> bool:
        ends = (end for link in links for end in (link.source, link.target))
        return not any(end.mention in self._waiting for end in ends)

    def follow(self, span: Span) -> Span | None:
        """The settled span that took this one's place, if any did."""
        if span in self._settled:
            return span
        heirs = [heir for heir in self._heirs(span) if heir not in self._beside.get(span, ())]

        def likeness(heir: Span) -> tuple[bool, bool, int, int]:
            attributes = len(set(heir.attributes) & set(span.attributes))
            words = shared_length(heir.fragments, span.fragments)
            return heir.concept == span.concept, heir.mention == span.mention, words, attributes

        overlapping = (heir for heir in heirs if shared_length(heir.fragments, span.fragments))
        return max(overlapping, key=likeness, default=None)

    def _heirs(self, span: Span) -> Sequence[Span]:
        if span.mention in self._results:
            return self._results[span.mention]
        if added := self._standing.get(self._place_of(span)):
            return added.result
        # A reviewer drew it, or a coder had it, and it has been changed since.
        alike = (
            s for s in self._settled if s.concept == span.concept or s.fragments == span.fragments
        )
        return sorted(alike)

    def keeps_concept(self, span: Span) -> bool:
        heir = self.follow(span)
        return heir is not None and heir.concept == span.concept

    def followed(self, links: Iterable[Relation]) -> tuple[Relation, ...]:
        return tuple(sorted(filter(None, {link.following(self.follow) for link in links})))


def between_places(
    readings: Mapping[str, Reading], disputes: Mapping[str, Dispute]
) -> list[Dispute[Relation]]:
    """Each coder's relations between every two places, in the order of the text.

    Spans at one place are rivals, so however they are settled, these relations can meet no others.
    """
    places = {span.mention: key for key, dispute in disputes.items() for span in dispute.spans}
    between: dict[frozenset[object], dict[str, list[Relation]]] = {}
    marked = ((link, coder) for coder, reading in readings.items() for link in reading.links)
    for link, coder in sorted(marked):
        ends = frozenset(places.get(end.mention, end.mention) for end in (link.source, link.target))
        between.setdefault(ends, defaultdict(list))[coder].append(link)
    return [
        Dispute(Kind.RELATION, {coder: tuple(links[coder]) for coder in readings})
        for links in between.values()
    ]


def as_given(
    links: Collection[Relation], readings: Iterable[Reading], ends: Ends
) -> tuple[tuple[Relation, ...], tuple[Event, ...]]:
    """The settled links as relations and events, grouped as the coders grouped them.

    Where two groupings would do, it is that of the earlier reading.
    """
    # A trigger that was settled as another concept has become something else.
    followed = [
        replace(
            reading, events=tuple(e for e in reading.events if ends.keeps_concept(e.trigger))
        ).following(ends.follow)
        for reading in readings
    ]
    events: dict[Span, list[Event]] = {}
    for reading in followed:
        own: dict[Span, list[Event]] = defaultdict(list)
        for event in reading.events:
            kept = (
                a for a, link in zip(event.arguments, event.links, strict=True) if link in links
            )
            own[event.trigger].append(Event(event.trigger, tuple(kept)))
        # Each trigger is grouped as by the coder who has most of its settled arguments.
        for trigger, grouped in own.items():
            events[trigger] = max(events.get(trigger, grouped), grouped, key=_arguments)
    held = {link for grouped in events.values() for event in grouped for link in event.links}
    roles = {link.type for reading in followed for event in reading.events for link in event.links}
    plain = {link for reading in followed for link in reading.relations}
    relations = []
    for link in sorted(set(links) - held):
        if link.source in events and link.type in roles and not (link in plain or link.attributes):
            events[link.source][0] = _with_argument(events[link.source][0], link)
        else:
            relations.append(link)
    return tuple(relations), tuple(sorted(e for grouped in events.values() for e in grouped))


def _arguments(events: Sequence[Event]) -> int:
    return len({link for event in events for link in event.links})


def _with_argument(event: Event, link: Relation) -> Event:
    taken = dict(event.arguments)
    role = next(role for role in _numbered(link.type, len(taken) + 1) if role not in taken)
    return Event(event.trigger, (*event.arguments, (role, link.target)))


def _numbered(role: str, count: int) -> Iterator[str]:
    yield role
    yield from (f"{role}{number}" for number in range(2, count + 1))
