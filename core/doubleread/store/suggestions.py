"""What the models last said: suggested sides, and the queue of suspects.

The table `advice` holds the origin of each.
"""

import time
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from doubleread.corpus.model import Span
from doubleread.corpus.suggestions import Suggestion, Suspect
from doubleread.store import catalogue
from doubleread.store.annotations import as_json, decode_spans, encode_spans, spans_from
from doubleread.store.connection import Connection, rows_in
from doubleread.store.queue import CLAIMED, CONDITIONS

Kind = Literal["suggestion", "suspect"]
_SUSPECTS = "suspect LEFT JOIN standing ON standing.place = suspect.place"
_PASSED = "SELECT turn FROM passed WHERE reviewer = ? AND passed.place = suspect.place"


@dataclass(frozen=True)
class Origin:
    """What the models had learned from."""

    basis: str  # a digest of what the coders had read
    action: int  # the latest at the time
    decisions: int = 0  # that were learned from
    kappa: float | None = None  # between the taggers and the coders


@dataclass(frozen=True, slots=True)
class Placed:
    place: str
    document: int
    suspect: Suspect


@dataclass(frozen=True)
class Query:
    """A part of the likely errors. None lets all pass."""

    status: str = "all"
    concepts: Collection[int] | None = None
    document: int | None = None

    @property
    def lane(self) -> str:
        return f"suspect {self.status}"

    def where(self) -> tuple[str, list[Any]]:
        where, values = CONDITIONS[self.status], [*(self.concepts or ())]
        if values:
            where += f" AND concept IN ({','.join('?' * len(values))})"
        if self.document is not None:
            where += " AND suspect.document = ?"
            values.append(self.document)
        return where, values


def origin(db: Connection, kind: Kind) -> Origin | None:
    query = "SELECT basis, action, decisions, kappa FROM advice WHERE kind = ?"
    row = db.execute(query, [kind]).fetchone()
    return None if row is None else Origin(*row)


def save_suggestions(
    db: Connection, made: Origin, suggested: Iterable[tuple[str, int, Suggestion]]
) -> None:
    """Each with its dispute and document."""
    concepts = _restart(db, "suggestion", made)
    rows = (
        (
            key,
            document,
            _encoded(side.spans, concepts),
            side.confidence,
            side.reason,
            side.decisions,
        )
        for key, document, side in suggested
    )
    db.executemany("INSERT INTO suggestion VALUES (?, ?, ?, ?, ?, ?)", rows)


def suggestions_for(db: Connection, disputes: Iterable[str]) -> dict[str, Suggestion]:
    names = catalogue.concept_names(db)
    query = """SELECT dispute, spans, confidence, reason, decisions FROM suggestion
        WHERE dispute IN ({})"""
    return {
        key: Suggestion(decode_spans(spans_from(spans), names), *rest)
        for key, spans, *rest in rows_in(db, query, disputes)
    }


def save_suspects(db: Connection, made: Origin, suspects: Sequence[Placed]) -> None:
    """The worst first."""
    concepts = _restart(db, "suspect", made)
    for rank, placed in enumerate(suspects):
        suspect = placed.suspect
        span = _encoded([suspect.span], concepts)
        proposed = _encoded([suspect.proposed] if suspect.proposed else [], concepts)
        place = rank, placed.place, placed.document, concepts[suspect.span.concept]
        row = *place, suspect.problem, span, proposed, suspect.score, suspect.reason
        db.execute("INSERT INTO suspect VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)


def suspects(db: Connection, query: Query) -> list[Placed]:
    where, values = query.where()
    return _suspects(db, f"{where} ORDER BY rank", values)


def next_suspects(
    db: Connection, query: Query, reviewer: str, limit: int, shared: bool
) -> list[Placed]:
    """What the reviewer has not passed, then the rest. Unless `shared`, none that others hold."""
    where, values = query.where()
    if not shared:
        where += f" AND suspect.document NOT IN ({CLAIMED})"
        values += [query.lane, reviewer, time.time()]
    fresh = f"{where} AND NOT EXISTS ({_PASSED}) ORDER BY rank LIMIT ?"
    again = f"{where} AND EXISTS ({_PASSED}) ORDER BY ({_PASSED}) LIMIT ?"
    return _suspects(db, fresh, [*values, reviewer, limit]) or _suspects(
        db, again, [*values, reviewer, reviewer, limit]
    )


def count_documents(db: Connection, query: Query, at_most: int) -> int:
    where, values = query.where()
    some = f"SELECT DISTINCT suspect.document FROM {_SUSPECTS} WHERE {where} LIMIT ?"
    return int(db.execute(f"SELECT count(*) FROM ({some})", [*values, at_most]).fetchone()[0])


def tally(db: Connection, query: Query) -> dict[str | None, int]:
    """How many likely errors have each status, whichever the query asks for. None is open."""
    where, values = Query("all", query.concepts, query.document).where()
    (total,) = db.execute(f"SELECT count(*) FROM {_SUSPECTS} WHERE {where}", values).fetchone()
    decided = f"""SELECT status, count(*) FROM standing CROSS JOIN suspect USING (place)
        WHERE place GLOB 'span-*' AND {where} GROUP BY status"""
    counts: dict[str | None, int] = dict(db.execute(decided, values))
    return counts | {None: total - sum(counts.values())}


def _restart(db: Connection, kind: Kind, made: Origin) -> dict[str, int]:
    db.execute(f"DELETE FROM {kind}")
    row = [kind, made.basis, made.action, made.decisions, made.kappa]
    db.execute("INSERT OR REPLACE INTO advice VALUES (?, ?, ?, ?, ?)", row)
    return catalogue.concept_pks(db)


def _encoded(spans: Iterable[Span], concepts: Mapping[str, int]) -> str:
    return as_json(encode_spans(spans, concepts))


def _suspects(db: Connection, rest: str, values: Sequence[Any]) -> list[Placed]:
    names, suspects = catalogue.concept_names(db), []
    select = f"""SELECT suspect.place, suspect.document, problem, span, proposed, score, reason
        FROM {_SUSPECTS} WHERE {rest}"""
    for place, document, problem, *spans, score, reason in db.execute(select, values):
        (span,), proposed = (decode_spans(spans_from(span), names) for span in spans)
        suspect = Suspect(span, problem, next(iter(proposed), None), score, reason)
        suspects.append(Placed(place, document, suspect))
    return suspects
