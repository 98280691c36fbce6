"""What a writer gives back: its files, and all that they hold otherwise than the layer does."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from doubleread.corpus.model import Document, Reading

Readings = Sequence[tuple[Document, Reading]]

# The changes that an export acts on, besides stating them.
ATTRIBUTES_DROPPED = "attributes dropped"
FIELDS_DROPPED = "document fields dropped"
BLANK_DOCUMENTS_DROPPED = "documents without text dropped"
UNSPLIT_DOCUMENTS_DROPPED = "documents that are in no split dropped"

PREDICTED_BY = "Predicted by "


@dataclass
class Written:
    """A layer's files, which its writer fills in.

    Each annotation is in the files, or counted once as left out, by its reason.
    """

    # By relative path. A format of one file gives exactly one.
    files: dict[str, bytes] = field(default_factory=dict)
    changes: Counter[str] = field(default_factory=Counter)  # to what is written, and how often
    spans_left_out: Counter[str] = field(default_factory=Counter)
    others_left_out: Counter[str] = field(default_factory=Counter)  # answers, relations, events
    advice: str = ""  # what the other tool must have set up to take in all that is written

    def add_file(self, path: str, lines: Iterable[str]) -> None:
        self.files[path] = "".join(f"{line}\n" for line in lines).encode()

    def finished(self, advice: str = "") -> "Written":
        """Without the counts that stayed at zero."""
        return Written(
            self.files, +self.changes, +self.spans_left_out, +self.others_left_out, advice
        )


def predicted_by(model: str) -> str:
    """The mark of predictions, where a format has room for a comment."""
    return f"{PREDICTED_BY}{' '.join(model.split())}"


def predictor_in(comments: object) -> str | None:
    """The model, if its mark is the only comment."""
    match comments:
        case [str(comment)] if comment.startswith(PREDICTED_BY):
            return comment.removeprefix(PREDICTED_BY)
    return None


def training_mark(reading: Reading) -> dict[str, bool]:
    """For formats in JSON: that the model has learned from this very document."""
    return {"trained_on": True} if reading.trained_on else {}


# Given a layer's name and its readings.
Writer = Callable[[str, Readings], Written]


def every_answer(readings: Readings) -> Counter[str]:
    """What is left out by a format that has no place for any."""
    labels = sum(len(reading.labels) for _, reading in readings)
    answers = sum(len(reading.answers) for _, reading in readings) - labels
    return _without_a_place({"document labels": labels, "answers": answers})


def every_link(readings: Readings) -> Counter[str]:
    relations = sum(len(reading.relations) for _, reading in readings)
    events = sum(len(reading.events) for _, reading in readings)
    return _without_a_place({"relations": relations, "events": events})


def _without_a_place(counts: Mapping[str, int]) -> Counter[str]:
    return +Counter({f"{kind}, for which the format has no place": n for kind, n in counts.items()})
