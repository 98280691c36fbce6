"""What may be said about a candidate, and how far a pair has come."""

from collections.abc import Iterable
from dataclasses import dataclass

from doubleread.corpus.i2b2_tags import AFTER, BEFORE, DURING, STATUSES, TIMES
from doubleread.corpus.labelling import (
    LABEL,
    LABELS,
    POSITIVE,
    STATUS,
    TIME,
    Assignment,
    Candidate,
    values_of,
)
from doubleread.corpus.model import Attributes, Document
from doubleread.errors import DoublereadError

# For each attribute that can be asked, what a positive can have, in the order of the keys.
CHOICES: dict[str, tuple[tuple[str, ...], ...]] = {
    TIME: ((BEFORE,), (DURING,), (AFTER,), TIMES, TIMES[:2], TIMES[1:], (BEFORE, AFTER)),
    STATUS: tuple((status,) for status in STATUSES if status != "unknown"),
}


@dataclass(frozen=True)
class LabelProgress:
    assignment: Assignment
    documents: int
    highlights: int
    candidates: int  # the others, which the coders are asked about
    labelled: tuple[int, int]  # by seat
    compared: int
    unsettled: int


@dataclass(frozen=True)
class Listed:
    candidate: Candidate
    document: Document
    coders: tuple[str, str]
    dispute: str = ""
    dispute_status: str = ""

    @property
    def status(self) -> str:
        if self.candidate.is_highlight:
            return "highlight"
        if self.candidate.compared is None:
            return "waiting"
        return (self.dispute_status or "open") if self.candidate.differs else "agreed"


def answer(label: str, attribute: str = "", values: Iterable[str] = ()) -> Attributes:
    return tuple(sorted({(LABEL, label), *((attribute, value) for value in values)}))


def check_answer(attributes: Attributes, asked: str) -> None:
    """One label. If it is positive, the attribute that was `asked` for, and otherwise not."""
    labels, values = values_of(attributes, LABEL), values_of(attributes, asked)
    if len(labels) != 1 or labels[0] not in LABELS:
        raise DoublereadError(f"A candidate has exactly one “{LABEL}”: {', '.join(LABELS)}.")
    if labels[0] != POSITIVE and values:
        raise DoublereadError(f"Only a positive candidate has a “{asked}”. Leave it out.")
    if labels[0] == POSITIVE and asked and set(values) not in map(set, CHOICES[asked]):
        single = [choice[0] for choice in CHOICES[asked] if len(choice) == 1]
        many = "one or more" if len(single) < len(CHOICES[asked]) else "one"
        raise DoublereadError(
            f"A positive candidate needs its “{asked}”: {many} of {', '.join(single)}."
        )
