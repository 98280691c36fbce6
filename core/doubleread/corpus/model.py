"""Documents, spans, readings and layers. Offsets are half-open and count code points."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import accumulate
from typing import Literal

Fragment = tuple[int, int]
Fragments = tuple[Fragment, ...]
Attributes = tuple[tuple[str, str], ...]
Mention = tuple[Fragments, str]
# A derived layer is snapped, or the outcome of labelling. For judged ones, see labelling/pairs.py.
LayerKind = Literal["coder", "reference", "adjudicated", "derived", "judged"]


@dataclass(frozen=True, slots=True)
class Document:
    id: str
    text: str
    fields: Mapping[str, str] = field(default_factory=dict)


def is_synthetic(fields: Mapping[str, str]) -> bool:
    """A generated document says so in a field."""
    return fields.get("synthetic", "").lower() == "true"


@dataclass(frozen=True, slots=True, order=True)
class Span:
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

    def text_in(self, text: str) -> str:
        return " … ".join(text[start:end] for start, end in self.fragments)


@dataclass(frozen=True, slots=True)
class Reading:
    """One finished pass over one document. With no spans, it says "I found nothing"."""

    spans: tuple[Span, ...] = ()
    labels: tuple[str, ...] = ()

    @property
    def annotations(self) -> int:
        return len(self.spans) + len(self.labels)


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
    found: dict[Mention, Span] = {}
    for span in spans:
        first = found.setdefault(span.mention, span)
        if first is not span:
            found[span.mention] = replace(
                first,
                attributes=tuple(sorted({*first.attributes, *span.attributes})),
                note="\n".join(sorted({*first.note.split("\n"), *span.note.split("\n")} - {""})),
            )
    return found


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
    return sum(max(0, min(e, f) - max(s, t)) for s, e in a for t, f in b)


class SpanIndex:
    """Finds the spans at a place without trying all of a long document's."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._spans = sorted(spans, key=lambda span: span.start)
        self._starts = [span.start for span in self._spans]
        self._reach = list(accumulate((span.end for span in self._spans), max))

    def touching(self, fragments: Fragments) -> list[Span]:
        """Those that share a character with these, by their starts."""
        first = bisect_right(self._reach, fragments[0][0])
        near = self._spans[first : bisect_left(self._starts, fragments[-1][1])]
        return [span for span in near if shared_length(span.fragments, fragments)]


def overlapping_pairs(extents: list[Fragments]) -> list[tuple[int, int]]:
    """The positions of every two extents that share a character, without trying all pairs."""
    pairs = []
    open_ones: list[int] = []
    for i in sorted(range(len(extents)), key=extents.__getitem__):
        start = extents[i][0][0]
        open_ones = [j for j in open_ones if extents[j][-1][1] > start]
        pairs += [(j, i) for j in open_ones if shared_length(extents[j], extents[i])]
        open_ones.append(i)
    return pairs
