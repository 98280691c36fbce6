"""Candidates, whom they are assigned to, and what is said about them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass

from doubleread.corpus.model import Attributes, Span
from doubleread.values import replace

LABEL = "label"
POSITIVE, NEGATIVE, INVALID = LABELS = ("positive", "negative", "invalid")
TIME, STATUS = "time", "status"
ONLY_POSITIVES = "Negative and invalid candidates count as unmarked text."


@dataclass(frozen=True)
class Assignment:
    """Some documents and concepts, given to two coders."""

    number: int
    coders: tuple[str, str]  # by seat
    layers: tuple[str, str]  # each holds the candidates that both have labelled
    asked: Mapping[str, str]  # for each concept, the attribute that a positive is given, if any
    highlights: str | None  # the layer whose spans start as positive
    documents: str  # how they were chosen, in words
    basis: str
    closed: bool = False  # a coder was replaced, so it gets no new candidates
    continues: int | None = None  # the assignment whose unlabelled candidates it took over

    @property
    def pair(self) -> frozenset[str]:
        """Equal for the assignments of the same two people."""
        return frozenset(map(str.casefold, self.coders))

    def seat_of(self, coder: str) -> int | None:
        names = [name.casefold() for name in self.coders]
        return names.index(coder.casefold()) if coder.casefold() in names else None


@dataclass(frozen=True, slots=True)
class Candidate:
    """A lexicon's match. Each answer is a label, with the time or status of a positive."""

    document: int
    span: Span
    highlight: Attributes | None = None  # those of the highlight that was snapped to it
    dropped: bool = False  # the highlight is wrong, so the coders are asked after all
    answers: tuple[Attributes | None, Attributes | None] = (None, None)
    assignment: int = 0
    pk: int = 0

    @property
    def is_highlight(self) -> bool:
        return self.highlight is not None and not self.dropped

    @property
    def compared(self) -> tuple[Attributes, Attributes] | None:
        """The two answers, once there are two."""
        first, second = self.answers
        return None if self.is_highlight or first is None or second is None else (first, second)

    @property
    def differs(self) -> bool:
        return len(set(self.compared or ())) > 1

    @property
    def versions(self) -> tuple[Span, Span] | None:
        """The span as each coder has it. None until both have it."""
        if self.is_highlight:
            given = (pair for pair in self.highlight or () if pair[0] != LABEL)
            return (self.answered([*given, (LABEL, POSITIVE)]),) * 2
        both = self.compared
        return None if both is None else (self.answered(both[0]), self.answered(both[1]))

    def answered(self, answer: Iterable[tuple[str, str]]) -> Span:
        return replace(self.span, attributes=tuple(sorted({*self.span.attributes, *answer})))


@dataclass(frozen=True, slots=True)
class Judgement:
    """One key press or call. Rows are only ever appended."""

    candidate: int | None
    seat: int | None
    coder: str
    kind: str  # label, skip, undo, drop, restore or refused
    answer: Attributes
    token: str  # given by the sender, so that a second delivery is recognised
    outcome: str = ""
    undoes: int | None = None
    at: str = ""
    pk: int = 0
    undone: bool = False


def values_of(attributes: Attributes, name: str) -> tuple[str, ...]:
    return tuple(value for given, value in attributes if given == name)


def with_values(span: Span, name: str, values: Iterable[str]) -> Span:
    """They take the place of any that the span has for this attribute."""
    kept = [pair for pair in span.attributes if pair[0] != name]
    return replace(span, attributes=tuple(sorted([*kept, *((name, value) for value in values)])))


def is_positive(span: Span) -> bool:
    """A span without a label is a plain annotation, which says that its concept is there."""
    return {NEGATIVE, INVALID}.isdisjoint(values_of(span.attributes, LABEL))
