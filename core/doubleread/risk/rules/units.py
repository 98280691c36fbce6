"""A measurement's value in the unit of its threshold."""

from dataclasses import dataclass

from doubleread.corpus import risk_factors as c
from doubleread.corpus.model import Span
from doubleread.lexicons.matcher import numbers_in
from doubleread.risk.features import name_and_value
from doubleread.risk.text.note import Note
from doubleread.risk.text.patterns import pattern

_UNITS = {
    "mmol/mol": r"mmol ?/ ?mol",
    "mmol/L": r"mmol|mm\b(?! ?hg)",
    "g/L": r"g ?/ ?l\b",
    "mg/dL": r"mg",
    "cm": r"cm|centimet",
    "in": r"inch|\"",
    "%": r"%|percent",
}
# The unit follows the value, or the last of several: "8.1 and 9.4 mmol/L".
_AFTER = r"(?:\s*(?:-|to|and|,)\s*[\d.]+)*\s*(?:[hl] )?\(?"
_WRITTEN_AFTER = {unit: pattern(f"{_AFTER}(?:{form})") for unit, form in _UNITS.items()}
_WRITTEN_BEFORE = {unit: pattern(rf"[(\[,] ?(?:{form})") for unit, form in _UNITS.items()}
# Slope and intercept. Those for A1c are the NGSP's equation; the others come from molar masses.
_CONVERSIONS = {
    (c.A1C, "mmol/mol"): (0.09148, 2.152),
    (c.GLUCOSE, "mmol/L"): (18.016, 0),
    (c.CHOLESTEROL, "mmol/L"): (38.67, 0),
    (c.LDL, "mmol/L"): (38.67, 0),
    (c.GLUCOSE, "g/L"): (100, 0),
    (c.CHOLESTEROL, "g/L"): (100, 0),
    (c.LDL, "g/L"): (100, 0),
    (c.WAIST, "cm"): (1 / 2.54, 0),
}
# What a living patient can have, in the threshold's unit.
_POSSIBLE = {
    c.A1C: (3, 22),
    c.GLUCOSE: (15, 2700),
    c.CHOLESTEROL: (40, 2000),
    c.LDL: (8, 1200),
    c.PRESSURE: (40, 320),
    c.BMI: (10, 150),
    c.WAIST: (15, 100),
}


@dataclass(frozen=True, slots=True)
class Quantity:
    values: tuple[float, ...]
    converted_from: str = ""  # such as "7.2 mmol/L"


def quantity(note: Note, span: Span) -> Quantity | None:
    """None if there is no value, or none that a patient could have."""
    parts = name_and_value(note, span)
    if parts is None:
        return None
    name, (start, end) = parts
    numbers = numbers_in(note.lower[start:end])
    if span.concept == c.PRESSURE and len(numbers) == 2:
        # Below 30 it is the dose of a combination tablet, as in "160/25".
        return Quantity(numbers) if 50 <= numbers[0] > numbers[1] >= 30 else None
    if not numbers:
        return None
    number = numbers[0]
    units = [unit for unit, form in _WRITTEN_AFTER.items() if form.match(note.lower, end)]
    units += [u for u, form in _WRITTEN_BEFORE.items() if form.search(note.lower, name[1], start)]
    unit = units[0] if units else _implied(span.concept, number, note.lower[start:end])
    converted_from = ""
    if (span.concept, unit) in _CONVERSIONS:
        slope, intercept = _CONVERSIONS[span.concept, unit]
        converted_from = f"{number:g} {unit}" if units else f"{number:g}, read as {unit}"
        # Rounded as laboratories print them, so that 48 mmol/mol is 6.5 and 7.0 mmol/L is 126.
        number = round(number * slope + intercept, 1 if span.concept in (c.A1C, c.WAIST) else 0)
    elif unit.startswith("mmol"):
        return None
    lowest, highest = _POSSIBLE[span.concept]
    return Quantity((number,), converted_from) if lowest <= number <= highest else None


def _implied(concept: str, number: float, written: str) -> str:
    """The unit of a bare number, where the threshold's own unit would make no sense."""
    if concept == c.A1C:
        return "mmol/mol" if number >= 25 and written.isdigit() else ""
    if concept == c.WAIST:
        return "cm" if number > 65 else ""
    below = {c.GLUCOSE: 35, c.CHOLESTEROL: 20, c.LDL: 15}.get(concept, 0)
    return "mmol/L" if number < below and not written.isdigit() else ""
