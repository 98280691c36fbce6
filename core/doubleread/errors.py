"""The errors that a user can put right. Anything else is a fault of ours."""

from collections.abc import Sequence
from dataclasses import dataclass

SHOWN_PROBLEMS = 20


class DoublereadError(Exception):
    """Bad input of any kind. The message names the problem and the remedy."""


class ProjectError(DoublereadError):
    """The project file cannot be opened, read or written."""


@dataclass(frozen=True, slots=True)
class Place:
    """A file, as the user named it, and a line in it (0 for the whole file)."""

    file: str
    line: int = 0

    def __str__(self) -> str:
        return f"{self.file}, line {self.line}" if self.line else self.file


@dataclass(frozen=True)
class Problem:
    place: Place
    what: str
    remedy: str

    def __str__(self) -> str:
        return f"{self.place}: {self.what} {self.remedy}"


class SourceError(DoublereadError):
    """Files cannot be imported as they are. Nothing was written."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems: Sequence[Problem] = problems

    def __str__(self) -> str:
        lines = [str(problem) for problem in self.problems[:SHOWN_PROBLEMS]]
        if len(self.problems) > SHOWN_PROBLEMS:
            lines.append(f"… and {len(self.problems) - SHOWN_PROBLEMS:,} more problems.")
        return "\n".join(lines)
