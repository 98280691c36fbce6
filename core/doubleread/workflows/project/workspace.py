"""The folder in which the app keeps projects. A browser reaches no other path."""

import json
import os
import re
import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path

from doubleread.errors import DoublereadError, ProjectError
from doubleread.formats.parsed import clean_name
from doubleread.store import catalogue, connection
from doubleread.store.drafts import draft_of
from doubleread.taggers.pretrained import full_name, is_hub_name
from doubleread.values import replace
from doubleread.wording import free_name
from doubleread.workflows.project import demos
from doubleread.workflows.project.overview import SUFFIX, open_project

FOLDER_VARIABLE = "DOUBLEREAD_WORKSPACE"
PROJECT_VARIABLE = "DOUBLEREAD_PROJECT"
ENCODERS = "encoders"
_NAME = re.compile(r"\w[\w ().,+-]{0,79}(?<![. ])")
_RESERVED_ON_WINDOWS = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\..*)?", re.I)
_NOTES = ".doubleread-workspace.json"
_making_demo, _noting = threading.Lock(), threading.Lock()


@dataclass(frozen=True)
class _Notes:
    """What a folder remembers of its projects, by their names."""

    last: str = ""  # opened by the one user of an app without sign-in
    team: str = ""
    renamed: dict[str, str] = field(default_factory=dict)  # so that links and open tabs follow


def folder() -> Path:
    """Closed to other accounts, unless the user names a folder that is there already."""
    named, path = os.environ.get(FOLDER_VARIABLE), _location()
    try:
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not named and path.stat().st_mode & 0o077:
            with suppress(OSError):  # some network drives have no modes
                path.chmod(0o700)
    except OSError as error:
        raise ProjectError(
            f"The folder {path} cannot be created ({error.strerror}). "
            f"Set {FOLDER_VARIABLE} to a folder of your own."
        ) from error
    return path


def _location() -> Path:
    return Path(os.environ.get(FOLDER_VARIABLE) or Path.home() / "Doubleread").expanduser()


def projects() -> dict[str, Path]:
    """By name: the one that the app was started on, the most recently changed, and the demos."""
    changed = {}
    for file in filter(Path.is_file, folder().glob(f"*{SUFFIX}")):
        with suppress(FileNotFoundError):  # it was renamed or removed just now
            changed[file] = file.stat().st_mtime
    files = sorted(changed, key=lambda file: -changed[file])
    by_name: dict[str, Path] = {}
    shipped = (folder() / f"{name}{SUFFIX}" for name in demos.NAMES)
    for file in [*filter(None, [started_on()]), *files, *shipped]:
        by_name.setdefault(file.stem, file)
    return by_name


def own_projects() -> list[str]:
    """All but the demos, led by the one that the app was started on and the last opened."""
    names, first = projects(), started_on()
    leading = [first.stem if first else "", _notes(folder()).last]
    return [n for n in dict.fromkeys([*leading, *names]) if n in names and n not in demos.NAMES]


def first_project() -> str:
    """What the bare address opens for a user who works alone."""
    return first.stem if (first := started_on()) else next(iter(own_projects()), demos.DEMO)


def note_opened(name: str) -> None:
    if name != _notes(folder()).last and name in own_projects():
        with suppress(OSError):  # a folder that is read-only or full is still of use
            _note(folder(), lambda notes: replace(notes, last=name))


def team_project() -> str | None:
    """What the bare address opens for a team. None where there are several, and no choice."""
    if first := started_on():
        return first.stem
    if (chosen := _notes(folder()).team) in projects():
        return chosen
    if len(own := own_projects()) == 1:
        with suppress(OSError):  # noted, so that a second project does not unsettle it
            _note(folder(), lambda notes: replace(notes, team=own[0]))
    return None if len(own) > 1 else next(iter(own), demos.DEMO)


def choose_for_team(path: Path) -> None:
    open_project(path)
    _note(path.parent, lambda notes: replace(notes, team=path.stem))


def note_moved(path: Path, name: str | None) -> None:
    """None is to the bin. A folder that is no app's workspace gets no notes."""

    def followed(notes: _Notes) -> _Notes:
        def now(earlier: str) -> str:
            return (name or "") if earlier == path.stem else earlier

        known = {**notes.renamed, path.stem: path.stem}
        renamed = {old: now(new) for old, new in known.items() if now(new) not in ("", old)}
        return _Notes(now(notes.last), now(notes.team), renamed)

    if (path.parent / _NOTES).exists() or path.parent == _location():
        with suppress(OSError):  # the move itself is done
            _note(path.parent, followed)


def current_name(name: str) -> str:
    """Of the project that a link or an open tab names."""
    return name if name in projects() else _notes(folder()).renamed.get(name, name)


def open_named(name: str) -> Path:
    path = projects().get(name)
    if not name:
        raise ProjectError(
            "No manager has yet chosen the project that this address opens. "
            "Choose one from the list."
        )
    if path is None:
        raise ProjectError(
            f"There is no project “{name}” here. Choose one from the list. If it was removed, a "
            "manager finds it in the bin, on the Project page."
        )
    with _making_demo:
        if name in demos.NAMES and not connection.exists(path):
            demos.make(name, path)
    connection.upgrade(path)
    return path


def file_name(name: str) -> str:
    """For a project's name, as the user typed it."""
    name = clean_name(name).removesuffix(SUFFIX)
    if not _NAME.fullmatch(name) or _RESERVED_ON_WINDOWS.fullmatch(name):
        raise DoublereadError("Give the project a name of letters, digits, spaces and hyphens.")
    return f"{name}{SUFFIX}"


def path_for_new(name: str, instead_of: str = "") -> Path:
    """`instead_of` is the project that is to take the name."""
    path = folder() / file_name(name)
    if path.stem.casefold() in map(str.casefold, projects().keys() - {instead_of}):
        raise DoublereadError(f"There is already a project “{path.stem}”. Choose another name.")
    return path


def unused_name(wanted: str = "My project") -> str:
    return free_name(wanted, projects())


def own_encoders() -> list[str]:
    return sorted(config.parent.name for config in (folder() / ENCODERS).glob("*/config.json"))


def encoder_named(name: str) -> str:
    """One of `own_encoders`, or a name on the hub."""
    if name in own_encoders():
        return full_name(folder() / ENCODERS / name)
    if not is_hub_name(on_hub := full_name(name)):
        raise DoublereadError(
            f"“{name}” is no name on huggingface.co. To use a model’s folder, put it into "
            f"{folder() / ENCODERS} and choose it from the list."
        )
    return on_hub


def started_on() -> Path | None:
    path = os.environ.get(PROJECT_VARIABLE)
    return Path(path) if path else None


def _notes(of: Path) -> _Notes:
    try:
        return _Notes(**json.loads((of / _NOTES).read_bytes()))
    except (OSError, ValueError, TypeError):
        return _Notes()


def _note(of: Path, change: Callable[[_Notes], _Notes]) -> None:
    with _noting, draft_of(of / _NOTES) as draft:
        draft.write_text(json.dumps(asdict(change(_notes(of)))), encoding="utf-8")


def find(name: str, identity: str) -> Path | None:
    """The project with this identity, which may have been renamed since it had this name."""
    by_name = projects()
    for path in filter(None, [by_name.pop(name, None), *by_name.values()]):
        with suppress(ProjectError), connection.reading(path) as db:
            if catalogue.setting(db, "identity") == identity:
                return path
    return None
