"""What to ask about files that are not UTF-8, and which of them the answer is for."""

import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice

from doubleread.formats.decoding import USUAL_ENCODINGS, EncodingError, check_encoding, decode
from doubleread.formats.parsed import excerpt
from doubleread.formats.questions import Option, Question
from doubleread.formats.sources import SourceFile
from doubleread.values import replace

_WORD = re.compile(r"[\w\x80-\U0010ffff]+")


def encoding_question(errors: Sequence[EncodingError]) -> Question:
    """Each option shows the first files' unusual words as that encoding spells them."""
    files = list({error.file.path: error for error in errors}.values())
    options = []
    for name, title in USUAL_ENCODINGS.items():
        with suppress(EncodingError):
            examples = ", ".join(_example(error, name) for error in files[:3])
            options.append(Option(name, f"{title}: {examples}", {"encoding": name}))
    return Question(
        "encoding",
        "In which encoding was the text saved? It is not UTF-8.",
        [f"{error.problems[0].place}: {error.problems[0].what}" for error in files],
        options,
        "Choose the one that spells the words rightly, or name another (--encoding NAME). "
        "If none fits every file, import the files apart, or save them again as UTF-8.",
        open_ended=True,
    )


def _example(error: EncodingError, encoding: str) -> str:
    wide = b"\0" in error.file.read()[:4]
    if wide != encoding.startswith("utf-16"):
        raise error
    text = decode(replace(error.file, encoding=encoding))
    words = _WORD.findall(text, max(0, error.offset - 30), error.offset + 5000)
    unusual = dict.fromkeys(word for word in words if wide or not word.isascii())
    return excerpt(" ".join(islice(unusual, 6)))


def as_answered(file: SourceFile, encoding: str) -> SourceFile:
    """The answer holds for the files that the question is about. It would garble the others."""
    check_encoding(encoding)
    try:
        decode(file)
    except EncodingError:
        return replace(file, encoding=encoding)
    return file
