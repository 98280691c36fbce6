"""Two copies of a document's text: are they the same words, and where does a span move to?"""

import hashlib
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from difflib import SequenceMatcher
from functools import cache
from itertools import accumulate

from doubleread.corpus.model import Span, SpanChange, united
from doubleread.formats.parsed import excerpt
from doubleread.values import replace

_DIFF_WORDS = 1000  # past the first difference; comparing takes quadratic time
_DIFF_PLACES = 3
_CONTEXT_WORDS = 3


def bare(text: str) -> str:
    """What copies of a text share, whatever their spacing, line ends and Unicode form."""
    return unicodedata.normalize("NFD", "".join(text.split()))


def text_id(text: str) -> str:
    """The id of a document that is known only by its text."""
    return "text-" + hashlib.sha256(bare(text).encode()).hexdigest()[:12]


def move_between(source: str, target: str) -> SpanChange | None:
    """Gives a span its place in the target. None if the copies differ in their words."""
    if bare(source) != bare(target):
        return None
    offsets = cache(_bare_offsets)  # many copies have no span to move

    def moved(span: Span) -> Span:
        here, there = offsets(source), offsets(target)
        fragments = united(
            (bisect_right(there, here[start]) - 1, bisect_left(there, here[end]))
            for start, end in span.fragments
        )
        return replace(span, fragments=fragments)

    return moved


def _bare_offsets(text: str) -> list[int]:
    """For each offset in the text, the offset in its bare form."""
    widths = {character: len(bare(character)) for character in set(text)}
    return [0, *accumulate(map(widths.__getitem__, text))]


def differences(old: str, new: str) -> str:
    """The first places where two texts part, as in “no [focal → local] mass”."""
    left, right = (unicodedata.normalize("NFC", text).split() for text in (old, new))
    start = max(0, common_start(left, right) - _CONTEXT_WORDS)
    cut = max(len(left), len(right)) > start + _DIFF_WORDS
    left, right = left[start : start + _DIFF_WORDS], right[start : start + _DIFF_WORDS]
    steps = SequenceMatcher(None, left, right, autojunk=False).get_opcodes()
    if cut and len(steps) > 2:
        steps.pop()  # it may only show where the two were cut
    changes = [step[1:] for step in steps if step[0] != "equal"]
    places = []
    for i, j, k, m in changes[:_DIFF_PLACES]:
        change = f"[{_few(left[i:j])} → {_few(right[k:m])}]"
        before, after = left[max(0, i - _CONTEXT_WORDS) : i], left[j : j + _CONTEXT_WORDS]
        places.append(excerpt(f"{' '.join(before)[-40:]} {change} {' '.join(after)[:40]}", 220))
    return ", ".join(places) + (" and elsewhere" if len(changes) > _DIFF_PLACES else "")


def _few(words: list[str]) -> str:
    return excerpt(" ".join(words))[1:-1] or "(nothing)"


def common_start(first: Sequence[str], second: Sequence[str]) -> int:
    differing = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
