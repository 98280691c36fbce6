"""Training the risk-factor extractor, and keeping the model in the project or in a file."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from doubleread.errors import DoublereadError, StaleError
from doubleread.risk.model import Model, model_from_json, model_to_json
from doubleread.risk.regimes import FEATURES, Lesson, lesson_of, teach, widest_extractor
from doubleread.store import connection, documents, risk
from doubleread.store.connection import Connection
from doubleread.wording import counted
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.jobs.progress import Progress, silent
from doubleread.workflows.project import overview
from doubleread.workflows.project.files import read_file, save_file
from doubleread.workflows.project.layers import caveats
from doubleread.workflows.risk import training_layers


@dataclass(frozen=True)
class Origin:
    """What a model was trained on. Of one that came as a file, little is known."""

    layers: Sequence[str] = ()
    notes: Sequence[str] = ()
    setting: str = ""
    features: str = ""
    synthetic: bool = False
    notices: Sequence[str] = ()
    file: str = ""

    def __str__(self) -> str:
        if self.file:
            made_up = ", which was trained on synthetic notes" if self.synthetic else ""
            return f"the model from the file {self.file}{made_up}"
        notes = counted(len(self.notes), "synthetic note" if self.synthetic else "note")
        return f"a model trained on {notes} of “{'” and “'.join(self.layers)}”"


@dataclass(frozen=True)
class Trained:
    model: Model
    origin: Origin
    texts: frozenset[str] = field(default=frozenset(), repr=False)  # learned from; never stored

    def summary(self) -> dict[str, Any]:
        shown = ("layers", "setting", "features", "synthetic", "notices")
        about = {name: getattr(self.origin, name) for name in shown}
        return {"documents": len(self.origin.notes), **about, "on_rules": self.model.on_rules()}


def check_features(features: str) -> None:
    if features not in FEATURES:
        raise DoublereadError(f"There are no features “{features}”. Choose: {', '.join(FEATURES)}.")


def train(
    path: Path, layers: Sequence[str] = (), features: str = "rules", progress: Progress = silent
) -> Trained:
    """As in NORM where there are only highlights, and otherwise as in RUN2."""
    check_features(features)
    chosen = training_layers.choose_layers(path, layers)
    notes = training_layers.annotated_notes(path, chosen)
    extractor, lessons = widest_extractor(training_layers.lexicons_of(path)), []
    for done, note in enumerate(notes):
        if not done % 25:
            progress("Finding the candidates", 0.5 * done / len(notes))
        lessons.append(lesson_of(note, extractor))
    progress("Training", 0.5)
    setting = "RUN2" if "labelled" in chosen.values() else "NORM"
    model = teach(lessons, setting, features)
    if not (model.validity or model.polarity or model.times or model.smoking):
        raise DoublereadError(
            f"{counted(len(notes), 'note')} gave too few examples for any classifier. "
            "Label more; until then the extractor works from rules."
        )
    notices = [*caveats(path, list(chosen)), *_unsnapped(lessons)]
    synthetic = overview.overview(path).synthetic
    names = [note.document.id for note in notes]
    origin = Origin(list(chosen), names, setting, features, synthetic, notices)
    return Trained(model, origin, frozenset(note.document.text for note in notes))


def _unsnapped(lessons: Sequence[Lesson]) -> list[str]:
    missed = sum(lesson.unsnapped for lesson in lessons)
    given = sum(len(lesson.raw) for lesson in lessons)
    said = f"Of {counted(given, 'highlight')}, those at no lexicon match are left out ({missed:,})."
    return [said] if missed else []


def keep(path: Path, trained: Trained, seen: int | None = None) -> None:
    """It replaces the project's model. `seen` is the `version` that the user saw."""
    with connection.writing(path) as db:
        _check_seen(db, seen)
        if not trained.texts.issubset(documents.texts(db)):
            raise DoublereadError("An import that it was learning from has been undone. Try again.")
        risk.set_model(db, model_to_json(trained.model), asdict(trained.origin))


def train_and_keep(
    path: Path, seen: int, layers: Sequence[str], features: str, progress: Progress = silent
) -> None:
    with connection.reading(path) as db:
        _check_seen(db, seen)  # before the long work, as well as after it
    progress("Loading the notes", 0)
    keep(path, train(path, layers, features, progress), seen)


def forget(path: Path, seen: int | None = None) -> None:
    with connection.writing(path) as db:
        _check_seen(db, seen)
        risk.delete_model(db)


def _check_seen(db: Connection, seen: int | None) -> None:
    if seen not in (None, risk.model_version(db)):
        raise StaleError("The project’s model has been trained, replaced or deleted meanwhile.")


@figure(risk.model_version)
def kept(path: Path) -> Trained | None:
    with connection.reading(path) as db:
        stored = risk.model(db)
    if stored is None:
        return None
    text, origin = stored
    return Trained(model_from_json(text, "The project's model"), Origin(**origin))


def version(path: Path) -> int:
    """It changes whenever the project's model does. 0 if there is no model."""
    with connection.reading(path) as db:
        return risk.model_version(db)


def from_upload(name: str, content: bytes) -> Trained:
    model = model_from_json(content, name)
    return Trained(model, Origin(synthetic=json.loads(content).get("synthetic") is True, file=name))


def from_file(file: Path) -> Trained:
    return from_upload(str(file), read_file(file))


def as_file(trained: Trained) -> bytes:
    data = {"synthetic": trained.origin.synthetic, **json.loads(model_to_json(trained.model))}
    return json.dumps(data, indent=1).encode()


def save(trained: Trained, out: Path) -> None:
    save_file(as_file(trained), out)
