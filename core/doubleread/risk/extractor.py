"""The pipeline: lexicons, validity, polarity, thresholds, time, and then the note's tags."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from doubleread.corpus.i2b2_tags import FAMILY_HIST, MEDICATION, SMOKER, TIMES, Tag, tags_of_span
from doubleread.corpus.labelling import STATUS, TIME, with_values
from doubleread.corpus.lexicons import Lexicon
from doubleread.corpus.model import Span
from doubleread.corpus.risk_factors import DISEASES, GLUCOSE, MEASUREMENTS, WAIST, faults, refuse
from doubleread.lexicons.matcher import Matcher
from doubleread.risk import trainer
from doubleread.risk.classifiers import RULE, Linear
from doubleread.risk.findings import Extraction, Finding, Objection, Rejection, Stage
from doubleread.risk.model import CLASSIFIED, Model
from doubleread.risk.rules import smoking
from doubleread.risk.rules.family import family_history
from doubleread.risk.rules.polarity import polarity_objection
from doubleread.risk.rules.thresholds import compared
from doubleread.risk.rules.timing import rule_times
from doubleread.risk.rules.validity import validity_objection
from doubleread.risk.settings import RUN_2, Settings
from doubleread.risk.text.note import Note
from doubleread.values import replace

_MODEL_SAYS = {
    "validity": "The trained model takes this to mean something else here.",
    "polarity": "The trained model takes this to be denied, only possible, or not the patient's.",
    "both": "The trained model takes this not to be a risk factor of the patient.",
}


class Extractor:
    """Build it once and use it on many notes. Lexicons of other concepts are left out."""

    def __init__(
        self, lexicons: Iterable[Lexicon], settings: Settings = RUN_2, model: Model | None = None
    ) -> None:
        self.settings = settings
        self.model = model
        off = {GLUCOSE: not settings.glucose, WAIST: not settings.waist}
        used = [
            lexicon
            for lexicon in lexicons
            if lexicon.concept in (*CLASSIFIED, FAMILY_HIST) and not off.get(lexicon.concept)
        ]
        refuse([fault for lexicon in used for fault in faults(lexicon)])
        self._matcher = Matcher(used, low_precision=settings.low_precision)

    def candidates(self, text: str) -> list[Span]:
        return self._matcher.candidates(text)

    def passes_threshold(self, note: Note, span: Span) -> bool:
        """True also for a span that is no measurement."""
        return span.concept not in MEASUREMENTS or compared(note, span, self.settings).passes

    def extract(self, text: str | Note) -> Extraction:
        note = text if isinstance(text, Note) else Note(text)
        candidates = self.candidates(note.text)
        work = _Work(note, self.model or Model())
        valid = [s for s in candidates if s.concept != FAMILY_HIST and work.is_valid(s)]
        positive = [s for s in valid if s.concept != SMOKER and work.is_positive(s)]
        evidence = work.with_times(work.over_thresholds(positive, self.settings))
        evidence += work.with_status([span for span in valid if span.concept == SMOKER])
        family, rejected = family_history(note, candidates)
        findings = _findings(evidence + family)

        tags = {tag for finding in findings for tag in finding.tags}
        for default in Tag(SMOKER, status="unknown"), Tag(FAMILY_HIST, "not present"):
            if all(tag.element != default.element for tag in tags):
                tags.add(default)
        rejections = sorted(work.rejections + rejected, key=lambda rejection: rejection.span)
        on_rules = tuple(sorted(work.on_rules))
        return Extraction(frozenset(tags), findings, tuple(rejections), on_rules)


@dataclass
class _Work:
    """The stages on one note. Each asks the model if it has that part, and otherwise the rules."""

    note: Note
    model: Model
    rejections: list[Rejection] = field(default_factory=list)
    on_rules: set[str] = field(default_factory=set)

    def is_valid(self, span: Span) -> bool:
        linear = self.model.validity.get(span.concept)
        if linear is None:
            self.on_rules.add(f"validity of {span.concept}")
            return self._passes(span, "validity", validity_objection(self.note, span))
        return self._model_passes(span, "validity", linear)

    def is_positive(self, span: Span) -> bool:
        if self.model.one_stage and span.concept in self.model.validity:
            return True
        linear = self.model.polarity.get(span.concept)
        if linear is None:
            self.on_rules.add(f"polarity of {span.concept}")
            return self._passes(span, "polarity", polarity_objection(self.note, span))
        return self._model_passes(span, "polarity", linear)

    def over_thresholds(self, spans: list[Span], settings: Settings) -> list[Span]:
        kept = []
        glucoses = set()
        for span in spans:
            if span.concept not in MEASUREMENTS:
                kept.append(span)
                continue
            result = compared(self.note, span, settings)
            if self._passes(span, "threshold", None if result.passes else Objection(result.words)):
                kept.append(replace(span, note=result.words))
                if span.concept == GLUCOSE:
                    glucoses.add(result.values)  # the same number twice is one result, repeated
        lone = Objection("It takes two different high glucose values, and the note has one.")
        return [
            span
            for span in kept
            if span.concept != GLUCOSE
            or self._passes(span, "threshold", None if len(glucoses) > 1 else lone)
        ]

    def with_times(self, spans: list[Span]) -> list[Span]:
        timed = [with_values(span, TIME, TIMES) for span in spans if span.concept in DISEASES]
        spans = [span for span in spans if span.concept not in DISEASES]
        rows = trainer.time_rows(self.note, spans) if self.model.times else []
        for i, (span, timing) in enumerate(zip(spans, rule_times(self.note, spans), strict=True)):
            if span.concept in self.model.timed:
                times = self._learned_times(span, rows[i])
            else:
                self.on_rules.add(f"time of {span.concept}")
                times = timing.times
                span = replace(span, note=f"{span.note} {timing.why}".strip())
            if times:
                timed.append(with_values(span, TIME, times))
            else:
                reason = "The trained model finds no time at which it was taken. Please check."
                self._passes(span, "time", Objection(reason), by_model=True)
        return timed

    def with_status(self, spans: list[Span]) -> list[Span]:
        if not spans:
            return []
        status = smoking.note_status(self.note, spans)
        learned = self.model.smoking
        # The classifier cannot give a status that it never saw.
        if learned and (status in learned or not _heeds_rules(self.model)):
            row = trainer.smoking_row(self.note, spans)
            status = max(sorted(learned), key=lambda name: learned[name].margin(row))
        else:
            self.on_rules.add("smoking status")
        return [with_values(span, STATUS, [status]) for span in spans]

    def _model_passes(self, span: Span, stage: Stage, linear: Linear) -> bool:
        """Where a rule objects too, its reason says more than the classifier can."""
        if linear.margin(trainer.mention_row(self.note, span)) > 0:
            return True
        objection = validity_objection(self.note, span) or polarity_objection(self.note, span)
        plain = Objection(_MODEL_SAYS["both" if self.model.one_stage else stage])
        return self._passes(span, stage, objection or plain, by_model=True)

    def _learned_times(self, span: Span, row: frozenset[str]) -> tuple[str, ...]:
        margins = {time: self.model.times[time].margin(row) for time in TIMES}
        if span.concept == MEDICATION:
            return tuple(time for time in TIMES if margins[time] > 0)
        return (max(TIMES, key=margins.__getitem__),)

    def _passes(
        self, span: Span, stage: Stage, objection: Objection | None, *, by_model: bool = False
    ) -> bool:
        if objection:
            span = replace(span, note="")
            rejection = Rejection(span, stage, objection.reason, by_model, objection.stray)
            self.rejections.append(rejection)
        return objection is None


def _heeds_rules(model: Model) -> bool:
    return any(RULE + status in linear.weights for status, linear in model.smoking.items())


def _findings(evidence: list[Span]) -> tuple[Finding, ...]:
    spans: dict[str, list[Span]] = defaultdict(list)
    tags: dict[str, set[Tag]] = defaultdict(set)
    for span in sorted(evidence):
        span_tags = tags_of_span(span)
        for factor in {tag.factor for tag in span_tags}:
            spans[factor].append(span)
            tags[factor] |= span_tags
    return tuple(
        Finding(factor, tuple(sorted(tags[factor], key=_by_time)), tuple(spans[factor]))
        for factor in sorted(spans)
    )


def _by_time(tag: Tag) -> int:
    return TIMES.index(tag.time) if tag.time else 0
