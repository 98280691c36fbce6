"""The disputes between some layers, and the phrases that they marked, as a cache."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.model import Reading, Span, distinct_mentions
from doubleread.disputes import by_id, find_differences
from doubleread.review.beyond_spans import possible_disputes
from doubleread.review.choices import group_key, phrase_key
from doubleread.store import catalogue, comparisons
from doubleread.store.comparisons import Compared, DisputeRow
from doubleread.store.connection import Connection
from doubleread.store.documents import StoredDocument
from doubleread.workflows.compare.comparison import Comparison, fresh
from doubleread.workflows.compare.versions import Latest, Versions, load_versions
from doubleread.workflows.jobs.progress import Progress, silent


@dataclass(frozen=True)
class _Loaded:
    documents: Sequence[tuple[StoredDocument, Mapping[str, Reading]]]
    concepts: Mapping[str, int]


def comparison(
    path: Path, names: Sequence[str], progress: Progress = silent, latest: Latest = True
) -> AbstractContextManager[tuple[Connection, int]]:
    """A view of the project in which these layers' disputes are up to date, and their pk."""
    return fresh(DISPUTES, path, names, progress, latest)


def _load(db: Connection, wanted: Versions) -> _Loaded:
    """Concepts go by their keys, so that renaming changes neither a group nor the order."""
    keys, pks = catalogue.concept_keys(db), catalogue.concept_pks(db)
    keyed = {pk: keys[name] for pk, name in catalogue.concept_names(db).items()}
    return _Loaded(load_versions(db, wanted, keyed), {keys[name]: pks[name] for name in keys})


def _compare_all(loaded: _Loaded) -> dict[int, Compared]:
    return {stored.pk: _compare(stored, read, loaded.concepts) for stored, read in loaded.documents}


def _compare(
    stored: StoredDocument, read: Mapping[str, Reading], concepts: Mapping[str, int]
) -> Compared:
    text = stored.document.text
    differences = find_differences({name: reading.spans for name, reading in read.items()})
    mentions: list[tuple[Span, str | None]] = [
        (next(iter(copies.values())), None) for copies in differences.agreed
    ]
    keys = {span.concept: span.concept for reading in read.values() for span in reading.spans}
    disputes = by_id(differences.disputes, stored.key, keys)
    for key, dispute in disputes.items():
        mentions += [(span, key) for span in distinct_mentions(dispute.spans).values()]
    every = disputes | by_id(possible_disputes(read, disputes), stored.key, keys)
    rows = [
        DisputeRow(
            key,
            dispute.kind.value,
            [concepts[concept] for concept in dispute.concepts] or dispute.topics,
            group_key(dispute, text),
        )
        for key, dispute in every.items()
    ]
    phrases = [
        (phrase_key(span, text), concepts[span.concept], key, span.start, span.end)
        for span, key in mentions
    ]
    return Compared(stored.pk, rows, phrases)


DISPUTES = Comparison("disputes", _load, _compare_all, comparisons.save)
