"""The commands that fill a project and say what it holds."""

from pathlib import Path
from typing import Annotated

import typer

from doubleread.cli.arguments import Data, Json, ProjectFile, pairs, project_of
from doubleread.cli.output import note, print_grid, print_json, progress_bar, say
from doubleread.formats.columns import ROLES
from doubleread.formats.registry import all_formats
from doubleread.report.grids import layers_grid, records_grid
from doubleread.wording import counted
from doubleread.workflows import measuring, projects
from doubleread.workflows.imports import importing
from doubleread.workflows.imports.choices import Choices
from doubleread.workflows.imports.plan import SUMMARY

_REMEMBERED = "May be repeated, and holds for later imports too."


def import_(
    project: ProjectFile,
    sources: Annotated[
        list[Path], typer.Argument(metavar="SOURCE...", help="Files, folders, zips.")
    ],
    coder: Annotated[str | None, typer.Option(help="Who coded all of it.")] = None,
    reference: Annotated[bool, typer.Option("--reference", help="It is a gold standard.")] = False,
    format_: Annotated[
        str | None,
        typer.Option("--format", help=f"Else detected: {', '.join(sorted(all_formats()))}."),
    ] = None,
    batch: Annotated[
        str | None, typer.Option(metavar="NAME", help="The new documents' batch; else the date.")
    ] = None,
    rename_coder: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD=NEW", help=f"OLD= leaves the coder out. {_REMEMBERED}"),
    ] = None,
    rename_concept: Annotated[
        list[str] | None,
        typer.Option(metavar="OLD=NEW", help=f"OLD= leaves the concept out. {_REMEMBERED}"),
    ] = None,
    column: Annotated[
        list[str] | None,
        typer.Option(metavar="HEADING=ROLE", help=f"Roles: {', '.join(ROLES)}. {_REMEMBERED}"),
    ] = None,
    concept_from: Annotated[
        str | None,
        typer.Option(metavar="FEATURE", help="The feature of a span that names its concept."),
    ] = None,
    keep_unsure: Annotated[
        bool,
        typer.Option(
            "--keep-unsure/--drop-unsure",
            help="Documents without spans that may never have been opened.",
        ),
    ] = True,
    keep_unfinished: Annotated[
        bool | None,
        typer.Option(
            "--keep-unfinished/--drop-unfinished",
            help="Work not marked as finished; else kept only if nothing is finished.",
        ),
    ] = None,
    all_read: Annotated[
        bool, typer.Option("--all-read", help="Every coder read every document in the sources.")
    ] = False,
    skip_bad_spans: Annotated[
        bool, typer.Option("--skip-bad-spans", help="Leave out spans that do not fit their text.")
    ] = False,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show it, but write nothing.")] = False,
    json: Json = False,
) -> None:
    """Import annotations, all or nothing. The project is created if it does not exist."""
    choices = Choices(
        batch=batch,
        rename_coders=pairs(rename_coder, "--rename-coder"),
        rename_concepts=pairs(rename_concept, "--rename-concept"),
        columns=pairs(column, "--column"),
        concept_from=concept_from,
        keep_unsure=keep_unsure,
        keep_unfinished=keep_unfinished,
        all_read=all_read,
        skip_bad_spans=skip_bad_spans,
    )
    with progress_bar() as progress:
        plan = importing.plan_paths(project, sources, coder, reference, format_, choices, progress)
    layers = [layer.summary() for layer in plan.layers]
    note(*plan.notices)
    if not json:
        new = len(plan.new_documents)
        say(f"Found {counted(plan.documents, 'document')} ({new:,} new).")
        say(f"Concepts: {', '.join(plan.concepts) or 'none'}")
        print_grid(records_grid(layers, SUMMARY))
    if not dry_run:
        with progress_bar() as progress:
            importing.apply_import(project, plan, progress)
            measuring.compare_ahead(project, progress)
    written = not dry_run and not plan.changes_nothing
    if json:
        found = {"documents": plan.documents, "concepts": plan.concepts, "layers": layers}
        print_json(found | {"notices": plan.notices, "reopened": plan.reopened, "written": written})
    elif plan.changes_nothing:
        say("All of this is in the project already. Nothing was changed.")
    else:
        say(f"Imported into {project}." if written else "Nothing was written (--dry-run).")


def info(data: Data, json: Json = False) -> None:
    """Count the documents, concepts and layers."""
    with project_of(data) as path:
        found = projects.overview(path)
    concepts = [concept.name for concept in found.concepts]
    if json:
        layers = {
            name: {"kind": layer.kind, "documents": layer.documents, "spans": layer.spans}
            for name, layer in found.layers.items()
        }
        record = {"documents": found.documents, "concepts": concepts, "layers": layers}
        print_json(record | {"synthetic": found.synthetic})
    else:
        say(f"{counted(found.documents, 'document')}. Concepts: {', '.join(concepts) or 'none'}")
        print_grid(layers_grid(found.layers))
