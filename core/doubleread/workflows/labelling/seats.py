"""Renaming and replacing the coder of an assignment. Each label stays with whoever gave it."""

from pathlib import Path

from doubleread.corpus.labelling import Assignment
from doubleread.errors import DoublereadError
from doubleread.formats.parsed import clean_name
from doubleread.store import assignments, candidates, connection
from doubleread.workflows.labelling import pairs
from doubleread.workflows.labelling.outcome import reviewed_among


def rename(path: Path, number: int, old: str, new: str) -> None:
    """The same person goes on under another name, which their labels take too."""
    new = clean_name(new)
    with connection.writing(path) as db:
        assignment = pairs.assignment_in(db, number)
        seat = _seat(assignment, old, new)
        assignments.rename_judgements(db, assignment, seat, new)
        assignments.set_coder(db, assignment, seat, new)


def replace(path: Path, number: int, old: str, new: str) -> int:
    """Another person labels what is left. Returns the number of the assignment that has it.

    Agreement is of a pair. So if the old coder has labelled anything, that stays in this
    assignment, and the rest goes to a new one, with the partner's answers to it.
    """
    new = clean_name(new)
    with connection.writing(path) as db:
        assignment = pairs.assignment_in(db, number)
        seat = _seat(assignment, old, new)
        if assignment.seat_of(new) == seat:
            raise DoublereadError(f"“{new}” is that coder. Name the person who takes over.")
        own = candidates.of_documents(db, assignments.scope(db, number), number)
        staying = assignments.answered(db, number, seat) | reviewed_among(db, own)
        if not staying:
            assignments.set_coder(db, assignment, seat, new)
            return number
        if all(candidate.pk in staying or candidate.is_highlight for candidate in own):
            raise DoublereadError(
                f"Assignment {number} has nothing left that “{old}” has not labelled."
            )
        coders = [new if i == seat else name for i, name in enumerate(assignment.coders)]
        return assignments.hand_over(db, assignment, coders, staying)


def _seat(assignment: Assignment, old: str, new: str) -> int:
    """The old name is what the user saw, so a repeated change finds no such coder."""
    seat = assignment.seat_of(clean_name(old))
    if seat is None:
        raise DoublereadError(
            f"“{old}” is not a coder of assignment {assignment.number}. "
            f"Its coders are {' and '.join(assignment.coders)}."
        )
    if not new:
        raise DoublereadError("The new name is empty. Give one.")
    if assignment.seat_of(new) == 1 - seat:
        raise DoublereadError(f"“{new}” is the other coder. A pair needs two different people.")
    return seat
