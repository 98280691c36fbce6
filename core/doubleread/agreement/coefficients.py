"""Coefficients of count arrays. NaN stands for undefined, and only inside computations."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Values = NDArray[np.float64]


def ratio(numerator: ArrayLike, denominator: ArrayLike) -> Values:
    above, below = np.broadcast_arrays(np.asarray(numerator, float), np.asarray(denominator, float))
    quotients = np.full(above.shape, np.nan)
    np.divide(above, below, out=quotients, where=below != 0)
    return quotients


def kappa(both: ArrayLike, only_a: ArrayLike, only_b: ArrayLike, neither: ArrayLike) -> Values:
    """Cohen's κ of a 2×2 table, (observed − chance) / (1 − chance), multiplied out.

    Undefined when chance agreement is 1: both marked nothing, or both marked everything.
    """
    yes, a, b, no = (np.asarray(cell, float) for cell in (both, only_a, only_b, neither))
    return ratio(2 * (yes * no - a * b), (yes + a) * (a + no) + (yes + b) * (b + no))


def f1(matches: Values, size_a: Values, size_b: Values) -> Values:
    return ratio(2 * matches, size_a + size_b)


def defined(value: float) -> float | None:
    return None if np.isnan(value) else float(value)


def cohen_kappa(agreeing: Values, totals_a: Values, totals_b: Values) -> Values:
    """For any number of categories, from each coder's totals as [category, ...]."""
    items = totals_a.sum(axis=0)
    by_chance = (totals_a * totals_b).sum(axis=0)
    return ratio(agreeing * items - by_chance, items**2 - by_chance)


def beyond_chance(observed: ArrayLike, expected: ArrayLike) -> Values:
    """From observed and expected disagreement: the form of Fleiss' κ and of every α."""
    return 1 - ratio(observed, expected)
