"""A span's attributes and note, from a tool that gives it a tag and features."""

from collections.abc import Iterable

from doubleread.corpus.model import Attributes, Fragments
from doubleread.formats.parsed import RawSpan, clean_name

NOTE = "comment"  # the feature that is read and written as a span's note


def cleaned(pairs: Iterable[tuple[str, str]]) -> Attributes:
    """Tools write a feature that the coder did not set as an empty one."""
    tidy = {(clean_name(name), clean_name(value)) for name, value in pairs}
    return tuple(sorted((name, value) for name, value in tidy if name and value))


def tagged_span(
    line: int,
    fragments: Fragments,
    tag: str,
    quote: str | None,
    features: Iterable[tuple[str, str]],
) -> RawSpan:
    pairs = cleaned(features)
    note = "\n".join(value for name, value in pairs if name == NOTE)
    attributes = tuple(pair for pair in pairs if pair[0] != NOTE)
    return RawSpan(line, fragments, clean_name(tag), quote, attributes, note)
