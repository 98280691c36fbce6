"""Disputes, and the places where coders' spans differ. docs/reference/measures.md has the rules."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from heapq import heappop, heappush
from itertools import chain, groupby
from math import log, sqrt
from operator import attrgetter, itemgetter
from typing import Any, Generic

from msgspec import Struct

from doubleread.corpus.model import (
    A,
    Annotation,
    Answer,
    Fragments,
    Mention,
    Span,
    distinct_mentions,
    shared_length,
    united,
)

# Spans of different concepts that share less of their joint extent merely lie inside each other.
RIVAL_SHARE = 0.1
_CROWD = 16  # groups. Up to so many, all that overlap are weighed at once
_ATTRIBUTES = attrgetter("attributes")


class Kind(StrEnum):
    ONE_ONLY = "one-only"
    BOUNDARY = "boundary"
    SPLIT_MERGE = "split-merge"
    CONCEPT = "concept"
    CONCEPT_BOUNDARY = "concept-boundary"
    ATTRIBUTE = "attribute"
    ANSWER = "answer"
    RELATION = "relation"


OF_SPANS = tuple(kind for kind in Kind if kind not in (Kind.ANSWER, Kind.RELATION))


class Dispute(Struct, Generic[A], frozen=True):
    """Each coder's annotations at one place. A coder who marked nothing there has none."""

    kind: Kind
    options: Mapping[str, tuple[A, ...]]

    @property
    def annotations(self) -> set[A]:
        return set(chain.from_iterable(self.options.values()))

    @property
    def spans(self: "Dispute[Span]") -> list[Span]:
        return sorted(chain.from_iterable(self.options.values()))

    @property
    def concepts(self) -> list[str]:
        marked: Iterable[Annotation] = chain.from_iterable(self.options.values())
        return sorted({span.concept for span in marked if isinstance(span, Span)})

    @property
    def topics(self) -> list[str]:
        """As concepts are to spans: its question, or the types of its relations."""
        return sorted(set(filter(None, map(topic_of, self.annotations))))


@dataclass(frozen=True, slots=True)
class Differences:
    agreed: list[Mapping[str, Span]]  # each coder's copy, since their notes may differ
    disputes: list[Dispute]  # in the order of the text


# One mention, with the spans of each coder who marked it. A coder's differ in their attributes.
_Marked = dict[str, tuple[Span, ...]]


def find_differences(readings: Mapping[str, Iterable[Span]]) -> Differences:
    """Compare the spans that two or more coders gave one document."""
    mentions: dict[Mention, _Marked] = defaultdict(dict)
    for coder, spans in readings.items():
        for span in spans:
            marked = mentions[span.mention]
            marked[coder] = _distinct_twins((*marked[coder], span)) if coder in marked else (span,)
    agreed: list[Mapping[str, Span]] = []
    disputes, unmatched = [], []
    for _, marked in sorted(mentions.items(), key=itemgetter(0)):
        if len(marked) < len(readings):
            unmatched.append(marked)
        elif len({tuple(map(_ATTRIBUTES, twins)) for twins in marked.values()}) == 1:
            agreed += (
                dict(zip(marked, s, strict=True)) for s in zip(*marked.values(), strict=True)
            )
        else:
            disputes.append(Dispute(Kind.ATTRIBUTE, marked))
    for group in _join_rival_concepts(_join_within_concepts(unmatched)):
        options = {
            coder: tuple(sorted(s for m in group for s in m.get(coder, ()))) for coder in readings
        }
        disputes.append(Dispute(_kind(options.values()), options))
    disputes.sort(key=lambda dispute: dispute.spans[0].mention)
    return Differences(agreed, disputes)


def dispute_id(dispute: Dispute[Any], document_key: str, concept_keys: Mapping[str, str]) -> str:
    """The same for the same annotations in one document, whatever the names, notes or order."""
    held = {keyed(a, concept_keys) for option in dispute.options.values() for a in option}
    return hashlib.sha256(json.dumps([document_key, sorted(held)]).encode()).hexdigest()[:16]


def by_id(
    disputes: Iterable[Dispute[A]], document_key: str, concept_keys: Mapping[str, str]
) -> dict[str, Dispute[A]]:
    return {dispute_id(dispute, document_key, concept_keys): dispute for dispute in disputes}


def keyed(annotation: Annotation, concept_keys: Mapping[str, str]) -> tuple[Any, ...]:
    """What it says, in a form that outlasts renaming."""
    if isinstance(annotation, Span):
        return annotation.fragments, concept_keys[annotation.concept], annotation.attributes
    if isinstance(annotation, Answer):
        return annotation.question, annotation.value
    source, target = (keyed(end, concept_keys) for end in (annotation.source, annotation.target))
    return source, annotation.type, target, annotation.attributes


def topic_of(annotation: Annotation) -> str:
    if isinstance(annotation, Span):
        return ""
    return annotation.question if isinstance(annotation, Answer) else annotation.type


