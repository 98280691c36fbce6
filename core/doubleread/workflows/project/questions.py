"""The questions that a project's readings answer, and what the manager says about them."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from doubleread.corpus.model import LABELS, Answer
from doubleread.corpus.questions import (
    KINDS,
    DocumentQuestion,
    as_chosen,
    questions_in,
    why_not,
)
from doubleread.errors import DoublereadError, StaleError
from doubleread.store import annotations, catalogue, connection, readings, revisions
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.wording import listing
from doubleread.workflows.cache import figures

_CHOSEN = "questions"


def questions(path: Path) -> dict[str, DocumentQuestion]:
    with connection.reading(path) as db:
        return questions_of(db)


def questions_of(db: Connection) -> dict[str, DocumentQuestion]:
    """By name, as the coders and references answer them."""
    return figures.noted(db, "questions", [question_input], lambda: questions_with(db, ()))


def whole_labels(db: Connection) -> dict[Answer, Answer]:
    """For each answer that comes of splitting a label, that label."""
    return figures.noted(db, "whole labels", [question_input], lambda: readings.whole_labels(db))


def taking_several(db: Connection) -> list[str]:
    return [question.name for question in questions_of(db).values() if question.kind == "several"]


def questions_with(
    db: Connection, more: Iterable[tuple[Answer, ...]]
) -> dict[str, DocumentQuestion]:
    """So that they also fit other readings: a reviewer's, or those from before a correction."""
    guessed, chosen = questions_in({*readings.every_answer(db), *more}), _chosen(db)
    return {
        name: as_chosen(question, *chosen[name]) if name in chosen else question
        for name, question in guessed.items()
    }


def question_input(db: Connection) -> object:
    """For a figure that depends on the questions' kinds, values or order."""
    answering = [x for x in catalogue.layers(db).values() if x.kind in ("coder", "reference")]
    return answering, catalogue.setting(db, _CHOSEN)


def set_question(
    path: Path,
    name: str,
    wanted: str,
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
        if (kind := next((known for known in KINDS if known == wanted), None)) is None:
            raise DoublereadError(f"There is no kind “{wanted}”. Choose: {', '.join(KINDS)}.")
        if order and kind != "ordered":
            raise DoublereadError(f"Only an ordered value has an order, and not {KINDS[kind]}.")
        if twice := [value for value, count in Counter(order).items() if count > 1]:
            raise DoublereadError(f"“{twice[0]}” stands twice in the order. Give each value once.")
        given = questions_in(readings.every_answer(db))[name]
        widened = replace(given, values=tuple(dict.fromkeys([*order, *given.values])))
        if reason := why_not(widened, kind):
            raise DoublereadError(f"“{name}” cannot take {KINDS[kind]}. {reason}")
        lacking = [f"“{value}”" for value in given.values if value not in order]
        if lacking and (order or (kind == "ordered" and why_not(given, "number"))):
            raise DoublereadError(
                f"Give every value's place in the order, also {listing(lacking[:10])}."
            )
        chosen = _chosen(db) | {name: [kind, list(order)]}
        catalogue.set_setting(db, _CHOSEN, json.dumps(chosen))


def label_separator(path: Path) -> str:
    with connection.reading(path) as db:
        return annotations.separator(db)


def split_labels(path: Path, separator: str, seen: str | None = None) -> str:
    """Read a label such as “Study type: cohort” as a question and a value. Empty undoes that."""
    with connection.writing(path) as db:
        before = annotations.separator(db)
        if seen not in (None, before):
            raise StaleError("The labels have been split or joined meanwhile.")
        if separator == before:
            return separator
        whole = questions_in(readings.every_answer(db, split_at=""))
        if separator:
            _check_split(whole, separator)
        catalogue.set_setting(db, annotations.SPLIT, separator or None)
        revisions.revise_answers(db)
    return separator


def _check_split(whole: Mapping[str, DocumentQuestion], separator: str) -> None:
    labels = whole[LABELS].values if LABELS in whole else ()
    made = {answer.question for answer in annotations.decode_answers(labels, separator)} - {LABELS}
    if not made:
        raise DoublereadError(
            f"No label has “{separator}” between a question and a value. Give what parts the two, "
            "such as the colon of “Study type: cohort”."
        )
    if taken := sorted(made & whole.keys()):
        raise DoublereadError(
            f"There is already a question “{taken[0]}”, with which the labels would be mixed up. "
            "Rename it in the files, and import them again."
        )


def _chosen(db: Connection) -> dict[str, Any]:
    return dict(json.loads(catalogue.setting(db, _CHOSEN) or "{}"))
