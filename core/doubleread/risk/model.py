"""A trained model, and its saved form: plain JSON, which runs no code when it is loaded."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from typing import Any

import msgspec

from doubleread.corpus.i2b2_tags import MEDICATION, SMOKER, STATUSES, TIMES
from doubleread.corpus.risk_factors import DISEASES, ONE_TIME, TIMED
from doubleread.errors import DoublereadError
from doubleread.risk.classifiers import Linear

FORMAT = "doubleread risk model"
# Projects hold models, so later releases must go on reading this version and its features.
VERSION = 1
PRIVACY = "This model holds words and numbers from the training notes. Guard it as you do them."
CLASSIFIED = (*DISEASES, *ONE_TIME, MEDICATION, SMOKER)
_LARGEST = 1e6
# For each part of a model, what its classifiers may be called.
_NAMES = {"validity": CLASSIFIED, "polarity": CLASSIFIED, "times": TIMES, "smoking": STATUSES}


@dataclass(frozen=True, slots=True)
class Model:
    """A part that is absent had too little training data, and rules stand in for it."""

    documents: int = 0
    one_stage: bool = False  # validity alone accepts or rejects
    timed: tuple[str, ...] = ()  # the concepts that the time classifiers saw
    validity: Mapping[str, Linear] = field(default_factory=dict)  # by concept
    polarity: Mapping[str, Linear] = field(default_factory=dict)
    times: Mapping[str, Linear] = field(default_factory=dict)  # by time: all three, or none
    smoking: Mapping[str, Linear] = field(default_factory=dict)  # by status

    def on_rules(self) -> list[str]:
        """Every part that rules decide."""
        parts = [f"validity of {c}" for c in CLASSIFIED if c not in self.validity]
        parts += [
            f"polarity of {c}"
            for c in CLASSIFIED
            if c not in (*self.polarity, SMOKER) and not (self.one_stage and c in self.validity)
        ]
        parts += [f"time of {c}" for c in TIMED if c not in self.timed]
        return parts if self.smoking else [*parts, "smoking status"]


def model_to_json(model: Model) -> str:
    about = {"format": FORMAT, "version": VERSION, "privacy": PRIVACY}
    return json.dumps(about | msgspec.to_builtins(model), indent=1) + "\n"


def model_from_json(content: str | bytes, file: str = "The file") -> Model:
    again = "Choose a file that training wrote, or train again."
    try:
        data = json.loads(content.removeprefix("\ufeff") if isinstance(content, str) else content)
    except (ValueError, RecursionError):
        data = None
    if not isinstance(data, dict) or data.get("format") != FORMAT:
        raise DoublereadError(f"{file} is not a risk-factor model, or is cut short. {again}")
    if data.get("version") != VERSION:
        raise DoublereadError(f"{file} is from a newer version of Doubleread. Upgrade to use it.")
    try:
        return _checked(data)
    except ValueError as error:
        raise DoublereadError(f"{file} is a damaged model: “{error}” is wrong. {again}") from None


def _checked(data: dict[str, Any]) -> Model:
    """Raises a ValueError that holds the key at fault."""
    parts = {}
    for part in fields(Model):
        try:
            parts[part.name] = msgspec.convert(data.get(part.name), part.type)
        except msgspec.ValidationError:
            raise ValueError(part.name) from None
    for key, names in _NAMES.items():
        for name, linear in parts[key].items():
            # Written so that NaN fails too.
            usable = all(abs(x) < _LARGEST for x in (linear.bias, *linear.weights.values()))
            if name not in names or not usable:
                raise ValueError(f"{key}: {name[:60]}")
    model = Model(**parts)
    if len(model.times) not in (0, len(TIMES)):
        raise ValueError("times")
    if not set(model.timed) <= set(TIMED if model.times else ()):
        raise ValueError("timed")
    return model
