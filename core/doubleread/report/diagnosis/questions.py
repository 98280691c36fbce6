"""Guideline questions, and habits at the edges of spans, in words."""

import math
from collections import Counter
from statistics import mode

from doubleread.diagnosis.differences import Topic
from doubleread.diagnosis.pair import Diagnosis
from doubleread.diagnosis.questions import FEWEST_DOCUMENTS, Question
from doubleread.report.diagnosis.findings import Finding, evidence_view, quoted
from doubleread.report.grids import Grid, Row, View
from doubleread.report.words import OVERALL, number
from doubleread.wording import counted, listing, times

NONE_RECURS = f"No disagreement recurs in {FEWEST_DOCUMENTS} or more documents."
ON_ATTRIBUTES = "Questions on attributes"
NO_EDGE_HABIT = "Neither coder clearly reaches further at the start or the end of spans."
ENDS = {Topic.LEADING: "start", Topic.TRAILING: "end"}
SLIGHT = 0.0001  # a smaller change in κ is not stated
_OFTENEST = 3


def question_view(question: Question, edge: bool = False) -> View:
    """Named by its places, since two questions can be about the same words."""
    examples = (difference.example for difference in question.differences)
    places = sorted((example.dispute, example.start, example.end) for example in examples)
    return evidence_view(edge, question.topic.value, question.subject, places)


def questions_headline(diagnosis: Diagnosis, concept: str | None = None) -> str:
    """`concept` is the one to which the diagnosis' questions were narrowed."""
    if not diagnosis.questions:
        return NONE_RECURS.replace(" recurs", f" on {concept} recurs") if concept else NONE_RECURS
    places = {d.example.dispute for question in diagnosis.questions for d in question.differences}
    return (
        f"{counted(len(diagnosis.questions), 'recurring question')} "
        f"{f'on {concept}' if concept else 'for the guideline'} "
        f"{'touches' if len(diagnosis.questions) == 1 else 'touch'} {len(places):,} of the "
        f"{counted(diagnosis.disputes, 'dispute')} between {listing(diagnosis.coders)}."
    )


def asked(question: Question, text: bool = True) -> str:
    concept, words = question.subject[0], _wording(question, text)
    return {
        Topic.SPAN: f"Should {words} be marked as {concept}?",
        Topic.LEADING: f"Does {words} belong at the start of a span of {concept}?",
        Topic.TRAILING: f"Does {words} belong at the end of a span of {concept}?",
        Topic.INSIDE: f"Should a span of {concept} take in {words}, or skip it?",
        Topic.SPLIT: f"Are neighbouring mentions of {concept} one span, or several?",
        Topic.CONCEPT: f"When is it {concept}, and when {question.subject[-1]}?",
        Topic.ATTRIBUTE: f"Which “{question.subject[-1]}” does a span of {concept} get?",
    }[question.topic]


def question_finding(question: Question, coders: tuple[str, str], text: bool = True) -> Finding:
    places, disputes = len(question.differences), len(question.disputes)
    within = f", in {disputes:,} disputes," if disputes < places else ""
    count = f"{counted(places, 'place')}{within} in {question.documents:,} documents."
    detail = [count, _who(question, coders, text), gain_sentence(question)]
    examples = [difference.example for difference in question.differences]
    return Finding(asked(question, text), " ".join(detail), examples, question_view(question))


def gain_sentence(question: Question) -> str:
    if question.topic == Topic.ATTRIBUTE:
        moves = _moves(question.attribute_gain, f"the κ of “{question.subject[-1]}”")
        return f"Settling all as one coder or the other has them {moves}."
    if max(abs(gain or 0) for gain in question.answers or [question.gain]) < SLIGHT:
        return "Settling it may not move κ, but would raise the exact mention F1."
    if question.answers is None:
        return f"Agreeing in these places {_moves(question.gain, 'κ')}."
    yes, no = question.answers
    return f"If both followed it, “yes” {_moves(yes, 'κ')}, and “no” {_moves(no, 'it')}."


def _moves(change: float | None, kappa: str) -> str:
    if change is None:
        return f"would leave {kappa} undefined"
    if abs(change) < SLIGHT:
        return f"would hardly move {kappa}"
    if change < 0:
        return f"could lower {kappa} by up to {gain(change).lstrip('−')}"
    return f"would raise {kappa} by at least {gain(change)}"


def gain(value: float | None) -> str:
    """Rounded down, since it is stated as the least."""
    digits = 4 if value and abs(value) < 0.01 else 3
    return number(value and math.floor(round(value * 10**digits, 6)) / 10**digits, digits)


def edge_finding(question: Question, coders: tuple[str, str], text: bool = True) -> Finding:
    """As in: B includes a leading “mild” 41 times; A never does."""
    side = _leader(question)
    longer, other, reverse = coders[side], coders[1 - side], question.by(1 - side)
    what = f"{'a ' if question.whole else ''}{question.topic} {_wording(question, text)}"
    said = f"{longer} includes {what} in {question.subject[0]} {times(question.by(side))}"
    if question.marked and not question.marked[1 - side]:
        said += f"; {other} never does."
    else:
        said += f" where {other} leaves it out; the reverse {_happens(reverse)}."
    examples = [difference.example for difference in question.differences]
    return Finding(said, _about_words(question, text), examples, question_view(question, edge=True))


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
    if question.whole:
        return quoted(question.words, text)
    typical = question.differences[0].example.words.lstrip(")] ").rstrip("([ ")
    return f"wording like {quoted(typical, text)}"


def _leader(question: Question) -> int:
    return int(question.by(1) > question.by(0))


def _happens(count: int) -> str:
    return f"happens {times(count)}" if count else "never happens"


def _who(question: Question, coders: tuple[str, str], text: bool) -> str:
    side = _leader(question)
    coder, other = coders[side], coders[1 - side]
    usual, reverse = times(question.by(side)), f"the reverse {_happens(question.by(1 - side))}."
    if question.topic == Topic.CONCEPT:
        first, second = question.subject
        said = f"{coder} has {first} where {other} has {second} {usual}; {reverse}"
        return said + (_oftenest(question) if text else "")
    if question.topic == Topic.SPLIT:
        return f"{coder} joins what {other} splits {usual}; {reverse}"
    if question.topic == Topic.ATTRIBUTE:
        parts = [
            f"{coders[i]} alone gives a value {times(n)}" for i in (0, 1) if (n := question.by(i))
        ]
        parts += [f"their values differ {times(n)}"] if (n := question.by(None)) else []
        return f"Of these, {listing(parts)}."
    said = f"{coder} marks it {usual} where {other} does not; {reverse}"
    return f"{said} {_about_words(question, text)}".strip()


def _about_words(question: Question, text: bool) -> str:
    words, both = quoted(question.words, text), question.marked[2] if question.marked else 0
    said = [] if question.whole else [f"All hold {words}."]
    if both:
        said.append(f"Both have {words} in a span of {question.subject[0]} {times(both)}.")
    return " ".join(said) if text else ""


def _oftenest(question: Question) -> str:
    often = Counter(difference.words for difference in question.differences).most_common(_OFTENEST)
    named = [
        f"{quoted(mode(d.example.words for d in question.differences if d.words == words))} ({n})"
        for words, n in often
        if n > 1
    ]
    return f" Most often: {listing(named)}." if named else ""
