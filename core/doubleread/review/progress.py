"""How far a review is."""

from dataclasses import dataclass

from doubleread.wording import counted, listing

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


@dataclass(frozen=True)
class Outside:
    """What a review of fewer than all coders never shows."""

    coders: tuple[str, ...] = ()
    documents: int = 0  # read twice or more, and by one of them
    disputes: int = 0

    def __str__(self) -> str:
        if not self.coders:
            return ""
        disputes, shared = counted(self.disputes, "dispute"), counted(self.documents, "document")
        return (
            f"The review leaves out {listing(self.coders)}, and so {disputes} in the {shared} that "
            "they share with other coders."
        )


@dataclass(frozen=True)
class Coverage:
    """How much of what two or more coders read is in the adjudicated layer."""

    coders: tuple[str, ...]
    settled_documents: int
    documents: int
    unsettled_disputes: int
    outside: Outside
    reopened: str = ""  # why, if an upgrade reopened some

    def __str__(self) -> str:
        readers = "both" if len(self.coders) == 2 else "two or more of"
        said = self.read_by(f"{readers} {listing(self.coders)}")
        return " ".join(filter(None, [said, self.reopened, str(self.outside)]))

    def read_by(self, readers: str) -> str:
        said = (
            f"The adjudicated layer holds the {self.settled_documents:,} fully settled documents "
            f"of the {self.documents:,} that {readers} read."
        )
        if self.unsettled_disputes:
            said += (
                f" Disputes not yet settled: {self.unsettled_disputes:,}. A partly reviewed layer "
                "favours easy documents."
            )
        return said

    @property
    def shortfall(self) -> str:
        """For a file to say of itself. Empty once every coder's disputes are settled."""
        among = f"Reviewed among {listing(self.coders)}"
        if self.unsettled_disputes:
            among = (
                f"Partly reviewed among {listing(self.coders)} ({self.settled_documents} of "
                f"{self.documents} documents), which favours easy documents"
            )
        elif not self.outside.disputes:
            return ""
        return f"{among}. {self.outside}".strip()
