"""Documents and their disputes, for someone who wants to look at them."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from doubleread.corpus.model import Document, Reading
from doubleread.diagnosis.evidence import ComparedDocument
from doubleread.disputes import OF_SPANS, Dispute, Kind, by_id, find_differences
from doubleread.review.document import ReviewedDocument
from doubleread.store import catalogue, comparisons, connection, documents
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.compare.disputes import comparison
from doubleread.workflows.compare.versions import Latest, load_versions, versions
from doubleread.workflows.jobs.progress import Progress, chunks, silent
from doubleread.workflows.project.questions import taking_several
from doubleread.workflows.review.standing import Histories, histories


@dataclass(frozen=True)
class Filter:
    """Which disputes are wanted. An empty part lets all pass.

    Answers and relations pass only when their kind, their topic or their ids are asked for.
    """

    concepts: tuple[str, ...] = ()
    kinds: tuple[Kind, ...] = ()
    disputes: frozenset[str] | None = None  # the evidence for a finding, or a search's hits
    documents: frozenset[str] | None = None
    field: tuple[str, str] | None = None  # the documents with this value
    topics: tuple[str, ...] = ()  # questions, and types of relation

    @property
    def narrows_disputes(self) -> bool:
        return bool(self.concepts or self.kinds or self.topics) or self.disputes is not None

    @property
    def admitted_kinds(self) -> tuple[Kind, ...]:
        return self.kinds or (tuple(Kind) if self.topics or self.disputes else OF_SPANS)

    def admits(self, key: str, dispute: Dispute[Any]) -> bool:
        named = {*self.concepts} & {*dispute.concepts} or {*self.topics} & {*dispute.topics}
        return (
            dispute.kind in self.admitted_kinds
            and bool(named or not (self.concepts or self.topics))
            and (self.disputes is None or key in self.disputes)
        )


@dataclass(frozen=True)
class DocumentView(ReviewedDocument, ComparedDocument):
    pk: int


@figure(layers="names")
def list_documents(
    path: Path,
    names: Sequence[str],
    wanted: Filter,
    worst_first: bool,
    latest: Latest = True,
    progress: Progress = silent,
) -> dict[str, int]:
    """The shared documents that pass the filter, each with its number of matching disputes."""
    with comparison(path, names, progress, latest) as (db, compared):
        ids = _documents(db, compared, wanted)
        disputes = _tally(db, compared, "document", wanted)
    narrowed = disputes if wanted.narrows_disputes else ids
    listed = {name: disputes.get(pk, 0) for pk, name in ids.items() if pk in narrowed}
    return dict(sorted(listed.items(), key=lambda item: -item[1])) if worst_first else listed


@figure(layers="names")
def count_disputes(
    path: Path, names: Sequence[str], wanted: Filter, latest: Latest, progress: Progress = silent
) -> dict[Kind, int]:
    """How many the filter would find with each kind in the place of its own."""
    with comparison(path, names, progress, latest) as (db, compared):
        if wanted.documents is None and wanted.field is None:
            counts = _tally(db, compared, "kind", replace(wanted, kinds=tuple(Kind)))
            return {kind: counts[kind.value] for kind in Kind}
        pks = _documents(db, compared, wanted)
        each = {k: _tally(db, compared, "document", replace(wanted, kinds=(k,))) for k in Kind}
    return {kind: sum(counts[pk] for pk in pks) for kind, counts in each.items()}


def _documents(db: Connection, compared: int, wanted: Filter) -> dict[int, str]:
    ids = comparisons.documents(db, compared)
    if wanted.documents is not None:
        ids = {pk: name for pk, name in ids.items() if name in wanted.documents}
    if wanted.field:
        (field, value), fields = wanted.field, documents.all_fields(db)
        ids = {pk: name for pk, name in ids.items() if fields[pk].get(field, "") == value}
    return ids


def _tally(
    db: Connection, compared: int, by: Literal["document", "kind"], wanted: Filter
) -> Counter[Any]:
    concepts = [c.pk for c in catalogue.concepts(db) if c.name in wanted.concepts]
    named: list[comparisons.Subject] = [*concepts, *wanted.topics]
    subjects = named if wanted.concepts or wanted.topics else None
    return comparisons.tally(db, compared, by, wanted.disputes, subjects, wanted.admitted_kinds)


def concept_names(path: Path) -> list[str]:
    """With those that only a reading from before a correction still holds."""
    with connection.reading(path) as db:
        return [concept.name for concept in catalogue.concepts(db)]


def document_of(
    path: Path, names: Sequence[str], dispute: str, latest: Latest = True
) -> str | None:
    with comparison(path, names, latest=latest) as (db, compared):
        return comparisons.document_of(db, compared, dispute)


def view_document(
    path: Path, names: Sequence[str], document: str, latest: Latest = True
) -> DocumentView | None:
    """None if there is no such document, or if none of these layers read it."""
    with connection.reading(path) as db:
        return views_by_id(db, names, [document], latest).get(document)


def all_documents(
    path: Path, names: Sequence[str], latest: Latest = True, progress: Progress = silent
) -> Iterator[DocumentView]:
    """Each document that two or more of these layers read, in the order of the ids."""
    with comparison(path, names, progress, latest) as (db, compared):
        shared = list(comparisons.documents(db, compared))
    for chunk in chunks(shared, "Going through the disputes", progress):
        with connection.reading(path) as db:
            loaded = views(db, names, chunk, latest)
        yield from loaded


def views(
    db: Connection, names: Sequence[str], pks: Sequence[int], latest: Latest = True
) -> list[DocumentView]:
    read = versions(db, names, pks, latest)
    past, several = histories(db, names, read), taking_several(db)
    return [
        _view(stored.pk, stored.key, stored.document, readings, past, several)
        for stored, readings in load_versions(db, {pk: read[pk] for pk in pks if pk in read})
    ]


def views_by_id(
    db: Connection, names: Sequence[str], ids: Iterable[str], latest: Latest = True
) -> dict[str, DocumentView]:
    pks = list(documents.pks(db, set(ids)).values())
    return {view.document.id: view for view in views(db, names, pks, latest)}


def reread(view: DocumentView, past: Histories, new: Mapping[str, Reading]) -> DocumentView:
    """As it would be if these coders' readings were imported."""
    past, shown = past.with_readings(view.pk, new)
    return _view(view.pk, view.key, view.document, {**view.readings, **shown}, past, view.several)


def redecided(
    db: Connection, names: Sequence[str], earlier: Sequence[DocumentView]
) -> list[DocumentView]:
    """These views, after decisions that were made in the same transaction."""
    past = histories(db, names, versions(db, names, [view.pk for view in earlier]))
    return [
        replace(
            view,
            standing=past.standing(view.pk, view.key, view.disputes, view.agreed),
            other_decisions=past.other_decisions.get(view.pk, ()),
        )
        for view in earlier
    ]


def _view(
    pk: int,
    key: str,
    document: Document,
    readings: Mapping[str, Reading],
    past: Histories,
    several: Collection[str],
) -> DocumentView:
    differences = find_differences({name: reading.spans for name, reading in readings.items()})
    agreed, disputes = differences.agreed, by_id(differences.disputes, key, past.names.keys)
    decided = past.standing(pk, key, disputes, agreed), past.other_decisions.get(pk, ())
    return DocumentView(
        document, readings, agreed, disputes, *decided, key, past.names.keys, several, pk
    )
