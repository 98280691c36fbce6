"""The questions that a project's readings answer, and what the manager says about them."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from doubleread.corpus.questions import (
    KINDS,
    DocumentQuestion,
    QuestionKind,
    as_chosen,
    questions_in,
    why_not,
)
from doubleread.errors import DoublereadError, StaleError
from doubleread.store import annotations, catalogue, connection, readings, revisions
from doubleread.store.connection import Connection
from doubleread.wording import listing
from doubleread.workflows.cache import figures

_CHOSEN = "questions"


def questions(path: Path) -> dict[str, DocumentQuestion]:
    with connection.reading(path) as db:
        return questions_of(db)


def questions_of(db: Connection) -> dict[str, DocumentQuestion]:
    """By name, as the coders and references answer them."""

    def gathered() -> dict[str, DocumentQuestion]:
        guessed, chosen = questions_in(readings.every_answer(db)), _chosen(db)
        return {
            name: as_chosen(question, *chosen[name]) if name in chosen else question
            for name, question in guessed.items()
        }

    return figures.noted(db, "questions", [question_input], gathered)


def question_input(db: Connection) -> object:
    """For a figure that depends on the questions' kinds, values or order."""
    answering = [x for x in catalogue.layers(db).values() if x.kind in ("coder", "reference")]
    return answering, catalogue.setting(db, _CHOSEN)


def set_question(
    path: Path,
    name: str,
    kind: QuestionKind,
    order: Sequence[str] = (),
    seen: DocumentQuestion | None = None,
) -> None:
    """`order` lists the values from the lowest to the highest, with any that nobody has given."""
    with connection.writing(path) as db:
        known = questions_of(db)
        if name not in known:
            remedy = f"Choose from: {', '.join(known)}." if known else "Import some answers first."
            raise DoublereadError(f"There is no question “{name}”. {remedy}")
        if seen not in (None, known[name]):
            raise StaleError(f"The question “{name}” has been changed meanwhile.")
        if kind not in KINDS:
            raise DoublereadError(f"There is no kind “{kind}”. Choose: {', '.join(KINDS)}.")
        given = questions_in(readings.every_answer(db))[name]
        if reason := why_not(given, kind):
            raise DoublereadError(f"“{name}” cannot take {KINDS[kind]}. {reason}")
        lacking = [f"“{value}”" for value in given.values if value not in order]
        if lacking and (order or (kind == "ordered" and why_not(given, "number"))):
            raise DoublereadError(
                f"Give every value's place in the order, also {listing(lacking)}."
            )
        chosen = _chosen(db) | {name: [kind, list(dict.fromkeys(order))]}
        catalogue.set_setting(db, _CHOSEN, json.dumps(chosen))


def label_separator(path: Path) -> str:
    with connection.reading(path) as db:
        return annotations.separator(db)


def split_labels(path: Path, separator: str) -> None:
    """Read a label such as “Study type: cohort” as a question and a value. Empty undoes that."""
    with connection.writing(path) as db:
        if separator != annotations.separator(db):
            catalogue.set_setting(db, annotations.SPLIT, separator or None)
            revisions.revise_answers(db)


def _chosen(db: Connection) -> dict[str, Any]:
    return dict(json.loads(catalogue.setting(db, _CHOSEN) or "{}"))
