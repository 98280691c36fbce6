"""Writes brat standoff: a text and an .ann file for each document, and the configuration."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import count, pairwise
from string import digits

from doubleread.corpus.model import Attributes, Mention, Reading, Relation, Span
from doubleread.formats.file_names import distinct_names, file_names
from doubleread.formats.tools.common import flatten
from doubleread.formats.written import FIELDS_DROPPED, Readings, Written, every_answer, predicted_by

# With this comment, brat shows a span as a tagger's, which nobody has confirmed yet.
UNCONFIRMED = "AnnotationUnconfirmed"
# brat ends a line of an .ann file wherever str.splitlines would, so no quote may hold these.
_SEPARATORS = "\n\r\v\f\x1c\x1d\x1e\x85\u2028\u2029"
# The part of a fragment that lies on one line, without the white space around it.
_ON_ONE_LINE = re.compile(rf"\S(?:[^{_SEPARATORS}]*\S)?")
# Without this rule, brat marks each span that overlaps another as an error.
_ANY_OVERLAP = "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>"
_RENAMED_LINKS = "relations and events whose type or roles are renamed"
_CODE = re.compile(r"\S+?:\S+")  # brat wants the terminology before the entry


@dataclass(frozen=True)
class _Names:
    """How each concept, attribute, value, relation and role is spelled in the files."""

    concepts: Mapping[str, str]
    attributes: Mapping[str, str]
    values: Mapping[str, Mapping[str, str]]  # by attribute; empty for one that is only a flag
    relations: Mapping[str, str]
    roles: Mapping[str, str]


def write_tasks(model: str, readings: Readings) -> Written:
    return write(model, readings, predicted_by(model) if model else "")


def write(layer: str, readings: Readings, mark: str = "") -> Written:
    """With a `mark`, each span is unconfirmed and has that as its comment."""
    written = Written(others_left_out=every_answer(readings))
    stems = file_names((document.id for document, _ in readings), written.changes)
    visible = [flatten.visible(reading, document.text, written) for document, reading in readings]
    names = _names(visible)
    for (document, _), reading in zip(readings, visible, strict=True):
        lines = list(_lines(reading, document.text, names, written.changes))
        written.files[f"{stems[document.id]}.txt"] = document.text.encode()
        written.add_file(f"{stems[document.id]}.ann", lines + _unconfirmed(lines, mark))
        written.changes[FIELDS_DROPPED] += len(document.fields)
    written.add_file("annotation.conf", _declarations(visible, names))
    if labels := list(_labels(names)):
        written.add_file("visual.conf", ["[labels]", *labels, "[drawing]"])
    return written.finished()


def _unconfirmed(lines: Sequence[str], mark: str) -> list[str]:
    keys = [line.partition("\t")[0] for line in lines if line.startswith("T")] if mark else []
    unused = len(lines) + 1  # no line has a number as high as this
    return [f"#{number}\t{UNCONFIRMED} {key}\t{mark}" for number, key in enumerate(keys, unused)]


def _names(readings: Sequence[Reading]) -> _Names:
    values, coded = defaultdict(set), set()
    for reading in readings:
        codes = _codes(reading)
        coded |= {name for name, _ in codes}
        holders: list[Span | Relation] = [*reading.spans, *reading.relations]
        for name, value in (pair for holder in holders for pair in holder.attributes):
            if (name, value) not in codes:
                values[name].add(value)
    events = [event for reading in readings for event in reading.events]
    return _Names(
        distinct_names((span.concept for r in readings for span in r.spans), _type_name),
        distinct_names({*values, *coded}, _type_name),
        {
            name: {} if given == {"true"} else distinct_names(given, _value)
            for name, given in values.items()
        },
        distinct_names((link.type for r in readings for link in r.relations), _type_name),
        distinct_names((role for event in events for role, _ in event.arguments), _type_name),
    )


def _codes(reading: Reading) -> dict[tuple[str, str], str]:
    """The name of each attribute's value that can stand on an N line."""
    return {(c.attribute, c.value): c.name for c in reading.codes if _CODE.fullmatch(c.value)}


def _type_name(name: str) -> str:
    """A line of annotation.conf that starts with a hyphen may be taken for a rule."""
    return re.sub(r"[^A-Za-z0-9_-]|^-", "_", flatten.without_accents(name))


def _value(value: str) -> str:
    """In annotation.conf, commas and bars part the values, and < opens a macro."""
    return re.sub(r"[\s,|]", "_", value).replace("<", "lt")


