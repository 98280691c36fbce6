"""Giving documents and concepts to a pair of coders, and putting up their candidates."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from doubleread.corpus.i2b2_tags import FAMILY_HIST, SMOKER
from doubleread.corpus.labelling import STATUS, TIME, Assignment, Candidate
from doubleread.corpus.model import Concept
from doubleread.errors import DoublereadError, StaleError
from doubleread.formats.parsed import clean_name
from doubleread.store import (
    assignments,
    candidates,
    catalogue,
    changes,
    connection,
    documents,
    readings,
)
from doubleread.store.connection import Connection
from doubleread.wording import counted
from doubleread.workflows.jobs.progress import Progress, collector_paused, silent
from doubleread.workflows.labelling import lexicons, outcome, pairs
from doubleread.workflows.labelling.candidates import Search, compare, find, search_in
from doubleread.workflows.project.layers import choose_layer

PARITIES = ("all", "odd", "even")
_LAST_NUMBER = re.compile(r"(\d)\D*$")


@dataclass(frozen=True)
class Share:
    """Which documents are meant, of those that the project's filter lets through."""

    parity: str = "all"
    fields: Mapping[str, Sequence[str]] = field(default_factory=dict)
    ids: Sequence[str] | None = None

    def __str__(self) -> str:
        parts = [f"{self.parity} numbers"] if self.parity != "all" else []
        parts += [f"{name} is {' or '.join(values)}" for name, values in self.fields.items()]
        parts += [f"{len(set(self.ids)):,} by id"] if self.ids else []
        return "; ".join(parts) or "all"


@dataclass(frozen=True)
class Assigned:
    number: int  # 0 in a dry run
    documents: int
    highlights: int
    candidates: int
    notices: list[str]

    def __str__(self) -> str:
        said = f"{counted(self.candidates, 'candidate')} in {counted(self.documents, 'document')}."
        positive = f" Snapped highlights, which start as positive: {self.highlights:,}."
        return said + positive if self.highlights else said


def assign(
    path: Path,
    coders: Sequence[str],
    concepts: Collection[str] = (),
    share: Share | None = None,
    highlights: str | None = None,
    time: bool = True,
    dry_run: bool = False,
    progress: Progress = silent,
) -> Assigned:
    """A document's concept belongs to one assignment: what another already has stays there."""
    share, names = share or Share(), [clean_name(coder) for coder in coders]
    if len(names) != 2 or not all(names) or names[0].casefold() == names[1].casefold():
        raise DoublereadError("Name two different coders, as they will give their names.")
    highlights = None if highlights is None else choose_layer(path, highlights)
    with connection.reading(path) as db:
        search, elsewhere = _plan(db, concepts, share, highlights, time)
    by_document, missed = find(path, search, progress)
    own, number = [candidate for pk in sorted(by_document) for candidate in by_document[pk]], 0
    if not dry_run:
        with connection.writing(path) as db, collector_paused():
            search.check_is(_plan(db, concepts, share, highlights, time)[0])
            pks = catalogue.concept_pks(db)
            asked = {pks[concept]: attribute for concept, attribute in search.asked.items()}
            free = ((pk, concept) for pk, here in search.scope.items() for concept in here)
            source = catalogue.layers(db)[highlights].pk if highlights else None
            number = assignments.add(db, names, asked, free, source, str(share))
            outcome.ensure_layer(db)
            candidates.add(db, number, own)
            assignments.set_basis(db, number, search.basis)
    given = [candidate for candidate in own if candidate.is_highlight]
    notices = _notices(search, highlights, given, missed, elsewhere)
    return Assigned(number, len(search.scope), len(given), len(own) - len(given), notices)


def update(
    path: Path, number: int, seen: str | None = None, progress: Progress = silent
) -> tuple[int, int]:
    """Follow the lexicons and highlights as they now are. Returns how many came, and went.

    A candidate that anybody has judged stays as it is, and no new match takes its place. `seen`
    is the assignment's `basis`, as the user saw it.
    """

    def search_now(db: Connection) -> Search:
        assignment = pairs.assignment_in(db, number)
        if seen not in (None, assignment.basis):
            raise StaleError(f"Assignment {number} has been updated in the meantime.")
        if assignment.closed:
            raise DoublereadError(
                f"A coder of assignment {number} was replaced. Update the one that continues it."
            )
        return search_in(db, assignments.scope(db, number), assignment.asked, assignment.highlights)

    with connection.reading(path) as db:
        search = search_now(db)
    by_document, _ = find(path, search, progress)
    with connection.reading(path) as db, collector_paused():
        new, gone = compare(db, number, by_document)
    changed = sorted({candidate.document for candidate in (*new, *gone)})
    with connection.writing(path) as db, collector_paused():
        search.check_is(search_now(db))
        # Once more, since the coders have gone on labelling.
        new, gone = compare(db, number, {pk: by_document[pk] for pk in changed})
        candidates.remove(db, gone)
        candidates.add(db, number, new)
        assignments.set_basis(db, number, search.basis)
    return len(new), len(gone)


