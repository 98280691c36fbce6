"""The commands that list likely errors."""

import typer


def add_to(app: typer.Typer) -> None:
    pass
