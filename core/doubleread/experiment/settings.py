"""Everything that decides a run's result. The number of workers is not among it."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from doubleread.errors import DoublereadError
from doubleread.taggers.engines import EngineName, Learner
from doubleread.taggers.features import LANGUAGES, FeatureSet
from doubleread.taggers.parts_of_speech import AUTOMATIC

Design = Literal["holdout", "cv"]
REFITS = 99
MOST_REPEATS = 1000
MOST_REFITS = 9999


@dataclass(frozen=True)
class Settings:
    learners: tuple[str, ...] = ("crf",)
    engine: str = "fast"
    design: str | None = None  # None: holdout if both coders have enough documents of their own
    features: FeatureSet = "paper"
    l2: float | Literal["auto"] | None = None  # None: the learner's default
    language: str = "english"
    part_of_speech: str = AUTOMATIC
    lambdas: tuple[int, ...] = tuple(range(0, 101, 10))
    repeats: int = 10
    refits: int = REFITS
    seed: int = 0
    combinations: bool = False  # the union, the intersection and both copies of the two layers
    other_layers: tuple[str, ...] = ()
    learning_curve: bool = False
    self_consistency: bool = False
    after_correction: bool = False  # else the readings from before the review

    def __post_init__(self) -> None:
        for learner in self.learners or [""]:
            _one_of("learner", learner, get_args(Learner))
        _one_of("engine", self.engine, get_args(EngineName))
        _one_of("design", self.design or "cv", get_args(Design))
        _one_of("feature set", self.features, get_args(FeatureSet))
        _one_of("language", self.language, LANGUAGES)
        if self.l2 not in (None, "auto") and not (
            isinstance(self.l2, int | float) and math.isfinite(self.l2) and self.l2 > 0
        ):
            raise DoublereadError(f"l2 is “{self.l2}”. Give a number above 0, or “auto”.")
        for share in self.lambdas or [""]:
            _within("λ", share, 0, 100)
        _within("The number of repeats", self.repeats, 1, MOST_REPEATS)
        _within("The number of refits", self.refits, 0, MOST_REFITS)
        _within("The seed", self.seed, 0, 2**32 - 1)


def make_settings(**given: Any) -> Settings:
    """Settings from values as people and JSON give them: lists, single names, NumPy's integers."""
    given = {name: _plain(value) for name, value in given.items() if value is not None}
    for name in given.keys() & {"learners", "other_layers", "lambdas"}:
        values = given[name]
        single = isinstance(values, str) or not isinstance(values, Iterable)
        given[name] = tuple(dict.fromkeys(map(_plain, [values] if single else values)))
    # With CRFsuite the coder test would take several times as long as the curves.
    given.setdefault("refits", 0 if given.get("engine") == "crfsuite" else REFITS)
    return Settings(**given)


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else value


def _one_of(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise DoublereadError(f"There is no {name} “{value}”. Choose from: {', '.join(choices)}.")


def _within(name: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, int) or not low <= value <= high:
        raise DoublereadError(f"{name} is “{value}”. Give a whole number from {low} to {high}.")


QUICK = Settings(repeats=3, refits=0)
FULL = Settings(
    learners=("crf", "hmsvm"), combinations=True, learning_curve=True, self_consistency=True
)
