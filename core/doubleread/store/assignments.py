"""Assignments, with their documents and concepts."""

import json
import uuid
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from doubleread.corpus.labelling import Assignment
from doubleread.store import catalogue, revisions
from doubleread.store.connection import Connection, insert, now, rows_in

_SHOWN = "concept NOT IN (SELECT pk FROM concept WHERE left_out)"


def every(db: Connection) -> dict[int, Assignment]:
    query = """SELECT pk, first, second, first_layer, second_layer, highlights, documents,
        basis, closed, continues FROM assignment ORDER BY pk"""
    rows = db.execute(query).fetchall()
    if not rows:
        return {}
    layers = {pk: name for name, pk in catalogue.layer_pks(db).items()}
    concepts = catalogue.concept_names(db)
    asked: dict[int, dict[str, str]] = defaultdict(dict)
    for number, concept, attribute in db.execute(f"SELECT * FROM asked WHERE {_SHOWN}"):
        asked[number][concepts[concept]] = attribute
    return {
        pk: Assignment(
            pk,
            (first, second),
            (layers[a], layers[b]),
            dict(sorted(asked[pk].items())),
            layers.get(highlights),
            *rest,
        )
        for pk, first, second, a, b, highlights, *rest in rows
    }


def add(
    db: Connection,
    coders: Sequence[str],
    asked: Mapping[int, str],
    assigned: Iterable[tuple[int, int]],
    highlights: int | None,
    documents: str,
) -> int:
    """`asked` is by concept, and `assigned` has pairs of document and concept, all by pk."""
    query = """INSERT INTO assignment (at, first, second, highlights, documents)
        VALUES (?, ?, ?, ?, ?)"""
    number = insert(db, query, [now(), *coders, highlights, documents])
    layers = [catalogue.add_layer(db, _layer_name(db, c, number), "judged").pk for c in coders]
    query = "UPDATE assignment SET first_layer = ?, second_layer = ? WHERE pk = ?"
    db.execute(query, [*layers, number])
    db.executemany("INSERT INTO asked VALUES (?, ?, ?)", ((number, *row) for row in asked.items()))
    db.executemany("INSERT INTO assigned VALUES (?, ?, ?)", ((*row, number) for row in assigned))
    revisions.revise_documents(db, "candidates", scope(db, number))
    return number


def _layer_name(db: Connection, coder: str, number: int) -> str:
    return catalogue.free_layer_name(db, f"{coder} (assignment {number})")


def set_coder(db: Connection, assignment: Assignment, seat: int, name: str) -> None:
    """Of a seat, and of its layer. Its judgements keep the name that they were made under."""
    number, column = assignment.number, ("first", "second")[seat]
    db.execute(f"UPDATE assignment SET {column} = ? WHERE pk = ?", [name, number])
    layer = f"SELECT {column}_layer FROM assignment WHERE pk = ?"
    own = f"UPDATE layer SET name = ? WHERE pk = ({layer})"
    db.execute(own, [uuid.uuid4().hex, number])  # or its old name might be in the way of the new
    db.execute(own, [_layer_name(db, name, number), number])


def rename_judgements(db: Connection, assignment: Assignment, seat: int, name: str) -> None:
    """Those of the seat's coder, but not of someone who had the seat earlier."""
    query = """SELECT judgement.pk, coder FROM judgement JOIN candidate ON candidate.pk = candidate
        WHERE assignment = ? AND seat = ?"""
    rows = db.execute(query, [assignment.number, seat]).fetchall()
    own = ((name, pk) for pk, coder in rows if assignment.seat_of(coder) == seat)
    db.executemany("UPDATE judgement SET coder = ? WHERE pk = ?", own)


def answered(db: Connection, number: int, seat: int) -> set[int]:
    """The candidates that this seat has labelled, also of concepts that are left out."""
    query = f"SELECT pk FROM candidate WHERE assignment = ? AND answer_{seat:d} NOT NULL"
    return {pk for (pk,) in db.execute(query, [number])}


