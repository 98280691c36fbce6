"""A span's concept, attributes and note, from a tool that gives it a tag and features."""

from collections.abc import Iterable
from dataclasses import replace

from doubleread.corpus.model import Attributes, Fragments
from doubleread.errors import Place
from doubleread.formats.parsed import Notice, Parsed, RawSpan, clean_name

NOTE = "comment"  # the feature that is read and written as a span's note
BY_LAYER = "layer"  # as the user's choice of feature: none, but the layer's or tag's own name
ZERO_LENGTH = "Annotations of no length are left out: they mark no text."


def cleaned(pairs: Iterable[tuple[str, str]]) -> Attributes:
    """Tools write a feature that the coder did not set as an empty one."""
    found = {(clean_name(name), clean_name(value)) for name, value in pairs}
    return tuple(sorted((name, value) for name, value in found if name and value))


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


def finished_spans(
    span: RawSpan, feature: str | None, place: Place, parsed: Parsed, tag_as: str | None = "tag"
) -> list[RawSpan]:
    """The span once for each value of the feature that names its concept; none if it is empty.

    The tag that gave way is kept as the attribute `tag_as`.
    """
    if all(start == end for start, end in span.fragments):
        parsed.notices.append(Notice(place, ZERO_LENGTH))
        return []
    if feature is None or feature.lower() == BY_LAYER:
        return [span]
    chosen = [pair for pair in span.attributes if pair[0].lower() == feature.lower()]
    if not chosen:
        what = f"Spans with no value for “{feature}” take their layer's or tag's name as concept."
        parsed.notices.append(Notice(place, what))
        return [span]
    others = set(span.attributes).difference(chosen) | (
        {(tag_as, span.concept)} if tag_as else set()
    )
    return [replace(span, concept=value, attributes=tuple(sorted(others))) for _, value in chosen]
