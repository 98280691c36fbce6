"""Arguments that several commands share."""

import tempfile
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from doubleread.cli.output import note, progress_bar, warn
from doubleread.errors import DoublereadError
from doubleread.report.words import SYNTHETIC
from doubleread.workflows import projects
from doubleread.workflows.review import adjudicating

Data = Annotated[
    list[Path],
    typer.Argument(
        metavar="DATA...", help="A project, or files, folders and zips to load for now."
    ),
]
ProjectFile = Annotated[Path, typer.Argument(metavar="PROJECT", help="A .doubleread file.")]
Coders = Annotated[
    list[str] | None,
    typer.Option(metavar="A B", help="The layers to compare; else the coders who share most."),
]
AfterCorrection = Annotated[
    bool, typer.Option("--after-correction", help="Include what coders changed after the review.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]


@contextmanager
def project_of(data: list[Path]) -> Iterator[Path]:
    with tempfile.TemporaryDirectory(prefix="doubleread-") as folder:
        if not any(map(projects.is_project, data)):
            from doubleread.workflows.imports import importing  # which loads every format

            path = Path(folder, projects.TEMPORARY + projects.SUFFIX)
            with progress_bar() as progress:
                plan = importing.plan_paths(path, data, progress=progress)
                importing.apply_import(path, plan, progress)
            note(*plan.notices)
            del plan  # it holds every span
        elif len(data) == 1:
            projects.open_project(path := data[0])
            adjudicating.refresh(path)
        else:
            raise DoublereadError(
                "Give one project, or only sources. Use “import” to add to a project."
            )
        if projects.overview(path).synthetic:
            warn(SYNTHETIC)
        yield path


def group(purpose: str, *commands: Callable[..., None]) -> typer.Typer:
    made = typer.Typer(help=purpose, no_args_is_help=True, rich_markup_mode=None)
    for command in commands:
        made.command(command.__name__.rstrip("_"))(command)
    return made


def field_values(written: Iterable[str] | None) -> dict[str, list[str]]:
    """Of --field NAME=VALUE, which may be repeated."""
    fields: dict[str, list[str]] = {}
    for name, equals, value in (one.partition("=") for one in written or ()):
        if not equals:
            raise DoublereadError(f"--field has “{name}”. Write it as NAME=VALUE, such as batch=1.")
        fields.setdefault(name, []).append(value)
    return fields


def pairs(written: Collection[str] | None, option: str) -> dict[str, str | None]:
    """OLD=NEW as it is typed on the command line. OLD= leaves it out."""
    for one in written or ():
        if not one.rpartition("=")[0].strip():
            raise DoublereadError(f"{option} takes OLD=NEW, or OLD= to leave it out, not “{one}”.")
    return {old: new or None for old, _, new in (one.rpartition("=") for one in written or ())}
