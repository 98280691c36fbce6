"""Finding words among the disputes of some layers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.model import Span
from doubleread.review.choices import phrase_key
from doubleread.store import comparisons, connection, counts, documents
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.compare import documents as compare_documents
from doubleread.workflows.compare.disputes import comparison
from doubleread.workflows.compare.documents import Filter
from doubleread.workflows.compare.versions import Latest
from doubleread.workflows.jobs.progress import Progress, chunks, silent


@dataclass(frozen=True)
class Hits:
    disputes: frozenset[str]  # in which some span holds the words
    documents: Sequence[str]  # in whose text or id they stand, in the order of the ids
    by_id: bool = False  # the words name these documents, so all their disputes are wanted

    def narrow(self, wanted: Filter) -> Filter:
        if self.by_id:
            return replace(wanted, documents=frozenset(self.documents))
        earlier = self.disputes if wanted.disputes is None else wanted.disputes
        return replace(wanted, disputes=self.disputes & earlier)


@figure(layers="names")
def search(
    path: Path, names: Sequence[str], words: str, latest: Latest, progress: Progress = silent
) -> Hits:
    """Words are taken for a document's id if they are one, or else if they stand in no text."""
    with comparison(path, names, progress, latest) as (db, compared):
        holding = documents.containing(db, words)
        ids = {pk: id for pk, id in comparisons.documents(db, compared).items() if id in holding}
    if named := [name for name in ids.values() if name.lower() == words.lower()]:
        return Hits(frozenset(), named, by_id=True)
    pattern, pks = re.compile(re.escape(words), re.I), list(ids)
    disputes: set[str] = set()
    in_a_text = False
    for chunk in chunks(pks, "Searching the disputes", progress):
        with connection.reading(path) as db:
            texts = counts.texts(db, chunk)
            in_a_text = in_a_text or any(map(pattern.search, texts.values()))
            sure, doubtful = _holding(db, compared, texts, pattern)
            disputes |= sure
            for view in compare_documents.views(db, names, doubtful, latest) if doubtful else ():
                disputes.update(
                    key
                    for key, dispute in view.disputes.items()
                    for span in dispute.spans
                    if any(pattern.search(view.document.text, *part) for part in span.fragments)
                )
    return Hits(frozenset(disputes), list(ids.values()), by_id=not in_a_text)


def _holding(
    db: Connection, compared: int, texts: dict[int, str], pattern: re.Pattern[str]
) -> tuple[set[str], list[int]]:
    """The disputes that hold the words, and the documents where they may lie in a span's gap.

    The cache has only a span's ends. Its key is that of all between them unless it has a gap.
    """
    sure, doubtful = set(), set()
    for pk, dispute, key, start, end in comparisons.disputed_phrases(db, compared, texts):
        if pattern.search(texts[pk], start, end):
            if key == phrase_key(Span(((start, end),), ""), texts[pk]):
                sure.add(dispute)
            else:
                doubtful.add(pk)
    return sure, sorted(doubtful)
