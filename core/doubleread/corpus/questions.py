"""What is asked of whole documents. A question's kind follows from its answers until it is set."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from doubleread.corpus.model import LABELS, Answer

QuestionKind = Literal["one", "several", "ordered", "number"]
KINDS: Mapping[QuestionKind, str] = {
    "one": "one value",
    "several": "several values",
    "ordered": "an ordered value",
    "number": "a number",
}
_NUMBER = re.compile(r"[-+]?([0-9]{1,15}(\.[0-9]*)?|\.[0-9]+)")
_LONGEST_SCALE = 11  # steps, as from 0 to 10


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
    numbers = [number for value in values if (number := as_number(value)) is not None]
    kind: QuestionKind = "one"
    if name == LABELS or most_at_once > 1:
        kind = "several"
    elif len(numbers) == len(values):
        is_scale = all(map(float.is_integer, numbers)) and numbers[-1] - numbers[0] < _LONGEST_SCALE
        kind = "ordered" if is_scale else "number"
    return DocumentQuestion(name, kind, tuple(values), most_at_once)


def as_chosen(
    question: DocumentQuestion, kind: QuestionKind, order: Sequence[str]
) -> DocumentQuestion:
    """A choice that later answers have outgrown gives way, so that none of them is dropped."""
    values = tuple(dict.fromkeys([*order, *question.values]))
    fits = not why_not(question, kind) and (kind != "ordered" or not order or values == (*order,))
    fallback = "one" if kind == "ordered" and question.most_at_once == 1 else question.kind
    return DocumentQuestion(
        question.name, kind if fits else fallback, values, question.most_at_once
    )


def why_not(question: DocumentQuestion, kind: QuestionKind) -> str:
    """Why the answers do not fit this kind, if they do not."""
    if kind != "several" and question.most_at_once > 1:
        return f"A coder gave {question.most_at_once} values for one document."
    words = [value for value in question.values if as_number(value) is None]
    return f"“{words[0]}” is not a number." if kind == "number" and words else ""
