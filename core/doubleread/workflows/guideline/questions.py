"""Guideline questions as a command or a program names them, and their answers."""

from collections.abc import Sequence
from pathlib import Path

from doubleread.corpus.guideline import ANSWERS, Matter
from doubleread.diagnosis.pair import Diagnosis
from doubleread.diagnosis.questions import Question
from doubleread.errors import DoublereadError
from doubleread.report.diagnosis.questions import answer_names, question_id
from doubleread.values import replace
from doubleread.workflows import diagnosis
from doubleread.workflows.cache.figures import cached
from doubleread.workflows.jobs.progress import Progress, silent
from doubleread.workflows.project.layers import choose_pair


def diagnosed(
    path: Path, coders: Sequence[str] | None, latest: bool, progress: Progress = silent
) -> Diagnosis:
    """Kept in the project, since a question is first listed, then previewed and then answered."""
    return cached(path, diagnosis.diagnosis, choose_pair(path, coders), latest, progress=progress)


def question_named(asked: Diagnosis, name: str) -> Question | None:
    return next((question for question in asked.questions if question_id(question) == name), None)


def answered(
    asked: Diagnosis,
    name: str,
    answer: str | None,
    words: Sequence[str] = (),
    concepts: Sequence[str] = (),
) -> tuple[Matter, bool | None]:
    """`words` and `concepts` take the place of the question's own."""
    if (question := question_named(asked, name)) is None:
        raise DoublereadError(
            f"There is no question {name} between {' and '.join(asked.coders)}. An import may have "
            "changed it. List the questions again, for the same coders."
        )
    matter = question.matter
    matter = replace(
        matter,
        wordings=tuple(words or matter.wordings),
        concepts=tuple(concepts or matter.concepts),
    )
    if answer is None:
        return matter, None
    named = dict(zip(answer_names(matter), (True, False), strict=True))
    known = {word: yes for yes, word in ANSWERS.items()} | named
    if answer not in known:
        raise DoublereadError(f"“{answer}” does not answer it. Say “{'” or “'.join(named)}”.")
    return matter, known[answer]
