"""Writes brat standoff: a text and an .ann file for each document, and the configuration."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from doubleread.corpus.model import Span
from doubleread.formats.file_names import distinct_names, file_names
from doubleread.formats.tools.common import flatten
from doubleread.formats.written import FIELDS_DROPPED, Readings, Written, every_label

# brat ends a line of an .ann file wherever str.splitlines would, so no quote may hold these.
_SEPARATORS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
# The part of a fragment that lies on one line, without the white space around it.
_ON_ONE_LINE = re.compile(rf"\S(?:[^{_SEPARATORS}]*\S)?")
# Without this rule, brat marks each span that overlaps another as an error.
_ANY_OVERLAP = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"


@dataclass(frozen=True)
class _Names:
    """How each concept, attribute and value is spelled in the files."""

    concepts: Mapping[str, str]
    attributes: Mapping[str, str]
    values: Mapping[str, Mapping[str, str]]  # by attribute; empty for one that is only a flag


def write(layer: str, readings: Readings) -> Written:
    changes: Counter[str] = Counter()
    left_out: Counter[str] = Counter()
    stems = file_names((document.id for document, _ in readings), changes)
    names = _names([span for _, reading in readings for span in reading.spans])
    files = {}
    for document, reading in readings:
        spans = flatten.visible(reading.spans, document.text, changes, left_out)
        files[f"{stems[document.id]}.txt"] = document.text.encode()
        files[f"{stems[document.id]}.ann"] = _file(_lines(spans, document.text, names, changes))
        changes[FIELDS_DROPPED] += len(document.fields)
    files["annotation.conf"] = _file(_declarations(names))
    if labels := list(_labels(names)):
        files["visual.conf"] = _file(["[labels]", *labels, "[drawing]"])
    return Written(files, +changes, +left_out, every_label(readings))


def _names(spans: Sequence[Span]) -> _Names:
    values = defaultdict(set)
    for span in spans:
        for name, value in span.attributes:
            values[name].add(value)
    return _Names(
        distinct_names((span.concept for span in spans), _type_name),
        distinct_names(values, _type_name),
        {
            name: {} if given == {"true"} else distinct_names(given, _value)
            for name, given in values.items()
        },
    )


def _type_name(name: str) -> str:
    """A line of annotation.conf that starts with a hyphen may be taken for a rule."""
    return re.sub(r"[^A-Za-z0-9_-]|^-", "_", flatten.without_accents(name))


def _value(value: str) -> str:
    """In annotation.conf, commas and bars part the values, and < opens a macro."""
    return re.sub(r"[\s,|]", "_", value).replace("<", "lt")


def _lines(spans: Sequence[Span], text: str, names: _Names, changes: Counter[str]) -> Iterator[str]:
    details = 0
    for number, span in enumerate(spans, start=1):
        pieces = [m.span() for s, e in span.fragments for m in _ON_ONE_LINE.finditer(text, s, e)]
        offsets = ";".join(f"{start} {end}" for start, end in pieces)
        quote = " ".join(text[start:end] for start, end in pieces)
        yield f"T{number}\t{names.concepts[span.concept]} {offsets}\t{quote}"
        changes[flatten.RENAMED_CONCEPTS] += names.concepts[span.concept] != span.concept
        for name, value in span.attributes:
            details += 1
            spelled = names.values[name].get(value)
            yield f"A{details}\t{names.attributes[name]} T{number} {spelled or ''}".rstrip()
            changes[flatten.RENAMED_ATTRIBUTES] += names.attributes[name] != name
            changes["attribute values respelled"] += spelled not in (None, value)
        for line in span.note.splitlines():
            details += 1
            yield f"#{details}\tAnnotatorNotes T{number}\t{line}"
        # brat itself stores a selection over a line feed in pieces, so readers join those again.
        gaps = [(end, start) for (_, end), (start, _) in pairwise(pieces)]
        own_gaps = {(end, start) for (_, end), (start, _) in pairwise(span.fragments)}
        for gap in gaps:
            between = text[slice(*gap)]
            at_line_feed = between.isspace() and "\n" in between
            changes["gaps of a line break between fragments"] += at_line_feed and gap in own_gaps
            changes["cuts in a span at a form feed or the like"] += not (
                at_line_feed or gap in own_gaps
            )


def _declarations(names: _Names) -> Iterator[str]:
    """brat shows only what annotation.conf declares, and wants all four sections."""
    yield from ("[entities]", *sorted(names.concepts.values()))
    yield from ("[relations]", _ANY_OVERLAP, "[events]", "[attributes]")
    for name, spelled in sorted(names.attributes.items()):
        values = "|".join(sorted(names.values[name].values()))
        yield f"{spelled}\tArg:<ENTITY>" + (f", Value:{values}" if values else "")


def _labels(names: _Names) -> Iterator[str]:
    """The lines of visual.conf, by which brat shows a renamed concept under its own name."""
    for name, spelled in sorted({**names.attributes, **names.concepts}.items()):
        label = " ".join(re.sub(r"[|!]", " ", name).replace("<", "lt ").split())
        if spelled != name and label:
            yield f"{spelled} | {label}"


def _file(lines: Iterable[str]) -> bytes:
    return "".join(f"{line}\n" for line in lines).encode()
