"""Changes to what is in a project: names, merges, excluded documents, undoing an import."""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from doubleread.store import assignments, documents, revisions
from doubleread.store.connection import Connection, now


@dataclass(frozen=True)
class Merge:
    """Of one concept into another, after this decision and this reading. All are pks."""

    concept: int
    into: int
    decision: int
    reading: int


def concept_merges(db: Connection) -> list[Merge]:
    query = "SELECT concept, counts_as, decision, reading FROM concept_merge ORDER BY pk"
    return [Merge(*row) for row in db.execute(query)]


def merged_layers(db: Connection) -> dict[str, str]:
    query = "SELECT old.name, new.name FROM layer old JOIN layer new ON new.pk = old.counts_as"
    return dict(db.execute(query))


def left_out_layers(db: Connection) -> list[str]:
    query = """SELECT name FROM layer WHERE left_out
        AND EXISTS (SELECT 1 FROM reading WHERE reading.layer = layer.pk) ORDER BY name"""
    return [name for (name,) in db.execute(query)]


def left_out_concepts(db: Connection) -> list[str]:
    return [name for (name,) in db.execute("SELECT name FROM concept WHERE left_out ORDER BY name")]


def rename_layer(db: Connection, old: str, new: str) -> None:
    db.execute("UPDATE layer SET name = ? WHERE name = ?", [new, old])
    _rename_in_runs(db, "settings", "other_layers", old, new)


def rename_concept(db: Connection, old: str, new: str) -> None:
    """A merged concept that has the new name gives it up."""
    query = """UPDATE concept SET name = name || ' (merged ' || pk || ')'
        WHERE name = ? AND counts_as NOT NULL"""
    db.execute(query, [new])
    db.execute("UPDATE concept SET name = ? WHERE name = ?", [new, old])
    _rename_in_runs(db, "basis", "concepts", old, new)
    _revise_layers(db, new)


def leave_out_layer(db: Connection, name: str, left_out: bool) -> None:
    db.execute("UPDATE layer SET left_out = ? WHERE name = ?", [left_out, name])


def leave_out_concept(db: Connection, name: str, left_out: bool) -> None:
    db.execute("UPDATE concept SET left_out = ? WHERE name = ?", [left_out, name])
    _revise_documents(db, name)
    _revise_layers(db, name)


def merge_concept(db: Connection, name: str, into: int) -> None:
    """No reading is rewritten: the concept just counts as the other, and keeps its name."""
    (old,) = db.execute("SELECT pk FROM concept WHERE name = ?", [name]).fetchone()
    pks = {"old": old, "into": into}
    _revise_documents(db, name)
    _revise_layers(db, name)
    assignments.merge_concept(db, old, into)
    db.execute("UPDATE concept SET counts_as = :into WHERE :old IN (pk, counts_as)", pks)
    db.execute(
        """INSERT INTO concept_merge SELECT NULL, :old, :into,
        (SELECT coalesce(max(pk), 0) FROM decision), (SELECT coalesce(max(pk), 0) FROM reading)""",
        pks,
    )
    db.execute(
        """UPDATE concept SET guideline = (SELECT guideline FROM concept WHERE pk = :old)
        WHERE pk = :into AND guideline = ''""",
        pks,
    )


def merge_layer(db: Connection, old: int, into: int) -> None:
    """Where both read a document, the reading imported later supersedes the other."""
    pks = {"old": old, "into": into}
    both = """SELECT min(pk), max(import) FROM reading
        WHERE layer IN (:old, :into) AND superseded_by IS NULL
        GROUP BY document HAVING count(*) > 1"""
    superseded = [(by, pk) for pk, by in db.execute(both, pks)]
    read = [
        pk for (pk,) in db.execute("SELECT DISTINCT document FROM reading WHERE layer = :old", pks)
    ]
    with revisions.revising(db, read):
        db.executemany("UPDATE reading SET superseded_by = ? WHERE pk = ?", superseded)
        db.execute("UPDATE reading SET layer = :into WHERE layer = :old", pks)
    db.execute("UPDATE layer SET counts_as = :into WHERE :old IN (pk, counts_as)", pks)
    assignments.merge_layer(db, old, into)
    _retire(db, old)


def undo_import(db: Connection, imported: int) -> set[str]:
    """Its readings go, and those that they superseded come back.

    Decisions, exceptions and judgements keep their documents. What was snapped from it goes too.
    Returns the ids of the documents whose texts have left the project.
    """
    query = "SELECT layer FROM reading WHERE import = ? UNION SELECT layer FROM snapped"
    layers = [pk for (pk,) in db.execute(query, [imported])]
    with revisions.revising(db, sorted(documents_of(db, imported))):
        _remove_readings(db, imported)
        gone = _remove_documents(db, imported)
    earlier = "SELECT earlier, name FROM replaced WHERE import = ? AND what = 'fields'"
    db.executemany(
        "UPDATE document SET fields = ? WHERE id = ?", db.execute(earlier, [imported]).fetchall()
    )
    gone |= documents.remove_texts(db, imported)
    db.execute("UPDATE concept SET declared = 0 WHERE declared = ?", [imported])
    for pk in layers:
        if not db.execute("SELECT 1 FROM reading WHERE layer = ?", [pk]).fetchone():
            _retire(db, pk)
            db.execute("DELETE FROM snapped WHERE layer = ?", [pk])
    db.execute("UPDATE import SET undone = ? WHERE pk = ?", [now(), imported])
    return gone


