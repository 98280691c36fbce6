"""The review queue: a page of it at a time, and who is working where."""

import time
from collections.abc import Collection, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from doubleread.store.comparisons import Subject, matching
from doubleread.store.connection import Connection, rows_in
from doubleread.values import replace

CLAIM_SECONDS = 600
CONDITIONS = {
    "open": "standing.status IS NULL",
    "tie-break": "standing.status IN ('flagged', 'clash')",
    "settled": "standing.status = 'settled'",
    "all": "standing.status IS NOT 'unasked'",
}
_UNSETTLED = "coalesce(standing.status, 'open') NOT IN ('settled', 'unasked')"
STATUSES = tuple(CONDITIONS)
_BY_CONFIDENCE = {"surest": "DESC", "least-sure": "ASC"}
_PASSED = "SELECT turn FROM passed WHERE reviewer = casefold(?) AND passed.place = dispute.id"
_OTHERS_CLAIMS = "claim WHERE status = ? AND casefold(reviewer) != casefold(?) AND until > ?"
CLAIMED = f"SELECT document FROM {_OTHERS_CLAIMS}"


@dataclass(frozen=True)
class Query:
    """A part of one comparison's disputes. None lets all pass."""

    comparison: int
    status: str = "all"
    subjects: Collection[Subject] | None = None
    kinds: Collection[str] | None = None
    document: int | None = None
    dispute: str | None = None
    group: int | None = None

    @property
    def lane(self) -> str:
        """Reviewers keep documents from each other only within one lane."""
        return f"{self.comparison} {self.status}"

    @property
    def source(self) -> str:
        """Left to itself, SQLite would walk the whole comparison in its stored order."""
        index = "dispute_alike" if self.group is not None else self.dispute and "dispute_id"
        table = f"dispute INDEXED BY {index}" if index else "dispute"
        return f"{table} LEFT JOIN standing ON standing.place = dispute.id"

    def where(self) -> tuple[str, list[Any]]:
        where, values = self.where_of_any_status()
        return f"{where} AND {CONDITIONS[self.status]}", values

    def where_of_any_status(self) -> tuple[str, list[Any]]:
        where, parameters = matching(self.subjects, self.kinds)
        values: list[Any] = [self.comparison, *parameters]
        exact = {"document": self.document, "id": self.dispute, "alike": self.group}
        for column, value in exact.items():
            if value is not None:
                where += f" AND dispute.{column} = ?"
                values.append(value)
        return f"comparison = ? {where}", values


@dataclass(frozen=True, slots=True)
class Entry:
    document: int
    id: str
    group: int


def tally(db: Connection, query: Query) -> dict[str, int]:
    """How many disputes have each of STATUSES."""
    where, values = query.where_of_any_status()
    counts = ", ".join(f"count(*) FILTER (WHERE {condition})" for condition in CONDITIONS.values())
    row = db.execute(f"SELECT {counts} FROM {query.source} WHERE {where}", values).fetchone()
    return dict(zip(STATUSES, row, strict=True))


def entries(db: Connection, query: Query, limit: int = -1) -> list[Entry]:
    where, values = query.where()
    return _entries(
        db, query, f"{where} ORDER BY dispute.document, position LIMIT ?", [*values, limit]
    )


def next_entries(
    db: Connection, query: Query, reviewer: str, limit: int, order: str, shared: bool
) -> list[Entry]:
    """What the reviewer has not passed, then the rest. Unless `shared`, none that others hold."""
    where, values = query.where()
    if not shared:
        where += f" AND dispute.document NOT IN ({CLAIMED})"
        values += [query.lane, reviewer, time.time()]
    unpassed, bound = f"{where} AND NOT EXISTS ({_PASSED})", [*values, reviewer, limit]
    fresh = []
    if direction := _BY_CONFIDENCE.get(order):
        # Walking the index reads one page of disputes, where sorting would read them all.
        select = f"""SELECT dispute.document, dispute.id, alike
            FROM suggestion INDEXED BY suggestion_confidence
            CROSS JOIN dispute INDEXED BY dispute_id ON dispute.id = suggestion.dispute
            LEFT JOIN standing ON standing.place = dispute.id WHERE {unpassed}
            ORDER BY confidence {direction}, suggestion.dispute {direction} LIMIT ?"""
        fresh = [Entry(*row) for row in db.execute(select, bound)]
    if order == "groups":
        fresh = _largest_groups(db, query.comparison, unpassed, [*values, reviewer], limit)
    elif not fresh:
        fresh = _entries(
            db, query, f"{unpassed} ORDER BY dispute.document, position LIMIT ?", bound
        )
    again = f"{where} AND EXISTS ({_PASSED}) ORDER BY ({_PASSED}) LIMIT ?"
    return fresh or _entries(db, query, again, [*values, reviewer, reviewer, limit])


