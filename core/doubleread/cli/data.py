"""The commands that fill a project and say what it holds."""

from pathlib import Path
from typing import Annotated

import typer

from doubleread.cli.arguments import Data, Json, ProjectFile, project_of
from doubleread.cli.output import print_grid, print_json, say, warn
from doubleread.formats.registry import all_formats
from doubleread.report.grids import layers_grid, records_grid
from doubleread.report.words import counted
from doubleread.workflows import importing, projects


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
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Show it, but write nothing.")] = False,
    json: Json = False,
) -> None:
    """Import annotations, all or nothing. The project is created if it does not exist."""
    plan = importing.plan_paths(project, sources, coder, reference, format_)
    layers = [layer.summary() for layer in plan.layers]
    for notice in plan.notices:
        warn(f"Note: {notice}")
    if not json:
        new = len(plan.new_documents)
        say(f"Found {counted(plan.documents, 'document')} ({new:,} new).")
        say(f"Concepts: {', '.join(plan.concepts) or 'none'}")
        print_grid(records_grid(layers, importing.SUMMARY))
    if not dry_run:
        importing.apply_import(project, plan)
    written = not dry_run and not plan.changes_nothing
    if json:
        found = {"documents": plan.documents, "concepts": plan.concepts, "layers": layers}
        print_json(found | {"notices": plan.notices, "written": written})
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
