"""Guideline questions, and habits at the edges of spans, in words."""

import math
from collections import defaultdict
from collections.abc import Sequence
from statistics import mode

from doubleread.corpus.guideline import Matter, Topic
from doubleread.corpus.wordings import Phrase
from doubleread.diagnosis.pair import Diagnosis
from doubleread.diagnosis.questions import FEWEST_DOCUMENTS, Question
from doubleread.diagnosis.rule_gains import Answered
from doubleread.report.diagnosis.findings import WITHHELD, Finding, evidence_view, quoted
from doubleread.report.grids import Grid, Row, View
from doubleread.report.words import OVERALL, number
from doubleread.wording import counted, either, listing, times

NONE_RECURS = f"No disagreement recurs in {FEWEST_DOCUMENTS} or more documents."
ON_ATTRIBUTES = "Questions on attributes"
NO_EDGE_HABIT = "Neither coder clearly reaches further at the start or the end of spans."
ENDS = {Topic.LEADING: "start", Topic.TRAILING: "end"}
SLIGHT = 0.0001  # a smaller change in κ is not stated
_OFTENEST = 3


def question_view(question: Question, edge: bool = False) -> View:
    """Named by its places, since two questions can be about the same words."""
    places = sorted((example.dispute, example.start, example.end) for example in question.examples)
    matter = question.matter
    return evidence_view(edge, matter.topic.value, matter.concepts, matter.attribute, places)


def question_id(question: Question) -> str:
    return str(question_view(question)["finding"])


def questions_headline(diagnosis: Diagnosis, concept: str | None = None) -> str:
    """`concept` is the one to which the diagnosis' questions were narrowed."""
    if not diagnosis.questions:
        return NONE_RECURS.replace(" recurs", f" on {concept} recurs") if concept else NONE_RECURS
    places = {dispute for question in diagnosis.questions for dispute in question.disputes}
    return (
        f"{counted(len(diagnosis.questions), 'recurring question')} "
        f"{f'on {concept}' if concept else 'for the guideline'} "
        f"{'touches' if len(diagnosis.questions) == 1 else 'touch'} {len(places):,} of the "
        f"{counted(diagnosis.disputes, 'dispute')} between {listing(diagnosis.coders)}."
    )


def asked(question: Question, text: bool = True) -> str:
    matter = question.matter
    concept, words = either(matter.concepts), _wording(question, text)
    return {
        Topic.SPAN: f"Should {words} be marked as {concept}?",
        Topic.LEADING: f"Does {words} belong at the start of a span of {concept}?",
        Topic.TRAILING: f"Does {words} belong at the end of a span of {concept}?",
        Topic.INSIDE: f"Should a span of {concept} take in {words}, or skip it?",
        Topic.SPLIT: f"Are neighbouring mentions of {concept} one span, or several?",
        Topic.CONCEPT: f"When is it {matter.concepts[0]}, and when {matter.concepts[-1]}?",
        Topic.ATTRIBUTE: f"Which “{matter.attribute}” does a span of {concept} get?",
    }[matter.topic]


def answer_names(matter: Matter) -> tuple[str, str]:
    """What “yes” and “no” are called, since not every question is put in a way that takes them."""
    if matter.topic == Topic.CONCEPT:
        return matter.concepts[0], matter.concepts[-1]
    names = {Topic.INSIDE: ("take it in", "skip it"), Topic.SPLIT: ("one span", "several")}
    return names.get(matter.topic, ("yes", "no"))


def question_finding(question: Question, coders: tuple[str, str], text: bool = True) -> Finding:
    places, disputes = len(question.differences), len(question.disputes)
    within = f", in {disputes:,} disputes," if disputes < places else ""
    count = f"{counted(places, 'place')}{within} in {question.documents:,} documents."
    detail = f"{count} {_who(question, coders, text)} {gain_sentence(question)}"
    return Finding(asked(question, text), detail, question.examples, question_view(question))


def gain_sentence(question: Question) -> str:
    """The likelier answer comes first."""
    if question.answers is None:
        moves = _moves(question.attribute_gain, f"the κ of “{question.matter.attribute}”")
        return f"Settling all as one coder or the other has them {moves}."
    if max(abs(answer.gain or 0) for answer in question.answers) < SLIGHT:
        return "Settling it may not move κ, but would raise the exact mention F1."
    answers = list(zip(answer_names(question.matter), question.answers, strict=True))
    (first, likelier), (second, other) = answers[::-1] if question.likelier is False else answers
    return (
        f"If both followed it, “{first}” {_moves(likelier.gain, 'κ')}, and "
        f"“{second}” {_moves(other.gain, 'it')}."
    )


def answer_effect(answer: Answered) -> str:
    effect = f"Following it {_moves(answer.gain, 'κ')}."
    if answer.breaches is None:
        return effect
    broken = f"break it {times(answer.breaches)}" if answer.breaches else "never break it"
    return f"The two coders {broken} today. {effect}"


def _moves(change: float | None, kappa: str) -> str:
    if change is None:
        return f"would leave {kappa} undefined"
    if abs(change) < SLIGHT:
        return f"would hardly move {kappa}"
    return f"would {'lower' if change < 0 else 'raise'} {kappa} by {gain(change).lstrip('−')}"


