"""What the extractor says about one note."""

from dataclasses import dataclass
from typing import Literal

from doubleread.corpus.i2b2_tags import Tag
from doubleread.corpus.model import Span

Stage = Literal["validity", "polarity", "threshold", "time"]


@dataclass(frozen=True, slots=True)
class Objection:
    """Why a candidate does not count."""

    reason: str
    stray: bool = False  # a measurement's name was paired with a number of something else


@dataclass(frozen=True, slots=True)
class Finding:
    """One risk factor, with a tag for each of its times.

    Each span of the evidence has its own times as attributes, and may explain itself in its note.
    """

    factor: str
    tags: tuple[Tag, ...]
    evidence: tuple[Span, ...]


@dataclass(frozen=True, slots=True)
class Rejection:
    span: Span
    stage: Stage
    reason: str  # a sentence for a clinician; it may quote the note
    by_model: bool = False
    stray: bool = False


@dataclass(frozen=True, slots=True)
class Extraction:
    """The tags hold exactly one smoking status and one family history, even with no finding."""

    tags: frozenset[Tag]
    findings: tuple[Finding, ...]
    rejections: tuple[Rejection, ...]
    on_rules: tuple[str, ...]  # the parts that this note needed and that had no training data
