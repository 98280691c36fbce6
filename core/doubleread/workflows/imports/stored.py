"""What the project already holds, as an import's checks see it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from doubleread.corpus.model import Layer, Reading
from doubleread.store import documents, readings
from doubleread.store.connection import Connection


@dataclass
class Stored:
    """The project's readings of the import's documents, as they were imported."""

    db: Connection
    pks: Mapping[str, int]  # of the import's documents that the project has
    layers: Mapping[str, Layer]  # also those that are left out
    hidden: Mapping[str, str | None]  # what the concepts that are merged or left out count as
    loaded: dict[str, Mapping[str, Reading]] = field(default_factory=dict)

    def readings(self, name: str) -> Mapping[str, Reading]:
        if name not in self.loaded and name in self.layers:
            current = readings.current_of(self.db, self.layers[name], self.pks.values())
            by_pk = readings.load_as_stored(self.db, current.values())
            self.loaded[name] = {
                document: by_pk[current[pk]] for document, pk in self.pks.items() if pk in current
            }
        return self.loaded.get(name, {})

    def read_by(self, name: str, only_empty: bool = False) -> set[str]:
        """Of all the project's documents, whether or not this import has them."""
        layer = self.layers.get(name)
        return documents.read_by(self.db, layer, only_empty) if layer else set()

    @property
    def coders(self) -> list[str]:
        return [name for name, layer in self.layers.items() if layer.kind == "coder"]
