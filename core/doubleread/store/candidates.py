"""Candidates, and the judgements of them, which are only appended."""

import json
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Any

from doubleread.corpus.labelling import Candidate, Judgement
from doubleread.corpus.model import Attributes, Span
from doubleread.store import catalogue, revisions
from doubleread.store.connection import Connection, now, rows_in

_SHOWN = "concept NOT IN (SELECT pk FROM concept WHERE left_out)"
_SELECT = f"""SELECT pk, assignment, document, concept, fragments, attributes, highlight, dropped,
    answer_0, answer_1 FROM candidate WHERE {_SHOWN}"""
_PASSES = "document NOT IN (SELECT pk FROM document WHERE hidden)"
_ASKED = "(highlight IS NULL OR dropped)"
_JUDGEMENTS = """SELECT candidate, seat, coder, kind, answer, token, outcome, undoes, at, pk,
    EXISTS (SELECT 1 FROM judgement later WHERE later.undoes = judgement.pk) AS undone
    FROM judgement"""
_as_json = json.JSONEncoder(separators=(",", ":")).encode


def add(db: Connection, assignment: int, new: Sequence[Candidate]) -> None:
    concepts = catalogue.concept_pks(db)

    def row(candidate: Candidate) -> tuple[object, ...]:
        span = candidate.span
        place = candidate.document, concepts[span.concept], span.start, _as_json(span.fragments)
        return assignment, *place, _encoded(span.attributes), _encoded(candidate.highlight)

    query = """INSERT INTO candidate (assignment, document, concept, start, fragments, attributes,
        highlight) VALUES (?, ?, ?, ?, ?, ?, ?)"""
    db.executemany(query, map(row, new))
    revisions.revise_documents(db, "candidates", {candidate.document for candidate in new})


def remove(db: Connection, gone: Sequence[Candidate]) -> None:
    db.executemany("DELETE FROM candidate WHERE pk = ?", ([candidate.pk] for candidate in gone))
    revisions.revise_documents(db, "candidates", {candidate.document for candidate in gone})


def by_pk(db: Connection, pks: Iterable[int]) -> dict[int, Candidate]:
    pks = [pk for pk in pks if 0 < pk < 2**63]  # SQLite takes no larger number
    rows = rows_in(db, f"{_SELECT} AND pk IN ({{}})", pks)
    return {candidate.pk: candidate for candidate in _loaded(db, rows)}


def of_documents(
    db: Connection, documents: Iterable[int], assignment: int | None = None
) -> list[Candidate]:
    """Of one assignment or of all."""
    query = f"{_SELECT} AND assignment = coalesce(?, assignment) AND document IN ({{}})"
    return _loaded(db, sorted(rows_in(db, query, documents, [assignment])))


def selected(
    db: Connection, assignment: int | None = None, concept: int | None = None
) -> list[Candidate]:
    """Of one assignment or of all, in the documents that the project's filter lets through."""
    query = f"""{_SELECT} AND {_PASSES} AND (:number IS NULL OR assignment = :number)
        AND (:concept IS NULL OR concept = :concept) ORDER BY assignment, document, start, pk"""
    return _loaded(db, db.execute(query, {"number": assignment, "concept": concept}))


def compared(db: Connection) -> list[Candidate]:
    """Those that both coders have labelled, in the documents that the filter lets through."""
    query = f"{_SELECT} AND answer_0 NOT NULL AND answer_1 NOT NULL AND {_ASKED} AND {_PASSES}"
    return _loaded(db, db.execute(query))


def waiting(
    db: Connection, assignment: int, seat: int, concept: int, limit: int
) -> list[Candidate]:
    """What this coder has yet to label. What they skipped comes last."""
    query = f"""{_SELECT} AND {_PASSES} AND {_ASKED} AND assignment = ? AND concept = ?
        AND answer_{seat:d} IS NULL ORDER BY skipped_{seat:d}, document, start, pk LIMIT ?"""
    return _loaded(db, db.execute(query, [assignment, concept, limit]))


