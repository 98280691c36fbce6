"""Documents, spans, readings and layers. Offsets are half-open and count code points."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate
from typing import Literal

from msgspec import Struct
from typing_extensions import TypeVar

from doubleread.values import replace

Fragment = tuple[int, int]
Fragments = tuple[Fragment, ...]
Attributes = tuple[tuple[str, str], ...]
Mention = tuple[Fragments, str]
LABELS = "labels"  # the question whose values are a document's labels
# A derived layer is snapped, or the outcome of labelling. For judged ones, see labelling/pairs.py.
LayerKind = Literal["coder", "model", "reference", "adjudicated", "derived", "judged"]


class Document(Struct, frozen=True):
    id: str
    text: str
    fields: Mapping[str, str] = {}


def is_synthetic(fields: Mapping[str, str]) -> bool:
    """A generated document says so in a field."""
    return fields.get("synthetic", "").lower() == "true"


class Span(Struct, frozen=True, order=True, gc=False):
    """Fragments of a text, in order, marked with a concept.

    Attributes are sorted (name, value) pairs, so a name may hold several values.
    """

    fragments: Fragments
    concept: str
    attributes: Attributes = ()
    note: str = ""

    def __post_init__(self) -> None:
        reached = 0
        for start, end in self.fragments:
            if not reached <= start < end:
                raise ValueError(f"Fragments must be in order and not empty: {self.fragments}")
            reached = end
        if not reached:
            raise ValueError("A span needs a fragment.")

    @property
    def start(self) -> int:
        return self.fragments[0][0]

    @property
    def end(self) -> int:
        return self.fragments[-1][1]

    @property
    def mention(self) -> Mention:
        """What makes two spans the same: attributes and notes play no part."""
        return self.fragments, self.concept

    @property
    def bare(self) -> "Span":
        """Without the note, which is about a coder's own work and stays with it."""
        return Span(self.fragments, self.concept, self.attributes) if self.note else self

    def text_in(self, text: str) -> str:
        return " … ".join(text[start:end] for start, end in self.fragments)


class NumberedMention(Struct, frozen=True, array_like=True, gc=False):
    """For counting, a mention's concept goes by a number. A stored span begins in the same way."""

    concept: int
    fragments: Fragments


# What becomes of a span when it is moved, renamed or settled. None drops it.
SpanChange = Callable[[Span], Span | None]


class Answer(Struct, frozen=True, order=True):
    """One value for a question about the whole document. Several values are several answers."""

    question: str
    value: str


class Relation(Struct, frozen=True, order=True):
    """A typed link from one span of a reading to another. Its ends are bare."""

    source: Span
    type: str
    target: Span
    attributes: Attributes = ()

    def following(self, change: SpanChange) -> "Relation | None":
        """None if an end is dropped, or if the two ends become one."""
        source, target = change(self.source), change(self.target)
        if source is None or target is None or (source == target and self.source != self.target):
            return None
        return Relation(source.bare, self.type, target.bare, self.attributes)


class Event(Struct, frozen=True, order=True):
    """A trigger with its arguments, each under its role. Its attributes are the trigger's."""

    trigger: Span
    arguments: tuple[tuple[str, Span], ...] = ()  # an argument that is an event is its trigger

    @property
    def links(self) -> list[Relation]:
        """Roles are numbered only to tell them apart: Theme2 is a Theme."""
        return [
            Relation(self.trigger, role.rstrip("0123456789") or role, span)
            for role, span in self.arguments
        ]

    def following(self, change: SpanChange) -> "Event | None":
        if (trigger := change(self.trigger)) is None:
            return None
        moved = ((role, change(span)) for role, span in self.arguments)
        return Event(trigger.bare, tuple((role, span.bare) for role, span in moved if span))


class Code(Struct, frozen=True, order=True):
    """Says that an attribute's value is an entry of a terminology, and gives the entry's name."""

    attribute: str
    value: str
    name: str = ""


class Quote(Struct, frozen=True, order=True):
    """Words that a model marked with a concept, without saying where they stand."""

    words: str
    concept: str


# What coders can differ about, and a reviewer decide.
Annotation = Span | Answer | Relation
A = TypeVar("A", Span, Answer, Relation, default=Span)


