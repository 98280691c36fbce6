"""The folder in which the app keeps projects, and the demos. A browser reaches no other path."""

import json
import os
import re
import tempfile
import threading
from collections.abc import Callable
from pathlib import Path

from doubleread.errors import DoublereadError, ProjectError
from doubleread.formats.parsed import clean_name
from doubleread.store import catalogue, connection
from doubleread.workflows.imports.importing import apply_import, plan_paths
from doubleread.workflows.projects import SUFFIX

FOLDER_VARIABLE = "DOUBLEREAD_WORKSPACE"
PROJECT_VARIABLE = "DOUBLEREAD_PROJECT"
DEMO = "Mammography demo"
RISK_DEMO = "Risk factors demo"
_NAME = re.compile(r"\w[\w ().,+-]{0,79}(?<![. ])")
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)
_making_demo = threading.Lock()


def app_folder() -> Path:
    """Where app.py, pages/ and data/ are: inside the package if installed, else in the checkout."""
    package = Path(__file__).resolve().parents[1]
    return package / "_app" if (package / "_app" / "app.py").is_file() else package.parents[1]


def folder() -> Path:
    path = Path(os.environ.get(FOLDER_VARIABLE) or Path.home() / "Doubleread").expanduser()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
    except OSError as error:
        raise ProjectError(
            f"The folder {path} cannot be created ({error.strerror}). "
            f"Set {FOLDER_VARIABLE} to a folder of your own."
        ) from error
    return path


def projects() -> dict[str, Path]:
    """By name: the one that the app was started on, the most recently changed, and the demos."""
    files = [file for file in folder().glob(f"*{SUFFIX}") if file.is_file()]
    files.sort(key=lambda file: -file.stat().st_mtime)
    found: dict[str, Path] = {}
    demos = (folder() / f"{name}{SUFFIX}" for name in _DEMOS)
    for file in [*filter(None, [_started_on()]), *files, *demos]:
        found.setdefault(file.stem, file)
    return found


def first_project() -> str:
    started_on = _started_on()
    return started_on.stem if started_on else DEMO


def open_named(name: str) -> Path:
    path = projects().get(name)
    if path is None:
        raise ProjectError(f"There is no project “{name}” here. Choose one from the list.")
    with _making_demo:
        if name in _DEMOS and not connection.exists(path):
            _make_demo(path, _DEMOS[name])
    connection.upgrade(path)
    return path


def path_for_new(name: str) -> Path:
    name = clean_name(name).removesuffix(SUFFIX)
    if not _NAME.fullmatch(name) or _RESERVED_ON_WINDOWS.fullmatch(name):
        raise DoublereadError("Give the project a name of letters, digits, spaces and hyphens.")
    if name.casefold() in map(str.casefold, projects()):
        raise DoublereadError(f"There is already a project “{name}”. Choose another name.")
    return folder() / f"{name}{SUFFIX}"


def unused_name() -> str:
    taken = {name.casefold() for name in projects()}
    names = ("My project", *(f"My project {i}" for i in range(2, len(taken) + 3)))
    return next(name for name in names if name.casefold() not in taken)


def _started_on() -> Path | None:
    path = os.environ.get(PROJECT_VARIABLE)
    return Path(path) if path else None


def _make_demo(path: Path, fill: Callable[[Path], None]) -> None:
    """Built aside and then moved, so that a half-made demo is never opened."""
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=".") as aside:
        fill(draft := Path(aside, path.name))
        draft.replace(path)


def _fill_mammography(path: Path) -> None:
    data = app_folder() / "data" / "mammography"
    guidelines = json.loads((data / "concepts.json").read_text(encoding="utf-8"))
    apply_import(path, plan_paths(path, sorted(data.glob("*.jsonl"))))
    with connection.writing(path) as db:
        catalogue.set_setting(db, "demo", "mammography")
        for concept, guideline in guidelines.items():
            catalogue.set_guideline(db, concept, guideline)


def _fill_risk(path: Path) -> None:
    from doubleread.workflows.labelling.label_demo import (
        prepare_demo,
    )  # it finds the lexicons through us

    files = sorted((app_folder() / "data" / "risk").glob("*.jsonl"))
    apply_import(path, plan_paths(path, files, reference=True))
    prepare_demo(path)
    with connection.writing(path) as db:
        catalogue.set_setting(db, "demo", "risk")


_DEMOS = {DEMO: _fill_mammography, RISK_DEMO: _fill_risk}
