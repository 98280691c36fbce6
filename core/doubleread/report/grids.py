"""Tables worded for reading, the same on a page and in a terminal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from doubleread.agreement.amounts import Amount, Amounts
from doubleread.agreement.bootstrap import Estimate
from doubleread.agreement.scores import Agreement, Scores
from doubleread.corpus.model import Layer
from doubleread.experiment.curves import FIRST_CONCEPT, MACRO, MEASURES, MICRO, Point
from doubleread.experiment.findings import Findings, relative_change
from doubleread.experiment.results import Series
from doubleread.experiment.verdict import Comparison
from doubleread.report import words
from doubleread.report.sentences import UNRELIABLE, verdict_words
from doubleread.report.words import OVERALL, interval, number, p_value, signed
from doubleread.taggers.engines import LEARNER_NAMES

PENDING = "…"
HOLDING = "Documents\nthat hold it"
# What to show on the Compare page, as the parts of its address.
View = Mapping[str, str | list[str]]


@dataclass(frozen=True)
class Row:
    cells: Sequence[str]  # after a line break comes smaller print, such as an interval
    concept: str | None = None
    total: bool = False
    links: Mapping[int, View] = field(default_factory=dict)  # by column
    shades: Mapping[int, float] = field(default_factory=dict)  # by column, from 0 to 1


@dataclass(frozen=True)
class Grid:
    headings: Sequence[str]
    rows: Sequence[Row]
    notes: Sequence[str] = ()
    text_columns: Sequence[int] = field(default=(0,))  # the others hold numbers


def records_grid(records: Sequence[Mapping[str, object]], columns: Sequence[str]) -> Grid:
    def cell(value: object) -> str:
        return f"{value:,}" if isinstance(value, int) else str(value)

    rows = [Row([cell(record[name]) for name in columns]) for record in records]
    worded = [i for i, name in enumerate(columns) if any(isinstance(r[name], str) for r in records)]
    return Grid([name.capitalize() for name in columns], rows, text_columns=worded)


def layers_grid(layers: Mapping[str, Layer]) -> Grid:
    rows = [Row([x.name, x.kind, f"{x.documents:,}", f"{x.spans:,}"]) for x in layers.values()]
    return Grid(["Layer", "Kind", "Documents", "Spans"], rows, text_columns=(0, 1))


def scores_grid(result: Agreement) -> Grid:
    rows = []
    notes: dict[str, None] = {}
    for name, scores in [*result.concepts.items(), (None, result.overall)]:
        estimates = (scores.kappa, scores.f1, scores.exact_f1, scores.overlap_f1)
        cells = [with_interval(one) for one in estimates]
        if scores.undefined_because:
            cells[0] += f"\n{scores.undefined_because}"
        if scores.kappa.value is not None and scores.kappa.dropped:
            left_out = f"κ is undefined in {scores.kappa.dropped:,} of its interval’s random draws."
            notes[f"{name or OVERALL}: {left_out}"] = None
        rows.append(Row([name or OVERALL, f"{scores.documents:,}", *cells], name, name is None))
    headings = ["Concept", HOLDING, "κ", "F1", "Mention F1\nexact", "Mention F1\noverlap"]
    return Grid(headings, rows, [*unreliable_note(rows), *notes])


def counts_grid(result: Agreement) -> Grid:
    def cells(s: Scores) -> list[str]:
        counts = (s.both, s.only_a, s.only_b, s.neither, s.mentions_a, s.mentions_b)
        return [f"{count:,}" for count in (*counts, s.exact_matches, s.overlap_matches)]

    (a, b), units = result.coders, f"\n{result.unit}s"
    headings = [
        "Concept",
        f"Both{units}",
        f"Only {a}{units}",
        f"Only {b}{units}",
        f"Neither{units}",
    ]
    headings += [f"Mentions\n{a}", f"Mentions\n{b}", "Matches\nexact", "Matches\noverlap"]
    rows = [Row([name, *cells(scores)], name) for name, scores in result.concepts.items()]
    note = "The last row sums the concepts that either coder used."
    return Grid(headings, [*rows, Row([OVERALL, *cells(result.overall)], total=True)], [note])


def amounts_grid(result: Amounts) -> Grid:
    def cells(amount: Amount, digits: int) -> list[str]:
        ratio = with_interval(amount.ratio, digits=2)
        return [number(amount.a, digits), number(amount.b, digits), ratio]

    a, b = result.coders
    headings = ["Concept", HOLDING]
    for name in ("Tokens", "Mentions", "Tokens per mention"):
        headings += [f"{name}\n{a}", f"{name}\n{b}", f"Ratio\n{b} ÷ {a}"]
    markings = [*result.concepts.items(), (None, result.overall)]
    rows = [
        Row(
            [
                name or OVERALL,
                f"{one.documents:,}",
                *cells(one.tokens, 0),
                *cells(one.mentions, 0),
                *cells(one.length, 1),
            ],
            name,
            name is None,
        )
        for name, one in markings
    ]
    notes = unreliable_note(rows)
    if any(words.UNDEFINED in row.cells[2:] for row in rows):
        notes.append("A ratio is undefined where the coder that it divides by marked nothing.")
    return Grid(headings, rows, notes)


def settings_grid(findings: Findings) -> Grid:
    """The paper's Table 2: the authoritative and the non-authoritative setting side by side."""
    rows = []
    for learner in findings.learners:
        for alpha in (0, 1, None):
            own, other = (findings.at(learner, alpha, share) for share in (0, 100))
            cells = [_batch(findings, alpha), LEARNER_NAMES[learner]]
            cells.append(number(other.kappa) if other else PENDING)
            cells += [*_change(own, other, MICRO), *_change(own, other, MACRO)]
            rows.append(Row(cells, total=alpha is None))
    headings = ["Tested against (α)", "Learner", "κ\nat λ = 100"]
    for average in ("Micro", "Macro"):
        headings += [
            f"{average} F1\nα’s labels, λ = 0",
            f"{average} F1\nβ’s labels, λ = 100",
            "Change",
        ]
    return Grid(headings, rows, ["The change is in per cent of the value at λ = 0."], (0, 1))


