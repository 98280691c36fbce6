"""brat standoff: x.ann beside x.txt, a folder for each coder."""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from doubleread.errors import Problem
from doubleread.formats import losses
from doubleread.formats.decoding import BOM, decode, lines_of
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import (
    BadRecordError,
    Notice,
    Parsed,
    RawReading,
    RawSpan,
    Status,
    clean_name,
    excerpt,
    trying,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools import plain
from doubleread.formats.tools.brat_writer import write

_OFFSET = r"[0-9]{1,12}"
_SPAN = re.compile(
    rf"(T\S*)\s+(\S[^\t]*?) +({_OFFSET} +{_OFFSET}(?: *; *{_OFFSET} +{_OFFSET})*) *(?:\t(.*))?",
    re.S,
)
_EVENT = re.compile(r"(E\S*)\s+[^\s:]+:(\S+).*", re.S)
_ATTRIBUTE = re.compile(r"[AM]\S*\s+(\S+) +(\S+)(?: +(.*))?", re.S)
_LINK = re.compile(r"N\S*\s+(\S+) +(\S+) +(\S+)\s*(.*)", re.S)
_NOTE = re.compile(r"#\S*\t\S+ +(\S+)\s*(.*)", re.S)
_RELATION = re.compile(r"(R\S*|\*)\t.*", re.S)
_NAME_LOST = "Codes are kept as attributes, without their names."


@dataclass
class _Lines:
    """Lines refer to each other by id, in any order, so they are joined only at the end."""

    spans: dict[str, RawSpan] = field(default_factory=dict)
    triggers: dict[str, str] = field(default_factory=dict)
    relations: dict[int, str] = field(default_factory=dict)
    named_codes: list[int] = field(default_factory=list)  # their lines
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
    spans = _with_details(entries, file, parsed)
    parsed.leave_out(
        losses.RELATIONS, file.place(min(entries.relations, default=0)), len(entries.relations)
    )
    parsed.leave_out(losses.EVENTS, file.place(), len(entries.triggers))
    parsed.notices += [Notice(file.place(line), _NAME_LOST) for line in entries.named_codes]
    document = clean_name(file.path.stem)
    # brat makes an empty .ann file for every text, opened or not.
    status: Status = "finished" if spans else "unsure"
    parsed.readings.append(RawReading(file.place(), document, spans, status=status))
    return parsed


def _read_line(line: str, number: int, entries: _Lines) -> None:
    if match := _SPAN.fullmatch(line):
        key, concept, offsets, quote = match.groups()
        if key in entries.spans:
            raise BadRecordError(f"The id {key} is used twice.", "Give each span its own id.")
        pairs = (pair.split() for pair in offsets.split(";"))
        fragments = tuple((int(start), int(end)) for start, end in pairs)
        entries.spans[key] = RawSpan(number, fragments, clean_name(concept), quote)
    elif match := _EVENT.fullmatch(line):
        entries.triggers[match[1]] = match[2]
    elif match := _ATTRIBUTE.fullmatch(line) or _LINK.fullmatch(line):
        entries.details.append((number, match[2], match[1], match[3] or "true"))
        entries.named_codes += [number] if match.re is _LINK and match[4] else []
    elif match := _NOTE.fullmatch(line):
        entries.details.append((number, match[1], None, match[2]))
    elif match := _RELATION.fullmatch(line):
        entries.relations[number] = match[1]
    elif line and not line.startswith("#"):
        raise BadRecordError(
            f"{excerpt(line)} is not a brat annotation.",
            "A span reads “T1<tab>Concept 3 8<tab>quote”. Correct the line or export again.",
        )


def _with_details(entries: _Lines, file: SourceFile, parsed: Parsed) -> tuple[RawSpan, ...]:
    attributes: dict[str, set[tuple[str, str]]] = defaultdict(set)
    notes: dict[str, list[str]] = defaultdict(list)
    for number, target, name, value in entries.details:
        key = entries.triggers.get(target, target)
        if key in entries.spans:
            if name is None:
                notes[key].append(value)
            else:
                attributes[key].add((clean_name(name), clean_name(value)))
        elif key in entries.relations.values():
            what = "Attributes and notes of relations are left out with them."
            parsed.notices.append(Notice(file.place(number), what))
        else:
            what = f"The line points at {key}, which is not in the file."
            parsed.problems.append(Problem(file.place(number), what, "Remove or correct it."))
    return tuple(
        span._replace(attributes=tuple(sorted(attributes[key])), note="\n".join(notes[key]))
        for key, span in entries.spans.items()
    )


def _declared_concepts(lines: list[str]) -> list[str]:
    """The [entities] of annotation.conf, without rules (-), macros (<) and mere headings (!)."""
    concepts, section = [], ""
    for line in map(str.strip, lines):
        if line.startswith("["):
            section = line
        elif section in ("[entities]", "[spans]") and line and line[0] not in "#-<!":
            concepts.append(clean_name(line.split()[0]))
    return concepts


FORMAT = Format("brat", "brat", claims, read, write, folder=True, rank=0, has_features=False)