def counts(db: Connection, assignment: int) -> dict[str, tuple[int, ...]]:
    """By concept: highlights, other candidates, and of those what each seat and both labelled."""
    query = f"""SELECT concept, sum(NOT {_ASKED}), sum({_ASKED}),
        sum({_ASKED} AND answer_0 NOT NULL), sum({_ASKED} AND answer_1 NOT NULL),
        sum({_ASKED} AND answer_0 NOT NULL AND answer_1 NOT NULL)
        FROM candidate WHERE assignment = ? AND {_SHOWN} AND {_PASSES} GROUP BY concept"""
    names = catalogue.concept_names(db)
    return {names[concept]: tuple(row) for concept, *row in db.execute(query, [assignment])}


def judged(db: Connection, assignment: int) -> set[int]:
    """The candidates that anybody has said anything about, if only to take it back."""
    query = """SELECT pk FROM candidate WHERE assignment = ?
        AND EXISTS (SELECT 1 FROM judgement WHERE judgement.candidate = candidate.pk)"""
    return {pk for (pk,) in db.execute(query, [assignment])}


def any_labelled(db: Connection, assignment: int) -> bool:
    query = """SELECT 1 FROM judgement JOIN candidate ON candidate.pk = candidate
        WHERE assignment = ? AND kind = 'label'"""
    return db.execute(query, [assignment]).fetchone() is not None


def append(db: Connection, new: Judgement) -> None:
    db.execute(
        """INSERT INTO judgement (candidate, seat, coder, kind, answer, token, outcome, undoes, at)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)""",
        [
            *(new.candidate, new.seat, new.coder, new.kind, _encoded(new.answer)),
            *(new.token, new.outcome, new.undoes, now()),
        ],
    )
    rest = "WHERE candidate = ? AND seat IS ? AND NOT undone ORDER BY pk"
    last = {said.kind: said for said in _judgements(db, rest, [new.candidate, new.seat])}
    follows: dict[str, object] = {"dropped": new.kind == "drop"}
    if new.seat is not None:
        answer = _encoded(last["label"].answer) if "label" in last else None
        skipped = last["skip"].pk if "skip" in last else 0
        follows = {f"answer_{new.seat:d}": answer, f"skipped_{new.seat:d}": skipped}
    for column, value in follows.items():
        db.execute(f"UPDATE candidate SET {column} = ? WHERE pk = ?", [value, new.candidate])
    judged = db.execute("SELECT document FROM candidate WHERE pk = ?", [new.candidate]).fetchone()
    revisions.revise_documents(db, "candidates", judged or ())


def judgement_with(db: Connection, token: str) -> Judgement | None:
    return next(iter(_judgements(db, "WHERE token = ?", [token])), None)


def undoable(
    db: Connection, assignment: int, seat: int, concept: int | None, limit: int
) -> list[Judgement]:
    """The coder's latest labels and skips that stand, the latest first."""
    rest = f"""WHERE seat = :seat AND kind IN ('label', 'skip') AND NOT undone AND candidate IN (
        SELECT pk FROM candidate WHERE assignment = :assignment AND {_SHOWN} AND {_PASSES}
        AND (:concept IS NULL OR concept = :concept)) ORDER BY pk DESC LIMIT :limit"""
    values = {"assignment": assignment, "seat": seat, "concept": concept, "limit": limit}
    return _judgements(db, rest, values)


def history(db: Connection) -> list[Judgement]:
    return _judgements(db, "WHERE candidate NOT NULL ORDER BY pk DESC", [])


def _judgements(db: Connection, rest: str, values: Any) -> list[Judgement]:
    rows = db.execute(f"{_JUDGEMENTS} {rest}", values)
    return [
        Judgement(candidate, seat, coder, kind, _decoded(answer) or (), *more)
        for candidate, seat, coder, kind, answer, *more in rows
    ]


@lru_cache(maxsize=4096)  # the same few attributes come again and again
def _encoded(pairs: Attributes | None) -> str | None:
    return None if pairs is None else _as_json(pairs)


@lru_cache(maxsize=4096)
def _decoded(stored: str | None) -> Attributes | None:
    return None if stored is None else tuple(map(tuple, json.loads(stored)))


def _loaded(db: Connection, rows: Iterable[Any]) -> list[Candidate]:
    names = catalogue.concept_names(db)
    return [
        Candidate(
            document,
            Span(tuple(map(tuple, json.loads(fragments))), names[concept], _decoded(own) or ()),
            _decoded(highlight),
            bool(dropped),
            (_decoded(first), _decoded(second)),
            number,
            pk,
        )
        for pk, number, document, concept, fragments, own, highlight, dropped, first, second in rows
    ]
