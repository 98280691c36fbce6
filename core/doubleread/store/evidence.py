"""Finding the disputes that a finding names."""

from collections import Counter
from collections.abc import Collection

from doubleread.store.comparisons import matching
from doubleread.store.connection import Connection, rows_in


def disputes_per_document(
    db: Connection,
    comparison: int,
    ids: Collection[str],
    concepts: Collection[int] | None,
    kinds: Collection[str] | None,
) -> dict[int, int]:
    where, values = matching(concepts, kinds)
    query = f"""SELECT document FROM dispute INDEXED BY dispute_id
        WHERE comparison = ? {where} AND id IN ({{}})"""
    return Counter(document for (document,) in rows_in(db, query, ids, [comparison, *values]))
