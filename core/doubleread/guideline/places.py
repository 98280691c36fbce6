"""The places in one reading where a rule applies, and whether they keep it or break it.

Some rules say only which of two readings wins: one concept over another, one span over several,
or how far a passage reaches. Those need `others`, the document's readings as they were coded.
It does no harm if the reading itself is among them.
"""

import re
from collections.abc import Iterable, Iterator, Sequence

from msgspec import Struct

from doubleread.corpus.guideline import Matter, Rule, Topic
from doubleread.corpus.labelling import values_of
from doubleread.corpus.model import (
    Document,
    Fragment,
    Span,
    SpanIndex,
    extent_of,
    shared_length,
    united,
)
from doubleread.corpus.wordings import Phrase, sentences_of, words_in
from doubleread.disputes import RIVAL_SHARE
from doubleread.guideline.edits import covers, cut, has_words, is_just, joined, trimmed
from doubleread.guideline.occurrences import Occurrence, occurrences
from doubleread.values import replace

# What may stand between a span and a word that belongs to it.
_CLOSE = re.compile(r"[^\S\n]*[-\u2010\u2011\u2013/\n]?[^\S\n]*")
_REACH = 5  # characters between a span and its neighbour, at the most
Spans = tuple[Span, ...]
Mends = tuple[set[Span], set[Span]]  # the spans that go, and those that come


class Place(Struct, frozen=True):
    start: int
    end: int
    kept: bool | None  # None where the rule is in words alone, and only a person can tell
    spans: Spans = ()  # what the reading has there
    # What a place that breaks the rule should have instead. None if a person must draw it.
    wanted: Spans | None = None


def places_of(
    rule: Rule, document: Document, spans: Iterable[Span], others: Iterable[Iterable[Span]] = ()
) -> list[Place]:
    """In the order of the text, and without the rule's exceptions."""
    matter, text = rule.matter, document.text
    if matter.wordings and not (sites := occurrences(matter.wordings, text)):
        return []
    beside = [_index_of(other) for other in others if other is not spans]
    reading = _Reading(matter, rule.yes is not False, text, _index_of(spans), beside)
    if matter.wordings:
        judge = _BY_WORDS[matter.topic] if matter.whole else _passage
        places = [place for site in sites if (place := judge(reading, site))]
    else:
        # To break the rule beside one other reading is to break it.
        judged = sorted(_BY_RIVALS[matter.topic](reading), key=lambda place: place.kept is False)
        at = {(place.start, place.end, place.spans): place for place in judged}
        places = [at[key] for key in sorted(at)]
    if excepted := rule.exceptions.get(document.id):
        places = [p for p in places if not any(p.start < e and s < p.end for s, e in excepted)]
    if rule.yes is None:
        return [replace(place, kept=None, wanted=None) for place in places]
    return places


def mends_at(
    places: Sequence[Place],
    rule: Rule,
    document: Document,
    spans: Iterable[Span],
    others: Iterable[Iterable[Span]],
) -> Mends:
    """What changes if the reading follows the rule at these places."""
    gone, come = set[Span](), set[Span]()
    while places:
        # Where two places share a span, the second must be judged on what the first has left.
        moved, waiting = set[Span](), set()
        for place in places:
            if place.wanted is not None and moved.isdisjoint(place.spans):
                moved.update(place.spans)
                gone |= set(place.spans) - come
                come = come.difference(place.spans).union(place.wanted)
            elif place.wanted is not None:
                waiting.add(place.start)
        if not waiting:
            break
        again = places_of(rule, document, sorted({*spans} - gone | come), others)
        places = [place for place in again if place.start in waiting][: len(waiting)]
    return gone - come, come - gone


def _index_of(spans: Iterable[Span]) -> SpanIndex:
    """A caller who tries many rules on one reading makes its index once."""
    return spans if isinstance(spans, SpanIndex) else SpanIndex(spans)


class _Reading(Struct, frozen=True):
    """One reading beside the others, and the answer by which it is judged."""

    matter: Matter
    yes: bool
    text: str
    index: SpanIndex
    others: Sequence[SpanIndex]

    @property
    def winner(self) -> str:
        """Of two rival concepts."""
        return self.matter.concepts[not self.yes]

    def at(self, start: int, end: int, index: SpanIndex | None = None) -> Spans:
        """The spans of the rule's concepts that touch these characters."""
        near = (index or self.index).touching(((start, end),))
        return tuple(span for span in near if span.concept in self.matter.concepts) if near else ()

    def with_rivals(self) -> Iterator[tuple[Span, Spans]]:
        """Each span that another reading lacks, with what that reading has in its place."""
        own = [span for span in self.index if span.concept in self.matter.concepts]
        for other in self.others if own else ():
            mentions = {span.mention for span in other}
            for span in own:
                if span.mention not in mentions and (
                    theirs := self.at(span.start, span.end, other)
                ):
                    yield span, theirs

    def holding(self, site: Occurrence, index: SpanIndex | None = None) -> Spans:
        start, end, _ = site
        there = self.at(start, end, index)
        return there and tuple(span for span in there if covers(span, start, end))