def _distinct_twins(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Copies that differ only in their notes are one span, with all the notes."""
    alike = groupby(sorted(spans), key=_ATTRIBUTES)
    return tuple(span for _, copies in alike for span in distinct_mentions(copies).values())


def _any_copy(marked: _Marked) -> Span:
    return next(iter(marked.values()))[0]


def _join_within_concepts(unmatched: list[_Marked]) -> list[list[_Marked]]:
    """Overlapping mentions of one concept are rivals if each has a coder whom the other lacks."""
    groups = [{i} for i in range(len(unmatched))]
    fragments = sorted(
        (start, end, i)
        for i, marked in enumerate(unmatched)
        for start, end in _any_copy(marked).fragments
    )
    # By concept and by who marked them: the ends of the earlier fragments, with their mentions.
    earlier: dict[str, dict[frozenset[str], list[tuple[int, int]]]] = defaultdict(dict)
    for start, end, i in fragments:
        coders, by_coders = frozenset(unmatched[i]), earlier[_any_copy(unmatched[i]).concept]
        for others in [others for others in by_coders if coders - others and others - coders]:
            if reaching := [(stop, j) for stop, j in by_coders.pop(others) if stop > start]:
                for _, j in reaching:
                    _unite(groups, i, j)
                # They are one group now, so the one that reaches furthest can stand for all.
                by_coders[others] = [max(reaching)]
        by_coders.setdefault(coders, []).append((end, i))
    return [[unmatched[i] for i in group] for group in _distinct(groups)]


def _join_rival_concepts(places: list[list[_Marked]]) -> list[list[_Marked]]:
    """Pair off groups of different coders, the best fitting first.

    A group that has found its rival takes no other from the same coders, so nothing chains.
    """
    # Groups with the same extent and coders tie with every rival, so one can stand for all.
    alike = defaultdict(list)
    for group in places:
        extent = united(f for marked in group for f in _any_copy(marked).fragments)
        alike[extent, frozenset(chain.from_iterable(group))].append(group)
    waiting = dict(sorted(enumerate(extent for extent, _ in alike), key=itemgetter(1)))
    coders = [marked_by for _, marked_by in alike]
    everyone, joined = frozenset(chain.from_iterable(coders)), [{i} for i in range(len(alike))]
    for least in _falling_shares(len(alike)):
        waiting = {i: extent for i, extent in waiting.items() if coders[i] != everyone}
        for _, tied in groupby(sorted(_rivals(waiting, coders, least)), key=itemgetter(0, 1, 2)):
            for i, j in [(i, j) for _, _, _, i, j in tied if coders[i].isdisjoint(coders[j])]:
                if joined[i] is not joined[j]:
                    _unite(joined, i, j)
                    together = coders[i] | coders[j]
                    for member in joined[i]:
                        coders[member] = together
    members, disputed = list(alike.values()), []
    for rivals in _distinct(joined):
        groups = [group for i in rivals for group in members[i]]
        disputed += [list(chain.from_iterable(groups))] if len(rivals) > 1 else groups
    return disputed


def _falling_shares(groups: int) -> Iterator[float]:
    """In a crowd, the close fits are paired off first, which leaves few to weigh two by two.

    Extents differ at two ends, so the best fit among n is off by about 1 ÷ √n.
    """
    slack = sqrt(2 / groups) if groups > _CROWD else 1
    while 1 - slack > RIVAL_SHARE:
        yield 1 - slack
        slack *= 2
    yield RIVAL_SHARE


def _rivals(
    extents: Mapping[int, Fragments], coders: Sequence[frozenset[str]], least: float
) -> Iterator[tuple[float, Fragments, Fragments, int, int]]:
    """Those that share at least this much, as keys by which the best fits sort first.

    Equal fits are told apart by place alone, so that no name decides anything. `extents` are in
    the order of the text.
    """
    # Rivals are of like length, and so in one band of lengths or in two that adjoin. The bands are
    # a little wider than that needs, so that rounding loses none.
    width = -1.01 * log(least)
    # By band and by who marked them: a heap of the earlier extents, by where a rival must start.
    earlier: dict[int, dict[frozenset[str], list[tuple[int, int, int]]]] = defaultdict(dict)
    for i, extent in extents.items():
        length = sum(end - start for start, end in extent)
        band = int(log(length) / width)
        for by_coders in (earlier[band - 1], earlier[band], earlier[band + 1]):
            for others, reaching in list(by_coders.items()):
                while reaching and reaching[0][0] < extent[0][0]:
                    heappop(reaching)
                if not reaching:
                    del by_coders[others]
                for _, j, other_length in reaching if coders[i].isdisjoint(others) else ():
                    shared = shared_length(extents[j], extent)
                    if (share := shared / (length + other_length - shared)) >= least:
                        yield -share, extents[j], extent, j, i
        last_start = extent[-1][1] - int(least * length)
        heappush(earlier[band].setdefault(coders[i], []), (last_start, i, length))


def _unite(groups: list[set[int]], i: int, j: int) -> None:
    small, large = sorted((groups[i], groups[j]), key=len)
    if small is not large:
        large |= small
        for member in small:
            groups[member] = large


def _distinct(groups: list[set[int]]) -> list[list[int]]:
    return [sorted(group) for group in {id(group): group for group in groups}.values()]


def _kind(options: Iterable[tuple[Span, ...]]) -> Kind:
    marked = {frozenset(span.mention for span in option) for option in options if option}
    if len(marked) == 1:
        return Kind.ONE_ONLY
    if len({concept for option in marked for _, concept in option}) == 1:
        return Kind.BOUNDARY if all(len(option) == 1 for option in marked) else Kind.SPLIT_MERGE
    same_place = len({frozenset(fragments for fragments, _ in option) for option in marked}) == 1
    return Kind.CONCEPT if same_place else Kind.CONCEPT_BOUNDARY
