"""The commands that back a project up and check it."""

from pathlib import Path
from typing import Annotated

import typer

from doubleread.cli.arguments import Json, ProjectFile
from doubleread.cli.output import print_json, progress_bar, say
from doubleread.errors import ProjectError
from doubleread.workflows.project import backups


def backup(
    project: ProjectFile,
    out: Annotated[Path, typer.Argument(help="A new file, or a folder for a dated one.")],
) -> None:
    """Copy a project, even while it is in use, and check the copy."""
    with progress_bar() as progress:
        written = backups.backup(project, out, progress)
    say(f"Wrote {written}, and found it sound.")


def check(project: ProjectFile, json: Json = False) -> None:
    """Look for damage in a project, without changing it."""
    with progress_bar() as progress:
        problems = backups.check(project, progress)
    if json:
        print_json({"problems": problems})
    if problems:
        verdict = f"{project} is damaged. Restore it from a backup."
        raise ProjectError("\n".join([verdict, *problems]))
    if not json:
        say(f"{project} is sound.")
