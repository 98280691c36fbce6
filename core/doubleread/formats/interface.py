"""What every format module offers, as its constant FORMAT."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from typing import Any, TypeVar

from doubleread.formats.parsed import Parsed
from doubleread.formats.questions import Interview
from doubleread.formats.sources import SourceFile
from doubleread.formats.written import Writer

_Survey = TypeVar("_Survey")


@dataclass(frozen=True)
class Context:
    """What a reader may know beyond its own file."""

    files: Mapping[PurePosixPath, SourceFile]  # all of the same source
    columns: Mapping[str, str] = field(default_factory=dict)  # the user's role for a heading, or ""
    concept_from: str | None = None  # the user's choice of a column of tags
    text_from: Mapping[str, str] = field(default_factory=dict)  # and of the text's field
    predictions: bool = False  # the user has asked for a model's
    interview: Interview = field(default_factory=Interview)
    progress: Callable[[float], None] = lambda done: None  # told the share of the file that is read
    surveys: dict[object, Any] = field(default_factory=dict)  # of `files`, and good for no others

    def once(self, survey: Callable[["Context"], _Survey]) -> _Survey:
        """For what takes a look at all files: each of thousands of them will ask for it."""
        known: dict[object, _Survey] = self.surveys
        if survey not in known:
            known[survey] = survey(self)
        return known[survey]


class UnknownFormatError(Exception):
    """A reader has found that the file only looked like one of its own."""


@dataclass(frozen=True)
class Format:
    name: str  # on the command line
    title: str  # on a page
    # Whether the file is of this format, given the start of its content as text.
    claims: Callable[[SourceFile, str, Context], bool]
    read: Callable[[SourceFile, Context], Parsed]
    write: Writer | None = None
    folder: bool = False  # it is written as a folder of files
    # Lower ranks are asked first: 0 for a project's layout, 1 for a tool's file, 2 for the general.
    rank: int = 1
    has_features: bool = True  # the user may say which names the concept
    writes_spans: bool = True  # else only the documents and their answers
    by_question: bool = False  # labels that the project splits are written as questions
    # Writes the documents for coders to work on. The readings are marked as the predictions of the
    # model that it is given the name of; with the name "", they are empty.
    write_tasks: Writer | None = None