def remove(path: Path, number: int) -> None:
    with connection.writing(path) as db:
        assignment = pairs.assignment_in(db, number)
        if obstacle := _why_it_stays(db, assignment):
            raise DoublereadError(obstacle)
        layers = catalogue.layers(db, judged=True)
        for name in assignment.layers:
            readings.discard(db, layers[name], readings.current(db, layers[name]))
        assignments.remove(db, number)


def can_remove(path: Path, number: int) -> bool:
    with connection.reading(path) as db:
        return not _why_it_stays(db, pairs.assignment_in(db, number))


def _why_it_stays(db: Connection, assignment: Assignment) -> str:
    number = assignment.number
    if assignment.closed or assignment.continues:
        return (
            f"Assignment {number} shares its documents with another, since a coder was "
            "replaced. It cannot be removed, but you can replace its coders."
        )
    if candidates.any_labelled(db, number):
        return f"A coder has labelled in assignment {number}, and no judgement is ever deleted."
    return ""


def _plan(
    db: Connection, concepts: Collection[str], share: Share, highlights: str | None, time: bool
) -> tuple[Search, int]:
    """What is still free, and in how many documents another assignment has some of the rest."""
    if highlights is not None and highlights == outcome.layer_name(db):
        raise DoublereadError(f"“{highlights}” is the outcome. Choose other highlights.")
    known = {concept.name: concept for concept in catalogue.concepts(db)}
    chosen = [known[lexicon.concept] for lexicon in lexicons.chosen(db, concepts)]
    # Family history is found by a rule, which needs no labels.
    chosen = [concept for concept in chosen if concepts or not _is(concept, FAMILY_HIST)] or chosen
    wanted, taken = frozenset(concept.pk for concept in chosen), assignments.scope(db)
    free = {pk: wanted - taken[pk] if pk in taken else wanted for pk in _documents(db, share)}
    left = set[int]().union(*free.values())
    if not left:
        raise DoublereadError(
            "These concepts are already assigned in all these documents. Choose others."
        )
    asked = {concept.name: _asked(concept, time) for concept in chosen if concept.pk in left}
    scope = {pk: here for pk, here in free.items() if here}
    elsewhere = sum(here != wanted for here in free.values())
    return search_in(db, scope, asked, highlights), elsewhere


def _notices(
    search: Search, layer: str | None, highlights: Sequence[Candidate], missed: int, elsewhere: int
) -> list[str]:
    notices = [f"Highlights that fit no match, and are left out: {missed:,}."] if missed else []
    if elsewhere:
        notices.append(
            f"In {counted(elsewhere, 'document')}, concepts that another assignment already "
            "has stay with it."
        )
    if layer and (unread := len(search.scope) - len(search.highlights)):
        notices.append(f"Documents that “{layer}” lacks, which get no highlight: {unread:,}.")
    given = ((search.asked[x.span.concept], dict(x.highlight or ())) for x in highlights)
    if bare := sum(bool(name) and name not in attributes for name, attributes in given):
        notices.append(f"Highlights that have no time or status, and stay without: {bare:,}.")
    return notices


def _is(concept: Concept, name: str) -> bool:
    """It has this name, or was made under it."""
    return name in (concept.name, concept.key)


def _asked(concept: Concept, time: bool) -> str:
    if _is(concept, SMOKER):
        return STATUS
    return TIME if time and not _is(concept, FAMILY_HIST) else ""


def _documents(db: Connection, share: Share) -> list[int]:
    if share.parity not in PARITIES:
        raise DoublereadError(f"There is no share “{share.parity}”. Choose: {', '.join(PARITIES)}.")
    known = changes.field_values(db) if share.fields else {}
    for name, values in share.fields.items():
        for value in set(values).difference(known.get(name, ())):
            there = f"Its values: {', '.join(sorted(known[name])[:20])}" if name in known else ""
            there = there or f"The fields: {', '.join(known) or 'none'}"
            raise DoublereadError(f"No document has “{value}” as its “{name}”. {there}.")
    listed, hidden = assignments.listed_documents(db), documents.hidden(db)
    ids = set(map(clean_name, share.ids or ()))
    for unknown in sorted(ids.difference(name for _, name, _ in listed)):
        raise DoublereadError(f"There is no document “{unknown}”. Check its id.")
    chosen_pks = [
        pk
        for place, (pk, name, fields) in enumerate(listed, 1)
        if pk not in hidden
        and share.parity in ("all", _parity(name, place))
        and (share.ids is None or name in ids)
        and all(fields.get(key) in values for key, values in share.fields.items())
    ]
    if not chosen_pks:
        raise DoublereadError("No document fits. Choose others, or check the document filter.")
    return chosen_pks


def _parity(document: str, place: int) -> str:
    """Of the last number in the id or, if it has none, of its place in the order of import."""
    digits = _LAST_NUMBER.search(document)
    return "odd" if (int(digits[1]) if digits else place) % 2 else "even"
