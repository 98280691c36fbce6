"""The errors that a user can put right. Anything else is a fault of ours."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import Struct

SHOWN_PROBLEMS = 20


class DoublereadError(Exception):
    """Bad input of any kind. The message names the problem and the remedy."""


class ProjectError(DoublereadError):
    """The project file cannot be opened, read or written."""


class StaleError(DoublereadError):
    """What an action names is no longer as its sender saw it. Nothing was changed."""

    def __init__(self, what_happened: str) -> None:
        super().__init__(f"{what_happened} Nothing was changed. Look at it again first.")


class Place(Struct, frozen=True):
    """A file, as the user named it, and a line or row in it (0 for the whole file)."""

    file: str
    line: int = 0
    counts: str = "line"  # in a table it is the row, as a spreadsheet numbers it

    def at(self, line: int) -> "Place":
        return Place(self.file, line, self.counts)

    @property
    def whole_file(self) -> "Place":
        return Place(self.file)

    def __str__(self) -> str:
        return f"{self.file}, {self.counts} {self.line}" if self.line else self.file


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
        """A problem that many places share is said once."""
        alike: dict[tuple[str, str], list[Problem]] = {}
        for problem in dict.fromkeys(self.problems):
            alike.setdefault((problem.what, problem.remedy), []).append(problem)
        lines = []
        for first, *others in list(alike.values())[:SHOWN_PROBLEMS]:
            places = [str(other.place) for other in others[:3]] + ["…"] * (len(others) > 3)
            more = f" The same holds for {len(others):,} more: {'; '.join(places)}"
            lines.append(f"{first}{more if others else ''}")
        if len(alike) > SHOWN_PROBLEMS:
            lines.append(f"… and {len(alike) - SHOWN_PROBLEMS:,} more problems.")
        return "\n".join(lines)
