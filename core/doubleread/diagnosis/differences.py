"""A dispute of two coders, taken apart into the single things that they did differently."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from operator import itemgetter

from msgspec import Struct

from doubleread.agreement.attributes import alike_in_extent
from doubleread.corpus.guideline import Topic
from doubleread.corpus.labelling import values_of
from doubleread.corpus.model import Fragment, Fragments, Span, united
from doubleread.corpus.tokens import Tokens
from doubleread.corpus.wordings import Phrase, sentences_of, words_in
from doubleread.diagnosis.evidence import ComparedDocument, Example, with_gaps
from doubleread.disputes import Kind

_BETWEEN = " \t\r\n,;:."
_OF_BOUNDARIES = (Topic.LEADING, Topic.TRAILING, Topic.INSIDE, Topic.SPLIT)
# Stretches of t-units, numbered in their document, by coder (0 or 1) and concept.
Units = Mapping[tuple[int, str], Fragments]


class Difference(Struct, frozen=True):
    topic: Topic
    # The concept. Or two rivals in order, or the concept and the attribute's name.
    subject: tuple[str, ...]
    # Who has more: the span, the words, the joined span, the first rival or the attribute.
    side: int | None
    words: Phrase
    example: Example
    units: Units  # that one coder alone marked, and that settling this would make agreed


def differences_in(
    compared: ComparedDocument, coders: Sequence[str], tokens: Tokens
) -> Iterator[Difference]:
    document, text = compared.document, compared.document.text
    marked = _units([compared.readings[coder].spans for coder in coders], tokens)
    for key, dispute in compared.disputes.items():
        options = [dispute.options[coder] for coder in coders]
        spans, over = dispute.spans, compared.overlapping(dispute)
        whole = spans[0].start, max(span.end for span in spans)
        disputed = {
            (side, concept): without(units, marked.get((1 - side, concept), ()))
            for (side, concept), units in _units(options, tokens).items()
        }
        for topic, subject, side, piece in _parts(dispute.kind, options, whole, text):
            gaps = with_gaps(spans) if topic not in _OF_BOUNDARIES else ()
            example = Example(document, *_trimmed(piece, text), dispute.options, key, gaps, over)
            # A stretch takes with it the separators on both sides.
            first, after = tokens.within(*piece)
            units = {name: _clip(own, 2 * first - 1, 2 * after) for name, own in disputed.items()}
            words = words_in(example.words) or (example.words or " ",)
            yield Difference(topic, subject, side, words, example, units)


def without(own: Fragments, other: Sequence[Fragment]) -> Fragments:
    """What lies in the one and not in the other. Each is in order, and has no overlaps."""
    left = []
    for start, end in own:
        first = bisect_right(other, start, key=itemgetter(1))
        for cut_start, cut_end in other[first : bisect_left(other, end, key=itemgetter(0))]:
            left.append((start, cut_start))
            start = cut_end
        left.append((start, end))
    return tuple((start, end) for start, end in left if start < end)


def _clip(own: Fragments, start: int, end: int) -> Fragments:
    return tuple((max(s, start), min(e, end)) for s, e in own if start < e and s < end)


def _units(sides: Sequence[Sequence[Span]], tokens: Tokens) -> Units:
    units: dict[tuple[int, str], list[Fragment]] = defaultdict(list)
    for side, spans in enumerate(sides):
        for span in spans:
            for fragment in span.fragments:
                first, after = tokens.within(*fragment)
                if first < after:
                    units[side, span.concept].append((2 * first, 2 * after - 1))
    return {name: united(own) for name, own in units.items()}


_Part = tuple[Topic, tuple[str, ...], int | None, Fragment]


def _parts(
    kind: Kind, options: Sequence[Sequence[Span]], whole: Fragment, text: str
) -> list[_Part]:
    a, b = options
    concept = (a or b)[0].concept
    # Each sentence of a long passage may raise a question of its own.
    if kind == Kind.ONE_ONLY:
        pieces = [whole] if with_gaps(a or b) else sentences_of(whole, text)
        return [(Topic.SPAN, (concept,), int(not a), piece) for piece in pieces]
    if kind == Kind.ATTRIBUTE:
        return [(Topic.ATTRIBUTE, (concept, name), side, whole) for name, side in _unlike(a, b)]
    if kind in (Kind.CONCEPT, Kind.CONCEPT_BOUNDARY):
        concepts = (sorted({span.concept for span in option}) for option in options)
        rivals = [(x, y) for x, y in product(*concepts) if x != y]
        return [(Topic.CONCEPT, (min(x, y), max(x, y)), int(y < x), whole) for x, y in rivals]
    covers = [united(f for span in option for f in span.fragments) for option in options]
    parts: list[_Part] = [
        (_where(piece, covers[1 - side], text), (concept,), side, sentence)
        for side in (0, 1)
        for piece in without(covers[side], covers[1 - side])
        for sentence in sentences_of(piece, text)
    ]
    # The same characters, in spans that touch or overlap.
    return parts or [
        (Topic.SPLIT, (concept,), None if len(a) == len(b) else len(b) < len(a), whole)
    ]


def _unlike(a: Sequence[Span], b: Sequence[Span]) -> list[tuple[str, int | None]]:
    """The attributes in which one mention's spans differ, each with who alone gives a value."""
    paired = alike_in_extent(a, b)
    # A twin that is left over is set against the other coder's span that is most like it.
    spare_a, spare_b = (
        {s.bare for s in own} - {pair[i] for pair in paired} for i, own in enumerate((a, b))
    )
    paired += [pair for span in spare_a for pair in alike_in_extent([span], b)]
    paired += [pair for span in spare_b for pair in alike_in_extent(a, [span])]
    sides: dict[str, set[int | None]] = defaultdict(set)
    for pair in paired:
        for name, _ in {*pair[0].attributes} ^ {*pair[1].attributes}:
            x, y = (values_of(span.attributes, name) for span in pair)
            sides[name].add(None if x and y else int(not x))
    return [(name, own.pop() if len(own) == 1 else None) for name, own in sorted(sides.items())]


def _trimmed(piece: Fragment, text: str) -> Fragment:
    """Without what only parts it from its neighbours, unless that is all."""
    start, words = piece[0], text[piece[0] : piece[1]]
    if not (kept := words.strip(_BETWEEN)):
        return piece
    start += len(words) - len(words.lstrip(_BETWEEN))
    return start, start + len(kept)


def _where(piece: Fragment, other: Fragments, text: str) -> Topic:
    if piece[1] <= other[0][0]:
        return Topic.LEADING
    if piece[0] >= other[-1][1]:
        return Topic.TRAILING
    return Topic.INSIDE if words_in(text[piece[0] : piece[1]]) else Topic.SPLIT
