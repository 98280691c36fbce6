"""Arguments that several commands share."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from doubleread.cli.choices import Files, with_choices
from doubleread.cli.output import note, progress_bar, warn
from doubleread.corpus.model import Document, is_synthetic
from doubleread.errors import DoublereadError
from doubleread.formats.sources import source_at
from doubleread.report.words import SYNTHETIC
from doubleread.workflows.imports.choices import AS_GUESSED
from doubleread.workflows.imports.plan import ImportPlan
from doubleread.workflows.jobs.progress import collector_paused
from doubleread.workflows.project import overview
from doubleread.workflows.project.files import check_unread
from doubleread.workflows.review import adjudicated

Data = Annotated[
    Files,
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
    bool, typer.Option("--after-correction", help="Include recodings and targeted documents.")
]
Json = Annotated[bool, typer.Option("--json", help="Print JSON alone on standard output.")]
Text = Annotated[
    bool, typer.Option("--text/--no-text", help="Quote the documents, and give their ids.")
]
SplitTable = Annotated[
    Path | None, typer.Option(metavar="TABLE", help="Each document's set: train, dev or test.")
]
SplitField = Annotated[
    str | None, typer.Option(metavar="NAME", help="The field or column that names it; else split.")
]
SplitSeed = Annotated[int | None, typer.Option(help="Or draw the sets, with each patient in one.")]
SplitShares = Annotated[
    tuple[float, float, float] | None,
    typer.Option(metavar="TRAIN DEV TEST", help="Of the drawn sets; else 80 10 10."),
]


def has_project(data: Files) -> bool:
    return any(map(overview.is_project, data.paths))


def plan_of(data: Files) -> ImportPlan:
    """Of importing the files into an empty project."""
    from doubleread.workflows.imports import importer  # which loads every format

    with overview.temporary() as path, progress_bar() as progress:
        overview.create_project(path)
        plan = importer.plan_paths(path, data.paths, data.choices, progress)
    report_import(plan)
    if plan.is_synthetic:
        warn(SYNTHETIC)
    return plan


@contextmanager
def project_of(
    data: Files, out: Path | None = None, plan: ImportPlan | None = None
) -> Iterator[Path]:
    """`out` is a file that the command will write, and that could be one of the sources."""
    if out:
        check_unread(out, data.paths)
    with overview.temporary() as path:
        if not has_project(data):
            from doubleread.workflows.imports import importer

            with collector_paused():
                plan = plan or plan_of(data)
                with progress_bar() as progress:
                    importer.apply_import(path, plan, progress)
                del plan  # it holds every span
        elif data.choices != AS_GUESSED:
            raise DoublereadError(
                "The import's options say how to read files, and a project has been read already. "
                "Give them to “import”."
            )
        elif len(data.paths) == 1:
            open_project(path := data.paths[0])
            adjudicated.refresh(path)
        else:
            raise DoublereadError(
                "Give one project, or only sources. Use “import” to add to a project."
            )
        yield path


def notes_of(data: Files, unread: bool = False) -> tuple[Sequence[Document], bool]:
    """For a model to read; and whether they are synthetic."""
    from doubleread.workflows.project import notes  # which loads every format

    if has_project(data):
        with project_of(data) as path:
            return notes.all_notes(path, unread), overview.overview(path).synthetic
    documents, remarks = notes.notes_in([source_at(path) for path in data.paths], data.choices)
    note(*remarks)
    if synthetic := any(is_synthetic(document.fields) for document in documents):
        warn(SYNTHETIC)
    return documents, synthetic


def open_project(project: Path) -> None:
    """For a command whose figures could be mistaken for real."""
    overview.open_project(project)
    if overview.overview(project).synthetic:
        warn(SYNTHETIC)


def report_import(plan: ImportPlan) -> None:
    for caution in plan.cautions:
        warn(f"Warning: {caution}")
    note(*plan.notices[len(plan.cautions) :])


def group(purpose: str, *commands: Callable[..., None]) -> typer.Typer:
    subcommands = typer.Typer(help=purpose, no_args_is_help=True, rich_markup_mode=None)
    for command in commands:
        subcommands.command(command.__name__.rstrip("_"))(with_choices(command))
    return subcommands


def field_values(written: Iterable[str] | None, option: str = "--field") -> dict[str, list[str]]:
    """Of --field NAME=VALUE, which may be repeated."""
    fields: dict[str, list[str]] = {}
    for name, equals, value in (pair.partition("=") for pair in written or ()):
        if not equals:
            raise DoublereadError(
                f"{option} has “{name}”. Write it as NAME=VALUE, such as batch=1."
            )
        fields.setdefault(name, []).append(value)
    return fields
