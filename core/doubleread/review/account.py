"""How a review was done: who settled how many disputes, by what means, and with what result."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from doubleread.corpus.decisions import Action, Decision, pks_of
from doubleread.review.choices import as_result
from doubleread.review.document import ReviewedDocument
from doubleread.review.places import is_own_place
from doubleread.review.progress import Outside

_Past = Mapping[int, Decision[Any]]  # a document's decisions that were not undone, by pk


class Means(StrEnum):
    SINGLY = "singly"  # on the Review page
    GROUP = "group"  # there, with one answer for several like disputes
    SCRIPT = "script"  # by the command or the library, where no screen is known
    GUIDELINE = "guideline"
    MERGE = "merge"


@dataclass(frozen=True)
class Settled:
    """One dispute, by the decision that stands there."""

    action: Action
    means: Means
    upheld: tuple[str, ...]  # the coders whose version the result is
    contested: bool  # it was flagged, or in a clash, before
    people: int  # how many have answered it


@dataclass(frozen=True)
class Amendment:
    """A change to what all coders agreed on, or to what none of them marked."""

    action: Action
    kind: str  # added, changed or removed
    read_once: bool  # in a document that has no disputes, because one coder alone read it


@dataclass(frozen=True)
class Account:
    coders: Sequence[str]
    documents: int  # that two or more of them read
    settled_documents: int
    open: int
    tie_break: int
    settled: Sequence[Settled] = ()
    amendments: Sequence[Amendment] = ()
    lapsed: int = 0  # decisions on disputes that are no longer there
    corrected: bool = False  # the coders have changed readings since
    outside: Outside = field(default_factory=Outside)
    # The coders whom merge rules preferred: by the name in the rule, that of today.
    preferred: Mapping[str, str] = field(default_factory=dict)

    @property
    def disputes(self) -> int:
        return self.open + self.tie_break + len(self.settled)

    def by(self, *means: Means) -> list[Settled]:
        return [dispute for dispute in self.settled if dispute.means in means]


def settled_in(view: ReviewedDocument, past: _Past, groups: Collection[str]) -> Iterator[Settled]:
    """`groups` are the tokens of the answers that were given for several places at once."""
    for place, dispute in view.asked.items():
        if view.status(place) != "settled":
            continue
        standing = view.in_force[place]
        steps, result = _steps(standing, past), as_result(standing.result)
        action = steps[0].action
        yield Settled(
            action,
            _means(action, groups),
            tuple(coder for coder, own in dispute.options.items() if as_result(own) == result),
            contested=any(step.status != "settled" for step in steps),
            people=len({step.action.person for step in steps if step.action.by_person}),
        )


def amendments_in(view: ReviewedDocument) -> dict[int, Amendment]:
    """By their decisions' pks. To confirm what stood, or to turn down a hint, amends nothing."""
    agreed, made = {**view.agreed_places, **view.beyond.agreed}, {}
    for place, decision in view.in_force.items():
        before, after = as_result(agreed.get(place, ())), as_result(decision.result)
        if place not in view.asked and decision.status == "settled" and before != after:
            kind = "changed" if before and after else "added" if after else "removed"
            made[decision.pk] = Amendment(decision.action, kind, len(view.readings) < 2)
    return made


def lapsed_in(view: ReviewedDocument, past: _Past) -> int:
    """The last words on disputes that an import, or a change of coders or concepts, has removed."""
    counted = pks_of(made for place, made in view.in_force.items() if place in view.asked)
    counted |= {*amendments_in(view), *(made.supersedes or 0 for made in past.values())}
    return sum(
        made.status == "settled" and not is_own_place(made.place) and pk not in counted
        for pk, made in past.items()
    )


def reviewers_of(actions: Iterable[Action]) -> dict[str, int]:
    """How many are each person's, the busiest first. A name is spelled as it mostly was."""
    spellings: dict[str, Counter[str]] = defaultdict(Counter)
    for action in actions:
        spellings[action.person][action.reviewer] += 1
    shares = {own.most_common(1)[0][0]: own.total() for own in spellings.values()}
    return dict(sorted(shares.items(), key=lambda share: (-share[1], share[0])))


def _steps(standing: Decision[Any], past: _Past) -> list[Decision[Any]]:
    """It, and each one that it followed. Format 1 also made copies, which nobody decided."""
    steps = [past[standing.pk]]
    while (earlier := steps[-1].supersedes) is not None and earlier in past:
        steps.append(past[earlier])
    return [step for step in steps if step.action.kind != "carried"] or steps


def _means(action: Action, groups: Collection[str]) -> Means:
    if not action.by_person:
        return Means.MERGE if action.kind == "rule" else Means.GUIDELINE
    if not action.client:
        return Means.SCRIPT
    return Means.GROUP if action.token in groups else Means.SINGLY
