"""A rough forecast of a run's duration. Once it runs, its own pace takes over."""

from doubleread.experiment.settings import Settings
from doubleread.experiment.study import FOLDS
from doubleread.experiment.trials import LEARNING_REPEATS, SELF_FOLDS
from doubleread.experiment.tuning import INNER_FOLDS
from doubleread.taggers.engines import L2_CHOICES, uses_crfsuite

START_SECONDS = 2.0
# Seconds of one core for one fit on a million training tokens, of the order measured on
# corpora with short and with long spans.
_PACE = {"crfsuite": 60.0, "crf": 0.8, "hmsvm": 3.5}
_CONTEXT = 1.6


def expected_seconds(
    settings: Settings, design: str, tokens: int, concepts: int, cores: int
) -> float:
    """`tokens` are those of the doubly coded documents."""
    passes = FOLDS - 1 if design == "cv" else 1
    between = len(set(settings.lambdas) - {0, 100})
    sets = 2 + between * settings.repeats + 2 * settings.refits + len(settings.other_layers)
    sets += 4 * settings.combinations + 10 * LEARNING_REPEATS * settings.learning_curve
    whole = sets * passes + 2 * (SELF_FOLDS - 1) * settings.self_consistency
    seconds = 0.0
    for learner in settings.learners:
        tuned = (passes + (SELF_FOLDS - 1) * settings.self_consistency) * (settings.l2 == "auto")
        fits = whole + tuned * 2 * (INNER_FOLDS - 1) * len(L2_CHOICES[learner])
        seconds += fits * _PACE["crfsuite" if uses_crfsuite(learner, settings.engine) else learner]
    seconds *= concepts * tokens / 1e6 * (_CONTEXT if settings.features == "context" else 1)
    return START_SECONDS + seconds / cores
