"""Actions and decisions, which are only appended, and a cache of which are in force."""

import json
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from typing import Any

from doubleread.corpus.decisions import Action, Decision
from doubleread.corpus.model import Answer
from doubleread.store import catalogue
from doubleread.store.annotations import decode_annotations, encode, separator
from doubleread.store.connection import Connection, insert, now, rows_in
from doubleread.store.readings import NOT_UNDONE, OF_CODERS
from doubleread.values import replace

_SELECT = """SELECT decision.pk, decision.document, decision.place, options, decision.spans,
    decision.status, supersedes, coalesce(proposal.spans, '[]'), suggestion_shown, names_shown,
    reviewer, kind, token, client, comment, cause, rule, at
    FROM decision JOIN action ON action.pk = decision.action
    LEFT JOIN proposal ON proposal.decision = decision.pk"""
_IN_FORCE = f"{_SELECT} JOIN standing ON standing.decision = decision.pk".replace(
    "decision.place", "standing.place"
)
# A place, its document, the decision in force and its status.
Standing = tuple[str, int, int | None, str]


@dataclass(frozen=True)
class Done:
    """An action as it was stored."""

    pk: int
    reviewer: str
    kind: str
    token: str
    rule: str
    decisions: int
    undone: bool


def add_action(db: Connection, action: Action, outcome: str = "", undoes: int | None = None) -> int:
    query = """INSERT INTO action (at, reviewer, kind, token, client, comment, cause, rule, outcome,
        undoes, after_import, suggestion_shown, names_shown)
        VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"""
    said = (action.comment, action.cause, action.rule, outcome, undoes, catalogue.last_import(db))
    sender = (action.reviewer, action.kind, action.token, action.client)
    screen = (action.suggestion_shown, action.names_shown)
    return insert(db, query, [action.at or now(), *sender, *said, *screen])


def append(
    db: Connection, action: int, decisions: Sequence[Decision[Any]], labels: Mapping[Answer, Answer]
) -> None:
    """`labels` are the whole ones behind split answers, so that a decision holds either way."""
    concepts, layers = catalogue.concept_pks(db), catalogue.layer_pks(db)
    query = """INSERT INTO decision (action, document, place, options, spans, status, supersedes)
        VALUES (?, ?, ?, ?, ?, ?, ?)"""

    def encoded(annotations: Iterable[Any]) -> list[Any]:
        return [encode(labels.get(annotation, annotation), concepts) for annotation in annotations]

    for made in decisions:
        options = {layers[c]: encoded(own) for c, own in made.options.items()}
        content = json.dumps(options), json.dumps(encoded(made.result))
        pk = insert(
            db, query, [action, made.document, made.place, *content, made.status, made.supersedes]
        )
        if made.proposed:
            proposed = json.dumps(encoded(made.proposed))
            db.execute("INSERT INTO proposal VALUES (?, ?)", [pk, proposed])


def set_standing(db: Connection, documents: Collection[int], rows: Iterable[Standing]) -> None:
    db.executemany("DELETE FROM standing WHERE document = ?", ([pk] for pk in documents))
    db.executemany("INSERT INTO standing VALUES (?, ?, ?, ?)", rows)


def standing_rows(db: Connection, documents: Iterable[int]) -> set[Standing]:
    return set(rows_in(db, "SELECT * FROM standing WHERE document IN ({})", documents))


def action_with(db: Connection, token: str) -> Done | None:
    return _done(db, "token = ?", [token])


def last_undoable(db: Connection, reviewer: str | None, rules_only: bool = False) -> Done | None:
    """The latest action that decided something or made a rule, and has not been taken back."""
    where = """kind NOT IN ('undo', 'carried')
        AND (:person IS NULL OR casefold(reviewer) = :person)
        AND (NOT :rules OR kind = 'rule') AND (decisions OR kind = 'guideline') AND NOT undone"""
    return _done(db, where, {"person": reviewer and reviewer.casefold(), "rules": rules_only})


def last_action(db: Connection) -> int:
    return int(db.execute("SELECT coalesce(max(pk), 0) FROM action").fetchone()[0])


def settled_since(db: Connection, action: int) -> int:
    """How many disputes stand as a person has settled them since."""
    query = """SELECT count(*) FROM action CROSS JOIN decision ON decision.action = action.pk
        CROSS JOIN standing ON standing.place = decision.place AND standing.decision = decision.pk
        WHERE action.pk > ? AND rule = '' AND standing.status = 'settled'
        AND standing.place NOT GLOB 'span-*'"""
    return int(db.execute(query, [action]).fetchone()[0])


def recent_times(db: Connection, count: int) -> list[tuple[str, str]]:
    """Who made the latest single decisions on the page, and when; the newest first."""
    query = "SELECT reviewer, at FROM action WHERE client != '' ORDER BY pk DESC LIMIT ?"
    return db.execute(query, [count]).fetchall()


