"""The commands that ask the models: likely errors, and suggested sides."""

from typing import Annotated

import typer

from doubleread.cli.arguments import Data, Json, project_of
from doubleread.cli.output import note, print_grid, print_json, progress_bar, say
from doubleread.report import suggestions as worded
from doubleread.workflows.project import layers
from doubleread.workflows.review import adjudicated
from doubleread.workflows.suggest import suggestions as suggestion_workflow


def suggestions(
    data: Data,
    open_only: Annotated[bool, typer.Option("--open", help="Only those not settled.")] = False,
    json: Json = False,
) -> None:
    """Suggest a side for each dispute under review. Nothing is decided."""
    with project_of(data) as path, progress_bar() as progress:
        suggested = suggestion_workflow.suggestions(path, progress)
        basis = suggestion_workflow.state(path, "suggestion").made
        coders = adjudicated.review_coders(path)
        note(f"The disputes are between {' and '.join(coders)}.", *layers.caveats(path, []))
    note(worded.learned_from(basis.decisions if basis else 0))
    if open_only:
        suggested = [advised for advised in suggested if advised.status != "settled"]
    if json:
        print_json(list(map(worded.suggestion_record, suggested)))
    elif suggested:
        print_grid(worded.suggestions_grid(suggested))
    else:
        say("There is no dispute over spans to suggest a side for.")


def suspects(
    data: Data,
    coder: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Any one layer; else the spans that nobody disputes."),
    ] = None,
    json: Json = False,
) -> None:
    """List likely errors, the worst first. Nothing is changed."""
    with project_of(data) as path, progress_bar() as progress:
        doubted, kappa = suggestion_workflow.suspects(path, coder, progress)
        note(*suggestion_workflow.caveats(path, coder, kappa))
    if json:
        print_json(list(map(worded.suspect_record, doubted)))
    elif doubted:
        print_grid(worded.suspects_grid(doubted))
    else:
        say("No likely error was found.")
