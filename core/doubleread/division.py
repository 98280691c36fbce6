"""The one way in which a figure is divided: by zero it is undefined, and never 0.

Undefined is NaN inside computations on arrays, and None everywhere else. Only the experiment's
accuracy and the i2b2 scorer's macro figures follow their papers' conventions instead.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> NDArray[np.float64]:
    below = np.where(denominator, denominator, np.nan)
    quotients: NDArray[np.float64] = np.divide(numerator, below)
    return quotients


def quotient(numerator: float, denominator: float) -> float | None:
    """Of single numbers."""
    return numerator / denominator if denominator else None


def defined(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
