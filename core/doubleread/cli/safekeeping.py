"""The commands that back a project up and check it."""

import typer


def add_to(app: typer.Typer) -> None:
    pass