def _keeps(site: Occurrence, spans: Spans = ()) -> Place:
    return Place(site.start, site.end, True, spans)


def _breaks(site: Occurrence, spans: Spans, wanted: Spans | None) -> Place:
    return Place(site.start, site.end, False, spans, wanted)


def _taking_in(reading: _Reading, site: Occurrence, span: Span) -> Place:
    """The span has the words, as “yes” wants it."""
    if reading.yes:
        return _keeps(site, (span,))
    return _breaks(site, (span,), cut(span, site.outer, reading.text))


def _leaving_out(reading: _Reading, site: Occurrence, spans: Spans, piece: Fragment) -> Place:
    """The spans lack this piece around the words, as “no” wants it."""
    if reading.yes:
        return _breaks(site, spans, joined(spans, piece, spans[0].concept))
    return _keeps(site, spans)


def _marked(reading: _Reading, site: Occurrence) -> Place | None:
    """Words that are a part of something else, as “pain” is of “pain clinic”, are left alone."""
    (start, end, outer), concept = site, reading.matter.concepts[0]
    near, own = reading.index.touching(((start, end),)), reading.at(start, end)
    just = tuple(span for span in near if is_just(span, start, end, reading.text))
    if not reading.yes:
        if alone := tuple(span for span in own if span in just):
            return _breaks(site, alone, ())
        return None if len(just) < len(near) else _keeps(site)
    if holding := reading.holding(site):
        return _keeps(site, holding)
    rivals = {span.concept for span in near if span not in own}
    if not rivals or any(
        reading.holding(site, other)  # another coder shows that the two may overlap
        and rivals <= {span.concept for span in other.touching(((start, end),))}
        for other in reading.others
    ):
        return _breaks(site, own, joined(own, outer, concept))
    if len(just) == len(near):
        return _breaks(site, just, joined(just, (start, end), concept))
    return None


def _at_edge(reading: _Reading, site: Occurrence) -> Place | None:
    (start, end, (left, right)), text = site, reading.text
    leading = reading.matter.topic == Topic.LEADING
    if holding := reading.holding(site):
        for span in holding:
            words = has_words(text, span.start, start), has_words(text, end, span.end)
            if words == (not leading, leading):
                return _taking_in(reading, site, span)
        return None
    for span in reading.at(right, right + _REACH) if leading else reading.at(left - _REACH, left):
        gap = (right, span.start) if leading else (span.end, left)
        piece = (left, span.start) if leading else (span.end, right)
        if gap[0] <= gap[1] and _is_free(reading, site, span) and _is_close(reading, site, gap):
            return _leaving_out(reading, site, (span,), piece)
    return None


def _is_free(reading: _Reading, site: Occurrence, neighbour: Span) -> bool:
    """Whether the words are in no span, but for one that lies around their neighbour too."""
    near = reading.index.touching(((site.start, site.end),))
    return all(covers(span, neighbour.start, neighbour.end) for span in near)


def _is_close(reading: _Reading, site: Occurrence, gap: Fragment) -> bool:
    """A comma or a full stop parts them, unless another coder's span runs across it."""
    if _CLOSE.fullmatch(reading.text, *gap):
        return True
    across = (span for other in reading.others for span in reading.holding(site, other))
    return not has_words(reading.text, *gap) and any(
        covers(span, gap[0] - 1, gap[1] + 1) for span in across
    )


def _inside(reading: _Reading, site: Occurrence) -> Place | None:
    (start, end, (left, right)), text = site, reading.text
    for span in reading.holding(site):
        if has_words(text, span.start, start) and has_words(text, end, span.end):
            return _taking_in(reading, site, span)
    if reading.at(start, end):
        return None
    for before in reading.at(left - _REACH, left):
        for after in reading.at(right, right + _REACH):
            gap_start = max(e for _, e in before.fragments if e <= start)
            gap_end = min(s for s, _ in after.fragments if s >= end)
            if (
                before.concept == after.concept
                and _is_close(reading, site, (min(gap_start, left), left))
                and _is_close(reading, site, (right, max(gap_end, right)))
            ):
                spans = tuple(dict.fromkeys([before, after]))
                return _leaving_out(reading, site, spans, (gap_start, gap_end))
    return None


def _passage(reading: _Reading, site: Occurrence) -> Place | None:
    """The words are only a cue. How far their passage reaches, another reading must show."""
    holding, text = reading.holding(site), reading.text
    if bool(holding) == reading.yes:
        return _keeps(site, holding)
    for other in reading.others:
        if reading.yes and (theirs := reading.holding(site, other)):
            return _as_far_as(reading, site, theirs[0])
        if not reading.yes and not reading.at(site.start, site.end, other):
            span = holding[0]
            piece = _piece(site, span, reading.at(span.start, span.end, other), text)
            return _breaks(site, (span,), cut(span, piece, text))
    stands_alone = reading.matter.topic == Topic.SPAN and all(
        len(sentences_of((span.start, span.end), text)) == 1 for span in holding
    )
    return _breaks(site, holding, () if holding and stands_alone else None)


