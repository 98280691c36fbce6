"""The corpus by split: the documents that pass the filter, and that somebody has read."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from doubleread.corpus.census import UNSPLIT, Census, Entry, census_of
from doubleread.corpus.folds import patient_of
from doubleread.corpus.model import Document
from doubleread.corpus.splits import SPLIT, SPLITS, split_of
from doubleread.corpus.tokens import tokenize
from doubleread.store import catalogue, connection, counts, documents
from doubleread.workflows.compare.versions import versions
from doubleread.workflows.jobs.progress import chunks, collector_paused
from doubleread.workflows.project.splits import AS_USUAL, Splitting, with_splits
from doubleread.workflows.review import coders


@collector_paused()
def census(path: Path, layers: Sequence[str], splitting: Splitting = AS_USUAL) -> Census:
    """It counts the mentions of these layers. Unlike an export, it draws no sets unasked."""
    with connection.reading(path) as db:
        coded, read = versions(db, coders.every(db)), versions(db, layers)
        names = catalogue.concept_names(db)
        held = {pk: stored.document for pk, stored in documents.by_pk(db, {*coded, *read}).items()}
    # The same seed must give the same sets as in an export of the layer.
    among = sorted(read if splitting.is_drawn else held, key=lambda pk: held[pk].id)
    named, notices = _splits([held[pk] for pk in among], splitting)
    splits, pks, entries = dict(zip(among, named, strict=True)), list(held), []
    for some in chunks(pks):
        chunk = {pk: read.get(pk, {}) for pk in some}
        with connection.reading(path) as db:
            marked = counts.mentions(db, (r for own in chunk.values() for r in own.values()))
        entries += [
            Entry(
                splits.get(pk, UNSPLIT),
                patient_of(held[pk].fields),
                len(tokenize(held[pk].text)),
                len(coded.get(pk, ())),
                {layer: Counter(names[m.concept] for m in marked[r]) for layer, r in own.items()},
            )
            for pk, own in chunk.items()
        ]
    return census_of(entries, layers, notices)


def _splits(held: Sequence[Document], splitting: Splitting) -> tuple[list[str], list[str]]:
    """Each document's split, and how that came about. It names no file and no document."""
    how = f"The splits are those of the documents’ field “{splitting.field or SPLIT}”."
    if splitting != AS_USUAL:
        held, _ = with_splits(held, splitting)
    if splitting.table:
        how = "The splits were given in a table."
    if splitting.is_drawn:
        how = (
            f"The splits were drawn at random (seed {splitting.seed or 0}), with a patient’s "
            "documents, and copies of a text, kept together."
        )
    named = [split_of(document.fields) for document in held]
    named = [split if split in SPLITS else UNSPLIT for split in named]
    return named, [how] if any(named) else []
