"""From sources to checked readings: parse, find each text, check the offsets, guess the coder."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

from doubleread.corpus.model import Document, Reading
from doubleread.errors import Place, Problem, SourceError
from doubleread.formats.alignment import common_start
from doubleread.formats.coders import guess_coders
from doubleread.formats.decoding import BOM
from doubleread.formats.detection import parse_source
from doubleread.formats.offsets import Located, checked_spans
from doubleread.formats.parsed import Notice, Parsed, RawReading, RawText, excerpt
from doubleread.formats.sources import Source

MAX_DOCUMENT_CHARACTERS = 2_000_000


@dataclass(frozen=True, slots=True)
class Copy:
    """One file's copy of a document, with the reading that came with it, if any."""

    place: Place
    document: Document
    reading: Reading | None = None


@dataclass(frozen=True)
class Part:
    """The readings of one coder in one file or folder. The user may rename the coder."""

    origin: str
    coder: str
    copies: tuple[Copy, ...]


@dataclass(frozen=True)
class Loaded:
    sources: tuple[str, ...]
    parts: tuple[Part, ...]
    unread: tuple[Copy, ...]  # texts that no reading in these sources is of
    concepts: tuple[str, ...]
    notices: tuple[Notice, ...]


def load(
    sources: Sequence[Source],
    stored_texts: Callable[[Iterable[str]], Mapping[str, str]],
    only: str | None = None,
) -> Loaded:
    """Raises a SourceError that lists every problem in every file."""
    by_source = [list(parse_source(source, only)) for source in sources]
    files = [parsed for found in by_source for parsed in found]
    _stop_on_problems(files)
    texts: dict[str, list[RawText]] = defaultdict(list)
    for parsed in files:
        for text in parsed.texts:
            texts[text.document].append(text)
    wanted = {r.document for parsed in files for r in parsed.readings if r.text is None}
    _lend_texts(files, wanted - texts.keys(), texts)
    for document, stored in stored_texts(wanted - texts.keys()).items():
        texts[document].append(RawText(Place("the project"), document, stored))

    parts = []
    for source, found in zip(sources, by_source, strict=True):
        parts += _parts(source, found, texts)
    _stop_on_problems(files)
    read = {copy.document.id for part in parts for copy in part.copies}
    unread = [
        Copy(text.place, Document(document, text.text.removeprefix(BOM), text.fields))
        for document, found_texts in texts.items()
        if document not in read
        for text in found_texts
    ]
    what = "Texts without annotations are kept as documents that nobody has read."
    return Loaded(
        sources=tuple(str(source.path) for source in sources),
        parts=tuple(parts),
        unread=tuple(unread),
        concepts=tuple(concept for parsed in files for concept in parsed.concepts),
        notices=(
            *(notice for parsed in files for notice in parsed.notices),
            *(Notice(copy.place, what) for copy in unread),
        ),
    )


def _stop_on_problems(files: list[Parsed]) -> None:
    if problems := [problem for parsed in files for problem in parsed.problems]:
        raise SourceError(*problems)


def _lend_texts(files: list[Parsed], wanted: set[str], texts: dict[str, list[RawText]]) -> None:
    """A table of bare offsets may lean on the texts in another coder's file."""
    for parsed in files:
        for reading in parsed.readings:
            if reading.document in wanted and reading.text is not None:
                texts[reading.document].append(
                    RawText(reading.place, reading.document, reading.text)
                )


def _parts(source: Source, files: list[Parsed], texts: Mapping[str, list[RawText]]) -> list[Part]:
    grouped = defaultdict(list)
    for parsed in files:
        found = [_with_text(reading, texts, parsed) for reading in parsed.readings]
        located = [one for one in found if one is not None]
        for (raw, _), (text, spans) in zip(located, checked_spans(located, parsed), strict=True):
            document = Document(raw.document, text, raw.fields)
            copy = Copy(raw.place, document, Reading(spans, raw.labels))
            grouped[parsed.origin, raw.coder].append(copy)
    unnamed = {
        origin: {copy.document.id for copy in copies}
        for (origin, coder), copies in grouped.items()
        if coder is None
    }
    guessed = guess_coders(source, unnamed)
    return [
        Part(
            f"{origin} ({coder})" if coder else str(origin), coder or guessed[origin], tuple(copies)
        )
        for (origin, coder), copies in grouped.items()
    ]


def _with_text(
    reading: RawReading, texts: Mapping[str, list[RawText]], parsed: Parsed
) -> Located | None:
    text = reading.text
    if text is None:
        # A table often names a document by its file.
        copies = texts.get(reading.document) or texts.get(reading.document.removesuffix(".txt"))
        if not copies:
            what = f"The text of document {excerpt(reading.document)} is missing."
            remedy = (
                f"Add {reading.document.removesuffix('.txt')}.txt to the same import, "
                "or give a table a column “text” with the whole text."
            )
            parsed.problems.append(Problem(reading.place, what, remedy))
            return None
        here = reading.place.file.split("/")
        nearest = max(copies, key=lambda copy: common_start(copy.place.file.split("/"), here))
        text, fields = nearest.text, {**nearest.fields, **reading.fields}
        reading = replace(reading, document=nearest.document, fields=fields)
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        what = f"The text has more than {MAX_DOCUMENT_CHARACTERS:,} characters."
        parsed.problems.append(Problem(reading.place, what, "Split it into several documents."))
        return None
    return reading, text
