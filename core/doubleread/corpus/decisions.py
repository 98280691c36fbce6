"""What reviewers leave behind. Rows are only ever appended."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from doubleread.corpus.model import Span

ADJUDICATED = "adjudicated"
CAUSES = ("slip", "unclear guideline", "ambiguous text")
Status = Literal["settled", "flagged", "clash", "undone"]


@dataclass(frozen=True, slots=True)
class Action:
    """One key press, command or bulk step. One undo takes all its decisions back."""

    reviewer: str
    kind: str  # take, neither, both, edit, add, remove, flag, skip, rule or undo; once, carried
    token: str  # given by the sender, so that a second delivery is recognised
    client: str = ""  # the browser tab
    comment: str = ""
    cause: str = ""
    rule: str = ""
    at: str = ""
    suggestion_shown: bool = False  # a model's opinion was on the reviewer's screen

    @property
    def by_person(self) -> bool:
        return not self.rule

    @property
    def person(self) -> str:
        """Kim is still Kim when she comes back as kim."""
        return self.reviewer.casefold()


@dataclass(frozen=True, slots=True)
class Decision:
    """An answer at one place: a dispute, an agreed span, or a span that no coder marked."""

    document: int
    place: str
    options: Mapping[str, tuple[Span, ...]]  # each coder's spans there, as they were shown
    spans: tuple[Span, ...]  # the result, never "took A": it stands whatever becomes of A's file
    status: Status
    action: Action
    supersedes: int | None = None
    pk: int = 0
    proposed: tuple[Span, ...] = ()  # what a model asked about, where no coder had a span
    joins: tuple[int, ...] = ()  # other decisions that share its place since that was redrawn

    @property
    def extent(self) -> tuple[int, int]:
        marked = (span for option in self.options.values() for span in option)
        spans = [*self.spans, *marked] or self.proposed
        return min((s.start for s in spans), default=0), max((s.end for s in spans), default=0)


def pks_of(standing: Iterable[Decision]) -> set[int]:
    return {pk for decision in standing for pk in (decision.pk, *decision.joins)}