def _lines(reading: Reading, text: str, names: _Names, changes: Counter[str]) -> Iterator[str]:
    """A trigger's attributes stand on its events, and links point at the first of those."""
    codes, numbers = _codes(reading), count(1)
    for code in reading.codes:
        name = codes.get((code.attribute, code.value))
        changes[flatten.NAMES_DROPPED] += code.name not in ("", name)
        changes["codes without a terminology, written as attributes"] += name is None

    def details(owner: str, attributes: Attributes, note: str = "") -> Iterator[str]:
        for name, value in attributes:
            start = f"{next(numbers)}\t{names.attributes[name]} {owner}"
            changes[flatten.RENAMED_ATTRIBUTES] += names.attributes[name] != name
            if (name, value) in codes:
                yield f"N{start} {value}\t{' '.join(codes[name, value].splitlines())}"
            else:
                spelled = names.values[name].get(value)
                changes["attribute values respelled"] += spelled not in (None, value)
                yield f"A{start} {spelled or ''}".rstrip()
        for line in note.splitlines():
            yield f"#{next(numbers)}\tAnnotatorNotes {owner}\t{line}"

    events_on = defaultdict(list)
    for number, event in enumerate(reading.events, start=1):
        events_on[event.trigger].append(f"E{number}")
    ids: dict[Span, str] = {}
    triggers: dict[Mention, str] = {}  # twins that events tell apart share one
    for number, span in enumerate(reading.spans, start=1):
        key, events = f"T{number}", [] if span.bare in ids else events_on.get(span.bare, [])
        if not events or triggers.setdefault(span.mention, key) == key:
            yield f"{key}\t{names.concepts[span.concept]} {_located(span, text, changes)}"
        changes[flatten.RENAMED_CONCEPTS] += names.concepts[span.concept] != span.concept
        for i, owner in enumerate(events or [key]):
            ids.setdefault(span.bare, owner)
            yield from details(owner, span.attributes, "" if i else span.note)
    for number, event in enumerate(reading.events, start=1):
        head = f"{names.concepts[event.trigger.concept]}:{triggers[event.trigger.mention]}"
        arguments = (f"{names.roles[role]}:{ids[span]}" for role, span in event.arguments)
        yield f"E{number}\t{head} {' '.join(arguments)}"
        changes[_RENAMED_LINKS] += any(names.roles[role] != role for role, _ in event.arguments)
    for number, link in enumerate(reading.relations, start=1):
        ends = f"Arg1:{ids[link.source]} Arg2:{ids[link.target]}"
        yield f"R{number}\t{names.relations[link.type]} {ends}"
        changes[_RENAMED_LINKS] += names.relations[link.type] != link.type
        yield from details(f"R{number}", link.attributes)


def _located(span: Span, text: str, changes: Counter[str]) -> str:
    """The offsets and the quote."""
    pieces = [m.span() for s, e in span.fragments for m in _ON_ONE_LINE.finditer(text, s, e)]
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
    offsets = ";".join(f"{start} {end}" for start, end in pieces)
    return f"{offsets}\t{' '.join(text[start:end] for start, end in pieces)}"


def _declarations(readings: Sequence[Reading], names: _Names) -> Iterator[str]:
    """brat shows only what annotation.conf declares, and wants all four sections."""
    roles: dict[str, set[str]] = defaultdict(set)
    entities = set()
    for reading in readings:
        triggers = {event.trigger for event in reading.events}
        entities |= {span.concept for span in reading.spans if span.bare not in triggers}
        for event in reading.events:
            spelled = (names.roles[role] for role, _ in event.arguments)
            roles[event.trigger.concept] |= {role.rstrip(digits) or role for role in spelled}
    yield from ("[entities]", *sorted(names.concepts[concept] for concept in entities))
    yield from ("[relations]", _ANY_OVERLAP)
    yield from (f"{name}\tArg1:<ANY>, Arg2:<ANY>" for name in sorted(names.relations.values()))
    yield "[events]"
    for concept in sorted(roles):
        arguments = ", ".join(f"{role}*:<ANY>" for role in sorted(roles[concept]))
        yield f"{names.concepts[concept]}\t{arguments}".rstrip()
    yield "[attributes]"
    holder = "<ANY>" if roles or names.relations else "<ENTITY>"
    for name in sorted(names.values):
        values = "|".join(sorted(names.values[name].values()))
        yield f"{names.attributes[name]}\tArg:{holder}" + (f", Value:{values}" if values else "")


def _labels(names: _Names) -> Iterator[str]:
    """The lines of visual.conf, by which brat shows a renamed concept under its own name."""
    for name, spelled in sorted({**names.attributes, **names.relations, **names.concepts}.items()):
        label = " ".join(re.sub(r"[|!]", " ", name).replace("<", "lt ").split())
        if spelled != name and label:
            yield f"{spelled} | {label}"
