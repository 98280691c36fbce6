"""Applying an edit to a lexicon that may have changed since. An undo is an edit in reverse."""

from collections.abc import Sequence
from typing import TypeVar

from doubleread.corpus.lexicons import Edit, Entry, Lexicon, Role, Term
from doubleread.values import replace
from doubleread.wording import counted, listing

T = TypeVar("T")
_NAMED = 3  # terms or lexicons in a sentence; more are counted


def applied(edit: Edit, now: Entry, overrule: bool = False) -> tuple[Entry, list[str]]:
    """What `now` becomes, and the parts that both the edit and someone else have changed.

    Those stay as they now are, unless the edit is to `overrule`.
    """
    clashes = []

    def merged(part: str, before: T, after: T, current: T) -> T:
        if after in (before, current):
            return current
        if current != before:
            clashes.append(part)
        return after if current == before or overrule else current

    guideline = merged("the guideline", edit.before.guideline, edit.after.guideline, now.guideline)
    before, after, current = edit.before.lexicon, edit.after.lexicon, now.lexicon
    if before and after and current and before != current:
        old, new, stored = map(_by_key, (before, after, current))
        terms = [
            merged(f"“{term.text}”", old.get(key), new.get(key), stored.get(key))
            for key, term in (new | stored).items()
        ]
        value = merged("the value", before.measurement, after.measurement, current.measurement)
        lexicon: Lexicon | None = Lexicon(now.concept, tuple(filter(None, terms)), value)
    else:
        lexicon = merged("the lexicon", before, after, current)
    return replace(now, lexicon=lexicon, guideline=guideline), clashes


def edits_in_words(edits: Sequence[Edit]) -> str:
    """Such as: removed “ASA” and changed the guideline in DRUG."""
    if len(edits) <= _NAMED:
        return "; ".join(map(_in_words, edits))
    verb = "changed" if any(edit.before.lexicon for edit in edits) else "added"
    names = ", ".join(edit.after.concept for edit in edits[:_NAMED])
    return f"{verb} {len(edits):,} lexicons: {names} and {len(edits) - _NAMED:,} more"


def _in_words(edit: Edit) -> str:
    before, after, concept = edit.before.lexicon, edit.after.lexicon, edit.after.concept
    if (before is None) != (after is None):
        return f"{'added' if after else 'removed'} the lexicon {concept}"
    old, new = _by_key(before), _by_key(after)
    terms = {
        "added": [term for key, term in new.items() if key not in old],
        "removed": [term for key, term in old.items() if key not in new],
        "changed": [term for key, term in new.items() if old.get(key, term) != term],
    }
    parts = [f"{verb} {_named(listed)}" for verb, listed in terms.items() if listed]
    if before and after and before.measurement != after.measurement:
        parts.append("changed the value")
    if edit.before.guideline != edit.after.guideline:
        parts.append("changed the guideline")
    return f"{listing(parts or ['reordered the terms'])} in {concept}"


def _named(terms: list[Term]) -> str:
    if len(terms) > _NAMED:
        return counted(len(terms), "term")
    return listing([f"“{term.text}”" for term in terms])


def _by_key(lexicon: Lexicon | None) -> dict[tuple[Role, str], Term]:
    return {term.key: term for term in lexicon.terms} if lexicon else {}
