"""Coders' readings, checked against the guideline's rules."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from doubleread.corpus.model import Document, Span
from doubleread.guideline.breaches import Breach, breaches_in
from doubleread.store import catalogue, connection, documents
from doubleread.store import guideline as stored
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.compare.versions import coded_in, versions
from doubleread.workflows.jobs.progress import Progress, collector_paused, silent
from doubleread.workflows.project.layers import bring_up_to_date
from doubleread.workflows.review import coders as reviewed

ALL_CODERS = ""  # in the place of a layer


@figure(inputs.guideline, inputs.coders, layers="layer")
@collector_paused()
def breaches(path: Path, layer: str, progress: Progress = silent) -> list[Breach]:
    """In the latest readings of any one layer, in the order of the documents."""
    bring_up_to_date(path, [layer])
    with connection.reading(path) as db:
        rules = [rule for rule in stored.current(db).rules if rule.yes is not None]
        coders = reviewed.every(db)
        checked = [catalogue.layer_named(db, layer).name] if layer != ALL_CODERS else coders
    broken: list[Breach] = []
    if rules:
        for document, spans in coded_documents(path, sorted({*checked, *coders}), progress):
            broken += breaches_in(rules, document, spans, checked, coders)
    return broken


def coded_documents(
    path: Path, layers: Sequence[str], progress: Progress = silent
) -> Iterator[tuple[Document, dict[str, tuple[Span, ...]]]]:
    """Each that any of these layers read, with their latest spans, in the order of the ids."""
    with connection.reading(path) as db:
        read = versions(db, layers)
        in_order = {pk: read[pk] for pk in documents.in_order(db) if pk in read}
    return coded_in(path, in_order, "Checking the rules", progress)
