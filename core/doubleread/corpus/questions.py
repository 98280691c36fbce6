"""What is asked of whole documents. A question's kind follows from its answers until it is set."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from doubleread.corpus.model import LABELS, Answer
from doubleread.values import replace

QuestionKind = Literal["one", "several", "ordered", "number"]
KINDS: Mapping[QuestionKind, str] = {
    "one": "one value",
    "several": "several values",
    "ordered": "an ordered value",
    "number": "a number",
}
_NUMBER = re.compile(r"[-+]?([0-9]{1,15}(\.[0-9]*)?|\.[0-9]+)")
_WHOLE = re.compile(r"[-+]?[0-9]{1,15}")
_LONGEST_SCALE = 11  # steps, as from 0 to 10
_LONGEST_ORDER = 101


@dataclass(frozen=True)
class DocumentQuestion:
    name: str
    kind: QuestionKind
    values: tuple[str, ...]  # all that were given, in their order
    most_at_once: int  # values in one reading


def as_number(value: str) -> float | None:
    return float(value) if _NUMBER.fullmatch(value) else None


def questions_in(readings: Iterable[Sequence[Answer]]) -> dict[str, DocumentQuestion]:
    """By name, given each reading's answers."""
    values: dict[str, set[str]] = defaultdict(set)
    most = Counter[str]()
    for answers in readings:
        most |= Counter(answer.question for answer in answers)
        for answer in answers:
            values[answer.question].add(answer.value)
    return {name: _guessed(name, values[name], most[name]) for name in sorted(values)}


def _guessed(name: str, given: Iterable[str], most_at_once: int) -> DocumentQuestion:
    values = sorted(given, key=lambda value: (as_number(value) or 0, value))
    kind: QuestionKind = "one"
    if name == LABELS or most_at_once > 1:
        kind = "several"
    elif None not in map(as_number, values):
        kind = "ordered" if _is_scale(values) else "number"
    return DocumentQuestion(name, kind, tuple(values), most_at_once)


def _is_scale(values: Sequence[str]) -> bool:
    """Whether they are whole numbers that rise, and lie close together."""
    if not all(map(_WHOLE.fullmatch, values)):
        return False
    steps = list(map(int, values))
    return steps == sorted(set(steps)) and steps[-1] - steps[0] < _LONGEST_SCALE


def places_of(question: DocumentQuestion) -> dict[str, float]:
    """Where each value lies, if the kind has distances. A scale keeps steps that nobody chose."""
    if question.kind == "number" or (question.kind == "ordered" and _is_scale(question.values)):
        return {value: float(value) for value in question.values}
    return {value: i for i, value in enumerate(question.values) if question.kind == "ordered"}


def as_chosen(
    question: DocumentQuestion, kind: QuestionKind, order: Sequence[str]
) -> DocumentQuestion:
    """A choice that later answers have outgrown gives way, so that none of them is dropped."""
    values = tuple(dict.fromkeys([*order, *question.values]))
    chosen = DocumentQuestion(question.name, kind, values, question.most_at_once)
    if why_not(chosen, kind):
        return question
    # A value that came later has no place in the order, unless the values order themselves.
    is_placed = len(values) == len(order) if order else not why_not(question, "number")
    return replace(chosen, kind="one") if kind == "ordered" and not is_placed else chosen


def why_not(question: DocumentQuestion, kind: QuestionKind) -> str:
    """Why the answers do not fit this kind, if they do not."""
    if kind != "several" and question.most_at_once > 1:
        return f"A coder gave {question.most_at_once} values for one document."
    if kind == "ordered" and len(question.values) > _LONGEST_ORDER:
        return f"It has {len(question.values):,} values, and an order holds {_LONGEST_ORDER}."
    words = [value for value in question.values if as_number(value) is None]
    return f"“{words[0]}” is not a number." if kind == "number" and words else ""
