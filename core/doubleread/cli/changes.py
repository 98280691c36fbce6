"""The commands that change what is already in a project."""

from typing import Annotated

import typer

from doubleread.cli.arguments import Json, ProjectFile, field_values
from doubleread.cli.output import note, print_grid, print_json, say
from doubleread.errors import DoublereadError
from doubleread.report.grids import question_kinds_grid
from doubleread.wording import counted
from doubleread.workflows.project import document_filter, overview
from doubleread.workflows.project import names as project_names
from doubleread.workflows.project import questions as project_questions
from doubleread.workflows.project.undo_import import undo_import

Option = typer.Option


def rename(
    project: ProjectFile,
    layer: Annotated[str | None, Option(help="The coder or reference to change.")] = None,
    concept: Annotated[str | None, Option(help="The concept to change.")] = None,
    to: Annotated[str | None, Option(help="The new name. Its own brings it back.")] = None,
    leave_out: Annotated[bool, Option("--leave-out", help="Keep it out of everything.")] = False,
    merge: Annotated[bool, Option("--merge", help="The new name is another's: join them.")] = False,
) -> None:
    """Rename, merge or leave out a layer or a concept. Decisions are kept."""
    if (layer is None) == (concept is None) or (to is None) != leave_out:
        raise DoublereadError("Give --layer or --concept, and --to or --leave-out.")
    overview.open_project(project)
    change = project_names.rename_concept if layer is None else project_names.rename_layer
    change(project, layer or concept or "", to, merge)
    say(f"“{layer or concept}” is " + ("left out." if leave_out else f"now “{to}”."))


def select(
    project: ProjectFile,
    field: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="Only such documents; repeatable.")
    ] = None,
    any_field: Annotated[bool, Option("--any-field", help="Drop both filters by field.")] = False,
    exclude: Annotated[list[str] | None, Option(metavar="ID", help="Repeatable.")] = None,
    include: Annotated[list[str] | None, Option(metavar="ID", help="Undo an exclusion.")] = None,
    json: Json = False,
    without: Annotated[
        list[str] | None, Option(metavar="NAME=VALUE", help="No such documents; repeatable.")
    ] = None,
) -> None:
    """Show or set the document filter, which all pages, commands and runs obey."""
    overview.open_project(project)
    kept, unwanted = (
        field_values(given, option) if given or any_field else None
        for given, option in ((field, "--field"), (without, "--without"))
    )
    if field or without or any_field or exclude or include:
        document_filter.select(project, kept, exclude or (), include or (), unwanted)
    selection = document_filter.selection(project)
    if json:
        print_json(vars(selection))
    else:
        say(str(selection) or f"All {counted(selection.documents, 'document')} count.")


def imports(
    project: ProjectFile,
    undo: Annotated[bool, Option("--undo", help="Take back the latest.")] = False,
    json: Json = False,
) -> None:
    """List the imports with their reports, or undo the latest."""
    overview.open_project(project)
    if undo:
        result = undo_import(project)
        note(*(f"Deleted {model}, which held words of its texts." for model in result.models))
        if not json:
            reopened = counted(result.reopened, "decision")
            say(f"Undid import {result.imported.pk}. That reopened {reopened}.")
            return
    past = overview.past_imports(project)
    if json:
        print_json([entry.summary() for entry in past])
        return
    for entry in past:
        undone = "  (undone)" if entry.undone else ""
        say(f"{entry.pk}  {entry.at}  {', '.join(entry.sources)}{undone}")
        for notice in entry.notices:
            say(f"    {notice}")


def questions(
    project: ProjectFile,
    name: Annotated[str | None, Option(help="The question to change.")] = None,
    kind: Annotated[str | None, Option(help="one, several, ordered or number.")] = None,
    order: Annotated[
        list[str] | None, Option(metavar="VALUE", help="From the lowest up; repeatable.")
    ] = None,
    split_at: Annotated[
        str | None, Option(metavar="TEXT", help="Read each label as a question, this, and a value.")
    ] = None,
    join: Annotated[bool, Option("--join", help="Take back --split-at.")] = False,
    json: Json = False,
) -> None:
    """List the questions, set one's kind and order, or split labels into questions."""
    changes = [name is not None, split_at is not None, join]
    if sum(changes) > 1 or changes[0] != bool(kind or order):
        raise DoublereadError("Give --name with --kind or --order, or --split-at, or --join.")
    overview.open_project(project)
    if name is not None:
        project_questions.set_question(project, name, kind or "ordered", order or ())
    elif any(changes):
        project_questions.split_labels(project, split_at or "")
    asked = project_questions.questions(project)
    if json:
        listed = {q.name: {"kind": q.kind, "values": q.values} for q in asked.values()}
        print_json({"questions": listed, "split_at": project_questions.label_separator(project)})
    elif asked:
        print_grid(question_kinds_grid(asked))
    else:
        say("No coder has answered a question about a whole document.")
