"""A plain text file: one document, named by the file, for annotations that lie elsewhere."""

from doubleread.formats.decoding import decode
from doubleread.formats.parsed import Parsed, RawText, clean_name
from doubleread.formats.sources import SourceFile


def read(file: SourceFile) -> Parsed:
    parsed = Parsed(origin=file.path.parent)
    text = decode(file, parsed.notices)
    parsed.texts.append(RawText(file.place(), clean_name(file.path.stem), text))
    return parsed
