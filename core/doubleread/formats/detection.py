"""Which reader takes which file."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from doubleread.errors import Place, Problem, SourceError
from doubleread.formats.decoding import head_of
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import Notice, Parsed
from doubleread.formats.registry import all_formats, format_named
from doubleread.formats.sources import Source, SourceFile

_ABOUT_THE_DATA = re.compile(r"(readme|licen[cs]e|copying)(\.txt|\.md|\.rst)?", re.I)


def parse_source(
    source: Source, only: str | None = None, context: Context | None = None
) -> Iterator[Parsed]:
    """Each file's content. With `only`, files that hold annotations are taken to be that format."""
    context = replace(context or Context({}), files={file.path: file for file in source.files})
    formats = [format_named(only), format_named("text")] if only else list(all_formats().values())
    any_content, done, size = False, 0, max(1, sum(file.size for file in source.files))
    for file in source.files:
        if _about_the_data(file, context) and file.path != source.path:
            continue
        own = replace(context, progress=share_of(context.progress, done / size, file.size / size))
        done += file.size
        try:
            named = only and file.path == source.path
            parsed = _parse(file, formats[0] if named else _detect(file, formats, own), own)
        except SourceError as error:
            parsed = Parsed(file.path, problems=list(error.problems))
        any_content |= bool(parsed.readings or parsed.texts or parsed.problems)
        own.progress(1)
        yield parsed
    if not any_content and not any(file.size for file in source.files):
        problem = Problem(Place(str(source.path)), "It is empty.", "Export it again.")
        yield Parsed(source.path, problems=[problem])
    elif not any_content:
        known = ", ".join(sorted((one.title for one in formats), key=str.lower))
        what, remedy = "No annotations or texts were found.", f"Export them as one of: {known}."
        yield Parsed(source.path, problems=[Problem(Place(str(source.path)), what, remedy)])


def share_of(
    progress: Callable[[float], None], start: float, share: float
) -> Callable[[float], None]:
    """Reports one step's progress as that of the whole."""
    return lambda done: progress(start + share * done)


def _about_the_data(file: SourceFile, context: Context) -> bool:
    if not _ABOUT_THE_DATA.fullmatch(file.path.name):
        return False
    return file.path.with_suffix(".ann") not in context.files


def _detect(file: SourceFile, formats: Sequence[Format], context: Context) -> Format | None:
    head = head_of(file)
    return next((one for one in formats if one.claims(file, head, context)), None)


def _parse(file: SourceFile, found: Format | None, context: Context) -> Parsed:
    if found is None:
        notice = Notice(file.place(), "Files of other kinds are left out.")
        return Parsed(file.path, notices=[notice])
    parsed = found.read(file, context)
    parsed.format = found.name
    return parsed
