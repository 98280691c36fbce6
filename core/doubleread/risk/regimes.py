"""What a model is taught about a note, under each of the paper's four settings.

| Setting | Positives                | Negatives                                      |
| NONORM  | highlights as they are   | matches in a note that lacks the risk factor   |
| NORM    | snapped highlights       | the same                                       |
| GOLDNEG | snapped highlights       | labelled ones; the same where nobody labelled  |
| RUN2    | snapped and labelled     | as GOLDNEG                                     |
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from doubleread.corpus.i2b2_tags import EVERY_MENTION, SMOKER, Tag, classes_of, labels_of, tags_in
from doubleread.corpus.labelling import (
    INVALID,
    LABEL,
    NEGATIVE,
    POSITIVE,
    is_positive,
    values_of,
    with_values,
)
from doubleread.corpus.lexicons import Lexicon
from doubleread.corpus.model import Document, Reading, Span, as_labels
from doubleread.lexicons.boundaries import snap
from doubleread.risk.extractor import Extractor
from doubleread.risk.model import CLASSIFIED, Model
from doubleread.risk.rules.polarity import polarity_objection
from doubleread.risk.settings import RUN_1
from doubleread.risk.text.note import Note
from doubleread.risk.trainer import train
from doubleread.values import replace

FROM_HIGHLIGHTS = ("NONORM", "NORM")
REGIMES = (*FROM_HIGHLIGHTS, "GOLDNEG", "RUN2")
FEATURES = ("rules", "paper")  # with the rules' own answers, or F1 to F19 alone
_NO_SMOKING = Tag(SMOKER, status="unknown")


@dataclass(frozen=True)
class Annotated:
    """A note with coarse highlights and tags, with fine-grained labels, or with both."""

    document: Document
    highlights: Reading | None = None
    labelled: Reading | None = None


@dataclass(frozen=True)
class Lesson:
    """A note's labels, set against its candidates once for all settings and folds."""

    note: Note
    tags: tuple[str, ...]
    raw: Sequence[Span]
    snapped: Sequence[Span]
    unsnapped: int
    labelled: Sequence[Span]
    presumed: Sequence[Span]  # candidates for a risk factor that the note is said to lack

    def under(self, regime: str) -> Reading:
        if regime in FROM_HIGHLIGHTS:
            positives = self.raw if regime == "NONORM" else self.snapped
            return Reading((*positives, *self.presumed), as_labels(self.tags))
        # At one candidate, a coder's label outranks a highlight, and that a presumption.
        spans = {span.mention: span for span in (*self.presumed, *self.snapped)}
        highlighted = {span.mention for span in self.snapped}
        for span in self.labelled:
            if regime == "RUN2" or not is_positive(span):
                spans[span.mention] = span
            elif span.mention not in highlighted:
                spans.pop(span.mention, None)
        return Reading(tuple(sorted(spans.values())), as_labels(self.tags))


def widest_extractor(lexicons: Iterable[Lexicon]) -> Extractor:
    """Training sees every candidate, so that one model serves every preset."""
    return Extractor(lexicons, replace(RUN_1, waist=True))


def lesson_of(annotated: Annotated, extractor: Extractor) -> Lesson:
    note = Note(annotated.document.text)
    candidates = [span for span in extractor.candidates(note.text) if span.concept in CLASSIFIED]
    coarse, fine = annotated.highlights or Reading(), annotated.labelled or Reading()
    raw = [_labelled(span, POSITIVE) for span in coarse.spans if span.concept in CLASSIFIED]
    snapped = snap(note.text, raw, candidates)
    labelled = list(snap(note.text, filter(has_label, fine.spans), candidates).spans)
    if EVERY_MENTION in fine.labels:
        reached = {span.mention for span in labelled}
        labelled += [_labelled(span, INVALID) for span in candidates if span.mention not in reached]
    # A value within its limit leaves a note negative however real it is, so it teaches nothing.
    presumed = [
        _labelled(span, _likelier_label(note, span))
        for span in (_absent(coarse, candidates) if annotated.highlights else ())
        if extractor.passes_threshold(note, span)
    ]
    tags = labels_of(tags_in(coarse.labels or fine.labels) - {_NO_SMOKING})
    return Lesson(note, tags, raw, snapped.spans, len(snapped.missed), labelled, presumed)


def teach(lessons: Iterable[Lesson], regime: str, features: str) -> Model:
    """Highlights cannot tell negative from invalid, so they train one classifier for both."""
    examples = ((lesson.note, lesson.under(regime)) for lesson in lessons)
    return train(examples, polarity=regime not in FROM_HIGHLIGHTS, rules=features == "rules")


def has_label(span: Span) -> bool:
    return bool(values_of(span.attributes, LABEL))


def _absent(reading: Reading, candidates: Iterable[Span]) -> list[Span]:
    """By indicator, and for a drug by class."""
    tags = tags_in(reading.labels) - {_NO_SMOKING}
    present = {(tag.concept, name) for tag in tags for name in tag.classes or [""]}
    present.update(*map(_factors, reading.spans))
    return [span for span in candidates if present.isdisjoint(_factors(span))]


def _factors(span: Span) -> list[tuple[str, str]]:
    return [(span.concept, name) for name in classes_of(span) or [""]]


def _likelier_label(note: Note, span: Span) -> str:
    """It matters only beside real labels, where the two go to different classifiers."""
    return NEGATIVE if span.concept != SMOKER and polarity_objection(note, span) else INVALID


def _labelled(span: Span, label: str) -> Span:
    return with_values(span, LABEL, [label])