def group_answers(db: Connection) -> set[str]:
    """The tokens of the actions on the page that decided several places at once."""
    query = """SELECT token FROM action WHERE client != ''
        AND (SELECT count(*) FROM decision WHERE decision.action = action.pk) > 1"""
    return {token for (token,) in db.execute(query)}


def last_decision(db: Connection) -> int:
    return int(db.execute("SELECT coalesce(max(pk), 0) FROM decision").fetchone()[0])


def latest_in(db: Connection, among: Iterable[int] | None = None) -> dict[int, int]:
    """The latest decision of each document that has one."""
    query = "SELECT document, max(pk) FROM decision {} GROUP BY document"
    if among is None:
        return dict(db.execute(query.format("")))
    return dict(rows_in(db, query.format("WHERE document IN ({})"), among))


def in_force_at(db: Connection, places: Iterable[str]) -> dict[str, Decision[Any]]:
    rows = rows_in(db, f"{_IN_FORCE} WHERE standing.place IN ({{}})", places)
    return {decision.place: decision for decision in _decisions(db, rows)}


def any_among(db: Connection, coders: int) -> bool:
    """Whether a decision that was not undone is about so many of the project's coders, or more."""
    query = f"""SELECT 1 FROM decision WHERE {NOT_UNDONE} AND {OF_CODERS}
        AND (SELECT count(*) FROM json_each(options)) >= ?"""
    return db.execute(query, [coders]).fetchone() is not None


def not_undone(
    db: Connection, documents: Iterable[int], concepts: Mapping[int, str] | None = None
) -> list[Decision[Any]]:
    """In order. Given what to call each stored concept, their spans have no notes."""
    rows = rows_in(db, f"{_SELECT} WHERE {NOT_UNDONE} AND decision.document IN ({{}})", documents)
    return sorted(_decisions(db, rows, concepts), key=lambda decision: decision.pk)


def with_past(db: Connection, decision: Decision[Any] | None) -> list[Decision[Any]]:
    """The decision, and then each one that it followed."""
    past = [decision] if decision else []
    while past and past[-1].supersedes:
        rows = db.execute(f"{_SELECT} WHERE decision.pk = ?", [past[-1].supersedes])
        past += _decisions(db, rows)
    return past


def subject_of(db: Connection, decision: Decision[Any]) -> Decision[Any]:
    """To take out what a reviewer added holds nothing, so it is known by the decision before."""
    if decision.annotations or decision.proposed:
        return decision
    return next((made for made in with_past(db, decision) if made.result), decision)


def of_action(db: Connection, action: int) -> list[Decision[Any]]:
    return _decisions(db, db.execute(f"{_SELECT} WHERE decision.action = ?", [action]))


def of_documents(db: Connection, documents: Iterable[int]) -> list[Decision[Any]]:
    rows = rows_in(db, f"{_SELECT} WHERE decision.document IN ({{}})", documents)
    return sorted(_decisions(db, rows), key=lambda decision: decision.pk)


def newest_first(db: Connection) -> Iterator[Decision[Any]]:
    with closing(db.execute(f"{_SELECT} ORDER BY decision.pk DESC")) as cursor:
        while rows := cursor.fetchmany(500):
            yield from _decisions(db, rows)


def _done(db: Connection, where: str, values: Any) -> Done | None:
    query = f"""SELECT pk, reviewer, kind, token, rule,
        (SELECT count(*) FROM decision WHERE decision.action = action.pk) AS decisions,
        EXISTS (SELECT 1 FROM action later WHERE later.undoes = action.pk) AS undone
        FROM action WHERE {where} ORDER BY pk DESC LIMIT 1"""
    row = db.execute(query, values).fetchone()
    return None if row is None else Done(*row)


def _decisions(
    db: Connection, rows: Iterable[Any], concepts: Mapping[int, str] | None = None
) -> list[Decision[Any]]:
    rows = list(rows)
    if not rows:
        return []
    decode = partial(decode_annotations, split_at=separator(db), bare=bool(concepts))
    concepts = concepts or catalogue.concept_names(db)
    layers = {str(pk): name for name, pk in catalogue.layer_pks(db).items()}
    return [
        Decision(
            document,
            place,
            {layers[c]: decode(spans, concepts) for c, spans in json.loads(options).items()},
            decode(json.loads(result), concepts),
            status,
            _action(*did),
            supersedes,
            pk,
            decode(json.loads(asked), concepts),
        )
        for pk, document, place, options, result, status, supersedes, asked, *did in rows
    ]


def _action(advised: int, named: int | None, *did: Any) -> Action:
    names_shown = None if named is None else bool(named)
    return replace(Action(*did), suggestion_shown=bool(advised), names_shown=names_shown)
