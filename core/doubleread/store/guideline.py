"""Rules, their exceptions and the guideline's versions. Rows are only ever appended.

A rule and an exception belong to an action of the review, and hold until that is undone.
"""

import json
from collections import defaultdict
from collections.abc import Iterable
from itertools import combinations

from doubleread.corpus.guideline import GUIDELINE, Guideline, Matter, Rule, Topic
from doubleread.corpus.model import Fragment
from doubleread.store import catalogue
from doubleread.store.connection import Connection, now
from doubleread.values import replace

_STANDS = "NOT EXISTS (SELECT 1 FROM action later WHERE later.undoes = {}.action)"


def next_number(db: Connection) -> int:
    return int(db.execute("SELECT coalesce(max(pk), 0) + 1 FROM rule").fetchone()[0])


def add_rule(db: Connection, rule: Rule, action: int) -> None:
    matter, pks = rule.matter, catalogue.concept_pks(db)
    concepts = json.dumps([pks[name] for name in matter.concepts])
    about = matter.topic.value, concepts, json.dumps(matter.wordings), matter.whole
    row = [rule.number, action, *about, matter.attribute, rule.yes, rule.text]
    db.execute("INSERT INTO rule VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)


def add_exceptions(
    db: Connection, action: int, rule: int, places: Iterable[tuple[str, Fragment]]
) -> None:
    """Each is a document's id and some of its characters."""
    query = "INSERT INTO rule_exception SELECT ?, ?, pk, ?, ? FROM document WHERE id = ?"
    db.executemany(query, ((action, rule, *extent, name) for name, extent in places))


def current(db: Connection) -> Guideline:
    """Its rules are those in force, the oldest first."""
    query = "SELECT pk, at, author FROM guideline_version ORDER BY pk DESC LIMIT 1"
    texts = {c.name: c.guideline for c in catalogue.concepts(db) if c.guideline}
    version, at, author = db.execute(query).fetchone() or (0, "", "")
    return Guideline(version, at, author, texts, _Rules(db).in_force(_not_undone(db)))


def versions(db: Connection) -> list[Guideline]:
    """The oldest first. Concepts go by the names that they have today."""
    rules, names = _Rules(db), {str(pk): name for name, pk in catalogue.concept_pks(db).items()}
    return [
        Guideline(
            version,
            at,
            author,
            {names[pk]: text for pk, text in json.loads(texts).items() if pk in names},
            rules.in_force(json.loads(numbers)),
        )
        for version, at, author, texts, numbers in db.execute(
            "SELECT * FROM guideline_version ORDER BY pk"
        )
    ]


def note_version(db: Connection, author: str = "") -> None:
    """Call it after whatever may have changed a text or the rules. It adds no version if none."""
    written = db.execute("SELECT CAST(pk AS TEXT), guideline FROM concept WHERE guideline != ''")
    content = [dict(written), _not_undone(db)]
    query = "SELECT texts, rules FROM guideline_version ORDER BY pk DESC LIMIT 1"
    if content != list(map(json.loads, db.execute(query).fetchone() or ("{}", "[]"))):
        row = [now(), author, *map(json.dumps, content)]
        db.execute("INSERT INTO guideline_version VALUES (NULL, ?, ?, ?, ?)", row)


def revision(db: Connection) -> object:
    """Differs whenever the guideline or its exceptions do."""
    query = f"""SELECT (SELECT max(pk) FROM guideline_version), count(*), max(action)
        FROM rule_exception WHERE {_STANDS.format("rule_exception")}"""
    return db.execute(query).fetchone()


def token_of(db: Connection, number: int) -> str:
    """Of the action that made the rule."""
    query = "SELECT token FROM rule JOIN action ON action.pk = rule.action WHERE rule.pk = ?"
    return str(db.execute(query, [number]).fetchone()[0])


def later_uses(db: Connection, action: int) -> list[str]:
    """The tokens of the actions that applied this action's rule again, the latest first."""
    query = """SELECT used.token FROM rule JOIN action made ON made.pk = rule.action
        JOIN action used ON used.pk > made.pk AND used.kind = ? AND used.rule = made.rule
        WHERE made.pk = ? AND NOT EXISTS (SELECT 1 FROM action later WHERE later.undoes = used.pk)
        ORDER BY used.pk DESC"""
    return [token for (token,) in db.execute(query, [GUIDELINE, action])]


def _not_undone(db: Connection) -> list[int]:
    query = f"SELECT pk FROM rule WHERE {_STANDS.format('rule')} ORDER BY pk"
    return [number for (number,) in db.execute(query)]


class _Rules:
    """All that were ever made, each compared with the others once for all the versions."""

    def __init__(self, db: Connection) -> None:
        self._rules = _every_rule(db)
        self._earlier_answers: dict[int, list[int]] = defaultdict(list)
        for old, new in combinations(self._rules.values(), 2):
            if old.matter.overlaps(new.matter):
                self._earlier_answers[new.number].append(old.number)

    def in_force(self, numbers: Iterable[int]) -> list[Rule]:
        """A later answer to the same question takes the place of an earlier one.

        One that only rewords it has held for as long, so it keeps that one's before and after.
        """
        held: dict[int, Rule] = {}
        for rule in (self._rules[number] for number in numbers if number in self._rules):
            gone = [held.pop(old) for old in self._earlier_answers[rule.number] if old in held]
            since = [old.after_import for old in gone if _is_reworded(old, rule)]
            held[rule.number] = replace(rule, after_import=since[0]) if since else rule
        return list(held.values())


def _is_reworded(old: Rule, new: Rule) -> bool:
    same = (old.matter, old.yes) == (new.matter, new.yes)
    return same and (new.yes is not None or old.text == new.text)


def _every_rule(db: Connection) -> dict[int, Rule]:
    """Not those whose concept is left out, or whose two rivals have been merged."""
    excepted: dict[int, dict[str, list[Fragment]]] = defaultdict(lambda: defaultdict(list))
    query = f"""SELECT rule, id, start, stop FROM rule_exception
        JOIN document ON document.pk = document WHERE {_STANDS.format("rule_exception")}"""
    for number, document, start, end in db.execute(query):
        excepted[number][document].append((start, end))
    names, rules = catalogue.concept_names(db), {}
    query = """SELECT rule.pk, topic, concepts, wordings, whole, attribute, yes, text, comment,
        reviewer, at, after_import FROM rule JOIN action ON action.pk = rule.action
        ORDER BY rule.pk"""
    for number, topic, pks, wordings, whole, attribute, yes, text, why, *made in db.execute(query):
        concepts = tuple(dict.fromkeys(names[pk] for pk in json.loads(pks) if pk in names))
        if len(concepts) >= (2 if topic == Topic.CONCEPT else 1):
            quoted = tuple(json.loads(wordings))
            matter = Matter(Topic(topic), concepts, quoted, bool(whole), attribute)
            answer, (reviewer, at, imported) = None if yes is None else bool(yes), made
            rules[number] = Rule(
                matter, answer, text, why, number, reviewer, at, imported, dict(excepted[number])
            )
    return rules
