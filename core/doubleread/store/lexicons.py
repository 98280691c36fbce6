"""Each concept's lexicon with its earlier versions, and which layers are snapped from which."""

import json
from dataclasses import asdict, replace

from doubleread.corpus.lexicons import Lexicon, Measurement, Term
from doubleread.errors import DoublereadError
from doubleread.store import catalogue
from doubleread.store.connection import Connection, now

_LATEST = """SELECT concept.name, lexicon.pk, {} FROM lexicon JOIN concept ON concept.pk = concept
    WHERE lexicon.pk IN (SELECT max(pk) FROM lexicon GROUP BY concept) AND content NOT NULL
    AND counts_as IS NULL AND NOT left_out ORDER BY concept.name"""


def current(db: Connection) -> dict[str, Lexicon]:
    rows = db.execute(_LATEST.format("content"))
    return {concept: _decoded(concept, content) for concept, _, content in rows}


def versions(db: Connection) -> dict[str, int]:
    """A number for each current lexicon, which changes whenever it does."""
    return {concept: pk for concept, pk, _ in db.execute(_LATEST.format("NULL"))}


def save(db: Connection, concept: str, lexicon: Lexicon | None) -> None:
    content = None if lexicon is None else json.dumps(asdict(replace(lexicon, concept="")))
    query = "INSERT INTO lexicon (concept, at, content) SELECT pk, ?, ? FROM concept WHERE name = ?"
    db.execute(query, [now(), content, concept])


def previous(db: Connection, concept: str) -> Lexicon | None:
    """The version before the current one."""
    query = """SELECT content FROM lexicon JOIN concept ON concept.pk = concept
        WHERE name = ? AND content NOT NULL ORDER BY lexicon.pk DESC LIMIT 1 OFFSET 1"""
    row = db.execute(query, [concept]).fetchone()
    return None if row is None else _decoded(concept, row[0])


def merge_concept(db: Connection, old: str, into: str) -> None:
    """The one lexicon gains the other's terms."""
    known = current(db)
    if old in known:
        save(db, into, united(known.get(into, known[old]), known[old]))


def united(lexicon: Lexicon, other: Lexicon) -> Lexicon:
    if bool(lexicon.measurement) != bool(other.measurement):
        raise DoublereadError(
            f"“{lexicon.concept}” would have two lexicons, of which only one is a measurement. "
            "Remove one of them first."
        )
    own = {(term.role, term.text.casefold()) for term in lexicon.terms}
    new = (term for term in other.terms if (term.role, term.text.casefold()) not in own)
    return replace(lexicon, terms=(*lexicon.terms, *new))


def note_snapped(db: Connection, layer: int, source: int) -> None:
    db.execute("INSERT OR REPLACE INTO snapped VALUES (?, ?)", [layer, source])


def snapped_from(db: Connection) -> dict[str, str]:
    """For each snapped layer, the layer that it was made from."""
    names = {pk: name for name, pk in catalogue.layer_pks(db).items()}
    return {names[layer]: names[source] for layer, source in db.execute("SELECT * FROM snapped")}


def _decoded(concept: str, content: str) -> Lexicon:
    stored = json.loads(content)
    terms = (
        Term(**term | {"attributes": tuple(map(tuple, term["attributes"]))})
        for term in stored["terms"]
    )
    measurement = stored["measurement"]
    return Lexicon(concept, tuple(terms), measurement and Measurement(**measurement))
