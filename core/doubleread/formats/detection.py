"""Which reader takes which file."""

import re
from collections.abc import Callable, Iterator

from doubleread.errors import DoublereadError, Place, Problem, SourceError
from doubleread.formats import brat, jsonl, plain, table
from doubleread.formats.parsed import Notice, Parsed
from doubleread.formats.sources import Source, SourceFile

Reader = Callable[[SourceFile], Parsed]
READERS: dict[str, Reader] = {"brat": brat.read, "jsonl": jsonl.read, "csv": table.read}
_SUFFIXES = {".ann": "brat", ".jsonl": "jsonl", ".ndjson": "jsonl", ".csv": "csv", ".tsv": "csv"}
_ABOUT_THE_DATA = re.compile(r"(readme|licen[cs]e|copying)\b.*", re.I)
_JSON_LINE = re.compile(r'\W*\{.*"(text|data)"\s*:\s*".*')
_KNOWN = "Doubleread reads brat folders, doccano-style JSONL and CSV span tables."


def parse_source(source: Source, only: str | None = None) -> Iterator[Parsed]:
    """Each file's content. With `only`, files that hold annotations are taken to be that format."""
    if only is not None and only not in READERS:
        raise DoublereadError(f"There is no format “{only}”. Choose {', '.join(READERS)}.")
    annotated = {file.path.with_suffix("") for file in source.files if file.suffix == ".ann"}
    any_content = False
    for file in source.files:
        if file.path == source.path and only:
            reader: Reader | None = READERS[only]
        elif (
            _ABOUT_THE_DATA.fullmatch(file.path.name) and file.path.with_suffix("") not in annotated
        ):
            continue
        else:
            reader = _reader_for(file, only)
        parsed = _parse(file, reader)
        any_content |= bool(parsed.readings or parsed.texts or parsed.problems)
        yield parsed
    if not any_content:
        problem = Problem(Place(str(source.path)), "No annotations or texts were found.", _KNOWN)
        yield Parsed(source.path, problems=[problem])


def _parse(file: SourceFile, reader: Reader | None) -> Parsed:
    if reader is None:
        notice = Notice(file.place(), "Files of other kinds are left out.")
        return Parsed(file.path, notices=[notice])
    try:
        return reader(file)
    except SourceError as error:
        return Parsed(file.path, problems=list(error.problems))


def _reader_for(file: SourceFile, only: str | None) -> Reader | None:
    if file.suffix == ".txt":
        return plain.read
    name = "brat" if file.path.name == "annotation.conf" else _SUFFIXES.get(file.suffix)
    if name is None and file.suffix in (".json", ".json1", "") and _starts_with_json_line(file):
        name = "jsonl"
    return READERS[name] if name is not None and only in (None, name) else None


def _starts_with_json_line(file: SourceFile) -> bool:
    head = file.read()[:1_000_000].replace(b"\0", b"").decode("ascii", "ignore").lstrip()
    return head.startswith("{") and bool(_JSON_LINE.match(head.partition("\n")[0]))
