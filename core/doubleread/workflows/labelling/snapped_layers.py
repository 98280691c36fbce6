"""A layer with its boundaries moved to the lexicons' matches, as a new layer."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.corpus.model import Document, Layer, Span
from doubleread.errors import DoublereadError, StaleError
from doubleread.formats.parsed import clean_name
from doubleread.lexicons.boundaries import snap
from doubleread.lexicons.matcher import Matcher
from doubleread.store import catalogue, connection, documents, lexicons, readings
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.compare.versions import load_versions, versions
from doubleread.workflows.jobs.progress import Progress, collector_paused, reported, silent
from doubleread.workflows.labelling import lexicons as labelling_lexicons
from doubleread.workflows.project import layers


@dataclass(frozen=True)
class Snapping:
    layer: str
    snapped: int
    moved: int
    joined: int  # spans that fell on a match which another had taken
    missed: list[tuple[Document, Span, str]]  # each with the reason
    without_lexicon: int
    other_matches: int
    drops_missed: bool

    def __str__(self) -> str:
        said = f"{counted(self.snapped, 'span')} fit a match; {self.moved:,} get new boundaries."
        if self.joined:
            said += f" Joined to another on the same match: {self.joined:,}."
        if self.missed:
            fate = "left out" if self.drops_missed else "kept unchanged"
            said += f" Cannot be snapped, and {fate}: {len(self.missed):,}."
        if self.without_lexicon:
            said += f" Kept unchanged, for want of a lexicon: {self.without_lexicon:,}."
        return f"{said} Other matches, which coders can label: {self.other_matches:,}."


def snap_layer(
    path: Path,
    source: str,
    name: str | None = None,
    concepts: Collection[str] = (),
    drop_missed: bool = False,
    dry_run: bool = False,
    seen: str | None = None,
    progress: Progress = silent,
) -> Snapping:
    """Snapping the same layer under the same name again replaces the earlier result.

    `seen` is the `basis` of the preview that the user saw.
    """
    source = layers.choose_layer(path, source)
    name = f"{source} snapped" if name is None else clean_name(name)
    with connection.reading(path) as db, collector_paused():
        if not dry_run:
            _existing(db, name, source)
        chosen, began = labelling_lexicons.chosen(db, concepts), _basis_in(db, source)
        before = catalogue.layers(db)[source]
        # Also those that the filter hides, or the layer would have gaps once it is lifted.
        every, hidden = list(readings.current(db, before)), documents.hidden(db)
        loaded = load_versions(db, versions(db, [source], every))
    matcher, known = Matcher(chosen), {lexicon.concept for lexicon in chosen}
    new, missed = {}, []
    snapped = moved = landed = without_lexicon = other_matches = 0
    for stored, read in reported(loaded, "Snapping the spans", progress):
        text, spans = stored.document.text, read[source].spans
        candidates = matcher.candidates(text)
        kept = [span for span in spans if span.concept not in known]
        result = snap(text, (span for span in spans if span.concept in known), candidates)
        unsnapped = [] if drop_missed else [span for span, _ in result.missed]
        moved_to = tuple(sorted([*result.spans, *kept, *unsnapped]))
        became = {span.bare: span for span in (*kept, *unsnapped)} | dict(result.became)
        new[stored.pk] = replace(read[source].following(became.get), spans=moved_to)
        if stored.pk in hidden:
            continue
        snapped += len(spans) - len(kept) - len(result.missed)
        moved += result.moved
        landed += len(result.spans)
        without_lexicon += len(kept)
        other_matches += len(candidates) - len(result.spans)
        missed += [(stored.document, *miss) for miss in result.missed]
    if not dry_run:
        with connection.writing(path) as db:
            if _basis_in(db, source) != began or seen not in (None, began):
                raise StaleError(f"“{source}” or the lexicons changed in the meantime.")
            layer = _existing(db, name, source) or catalogue.add_layer(db, name, "derived")
            lexicons.note_snapped(db, layer.pk, before.pk)
            readings.rewrite(db, layer, sorted({*new, *readings.current(db, layer)}), new)
    joined = snapped - landed
    return Snapping(
        name, snapped, moved, joined, missed, without_lexicon, other_matches, drop_missed
    )


@figure(inputs.lexicons, layers="source")
def preview(path: Path, source: str, drop_missed: bool, progress: Progress = silent) -> Snapping:
    return snap_layer(path, source, drop_missed=drop_missed, dry_run=True, progress=progress)


def basis(path: Path, source: str) -> str:
    """Changes whenever the result of snapping this layer may."""
    with connection.reading(path) as db:
        return _basis_in(db, source)


def _basis_in(db: Connection, source: str) -> str:
    return inputs.stamp(db, [inputs.layers([source]), inputs.lexicons])


def snapped_layers(path: Path) -> list[str]:
    with connection.reading(path) as db:
        return list(lexicons.snapped_from(db))


def _existing(db: Connection, name: str, source: str) -> Layer | None:
    """The earlier result of snapping this source. Any other layer of that name is in the way."""
    if not name:
        raise DoublereadError("The new layer's name is empty. Give one.")
    if lexicons.snapped_from(db).get(name) == source and name in catalogue.layers(db):
        return catalogue.layers(db)[name]
    if name.casefold() == ADJUDICATED or catalogue.free_layer_name(db, name) != name:
        raise DoublereadError(f"The name “{name}” is taken. Give the new layer another.")
    return None
