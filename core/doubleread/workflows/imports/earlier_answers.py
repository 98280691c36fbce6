"""A coder's spans and answers may come from different files, and neither replaces the other."""

from doubleread.corpus.model import LABELS, Answer, Reading
from doubleread.store import annotations
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.imports.draft import Findings, Work
from doubleread.workflows.imports.stored import Stored


def with_what_stays(
    name: str, work: Work, stored: Stored, adding: bool | None, findings: Findings
) -> dict[str, Reading]:
    """The readings that keep stored spans or answers, of which the files say nothing."""
    marked = {copy.document.id for copy in work.copies if copy.reading and not copy.questions}
    only_rows = {copy.document.id for copy in work.copies if copy.questions} - marked
    answered = {a.question for reading in work.readings.values() for a in reading.answers}
    asked = answered | {question for copy in work.copies for question in copy.questions}
    # A tool's choices were once read as labels, which its answers now replace.
    replaces_labels = any(c.reading and c.reading.answers and not c.questions for c in work.copies)
    split_at = annotations.separator(stored.db)

    def stays(answer: Answer) -> bool:
        if answer.question in asked or (answer.question == LABELS and replaces_labels):
            return False
        (split,) = annotations.decode_answers(annotations.encode_answers([answer]), split_at)
        return split.question not in asked

    readings, staying = {}, 0
    for document, old in stored.readings(name).items():
        now = work.readings.get(document)
        if now is None or (document not in only_rows and (adding is False or not old.answers)):
            continue
        answers = list(filter(stays, old.answers))
        staying += 0 if document in only_rows else len(answers)
        spans_from = old if document in only_rows else now
        readings[document] = replace(spans_from, answers=tuple(sorted([*now.answers, *answers])))
    if staying:
        findings.remarks.append(
            f"“{name}” keeps {counted(staying, 'answer')} to questions that the files do not "
            "have (--last-answer removes them)."
        )
    return readings
