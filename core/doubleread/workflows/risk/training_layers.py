"""Which of a project's layers can teach the extractor, and what they hold."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from doubleread.corpus.lexicons import Lexicon
from doubleread.errors import DoublereadError
from doubleread.formats.parsed import clean_name, excerpt
from doubleread.risk.model import CLASSIFIED
from doubleread.risk.regimes import Annotated, has_label
from doubleread.store import catalogue, connection, readings
from doubleread.values import replace
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.compare.versions import load_versions, versions
from doubleread.workflows.labelling.lexicons import for_extractor
from doubleread.workflows.labelling.shipped_lexicons import shipped_lexicons
from doubleread.workflows.review import adjudicated

Kind = Literal["highlights", "labelled"]  # as the fields of Annotated
NOTHING_TO_LEARN = (
    "No layer marks risk factors in the text. Import the complete form of the i2b2 files, or "
    "label candidates. The gold form has no highlights, and serves only for scoring."
)


def lexicons_of(path: Path | None) -> tuple[Lexicon, ...]:
    """The project's own, and the shipped one for each concept that it has none for."""
    own = for_extractor(path) if path else ()
    return tuple({lexicon.concept: lexicon for lexicon in (*shipped_lexicons(), *own)}.values())


@figure(inputs.every_layer, inputs.concepts)
def teaching_layers(path: Path) -> dict[str, Kind]:
    """Those with spans of risk factors, imported ones first. Any `label` makes one fine-grained."""
    kinds: dict[str, Kind] = {}
    with connection.reading(path) as db:
        in_use = {concept.name for concept in catalogue.concepts(db) if concept.in_use}
        if in_use.isdisjoint(CLASSIFIED):
            return {}
        layers = catalogue.layers(db).values()
        for layer in sorted(layers, key=lambda layer: layer.kind == "derived"):
            loaded = readings.load(db, readings.current(db, layer).values()).values()
            if spans := [s for reading in loaded for s in reading.spans if s.concept in CLASSIFIED]:
                kinds[layer.name] = "labelled" if any(map(has_label, spans)) else "highlights"
    return kinds


def choose_layers(path: Path, names: Sequence[str]) -> dict[str, Kind]:
    """Unnamed, a layer is taken only if it is the one of its kind: another may be the test set."""
    adjudicated.refresh(path)
    kinds = teaching_layers(path)
    if not kinds:
        raise DoublereadError(NOTHING_TO_LEARN)
    names = [clean_name(name) for name in names]
    if unknown := [name for name in names if name not in kinds]:
        raise DoublereadError(
            f"No layer “{unknown[0]}” marks risk factors in the text. Choose: {', '.join(kinds)}."
        )
    if names:
        return {name: kinds[name] for name in names}
    chosen = obvious_layers(path, kinds)
    if set(chosen.values()) != set(kinds.values()):
        raise DoublereadError(f"Name the layers to learn from (--layer NAME): {', '.join(kinds)}.")
    return chosen


def obvious_layers(path: Path, kinds: dict[str, Kind]) -> dict[str, Kind]:
    with connection.reading(path) as db:
        derived = {name for name, layer in catalogue.layers(db).items() if layer.kind == "derived"}
    chosen = {}
    for kind in dict.fromkeys(kinds.values()):
        alike = [name for name in kinds if kinds[name] == kind]
        rivals = [name for name in alike if name not in derived] or alike
        if len(rivals) == 1:
            chosen[rivals[0]] = kind
    return chosen


def annotated_notes(path: Path, layers: dict[str, Kind]) -> list[Annotated]:
    """By id. Layers of one kind are pooled, as the two halves of a training set are."""
    with connection.reading(path) as db:
        loaded = load_versions(db, versions(db, list(layers)))
    notes = []
    for stored, read in loaded:
        note = Annotated(stored.document)
        for name, reading in read.items():
            if getattr(note, layers[name]) not in (None, reading):
                rivals = "” and “".join(other for other in read if layers[other] == layers[name])
                raise DoublereadError(
                    f"“{rivals}” differ on note {excerpt(stored.document.id)}. Choose one of them."
                )
            is_fine = layers[name] == "labelled"
            note = replace(note, labelled=reading) if is_fine else replace(note, highlights=reading)
        notes.append(note)
    if not notes:
        raise DoublereadError("The document filter leaves none of these layers' notes. Widen it.")
    return sorted(notes, key=lambda note: note.document.id)
