"""Each concept's lexicon with its changes, and which layers are snapped from which."""

import json
from collections.abc import Iterable

import msgspec

from doubleread.corpus.i2b2_tags import FAMILY_HIST, MEDICATION, SMOKER
from doubleread.corpus.lexicons import Edit, Entry, Lexicon
from doubleread.corpus.risk_factors import DISEASES, ONE_TIME, TIMED, faults, refuse
from doubleread.errors import DoublereadError
from doubleread.store import catalogue, guideline
from doubleread.store.connection import Connection, insert, now
from doubleread.values import replace

_LATEST = """SELECT concept.name, lexicon.pk, {} FROM lexicon JOIN concept ON concept.pk = concept
    WHERE lexicon.pk IN (SELECT max(pk) FROM lexicon GROUP BY concept) AND content NOT NULL
    AND counts_as IS NULL AND NOT left_out ORDER BY concept.name"""


def current(db: Connection) -> dict[str, Lexicon]:
    rows = db.execute(_LATEST.format("content"))
    return {concept: _decoded(concept, content) for concept, _, content in rows}


def versions(db: Connection) -> dict[str, int]:
    """A number for each current lexicon, which changes whenever it does."""
    return {concept: pk for concept, pk, _ in db.execute(_LATEST.format("NULL"))}


def entries(db: Connection) -> dict[str, Entry]:
    """Of every concept, whether or not it has a lexicon."""
    known = current(db)
    return {c.name: Entry(c.name, known.get(c.name), c.guideline) for c in catalogue.concepts(db)}


def save(db: Connection, concept: str, lexicon: Lexicon | None) -> None:
    """Every lexicon comes in here, so none can bring a fault that would stop the extractor."""
    content = None
    if lexicon:
        refuse(new_faults(db, replace(lexicon, concept=concept)))
        content = json.dumps(msgspec.to_builtins(replace(lexicon, concept="")))
    query = "INSERT INTO lexicon (concept, at, content) SELECT pk, ?, ? FROM concept WHERE name = ?"
    db.execute(query, [now(), content, concept])


def new_faults(db: Connection, lexicon: Lexicon) -> list[str]:
    """Not those that are stored already, so that they can be mended one at a time."""
    if not (problems := faults(lexicon)):
        return []
    earlier = current(db).get(lexicon.concept)
    if all(_is_of_another_tagset(db, version) for version in (lexicon, earlier or lexicon)):
        return []
    held = set(faults(earlier) if earlier else ())
    return [fault for fault in problems if fault not in held]


def for_extractor(db: Connection) -> list[Lexicon]:
    return [lexicon for lexicon in current(db).values() if not _is_of_another_tagset(db, lexicon)]


def _is_of_another_tagset(db: Connection, lexicon: Lexicon) -> bool:
    """Many tagsets have a MEDICATION, without the classes that the risk factors' has."""
    if lexicon.concept != MEDICATION or any("type1" in dict(t.attributes) for t in lexicon.terms):
        return False
    concepts = catalogue.concepts(db)
    marked = {concept.name for concept in concepts if concept.in_use}
    others = {concept.name for concept in concepts} - {*DISEASES, *TIMED, SMOKER, FAMILY_HIST}
    return marked.isdisjoint((*DISEASES, *ONE_TIME)) and bool(others or MEDICATION in marked)


def put(db: Connection, edit: Edit) -> None:
    concept = edit.after.concept
    if edit.after.lexicon != edit.before.lexicon:
        save(db, concept, edit.after.lexicon)
    catalogue.set_guideline(db, concept, edit.after.guideline)


def add_change(db: Connection, author: str, edits: Iterable[Edit]) -> list[Edit]:
    """Make the edits, as one step of their author's undo. Returns those that changed anything."""
    if not (made := [edit for edit in edits if edit.before != edit.after]):
        return []
    change = insert(db, "INSERT INTO lexicon_change (at, author) VALUES (?, ?)", [now(), author])
    pks, earlier = catalogue.concept_pks(db), versions(db)
    for edit in made:
        put(db, edit)
    guideline.note_version(db, author)
    later = versions(db)
    for edit in made:
        name, guidelines = edit.after.concept, (edit.before.guideline, edit.after.guideline)
        row = [change, pks[name], earlier.get(name), later.get(name), *guidelines]
        db.execute("INSERT INTO lexicon_edit VALUES (?, ?, ?, ?, ?, ?)", row)
    return made


def last_change(db: Connection, author: str) -> tuple[int, list[Edit]]:
    """The author's latest that stands, or 0. Concepts that are merged or left out do not count."""
    shown = """FROM lexicon_change JOIN lexicon_edit ON change = lexicon_change.pk
        JOIN concept ON concept.pk = lexicon_edit.concept AND counts_as IS NULL AND NOT left_out"""
    query = f"SELECT coalesce(max(change), 0) {shown} WHERE author = ? AND undone IS NULL"
    (change,) = db.execute(query, [author]).fetchone()
    query = f"""SELECT name, earlier, earlier_guideline, later, later_guideline {shown}
        WHERE change = ? ORDER BY name"""
    return change, [
        Edit(_entry(db, name, *row[:2]), _entry(db, name, *row[2:]))
        for name, *row in db.execute(query, [change]).fetchall()
    ]


def mark_undone(db: Connection, change: int) -> None:
    db.execute("UPDATE lexicon_change SET undone = ? WHERE pk = ?", [now(), change])
    guideline.note_version(db)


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
    own = {term.key for term in lexicon.terms}
    new = (term for term in other.terms if term.key not in own)
    return replace(lexicon, terms=(*lexicon.terms, *new))


def note_snapped(db: Connection, layer: int, source: int) -> None:
    db.execute("INSERT OR REPLACE INTO snapped VALUES (?, ?)", [layer, source])


def snapped_from(db: Connection) -> dict[str, str]:
    """For each snapped layer, the layer that it was made from."""
    names = {pk: name for name, pk in catalogue.layer_pks(db).items()}
    return {names[layer]: names[source] for layer, source in db.execute("SELECT * FROM snapped")}


def _entry(db: Connection, concept: str, version: int | None, text: str) -> Entry:
    row = db.execute("SELECT content FROM lexicon WHERE pk = ?", [version]).fetchone()
    return Entry(concept, _decoded(concept, row[0]) if row else None, text)


def _decoded(concept: str, content: str) -> Lexicon:
    return replace(msgspec.convert(json.loads(content), Lexicon), concept=concept)
