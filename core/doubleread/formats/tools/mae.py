"""The XML of MedTator and MAE. The coder is in the name of the folder or of the file."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from pathlib import PurePosixPath

from doubleread.errors import SourceError
from doubleread.formats import safe_xml
from doubleread.formats.decoding import head_of
from doubleread.formats.file_names import document_id
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import Notice, Parsed, Tagging
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common.span_coders import CURATED, with_spans
from doubleread.formats.tools.common.text_and_tags import add_readings, has_the_layout
from doubleread.values import replace

# The name that MedTator gives to the outcome of adjudicating a document.
_GOLD_STANDARD = re.compile(r"G_.*_[0-9]+\.xml")
_Named = tuple[str, str]  # a coder and a document


def claims(file: SourceFile, head: str, context: Context) -> bool:
    return has_the_layout(head)


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path.parent, unit="UTF-16 units", tagging=Tagging())
    readings = add_readings(file, parsed).readings
    if _GOLD_STANDARD.fullmatch(file.path.name):
        what = f"MedTator's gold standard files (G_…) are the reference “{CURATED}”."
        parsed.notices.append(Notice(file.place(), what))
        parsed.losses = [replace(loss, coder=CURATED) for loss in parsed.losses]
        blank = replace(
            readings[0],
            coder=CURATED,
            answers=tuple(answer for reading in readings for answer in reading.answers),
            relations=tuple(link for reading in readings for link in reading.relations),
            reference=True,
            row_number=True,
        )
        parsed.readings = [with_spans(blank, (span for raw in readings for span in raw.spans))]
    elif named := context.once(_coders_in_names).get(file.path):
        what = "Files hold the same texts, so what differs in their names is taken to be the coder."
        parsed.notices.append(Notice(file.place(), what))
        parsed.readings = [
            replace(reading, coder=reading.coder or named[0], document=named[1])
            for reading in readings
        ]
    return parsed


def _coder_first(name: str) -> _Named:
    coder, _, document = name.partition("_")
    return coder, document_id(document)


def _coder_last(name: str) -> _Named:
    document, _, coder = name.rpartition("_")
    return coder, document_id(document)


def _coders_in_names(context: Context) -> dict[PurePosixPath, _Named]:
    """A_note.xml and note_a1.xml look like any name, until another file has the same text."""
    texts = {}
    for path, file in context.files.items():
        with suppress(SourceError):  # it is reported when its own turn comes
            if "_" in path.name and file.suffix == ".xml" and has_the_layout(head_of(file)):
                texts[path] = hash("".join(safe_xml.parse(file, []).child("TEXT").text.split()))
    return max((_split_names(texts, way) for way in (_coder_first, _coder_last)), key=len)


def _split_names(
    texts: dict[PurePosixPath, int], split: Callable[[str], _Named]
) -> dict[PurePosixPath, _Named]:
    names = {path: split(document_id(path.name)) for path in texts}
    together = defaultdict(set)
    for path, (coder, document) in names.items():
        if coder and document and not coder.isdigit():
            together[document, texts[path]].add(coder)
    coders = {coder for group in together.values() if len(group) > 1 for coder in group}
    by_coders = {path: named for path, named in names.items() if named[0] in coders and named[1]}
    # Two notes may happen to have one text. Coders account for most of the files.
    return by_coders if 2 * len(by_coders) > len(names) else {}


FORMAT = Format("mae", "MedTator or MAE", claims, read)
