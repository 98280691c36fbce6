"""Where a quote without offsets stands: at every run of tokens that equals its own, in any case.

Whatever else the file says of its place narrows that down, but never to nothing.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence

from doubleread.corpus.model import Fragment, Quote, Reading, Span
from doubleread.corpus.tokens import tokenize
from doubleread.formats.alignment import common_start
from doubleread.formats.parsed import RawQuote
from doubleread.values import replace

_Words = tuple[str, ...]


class _Text:
    def __init__(self, text: str) -> None:
        self.text, self.tokens = text, tokenize(text)
        self.words = tuple(
            unicodedata.normalize("NFKC", text[start:end]).casefold()
            for start, end in zip(self.tokens.starts, self.tokens.ends, strict=True)
        )
        self._positions = defaultdict(list)
        for position, word in enumerate(self.words):
            self._positions[word].append(position)

    def runs(self, words: _Words) -> list[int]:
        """The first token of each."""
        firsts = self._positions.get(words[0], ())
        return [first for first in firsts if self.words[first : first + len(words)] == words]


def with_quotes(
    reading: Reading, quotes: Sequence[RawQuote], text: str
) -> tuple[Reading, list[RawQuote]]:
    """The reading with a span at each place of each quote, and the quotes that have no place."""
    indexed, spans, nowhere = _Text(text), list(reading.spans), []
    for quote in quotes:
        places = _places(quote, indexed)
        spans += [Span((place,), quote.concept, quote.attributes) for place in places]
        nowhere += [] if places else [quote]
    unplaced = tuple(sorted({Quote(quote.words, quote.concept) for quote in nowhere}))
    return replace(reading, spans=tuple(sorted(spans)), unplaced=unplaced), nowhere


def _places(quote: RawQuote, text: _Text) -> list[Fragment]:
    quoted = _Text(quote.words)
    if quote.start is not None and text.text.startswith(quote.words, quote.start):
        return [(quote.start, quote.start + len(quote.words))]
    if quoted.words:
        firsts = _in_context(text.runs(quoted.words), quote, quoted.words, text)
        places = [_extent(first, quoted, text) for first in firsts]
    else:  # such as “+”
        places = [match.span() for match in re.finditer(re.escape(quote.words), text.text)]
    if 0 < quote.occurrence <= len(places):
        return [places[quote.occurrence - 1]]
    if places and (start := quote.start) is not None:  # language models count characters badly
        return [min(places, key=lambda place: abs(place[0] - start))]
    return places


def _in_context(firsts: list[int], quote: RawQuote, words: _Words, text: _Text) -> list[int]:
    """The runs that have most of the given words around them."""
    if len(firsts) < 2 or not (quote.before or quote.after or quote.context):
        return firsts
    context = _Text(quote.context)
    sides = [(context.words[:i], context.words[i + len(words) :]) for i in context.runs(words)]
    best = set()
    for before, after in sides or [(_Text(quote.before).words, _Text(quote.after).words)]:
        matching = {
            first: common_start(before[::-1], text.words[max(0, first - len(before)) : first][::-1])
            + common_start(after, text.words[first + len(words) : first + len(words) + len(after)])
            for first in firsts
        }
        most = max(matching.values())
        best |= {first for first in firsts if matching[first] == most}
    return sorted(best)


def _extent(first: int, quoted: _Text, text: _Text) -> Fragment:
    """With the quote's own punctuation at either end, where the text has it too: “MRI (3 T)”."""
    start, end = text.tokens.starts[first], text.tokens.ends[first + len(quoted.words) - 1]
    opening, closing = quoted.text[: quoted.tokens.starts[0]], quoted.text[quoted.tokens.ends[-1] :]
    return (
        start - len(opening) * text.text.endswith(opening, 0, start),
        end + len(closing) * text.text.startswith(closing, end),
    )