def _as_far_as(reading: _Reading, site: Occurrence, theirs: Span) -> Place:
    own, text = reading.at(theirs.start, theirs.end), reading.text
    start, end = _piece(site, theirs, own, text)
    beside = tuple(span for span in own if shared_length(span.fragments, ((start - 1, end + 1),)))
    is_worded = has_words(text, start, end)  # a cue of punctuation alone would be trimmed away
    words_start, words_end = trimmed((start, end), text) if is_worded else (start, end)
    if start != theirs.start and not any(covers(span, start - 1, start) for span in beside):
        start = words_start
    if end != theirs.end and not any(covers(span, end, end + 1) for span in beside):
        end = words_end
    return _breaks(site, beside, joined(beside, (start, end), theirs.concept))


def _piece(site: Occurrence, holder: Span, lacking: Spans, text: str) -> Fragment:
    """What the one span has around the words and the others lack, within its sentence."""
    start, end = next((s, e) for s, e in holder.fragments if s <= site.start < e)
    edges = [fragment for span in lacking for fragment in span.fragments]
    start = max([start, *(e for _, e in edges if e <= site.start)])
    end = min([end, *(s for s, _ in edges if s >= site.end)])
    around = [
        (s, e) for s, e in sentences_of((start, end), text) if s < site.end and site.start < e
    ]
    return around[0][0], around[-1][1]


def _concept_of_words(reading: _Reading, site: Occurrence) -> Place | None:
    spans = tuple(s for s in reading.holding(site) if is_just(s, *site[:2], reading.text))
    if any(span.concept == reading.winner for span in spans):
        return _keeps(site, spans)
    wanted = tuple(replace(span, concept=reading.winner) for span in spans)
    return _breaks(site, spans, wanted) if spans else None


def _rival_concepts(reading: _Reading) -> Iterator[Place]:
    """Where the reading has only the one concept, and another has only the other."""
    for span, theirs in reading.with_rivals():
        if any(rival.concept == span.concept for rival in theirs):
            continue
        own = reading.at(*extent_of((span, *theirs)))
        is_alone = all(beside.concept == span.concept for beside in own)
        if is_alone and _share(own, theirs) >= RIVAL_SHARE:
            kept = span.concept == reading.winner
            wanted = None if kept else (replace(span, concept=reading.winner),)
            yield Place(span.start, span.end, kept, (span,), wanted)


def _share(these: Spans, those: Spans) -> float:
    a, b = (united(f for span in spans for f in span.fragments) for spans in (these, those))
    return shared_length(a, b) / sum(end - start for start, end in united(a + b))


def _rival_splits(reading: _Reading) -> Iterator[Place]:
    """Where another reading has the same words in more pieces, or in fewer."""
    for extent in {extent_of((span, *rivals)) for span, rivals in reading.with_rivals()}:
        own = reading.at(*extent)
        for other in reading.others:
            theirs = reading.at(*extent_of(own), other)
            pieces = [(sum(len(s.fragments) for s in side), len(side)) for side in (own, theirs)]
            if pieces[0] != pieces[1] and _words(own, reading) == _words(theirs, reading):
                kept = (pieces[0] < pieces[1]) == reading.yes
                alike = {s.attributes for s in own} - {()} <= {s.attributes for s in theirs}
                yield Place(*extent_of(own), kept, own, theirs if alike and not kept else None)


def _words(spans: Spans, reading: _Reading) -> Phrase:
    fragments = united(fragment for span in spans for fragment in span.fragments)
    return words_in(" ".join(reading.text[start:end] for start, end in fragments))


def _rival_values(reading: _Reading) -> Iterator[Place]:
    """Only words can answer a question on an attribute, so none of these is judged."""
    name = reading.matter.attribute
    for span in reading.index:
        for other in reading.others:
            for theirs in reading.at(span.start, span.end, other):
                values = (values_of(own.attributes, name) for own in (span, theirs))
                if theirs.mention == span.mention and len(set(values)) > 1:
                    yield Place(span.start, span.end, None, (span,))


_BY_WORDS = {
    Topic.SPAN: _marked,
    Topic.LEADING: _at_edge,
    Topic.TRAILING: _at_edge,
    Topic.INSIDE: _inside,
    Topic.CONCEPT: _concept_of_words,
}
_BY_RIVALS = {
    Topic.CONCEPT: _rival_concepts,
    Topic.SPLIT: _rival_splits,
    Topic.ATTRIBUTE: _rival_values,
}
