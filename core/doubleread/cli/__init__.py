"""The `doubleread` command. docs/command-line.md is its manual."""

import io
import signal
import sys
import traceback
from collections.abc import Callable
from itertools import pairwise
from typing import Any

import typer

from doubleread.cli import (
    data,
    diagnosis,
    labelling,
    measures,
    review,
    risk,
    safekeeping,
    serve,
    suspects,
    sweep,
    upkeep,
)
from doubleread.cli.output import warn
from doubleread.errors import DoublereadError

BAD_INPUT, OUR_FAULT = 2, 3

app = typer.Typer(
    help="See where coders of clinical text differ, measure it, and learn what it costs.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
COMMANDS: tuple[Callable[..., None], ...] = (
    *(serve.app, data.import_, data.info, upkeep.imports, upkeep.rename, upkeep.select),
    *(measures.agreement, measures.disputes),
    *(diagnosis.diagnose, diagnosis.scorecard, diagnosis.report),
    *(review.review, review.decide, review.merge, review.undo, review.history, review.export),
    *(sweep.sweep, sweep.runs),
)
for command in COMMANDS:
    app.command(command.__name__.rstrip("_"))(command)
for module in (suspects, labelling, risk, safekeeping):
    module.add_to(app)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a Windows code page has no κ
    # Unwinding removes a temporary project, which holds patients' text.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app(_one_value_each(sys.argv[1:]), prog_name="doubleread")
    except DoublereadError as error:
        warn(f"Error: {error}")
        sys.exit(BAD_INPUT)
    except Exception:
        traceback.print_exc()
        warn("This is a fault in Doubleread, not in your files. Please report it.")
        sys.exit(OUR_FAULT)


def _has_files(arguments: list[str]) -> bool:
    group: Any = typer.main.get_command(app)
    command = group.commands.get(next(iter(arguments), ""))
    options = [one for one in getattr(command, "params", []) if not getattr(one, "is_flag", True)]
    with_value = {name for option in options for name in option.opts}
    return any(not (b.startswith("--") or a in with_value) for a, b in pairwise(arguments))


def _one_value_each(arguments: list[str]) -> list[str]:
    """Turns `--coders A B` into `--coders A --coders B`, since an option takes a fixed number."""
    if "--coders" not in arguments:
        return arguments
    start = arguments.index("--coders") + 1
    rest = arguments[start:]
    count = next((i for i, value in enumerate(rest) if value.startswith("--")), len(rest))
    if not _has_files(arguments[: start - 1]):
        count = min(count, 2)  # no file came before the names, so the files follow a pair
    names = [f"--coders={name}" for name in rest[:count]] or ["--coders"]
    return [*arguments[: start - 1], *names, *rest[count:]]
