"""Is a real value high enough? This is decided at prediction, with or without a model."""

import re
from dataclasses import dataclass

from doubleread.corpus import risk_factors as c
from doubleread.corpus.model import Span
from doubleread.risk.rules.units import quantity
from doubleread.risk.settings import MEASURES, Settings
from doubleread.risk.text.note import Note
from doubleread.risk.text.patterns import pattern

_THRESHOLDS = {
    c.A1C: ("a1c",),
    c.GLUCOSE: ("glucose",),
    c.CHOLESTEROL: ("cholesterol",),
    c.LDL: ("ldl",),
    c.PRESSURE: ("systolic", "diastolic"),
    c.BMI: ("bmi",),
}
_MORE_THAN = pattern(r"(?:>|\b(?:over|above|(?:greater|higher|more) than)) ?$")
_MAN = ("he", "his", "him", "man", "male", "gentleman", "mr")
_WOMAN = ("she", "her", "woman", "female", "lady", "mrs", "ms")


@dataclass(frozen=True, slots=True)
class Compared:
    passes: bool
    words: str
    values: tuple[float, ...] = ()


def compared(note: Note, span: Span, settings: Settings) -> Compared:
    measured = quantity(note, span)
    if measured is None:
        return Compared(False, "The number is not a possible value of this measurement.")
    names = _THRESHOLDS.get(span.concept) or (_waist(note, settings),)
    before = note.lower[span.start : span.fragments[-1][0]]
    if len(measured.values) < len(names):  # half of a blood pressure
        names = ("diastolic",) if re.search("dbp|diastolic", before) else ("systolic",)
    at_least = len(names) == 1 and bool(_MORE_THAN.search(before))
    passed, failed = [], []
    for name, value in zip(names, measured.values, strict=True):
        threshold = settings.thresholds[name]
        called, unit = MEASURES[name]
        amount = f"{value:g}{'' if unit == '%' else ' '}{unit}"
        if at_least:
            amount = f"more than {amount}"
        if measured.converted_from:
            amount += f" (from {measured.converted_from})"
        if threshold.passed_by(value) or (at_least and value == threshold.value):
            passed.append(f"{called} of {amount} is {threshold}")
        else:
            failed.append(f"{called} of {amount} is not {threshold}")
    words = ", and ".join(passed or failed)
    return Compared(bool(passed), f"{words[0].upper()}{words[1:]}.", measured.values)


def _waist(note: Note, settings: Settings) -> str:
    """The patient's sex is that of most of the note's words; if unknown, the higher bar holds."""
    men, women = (sum(note.counts[word] for word in words) for words in (_MAN, _WOMAN))
    if men == women:
        return max("waist-men", "waist-women", key=lambda name: settings.thresholds[name].value)
    return "waist-men" if men > women else "waist-women"
