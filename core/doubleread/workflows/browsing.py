"""Documents and their disputes, for someone who wants to look at them."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.decisions import Decision
from doubleread.diagnosis.evidence import ComparedDocument
from doubleread.disputes import Dispute, Kind, dispute_id, find_differences
from doubleread.store import catalogue, comparisons, connection, documents
from doubleread.store.connection import Connection
from doubleread.workflows.comparing import comparison
from doubleread.workflows.labelling import pairs
from doubleread.workflows.progress import Progress, silent
from doubleread.workflows.versions import CHUNK, load_versions, versions


@dataclass(frozen=True)
class Filter:
    """Which disputes are wanted. An empty part lets all pass."""

    concepts: tuple[str, ...] = ()
    kinds: tuple[Kind, ...] = ()
    search: str = ""
    # The evidence for a finding: these disputes alone, or the documents with this value of a field.
    disputes: frozenset[str] | None = None
    field: tuple[str, str] | None = None

    def admits(self, key: str, dispute: Dispute) -> bool:
        return (
            (not self.kinds or dispute.kind in self.kinds)
            and (not self.concepts or any(name in self.concepts for name in dispute.concepts))
            and (self.disputes is None or key in self.disputes)
        )


@dataclass(frozen=True)
class DocumentView(ComparedDocument):
    standing: Mapping[str, Decision]  # by place, whether or not they still hold
    pk: int
    key: str

    def status(self, dispute: str) -> str:
        return self.standing[dispute].status if dispute in self.standing else "open"


def list_documents(
    path: Path,
    names: Sequence[str],
    wanted: Filter,
    worst_first: bool,
    progress: Progress = silent,
) -> dict[str, int]:
    """The shared documents that pass the filter, each with its number of matching disputes.

    The search is left to `containing`, so that new words do not mean listing them all again.
    """
    with comparison(path, names, progress) as (db, compared):
        concepts = [c.pk for c in catalogue.concepts(db) if c.name in wanted.concepts]
        ids = comparisons.documents(db, compared)
        matching = (concepts if wanted.concepts else None, wanted.kinds or None)
        if wanted.disputes is None:
            disputes = comparisons.disputes_per_document(db, compared, *matching)
        else:
            disputes = comparisons.named_disputes_per_document(
                db, compared, wanted.disputes, *matching
            )
        found = set(ids)
        if wanted.field:
            (name, value), fields = wanted.field, documents.all_fields(db)
            found = {pk for pk in found if fields[pk].get(name, "") == value}
    narrowed = disputes if wanted.concepts or wanted.kinds or wanted.disputes is not None else ids
    listed = {
        name: disputes.get(pk, 0) for pk, name in ids.items() if pk in found and pk in narrowed
    }
    return dict(sorted(listed.items(), key=lambda item: -item[1])) if worst_first else listed


def containing(path: Path, words: str) -> set[str]:
    with connection.reading(path) as db:
        return documents.containing(db, words)


def count_disputes(
    path: Path, names: Sequence[str], progress: Progress = silent
) -> dict[Kind, int]:
    with comparison(path, names, progress) as (db, compared):
        counts = comparisons.disputes_per_kind(db, compared)
    return {kind: counts.get(kind.value, 0) for kind in Kind}


def document_of(path: Path, names: Sequence[str], dispute: str) -> str | None:
    with comparison(path, names) as (db, compared):
        return comparisons.document_of(db, compared, dispute)


def view_document(path: Path, names: Sequence[str], document: str) -> DocumentView | None:
    """None if there is no such document, or if none of these layers read it."""
    with connection.reading(path) as db:
        return next(iter(views(db, names, list(documents.pks(db, [document]).values()))), None)


def all_documents(
    path: Path, names: Sequence[str], latest: bool = True, progress: Progress = silent
) -> Iterator[DocumentView]:
    """Each document that two or more of these layers read, in the order of the ids."""
    with comparison(path, names, progress, latest) as (db, compared):
        shared = list(comparisons.documents(db, compared))
    for start in range(0, len(shared), CHUNK):
        progress("Going through the disputes", start / len(shared))
        with connection.reading(path) as db:
            chunk = views(db, names, shared[start : start + CHUNK], latest)
        yield from chunk


def views(
    db: Connection, names: Sequence[str], pks: Sequence[int], latest: bool = True
) -> list[DocumentView]:
    keys = catalogue.concept_keys(db)
    read = versions(db, names, pks, latest)
    standing = pairs.standing_in(db, names, pks)
    found = []
    for stored, readings in load_versions(db, {pk: read[pk] for pk in pks if pk in read}):
        differences = find_differences({name: one.spans for name, one in readings.items()})
        disputes = {dispute_id(one, stored.key, keys): one for one in differences.disputes}
        decided = standing.get(stored.pk, {})
        compared = (differences.agreed, disputes)
        found.append(
            DocumentView(stored.document, readings, *compared, decided, stored.pk, stored.key)
        )
    return found
