"""The commands that work with lexicons and candidates."""

import typer


def add_to(app: typer.Typer) -> None:
    pass
