"""Who answered what, and Krippendorff's α of any number of coders at each question's level."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import median_low

import numpy as np

from doubleread.agreement.bootstrap import RESAMPLES, Bootstrap, Ledger, Resampled
from doubleread.agreement.coefficients import Values, beyond_chance
from doubleread.agreement.marked import Measure, measured
from doubleread.corpus.model import Answer
from doubleread.corpus.questions import DocumentQuestion, QuestionKind, places_of

# The answers of each coder who read one document.
Answered = Mapping[str, Sequence[Answer]]
# The values of each coder who answered one question about one document.
Given = Mapping[str, tuple[str, ...]]
LEVELS: Mapping[QuestionKind, str] = {
    "one": "nominal",
    "several": "nominal",
    "ordered": "ordinal",
    "number": "interval",
}


@dataclass(frozen=True)
class AnswerAlphas:
    coders: tuple[str, ...]
    documents: int  # that two or more of them read
    resampled: Resampled
    kinds: dict[str, QuestionKind]
    alphas: dict[str, Measure]


def by_question(
    questions: Mapping[str, DocumentQuestion], documents: Sequence[Answered]
) -> Iterator[tuple[DocumentQuestion, Mapping[int, Given]]]:
    """With what was given, by the document's position. Unanswered is not "no".

    Where several values can be chosen, to choose none is an answer too, unless that coder never
    chooses any: they were probably not asked.
    """
    given: dict[str, dict[int, dict[str, tuple[str, ...]]]] = defaultdict(lambda: defaultdict(dict))
    for i, readers in enumerate(documents):
        for coder, answers in readers.items():
            for answer in answers:
                own = given[answer.question][i]
                own[coder] = (*own.get(coder, ()), answer.value)
    for name, question in questions.items():
        if question.kind == "several":
            asked = {coder for own in given[name].values() for coder in own}
            for i, readers in enumerate(documents):
                given[name][i] = {c: given[name][i].get(c, ()) for c in readers if c in asked}
        yield question, given.pop(name, {})


def measure_alphas(
    coders: Sequence[str],
    questions: Mapping[str, DocumentQuestion],
    documents: Sequence[Answered],
    bootstrap: Bootstrap,
) -> AnswerAlphas:
    alphas = {
        question.name: measured(*alpha_of(question, given, bootstrap), ["values"], ["differ"])
        for question, given in by_question(questions, documents)
    }
    kinds = {name: question.kind for name, question in questions.items()}
    return AnswerAlphas(tuple(coders), len(documents), bootstrap.resampled, kinds, alphas)


def alpha_of(
    question: DocumentQuestion, given: Mapping[int, Given], bootstrap: Bootstrap
) -> tuple[Values, Ledger]:
    """α in each sample. The ledger has the "values" that can be paired, and where they "differ"."""
    ledger = Ledger(bootstrap)
    paired = {i: list(own.values()) for i, own in given.items() if len(own) > 1}
    for i, answers in paired.items():
        ledger.add(i, "values", len(answers))
    count = ledger.sums("values")
    disagreement = {"ordered": _ordinal, "number": _interval}.get(question.kind, _nominal)
    observed, among_all = disagreement(question, paired, ledger, count)
    return beyond_chance(observed * (count - 1), among_all), ledger


# Each of these sums the distances of pairs of answers: within documents, where a pair weighs
# 1 ÷ (the document's answers − 1), and among all answers.
_Paired = Mapping[int, Sequence[tuple[str, ...]]]


def _nominal(
    question: DocumentQuestion, paired: _Paired, ledger: Ledger, count: Values
) -> tuple[Values, Values]:
    """Summed over the values as yes/no labellings. With one value each, that is the usual α."""
    for i, answers in paired.items():
        for value, yes in Counter(value for answer in answers for value in answer).items():
            ledger.add(i, ("given", value), yes)
            if no := len(answers) - yes:
                ledger.add(i, "differ", yes * no / (len(answers) - 1))
    totals = (ledger.sums(("given", value)) for value in question.values)
    return ledger.sums("differ"), sum((yes * (count - yes) for yes in totals), 0 * count)


def _ordinal(
    question: DocumentQuestion, paired: _Paired, ledger: Ledger, count: Values
) -> tuple[Values, Values]:
    """Two values lie as far apart as their mean ranks among all answers."""
    clashes = set()
    for i, answers in paired.items():
        for (value,) in answers:
            ledger.add(i, ("given", value))
        for (x,), (y,) in combinations(sorted(answers), 2):
            if x != y:
                ledger.add(i, "differ")
                ledger.add(i, ("clash", x, y), 1 / (len(answers) - 1))
                clashes.add((x, y))
    totals = np.array([ledger.sums(("given", value)) for value in question.values])
    ranks = totals.cumsum(0) - totals / 2
    rank_of, observed = dict(zip(question.values, ranks, strict=True)), np.zeros(RESAMPLES + 1)
    for x, y in sorted(clashes):
        observed += ledger.sums(("clash", x, y)) * (rank_of[x] - rank_of[y]) ** 2
    return observed, count * (totals * (ranks - count / 2) ** 2).sum(0)


def _interval(
    question: DocumentQuestion, paired: _Paired, ledger: Ledger, count: Values
) -> tuple[Values, Values]:
    places = places_of(question)
    numbers = {i: [places[value] for (value,) in answers] for i, answers in paired.items()}
    # Around a middle value, or the squares of large numbers would swamp their differences.
    middle = median_low([own[0] for own in numbers.values()] or [0])
    for i, own in numbers.items():
        ledger.add(i, "sum", sum(number - middle for number in own))
        ledger.add(i, "squares", sum((number - middle) ** 2 for number in own))
        if apart := sum((x - y) ** 2 for x, y in combinations(own, 2)):
            ledger.add(i, "differ", apart / (len(own) - 1))
    squares = count * ledger.sums("squares")
    among_all = squares - ledger.sums("sum") ** 2
    # Where all numbers are alike, a trace from rounding would pass for a spread.
    return ledger.sums("differ"), among_all * (among_all > 1e-12 * squares)
