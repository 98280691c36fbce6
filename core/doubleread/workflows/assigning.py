"""Giving documents and concepts to a pair of coders, and putting up their candidates."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from doubleread.corpus.labelling import LABEL, STATUS, TIME, Assignment, Candidate, is_positive
from doubleread.corpus.lexicons import Lexicon
from doubleread.corpus.model import Document, Span
from doubleread.corpus.tags import FAMILY_HIST, SMOKER
from doubleread.errors import DoublereadError
from doubleread.formats.parsed import clean_name
from doubleread.lexicons.matching import Matcher
from doubleread.lexicons.snapping import is_at, snap
from doubleread.report.words import counted
from doubleread.store import (
    assignments,
    candidates,
    catalogue,
    connection,
    documents,
    lexicons,
    readings,
    upkeep,
)
from doubleread.store.connection import Connection
from doubleread.workflows import lexicon_editing, outcome, pairs
from doubleread.workflows.comparing import CHUNK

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
        return said + positive * bool(self.highlights)


def assign(
    path: Path,
    coders: Sequence[str],
    concepts: Collection[str] = (),
    share: Share | None = None,
    highlights: str | None = None,
    time: bool = True,
    dry_run: bool = False,
) -> Assigned:
    """A document's concept belongs to one assignment: what another already has stays there."""
    share, names = share or Share(), [clean_name(coder) for coder in coders]
    if len(names) != 2 or not all(names) or names[0].casefold() == names[1].casefold():
        raise DoublereadError("Name two different coders, as they will give their names.")
    highlights = None if highlights is None else lexicon_editing.ready_layer(path, highlights)
    with connection.writing(path) as db:
        if highlights is not None and highlights == outcome.layer_name(db):
            raise DoublereadError(f"“{highlights}” is the outcome. Choose other highlights.")
        known = {concept.name: concept for concept in catalogue.concepts(db)}
        chosen = [known[lexicon.concept] for lexicon in lexicon_editing.chosen(db, concepts)]
        # Family history is found by a rule, which needs no labels.
        chosen = [one for one in chosen if concepts or one.key != FAMILY_HIST] or chosen
        wanted = [(pk, concept.pk) for pk in _documents(db, share) for concept in chosen]
        taken = assignments.scope(db)
        free = [(pk, concept) for pk, concept in wanted if concept not in taken.get(pk, ())]
        if not free:
            raise DoublereadError(
                "These concepts are already assigned in all these documents. Choose others."
            )
        left = {concept for _, concept in free}
        asked = {one.pk: _asked(one.key, time) for one in chosen if one.pk in left}
        source = catalogue.layers(db)[highlights].pk if highlights else None
        number = assignments.add(db, names, asked, free, source, str(share))
        outcome.ensure_layer(db)
        *_, missed = _put_up(db, pairs.assignment_in(db, number))
        own = candidates.selected(db, number)
        asks = pairs.assignment_in(db, number).asked
        if dry_run:
            db.rollback()
    notices = [f"Highlights that fit no match, and are left out: {missed:,}."] * bool(missed)
    if elsewhere := {pk for pk, _ in set(wanted).difference(free)}:
        notices.append(
            f"In {counted(len(elsewhere), 'document')}, concepts that another assignment already "
            "has stay with it."
        )
    given = [(dict(one.highlight or ()), asks[one.span.concept]) for one in own if one.is_highlight]
    if bare := sum(bool(name) and name not in attributes for attributes, name in given):
        notices.append(f"Highlights that have no time or status, and stay without: {bare:,}.")
    return Assigned(
        0 if dry_run else number, len(dict(free)), len(given), len(own) - len(given), notices
    )


def update(path: Path, number: int) -> tuple[int, int]:
    """Follow the lexicons and highlights as they now are. Returns how many came, and went.

    A candidate that anybody has judged stays as it is, and no new match takes its place.
    """
    with connection.writing(path) as db:
        return _put_up(db, pairs.assignment_in(db, number))[:2]


def outdated(path: Path) -> list[int]:
    """The assignments whose lexicons or highlights have changed since they were put up."""
    with connection.reading(path) as db:
        return [n for n, one in assignments.every(db).items() if one.basis != _basis(db, one)]


def remove(path: Path, number: int) -> None:
    with connection.writing(path) as db:
        layers = catalogue.layers(db, judged=True)
        own = [layers[name] for name in pairs.assignment_in(db, number).layers]
        if candidates.any_labelled(db, number):
            raise DoublereadError(
                f"A coder has labelled in assignment {number}, and no judgement is ever deleted."
            )
        for layer in own:
            readings.discard(db, layer, readings.current(db, layer))
        assignments.remove(db, number)


