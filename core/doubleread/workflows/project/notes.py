"""Documents for a model to read, from the project or from files."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

from doubleread.corpus.model import Document
from doubleread.errors import DoublereadError
from doubleread.formats.parsed import summarise
from doubleread.formats.sources import Source
from doubleread.store import catalogue, connection, documents
from doubleread.values import replace
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.imports import planner
from doubleread.workflows.imports.choices import AS_GUESSED, Choices
from doubleread.workflows.imports.sources import read_sources

_NO_BATCH = "(not imported)"  # in place of the date, which an import would give them as their batch


@figure(inputs.every_document)
def note_ids(path: Path) -> list[str]:
    """Those that the project's filter lets through."""
    with connection.reading(path) as db:
        return documents.shown_ids(db)


@figure(inputs.every_document, inputs.every_layer)
def unread_ids(path: Path) -> list[str]:
    """Of those, the ones that are in no coder's or reference layer."""
    with connection.reading(path) as db:
        read: set[str] = set()
        for layer in catalogue.layers(db).values():
            if layer.kind in ("coder", "reference"):
                read |= documents.read_by(db, layer)
        return [name for name in documents.shown_ids(db) if name not in read]


def notes_named(path: Path, ids: Sequence[str]) -> list[Document]:
    with connection.reading(path) as db:
        stored = documents.by_id(db, ids)
    return [stored[name].document for name in ids if name in stored]


def all_notes(path: Path, unread: bool = False) -> list[Document]:
    if not (notes := notes_named(path, unread_ids(path) if unread else note_ids(path))):
        kind = "unread notes" if unread else "notes"
        raise DoublereadError(f"There are no {kind}. Import some, or widen the document filter.")
    return notes


def notes_in(
    sources: Sequence[Source], choices: Choices = AS_GUESSED
) -> tuple[Sequence[Document], Sequence[str]]:
    """The texts as an import would read them, and what was assumed. Their spans play no part."""
    # Any answer will do to the questions about spans and coders.
    choices = replace(
        choices,
        batch=choices.batch or _NO_BATCH,
        concept_from="layer",
        offsets="plain",
        skip_bad_spans=not choices.keep_bad_spans,
        accept_losses=True,
        keep_unfinished=True,
        keep_unsure=True,
        merge_repeats=True,
        all_read=False,
        one_coder=False,
    )
    with tempfile.TemporaryDirectory() as empty:
        nowhere = Path(empty, "none")
        loaded = read_sources(nowhere, sources, choices)
        plan = planner.plan_import(nowhere, loaded, choices)
    return list(map(_without_batch, plan.new_documents)), summarise(loaded.notices)


def _without_batch(note: Document) -> Document:
    fields = {name: value for name, value in note.fields.items() if value != _NO_BATCH}
    return replace(note, fields=fields)
