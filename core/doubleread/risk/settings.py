"""What can be changed at prediction, without labelling or training again."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from doubleread.errors import DoublereadError
from doubleread.values import replace

OPERATORS = {">": "over", ">=": "at least"}
# Each threshold's name, what it is called in a sentence, and its unit.
MEASURES = {
    "a1c": ("A1c", "%"),
    "glucose": ("glucose", "mg/dL"),
    "cholesterol": ("total cholesterol", "mg/dL"),
    "ldl": ("LDL", "mg/dL"),
    "systolic": ("systolic pressure", "mmHg"),
    "diastolic": ("diastolic pressure", "mmHg"),
    "bmi": ("BMI", "kg/m²"),
    "waist-men": ("a man's waist", "in"),
    "waist-women": ("a woman's waist", "in"),
}


@dataclass(frozen=True, slots=True)
class Threshold:
    operator: Literal[">", ">="]
    value: float

    def __post_init__(self) -> None:
        if self.operator not in OPERATORS or not 0 <= self.value < math.inf:
            raise DoublereadError("A threshold is > or >=, and a number from 0 up.")

    def passed_by(self, value: float) -> bool:
        return value > self.value if self.operator == ">" else value >= self.value

    def __str__(self) -> str:
        return f"{OPERATORS[self.operator]} {self.value:g}"


def _paper_thresholds() -> dict[str, Threshold]:
    values = (6.5, 126, 240, 100, 140, 90, 30, 40, 35)
    return {name: Threshold(">", value) for name, value in zip(MEASURES, values, strict=True)}


@dataclass(frozen=True, slots=True)
class Settings:
    glucose: bool = True
    low_precision: bool = True  # whether to match the terms that the lexicons flag as such
    waist: bool = False  # in the task, but not in the paper's system
    thresholds: Mapping[str, Threshold] = field(default_factory=_paper_thresholds, hash=False)

    def with_thresholds(self, *changes: str) -> "Settings":
        """Each change is written like "a1c>=6.5". One for a waist turns that rule on."""
        changed = dict(map(_parsed, changes))
        waist = self.waist or any(name.startswith("waist") for name in changed)
        return replace(self, waist=waist, thresholds={**self.thresholds, **changed})


def _parsed(change: str) -> tuple[str, Threshold]:
    written = change.lower().replace("≥", ">=")
    match = re.fullmatch(r"\s*([\w-]+)\s*(>=?)\s*(\d+(?:\.\d+|,\d\d?)?)\s*", written)
    if not match:
        raise DoublereadError(f"“{change}” is not a threshold. Write it like a1c>=6.5 or ldl>130.")
    name = match[1].replace("_", "-")
    if name not in MEASURES:
        raise DoublereadError(f"There is no threshold “{name}”. Use {', '.join(MEASURES)}.")
    return name, Threshold(">" if match[2] == ">" else ">=", float(match[3].replace(",", ".")))


RUN_1 = Settings()
RUN_2 = Settings(glucose=False, low_precision=False)
PRESETS = {"run1": RUN_1, "run2": RUN_2}
