"""From bytes to text, with line ends and a byte-order mark left exactly as they are."""

import codecs
import re

from doubleread.errors import Problem, SourceError
from doubleread.formats.parsed import Notice
from doubleread.formats.sources import SourceFile

BOM = "\ufeff"
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),  # first, since it starts like UTF-16's
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
HEAD_BYTES = 65_536
_SAVE_AGAIN = "Save the file as UTF-8 text, or export it again."


def decode(file: SourceFile, notices: list[Notice]) -> str:
    content = file.read()
    encoding = _wide_encoding(content) or "utf-8"
    try:
        return content.decode(encoding)
    except UnicodeDecodeError as error:
        line = content[: error.start].decode(encoding, "ignore").count("\n") + 1
        what = f"The file is not valid {encoding.upper()} text here."
        problem = Problem(file.place(line), what, _SAVE_AGAIN)
    # Where other characters are good UTF-8, the file is damaged; Windows-1252 would garble it.
    if encoding != "utf-8" or b"\0" in content or not content.decode("utf-8", "ignore").isascii():
        raise SourceError(problem)
    try:
        text = content.decode("cp1252")
    except UnicodeDecodeError:
        raise SourceError(problem) from None
    notices.append(Notice(file.place(), "Read as Windows-1252, since it is not UTF-8."))
    return text


def head_of(file: SourceFile) -> str:
    """The start of the content, without a byte-order mark, good enough to tell its format by."""
    content = file.peek(HEAD_BYTES) if file.peek else file.read()[:HEAD_BYTES]
    return content.decode(_wide_encoding(content) or "utf-8", "replace").lstrip(BOM)


def lines_of(text: str) -> list[str]:
    """Unlike str.splitlines, leaves alone the separators that may stand inside a record."""
    text = text.removeprefix(BOM).removesuffix("\x1a")
    if "\n" not in text:
        return text.split("\r")
    return re.split(r"\r*\n", text)


def _wide_encoding(content: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if content.startswith(mark):
            return encoding
    head = content[:200]
    if head[1::2].count(0) > len(head) // 4 and 0 not in head[0::2]:
        return "utf-16-le"
    if head[0::2].count(0) > len(head) // 4 and 0 not in head[1::2]:
        return "utf-16-be"
    return None
