"""The commands that rename, remove and restore whole projects."""

from pathlib import Path
from typing import Annotated

import typer

from doubleread.cli.arguments import Json, ProjectFile, group
from doubleread.cli.output import print_json, progress_bar, say
from doubleread.workflows.project import lifecycle, workspace


def restore(
    backup: Annotated[Path, typer.Argument(help="It stays as it is.")],
    project: ProjectFile,
    replace: Annotated[
        bool, typer.Option("--replace", help="If the project exists, it goes to the bin.")
    ] = False,
) -> None:
    """Check a backup, and make it the project, even while the app is running."""
    with progress_bar() as progress:
        earlier = lifecycle.restore(backup, project, replace, progress=progress)
    say(f"Restored {project}." + (f" What it held before is in {earlier}." if earlier else ""))


def rename(project: ProjectFile, name: str) -> None:
    """Give a project another name, in its folder."""
    say(f"The project is now {lifecycle.rename(project, name)}.")


def remove(project: ProjectFile) -> None:
    """Move a project to the bin, a folder beside it."""
    say(f"The project is now in the bin, as {lifecycle.remove(project)}.")


def bin_(
    folder: Annotated[Path | None, typer.Argument(help="Else the app's workspace.")] = None,
    json: Json = False,
) -> None:
    """List the projects that were removed from a folder, the latest first."""
    removed = lifecycle.in_bin(folder or workspace.folder())
    if json:
        print_json([{"name": x.name, "removed": x.at, "file": str(x.file)} for x in removed])
    else:
        say("\n".join(str(entry.file) for entry in removed) or "The bin is empty.")


def recover(
    file: Annotated[Path, typer.Argument(help="A file in the bin.")],
    name: Annotated[str | None, typer.Option(help="Else the name that it had.")] = None,
) -> None:
    """Take a project out of the bin."""
    say(f"The project is back, as {lifecycle.recover(file, name)}.")


def team(project: ProjectFile) -> None:
    """Choose the project that a team's address opens, among those in its folder."""
    workspace.choose_for_team(project)
    say(f"The team's address now opens “{project.stem}”.")


project = group("Rename, remove and recover projects.", rename, remove, bin_, recover, team)
