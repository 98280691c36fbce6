"""Labelling by simulated coders, so that a demo has something to show."""

import random
from pathlib import Path

from doubleread.corpus.i2b2_tags import TIMES
from doubleread.corpus.labelling import INVALID, LABEL, LABELS, POSITIVE, STATUS, TIME, values_of
from doubleread.corpus.model import Attributes, Span, SpanIndex
from doubleread.lexicons.boundaries import spans_at
from doubleread.review.candidates import CHOICES, answer
from doubleread.workflows.labelling import (
    assignments,
    figures,
    judgements,
    lexicons,
    pairs,
    snapped_layers,
)
from doubleread.workflows.labelling.assignments import Share
from doubleread.workflows.review import actions
from doubleread.workflows.review.decisions import new_action

_PAIRS = {"odd": ("Simulated A", "Simulated B"), "even": ("Simulated C", "Simulated D")}
_NOTES = 60
_WRONG_LABEL, _WRONG_VALUE = 0.03, 0.08
_LABELLED, _SETTLED = 0.85, 0.7  # the rest is left for the visitor
_UNSAID = {TIME: TIMES, STATUS: ("ever",)}  # where the truth gives none


def prepare_demo(path: Path, highlights: str = "highlights", truth: str = "fine-grained") -> None:
    """Two pairs label some notes, with seeded errors, and settle most of their differences."""
    lexicons.take_shipped(path, author="the demo")
    snapped = snapped_layers.snap_layer(path, highlights).layer
    true = {document.id: SpanIndex(spans) for document, spans in lexicons.marked_in(path, truth)}
    dice = random.Random(0)
    for parity, coders in _PAIRS.items():
        share = Share(parity, ids=sorted(true)[:_NOTES])
        number = assignments.assign(path, coders, share=share, highlights=snapped).number
        asked = pairs.assignments_of(path)[number].asked
        right = {}
        for row in figures.listed(path, number):
            span = row.candidate.span
            if not row.candidate.is_highlight:
                attribute = asked[span.concept]
                right[row.candidate.pk] = _true(span, true[row.document.id], attribute), attribute
        for coder, part in zip(coders, (1, _LABELLED), strict=True):
            done = list(right.items())[: round(part * len(right))]
            judgements.label(path, coder, {pk: _erring(*known, dice) for pk, known in done})
        disputed = [row for row in figures.listed(path, number) if row.dispute]
        for seat, coder in enumerate(coders):
            if won := [
                row.dispute
                for row in disputed[: round(_SETTLED * len(disputed))]
                if row.candidate.answers[seat] == right[row.candidate.pk][0]
            ]:
                actions.decide(path, won, new_action("Simulated reviewer", "take"), [coder])


def _true(candidate: Span, spans: SpanIndex, asked: str) -> Attributes:
    there = spans_at(candidate, spans)
    attributes = there[0].attributes if there else answer(INVALID)
    label = dict(attributes).get(LABEL, POSITIVE)
    if label != POSITIVE or not asked:
        return answer(label)
    values = values_of(attributes, asked)
    known = set(values) in map(set, CHOICES[asked])
    return answer(label, asked, values if known else _UNSAID[asked])


def _erring(right: Attributes, asked: str, dice: random.Random) -> Attributes:
    label = dict(right)[LABEL]
    if dice.random() < _WRONG_LABEL:
        label = dice.choice([other for other in LABELS if other != label])
    elif label != POSITIVE or dice.random() >= _WRONG_VALUE:
        return right
    timed = label == POSITIVE and asked
    return answer(label, asked, dice.choice(CHOICES[asked]) if timed else ())
