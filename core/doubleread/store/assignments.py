"""Assignments, with their documents and concepts."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence

from doubleread.corpus.labelling import Assignment
from doubleread.store import catalogue
from doubleread.store.connection import Connection, insert, now, rows_in

_SHOWN = "concept NOT IN (SELECT pk FROM concept WHERE left_out)"


def every(db: Connection) -> dict[int, Assignment]:
    query = """SELECT pk, at, first, second, first_layer, second_layer, highlights, documents, basis
        FROM assignment ORDER BY pk"""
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
            at,
            (first, second),
            (layers[a], layers[b]),
            dict(sorted(asked[pk].items())),
            layers.get(highlights),
            *rest,
        )
        for pk, at, first, second, a, b, highlights, *rest in rows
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
    names = (catalogue.free_layer_name(db, f"{coder} (assignment {number})") for coder in coders)
    layers = [catalogue.add_layer(db, name, "judged").pk for name in names]
    query = "UPDATE assignment SET first_layer = ?, second_layer = ? WHERE pk = ?"
    db.execute(query, [*layers, number])
    db.executemany("INSERT INTO asked VALUES (?, ?, ?)", ((number, *row) for row in asked.items()))
    db.executemany("INSERT INTO assigned VALUES (?, ?, ?)", ((*row, number) for row in assigned))
    mark_lagging(db, scope(db, number))
    return number


def set_basis(db: Connection, number: int, basis: str) -> None:
    db.execute("UPDATE assignment SET basis = ? WHERE pk = ?", [basis, number])


def remove(db: Connection, number: int) -> None:
    """Only for one that no coder has labelled in. Its layers' rows stay, as all layers' do."""
    mark_lagging(db, scope(db, number))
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
    found: dict[int, set[int]] = {}
    for document, concept in db.execute(query, {"number": number}):
        found.setdefault(document, set()).add(concept)
    return found


def count_documents(db: Connection, number: int) -> int:
    """Those that the project's filter lets through."""
    query = f"""SELECT count(*) FROM document WHERE NOT hidden AND EXISTS (
        SELECT 1 FROM assigned WHERE document = document.pk AND assignment = ? AND {_SHOWN})"""
    return int(db.execute(query, [number]).fetchone()[0])


def assigned_among(db: Connection, documents: Iterable[int]) -> set[int]:
    query = f"SELECT DISTINCT document FROM assigned WHERE {_SHOWN} AND document IN ({{}})"
    return {pk for (pk,) in rows_in(db, query, documents)}


def mark_lagging(db: Connection, documents: Iterable[int]) -> None:
    db.executemany("INSERT OR REPLACE INTO lagging VALUES (?, 0)", ([pk] for pk in documents))


def mark_all_lagging(db: Connection) -> None:
    db.execute("INSERT OR REPLACE INTO lagging SELECT DISTINCT document, 0 FROM assigned")


def lagging(db: Connection, only_outcome: bool) -> list[int]:
    query = "SELECT document FROM lagging WHERE only_outcome = ? ORDER BY document"
    return [pk for (pk,) in db.execute(query, [only_outcome])]


def caught_up(db: Connection, outcome_too: bool) -> None:
    db.execute("DELETE FROM lagging" if outcome_too else "UPDATE lagging SET only_outcome = 1")


def merge_concept(db: Connection, old: int, into: int) -> None:
    for table in ("asked", "assigned", "candidate"):
        db.execute(f"UPDATE OR IGNORE {table} SET concept = ? WHERE concept = ?", [into, old])
        db.execute(f"DELETE FROM {table} WHERE concept = ?", [old])


def merge_layer(db: Connection, old: int, into: int) -> None:
    db.execute("UPDATE assignment SET highlights = ? WHERE highlights = ?", [into, old])
    db.execute("UPDATE snapped SET source = ? WHERE source = ?", [into, old])
