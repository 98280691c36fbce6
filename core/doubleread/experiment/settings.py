"""Everything that decides a run's result. The number of workers is not among it."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from doubleread.errors import DoublereadError
from doubleread.taggers.features import LANGUAGES, FeatureSet
from doubleread.taggers.learners import LEARNERS, EngineName, is_installed
from doubleread.taggers.parts_of_speech import AUTOMATIC
from doubleread.taggers.pretrained import DEFAULT_ENCODER, full_name
from doubleread.wording import listing

Design = Literal["holdout", "cv", "all"]
REFITS = 99
MOST_REPEATS = 1000
MOST_REFITS = 9999
MOST_CONCEPTS = 300  # each is a model of its own, which is trained many times
MOST_L2 = 1_000_000  # far below where the kernels' float32 overflows
_SEVERAL = ("learners", "lambdas", "other_layers")


@dataclass(frozen=True)
class Settings:
    """Projects store these by name. `stored_settings` fills in what earlier runs lack."""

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
    exact_refits: bool = False  # else the fast engine fits the CRF's refits roughly
    encoder: str = DEFAULT_ENCODER  # its name on the hub, or its folder

    @property
    def needs_vectors(self) -> bool:
        return any(LEARNERS[learner].needs_vectors for learner in self.learners)

    @property
    def has_both_ends(self) -> bool:
        return {0, 100} <= set(self.lambdas)

    def refits_roughly(self, learner: str) -> bool:
        return (learner, self.engine) == ("crf", "fast") and not self.exact_refits


QUICK = Settings(repeats=3, refits=0)
FULL = Settings(
    learners=("crf", "hmsvm"), combinations=True, learning_curve=True, self_consistency=True
)


def make_settings(**given: Any) -> Settings:
    """Checked settings, from values as people give them: lists, single names, NumPy's integers."""
    given = {name: _plain(value) for name, value in given.items() if value is not None}
    for name in given.keys() & _SEVERAL:
        values = given[name]
        single = isinstance(values, str) or not isinstance(values, Iterable)
        given[name] = tuple(dict.fromkeys(map(_plain, [values] if single else values)))
    if "language" in given:
        given["language"] = str(given["language"]).lower()
    if "encoder" in given:
        given["encoder"] = full_name(given["encoder"])
    # With CRFsuite the coder test would take several times as long as the curves.
    given.setdefault("refits", 0 if given.get("engine") == "crfsuite" else REFITS)
    settings = Settings(**given)
    _check(settings)
    return settings


def stored_settings(record: Mapping[str, Any]) -> Settings:
    """Unchecked, so that a run stays readable where its language, say, is no longer offered."""
    return Settings(
        **{"exact_refits": True, **record, **{name: tuple(record[name]) for name in _SEVERAL}}
    )


def check_concepts(count: int, layers: Sequence[str]) -> None:
    """For a run and for a single tagger alike, before anything is trained."""
    if count > MOST_CONCEPTS:
        whose = listing([f"“{name}”" for name in layers])
        raise DoublereadError(
            f"The spans of {whose} have {count:,} concepts, and a tagger learns at most "
            f"{MOST_CONCEPTS}. Merge the rare ones or leave them out, on the Project page or with "
            "“doubleread rename”. Or export the spans, and train in another tool."
        )


def _check(settings: Settings) -> None:
    if not settings.learners or not settings.lambdas:
        raise DoublereadError("A run needs at least one learner and one λ.")
    for learner in settings.learners:
        _one_of("learner", learner, tuple(LEARNERS))
    _one_of("engine", settings.engine, get_args(EngineName))
    if not is_installed(settings.engine):
        raise DoublereadError(
            "The engine “crfsuite” needs the package python-crfsuite, which has to be compiled "
            "for this system. Install it with pip, or use “fast”, which trains the same CRF."
        )
    if settings.needs_vectors and settings.engine != "fast":
        raise DoublereadError("The learner “encoder” needs the engine “fast”. Run it apart.")
    if settings.encoder != DEFAULT_ENCODER and not settings.needs_vectors:
        raise DoublereadError("Only the learner “encoder” uses an encoder. Choose that learner.")
    if settings.design is not None:
        _one_of("design", settings.design, get_args(Design))
    _one_of("feature set", settings.features, get_args(FeatureSet))
    _one_of("language", settings.language, LANGUAGES)
    l2 = settings.l2
    if l2 not in (None, "auto") and not (isinstance(l2, int | float) and 0 < l2 <= MOST_L2):
        raise DoublereadError(f"l2 is “{l2}”. Give a number above 0, up to {MOST_L2:,}, or “auto”.")
    for share in settings.lambdas:
        _within("λ", share, 0, 100)
    _within("The number of repeats", settings.repeats, 1, MOST_REPEATS)
    _within("The number of refits", settings.refits, 0, MOST_REFITS)
    _within("The seed", settings.seed, 0, 2**32 - 1)


def _plain(value: object) -> object:
    return value.item() if isinstance(value, np.generic) else value


def _one_of(name: str, value: str, choices: tuple[str, ...]) -> None:
    if value not in choices:
        raise DoublereadError(f"There is no {name} “{value}”. Choose from: {', '.join(choices)}.")


def _within(name: str, value: object, low: int, high: int) -> None:
    if not isinstance(value, int) or not low <= value <= high:
        raise DoublereadError(f"{name} is “{value}”. Give a whole number from {low} to {high}.")
