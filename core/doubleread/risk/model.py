"""A trained model, and its saved form: plain JSON, which runs no code when it is loaded."""

import json
import math
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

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


@dataclass(frozen=True, slots=True)
class Model:
    """A part that is absent had too little training data, and rules stand in for it."""

    validity: Mapping[str, Linear] = field(default_factory=dict)  # by concept
    polarity: Mapping[str, Linear] = field(default_factory=dict)
    times: Mapping[str, Linear] = field(default_factory=dict)  # by time: all three, or none
    timed: tuple[str, ...] = ()  # the concepts that the time classifiers saw
    smoking: Mapping[str, Linear] = field(default_factory=dict)  # by status
    one_stage: bool = False  # validity alone accepts or rejects
    documents: int = 0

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
    data: dict[str, Any] = {"format": FORMAT, "version": VERSION, "privacy": PRIVACY}
    data |= {"documents": model.documents, "one_stage": model.one_stage, "timed": model.timed}
    for part in "validity", "polarity", "times", "smoking":
        data[part] = {
            name: {"bias": linear.bias, "weights": dict(linear.weights)}
            for name, linear in getattr(model, part).items()
        }
    return json.dumps(data, indent=1) + "\n"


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
    times, timed = _part(data, "times", TIMES), data.get("timed")
    if len(times) not in (0, len(TIMES)):
        raise ValueError("times")
    if not isinstance(timed, list) or any(c not in TIMED for c in timed) or (timed and not times):
        raise ValueError("timed")
    for key, kind in ("one_stage", bool), ("documents", int):
        if type(data.get(key)) is not kind:
            raise ValueError(key)
    return Model(
        _part(data, "validity", CLASSIFIED),
        _part(data, "polarity", CLASSIFIED),
        times,
        tuple(timed),
        _part(data, "smoking", STATUSES),
        data["one_stage"],
        data["documents"],
    )


def _part(data: dict[str, Any], key: str, names: Collection[str]) -> dict[str, Linear]:
    part = data.get(key)
    if not isinstance(part, dict):
        raise ValueError(key)
    for name, linear in part.items():
        if not (
            name in names
            and isinstance(linear, dict)
            and isinstance(linear.get("weights"), dict)
            and all(map(_is_weight, [linear.get("bias"), *linear["weights"].values()]))
        ):
            raise ValueError(f"{key}: {name[:60]}")
    return {name: Linear(linear["bias"], linear["weights"]) for name, linear in part.items()}


def _is_weight(value: object) -> bool:
    if isinstance(value, bool) or not isinstance(value, int | float):
        return False
    return abs(value) < _LARGEST and not math.isnan(value)
