"""Which words go with which value of an attribute, as “left” does with side: left."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from doubleread.corpus.model import Span
from doubleread.suggest.texts import FOLDS, Text
from doubleread.suggest.usage import Marked

_AROUND = 8  # tokens
Values = tuple[str, ...]  # of one attribute on one span; none if the span lacks it


class Cue(NamedTuple):
    """Of the `total` spans with this word in or near them, `alike` have the values."""

    word: str  # empty for all the concept's spans
    alike: int
    total: int

    @property
    def share(self) -> float:
        return (self.alike + 0.5) / (self.total + 3)


class AttributeUsage:
    def __init__(self, texts: Iterable[Sequence[Marked]]) -> None:
        spans = [
            (reading.text, span)
            for readings in texts
            for reading in readings
            for span in reading.spans
        ]
        names: dict[str, set[str]] = defaultdict(set)
        for _, span in spans:
            names[span.concept].update(name for name, _ in span.attributes)
        # For each fold, counted in the others.
        self._counts: list[Counter[tuple[object, ...]]] = [Counter() for _ in range(FOLDS)]
        for text, span in spans:
            keys: list[tuple[object, ...]] = []
            for word in _words(text, span) if names[span.concept] else ():
                keys.append((span.concept, word))
                keys += [(span.concept, word, n, values_of(span, n)) for n in names[span.concept]]
            for fold in set(range(FOLDS)) - {text.fold}:
                self._counts[fold].update(keys)

    def cues(self, text: Text, span: Span, name: str) -> list[Cue]:
        """For the span's own values of this attribute. The first is for the concept as a whole."""
        counts, values = self._counts[text.fold], values_of(span, name)
        return [
            Cue(word, counts[span.concept, word, name, values], counts[span.concept, word])
            for word in _words(text, span)
        ]


def values_of(span: Span, name: str) -> Values:
    return tuple(value for key, value in span.attributes if key == name)


def _words(text: Text, span: Span) -> list[str]:
    first, stop, _ = text.mark(span)
    return sorted({"", *text.words[max(0, first - _AROUND) : stop + _AROUND // 2]})
