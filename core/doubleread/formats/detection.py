"""Which reader takes which file."""

import re
from collections.abc import Callable, Sequence

from doubleread.errors import Place, Problem, SourceError
from doubleread.formats.decoding import EncodingError, head_of
from doubleread.formats.encoding_question import as_answered, encoding_question
from doubleread.formats.interface import Context, Format, UnknownFormatError
from doubleread.formats.parsed import EXPORT_AGAIN, Notice, Parsed
from doubleread.formats.records import from_first_record
from doubleread.formats.registry import all_formats, format_named
from doubleread.formats.sources import Source, SourceFile
from doubleread.values import replace
from doubleread.wording import counted

_ABOUT_THE_DATA = re.compile(r"(readme|licen[cs]e|copying)(\.txt|\.md|\.rst)?", re.I)
_NO_DATA = re.compile(r"\.(pdf|docx?|odt|rtf|md|png|jpe?g|gif|ya?ml|dtd|conf|ini|log|py|r|sh)")


def parse_sources(
    sources: Sequence[Source], only: str | None, encoding: str | None, context: Context
) -> list[list[Parsed]]:
    """Each source's files. With `only`, those that hold annotations are taken to be that format."""

    def parse_all(errors: list[EncodingError]) -> list[list[Parsed]]:
        shares = (share_of(context.progress, i, 1, len(sources)) for i in range(len(sources)))
        return [
            _parse_source(source, only, replace(context, progress=share), errors)
            for source, share in zip(sources, shares, strict=True)
        ]

    undecoded: list[EncodingError] = []
    parsed = parse_all(undecoded)
    interview = context.interview
    if undecoded:
        if (answer := interview.ask(encoding_question(undecoded), encoding)) is None:
            return [[] for _ in sources]
        sources = [
            replace(source, files=tuple(as_answered(file, answer) for file in source.files))
            for source in sources
        ]
        parsed = parse_all([])
    # What one file left open, a later one may have settled.
    if settled := [question for question in interview.open if question.key in interview.settled]:
        for question in settled:
            del interview.asked[question.key]
        parsed = parse_all([])
    return parsed


def share_of(
    progress: Callable[[float], None], start: float, size: float, total: float
) -> Callable[[float], None]:
    """Reports one step's progress as that of the whole."""
    return lambda done: progress((start + size * done) / total)


def _parse_source(
    source: Source, only: str | None, context: Context, undecoded: list[EncodingError]
) -> list[Parsed]:
    context = replace(context, files={file.path: file for file in source.files}, surveys={})
    formats = [format_named(only), format_named("text")] if only else list(all_formats().values())
    files, unknown = [], []
    done, size = 0, max(1, sum(file.size for file in source.files))
    for file in source.files:
        if _about_the_data(file, context) and file.path != source.path:
            continue
        file_context = replace(context, progress=share_of(context.progress, done, file.size, size))
        done += file.size
        try:
            forced = only and file.path == source.path
            reader = formats[0] if forced else _detect(file, formats, file_context)
            files.append(replace(reader.read(file, file_context), format=reader.name))
        except UnknownFormatError:
            unknown.append(file)
        except RecursionError:  # what the parser just managed, a later step may not
            problem = Problem(file.place(), "Its data is nested too deep.", EXPORT_AGAIN)
            files.append(Parsed(file.path, problems=[problem]))
        except SourceError as error:
            files.append(Parsed(file.path, problems=list(error.problems)))
            undecoded += [error] if isinstance(error, EncodingError) else []
        file_context.progress(1)
    about = _about_the_source(source, files, unknown, formats, context)
    return [*files, about] if about.notices or about.problems else files


def _about_the_source(
    source: Source,
    files: Sequence[Parsed],
    unknown: Sequence[SourceFile],
    formats: Sequence[Format],
    context: Context,
) -> Parsed:
    """Files of no known format may be a coder's work, unless they are plainly no data."""
    suspects = [file for file in unknown if _may_be_work(file)]
    about, place = Parsed(source.path), Place(str(source.path))
    sizeable = 20 * sum(file.size for file in suspects) >= sum(file.size for file in source.files)
    for file in unknown:
        grave = sizeable and _may_be_work(file)
        what = "Files of an unknown format" if grave else "Files of other kinds"
        about.notices.append(Notice(file.place(), f"{what} are left out.", grave))
    if any(parsed.readings or parsed.problems for parsed in files) or context.interview.open:
        return about
    texts = sum(len(parsed.texts) for parsed in files)
    known = ", ".join(sorted((format_.title for format_ in formats), key=str.lower))
    remedy = f"Export the annotations as one of: {known}."
    if suspects and 2 * len(suspects) >= texts:
        others = f" {counted(len(suspects), 'file')} cannot be read." if suspects[1:] else ""
        about.problems.append(
            Problem(suspects[0].place(), f"The format is unknown.{others}", remedy)
        )
    elif not texts and not any(file.size for file in source.files):
        about.problems.append(Problem(place, "It is empty.", "Export it again."))
    elif not texts:
        about.problems.append(Problem(place, "No annotations or texts were found.", remedy))
    return about


def _may_be_work(file: SourceFile) -> bool:
    return bool(file.size) and not _NO_DATA.fullmatch(file.suffix)


def _about_the_data(file: SourceFile, context: Context) -> bool:
    if not _ABOUT_THE_DATA.fullmatch(file.path.name):
        return False
    return file.path.with_suffix(".ann") not in context.files


def _detect(file: SourceFile, formats: Sequence[Format], context: Context) -> Format:
    head = from_first_record(head := head_of(file)) or head
    for candidate in formats:
        if candidate.claims(file, head, context):
            return candidate
    raise UnknownFormatError
