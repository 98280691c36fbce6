"""How far a review is."""

from dataclasses import dataclass

ASSUMED_SECONDS = 6.0  # for a decision, until the project has a pace of its own


@dataclass(frozen=True)
class Tally:
    open: int
    tie_break: int
    settled: int
    seconds_each: float | None  # None until enough decisions have been timed

    @property
    def total(self) -> int:
        return self.open + self.tie_break + self.settled

    def waiting(self, status: str) -> int:
        counts = {"open": self.open, "tie-break": self.tie_break, "settled": self.settled}
        return counts.get(status, self.total)
