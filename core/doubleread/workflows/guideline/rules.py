"""Making an answer a rule: its preview, the one action that applies it, and taking that back."""

import hashlib
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.guideline import GUIDELINE, WORDED, Matter, Rule, Topic
from doubleread.errors import DoublereadError, StaleError
from doubleread.guideline.changes import ADDED, Change, Effect, effect_of
from doubleread.guideline.occurrences import may_occur
from doubleread.store import catalogue, connection, decisions, documents
from doubleread.store import guideline as stored
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.compare.documents import views
from doubleread.workflows.compare.versions import read_twice
from doubleread.workflows.guideline.versions import current, rule_in
from doubleread.workflows.jobs.progress import Progress, chunks, collector_paused, silent
from doubleread.workflows.review import coders as reviewed
from doubleread.workflows.review import decisions as review_decisions
from doubleread.workflows.review import statuses
from doubleread.workflows.review.decisions import Choice, new_action


@dataclass(frozen=True)
class Preview:
    rule: Rule  # it has a number if this very answer is in force, and would be applied again
    answered_by: Sequence[Rule]  # the rules in force on the same question
    changes: Sequence[Change]  # in the order of the documents
    left_open: int

    @property
    def replaces(self) -> list[Rule]:
        return [rule for rule in self.answered_by if rule.number != self.rule.number]

    @property
    def token(self) -> str:
        """Stands for all that it shows, for a caller who cannot keep the preview itself."""
        places = [(c.id, c.before, c.results, c.decided_by) for c in self.changes]
        shown = self.rule.matter, self.rule.yes, [r.number for r in self.answered_by], places
        return hashlib.sha256(repr(shown).encode()).hexdigest()[:10]

    def require(self, token: str | None) -> None:
        if token not in (None, self.token):
            raise StaleError("The preview is no longer the one that you saw.")


@dataclass(frozen=True)
class Outcome:
    rule: Rule
    changes: Sequence[Change]  # those that were made


@figure(inputs.guideline, inputs.review, inputs.decisions, inputs.every_layer)
def preview(path: Path, matter: Matter, yes: bool | None, progress: Progress = silent) -> Preview:
    """What the answer would change in the documents that two or more under review have read."""
    with connection.reading(path) as db:
        matter = _checked(matter, yes, catalogue.concept_pks(db))
        answered_by, coders = _answers_to(db, matter), reviewed.under_review(db)
        pks = list(read_twice(db, coders, latest=True))
    same = (rule for rule in answered_by if (rule.matter, rule.yes) == (matter, yes))
    rule, effects = next(same, Rule(matter, yes)), list[Effect]()
    for chunk in chunks(pks, "Trying the rule", progress):
        with connection.reading(path) as db, collector_paused():
            effects += _effects(db, rule, coders, chunk)
    changes = [change for effect in effects for change in effect.changes]
    return Preview(rule, answered_by, changes, sum(effect.left_open for effect in effects))


def preview_again(path: Path, number: int, progress: Progress = silent) -> Preview:
    """Of a rule in force, for what has been imported or decided since it was made."""
    rule = rule_in(current(path), number)
    return preview(path, rule.matter, rule.yes, progress)


