"""One text for each document of an import, and one reading of it for each layer."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import accumulate
from operator import eq

from doubleread.corpus.model import Document, Reading
from doubleread.errors import Place, Problem
from doubleread.formats import losses
from doubleread.formats.alignment import differences, move_between
from doubleread.formats.copies import Copy
from doubleread.formats.links import followed, together
from doubleread.formats.parsed import Notice, excerpt
from doubleread.values import replace
from doubleread.workflows.imports.draft import Findings, Work

# Some measures and findings set spans that overlap against each other two by two.
MOST_OVERLAPPING = 1000


def kept_copies(
    copies: Iterable[Copy], stored: Iterable[Document], findings: Findings
) -> dict[str, Copy]:
    """The project's text stands, or else the most faithful copy. So does a field's first value."""
    kept = {document.id: Copy(Place("the project"), document) for document in stored}
    for copy in sorted(copies, key=lambda copy: (copy.rebuilt, "\r" in copy.document.text)):
        first = kept.setdefault(copy.document.id, copy)
        if copy.document.text and not first.document.text:  # so far it had only answers
            whole = replace(first.document, text=copy.document.text)
            first = kept[copy.document.id] = replace(copy, document=whole)
        if copy.document.fields.items() <= first.document.fields.items():
            continue
        fields = {**copy.document.fields, **first.document.fields}
        kept[copy.document.id] = replace(first, document=replace(first.document, fields=fields))
        for name, value in copy.document.fields.items():
            if fields[name] != value:
                what = f"The field “{name}” differs from an earlier copy's, whose value stands."
                findings.notices.append(Notice(copy.place, what))
    return kept


def aligned(copy: Copy, kept: Copy, lost: list[losses.Loss], findings: Findings) -> Reading | None:
    """The copy's reading, if it has one, with offsets into the kept text and no span twice."""
    text, kept_text, reading = copy.document.text, kept.document.text, copy.reading
    if text == kept_text or not text:
        if reading is None or not any(map(eq, reading.spans, reading.spans[1:])):  # sorted
            return reading
        return followed(reading, lambda span: span, copy.place, lost, findings.notices)
    move = move_between(text, kept_text)
    if move is None:
        what = (
            f"The text of document {excerpt(copy.document.id)} differs from its text in "
            f"{kept.place} (there → here): {differences(kept_text, text)}."
        )
        remedy = "Coders must read the same text: correct one copy, or give it another id."
        findings.problems.append(Problem(copy.place, what, remedy))
    if move is None or reading is None:
        return None
    what = (
        "The text differs from another copy only in white space, line ends or Unicode form. "
        "Its spans were moved onto that copy."
    )
    findings.notices.append(Notice(copy.place, what))
    return followed(reading, move, copy.place, lost, findings.notices)


def settle_readings(coder: str, work: Work, kept: Mapping[str, Copy], findings: Findings) -> None:
    firsts: dict[str, Copy] = {}
    for copy in sorted(
        work.copies, key=lambda copy: (bool(copy.questions), copy.status != "finished")
    ):
        name = copy.document.id
        reading = aligned(copy, kept[name], work.losses, findings)
        if reading is None:
            continue
        if reading is not copy.reading:
            copy = replace(copy, reading=reading)
        if len(reading.spans) > MOST_OVERLAPPING and _depth(reading) > MOST_OVERLAPPING:
            what = (
                f"In document {excerpt(name)}, more than {MOST_OVERLAPPING:,} spans of “{coder}” "
                "lie over the same character, which is too many to compare."
            )
            remedy = "Check the file's offsets, or leave some concepts out."
            findings.problems.append(Problem(copy.place, what, remedy))
        first = firsts.setdefault(name, copy)
        if first is copy:
            work.readings[name] = reading
        elif work.readings[name] == reading:
            findings.notices.append(Notice(copy.place, "A reading that is repeated counts once."))
            work.lose(losses.REPEATS, [copy])
        elif copy.questions and _adds_to(work.readings[name], reading):
            both = together([work.readings[name], reading])
            repeats = work.readings[name].annotations + reading.annotations - both.annotations
            work.losses += [losses.Loss(losses.REPEATS, copy.place, repeats)] if repeats else []
            work.readings[name] = both
        elif first.status == "finished" and copy.status == "unfinished":
            what = "An unfinished reading gives way to the same coder's finished one."
            findings.notices.append(Notice(copy.place, what))
            work.lose(losses.DRAFTS, [copy])
        else:
            what = f"“{coder}” has another reading of document {excerpt(name)} in {first.place}."
            remedy = "If these are two coders, give them different names; if not, remove one."
            findings.problems.append(Problem(copy.place, what, remedy))


def _depth(reading: Reading) -> int:
    """The most spans that lie over any one character."""
    fragments = [fragment for span in reading.spans for fragment in span.fragments]
    steps = sorted(step for start, end in fragments for step in ((start, 1), (end, -1)))
    return max(accumulate(change for _, change in steps))


def _adds_to(reading: Reading, row: Reading) -> bool:
    """Whether a sheet's row gives no question another answer than the reading does."""
    shared = {a.question for a in reading.answers} & {a.question for a in row.answers}
    return all(a.question not in shared for a in {*reading.answers} ^ {*row.answers})


def about_new(
    new: Sequence[Copy], stored: Iterable[Document], layers: Iterable[Mapping[str, Reading]]
) -> Iterator[Notice]:
    read = {name for readings in layers for name in readings}
    texts = {document.text for document in stored}
    for copy in new:
        if copy.document.id not in read:
            what = "Texts without a reading are kept as documents that nobody has read."
            yield Notice(copy.place, what)
        if not copy.document.text and (copy.questions or copy.annotations):
            what = "Documents that come without a text take it from any later import that has it."
            yield Notice(copy.place, what)
        elif copy.document.text in texts and not copy.row_number:
            what = (
                "The same text under another id is another document, and is not compared with it."
            )
            yield Notice(copy.place, what)
        texts.add(copy.document.text)
