"""What reviewers leave behind. Rows are only ever appended."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, Literal, Self

from msgspec import Struct

from doubleread.corpus.model import A, Span, extent_of
from doubleread.values import replace

ADJUDICATED = "adjudicated"
CAUSES = ("slip", "unclear guideline", "ambiguous text")
Status = Literal["settled", "flagged", "clash", "undone"]


class Action(Struct, frozen=True):
    """One key press, command or bulk step. One undo takes all its decisions back."""

    reviewer: str
    # Take, neither, both, edit, add, remove, flag, skip, rule, guideline or undo; once, carried.
    kind: str
    token: str  # given by the sender, so that a second delivery is recognised
    client: str = ""  # the browser tab
    comment: str = ""
    cause: str = ""
    rule: str = ""  # the merge rule, or the guideline's rule, that decided
    at: str = ""
    suggestion_shown: bool = False  # a model's opinion was on the reviewer's screen
    names_shown: bool | None = None  # the coders'; unknown without a screen, and in format 1

    @property
    def by_person(self) -> bool:
        return not self.rule

    @property
    def person(self) -> str:
        """Kim is still Kim when she comes back as kim."""
        return self.reviewer.casefold()


class Decision(Struct, Generic[A], frozen=True):
    """A reviewer's choice at one place: a dispute, what was agreed, or what no coder marked."""

    document: int
    place: str
    options: Mapping[str, tuple[A, ...]]  # each coder's annotations there, as they were shown
    result: tuple[A, ...]  # never "took A": it stands whatever becomes of A's file
    status: Status
    action: Action
    supersedes: int | None = None
    pk: int = 0
    proposed: tuple[Span, ...] = ()  # what a model asked about, where no coder had a span
    joins: tuple[int, ...] = ()  # other decisions that share its place since that was redrawn

    @property
    def judged(self) -> set[A]:
        return {annotation for option in self.options.values() for annotation in option}

    @property
    def annotations(self) -> set[A]:
        return self.judged.union(self.result)

    @property
    def extent(self) -> tuple[int, int]:
        return extent_of(self.annotations or self.proposed)

    def following(self, change: Callable[[tuple[A, ...]], tuple[A, ...]]) -> Self:
        """With the same change to each coder's annotations and to the result."""
        options = {coder: change(own) for coder, own in self.options.items()}
        return replace(self, options=options, result=change(self.result))


def pks_of(standing: Iterable[Decision[Any]]) -> set[int]:
    return {pk for decision in standing for pk in (decision.pk, *decision.joins)}


def joined(decisions: Iterable[Decision[A]]) -> Decision[A]:
    """Several at one place, in the name of the latest unless another is flagged or in a clash."""
    distinct = {decision.pk: decision for decision in decisions}.values()
    *others, last = sorted(distinct, key=lambda made: (made.status != "settled", made.pk))
    return replace(last, joins=tuple(other.pk for other in others))