def _asked(concept_key: str, time: bool) -> str:
    if concept_key == SMOKER:
        return STATUS
    return TIME if time and concept_key != FAMILY_HIST else ""


def _documents(db: Connection, share: Share) -> list[int]:
    if share.parity not in PARITIES:
        raise DoublereadError(f"There is no share “{share.parity}”. Choose: {', '.join(PARITIES)}.")
    known = upkeep.field_values(db) if share.fields else {}
    for name, values in share.fields.items():
        for value in set(values).difference(known.get(name, ())):
            there = f"Its values: {', '.join(sorted(known[name])[:20])}" if name in known else ""
            there = there or f"The fields: {', '.join(known) or 'none'}"
            raise DoublereadError(f"No document has “{value}” as its “{name}”. {there}.")
    listed, hidden = assignments.listed_documents(db), documents.hidden(db)
    ids = set(map(clean_name, share.ids or ()))
    for unknown in sorted(ids.difference(name for _, name, _ in listed)):
        raise DoublereadError(f"There is no document “{unknown}”. Check its id.")
    found = [
        pk
        for place, (pk, name, fields) in enumerate(listed, 1)
        if pk not in hidden
        and share.parity in ("all", _parity(name, place))
        and (share.ids is None or name in ids)
        and all(fields.get(key) in values for key, values in share.fields.items())
    ]
    if not found:
        raise DoublereadError("No document fits. Choose others, or check the document filter.")
    return found


def _parity(document: str, place: int) -> str:
    """Of the last number in the id or, if it has none, of its place in the order of import."""
    found = _LAST_NUMBER.search(document)
    return "odd" if (int(found[1]) if found else place) % 2 else "even"


def _basis(db: Connection, assignment: Assignment) -> str:
    versions, layer = lexicons.versions(db), catalogue.layers(db).get(assignment.highlights or "")
    read = layer and readings.current(db, layer).values()
    used = sorted(versions.get(concept, 0) for concept in assignment.asked)
    return repr((used, read and (len(read), max(read))))


def _put_up(db: Connection, assignment: Assignment) -> tuple[int, int, int]:
    """How many candidates came and went, and how many highlights fit none."""
    scope, names = assignments.scope(db, assignment.number), catalogue.concept_names(db)
    known: list[Lexicon] = [
        x for name, x in lexicons.current(db).items() if name in assignment.asked
    ]
    matcher, judged = Matcher(known), candidates.judged(db, assignment.number)
    layer = catalogue.layers(db).get(assignment.highlights or "")
    came = went = missed = 0
    pks = sorted(scope)
    for chunk in (pks[start : start + CHUNK] for start in range(0, len(pks), CHUNK)):
        held = readings.current_of(db, layer, chunk) if layer else {}
        read = readings.load(db, held.values())
        before = defaultdict(list)
        for one in candidates.of_documents(db, chunk):
            if one.assignment == assignment.number:
                before[one.document].append(one)
        new, gone = [], []
        for pk, stored in documents.by_pk(db, chunk).items():
            asked = {names[c]: assignment.asked[names[c]] for c in scope[pk]}
            marked = read[held[pk]].spans if pk in held else ()
            found, unfit = _candidates(pk, stored.document, matcher, asked, marked)
            fixed = [one.span for one in before[pk] if one.pk in judged]
            wanted = {one for one in found if not any(_rivals(one.span, s) for s in fixed)}
            loose = {replace(x, assignment=0, pk=0): x for x in before[pk] if x.pk not in judged}
            new += [one for one in found if one in wanted and one not in loose]
            gone += [one for bare, one in loose.items() if bare not in wanted]
            missed += unfit
        candidates.remove(db, gone)
        candidates.add(db, assignment.number, new)
        came, went = came + len(new), went + len(gone)
    assignments.set_basis(db, assignment.number, _basis(db, assignment))
    return came, went, missed


def _candidates(
    pk: int, document: Document, matcher: Matcher, asked: Mapping[str, str], marked: Iterable[Span]
) -> tuple[list[Candidate], int]:
    matches = [span for span in matcher.candidates(document.text) if span.concept in asked]
    positive = (span for span in marked if span.concept in asked and is_positive(span))
    snapped = snap(document.text, positive, matches)
    given = {span.mention: span.attributes for span in snapped.spans}
    found = []
    for span in matches:
        # What the lexicon would answer is not put in the coders' mouths.
        own = tuple(pair for pair in span.attributes if pair[0] not in (LABEL, asked[span.concept]))
        found.append(Candidate(pk, replace(span, attributes=own), given.get(span.mention)))
    return found, len(snapped.missed)


def _rivals(a: Span, b: Span) -> bool:
    return a.concept == b.concept and is_at(a, b) and is_at(b, a)
