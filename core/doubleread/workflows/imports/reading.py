"""An import's sources, parsed, with their offsets checked."""

from collections.abc import Callable, Iterable, Sequence
from pathlib import Path

from doubleread.errors import DoublereadError
from doubleread.formats.copies import Loaded
from doubleread.formats.detection import parse_source, share_of
from doubleread.formats.interface import Context
from doubleread.formats.loading import load
from doubleread.formats.matching import ids_of
from doubleread.formats.sources import Source
from doubleread.store import connection, documents
from doubleread.workflows.imports import attributing
from doubleread.workflows.imports.choices import AS_GUESSED, Choices, mappings
from doubleread.workflows.progress import Progress, collector_paused, silent


def read_sources(
    path: Path,
    sources: Sequence[Source],
    only: str | None = None,
    choices: Choices = AS_GUESSED,
    progress: Progress = silent,
) -> Loaded:
    """Of the choices, only `columns` and `concept_from` bear on what is read."""

    def stored_texts(ids: Iterable[str]) -> dict[str, str]:
        if not (wanted := set(ids)):
            return {}
        with connection.reading_or_empty(path) as db:
            known = ids_of(documents.every(db).values())
        return {name: known[name].text for name in wanted & known.keys()}

    if not sources:
        raise DoublereadError("There is nothing to import. Name a file, folder or zip.")
    if connection.exists(path):
        connection.upgrade(path)
    with connection.reading_or_empty(path) as db:
        names = mappings(db, choices)
        known_coders = attributing.known_coders(db, names.coders)
    columns = {heading: role or "" for heading, role in names.columns.items()}
    reading = _step(progress, "Reading the files", 0, 0.5)
    with collector_paused():
        found = []
        # Sorted, so that nothing depends on which source was named first.
        for i, source in enumerate(sorted(sources, key=lambda source: source.path)):
            share = share_of(reading, i / len(sources), 1 / len(sources))
            context = Context({}, columns, names.concept_from, progress=share)
            found.append((source, list(parse_source(source, only, context))))
        return load(
            found, stored_texts, known_coders, _step(progress, "Checking offsets", 0.5, 0.9)
        )


def _step(progress: Progress, step: str, start: float, end: float) -> Callable[[float], None]:
    """Passes on only whole percents, since a page repaints for each."""
    shown = -1

    def report(done: float) -> None:
        nonlocal shown
        if (percent := int(100 * (start + (end - start) * done))) > shown:
            shown = percent
            progress(step, percent / 100)

    return report
