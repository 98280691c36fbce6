"""Coefficients of count arrays. NaN stands for undefined."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from doubleread.division import ratio

Values = NDArray[np.float64]


def kappa(both: ArrayLike, only_a: ArrayLike, only_b: ArrayLike, neither: ArrayLike) -> Values:
    """Cohen's κ of a 2×2 table, (observed − chance) / (1 − chance), multiplied out.

    Undefined when chance agreement is 1: both marked nothing, or both marked everything.
    """
    yes, a, b, no = (np.asarray(cell, float) for cell in (both, only_a, only_b, neither))
    return ratio(2 * (yes * no - a * b), (yes + a) * (a + no) + (yes + b) * (b + no))


def f1(matches: Values, size_a: Values, size_b: Values) -> Values:
    return ratio(2 * matches, size_a + size_b)


def cohen_kappa(agreeing: ArrayLike, items: ArrayLike, products: ArrayLike) -> Values:
    """For any number of categories, given the sum of the products of the coders' totals in each."""
    count = np.asarray(items, float)
    return ratio(count * agreeing - products, count**2 - products)


def beyond_chance(observed: ArrayLike, expected: ArrayLike) -> Values:
    """From observed and expected disagreement: the form of Fleiss' κ and of every α."""
    return 1 - ratio(observed, expected)
