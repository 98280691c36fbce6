"""The command that starts the app."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from doubleread.workflows import projects, workspace


def app(
    project: Annotated[Path | None, typer.Argument(help="Else the demo opens.")] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Else 8501, or the next free.")
    ] = None,
) -> None:
    """Open the app in the browser."""
    from streamlit.web import cli

    if project is not None:
        projects.open_project(project)
        os.environ[workspace.PROJECT_VARIABLE] = str(project.absolute())
    workspace.folder()  # a folder that cannot be made is better said here than in the browser
    sys.argv = ["streamlit", "run", str(workspace.app_folder() / "app.py")]
    if port is not None:
        sys.argv += ["--server.port", str(port)]
    cli.main()
