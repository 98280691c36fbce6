"""Spans, answers and relations, from a tool that gives each a tag and features."""

from collections.abc import Iterable

from doubleread.corpus.model import LABELS, Answer, Attributes, Fragments
from doubleread.formats.parsed import RawRelation, RawSpan, clean_name

NOTE = "comment"  # the feature that is read and written as a span's note
_NAMING = ("label", "value", "type", "kind", "relation")  # features that say what a thing is


def cleaned(pairs: Iterable[tuple[str, str]]) -> Attributes:
    """Tools write a feature that the coder did not set as an empty one."""
    tidy = {(clean_name(name), clean_name(value)) for name, value in pairs}
    return tuple(sorted((name, value) for name, value in tidy if name and value))


def tagged_answers(tag: str, features: Iterable[tuple[str, str]]) -> list[Answer]:
    """Each feature of a tag on the whole document is a question. Without any, it is a label."""
    tag = clean_name(tag)
    answers = [
        Answer(tag if name.lower() in ("label", "value") else f"{tag} {name}", value)
        for name, value in cleaned(features)
        if name != NOTE
    ]
    return answers or [Answer(LABELS, tag)]


def tagged_relation(
    line: int, source: str, tag: str, target: str, features: Iterable[tuple[str, str]]
) -> RawRelation:
    """Its type is the feature with a name such as “label”, or else its tag."""
    pairs = [pair for pair in cleaned(features) if pair[0].lower() != NOTE]
    naming = (pair for name in _NAMING for pair in pairs if pair[0].lower() == name)
    named = next(naming, ("", clean_name(tag)))
    return RawRelation(line, source, named[1], target, tuple(p for p in pairs if p != named))


def tagged_span(
    line: int,
    fragments: Fragments,
    tag: str,
    quote: str | None,
    features: Iterable[tuple[str, str]],
    key: str = "",
) -> RawSpan:
    pairs = cleaned(features)
    note = "\n".join(value for name, value in pairs if name == NOTE)
    attributes = tuple(pair for pair in pairs if pair[0] != NOTE)
    return RawSpan(line, fragments, clean_name(tag), quote, attributes, note, key)
