"""What a derived thing can depend on, and the stamp that is made of it.

An input is quick to read, and differs whenever the part of the project that it stands for does.
"""

import hashlib
from collections.abc import Callable, Iterable

from doubleread.store import assignments, catalogue, documents, revisions
from doubleread.store import batches as stored_batches
from doubleread.store import decisions as stored_decisions
from doubleread.store import guideline as stored_guideline
from doubleread.store import lexicons as stored_lexicons
from doubleread.store.connection import Connection
from doubleread.workflows.review import coders as reviewed

# Raise this when tokens, counts, disputes or the decisions in force come out differently.
RULES = 3
Input = Callable[[Connection], object]


def stamp(db: Connection, inputs: Iterable[Input]) -> str:
    described = repr([RULES, *(read(db) for read in inputs)])
    return hashlib.sha256(described.encode()).hexdigest()


def layers(names: Iterable[str]) -> Input:
    """Their readings as they count: filtered, and with concepts renamed, merged or left out."""

    def read(db: Connection) -> object:
        known = catalogue.layers(db, judged=True)
        return [(known[name].pk, known[name].revision) for name in names if name in known]

    return read


def every_layer(db: Connection) -> object:
    return catalogue.layers(db)


def coders(db: Connection) -> object:
    return [layer for layer in catalogue.layers(db).values() if layer.kind == "coder"]


def review(db: Connection) -> object:
    """All that decisions are read against. They may name a coder who is left out."""
    pks = catalogue.layer_pks(db)
    chosen = sorted(pks[name] for name in reviewed.under_review(db))
    kinds_of_question = revisions.of_layers(db, "reference"), catalogue.setting(db, "questions")
    return (
        revisions.of_layers(db, "coder"),
        revisions.of_layers(db, "model"),
        chosen,
        catalogue.concept_changes(db),
        kinds_of_question,
    )


def decisions(db: Connection) -> object:
    return stored_decisions.last_decision(db)


def guideline(db: Connection) -> object:
    """Its texts, rules and exceptions, with the names of the concepts."""
    return stored_guideline.revision(db), catalogue.concept_names(db)


def concepts(db: Connection) -> object:
    """Their names, and which are in use, since tables list those that a pair never used too."""
    in_use = [concept.pk for concept in catalogue.concepts(db) if concept.in_use]
    return catalogue.concept_names(db), in_use, sorted(revisions.only_derived(db))


def fields(db: Connection) -> object:
    """Only an import changes them. Those of a new document count through its layers."""
    return documents.last_import_of_fields(db)


def every_document(db: Connection) -> object:
    return [imported.undone for imported in catalogue.imports(db)], sorted(documents.hidden(db))


def batches(db: Connection) -> object:
    return stored_batches.revision(db)


def lexicons(db: Connection) -> object:
    return stored_lexicons.versions(db)


def labelling(db: Connection) -> object:
    """The assignments, with their candidates and judgements."""
    return assignments.every(db), revisions.total(db, "candidates")


def judged_layers(db: Connection) -> object:
    return revisions.of_layers(db, "judged"), list(assignments.every(db))
