"""The command that starts the app."""

import os
import sys
from pathlib import Path
from typing import Annotated

import typer

from doubleread.cli.output import warn
from doubleread.workflows import auth, installation
from doubleread.workflows.project import overview, workspace


def app(
    project: Annotated[Path | None, typer.Argument(help="Else your last one opens.")] = None,
    port: Annotated[
        int | None, typer.Option(min=1, max=65535, help="Else 8501, or the next free.")
    ] = None,
    address: Annotated[
        str,
        typer.Option(
            envvar="STREAMLIT_SERVER_ADDRESS", help="Where to listen. Any other needs --team."
        ),
    ] = "127.0.0.1",
    team_file: Annotated[
        Path | None, typer.Option("--team", metavar="FILE", help="Who may sign in, and how.")
    ] = None,
) -> None:
    """Open the app in the browser."""
    from streamlit.web import cli

    if team_file is not None:
        os.environ[auth.FILE_VARIABLE] = str(team_file.absolute())
    # The app checks this too, but Streamlit takes the port before it loads the app.
    shared = auth.team_for(address)
    if project is not None:
        overview.open_project(project)
        os.environ[workspace.PROJECT_VARIABLE] = str(project.absolute())
    workspace.folder()  # a folder that cannot be made is better said here than in the browser
    options = {"server.address": address, "server.port": port}
    if shared:
        warn(f"Doubleread is starting for {shared.url}")
        options |= {"server.headless": "true", "logger.hideWelcomeMessage": "true"}
    else:
        warn("Doubleread is starting. Keep this window open; Ctrl+C stops it.")
        options["browser.serverAddress"] = f"[{address}]" if ":" in address else address
    flags = (f"--{name}={value}" for name, value in options.items() if value is not None)
    sys.argv = ["streamlit", "run", str(installation.app_folder() / "app.py"), *flags]
    cli.main()
