"""What one coder should know: their habits, the rules that concern them, and the places to fix."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from doubleread.corpus.guideline import Rule
from doubleread.corpus.model import Annotation, Document
from doubleread.diagnosis.habits import Habit
from doubleread.diagnosis.scorecard import Scorecard


@dataclass(frozen=True)
class Fix:
    """A place in the coder's latest work that breaks a rule, or differs from the gold standard."""

    document: Document
    start: int
    end: int  # the same as the start, for an answer
    has: Sequence[Annotation]
    wanted: Sequence[Annotation] | None  # None where only a person can tell
    rule: Rule | None = None
    comment: str = ""  # a reviewer's


@dataclass(frozen=True)
class Feedback:
    coder: str
    card: Scorecard | None  # None if nobody else has read any of their documents
    between_equals: bool  # the card is against another coder, who may be the one in the wrong
    habits: Sequence[Habit]
    rules: Sequence[Rule]  # all that are in force
    gold: str | None
    fixes: Sequence[Fix]  # in the order of the documents, and of each text

    @property
    def layers(self) -> list[str]:
        return [self.coder, self.card.reference] if self.card else [self.coder]

    def breaking(self) -> Mapping[int, list[Fix]]:
        """By the rule's number."""
        by_rule: dict[int, list[Fix]] = {rule.number: [] for rule in self.rules}
        for fix in self.fixes:
            if fix.rule:
                by_rule[fix.rule.number].append(fix)
        return by_rule


def worklist(breaches: Sequence[Fix], differences: Iterable[Fix]) -> list[Fix]:
    """A place that breaks a rule is not listed again for differing from the gold standard."""
    broken: dict[tuple[str, frozenset[Annotation]], list[Fix]] = {}
    for fix in breaches:
        broken.setdefault((fix.document.id, frozenset(fix.has)), []).append(fix)
    further = (
        fix
        for fix in differences
        if not any(
            fix.start < other.end and other.start < fix.end
            for other in broken.get((fix.document.id, frozenset(fix.has)), ())
        )
    )
    return sorted([*breaches, *further], key=lambda fix: (fix.document.id, fix.start, fix.end))
