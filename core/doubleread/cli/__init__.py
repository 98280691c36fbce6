"""The `doubleread` command. docs/reference/command-line.md is its manual."""

import atexit
import gc
import os
import signal
import sys
import traceback
from importlib import import_module
from itertools import pairwise
from typing import Any

import typer

from doubleread.cli.choices import with_choices
from doubleread.errors import DoublereadError
from doubleread.formats.questions import QuestionError

BAD_INPUT, OUR_FAULT = 2, 3
# By the module that has them. Only the module of the command that is run gets loaded.
COMMANDS = {
    "serve": ("app",),
    "data": ("import", "info"),
    "changes": ("imports", "rename", "select", "questions"),
    "agreement": ("agreement", "disputes"),
    "diagnosis": ("diagnose", "scorecard", "report"),
    "stand_in": ("stand-in",),
    "guideline": ("guideline",),
    "review": ("review", "decide", "merge", "undo", "history", "export"),
    "suggestions": ("suggestions", "suspects"),
    "rounds": ("rounds", "next", "batches", "feedback"),
    "experiment": ("sweep", "runs"),
    "tagger": ("train", "tag"),
    "encoder": ("download-encoder",),
    "labelling": ("lexicon", "candidates"),
    "risk": ("risk",),
    "backups": ("backup", "check"),
    "lifecycle": ("restore", "project"),
}


def application(wanted: str = "") -> typer.Typer:
    """With every command, unless `wanted` names one."""
    app = typer.Typer(
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )

    @app.callback()
    def doubleread() -> None:
        """See where coders of clinical text differ, measure it, and learn what it costs."""

    for name in [name for name, commands in COMMANDS.items() if wanted in commands] or COMMANDS:
        module = import_module(f"{__name__}.{name}")
        for command in COMMANDS[name]:
            # A name that Python has for itself, as “import” or “next”, ends in an underscore.
            function = getattr(module, f"{command}_", None) or getattr(
                module, command.replace("-", "_")
            )
            if isinstance(function, typer.Typer):
                app.add_typer(function, name=command)
            else:
                app.command(command)(with_choices(function))
    return app


def main() -> None:
    # Our matrices are small, so further threads only spin. This must come before NumPy is loaded.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    command = next(iter(sys.argv[1:]), "")
    # The cycle collector would walk all modules and spans again and again, and once more at exit.
    if command != "app":  # which runs for days, and must not let its garbage pile up
        gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    from doubleread.cli.output import spell_out_missing_characters, warn

    spell_out_missing_characters()
    # Unwinding removes a temporary project, which holds patients' text.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        app = application(command)
        # On Windows, Typer expands wildcards only in the arguments that it fetches itself.
        sys.argv[1:] = _one_value_each(app, sys.argv[1:])
        app(prog_name="doubleread")
    except QuestionError as error:
        warn(f"{error}\n\nNothing was imported. Run the command again with your answer.")
        sys.exit(BAD_INPUT)
    except DoublereadError as error:
        warn(f"Error: {error}")
        sys.exit(BAD_INPUT)
    except Exception as error:
        from doubleread.workflows.project.backups import disk_trouble

        if trouble := disk_trouble(error):
            warn(f"Error: {trouble}")
            sys.exit(BAD_INPUT)
        traceback.print_exc()
        warn("This is a fault in Doubleread, not in your files. Please report it.")
        sys.exit(OUR_FAULT)


def _has_files(app: typer.Typer, arguments: list[str]) -> bool:
    group: Any = typer.main.get_command(app)
    command = group.commands.get(next(iter(arguments), ""))
    parameters = getattr(command, "params", [])
    options = [parameter for parameter in parameters if not getattr(parameter, "is_flag", True)]
    with_value = {name for option in options for name in option.opts}
    return any(not (b.startswith("--") or a in with_value) for a, b in pairwise(arguments))


def _one_value_each(app: typer.Typer, arguments: list[str]) -> list[str]:
    """Turns `--coders A B` into `--coders A --coders B`, since an option takes a fixed number."""
    if "--coders" not in arguments:
        return arguments
    start = arguments.index("--coders") + 1
    rest = arguments[start:]
    count = next((i for i, value in enumerate(rest) if value.startswith("--")), len(rest))
    if not _has_files(app, arguments[: start - 1]):
        count = min(count, 2)  # no file came before the names, so the files follow a pair
    names = [f"--coders={name}" for name in rest[:count]] or ["--coders"]
    return [*arguments[: start - 1], *names, *rest[count:]]
