"""brat standoff: x.ann beside x.txt, a folder for each coder."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from itertools import pairwise

from doubleread.corpus.model import Code
from doubleread.errors import Problem
from doubleread.formats import losses
from doubleread.formats.decoding import BOM, decode, lines_of
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import (
    BadRecordError,
    Notice,
    Parsed,
    RawEvent,
    RawReading,
    RawRelation,
    RawSpan,
    clean_name,
    excerpt,
    trying,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools import plain
from doubleread.formats.tools.brat_writer import UNCONFIRMED, write, write_tasks
from doubleread.formats.written import PREDICTED_BY
from doubleread.values import replace

_OFFSET = r"[0-9]{1,12}"
_SPAN = re.compile(
    rf"(T\S*)\s+(\S[^\t]*?) +({_OFFSET} +{_OFFSET}(?: *; *{_OFFSET} +{_OFFSET})*) *(?:\t(.*))?",
    re.S,
)
_EVENT = re.compile(r"(E\S*)\s+[^\s:]+:(\S+)(.*)", re.S)
_ATTRIBUTE = re.compile(r"[AM]\S*\s+(\S+) +(\S+)(?: +(.*))?", re.S)
_CODE = re.compile(r"N\S*\s+(\S+) +(\S+) +(\S+)\s*(.*)", re.S)
_NOTE = re.compile(r"#\S*\t\S+ +(\S+)\s*(.*)", re.S)
# Coders work in the files that we gave predictions in, and these comments stay. They are no notes.
_PREDICTED = re.compile(rf"#\S*\t{UNCONFIRMED} \S+\t{PREDICTED_BY}")
_RELATION = re.compile(r"(R\S*)\s+(\S+) +(\S+):(\S+) +(\S+):(\S+)(?:\t.*)?", re.S)
_EQUIVALENCE = re.compile(r"\*\t(\S+) +([^\t]+).*", re.S)
_OTHER_LINK = re.compile(r"(R\S*|\*)\t.*", re.S)
_ARGUMENT = re.compile(r"(\S+):(\S+)")
_WHICH_EVENT = (
    "A link to one of several events on one trigger, with the same attributes, is kept as a link "
    "to that trigger."
)
_Attributes = dict[str, set[tuple[str, str]]]
_Notes = dict[str, list[str]]


@dataclass
class _Lines:
    """Lines refer to each other by id, in any order, so they are joined only at the end."""

    spans: dict[str, RawSpan] = field(default_factory=dict)
    events: dict[str, RawEvent] = field(default_factory=dict)
    relations: list[tuple[str, RawRelation]] = field(default_factory=list)
    equivalences: list[tuple[int, str, list[str]]] = field(default_factory=list)
    other_links: dict[int, str] = field(default_factory=dict)  # their ids, by line
    codes: list[Code] = field(default_factory=list)
    # The line, the id that it points at, the attribute's name (None for a note) and the value.
    details: list[tuple[int, str, str | None, str]] = field(default_factory=list)


def claims(file: SourceFile, head: str, context: Context) -> bool:
    if file.suffix == ".txt":  # whatever it looks like, it is the text of its .ann
        return file.path.with_suffix(".ann") in context.files
    return file.suffix == ".ann" or file.path.name == "annotation.conf"


def read(file: SourceFile, context: Context) -> Parsed:
    if file.suffix == ".txt":
        return plain.read(file, context)
    parsed = Parsed(origin=file.path.parent, split_at_line_breaks=True)
    lines = lines_of(decode(file))
    if file.suffix == ".conf":
        parsed.concepts = _declared_concepts(lines)
        return parsed
    entries = _Lines()
    for number, line in enumerate(lines, start=1):
        with trying(parsed, file.place(number)):
            _read_line(line.lstrip(BOM).strip(), number, entries)
    if parsed.problems:
        return parsed
    for number in entries.other_links:
        parsed.leave_out(losses.RELATIONS, file.place(number))
    parsed.readings.append(_reading(entries, file, parsed))
    return parsed


def _read_line(line: str, number: int, entries: _Lines) -> None:
    if match := _SPAN.fullmatch(line):
        key, concept, offsets, quote = match.groups()
        if key in entries.spans:
            raise BadRecordError(f"The id {key} is used twice.", "Give each span its own id.")
        pairs = (pair.split() for pair in offsets.split(";"))
        fragments = tuple((int(start), int(end)) for start, end in pairs)
        entries.spans[key] = RawSpan(number, fragments, clean_name(concept), quote, key=key)
    elif match := _EVENT.fullmatch(line):
        if match[1] in entries.events:
            raise BadRecordError(f"The id {match[1]} is used twice.", "Give each event its own id.")
        arguments = _ARGUMENT.findall(clean_name(match[3]).partition("\t")[0])
        entries.events[match[1]] = RawEvent(number, match[2], tuple(arguments))
    elif match := _ATTRIBUTE.fullmatch(line) or _CODE.fullmatch(line):
        name, value = clean_name(match[1]), clean_name(match[3] or "true")
        entries.details.append((number, match[2], name, value))
        entries.codes += [Code(name, value, match[4])] if match.re is _CODE else []
    elif match := _NOTE.fullmatch(line):
        if not _PREDICTED.match(line):
            entries.details.append((number, match[1], None, match[2]))
    elif match := _RELATION.fullmatch(line):
        key, name, role, source, other_role, target = match.groups()
        if (role, other_role) == ("Arg2", "Arg1"):
            source, target = target, source
        entries.relations.append((key, RawRelation(number, source, clean_name(name), target)))
    elif (match := _EQUIVALENCE.fullmatch(line)) and len(members := match[2].split()) > 1:
        entries.equivalences.append((number, clean_name(match[1]), members))
    elif match := _OTHER_LINK.fullmatch(line):
        entries.other_links[number] = match[1]
    elif line and not line.startswith("#"):
        raise BadRecordError(
            f"{excerpt(line)} is not a brat annotation.",
            "A span reads “T1<tab>Concept 3 8<tab>quote”. Correct the line or export again.",
        )


def _reading(entries: _Lines, file: SourceFile, parsed: Parsed) -> RawReading:
    attributes, notes = _details(entries, file, parsed)
    spans, keys = _spans(entries, attributes, notes)
    relations = []
    for key, link in entries.relations:
        source, target, own = keys[link.source], keys[link.target], tuple(sorted(attributes[key]))
        relations.append(RawRelation(link.line, source, link.type, target, own))
    for line, name, members in entries.equivalences:
        # A set has no order, so the text gives it one that is the same for every coder.
        ends = sorted((keys[m] for m in members), key=lambda k: spans[k].fragments if k else ())
        relations += [RawRelation(line, source, name, target) for source, target in pairwise(ends)]
    events = [
        RawEvent(event.line, keys[key], tuple((role, keys[end]) for role, end in event.arguments))
        for key, event in entries.events.items()
    ]
    sharing = Counter(event.trigger for event in events)
    targets = [argument for event in entries.events.values() for _, argument in event.arguments]
    targets += [end for _, link in entries.relations for end in (link.source, link.target)]
    parsed.notices += [
        Notice(file.place(entries.events[target].line), _WHICH_EVENT)
        for target in targets
        if target in entries.events and sharing[keys[target]] > 1
    ]
    return RawReading(
        file.place(),
        clean_name(file.path.stem),
        tuple(spans.values()),
        # brat makes an empty .ann file for every text, opened or not.
        status="finished" if spans else "unsure",
        relations=tuple(relations),
        events=tuple(events),
        codes=tuple(entries.codes),
    )


def _details(entries: _Lines, file: SourceFile, parsed: Parsed) -> tuple[_Attributes, _Notes]:
    """By the id that they point at."""
    attributes: _Attributes = defaultdict(set)
    notes: _Notes = defaultdict(list)
    links = {*(key for key, _ in entries.relations), *entries.other_links.values()}
    for number, key, name, value in entries.details:
        if key not in entries.spans and key not in entries.events and key not in links:
            what = f"The line points at {key}, which is not in the file."
            parsed.problems.append(Problem(file.place(number), what, "Remove or correct it."))
        elif name is not None:
            attributes[key].add((name, value))
        elif key in links:
            parsed.notices.append(Notice(file.place(number), "Notes on relations are left out."))
        else:
            notes[key].append(value)
    return attributes, notes


def _spans(
    entries: _Lines, attributes: _Attributes, notes: _Notes
) -> tuple[dict[str, RawSpan], dict[str, str]]:
    """The spans by their keys, and the key for the id of each span and event; empty for other ids.

    An event's attributes are its trigger's, so a trigger is a span for each set of them.
    """
    events_on = defaultdict(list)
    for key, event in entries.events.items():
        events_on[event.trigger].append(key)
    spans, keys = {}, defaultdict(str)
    for key, span in entries.spans.items():
        keys[key] = key
        if key not in events_on and key not in attributes and key not in notes:
            spans[key] = span
            continue
        twins = defaultdict(list)
        for owner in events_on.get(key, [key]):
            twins[tuple(sorted(attributes[key] | attributes[owner]))].append(owner)
        for i, (pairs, owners) in enumerate(twins.items()):
            twin = owners[0] if i else key
            note = "\n".join(line for x in dict.fromkeys([key, *owners]) for line in notes[x])
            spans[twin] = replace(span, attributes=pairs, note=note, key=twin)
            keys |= dict.fromkeys(owners, twin)
    return spans, keys


def _declared_concepts(lines: list[str]) -> list[str]:
    """The [entities] of annotation.conf, without rules (-), macros (<) and mere headings (!)."""
    concepts, section = [], ""
    for line in map(str.strip, lines):
        if line.startswith("["):
            section = line
        elif section in ("[entities]", "[spans]") and line and line[0] not in "#-<!":
            concepts.append(clean_name(line.split()[0]))
    return concepts


FORMAT = Format(
    "brat",
    "brat",
    claims,
    read,
    write,
    folder=True,
    rank=0,
    has_features=False,
    write_tasks=write_tasks,
)
