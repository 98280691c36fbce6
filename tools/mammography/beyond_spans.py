"""What a simulated coder gives besides spans: the answer to one question, and one relation."""

from collections.abc import Sequence

from tools.mammography.coders import Mark
from tools.mammography.dice import Dice
from tools.mammography.habits import A, B
from tools.mammography.reports import Report

QUESTION, LOWEST, HIGHEST = "suspicion", 1, 5
RELATION = "prompts"
# How often each coder goes a step above the report's own category, and a step below it.
ABOVE = {A: 0.05, B: 0.3}
BELOW = {A: 0.1, B: 0.03}
UNANSWERED = 0.02
LINK_OVERLOOKED = 0.1


def suspicion(report: Report, coder: str, dice: Dice) -> int | None:
    """How suspicious of cancer the report sounds. B is the more cautious."""
    if dice.chance(UNANSWERED):
        return None
    step = dice.chance(ABOVE[coder]) - dice.chance(BELOW[coder])
    return max(LOWEST, min(HIGHEST, report.category + step))


def prompts(marks: Sequence[Mark], coder: str, dice: Dice) -> list[tuple[int, int]]:
    """From a conclusion to the advice that follows from it, as positions among the marks.

    Where several conclusions come before the advice, A takes the nearest and B the first.
    """
    links = []
    for target, advice in enumerate(marks):
        before = [i for i, mark in enumerate(marks[:target]) if mark.concept == "IES"]
        if advice.concept == "TFU" and before and not dice.chance(LINK_OVERLOOKED):
            links.append((before[-1 if coder == A else 0], target))
    return links
