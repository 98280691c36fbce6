"""What the models have to say. None of it changes a span until a person has answered."""

from dataclasses import dataclass
from typing import Literal

from doubleread.corpus.model import Span

Problem = Literal["missed", "spurious", "concept", "boundary"]
# Below this κ between the taggers and the coders, the text alone does not explain the spans.
LEARNABLE = 0.4


@dataclass(frozen=True, slots=True)
class Suggestion:
    """A side of a dispute."""

    spans: tuple[Span, ...]  # one coder's version, which may be to mark nothing
    confidence: float  # that a reviewer's answer will be just these spans
    reason: str
    decisions: int  # how many, all in other documents, it was learned from


@dataclass(frozen=True, slots=True)
class Suspect:
    """A likely error."""

    span: Span  # the doubtful span or, if it was missed, the proposed one
    problem: Problem
    proposed: Span | None  # what might stand in the doubtful span's place
    score: float  # from 0 to 1
    reason: str
