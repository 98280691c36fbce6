"""i2b2 2010: x.con counts the lines and words of x.txt, x.ast adds assertions, x.rel relations."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import PurePosixPath

from doubleread.corpus.model import Fragment, Fragments
from doubleread.errors import Place
from doubleread.formats import losses
from doubleread.formats.alignment import common_start
from doubleread.formats.decoding import BOM, decode, lines_of
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import (
    BadRecordError,
    Parsed,
    RawReading,
    RawRelation,
    RawSpan,
    Tagging,
    clean_name,
    excerpt,
    refusal,
    trying,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.common import concepts
from doubleread.formats.tools.common.span_coders import with_spans
from doubleread.values import replace

_FOLDERS = ("concept", "concepts", "ast", "rel")
_WORD = r"([0-9]{1,9}):([0-9]{1,9})"
_LINE = re.compile(
    rf'c="(.*)" {_WORD} {_WORD} ?\|\| ?t=" *([^"\s][^"]*)"(?:\|\|a="([^"]*)")?', re.S
)
_END = rf'c=".*" {_WORD} {_WORD}'
_RELATION = re.compile(rf'{_END} ?\|\| ?r=" *([^"\s][^"]*)" ?\|\| ?{_END}', re.S)
_Words = Sequence[Sequence[Fragment]]  # line by line


def claims(file: SourceFile, head: str, context: Context) -> bool:
    if file.suffix == ".rel":
        return _companion(file, ".con", context) is not None
    return file.suffix in (".con", ".ast") or bool(_LINE.fullmatch(lines_of(head)[0].strip()))


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path.parent, tagging=Tagging())
    if file.suffix in (".ast", ".rel") and _companion(file, ".con", context):
        return parsed  # it is read with its concepts
    if not (texts := _namesakes(file, ".txt", context)):
        remedy = f"Import one folder or zip with it and {file.path.stem}.txt."
        raise refusal(file.place(), "The file counts the words of a text that is missing.", remedy)
    text = decode(texts[0]).removeprefix(BOM)
    lines = re.finditer(r"[^\n]*\n?" if "\n" in text else r"[^\r]*\r?", text)
    words = [[m.span() for m in re.compile(r"\S+").finditer(text, *line.span())] for line in lines]
    spans = _spans(file, text, words, parsed)
    if file.suffix != ".ast" and (assertions := _companion(file, ".ast", context)):
        spans |= {
            key: replace(spans.get(key, span), attributes=span.attributes)
            for key, span in _spans(assertions, text, words, parsed).items()
        }
    blank = RawReading(file.place(), clean_name(file.path.stem), (), text)
    if links := _companion(file, ".rel", context):
        blank = replace(blank, relations=tuple(_relations(links, words, parsed)))
    parsed.readings.append(with_spans(blank, spans.values()))
    return parsed


def _by_name(context: Context) -> dict[tuple[str, str], list[PurePosixPath]]:
    paths = defaultdict(list)
    for path in context.files:
        paths[path.stem, path.suffix.lower()].append(path)
    return dict(paths)


def _namesakes(file: SourceFile, suffix: str, context: Context) -> list[SourceFile]:
    """The other files of this name with this suffix, the nearest first."""
    paths = {*context.once(_by_name).get((file.path.stem, suffix), [])} - {file.path}
    nearest = sorted(paths, key=lambda path: (-common_start(path.parts, file.path.parts), path))
    return [context.files[path] for path in nearest]


def _companion(file: SourceFile, suffix: str, context: Context) -> SourceFile | None:
    """In the same folder, or in concept/ beside ast/ and rel/. Any other may be another coder's."""
    here = file.path.parent
    folders = [here.with_name(name) for name in _FOLDERS] if here.name in _FOLDERS else [here]
    near = (other for other in _namesakes(file, suffix, context) if other.path.parent in folders)
    return next(near, None)


def _filled_lines(file: SourceFile) -> Iterator[tuple[Place, str]]:
    lines = (line.lstrip(BOM).strip() for line in lines_of(decode(file)))
    return ((file.place(number), line) for number, line in enumerate(lines, start=1) if line)


def _spans(
    file: SourceFile, text: str, words: _Words, parsed: Parsed
) -> dict[tuple[Fragments, str], RawSpan]:
    spans = {}
    for place, line in _filled_lines(file):
        with trying(parsed, place):
            span = _span(line, place.line, text, words)
            parsed.leave_out(losses.REPEATS, place, int((span.fragments, span.concept) in spans))
            spans[span.fragments, span.concept] = span
    return spans


def _span(line: str, number: int, text: str, words: _Words) -> RawSpan:
    match = _LINE.fullmatch(line)
    if match is None:
        remedy = 'A line reads c="chest pain" 4:2 4:3||t="problem". Correct it.'
        raise BadRecordError(f"{excerpt(line)} is not an i2b2 concept.", remedy)
    quote, first_line, first, last_line, last, concept, assertion = match.groups()
    start, end = _word(words, first_line, first)[0], _word(words, last_line, last)[1]
    if quote.lower().split() == text[start:end].lower().split():  # the format's are lower case
        quote = text[start:end]
    features = [("assertion", assertion or "")]
    return concepts.tagged_span(number, ((start, end),), concept, quote, features, f"{start} {end}")


def _relations(file: SourceFile, words: _Words, parsed: Parsed) -> Iterator[RawRelation]:
    def key(first_line: str, first: str, last_line: str, last: str) -> str:
        return f"{_word(words, first_line, first)[0]} {_word(words, last_line, last)[1]}"

    for place, line in _filled_lines(file):
        with trying(parsed, place):
            if not (match := _RELATION.fullmatch(line)):
                remedy = 'A line reads c="pill" 4:0 4:0||r="TrAP"||c="pain" 4:2 4:2. Correct it.'
                raise BadRecordError(f"{excerpt(line)} is not an i2b2 relation.", remedy)
            source, target = key(*match.groups()[:4]), key(*match.groups()[5:])
            yield RawRelation(0, source, clean_name(match[5]), target)


def _word(words: _Words, line: str, word: str) -> Fragment:
    """Lines count from 1, and words from 0."""
    if not (0 < int(line) <= len(words) and int(word) < len(words[int(line) - 1])):
        what = f"The text has no word at {line}:{word}."
        raise BadRecordError(what, "Check that the coder worked on this version of the text.")
    return words[int(line) - 1][int(word)]


FORMAT = Format("i2b2-con", "i2b2 .con", claims, read)