def hand_over(db: Connection, old: Assignment, coders: Sequence[str], staying: set[int]) -> int:
    """Close an assignment, and give its other candidates to a new one. Returns its number."""
    pairs = "SELECT document, concept FROM {} WHERE assignment = ?"
    assigned = db.execute(pairs.format("assigned"), [old.number]).fetchall()
    query = "SELECT concept, attribute FROM asked WHERE assignment = ?"
    number = add(db, coders, dict(db.execute(query, [old.number])), assigned, None, old.documents)
    db.execute(
        """UPDATE assignment SET (highlights, basis, closed, continues) =
        (SELECT highlights, basis, closed, pk FROM assignment WHERE pk = ?) WHERE pk = ?""",
        [old.number, number],
    )
    db.execute("UPDATE assignment SET closed = 1 WHERE pk = ?", [old.number])
    own = db.execute("SELECT pk FROM candidate WHERE assignment = ?", [old.number]).fetchall()
    query = "UPDATE candidate SET assignment = ? WHERE pk = ?"
    db.executemany(query, ((number, pk) for (pk,) in own if pk not in staying))
    kept = pairs.format("candidate")
    query = f"DELETE FROM assigned WHERE assignment = ? AND (document, concept) NOT IN ({kept})"
    db.execute(query, [old.number] * 2)
    return number


def set_basis(db: Connection, number: int, basis: str) -> None:
    db.execute("UPDATE assignment SET basis = ? WHERE pk = ?", [basis, number])


def remove(db: Connection, number: int) -> None:
    """Only for one that no coder has labelled in. Its layers' rows stay, as all layers' do."""
    revisions.revise_documents(db, "candidates", scope(db, number))
    own = "SELECT pk FROM candidate WHERE assignment = ?"
    db.execute(f"DELETE FROM judgement WHERE candidate IN ({own})", [number])
    db.execute("DELETE FROM assignment WHERE pk = ?", [number])


def listed_documents(db: Connection) -> list[tuple[int, str, dict[str, str]]]:
    """Each document's pk, id and fields, in the order of import."""
    rows = db.execute("SELECT pk, id, fields FROM document ORDER BY pk")
    return [(pk, name, json.loads(fields)) for pk, name, fields in rows]


def scope(db: Connection, number: int | None = None) -> dict[int, set[int]]:
    """For each document, the concepts that this assignment has, or that any has."""
    query = f"""SELECT document, concept FROM assigned
        WHERE {_SHOWN} AND (:number IS NULL OR assignment = :number)"""
    by_document: dict[int, set[int]] = {}
    for document, concept in db.execute(query, {"number": number}):
        by_document.setdefault(document, set()).add(concept)
    return by_document


def count_documents(db: Connection, number: int) -> int:
    """Those that the project's filter lets through."""
    query = f"""SELECT count(*) FROM document WHERE NOT hidden AND EXISTS (
        SELECT 1 FROM assigned WHERE document = document.pk AND assignment = ? AND {_SHOWN})"""
    return int(db.execute(query, [number]).fetchone()[0])


def assigned_among(db: Connection, documents: Iterable[int]) -> set[int]:
    query = f"SELECT DISTINCT document FROM assigned WHERE {_SHOWN} AND document IN ({{}})"
    return {pk for (pk,) in rows_in(db, query, documents)}


def merge_concept(db: Connection, old: int, into: int) -> None:
    for table in ("asked", "assigned", "candidate"):
        db.execute(f"UPDATE OR IGNORE {table} SET concept = ? WHERE concept = ?", [into, old])
        db.execute(f"DELETE FROM {table} WHERE concept = ?", [old])


def merge_layer(db: Connection, old: int, into: int) -> None:
    db.execute("UPDATE assignment SET highlights = ? WHERE highlights = ?", [into, old])
    db.execute("UPDATE snapped SET source = ? WHERE source = ?", [into, old])