def curve_grid(findings: Findings) -> Grid:
    rows = [
        Row(
            [
                *(_batch(findings, alpha), LEARNER_NAMES[learner], str(point.step)),
                number(point.kappa),
                *(number(point.score(s, measure)) for s in (MICRO, MACRO) for measure in MEASURES),
            ]
        )
        for learner in findings.learners
        for alpha in (0, 1)
        for point in findings.series(Series.MIX, learner, alpha)
    ]
    scores = [f"{average}\n{name}" for average in ("Micro", "Macro") for name in ("P", "R", "F1")]
    return Grid(["α", "Learner", "λ", "κ", *scores], rows, text_columns=(0, 1))


def concepts_grid(
    findings: Findings, learner: str, alpha: int, comparison: Comparison | None, tolerance: float
) -> Grid:
    own, other = (findings.at(learner, alpha, share) for share in (0, 100))
    costs = {cost.concept: cost for cost in comparison.costs} if comparison else {}
    rows, notes = [], []
    for scope, name in [*enumerate(findings.concepts, FIRST_CONCEPT), (MICRO, None)]:
        cells = [name or OVERALL]
        for point in (own, other):
            convention = point.convention(scope) if point else ""
            cells.append(_score(point, scope) + (f"\n{convention}" if convention else ""))
        if cost := costs.get(name):
            loss = cost.loss
            low, high = (None if end is None else 100 * end for end in (loss.low, loss.high))
            cells += [with_interval(Estimate(100 * loss.value, low, high), digits=1)]
            cells += [number(loss.p, 2), verdict_words(cost, tolerance).replace(": ", "\n")]
        rows.append(Row(cells, name, name is None))
    headings = ["Concept", *(f"F1\ntrained on {findings.coders[i]}" for i in (alpha, 1 - alpha))]
    if costs:
        headings += ["Loss\nF1 points", "p\ncoder test", "Verdict"]
        notes.append("Each concept is judged on its own, without a correction for their number.")
    return Grid(headings, rows, notes, (0, 5))


def tests_grid(findings: Findings, comparisons: Sequence[Comparison]) -> Grid:
    """The paper's Table 4, with the coder test beside it."""
    rows = [
        Row(
            [
                *(findings.coders[one.alpha], LEARNER_NAMES[one.learner]),
                *(p_value(one.micro_p), p_value(one.macro_p)),
                p_value(one.costs[0].loss.p) if one.costs else "not run",
            ]
        )
        for one in comparisons
    ]
    headings = ["Tested against (α)", "Learner", "Paper’s test, p\nmicro F1"]
    headings += ["Paper’s test, p\nmacro F1", "Coder test, p\nmicro F1"]
    note = (
        "The paper’s test compares two fitted models and ignores the luck of the training set, so "
        "it finds differences too readily. The coder test refits, and the verdict rests on it."
    )
    return Grid(headings, rows, [note], (0, 1))


def others_grid(findings: Findings, series: Sequence[Series]) -> Grid:
    """Self-consistency (the paper's Table 3), the reference lines or the learning curves."""
    rows = [
        Row(
            [
                *(findings.coders[alpha], LEARNER_NAMES[learner], findings.trained_on(point)),
                number(point.documents, 0),
                *(number(point.score(MICRO, measure)) for measure in MEASURES),
                _score(point, MACRO),
            ]
        )
        for learner in findings.learners
        for alpha in (0, 1)
        for kind in series
        for point in findings.series(kind, learner, alpha)
    ]
    headings = ["Tested against (α)", "Learner", "Trained on", "Documents"]
    headings += ["Micro\nprecision", "Micro\nrecall", "Micro\nF1", "Macro\nF1"]
    return Grid(headings, rows, text_columns=(0, 1, 2))


def with_interval(estimate: Estimate, digits: int = 3) -> str:
    bounds = interval(estimate, digits)
    return number(estimate.value, digits) + (
        f"\n{bounds}{'' if estimate.reliable else ' †'}" if bounds else ""
    )


def unreliable_note(rows: Sequence[Row]) -> list[str]:
    marked = any(" †" in cell for row in rows for cell in row.cells[1:])
    return [f"† {UNRELIABLE}"] * marked


def _batch(findings: Findings, alpha: int | None) -> str:
    return "Average" if alpha is None else findings.coders[alpha]


def _score(point: Point | None, scope: int) -> str:
    return number(point.score(scope, "f1")) if point else PENDING


def _change(own: Point | None, other: Point | None, scope: int) -> list[str]:
    if not own or not other:
        return [_score(own, scope), _score(other, scope), PENDING]
    change = relative_change(own.score(scope, "f1"), other.score(scope, "f1"))
    worded = words.UNDEFINED if change is None else f"{signed(change, 2)}%"
    return [_score(own, scope), _score(other, scope), worded]
