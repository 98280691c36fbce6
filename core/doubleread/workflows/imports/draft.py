"""An import while it is being planned: each layer's work, and what the user must be told."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from doubleread.corpus.model import LayerKind, Reading
from doubleread.errors import Problem
from doubleread.formats.copies import Copy
from doubleread.formats.losses import Loss, Reason
from doubleread.formats.parsed import Notice
from doubleread.formats.questions import Interview
from doubleread.values import replace


@dataclass
class Findings:
    notices: list[Notice]
    interview: Interview
    problems: list[Problem] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)  # notices that have no one place
    warnings: list[str] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)  # those that the import changes


@dataclass
class Work:
    """All that the import holds for one layer. A step that drops any of it adds a loss."""

    kind: LayerKind
    copies: list[Copy] = field(default_factory=list)
    found: int = 0
    losses: list[Loss] = field(default_factory=list)
    only_spans: bool = False
    readings: dict[str, Reading] = field(default_factory=dict)  # by document, from the copies

    def lose(self, reason: Reason, copies: Iterable[Copy]) -> None:
        self.losses += [Loss(reason, c.place, c.annotations) for c in copies if c.annotations]


def chosen(reason: Reason) -> Reason:
    """The user has seen this loss and accepted it."""
    return replace(reason, doubtful=False)
