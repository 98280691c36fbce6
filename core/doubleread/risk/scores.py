"""Precision, recall and F1 over notes' tags, by the rules of the i2b2 2014 task's scorer.

Each note is a set of tags, and there is no partial credit. The micro figures pool the counts of
all notes. The macro figures average over notes, not over risk factors.
"""

from collections.abc import Callable, Iterable, Mapping, Set
from dataclasses import dataclass
from statistics import fmean, pstdev

from doubleread.corpus.i2b2_tags import (
    ATTRIBUTES,
    DRUG_CLASSES,
    FAMILY_HIST,
    INDICATORS,
    MEDICATION,
    OTHER_DRUG_CLASSES,
    SMOKER,
    STATUSES,
    TIMES,
    Tag,
)
from doubleread.division import quotient
from doubleread.errors import DoublereadError

Tags = Mapping[str, Set[Tag]]  # by the note's id
ALL = "all"
# The rows of the paper's Table 6, in its order.
_DISEASES = ("DIABETES", "CAD", "HYPERLIPIDEMIA", "HYPERTENSION", "OBESE")
FACTORS = {
    **{name: INDICATORS[name] for name in (*_DISEASES, FAMILY_HIST)},
    SMOKER: STATUSES,
    MEDICATION: DRUG_CLASSES + OTHER_DRUG_CLASSES,
}


@dataclass(frozen=True)
class Counts:
    """None means undefined: the system gave no tag, or the gold standard has none."""

    tp: int = 0
    fp: int = 0
    fn: int = 0

    def __add__(self, other: "Counts") -> "Counts":
        return Counts(self.tp + other.tp, self.fp + other.fp, self.fn + other.fn)

    @property
    def precision(self) -> float | None:
        return quotient(self.tp, self.tp + self.fp)

    @property
    def recall(self) -> float | None:
        return quotient(self.tp, self.tp + self.fn)

    @property
    def f1(self) -> float | None:
        return quotient(2 * self.tp, 2 * self.tp + self.fp + self.fn)


@dataclass(frozen=True)
class Macro:
    """Means over notes. As in the task's scorer, a note's undefined figure counts as 0."""

    precision: float
    recall: float
    precision_sd: float
    recall_sd: float

    @property
    def f1(self) -> float:
        """The harmonic mean of the two means, and not the mean of the notes' F1."""
        return quotient(2 * self.precision * self.recall, self.precision + self.recall) or 0.0


@dataclass(frozen=True)
class Scores:
    notes: Mapping[str, Counts]  # those on both sides, which alone are scored
    factors: Mapping[tuple[str, str], Counts]  # by element and value; ALL is the element's total
    missing: Mapping[str, int]  # gold notes that the system lacks, with their numbers of tags
    unexpected: tuple[str, ...]  # the system's notes that the gold standard lacks

    @property
    def micro(self) -> Counts:
        return sum(self.notes.values(), Counts())

    @property
    def macro(self) -> Macro:
        precisions = [counts.precision or 0.0 for counts in self.notes.values()]
        recalls = [counts.recall or 0.0 for counts in self.notes.values()]
        return Macro(fmean(precisions), fmean(recalls), pstdev(precisions), pstdev(recalls))

    @property
    def micro_with_missing(self) -> Counts:
        """If the system is taken to have found nothing in the notes that it lacks."""
        return self.micro + Counts(fn=sum(self.missing.values()))


def score(gold: Tags, system: Tags, only: Iterable[str] = ()) -> Scores:
    """With `only`, a tag counts if its element or one of its values is among these."""
    if not gold.keys() & system.keys():
        raise DoublereadError(
            "The gold standard and the system have no note in common. "
            "Notes pair up by their names, such as 100-01.xml."
        )
    wanted = _filter(only)
    rows = ((element, value) for element, values in FACTORS.items() for value in (*values, ALL))
    notes, factors = {}, dict.fromkeys(rows, Counts())
    for name in sorted(gold.keys() & system.keys()):
        truth, predicted = set(filter(wanted, gold[name])), set(filter(wanted, system[name]))
        notes[name] = Counts(len(truth & predicted), len(predicted - truth), len(truth - predicted))
        for tag in truth | predicted:
            cells = tag in truth & predicted, tag not in truth, tag not in predicted
            outcome = Counts(*map(int, cells))
            # A combination counts for each of its classes, and once in the total.
            for value in {tag.indicator, tag.status, *tag.classes, ALL}:
                if (tag.element, value) in factors:
                    factors[tag.element, value] += outcome
    return Scores(
        notes,
        {row: counts for row, counts in factors.items() if counts != Counts()},
        {name: sum(map(wanted, gold[name])) for name in sorted(gold.keys() - system.keys())},
        tuple(sorted(system.keys() - gold.keys())),
    )


def _filter(only: Iterable[str]) -> Callable[[Tag], bool]:
    wanted = {word.lower() for word in only}
    known = [*ATTRIBUTES, *dict.fromkeys(v for values in FACTORS.values() for v in values), *TIMES]
    if unknown := sorted(wanted - {word.lower() for word in known}):
        raise DoublereadError(f"No tag has “{unknown[0]}”. Choose from: {', '.join(known)}.")
    return lambda tag: (
        not wanted
        or any(word.lower() in wanted for word in (tag.element, *tag.attributes.values()))
    )
