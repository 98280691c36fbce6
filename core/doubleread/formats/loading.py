"""From sources to checked readings: parse, find each text, check the offsets, guess the coder."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import PurePosixPath

from doubleread.corpus.model import Document, Reading
from doubleread.errors import Place, Problem
from doubleread.formats.accounts import KnownCoders, settle_accounts
from doubleread.formats.alignment import bare, common_start
from doubleread.formats.coders import guess_coders
from doubleread.formats.copies import Copy, Loaded, Part
from doubleread.formats.decoding import BOM
from doubleread.formats.offsets import Located, checked_spans
from doubleread.formats.parsed import Notice, Parsed, RawReading, RawText, excerpt
from doubleread.formats.sources import Source

MAX_DOCUMENT_CHARACTERS = 2_000_000
_WITH_SPANS = ("finished", "unsure", "unfinished")
_NO_READING = {
    "rejected": "Documents that a coder rejected are not readings.",
    "skipped": "Documents that a coder skipped are not readings.",
    "machine": "Machine output and pre-annotations are not readings.",
}
_Texts = dict[str, list[RawText]]


def load(
    by_source: Sequence[tuple[Source, list[Parsed]]],
    stored_texts: Callable[[Iterable[str]], Mapping[str, str]],
    known_coders: KnownCoders,
    progress: Callable[[float], None],
) -> Loaded:
    """Lists every problem in every file, rather than stopping at the first."""
    files = [parsed for _, found in by_source for parsed in found]
    parts: list[Part] = []
    unread: list[Copy] = []
    if not any(parsed.problems for parsed in files):
        texts = _texts(files, stored_texts)
        settle_accounts(files, known_coders)
        for done, (source, found) in enumerate(by_source):
            progress(done / len(by_source))
            parts += _parts(source, found, texts, unread)
        read = {copy.document.id for part in parts for copy in part.copies if not copy.row_number}
        unread += [
            Copy(text.place, Document(text.document, text.text.removeprefix(BOM), text.fields))
            for parsed in files
            for text in parsed.texts
            if (text.fields or text.document not in read) and _fits(text.text, text.place, parsed)
        ]
    problems = tuple(problem for parsed in files for problem in parsed.problems)
    return Loaded(
        sources=tuple(str(source.path) for source, _ in by_source),
        formats=tuple(sorted({parsed.format for parsed in files if parsed.readings})),
        parts=() if problems else tuple(parts),
        unread=tuple(unread),
        concepts=tuple(concept for parsed in files for concept in parsed.concepts),
        columns=tuple({c.heading: c for parsed in files for c in parsed.columns}.values()),
        notices=tuple(notice for parsed in files for notice in parsed.notices),
        problems=problems,
    )


def _texts(files: list[Parsed], stored: Callable[[Iterable[str]], Mapping[str, str]]) -> _Texts:
    """A file of bare offsets may lean on text files, on another coder's file or on the project."""
    texts: _Texts = defaultdict(list)
    for text in (text for parsed in files for text in parsed.texts):
        texts[text.document].append(text)
    readings = [reading for parsed in files for reading in parsed.readings]
    wanted = {name for one in readings if one.text is None for name in _names(one)} - texts.keys()
    for one in readings:
        if one.document in wanted and one.text is not None:
            texts[one.document].append(RawText(one.place, one.document, one.text))
    for document, found in stored(wanted - texts.keys()).items():
        texts[document].append(RawText(Place("the project"), document, found))
    return texts


def _names(reading: RawReading) -> tuple[str, str]:
    """A table often names a document by its file."""
    return reading.document, reading.document.removesuffix(".txt")


def _parts(source: Source, files: list[Parsed], texts: _Texts, unread: list[Copy]) -> list[Part]:
    grouped: dict[tuple[PurePosixPath, str | None, bool], list[Copy]] = defaultdict(list)
    for parsed in files:
        located = [one for raw in parsed.readings if (one := _with_text(raw, texts, parsed))]
        for (raw, _), checked in zip(located, checked_spans(located, parsed), strict=True):
            copy = Copy(
                raw.place,
                Document(raw.document, checked.text, raw.fields),
                Reading(checked.spans, raw.labels) if raw.status in _WITH_SPANS else None,
                raw.status,
                raw.row_number,
                raw.maybe_row_number,
                raw.rebuilt,
                raw.saved,
                raw.created,
                checked.wrong,
            )
            if raw.status in _NO_READING:
                parsed.notices.append(Notice(raw.place, _NO_READING[raw.status]))
            if copy.reading is not None or raw.status == "rejected":
                grouped[parsed.origin, raw.coder, raw.reference].append(copy)
            else:
                unread.append(copy)
    held = _held((key[0], found) for key, found in grouped.items())
    guessed = guess_coders(source, held, {one.origin for one in files if one.named_for_member})
    return [
        Part(
            f"{origin} ({coder or 'reference'})" if coder or reference else str(origin),
            coder or guessed[origin],
            tuple(copies),
            reference,
        )
        for (origin, coder, reference), copies in grouped.items()
    ]


def _held(groups: Iterable[tuple[PurePosixPath, list[Copy]]]) -> dict[PurePosixPath, set[str]]:
    """The documents of each file or folder: by id, or by text if any id is in doubt."""
    groups = list(groups)
    doubt = any(c.row_number or c.rebuilt for _, copies in groups for c in copies)
    held: dict[PurePosixPath, set[str]] = defaultdict(set)
    for origin, copies in groups:
        held[origin].update(bare(c.document.text) if doubt else c.document.id for c in copies)
        held[origin].update(bare(c.document.text) for c in copies if c.maybe_row_number)
    return held


def _with_text(reading: RawReading, texts: _Texts, parsed: Parsed) -> Located | None:
    if reading.status not in _WITH_SPANS:
        reading = replace(reading, spans=())
    text = reading.text
    if text is None:
        if copies := next(filter(None, map(texts.get, _names(reading))), None):
            here = reading.place.file.split("/")
            nearest = max(copies, key=lambda copy: common_start(copy.place.file.split("/"), here))
            text, fields = nearest.text, {**nearest.fields, **reading.fields}
            reading = replace(reading, document=nearest.document, fields=fields)
        elif parsed.hand_made and parsed.texts and reading.coder and not reading.spans:
            text = ""  # the table has the texts, and this one's cell is empty
            what = "Documents with no text in any of their rows are imported as empty."
            parsed.notices.append(Notice(reading.place, what))
        else:
            if reading.status in _WITH_SPANS:
                parsed.problems.append(_missing_text(reading, texts, parsed))
            return None
    return (reading, text) if _fits(text, reading.place, parsed) else None


def _missing_text(reading: RawReading, texts: _Texts, parsed: Parsed) -> Problem:
    name = reading.document.removesuffix(".txt")
    what = f"The text of document {excerpt(reading.document)} is missing."
    remedy = f"Add {name}.txt to the same import, or give a table a column with the whole text."
    if parsed.hand_made and not reading.spans:
        remedy += " If the row is a total or a footer, remove it."
    padded = (name.zfill(width) for width in range(len(name), 20) if name.isdigit())
    if near := next((one for one in padded if one in texts), None):
        remedy = f"If it is “{near}”, a spreadsheet dropped the zeros: format the column as text."
    return Problem(reading.place, what, remedy)


def _fits(text: str, place: Place, parsed: Parsed) -> bool:
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        what = f"The text has more than {MAX_DOCUMENT_CHARACTERS:,} characters."
        parsed.problems.append(Problem(place, what, "Split it into several documents."))
    return len(text) <= MAX_DOCUMENT_CHARACTERS