def forget_quotations(db: Connection) -> None:
    """Whatever Doubleread has noted that may quote a text which has left the project."""
    db.execute("DELETE FROM figure")
    db.execute("UPDATE import SET notices = '[]' WHERE undone NOT NULL")
    db.execute("DELETE FROM replaced WHERE import IN (SELECT pk FROM import WHERE undone NOT NULL)")
    # A reason quotes only its own document, and goes with it. But one may stay without its text.
    for kind in ("suggestion", "suspect"):
        db.execute(
            f"DELETE FROM {kind} WHERE document IN (SELECT pk FROM document WHERE text = '')"
        )


def _remove_readings(db: Connection, imported: int) -> None:
    db.execute(
        """WITH RECURSIVE outdated (layer, document) AS (
            SELECT layer, document FROM reading WHERE import = ?
            UNION SELECT snapped.layer, document
            FROM snapped JOIN outdated ON source = outdated.layer
        ) DELETE FROM reading WHERE import IS NULL AND (layer, document) IN outdated""",
        [imported],
    )
    db.execute("DELETE FROM reading WHERE import = ?", [imported])
    db.execute(
        """UPDATE reading SET superseded_by = NULL WHERE pk IN (
            SELECT max(pk) FROM reading GROUP BY document, layer
            HAVING min(superseded_by IS NOT NULL))""",
    )


def _remove_documents(db: Connection, imported: int) -> set[str]:
    query = """SELECT pk, id FROM document WHERE import = ?
        AND NOT EXISTS (SELECT 1 FROM decision WHERE document = document.pk)
        AND pk NOT IN (SELECT document FROM rule_exception)
        AND NOT EXISTS (SELECT 1 FROM reading WHERE document = document.pk AND import NOT NULL)
        AND pk NOT IN (SELECT document FROM candidate JOIN judgement ON candidate = candidate.pk)"""
    unused = dict(db.execute(query, [imported]))
    revisions.revise_documents(db, "candidates", revisions.of_documents(db, "candidates", unused))
    db.executemany("DELETE FROM reading WHERE document = ?", ([pk] for pk in unused))
    db.executemany("DELETE FROM document WHERE pk = ?", ([pk] for pk in unused))
    return set(unused.values())


def replaced_settings(db: Connection, imported: int) -> list[tuple[str, str | None, str]]:
    """Each setting that the import changed: its name, what it was, and what it became."""
    query = "SELECT name, earlier, later FROM replaced WHERE import = ? AND what = 'setting'"
    return db.execute(query, [imported]).fetchall()


def documents_of(db: Connection, imported: int) -> set[int]:
    """Those that it brought, or brought a reading of."""
    query = """SELECT document FROM reading WHERE import = ?
        UNION SELECT pk FROM document WHERE import = ?"""
    return {pk for (pk,) in db.execute(query, [imported] * 2)}


def exclude(db: Connection, ids: Iterable[str], excluded: bool) -> None:
    db.executemany(
        "UPDATE document SET excluded = ? WHERE id = ?", ((excluded, document) for document in ids)
    )


def excluded(db: Connection) -> list[str]:
    query = "SELECT id FROM document WHERE hidden AND excluded"
    return sorted(name for (name,) in db.execute(query))


def field_values(db: Connection) -> dict[str, Counter[str]]:
    by_field: dict[str, Counter[str]] = {}
    for fields, count in db.execute("SELECT fields, count(*) FROM document GROUP BY fields"):
        for name, value in json.loads(fields).items():
            by_field.setdefault(name, Counter())[value] += count
    return by_field


def _revise_layers(db: Connection, concept: str) -> None:
    for layer in revisions.layers_holding(db, concept):
        revisions.revise_layer(db, layer, {})


def _revise_documents(db: Connection, concept: str) -> None:
    revisions.revise_documents(db, "concepts", revisions.documents_holding(db, concept))
    query = "SELECT DISTINCT document FROM assigned JOIN concept ON pk = concept WHERE name = ?"
    assigned = [pk for (pk,) in db.execute(query, [concept])]
    revisions.revise_documents(db, "candidates", assigned)


def _retire(db: Connection, layer: int) -> None:
    """Decisions and runs may still name the layer, so its row stays, and gives its name up."""
    query = "UPDATE layer SET left_out = 1, name = name || ' (former ' || pk || ')' WHERE pk = ?"
    db.execute(query, [layer])


def _rename_in_runs(db: Connection, column: str, key: str, old: str, new: str) -> None:
    for run, stored in db.execute(
        f"SELECT job, {column} FROM run WHERE {column} NOT NULL"
    ).fetchall():
        record = json.loads(stored)
        record[key] = [new if name == old else name for name in record[key]]
        db.execute(f"UPDATE run SET {column} = ? WHERE job = ?", [json.dumps(record), run])
