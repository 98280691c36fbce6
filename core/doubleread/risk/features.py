"""The paper's features F1 to F19, for a span at any offsets. Each is a string that is present."""

import re
from collections.abc import Iterator

from doubleread.corpus.i2b2_tags import classes_of
from doubleread.corpus.model import Fragment, Span
from doubleread.corpus.risk_factors import MEASUREMENTS
from doubleread.risk.text.note import Note
from doubleread.risk.text.triggers import (
    FAMILY_WORDS,
    MODALITY_WORDS,
    NEGATION_WORDS,
    TARGET_WORDS,
)

WIDTH = 5
_CUE_WIDTH = 10
_NUMBER = re.compile(r"\d+(?:\.\d+)?")
_NAME = re.compile(r"[^\W\d]+(?:\d[^\W\d]+)?")
_VALUE = re.compile(r"(?<![aA\d])\d+(?:[.,/]\d+)*")  # not the 1 of "A1c"
_DISTANCES = ((12, "12+"), (8, "8-11"), (5, "5-7"))


def mention_features(note: Note, span: Span) -> frozenset[str]:
    """For validity and polarity: F1 to F11, and for a measurement F12 to F17."""
    key = ("mention", span)
    if key not in note.features:
        measured = _measurement(note, span) if span.concept in MEASUREMENTS else ()
        note.features[key] = context_features(note, span).union(measured)
    return note.features[key]


def time_features(note: Note, span: Span) -> frozenset[str]:
    """F1 to F11, F18 and F19."""
    classes = (f"F19={name}" for name in classes_of(span))
    return context_features(note, span).union([f"F18={span.concept}"], classes)


def smoking_features(note: Note, spans: list[Span]) -> frozenset[str]:
    """F1 to F11 of all the mentions together, and their own words, as in "nonsmoker"."""
    inside = (f"own={word}" for span in spans for word in note.words(span.start, span.end))
    return frozenset(inside).union(*(context_features(note, span) for span in spans))


def context_features(note: Note, span: Span) -> frozenset[str]:
    """F1 to F11."""
    key = ("context", Span(span.fragments, ""))
    if key not in note.features:
        note.features[key] = frozenset(_context(note, span))
    return note.features[key]


def _context(note: Note, span: Span) -> Iterator[str]:
    start, end = note.sentence(span.start, span.end)
    earlier = note.words(start, span.start)[::-1]
    before, after = earlier[:WIDTH], note.words(span.end, end)[:WIDTH]
    yield from (f"F1={i}:{word}" for i, word in enumerate(before, 1))
    yield from (f"F2={i}:{word}" for i, word in enumerate(after, 1))
    yield from (f"F3={'0' if _NUMBER.fullmatch(word) else word}" for word in before + after)
    if any(word.removesuffix("'s") in FAMILY_WORDS for word in before + after):
        yield "F4"
    for name, listed in ("F5", NEGATION_WORDS), ("F6", MODALITY_WORDS):
        for word in listed.intersection(earlier[:_CUE_WIDTH]):
            yield from (name, f"{name}={word}")
    context = note.context(span.fragments[0])
    yield f"F7={'negated' if context.negated else 'affirmed'}"
    yield f"F8={'historical' if context.historical else 'recent'}"
    yield f"F9={'hypothetical' if context.hypothetical else 'actual'}"
    if context.uncertain:
        yield "F9=uncertain"
    yield f"F10={'other' if context.other else 'patient'}"
    section = note.section(span.start)
    if section.name:
        yield f"F11={section.name}"
        yield f"F11 kind={section.kind}"


def name_and_value(note: Note, span: Span) -> tuple[Fragment, Fragment] | None:
    """A measurement's two parts. In a plain highlight, such as "A1c of 7.1", we look for them."""
    if len(span.fragments) > 1:
        return span.fragments[0], span.fragments[-1]
    name = _NAME.search(note.text, span.start, span.end)
    value = name and _VALUE.search(note.text, name.end(), span.end)
    if name and value:
        return name.span(), value.span()
    value = _VALUE.search(note.text, span.start, span.end)
    return ((span.start, span.start), value.span()) if value else None


def _measurement(note: Note, span: Span) -> Iterator[str]:
    parts = name_and_value(note, span)
    if parts is None:
        yield "F14=none"
        return
    (_, name_end), (value_start, value_end) = parts
    between = [i for i in note.token_range(name_end, value_start) if note.starts[i] >= name_end]
    for i in between:
        yield f"F12={note.tokens[i]}"
        yield f"F13={shape(note.text[note.starts[i] : note.ends[i]])}"
    yield f"F14={shape(note.text[value_start:value_end])}"
    gap = note.text[name_end:value_start]
    yield "F15=other line" if "\n" in gap or "\r" in gap else "F15=same line"
    count = len(between)
    yield f"F16={next((name for least, name in _DISTANCES if count >= least), count)}"
    start = note.sentence(span.start, span.end)[0]
    previous = note.words(start, span.start)[-WIDTH:] + note.words(start, value_start)[-WIDTH:]
    if not TARGET_WORDS.isdisjoint(previous):
        yield "F17"


def shape(word: str) -> str:
    return "".join(
        "0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in word
    )
