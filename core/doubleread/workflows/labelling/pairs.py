"""How a pair's differences over candidates become ordinary disputes.

Each coder of an assignment has a layer of the kind “judged”, which no list of layers shows. The
two hold the same spans, those that both have labelled, so they can differ only in attributes.
Comparing them is a review of its own, beside that of the project's coders and of other pairs.
"""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from doubleread.corpus.decisions import Decision
from doubleread.corpus.labelling import Assignment
from doubleread.corpus.model import Mention, Reading, Span
from doubleread.errors import DoublereadError
from doubleread.review.candidates import check_answer
from doubleread.store import (
    assignments,
    candidates,
    catalogue,
    connection,
    decisions,
    lexicons,
    readings,
    revisions,
)
from doubleread.store.connection import Connection
from doubleread.store.decisions import Done
from doubleread.workflows.cache import inputs, stored

# In one document: by assignment, the two coders' versions of each candidate.
_Labelled = dict[int, dict[Mention, tuple[Span, Span]]]


def assignments_of(path: Path) -> dict[int, Assignment]:
    with connection.reading(path) as db:
        return assignments.every(db)


def assignment_in(db: Connection, number: int) -> Assignment:
    known = assignments.every(db)
    if number not in known:
        remedy = f"Choose from: {', '.join(map(str, known))}." if known else "Make one first."
        raise DoublereadError(f"There is no assignment {number}. {remedy}")
    return known[number]


def assignment_of(db: Connection, layers: Iterable[str]) -> Assignment | None:
    """None for layers that belong to no pair."""
    names, assigned = set(layers), assignments.every(db).values()
    return next((assignment for assignment in assigned if names & {*assignment.layers}), None)


def own_decisions(
    db: Connection, layers: Iterable[str], made: Iterable[Decision]
) -> list[Decision]:
    """Those that were made in the review of these layers."""
    judged = catalogue.judged_layers(db)
    own = judged.intersection(layers)
    return [decision for decision in made if judged.intersection(decision.options) == own]


def own_action(db: Connection, layers: Iterable[str], action: Done | None) -> Done | None:
    """The action, unless it belongs to another review."""
    if action is None or not catalogue.judged_layers(db):
        return action
    return action if own_decisions(db, layers, decisions.of_action(db, action.pk)) else None


def check_labels(db: Connection, layers: Iterable[str], made: Iterable[Decision]) -> None:
    """A reviewer settles a pair's difference with an answer that either coder could have given."""
    if assignment := assignment_of(db, layers):
        for span in (span for decision in made for span in decision.result):
            if span.concept not in assignment.asked:
                raise DoublereadError(
                    f"“{span.concept}” is not in this assignment. Choose from: "
                    f"{', '.join(assignment.asked)}."
                )
            check_answer(span.attributes, assignment.asked[span.concept])


def basis_of(db: Connection, concepts: Iterable[str], highlights: str | None) -> str:
    """Changes when these concepts' lexicons do, or the highlights."""
    versions, layer = lexicons.versions(db), catalogue.layers(db).get(highlights or "")
    read = layer and readings.current(db, layer).values()
    used = sorted(versions.get(concept, 0) for concept in concepts)
    return repr((used, read and (len(read), max(read))))


def outdated(path: Path) -> list[int]:
    """The assignments whose lexicons or highlights have changed since they were put up."""
    with connection.reading(path) as db:
        return [
            number
            for number, assignment in assignments.every(db).items()
            if not assignment.closed
            and assignment.basis != basis_of(db, assignment.asked, assignment.highlights)
        ]


def layers_of(path: Path, number: int) -> tuple[str, str]:
    """The assignment's two layers, brought up to date."""
    with connection.reading(path) as db:
        assignment = assignment_in(db, number)
    stored.refresh(path, JUDGED)
    return assignment.layers


def _stamps(db: Connection, among: Sequence[int] | None) -> dict[int, str]:
    return {pk: str(count) for pk, count in revisions.of_documents(db, "candidates", among).items()}


def _labelled_by_both(db: Connection, documents: Sequence[int]) -> dict[int, _Labelled]:
    labelled: dict[int, _Labelled] = {}
    for candidate in candidates.of_documents(db, documents):
        if versions := candidate.versions:
            # Merging two concepts can leave two candidates at one place. The older one counts.
            here = labelled.setdefault(candidate.document, {}).setdefault(candidate.assignment, {})
            here.setdefault(candidate.span.mention, versions)
    return labelled


def _save(
    db: Connection, _: int, documents: Sequence[int], labelled: Mapping[int, _Labelled]
) -> None:
    layers = catalogue.layers(db, judged=True)
    for number, assignment in assignments.every(db).items():
        for seat, name in enumerate(assignment.layers):
            # A reading stays when its last span goes, since a reviewer may be looking at it.
            wanted = dict.fromkeys(readings.current_of(db, layers[name], documents), Reading())
            for document, by_assignment in labelled.items():
                if here := by_assignment.get(number):
                    wanted[document] = Reading(tuple(sorted(two[seat] for two in here.values())))
            readings.rewrite(db, layers[name], documents, wanted)


JUDGED = stored.Cache("judged", [inputs.labelling], _stamps, _labelled_by_both, _save)
