"""What a project holds, and which of its layers are meant."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path
from typing import Any

from doubleread.agreement.relations import distinct_relations
from doubleread.corpus.model import Concept, Layer
from doubleread.store import catalogue, connection, documents, readings
from doubleread.store.catalogue import Import
from doubleread.store.connection import Connection
from doubleread.store.drafts import scratch_folder
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure, noted
from doubleread.workflows.jobs.progress import chunks, collector_paused

SUFFIX = ".doubleread"
TEMPORARY = "temporary"  # the name of a project that only holds a command's sources
_SQLITE = b"SQLite format 3\0"


@dataclass(frozen=True)
class Overview:
    identity: str  # tells a project from an earlier one at the same path
    documents: int
    concepts: list[Concept]
    layers: dict[str, Layer]
    synthetic: bool
    demo: bool
    last_import: int

    @property
    def coders(self) -> list[str]:
        return [name for name, layer in self.layers.items() if layer.kind == "coder"]

    @property
    def models(self) -> list[str]:
        return [name for name, layer in self.layers.items() if layer.kind == "model"]

    @property
    def references_first(self) -> list[str]:
        """All layers, led by the likeliest to be right."""
        return sorted(self.layers, key=lambda name: self.layers[name].kind != "reference")


def create_project(path: Path) -> None:
    connection.create(path)


def open_project(path: Path) -> None:
    connection.upgrade(path)


def is_database(content: bytes) -> bool:
    return content.startswith(_SQLITE)


def is_project(path: Path) -> bool:
    """Whether the file is meant as a project rather than as a source."""
    if path.suffix.lower() == SUFFIX:
        return not path.is_dir()
    try:
        with path.open("rb") as file:
            return is_database(file.read(len(_SQLITE)))
    except OSError:
        return False


@contextmanager
def temporary() -> Iterator[Path]:
    """The path of a project that is gone afterwards."""
    with scratch_folder() as folder:
        yield folder / f"{TEMPORARY}{SUFFIX}"


def overview(path: Path) -> Overview:
    with connection.reading(path) as db:
        return Overview(
            identity=catalogue.setting(db, "identity") or "",
            documents=documents.count(db),
            concepts=[concept for concept in catalogue.concepts(db) if concept.in_use],
            layers=catalogue.layers(db),
            synthetic=catalogue.setting(db, "synthetic") is not None,
            demo=catalogue.setting(db, "demo") is not None,
            last_import=catalogue.last_import(db),
        )


@figure(inputs.every_layer, stored=True)
def contents(path: Path) -> dict[str, dict[str, Any]]:
    """What each layer holds: its kind, and how many documents, spans, answers and relations."""
    with connection.reading(path) as db, collector_paused():
        return {name: _held(db, layer) for name, layer in catalogue.layers(db).items()}


def _held(db: Connection, layer: Layer) -> dict[str, Any]:
    answers = readings.answers(db, readings.answered(db, layer.pk)).values()
    related = sorted(readings.with_relations(db, readings.linked(db, layer.pk).values()))

    def count() -> int:
        loaded = (reading for pks in chunks(related) for reading in readings.load(db, pks).values())
        return sum(len(distinct_relations(reading)) for reading in loaded)

    # Kept for each layer, so that a decision does not have the coders' counted again.
    own = [inputs.layers([layer.name])]
    relations = noted(db, f"relations of {layer.pk}", own, count) if related else 0
    counts = {"documents": layer.documents, "spans": layer.spans, "answers": sum(map(len, answers))}
    return {"kind": layer.kind, **counts, "relations": relations}


def past_imports(path: Path) -> list[Import]:
    with connection.reading(path) as db:
        return catalogue.imports(db)


@figure(inputs.coders)
def default_pair(path: Path) -> tuple[str, ...]:
    """The two coders who share most documents. Empty if there are not two."""
    with connection.reading(path) as db:
        coders = [layer for layer in catalogue.layers(db).values() if layer.kind == "coder"]
        if len(coders) == 2:
            return tuple(layer.name for layer in coders)
        hidden = documents.hidden(db)
        read = {layer.name: readings.current(db, layer).keys() - hidden for layer in coders}
    return max(combinations(read, 2), key=lambda two: len(read[two[0]] & read[two[1]]), default=())
