"""The library's one way in. It opens the file and delegates."""

from pathlib import Path
from typing import Self

import pandas as pd

from doubleread.project.arguments import File
from doubleread.project.contents import Contents
from doubleread.project.figures import Figures
from doubleread.project.guideline import Guideline
from doubleread.project.labelling import Labelling
from doubleread.project.review import Review
from doubleread.project.risk import Risk
from doubleread.project.rounds import Rounds
from doubleread.project.runs import Runs
from doubleread.project.training import Training
from doubleread.workflows.project import backups, lifecycle, overview, workspace


class Project(Contents, Figures, Training):
    """A project file. Wherever `coders` is left out, the two who share most documents are meant."""

    def __init__(self, path: File) -> None:
        """Open an existing project."""
        overview.open_project(Path(path))
        self._path = Path(path).absolute()

    @classmethod
    def create(cls, path: File) -> Self:
        """Create an empty project. An existing file is never overwritten."""
        overview.create_project(Path(path))
        return cls(path)

    @classmethod
    def restore(cls, backup: File, path: File, *, replace: bool = False) -> Self:
        """Check a backup, and make it the project at `path`. A replaced one goes to the bin."""
        lifecycle.restore(Path(backup), Path(path), replace)
        return cls(path)

    @staticmethod
    def in_bin(folder: File) -> pd.DataFrame:
        """A row for each project that was removed from the folder, the latest first."""
        rows = [(entry.name, entry.at, entry.file) for entry in lifecycle.in_bin(Path(folder))]
        return pd.DataFrame(rows, columns=["name", "removed", "file"])

    @classmethod
    def recover(cls, file: File, name: str | None = None) -> Self:
        """Take a project out of the bin, by default under the name that it had."""
        return cls(lifecycle.recover(Path(file), name))

    def rename(self, name: str) -> None:
        """Give the project another name, in its folder. `path` follows."""
        self._path = lifecycle.rename(self._path, name)

    def remove(self) -> Path:
        """Move the project to the bin, a folder beside it. Returns its file there."""
        return lifecycle.remove(self._path)

    def choose_for_team(self) -> None:
        """Make it the project that a team's address opens, among those in its folder."""
        workspace.choose_for_team(self._path)

    @property
    def path(self) -> Path:
        return self._path

    def __repr__(self) -> str:
        return f"Project({str(self._path)!r})"

    @property
    def review(self) -> Review:
        """Settles disputes. The result is the layer `adjudicated`."""
        return Review(self._path)

    @property
    def guideline(self) -> Guideline:
        """Turns the answers to guideline questions into rules."""
        return Guideline(self._path)

    @property
    def rounds(self) -> Rounds:
        """Agreement from round to round, the next batch, and each coder's page."""
        return Rounds(self._path)

    @property
    def labelling(self) -> Labelling:
        """Lexicons, and the candidates that they put up."""
        return Labelling(self._path)

    @property
    def risk(self) -> Risk:
        """The heart-disease risk-factor extractor."""
        return Risk(self._path)

    @property
    def runs(self) -> Runs:
        """The stored runs of the λ experiment."""
        return Runs(self._path)

    def backup(self, out: File) -> Path:
        """Copy the project safely, even while others work in it. Returns the file written."""
        return backups.backup(self._path, Path(out))

    def check(self) -> list[str]:
        """What is wrong with the file. Empty if it is sound."""
        return backups.check(self._path)
