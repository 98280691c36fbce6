"""The text that each reading's offsets are meant for, wherever in the import or project it lies."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence

from doubleread.errors import Place, Problem
from doubleread.formats import losses
from doubleread.formats.alignment import common_start
from doubleread.formats.offsets import Located
from doubleread.formats.parsed import Notice, Parsed, RawReading, RawText, excerpt
from doubleread.values import replace

MAX_DOCUMENT_CHARACTERS = 2_000_000
WITH_SPANS = ("finished", "unsure", "unfinished")
StoredTexts = Callable[[Iterable[str]], Mapping[str, str]]
_Texts = dict[str, list[RawText]]
_UPLOAD_PREFIX = re.compile(r"^[0-9a-f]{8}-")


def with_texts(files: Sequence[Parsed], stored: StoredTexts) -> list[list[Located]]:
    """For each file, the readings that have a text. Any other that needs one is a problem."""
    texts = _texts(files, stored)
    if any(_has_text(raw, texts) for parsed in files for raw in parsed.readings if raw.model):
        for parsed in files:
            _drop_unknown(parsed, texts)
    return [
        [pair for raw in parsed.readings if (pair := _with_text(raw, texts, parsed))]
        for parsed in files
    ]


def _has_text(reading: RawReading, texts: _Texts) -> bool:
    copies = (copy for name in _names(reading) for copy in texts.get(name, ()))
    return reading.text is not None or any(copy.text for copy in copies)


def _drop_unknown(parsed: Parsed, texts: _Texts) -> None:
    """A model is often run on more documents than the team has."""
    unknown = [raw for raw in parsed.readings if raw.model and not _has_text(raw, texts)]
    for raw in unknown:
        what = "Predictions are left out where neither the files nor the project have the text."
        parsed.notices.append(Notice(raw.place, what, grave=True))
        parsed.leave_out(losses.UNKNOWN_DOCUMENT, raw.place, raw.annotations, raw.coder)
    if unknown:
        parsed.readings = [r for r in parsed.readings if not r.model or _has_text(r, texts)]


def fits(text: str, place: Place, parsed: Parsed) -> bool:
    if len(text) > MAX_DOCUMENT_CHARACTERS:
        what = f"The text has more than {MAX_DOCUMENT_CHARACTERS:,} characters."
        parsed.problems.append(Problem(place, what, "Split it into several documents."))
    return len(text) <= MAX_DOCUMENT_CHARACTERS


def _texts(files: Sequence[Parsed], stored: StoredTexts) -> _Texts:
    """A file of bare offsets may lean on text files, on another coder's file or on the project."""
    texts: _Texts = defaultdict(list)
    for text in (text for parsed in files for text in parsed.texts):
        texts[text.document].append(text)
    readings = [reading for parsed in files for reading in parsed.readings]
    textless = (reading for reading in readings if reading.text is None)
    wanted = {name for reading in textless for name in _names(reading)} - _filled(texts)
    for reading in readings:
        if reading.document in wanted and reading.text is not None:
            texts[reading.document].append(RawText(reading.place, reading.document, reading.text))
    for document, stored_text in stored(wanted - _filled(texts)).items():
        texts[document].append(RawText(Place("the project"), document, stored_text))
    return texts


def _filled(texts: _Texts) -> set[str]:
    return {document for document, copies in texts.items() if any(copy.text for copy in copies)}


def _names(reading: RawReading) -> tuple[str, str, str]:
    """A table often names a document by its file. Label Studio puts a code before an upload's."""
    name = reading.document.removesuffix(".txt")
    return reading.document, name, _UPLOAD_PREFIX.sub("", name)


def _with_text(reading: RawReading, texts: _Texts, parsed: Parsed) -> Located | None:
    text, marks = reading.text, reading.spans or reading.quotes
    if text is None:
        copies = next(filter(None, map(texts.get, _names(reading))), [])
        # An empty text may only be waiting for the real one.
        if copies := [copy for copy in copies if copy.text] or ([] if marks else copies):
            here = reading.place.file.split("/")
            nearest = max(copies, key=lambda copy: common_start(copy.place.file.split("/"), here))
            text, fields = nearest.text, {**nearest.fields, **reading.fields}
            reading = replace(reading, document=nearest.document, fields=fields)
        elif not marks and (reading.questions or reading.answers):
            text = ""
        elif parsed.hand_made and parsed.texts and reading.coder and not marks:
            text = ""  # the table has the texts, and this one's cell is empty
            what = "Documents with no text in any of their rows are imported as empty."
            parsed.notices.append(Notice(reading.place, what))
        else:
            if reading.status in WITH_SPANS:
                parsed.problems.append(_missing_text(reading, texts, parsed))
            return None
    return (reading, text) if fits(text, reading.place, parsed) else None


def _missing_text(reading: RawReading, texts: _Texts, parsed: Parsed) -> Problem:
    name = _names(reading)[-1]
    what = f"The text of document {excerpt(reading.document)} is missing."
    remedy = f"Add {name}.txt to the same import, or give a table a column with the whole text."
    if reading.model:
        remedy = "Import the coders' files, or the texts, first or together with the predictions."
    elif parsed.hand_made and not reading.spans:
        remedy += " If the row is a total or a footer, remove it."
    padded = (name.zfill(width) for width in range(len(name), 20) if name.isdigit())
    if near := next((spelling for spelling in padded if spelling in texts), None):
        remedy = f"If it is “{near}”, a spreadsheet dropped the zeros: format the column as text."
    return Problem(reading.place, what, remedy)
