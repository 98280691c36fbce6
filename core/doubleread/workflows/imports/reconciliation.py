"""One text for each document of an import, and one reading of it for each layer."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace

from doubleread.corpus.model import Document, Reading
from doubleread.errors import Place, Problem
from doubleread.formats import losses
from doubleread.formats.alignment import differences, moved_spans
from doubleread.formats.copies import Copy
from doubleread.formats.parsed import Notice, excerpt
from doubleread.store import catalogue, readings
from doubleread.store.connection import Connection
from doubleread.wording import counted
from doubleread.workflows.imports.choices import Names, renamed
from doubleread.workflows.imports.draft import Findings, Work

# A setting: the ids that each coder rejected, since the other coder's file may come weeks later.
REJECTIONS = "rejections"


def kept_copies(
    copies: Iterable[Copy], stored: Iterable[Document], findings: Findings
) -> dict[str, Copy]:
    """The project's text stands, or else the most faithful copy. So does a field's first value."""
    kept = {document.id: Copy(Place("the project"), document) for document in stored}
    for copy in sorted(copies, key=lambda copy: (copy.rebuilt, "\r" in copy.document.text)):
        first = kept.setdefault(copy.document.id, copy)
        if copy.document.fields.items() <= first.document.fields.items():
            continue
        fields = {**copy.document.fields, **first.document.fields}
        kept[copy.document.id] = replace(first, document=replace(first.document, fields=fields))
        for name, value in copy.document.fields.items():
            if fields[name] != value:
                what = f"The field “{name}” differs from an earlier copy's, whose value stands."
                findings.notices.append(Notice(copy.place, what))
    return kept


def aligned(copy: Copy, kept: Copy, findings: Findings) -> Reading | None:
    """The copy's reading, if it has one, with offsets into the kept text."""
    text, kept_text = copy.document.text, kept.document.text
    if text == kept_text:
        return copy.reading
    spans = moved_spans(copy.reading.spans if copy.reading else (), text, kept_text)
    if spans is None:
        what = (
            f"The text of document {excerpt(copy.document.id)} differs from its text in "
            f"{kept.place} (there → here): {differences(kept_text, text)}."
        )
        remedy = "Coders must read the same text: correct one copy, or give it another id."
        findings.problems.append(Problem(copy.place, what, remedy))
    if spans is None or copy.reading is None:
        return None
    what = (
        "The text differs from another copy only in white space, line ends or Unicode form. "
        "Its spans were moved onto that copy."
    )
    findings.notices.append(Notice(copy.place, what))
    return replace(copy.reading, spans=spans)


def settle_readings(coder: str, own: Work, kept: Mapping[str, Copy], findings: Findings) -> None:
    firsts: dict[str, Copy] = {}
    for copy in sorted(own.copies, key=lambda copy: copy.status != "finished"):
        name = copy.document.id
        reading = aligned(copy, kept[name], findings)
        if reading is None:
            continue
        if repeats := len(reading.spans) - len(distinct := dict.fromkeys(reading.spans)):
            own.losses.append(losses.Loss(losses.REPEATS, copy.place, repeats))
            reading = replace(reading, spans=tuple(distinct))
            copy = replace(copy, reading=reading)
        first = firsts.setdefault(name, copy)
        if first is copy:
            own.readings[name] = reading
        elif own.readings[name] == reading:
            findings.notices.append(Notice(copy.place, "A reading that is repeated counts once."))
            own.lose(losses.REPEATS, [copy])
        elif first.status == "finished" and copy.status == "unfinished":
            what = "An unfinished reading gives way to the same coder's finished one."
            findings.notices.append(Notice(copy.place, what))
            own.lose(losses.DRAFTS, [copy])
        else:
            what = f"“{coder}” has another reading of document {excerpt(name)} in {first.place}."
            remedy = "If these are two coders, give them different names; if not, remove one."
            findings.problems.append(Problem(copy.place, what, remedy))


def rejections(
    db: Connection,
    work: Mapping[str, Work],
    names: Names,
) -> tuple[dict[str, set[str]], dict[str, str]]:
    """The documents that each coder has rejected so far, and the setting, if that changes."""
    before = _earlier_rejections(db, names)
    after = dict(before)
    for name, one in work.items():
        now = {copy.document.id for copy in one.copies if copy.status == "rejected"}
        if (ids := (now | before.get(name, set())) - one.readings.keys()) or name in before:
            after[name] = ids
    written = json.dumps({name: sorted(ids) for name, ids in after.items()})
    return after, {} if after == before else {REJECTIONS: written}


def _earlier_rejections(db: Connection, names: Names) -> dict[str, set[str]]:
    rejected: dict[str, set[str]] = defaultdict(set)
    for coder, ids in json.loads(catalogue.setting(db, REJECTIONS) or "{}").items():
        if name := renamed(coder, names, catalogue.stored_layers(db)):
            rejected[name].update(ids)
    return dict(rejected)


def rejected_but_read(
    db: Connection,
    rejected: Mapping[str, set[str]],
    read: Mapping[str, Mapping[str, Reading]],
    kept: Mapping[str, Copy],
    pks: Mapping[str, int],
) -> Sequence[str]:
    """The import's documents that one coder rejected and another accepted, now or earlier."""
    ids = {name for found in rejected.values() for name in found if name in kept}
    readers = {coder: ids & found.keys() for coder, found in read.items()}
    stored = {pks[name]: name for name in ids if name in pks}
    for coder, layer in catalogue.layers(db).items():
        if layer.kind == "coder":
            earlier = {stored[pk] for pk in readings.current_of(db, layer, stored)}
            readers[coder] = readers.get(coder, set()) | earlier
    lines = []
    for name in sorted(ids):
        against = sorted(coder for coder, found in rejected.items() if name in found)
        if others := sorted(
            c for c, found in readers.items() if name in found and c not in against
        ):
            lines.append(
                f"{name} {excerpt(kept[name].document.text, 40)}: "
                f"rejected by {', '.join(against)}, accepted by {', '.join(others)}"
            )
    return lines


def withdrawn(
    db: Connection,
    work: Mapping[str, Work],
    pks: Mapping[str, int],
) -> Iterator[Notice]:
    """An import removes no reading, not even one that its coder has since taken back."""
    for name, layer in catalogue.layers(db).items():
        copies = work[name].copies if name in work else []
        ids = {c.document.id: c.place for c in copies if c.document.id not in work[name].readings}
        places = {pks[document]: place for document, place in ids.items() if document in pks}
        what = f"An earlier reading by “{name}” stays, though it is now rejected or left out."
        yield from (Notice(places[pk], what) for pk in readings.current_of(db, layer, places))


def about_new(
    new: Sequence[Copy], stored: Iterable[Document], found: Iterable[Mapping[str, Reading]]
) -> Iterator[Notice]:
    read = {name for one in found for name in one}
    texts = {document.text for document in stored}
    for copy in new:
        if copy.document.id not in read:
            what = "Texts without a reading are kept as documents that nobody has read."
            yield Notice(copy.place, what)
        if copy.document.text in texts and not copy.row_number:
            what = (
                "The same text under another id is another document, and is not compared with it."
            )
            yield Notice(copy.place, what)
        texts.add(copy.document.text)


def about_same_extents(work: Mapping[str, Work]) -> Iterator[str]:
    for name, own in work.items():
        readings = (reading.spans for reading in own.readings.values() if reading.spans[1:])
        if count := sum(len(spans) - len({span.mention for span in spans}) for spans in readings):
            yield (
                f"“{name}” has {counted(count, 'span')} with the extent and concept of another. "
                "They are kept, but count as one in disputes and in the gold standard."
            )