@collector_paused()
def adopt(
    path: Path,
    seen: Preview,
    reviewer: str,
    text: str = "",
    why: str = "",
    exceptions: Collection[str] = (),
) -> Outcome:
    """Stores the rule and makes the changes that were seen, as one action.

    `exceptions` are the ids of changes. They are not made, and the rule does not hold there.
    """
    rule, text, why = seen.rule, text.strip(), why.strip()
    if rule.yes is None and not (text or rule.text):
        raise DoublereadError("An answer in your own words needs the words. Write them first.")
    if unknown := set(exceptions) - {change.id for change in seen.changes}:
        raise DoublereadError(f"The preview has no place {min(unknown)}. Look at it again.")
    excepted = [change for change in seen.changes if change.id in exceptions]
    made = [change for change in seen.changes if change.results and change.id not in exceptions]
    worded = replace(rule, text=text or rule.text, why=why or rule.why)
    is_new = not rule.number or worded != rule
    if not (is_new or made or excepted):
        return Outcome(rule, [])
    statuses.catch_up(path)
    with connection.writing(path) as db:
        coders = reviewed.under_review(db)
        _require_as_seen(db, seen, coders)
        rule = replace(worded, number=stored.next_number(db)) if is_new else rule
        action = new_action(reviewer, GUIDELINE, rule.why, rule=rule.name)
        review_decisions.record(
            db, coders, action, [c for change in made for c in _choices(change)]
        )
        sites = [(change.document.id, site) for change in excepted for site in change.sites]
        if is_new:  # new words for the same answer keep its exceptions
            stored.add_rule(db, rule, decisions.last_action(db))
            sites += [(name, site) for name, own in rule.exceptions.items() for site in own]
        stored.add_exceptions(db, decisions.last_action(db), rule.number, sites)
        stored.note_version(db, reviewer)
        return Outcome(rule_in(stored.current(db), rule.number), made)


def undo(path: Path, number: int, reviewer: str) -> tuple[int, str]:
    """Takes a rule back with all that it changed: how many decisions, and what must be said."""
    with connection.writing(path) as db:
        rule_in(stored.current(db), number)
        return review_decisions.undo(db, new_action(reviewer, "undo"), stored.token_of(db, number))


def _answers_to(db: Connection, matter: Matter) -> list[Rule]:
    return [rule for rule in stored.current(db).rules if rule.matter.overlaps(matter)]


def _effects(
    db: Connection, rule: Rule, coders: Sequence[str], pks: Sequence[int]
) -> Iterator[Effect]:
    if wordings := rule.matter.wordings:
        texts = documents.by_pk(db, pks)
        pks = [pk for pk in pks if may_occur(wordings, texts[pk].document.text)]
    return (effect_of(rule, view) for view in views(db, coders, pks))


def _require_as_seen(db: Connection, seen: Preview, coders: Sequence[str]) -> None:
    if _answers_to(db, seen.rule.matter) != seen.answered_by:
        raise StaleError("The answer to this question has changed meanwhile.")
    if not catalogue.concept_pks(db).keys() >= set(seen.rule.matter.concepts):
        raise StaleError("A concept of this rule has been renamed or left out meanwhile.")
    pks = sorted(documents.pks(db, {change.document.id for change in seen.changes}).values())
    now = {c.id: c for effect in _effects(db, seen.rule, coders, pks) for c in effect.changes}
    if any(now.get(change.id) != change for change in seen.changes):
        raise StaleError("Some places of the preview have been decided or changed meanwhile.")


def _choices(change: Change) -> list[Choice]:
    name, results = change.document.id, change.results
    if ADDED in results:
        return [Choice(name, None, (span,)) for span in results[ADDED]]
    return [Choice(name, place, spans) for place, spans in results.items()]


def _checked(matter: Matter, yes: bool | None, concepts: Collection[str]) -> Matter:
    topic, named = matter.topic, tuple(dict.fromkeys(matter.concepts))
    wordings = tuple(dict.fromkeys(filter(None, (" ".join(w.split()) for w in matter.wordings))))
    for unknown in set(named).difference(concepts):
        raise DoublereadError(f"There is no concept “{unknown}”. Choose: {', '.join(concepts)}.")
    needed = {Topic.CONCEPT: 2, Topic.SPAN: 1}.get(topic)
    if not named or len(named) != (needed or len(named)):
        amount = {1: "one concept", 2: "two concepts", None: "a concept"}[needed]
        raise DoublereadError(f"This rule needs {amount}. Name {'them' if needed == 2 else 'it'}.")
    if topic in WORDED and not wordings:
        raise DoublereadError("This rule is about particular words. Give at least one wording.")
    if topic in (Topic.SPLIT, Topic.ATTRIBUTE) and wordings:
        raise DoublereadError("This question is not about particular words. Leave them out.")
    if topic == Topic.ATTRIBUTE and yes is not None:
        raise DoublereadError("A question on an attribute has no yes or no. Answer it in words.")
    return replace(matter, concepts=named, wordings=wordings)