def gain(value: float | None) -> str:
    """Rounded down, so that no more is promised than would come."""
    digits = 4 if value and abs(value) < 0.01 else 3
    return number(value and math.floor(round(value * 10**digits, 6)) / 10**digits, digits)


def edge_finding(question: Question, coders: tuple[str, str], text: bool = True) -> Finding:
    """As in: B includes a leading “mild” 41 times; A never does."""
    side = _leader(question)
    longer, other, reverse = coders[side], coders[1 - side], question.by(1 - side)
    matter = question.matter
    what = f"{'a ' if matter.whole else ''}{matter.topic} {_wording(question, text)}"
    said = f"{longer} includes {what} in {either(matter.concepts)} {times(question.by(side))}"
    if question.marked and not question.marked[1 - side]:
        said += f"; {other} never does."
    else:
        said += f" where {other} leaves it out; the reverse {_happens(reverse)}."
    view = question_view(question, edge=True)
    return Finding(said, _about_words(question, text), question.examples, view)


def edges_headline(diagnosis: Diagnosis) -> str | None:
    """A sentence only where the data shows a habit."""
    habits: dict[str, list[str]] = {}
    for topic, edge in diagnosis.edges[None].items():
        if (side := edge.habit_of) is not None:
            counts = f"{len(edge.further[side]):,} disputes against {len(edge.further[1 - side]):,}"
            habits.setdefault(diagnosis.coders[side], []).append(f"at the {ENDS[topic]} ({counts})")
    parts = [f"{coder} reaches further {listing(ends)}" for coder, ends in habits.items()]
    return f"Where their spans differ in length, {listing(parts)}." if parts else None


def edges_grid(diagnosis: Diagnosis) -> Grid:
    rows = []
    for concept, edges in diagnosis.edges.items():
        cells, links = [concept or OVERALL], {}
        for topic, edge in edges.items():
            for side, examples in enumerate(edge.further):
                if examples:
                    links[len(cells)] = evidence_view(concept, topic.value, side)
                remark = "\na habit" if edge.habit_of == side else ""
                cells.append(f"{len(examples):,}{remark}")
        rows.append(Row(cells, concept, concept is None, links))
    headings = [f"Further at the {end}\n{c}" for end in ENDS.values() for c in diagnosis.coders]
    note = (
        "Disputes in which that coder’s span of the same concept reaches further. A habit is named "
        "where the gap is larger than chance would give (Holm’s correction)."
    )
    return Grid(["Concept", *headings], rows, [note], opens_concepts=False)


def _wording(question: Question, text: bool) -> str:
    if question.matter.whole:
        return _quoted(question.matter.wordings, text)
    typical = question.differences[0].example.words.lstrip(")] ").rstrip("([ ")
    return f"wording like {quoted(typical, text)}"


def _quoted(wordings: Sequence[str], text: bool) -> str:
    named = [quoted(words) for words in wordings[:_OFTENEST]]
    more = ["the like"] if len(wordings) > _OFTENEST else []
    return either([*named, *more]) if text else WITHHELD


def _leader(question: Question) -> int:
    return int(question.by(1) > question.by(0))


def _happens(count: int) -> str:
    return f"happens {times(count)}" if count else "never happens"


def _who(question: Question, coders: tuple[str, str], text: bool) -> str:
    side = _leader(question)
    coder, other = coders[side], coders[1 - side]
    usual, reverse = times(question.by(side)), f"the reverse {_happens(question.by(1 - side))}."
    if question.matter.topic == Topic.CONCEPT:
        first, second = question.matter.concepts
        said = f"{coder} has {first} where {other} has {second} {usual}; {reverse}"
        return said + (_oftenest(question) if text else "")
    if question.matter.topic == Topic.SPLIT:
        return f"{coder} joins what {other} splits {usual}; {reverse}"
    if question.matter.topic == Topic.ATTRIBUTE:
        parts = [
            f"{coders[i]} alone gives a value {times(n)}" for i in (0, 1) if (n := question.by(i))
        ]
        parts += [f"their values differ {times(n)}"] if (n := question.by(None)) else []
        return f"Of these, {listing(parts)}."
    said = f"{coder} marks it {usual} where {other} does not; {reverse}"
    return f"{said} {_about_words(question, text)}".strip()


def _about_words(question: Question, text: bool) -> str:
    matter, both = question.matter, question.marked[2] if question.marked else 0
    words = _quoted(matter.wordings, text) if len(matter.wordings) == 1 else "these words"
    said = [] if matter.whole else [f"All hold {words}."]
    if both:
        said.append(f"Both have {words} in a span of {either(matter.concepts)} {times(both)}.")
    return " ".join(said) if text else ""


def _oftenest(question: Question) -> str:
    often = list(recurring_wordings(question).items())[:_OFTENEST]
    named = [f"{quoted(words)} ({count})" for words, count in often]
    return f" Most often: {listing(named)}." if named else ""


def recurring_wordings(question: Question) -> dict[str, int]:
    """With how often each is in dispute, the most frequent first."""
    spellings: dict[Phrase, list[str]] = defaultdict(list)
    for difference in question.differences:
        spellings[difference.words].append(difference.example.words)
    often = sorted(spellings.values(), key=len, reverse=True)
    return {mode(own): len(own) for own in often if len(own) > 1}
