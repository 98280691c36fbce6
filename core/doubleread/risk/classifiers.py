"""Linear SVMs, trained by scikit-learn and kept as plain weights."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from math import fsum

RULE = "rule="  # starts the features that hold a rule's answer
# A rule's answer counts as much as several words, so that a few examples do not unlearn it.
_RULE_SCALE = 3.0
_DIGITS = 6


@dataclass(frozen=True, slots=True)
class Linear:
    """Says yes where the margin is above 0."""

    bias: float
    weights: Mapping[str, float]

    def margin(self, features: Iterable[str]) -> float:
        # An exact sum does not depend on the order of a set.
        return self.bias + fsum(self.weights.get(feature, 0.0) for feature in features)


def fit(examples: Sequence[frozenset[str]], answers: Sequence[bool]) -> Linear:
    """LIBLINEAR's SVM with C = 1. Both answers must occur."""
    import numpy as np
    from scipy.sparse import csr_matrix
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import LinearSVC

    names = sorted(frozenset().union(*examples))
    column = {name: i for i, name in enumerate(names)}
    scale = np.array([_RULE_SCALE if name.startswith(RULE) else 1.0 for name in names])
    columns = np.array([i for row in examples for i in sorted(map(column.__getitem__, row))])
    row_starts = np.cumsum([0, *map(len, examples)])
    matrix = csr_matrix(
        (scale[columns], columns.astype(np.int32), row_starts.astype(np.int32)),
        shape=(len(examples), len(names)),
    )
    with warnings.catch_warnings():
        # Contradictory labels slow the last digits down; the weights are good long before.
        warnings.simplefilter("ignore", ConvergenceWarning)
        svm = LinearSVC(C=1.0, random_state=0, max_iter=2000).fit(matrix, np.array(answers))
    weights = np.round(svm.coef_[0] * scale, _DIGITS).tolist()
    return Linear(
        round(float(svm.intercept_[0]), _DIGITS),
        {name: weight for name, weight in zip(names, weights, strict=True) if weight},
    )
