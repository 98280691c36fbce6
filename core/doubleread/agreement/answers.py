"""How far two coders agree on the questions about whole documents, and who leans which way."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from doubleread.agreement.amounts import LEVEL, holm, swap_test
from doubleread.agreement.answer_alpha import Answered, Given, alpha_of, by_question
from doubleread.agreement.bootstrap import (
    RELIABLE_DIFFERING,
    RESAMPLES,
    Bootstrap,
    Estimate,
    Ledger,
    Resampled,
    estimate,
)
from doubleread.agreement.coefficients import Values, beyond_chance, cohen_kappa, kappa
from doubleread.agreement.scores import Agreement
from doubleread.corpus.questions import DocumentQuestion, QuestionKind, places_of
from doubleread.division import ratio
from doubleread.values import replace

# A question, and one of its values or None for the whole of it.
_Subject = tuple[str, str | None]


@dataclass(frozen=True)
class Lean:
    """Whether one coder gives a value more often, or answers higher, than chance would have it."""

    p: float | None = None  # Holm-corrected; None where they differ too seldom to tell
    coder: str | None = None


@dataclass(frozen=True)
class ValueScores:
    """One value, as a yes/no table of the documents."""

    both: int
    only_a: int
    only_b: int
    neither: int
    groups: int  # the patients, or else the documents, for which either gave it
    kappa: Estimate
    lean: Lean


@dataclass(frozen=True)
class QuestionScores:
    kind: QuestionKind
    documents: int  # that are compared
    differing: int  # of these
    answered_alone: tuple[int, int]  # documents for which only the first, or the second, did
    # By name, those that the kind has. The first is the one to report.
    figures: dict[str, Estimate]
    lean: Lean
    values: dict[str, ValueScores]  # that either gave, in their order; a number has none
    confusion: dict[tuple[str, str], int]  # where there is one value, and it is not a number

    @property
    def leading(self) -> tuple[str, Estimate]:
        return next(iter(self.figures.items()))


@dataclass(frozen=True)
class AnswerAgreement:
    coders: tuple[str, str]
    documents: int  # that both read
    resampled: Resampled
    questions: dict[str, QuestionScores]

    def are_all_of(self, spans: Agreement) -> bool:
        """Whether the project has questions, and no spans to speak of beside them."""
        return bool(self.questions) and not spans.concepts


def measure_answers(
    coders: tuple[str, str],
    questions: Mapping[str, DocumentQuestion],
    documents: Sequence[Answered],
    bootstrap: Bootstrap,
) -> AnswerAgreement:
    """Of documents that both read."""
    scores = {
        question.name: _scores(question, coders, given, bootstrap)
        for question, given in by_question(questions, documents)
    }
    return AnswerAgreement(coders, len(documents), bootstrap.resampled, _corrected(scores))


def _scores(
    question: DocumentQuestion,
    coders: tuple[str, str],
    given: Mapping[int, Given],
    bootstrap: Bootstrap,
) -> QuestionScores:
    pairs = {i: (own[coders[0]], own[coders[1]]) for i, own in given.items() if len(own) == 2}
    ledger = _entered(question, pairs, bootstrap)
    compared, differing = ledger.sums("documents"), ledger.sums("differ")
    values, of_values = _by_value(question, coders, ledger, compared)
    figures = of_values | {"observed": 1 - ratio(differing, compared)}
    if question.kind == "number":
        figures = {"alpha": alpha_of(question, given, bootstrap)[0], **figures}
    if question.kind == "ordered":
        figures |= _weighted_kappas(question, ledger, compared)
    if question.kind != "one":
        figures["mean_difference"] = ratio(ledger.sums("gap"), compared)
    basis = ledger.groups(["documents"]), ledger.groups(["differ"])
    answering = Counter(tuple(coder for coder in own if own[coder]) for own in given.values())
    is_single = question.kind in ("one", "ordered")
    return QuestionScores(
        kind=question.kind,
        documents=len(pairs),
        differing=int(differing[0]),
        answered_alone=(answering[coders[:1]], answering[coders[1:]]),
        figures={name: estimate(samples, *basis) for name, samples in figures.items()},
        lean=_lean(coders, ledger.by_group("gap")),
        values=values,
        confusion=dict(Counter((a[0], b[0]) for a, b in pairs.values())) if is_single else {},
    )


def _entered(
    question: DocumentQuestion,
    pairs: Mapping[int, tuple[tuple[str, ...], tuple[str, ...]]],
    bootstrap: Bootstrap,
) -> Ledger:
    """The gap is by how much the second coder answers higher, or gives more values."""
    ledger, places = Ledger(bootstrap), places_of(question)
    for i, (a, b) in pairs.items():
        ledger.add(i, "documents")
        gap = places[b[0]] - places[a[0]] if places else len(b) - len(a)
        if gap:
            ledger.add(i, "gap", gap)
            ledger.add(i, ("distance", 1), abs(gap))
            ledger.add(i, ("distance", 2), gap**2)
        if gap if question.kind == "number" else a != b:
            ledger.add(i, "differ")
        for value in () if question.kind == "number" else {*a, *b}:
            cell = "only_a" if value not in b else "only_b" if value not in a else "both"
            ledger.add(i, (cell, value))
    return ledger


def _cells(value: str) -> list[Hashable]:
    return [(cell, value) for cell in ("both", "only_a", "only_b")]


def _by_value(
    question: DocumentQuestion, coders: tuple[str, str], ledger: Ledger, compared: Values
) -> tuple[dict[str, ValueScores], dict[str, Values]]:
    """Also the question's coefficients, in each sample, that follow from the values' tables."""
    if question.kind == "number":
        return {}, {}
    used = [value for value in question.values if ledger.documents(_cells(value))]
    # Of two values that exclude each other, to give one more often is to give the other less.
    tested = set(used[1:] if len(used) == 2 and question.kind != "several" else used)
    values = {}
    summed, (products, spread) = np.zeros((4, RESAMPLES + 1)), np.zeros((2, RESAMPLES + 1))
    for value in used:
        names = _cells(value)
        both, only_a, only_b = map(ledger.sums, names)
        table = np.array([both, only_a, only_b, compared - both - only_a - only_b])
        summed += table
        products += (both + only_a) * (both + only_b)
        share = ratio(2 * both + only_a + only_b, 2 * compared)
        spread += share * (1 - share)
        holding = ledger.groups(names)
        own_kappa = estimate(kappa(*table), holding, ledger.groups(names[1:]))
        gaps = ledger.by_group(names[2]) - ledger.by_group(names[1])
        lean = _lean(coders, gaps) if value in tested else Lean()
        yes, a, b, no = map(int, table[:, 0])
        values[value] = ValueScores(yes, a, b, no, holding, own_kappa, lean)
    if question.kind == "several":
        return values, {"kappa": kappa(*summed)}
    gwet_chance = spread / max(1, len(used) - 1)
    return values, {
        "kappa": cohen_kappa(summed[0], compared, products),
        "ac1": beyond_chance(1 - ratio(summed[0], compared), 1 - gwet_chance),
    }


def _weighted_kappas(
    question: DocumentQuestion, ledger: Ledger, compared: Values
) -> dict[str, Values]:
    cells = np.array([list(map(ledger.sums, _cells(value))) for value in question.values])
    of_a, of_b = cells[:, 0] + cells[:, 1], cells[:, 0] + cells[:, 2]
    places = np.array(list(places_of(question).values()))
    distances = abs(places[:, None] - places)
    return {
        name: beyond_chance(
            ledger.sums(("distance", power)) * compared, (of_a * (distances**power @ of_b)).sum(0)
        )
        for power, name in enumerate(("linear_kappa", "quadratic_kappa"), start=1)
    }


def _lean(coders: tuple[str, str], gaps: Values) -> Lean:
    """Not yet corrected. The test's normal tail is too generous where few gaps are not 0."""
    if np.count_nonzero(gaps) < RELIABLE_DIFFERING:
        return Lean()
    return Lean(swap_test(gaps), coders[int(gaps.sum() > 0)])


def _corrected(questions: Mapping[str, QuestionScores]) -> dict[str, QuestionScores]:
    """Every question and every value is another chance of a fluke."""
    leans: dict[_Subject, Lean] = {}
    for name, scores in questions.items():
        leans[name, None] = scores.lean
        leans |= {(name, value): own.lean for value, own in scores.values.items()}
    ps = {subject: lean.p for subject, lean in leans.items() if lean.p is not None}
    corrected: dict[_Subject, Lean] = defaultdict(Lean)
    for subject, p in zip(ps, holm(list(ps.values())), strict=True):
        corrected[subject] = Lean(p, leans[subject].coder if p < LEVEL else None)
    return {
        name: replace(
            scores,
            lean=corrected[name, None],
            values={v: replace(own, lean=corrected[name, v]) for v, own in scores.values.items()},
        )
        for name, scores in questions.items()
    }
