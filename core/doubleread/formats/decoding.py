"""From bytes to text, with line ends and a byte-order mark left exactly as they are."""

import codecs
import re

import webencodings

from doubleread.errors import DoublereadError, Problem, SourceError
from doubleread.formats.sources import SourceFile

BOM = "\ufeff"
HEAD_BYTES = 65_536
# Editors leave a declaration as it was, so which kind of UTF it is, only the mark can say.
_DECLARED = re.compile(rb"""\s*<\?xml[^>]{0,100}?encoding\s*=\s*["'](?!(?i:utf|ucs))([\w.:-]+)""")
USUAL_ENCODINGS = {
    "cp1252": "Western European (Windows)",
    "cp1250": "Central European (Windows)",
    "macintosh": "Western European (Mac)",
    "cp1251": "Cyrillic (Windows)",
    "cp850": "Western European (MS-DOS)",
    "utf-16-le": "UTF-16",
}


class EncodingError(SourceError):
    def __init__(self, file: SourceFile, encoding: str, offset: int) -> None:
        self.file, self.offset = file, offset
        line = file.read().count(b"\n", 0, offset) + 1
        remedy = "Name its encoding (--encoding NAME), or save it again as UTF-8."
        super().__init__(Problem(file.place(line), f"This is not {encoding} text.", remedy))


def decode(file: SourceFile) -> str:
    """Strictly, as the byte-order mark says, or else the user, or else XML; or else as UTF-8."""
    content = file.read()
    declared = _DECLARED.match(content)
    encoding = file.encoding or (declared[1].decode() if declared else "UTF-8")
    try:
        named = _encoding_named(encoding)
        text, used = webencodings.decode(content, named, errors="strict")
    except (UnicodeError, LookupError) as error:
        raise EncodingError(file, encoding, getattr(error, "start", 0)) from None
    if "\0" in text[:4]:  # UTF-16 without its mark would pass for UTF-8
        raise EncodingError(file, encoding, 0)
    # The library has taken off any mark, but some tools' offsets count it.
    return str(text if used is named else BOM + text)


def head_of(file: SourceFile, size: int = HEAD_BYTES) -> str:
    """The start of the content, good enough to tell its format by."""
    content = file.peek(size) if file.peek else file.read()[:size]
    text, _ = webencodings.decode(content, _encoding_named(file.encoding or "UTF-8"))
    return str(text).lstrip(BOM)


def lines_of(text: str) -> list[str]:
    """Unlike str.splitlines, leaves alone the separators that may stand inside a record."""
    text = text.removeprefix(BOM).removesuffix("\x1a")
    if "\n" not in text:
        return text.split("\r")
    return re.split(r"\r*\n", text)


def check_encoding(name: str) -> None:
    try:
        _encoding_named(name)
    except (LookupError, ValueError):
        raise DoublereadError(
            f"There is no encoding “{name}”. Usual ones are {', '.join(USUAL_ENCODINGS)}."
        ) from None


def _encoding_named(name: str) -> webencodings.Encoding:
    """By Python's names, since the web's lack cp850 and take ASCII for Windows-1252."""
    b" ".decode(name, "replace")  # refuses a codec that is no encoding of text, such as zip
    return webencodings.Encoding(name, codecs.lookup(name))