def _largest_groups(
    db: Connection, comparison: int, where: str, values: Sequence[Any], limit: int
) -> list[Entry]:
    """The first dispute of each, counting only the disputes that pass `where`.

    A group's whole size is quick to find and bounds that count, so most groups need no closer look.
    """
    ranks = db.execute(
        """SELECT -count(*), min(document), alike FROM dispute INDEXED BY dispute_alike
        WHERE comparison = ? GROUP BY alike ORDER BY 1, 2, 3""",
        [comparison],
    )
    exact = f"""SELECT -count(*), min(dispute.document), alike, dispute.id
        FROM {Query(comparison, group=0).source} WHERE {where} AND alike IN ({{}}) GROUP BY alike"""
    best: list[tuple[int, int, int, str]] = []
    with closing(ranks):
        while some := ranks.fetchmany(2 * limit):
            if len(best) == limit and best[-1] < some[0]:
                break
            counted = rows_in(db, exact, (group for *_, group in some), values)
            best = sorted([*best, *counted])[:limit]
    return [Entry(document, key, group) for _, document, group, key in best]


def count_documents(db: Connection, query: Query, at_most: int) -> int:
    where, values = query.where()
    some = f"SELECT DISTINCT dispute.document FROM {query.source} WHERE {where} LIMIT ?"
    return int(db.execute(f"SELECT count(*) FROM ({some})", [*values, at_most]).fetchone()[0])


def count(db: Connection, query: Query) -> int:
    where, values = query.where()
    return int(
        db.execute(f"SELECT count(*) FROM {query.source} WHERE {where}", values).fetchone()[0]
    )


def large_groups(db: Connection, query: Query, members: int, documents: int) -> dict[Entry, int]:
    """The first of each group of like disputes, with its size, if that is at least so large."""
    where, values = query.where()
    # A group's whole size is in the index, so most groups need no look at their members.
    select = f"""SELECT min(dispute.document), dispute.id, alike, count(*)
        FROM {replace(query, group=0).source} WHERE {where} AND alike IN
        (SELECT alike FROM dispute WHERE comparison = ? GROUP BY alike HAVING count(*) >= ?)
        GROUP BY alike HAVING count(*) >= ? AND count(DISTINCT dispute.document) >= ?"""
    rows = db.execute(select, [*values, query.comparison, members, members, documents])
    return {Entry(*first): size for *first, size in rows}


def unsettled_documents(db: Connection, comparison: int) -> dict[int, int]:
    query = f"""SELECT dispute.document, count(*) FROM {Query(comparison).source}
        WHERE comparison = ? AND {_UNSETTLED} GROUP BY dispute.document"""
    return dict(db.execute(query, [comparison]))


def unsettled_among(db: Connection, comparison: int, documents: Iterable[int]) -> set[int]:
    query = f"""SELECT DISTINCT dispute.document FROM {Query(comparison).source}
        WHERE comparison = ? AND {_UNSETTLED} AND dispute.document IN ({{}})"""
    return {pk for (pk,) in rows_in(db, query, documents, [comparison])}


def span_clashes(db: Connection) -> dict[str, int]:
    """Clashes over an agreed or added span, which are in no comparison: each one's document."""
    query = """SELECT place, document FROM standing
        WHERE place GLOB 'span-*' AND status != 'settled'
        AND document NOT IN (SELECT pk FROM document WHERE hidden)"""
    return dict(db.execute(query))


def claim(db: Connection, reviewer: str, lane: str, documents: Iterable[int]) -> None:
    """These, where free, take the place of the reviewer's earlier claims."""
    release = "DELETE FROM claim WHERE casefold(reviewer) = casefold(?) OR until <= ?"
    db.execute(release, [reviewer, time.time()])
    rows = ((document, lane, reviewer, time.time() + CLAIM_SECONDS) for document in documents)
    db.executemany("INSERT OR IGNORE INTO claim VALUES (?, ?, ?, ?)", rows)


def held_by_others(db: Connection, reviewer: str, lane: str) -> dict[int, str]:
    query = f"SELECT document, reviewer FROM {_OTHERS_CLAIMS}"
    return dict(db.execute(query, [lane, reviewer, time.time()]))


def note_passed(db: Connection, reviewer: str, places: Iterable[str], action: int) -> None:
    rows = ((reviewer, place, action) for place in places)
    db.executemany("INSERT OR REPLACE INTO passed VALUES (casefold(?), ?, ?)", rows)


def has_passed(db: Connection, reviewer: str, place: str) -> bool:
    query = "SELECT 1 FROM passed WHERE reviewer = casefold(?) AND place = ?"
    return db.execute(query, [reviewer, place]).fetchone() is not None


def forget_passed(db: Connection, action: int) -> None:
    db.execute("DELETE FROM passed WHERE turn = ?", [action])


def _entries(db: Connection, query: Query, rest: str, values: Sequence[Any]) -> list[Entry]:
    select = f"SELECT dispute.document, dispute.id, alike FROM {query.source} WHERE {rest}"
    return [Entry(*row) for row in db.execute(select, values)]
