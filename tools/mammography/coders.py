"""A simulated coder reads a report: first by habit, then with random slips."""

import re
from dataclasses import dataclass

from doubleread.values import replace
from tools.mammography.cases import OPPOSITE
from tools.mammography.dice import Dice
from tools.mammography.habits import CUTS_OUT, SIDED, SPLITS_BY_SENTENCE, marking
from tools.mammography.reports import Placed, Report

# The share of spans that each slip affects, the same for both coders.
OVERLOOKED = 0.095
CUT_SHORT = 0.07
WIDENED = 0.07
MISLABELLED = 0.006
SIDE_FORGOTTEN = 0.05
SIDE_SWAPPED = 0.03
NOTED = 0.015

CONFUSED_WITH = {"DEE": "PAE", "PAE": "DEE", "IES": "TFU", "TFU": "IES", "ECH": "DEP"}
NOTES = {
    "BIR": "Should the wording after the number be included?",
    "ITE": "Not sure how much of the protocol we are meant to take.",
    "IES": "Partly repeats the findings above.",
    "TFU": "Is this firm enough to count as a recommendation?",
    "DEE": "Hard to separate from PAE here.",
    "PAE": "Could also be DEE; check the guideline.",
    "ECH": "Does this count as an outcome of surgery?",
    "DEP": "Raise implant wording at the next meeting.",
    "LLO": "Marked, although the guideline gives no example like this.",
}
# Where a coder who stops early would stop: before a comma or a linking word.
_PAUSE = re.compile(r"[,;] | (?:and|with|in|on|for|after|before) ")


@dataclass(frozen=True)
class Mark:
    start: int
    end: int
    concept: str
    place: Placed  # the last sentence that it reaches
    side: str | None = None
    note: str = ""
    gaps: tuple[tuple[int, int], ...] = ()

    @property
    def fragments(self) -> list[tuple[int, int]]:
        edges = [self.start, *(edge for gap in self.gaps for edge in gap), self.end]
        return list(zip(edges[::2], edges[1::2], strict=True))


def read(report: Report, coder: str, dice: Dice) -> list[Mark]:
    intended = _joined(_by_habit(report, coder), report.text, coder)
    marks = [_slipped(mark, report.text, dice) for mark in intended if not dice.chance(OVERLOOKED)]
    marks = [_annotated(_with_gaps(mark, report, coder), dice) for mark in _outermost(marks)]
    return sorted(marks, key=lambda mark: (mark.start, mark.end, mark.concept))


def _by_habit(report: Report, coder: str) -> list[Mark]:
    rules = marking(coder)
    return [
        Mark(
            place.start + phrase.start,
            place.start + phrase.end,
            rule.concept,
            place,
            place.sentence.side,
        )
        for place in report.sentences
        for phrase in place.sentence.phrases
        if (rule := rules.get(phrase.topic)) and phrase.doubt < rule.share
    ]


def _joined(marks: list[Mark], text: str, coder: str) -> list[Mark]:
    """Neighbouring phrases of one concept become one span, if only punctuation parts them."""
    joined: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.concept, mark.start)):
        if joined and _continues(joined[-1], mark, text, coder):
            joined[-1] = replace(mark, start=joined[-1].start, side=joined[-1].side or mark.side)
        else:
            joined.append(mark)
    return joined


def _continues(first: Mark, second: Mark, text: str, coder: str) -> bool:
    if first.concept != second.concept or text[first.end : second.start].strip(" ,;."):
        return False
    if first.concept in SPLITS_BY_SENTENCE[coder]:
        return first.place is second.place
    return first.place.paragraph == second.place.paragraph


def _slipped(mark: Mark, text: str, dice: Dice) -> Mark:
    if dice.chance(CUT_SHORT):
        pauses = [pause.start() for pause in _PAUSE.finditer(text, mark.start + 20, mark.end)]
        return replace(mark, end=dice.pick(pauses)) if pauses else mark
    if dice.chance(WIDENED):
        full_stop = mark.place.start + len(mark.place.sentence.text) - 1
        return replace(mark, start=min(mark.start, mark.place.start), end=full_stop)
    if dice.chance(MISLABELLED):
        return replace(mark, concept=CONFUSED_WITH.get(mark.concept, mark.concept))
    return mark


def _outermost(marks: list[Mark]) -> list[Mark]:
    """Without the spans that a slip has made overlap an earlier one of the same concept."""
    kept: list[Mark] = []
    for mark in sorted(marks, key=lambda mark: (mark.concept, mark.start, -mark.end)):
        if not kept or kept[-1].concept != mark.concept or kept[-1].end <= mark.start:
            kept.append(mark)
    return kept


def _with_gaps(mark: Mark, report: Report, coder: str) -> Mark:
    # A gap takes the spaces on both sides with it, so that no fragment ends in one.
    asides = [
        (place.start + phrase.start - 1, place.start + phrase.end + 1)
        for place in report.sentences
        for phrase in place.sentence.phrases
        if phrase.topic in CUTS_OUT[coder]
    ]
    gaps = tuple((start, end) for start, end in asides if mark.start < start and end < mark.end)
    return replace(mark, gaps=gaps)


def _annotated(mark: Mark, dice: Dice) -> Mark:
    side = mark.side if mark.concept in SIDED else None
    if side and dice.chance(SIDE_FORGOTTEN):
        side = None
    elif side and dice.chance(SIDE_SWAPPED):
        side = OPPOSITE[side]
    return replace(mark, side=side, note=NOTES[mark.concept] if dice.chance(NOTED) else "")
