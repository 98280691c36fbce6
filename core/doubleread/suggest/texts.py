"""Texts as the models see them, and the sample to learn from."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

from doubleread.corpus.folds import digest_of
from doubleread.corpus.model import Span
from doubleread.corpus.tokens import Tokens, tokenize
from doubleread.taggers.features import words_of

FOLDS = 5
# Training costs tokens times concepts. This allows eight concepts 200,000 tokens.
TRAINING_BUDGET, LEAST_TOKENS = 1_600_000, 40_000
Progress = Callable[[str, float], None]
# The first token, the one after the last, and the concept.
Mark = tuple[int, int, str]


@dataclass(frozen=True, eq=False)
class Text:
    text: str
    tokens: Tokens
    words: tuple[str, ...]  # in lower case
    digest: int
    fold: int

    def mark(self, span: Span) -> Mark:
        """From the span's first token to its last. Empty if it covers none, as “+” does."""
        first, stop = self.tokens.within(span.start, span.end)
        return first, max(first, stop), span.concept

    def marks(self, spans: Iterable[Span]) -> list[Mark]:
        return sorted({mark for mark in map(self.mark, spans) if mark[0] < mark[1]})

    def places(self, phrase: tuple[str, ...]) -> list[int]:
        """Each token at which these words begin."""
        if not phrase:
            return []
        if (places := self._places.get(phrase)) is None:
            starts = self._places.get(phrase[:1], ())
            places = [at for at in starts if self.words[at : at + len(phrase)] == phrase]
            if places:
                self._places[phrase] = places
        return places

    @cached_property
    def _places(self) -> dict[tuple[str, ...], list[int]]:
        """Of every word, and of each longer phrase once it has been found."""
        places: dict[tuple[str, ...], list[int]] = {}
        for at, word in enumerate(self.words):
            places.setdefault((word,), []).append(at)
        return places

    def span(self, mark: Mark) -> Span:
        return Span(((self.tokens.starts[mark[0]], self.tokens.ends[mark[1] - 1]),), mark[2])

    def is_capital(self, at: int) -> bool:
        return 0 <= at < len(self.words) and self.text[self.tokens.starts[at]].isupper()

    def word(self, at: int) -> str:
        return self.words[at] if 0 <= at < len(self.words) else ""

    def gap(self, at: int) -> str:
        """The punctuation before this token."""
        start = self.tokens.ends[at - 1] if at else 0
        end = self.tokens.starts[at] if at < len(self.words) else len(self.text)
        return self.text[start:end].strip()[:3]


def prepared(text: str, fold: int) -> Text:
    tokens = tokenize(text)
    return Text(text, tokens, tuple(map(str.lower, words_of(text, tokens))), digest_of(text), fold)


def sample(texts: Sequence[str], folds: Sequence[int], concepts: int) -> dict[int, Text]:
    """Distinct texts to learn from, by position. Their order depends on their content alone."""
    left = max(LEAST_TOKENS, TRAINING_BUDGET // max(concepts, 8))
    distinct = {digest_of(text): i for i, text in reversed(list(enumerate(texts)))}
    chosen: dict[int, Text] = {}
    for digest in sorted(distinct):
        if left <= 0 and len(chosen) >= 2 * FOLDS:
            break
        position = distinct[digest]
        chosen[position] = text = prepared(texts[position], folds[position])
        left -= len(text.words)
    return chosen
