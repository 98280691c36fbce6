"""Random draws that are the same on every Python version and platform."""

import hashlib
import random
from collections.abc import Mapping, Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Draws built on `random()` alone: Python keeps its sequence fixed, but not `choice`'s."""

    def __init__(self, seed: str) -> None:
        number = int.from_bytes(hashlib.sha256(seed.encode()).digest(), "big")
        self._random = random.Random(number).random

    def fraction(self) -> float:
        return self._random()

    def chance(self, share: float) -> bool:
        return self._random() < share

    def between(self, low: int, high: int) -> int:
        """A whole number from low to high, both included."""
        return low + int(self._random() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[self.between(0, len(options) - 1)]

    def weighted(self, weights: Mapping[T, int]) -> T:
        return self.pick([option for option, weight in weights.items() for _ in range(weight)])

    def shuffled(self, items: Sequence[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())
