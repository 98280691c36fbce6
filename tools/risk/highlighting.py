"""A note's two sets of labels: the truth, and what simulated readers in a hurry highlight.

The rates below are our own choice. What the ablation finds on these notes follows from them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable

from doubleread.corpus.i2b2_tags import (
    EVERY_MENTION,
    FAMILY_HIST,
    SMOKER,
    TIMES,
    Tag,
    labels_of,
    tags_of_span,
)
from doubleread.corpus.model import Fragment, Reading, Span, as_labels
from doubleread.values import replace
from tools.mammography.dice import Dice
from tools.risk.draft import Mention
from tools.risk.notes import Note
from tools.risk.results import GLUCOSE

# How often a risk factor that a note does state gets neither a highlight nor a tag.
OVERLOOKED = {"mention": 0.04, "MEDICATION": 0.04, "SMOKER": 0.04, "glucose": 0.7}
OVERLOOKED_OTHERWISE = 0.15
LATER_MENTIONS = 0.25  # highlighted, beside the first
MISREAD = 0.015  # negative mentions of a disease that are highlighted and tagged all the same
EXTENTS = {"exact": 5, "words before": 2, "words after": 2, "clause": 2}
_CLAUSE_END = re.compile(r"[.,:;](?=\s|$)|\n")


def truth(note: Note) -> Reading:
    """Every mention with its label, and the tags that follow from them."""
    spans = [m.meaning.span(m.fragments) for m in note.mentions if m.meaning.concept != FAMILY_HIST]
    stated = (m.meaning.span(m.fragments) for own in _stated(note).values() for m in own)
    return Reading(tuple(sorted(spans)), as_labels((*_labels(stated), EVERY_MENTION)))


def highlights(note: Note, dice: Dice) -> Reading:
    """Some evidence for most risk factors, with loose boundaries, and no negative at all."""
    chosen = []
    for (concept, _), mentions in _stated(note).items():
        if dice.chance(OVERLOOKED.get(concept.split()[-1], OVERLOOKED_OTHERWISE)):
            continue
        covered: set[str] = set()
        for mention in mentions:
            new = mention is mentions[0] or not covered.issuperset(mention.meaning.times)
            if new or dice.chance(LATER_MENTIONS):
                chosen.append(mention)
                covered.update(mention.meaning.times)
    chosen += [
        replace(mention, meaning=replace(mention.meaning, times=TIMES))
        for mention in note.mentions
        if mention.meaning.label == "negative"
        and mention.meaning.concept.endswith("mention")
        and dice.chance(MISREAD)
    ]
    spans = {
        replace(mention.meaning, label="").span([_extent(mention, note.text, dice)])
        for mention in chosen
    }
    return Reading(tuple(sorted(spans)), as_labels(_labels(spans)))


def _stated(note: Note) -> dict[tuple[str, tuple[str, ...]], list[Mention]]:
    """The mentions that make a risk factor true of the patient, by concept and drug classes."""
    stated = defaultdict(list)
    for mention in note.mentions:
        meaning = mention.meaning
        if meaning.label == "positive" and meaning.counts:
            stated[meaning.concept, meaning.classes].append(mention)
    if len(stated.get((GLUCOSE.concept, ()), ())) == 1:
        del stated[GLUCOSE.concept, ()]  # it takes two high values
    return stated


def _labels(spans: Iterable[Span]) -> tuple[str, ...]:
    tags = {tag for span in spans for tag in tags_of_span(span)}
    defaults = (Tag(SMOKER, status="unknown"), Tag(FAMILY_HIST, "not present"))
    elements = {tag.element for tag in tags}
    return labels_of([*tags, *(tag for tag in defaults if tag.element not in elements)])


def _extent(mention: Mention, text: str, dice: Dice) -> Fragment:
    start, end = mention.fragments[0][0], mention.fragments[-1][1]
    first = max((stop.end() for stop in _CLAUSE_END.finditer(text, 0, start)), default=0)
    last = stop.start() if (stop := _CLAUSE_END.search(text, end)) else len(text)
    before = [first + word.start() for word in re.finditer(r"\S+", text[first:start])] or [start]
    after = [end + word.end() for word in re.finditer(r"\S+", text[end:last])] or [end]
    extent = "clause" if mention.meaning.concept == FAMILY_HIST else dice.weighted(EXTENTS)
    return {
        "exact": (start, end),
        "words before": (before[-2:][0], end),
        "words after": (start, after[:3][-1]),
        "clause": (before[0], after[-1]),
    }[extent]
