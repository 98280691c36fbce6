"""The commands that extract, train and score risk factors."""

import typer


def add_to(app: typer.Typer) -> None:
    pass
