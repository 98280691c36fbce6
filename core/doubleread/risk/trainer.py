"""From labelled candidates to a model."""

from collections import defaultdict
from collections.abc import Iterable

from doubleread.corpus.i2b2_tags import CLASSES, SMOKER, STATUSES, TIMES, tags_in
from doubleread.corpus.labelling import INVALID, LABEL, LABELS, POSITIVE, STATUS, TIME, values_of
from doubleread.corpus.model import Reading, Span
from doubleread.corpus.risk_factors import TIMED
from doubleread.risk.classifiers import RULE, Linear, fit
from doubleread.risk.features import mention_features, smoking_features, time_features
from doubleread.risk.model import CLASSIFIED, Model
from doubleread.risk.rules import smoking
from doubleread.risk.rules.polarity import polarity_objection
from doubleread.risk.rules.timing import rule_times
from doubleread.risk.rules.validity import validity_objection
from doubleread.risk.text.note import Note
from doubleread.values import replace

FEWEST = 5  # examples of each answer, below which the rules are the better guess

_Rows = list[tuple[frozenset[str], bool]]


def train(
    examples: Iterable[tuple[str | Note, Reading]], *, polarity: bool = True, rules: bool = True
) -> Model:
    """Learns from the spans that have a `label`, at their own offsets; others are ignored.

    With `polarity=False`, one classifier for each concept tells positives from all the rest.
    With `rules=False`, the features are the paper's alone, and one example of each answer is
    enough. Otherwise the rules' own answer is a feature too.
    """
    valid: dict[str, _Rows] = defaultdict(list)
    positive: dict[str, _Rows] = defaultdict(list)
    timed: list[tuple[frozenset[str], Span]] = []
    smokers: list[tuple[frozenset[str], str]] = []
    documents = 0
    for text, reading in examples:
        labelled = [(span, label) for span in reading.spans if (label := _label(span))]
        if not labelled:
            continue
        documents += 1
        note = text if isinstance(text, Note) else Note(text)
        for span, label in labelled:
            two_stages = polarity or span.concept == SMOKER
            passes = label != INVALID if two_stages else label == POSITIVE
            row = mention_row(note, _unlabelled(span), rules=rules)
            valid[span.concept].append((row, passes))
            if polarity and passes and span.concept != SMOKER:
                positive[span.concept].append((row, label == POSITIVE))
        spans = [s for s, label in labelled if label == POSITIVE and s.concept in TIMED]
        rows = time_rows(note, [_unlabelled(span) for span in spans], rules=rules)
        timed += [(row, span) for row, span in zip(rows, spans, strict=True) if _times(span)]
        spans = [s for s, label in labelled if label != INVALID and s.concept == SMOKER]
        if spans and (status := _status(reading, spans)):
            smokers.append((smoking_row(note, [*map(_unlabelled, spans)], rules=rules), status))

    fewest = FEWEST if rules else 1
    times = _fitted({t: [(row, t in _times(span)) for row, span in timed] for t in TIMES}, fewest)
    if len(times) < len(TIMES):
        times = {}  # their margins are compared, so it is all three or none
    seen = [span.concept for _, span in timed]
    statuses = _fitted(
        {s: [(row, s == status) for row, status in smokers] for s in STATUSES}, fewest
    )
    return Model(
        documents=documents,
        one_stage=not polarity,
        timed=tuple(concept for concept in TIMED if times and seen.count(concept) >= fewest),
        validity=_fitted(valid, fewest),
        polarity=_fitted(positive, fewest),
        times=times,
        smoking=statuses if len(statuses) > 1 else {},
    )


def mention_row(note: Note, span: Span, *, rules: bool = True) -> frozenset[str]:
    """Both stages see both rules, since coders may draw the line between them elsewhere."""
    features = mention_features(note, span)
    if not rules:
        return features
    return features | {
        RULE + ("invalid" if validity_objection(note, span) else "valid"),
        RULE + ("negative" if polarity_objection(note, span) else "positive"),
    }


def time_rows(note: Note, spans: list[Span], *, rules: bool = True) -> list[frozenset[str]]:
    """A note's spans go together, since one mention of a drug can say that it was stopped."""
    rows = [time_features(note, span) for span in spans]
    if not rules:
        return rows
    return [
        row | {f"{RULE}{'' if time in timing.times else 'not '}{time}" for time in TIMES}
        for row, timing in zip(rows, rule_times(note, spans), strict=True)
    ]


def smoking_row(note: Note, spans: list[Span], *, rules: bool = True) -> frozenset[str]:
    features = smoking_features(note, spans)
    return features | {RULE + smoking.note_status(note, spans)} if rules else features


def _fitted(rows: dict[str, _Rows], fewest: int) -> dict[str, Linear]:
    fitted = {}
    for name, examples in sorted(rows.items()):
        answers = [answer for _, answer in examples]
        if min(answers.count(True), answers.count(False)) >= fewest:
            fitted[name] = fit([features for features, _ in examples], answers)
    return fitted


def _label(span: Span) -> str | None:
    labels = set(values_of(span.attributes, LABEL))
    known = span.concept in CLASSIFIED and len(labels) == 1 and labels <= set(LABELS)
    return labels.pop() if known else None


def _unlabelled(span: Span) -> Span:
    """The answers are taken off, so that no feature can see them."""
    kept = tuple(pair for pair in span.attributes if pair[0] in CLASSES)
    return replace(span, attributes=kept, note="")


def _times(span: Span) -> set[str]:
    return set(TIMES).intersection(values_of(span.attributes, TIME))


def _status(reading: Reading, spans: list[Span]) -> str | None:
    """The note's own tag if it has one, and otherwise what its mentions' statuses add up to."""
    tagged = {tag.status for tag in tags_in(reading.labels) if tag.element == SMOKER}
    given = tagged or {status for span in spans for status in values_of(span.attributes, STATUS)}
    return next((status for status in smoking.PRECEDENCE if status in given), None)