class Reading(Struct, frozen=True):
    """One finished pass over one document. With no spans, it says "I found nothing".

    Each part is sorted, and the ends of relations and events are among the spans.
    """

    spans: tuple[Span, ...] = ()
    answers: tuple[Answer, ...] = ()
    relations: tuple[Relation, ...] = ()
    events: tuple[Event, ...] = ()
    codes: tuple[Code, ...] = ()
    unplaced: tuple[Quote, ...] = ()  # quotes that are nowhere in the text, and so are no spans
    trained_on: bool = False  # the model had learned from this very document

    @property
    def labels(self) -> tuple[str, ...]:
        return tuple(answer.value for answer in self.answers if answer.question == LABELS)

    @property
    def links(self) -> set[Relation]:
        """The relations, and the events' arguments as relations from their triggers."""
        return {*self.relations, *(link for event in self.events for link in event.links)}

    @property
    def annotations(self) -> int:
        return len(self.spans) + len(self.answers) + len(self.relations) + len(self.events)

    def following(self, change: SpanChange) -> "Reading":
        """With each span changed. Relations and events follow their ends, and go with them."""
        return Reading(
            tuple(sorted(filter(None, map(change, self.spans)))),
            self.answers,
            tuple(sorted(filter(None, {link.following(change) for link in self.relations}))),
            tuple(sorted(filter(None, (event.following(change) for event in self.events)))),
            self.codes,
            self.unplaced,
            self.trained_on,
        )


def concepts_in(readings: Iterable[Reading]) -> Counter[str]:
    """How many spans each has."""
    return Counter([span.concept for reading in readings for span in reading.spans])


def spans_in(annotations: Iterable[Annotation]) -> list[Span]:
    """The spans among them, and the ends of the relations."""
    spans = []
    for annotation in annotations:
        if isinstance(annotation, Span):
            spans.append(annotation)
        elif isinstance(annotation, Relation):
            spans += annotation.source, annotation.target
    return spans


def extent_of(annotations: Iterable[Annotation]) -> Fragment:
    """From the first of their characters to the last. An answer has none."""
    spans = spans_in(annotations)
    return min((s.start for s in spans), default=0), max((s.end for s in spans), default=0)


def as_labels(labels: Iterable[str]) -> tuple[Answer, ...]:
    return tuple(Answer(LABELS, label) for label in sorted(labels))


@dataclass(frozen=True, slots=True)
class Concept:
    pk: int
    key: str  # permanent, while the name is only a label
    name: str
    guideline: str
    in_use: bool  # declared, or on a span of some current reading


@dataclass(frozen=True, slots=True)
class Layer:
    """A named set of readings. Its revision rises whenever they change."""

    pk: int
    name: str
    kind: LayerKind
    revision: int
    documents: int
    spans: int


def distinct_mentions(spans: Iterable[Span]) -> dict[Mention, Span]:
    """One span for each mention, holding the attributes and notes of all its copies."""
    by_mention: dict[Mention, Span] = {}
    for span in spans:
        first = by_mention.setdefault(span.mention, span)
        if first is not span:
            by_mention[span.mention] = replace(
                first,
                attributes=tuple(sorted({*first.attributes, *span.attributes})),
                note="\n".join(sorted({*first.note.split("\n"), *span.note.split("\n")} - {""})),
            )
    return by_mention


def united(fragments: Iterable[Fragment]) -> Fragments:
    """The same characters, as ordered fragments that neither overlap nor touch."""
    merged: list[Fragment] = []
    for start, end in sorted(fragments):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return tuple(merged)


def shared_length(a: Fragments, b: Fragments) -> int:
    """How many characters lie in both."""
    shared = 0
    for s, e in a:
        for t, f in b:
            if t < e and s < f:
                shared += min(e, f) - max(s, t)
    return shared


class SpanIndex:
    """Finds the spans at a place without trying all of a long document's."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = sorted(spans, key=lambda span: span.start)
        self._starts = [span.start for span in self._spans]
        self._reach = list(accumulate((span.end for span in self._spans), max))

    def __iter__(self) -> Iterator[Span]:
        return iter(self._spans)

    def touching(self, fragments: Fragments) -> list[Span]:
        """Those that share a character with these, by their starts."""
        first = bisect_right(self._reach, fragments[0][0])
        near = self._spans[first : bisect_left(self._starts, fragments[-1][1])]
        return near and [span for span in near if shared_length(span.fragments, fragments)]


def overlapping_pairs(extents: Sequence[Fragments]) -> Iterator[tuple[int, int]]:
    """The positions of every two extents that share a character, without trying all pairs."""
    open_ones: list[int] = []
    for i in sorted(range(len(extents)), key=extents.__getitem__):
        start = extents[i][0][0]
        open_ones = [j for j in open_ones if extents[j][-1][1] > start]
        # An earlier extent without gaps that is still open holds this one's start.
        for j in open_ones:
            if len(extents[j]) == 1 or shared_length(extents[j], extents[i]):
                yield j, i
        open_ones.append(i)
