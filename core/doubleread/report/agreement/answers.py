"""Agreement on the questions about whole documents: sentences and grids."""

from collections.abc import Iterator

from doubleread.agreement.answer_alpha import LEVELS, AnswerAlphas
from doubleread.agreement.answers import AnswerAgreement, QuestionScores
from doubleread.agreement.bootstrap import RELIABLE_DIFFERING
from doubleread.corpus.questions import KINDS
from doubleread.report.diagnosis.findings import evidence_view
from doubleread.report.grids import Grid, Row, View, interval_notes, with_interval
from doubleread.report.words import in_a_sentence, number
from doubleread.values import replace
from doubleread.wording import counted, listing, percent

FIGURES = {  # with their headings
    "kappa": "κ",
    "observed": "Same answer",
    "ac1": "Gwet’s AC1",
    "linear_kappa": "Weighted κ\nlinear",
    "quadratic_kappa": "Weighted κ\nquadratic",
    "alpha": "Krippendorff’s α\ninterval",
    "mean_difference": "Mean difference\n{b} − {a}",
}
_SYMBOLS = {"kappa": "κ", "alpha": "α"}
_MEANINGS = {
    "observed": "“Same answer” is the share of the documents in which they gave exactly the same.",
    "ac1": "AC1 stays readable where one value is so common that κ is low for a few differences.",
    "linear_kappa": "Weighted κ counts a near miss for less than a far one.",
    "mean_difference": "The mean difference is in steps of an order, in a number’s own unit, or in "
    "values chosen for a document.",
}
WHEN_NAMED = (
    f"A coder is named where the two differ in {RELIABLE_DIFFERING} or more documents, by more "
    "than chance would give among this many questions and values (Holm’s correction)."
)
_WIDEST_MATRIX, _LISTED = 12, 30
_FEWEST_TO_NAME = 3  # documents or patients
ANSWERED = "answered-"  # starts the name of a finding that is a cell of a question's table


def disputes_view(question: str) -> View:
    return {"kind": ["answer"], "topic": question}


def answers_headline(result: AnswerAgreement) -> str:
    if len(result.questions) == 1:
        return question_headline(result, next(iter(result.questions)))
    who, asked = listing(result.coders), counted(len(result.questions), "question")
    ranked = sorted(
        (scores.leading[1].value, name)
        for name, scores in result.questions.items()
        if scores.leading[1].value is not None
    )
    if len(ranked) == 1:
        return question_headline(result, ranked[0][1])
    if not ranked:
        return f"Agreement between {who} is undefined on each of the {asked}."
    least, most = (
        f"“{name}” ({_SYMBOLS[result.questions[name].leading[0]]} = {number(value)})"
        for value, name in (ranked[0], ranked[-1])
    )
    shared = f"in the {counted(result.documents, 'document')} that both read"
    if ranked[0][0] == ranked[-1][0]:
        return f"Of {asked} {shared}, {who} agree on none less than on {least}."
    return f"Of {asked} {shared}, {who} agree least on {least} and most on {most}."


def question_headline(result: AnswerAgreement, name: str) -> str:
    scores, who = result.questions[name], listing(result.coders)
    figure, estimate = scores.leading
    if estimate.value is None:
        return f"Agreement between {who} on “{name}” is undefined: {why_undefined(scores)}."
    same = percent(1 - scores.differing / scores.documents)
    score = f"{_SYMBOLS[figure]} = {in_a_sentence(estimate, named=True)}"
    return (
        f"On “{name}”, {who} agree with {score}. They gave "
        f"the same answer for {same} of {counted(scores.documents, 'document')}."
    )


def why_undefined(scores: QuestionScores) -> str | None:
    if scores.leading[1].value is not None:
        return None
    return "both always gave the same value" if scores.documents else "no document has both answers"


def question_basis(result: AnswerAgreement, name: str) -> str:
    scores = result.questions[name]
    said = f"It takes {KINDS[scores.kind]}."
    alone = [
        f"{counted(count, 'document')} for which only {coder} answered"
        for coder, count in zip(result.coders, scores.answered_alone, strict=True)
        if count
    ]
    if scores.kind == "several" and scores.documents:
        said += " Each value is a yes or a no, and κ is that of their summed tables."
        return said + (f" Compared as no to every value: {listing(alone)}." if alone else "")
    return said + (f" Not compared: {listing(alone)}." if alone else "")


def leanings(result: AnswerAgreement, name: str, naming: bool = True) -> Iterator[str]:
    """A sentence only where the data supports one. Each may begin by `naming` the question."""
    scores, on = result.questions[name], f"On “{name}”, " if naming else ""

    def other(coder: str) -> str:
        return result.coders[coder == result.coders[0]]

    if coder := scores.lean.coder:
        gap = number(abs(scores.figures["mean_difference"].value or 0), 2)
        habit = "chooses more values" if scores.kind == "several" else "answers higher"
        unit = " steps" if scores.kind == "ordered" else ""
        yield f"{on}{coder} {habit} than {other(coder)}, by {gap}{unit} on average."
    for value, own in scores.values.items():
        if coder := own.lean.coder:
            fewer, more = sorted(own.both + alone for alone in (own.only_a, own.only_b))
            yield (
                f"{on}{coder} answers “{value}” more often than {other(coder)}: for "
                f"{counted(more, 'document')} against {fewer:,}."
            )


def leaning_sentence(result: AnswerAgreement, name: str) -> str:
    return " ".join(leanings(result, name, naming=False)) or no_leaning(result)


def no_leaning(result: AnswerAgreement) -> str:
    a, b = result.coders
    return f"The data does not show that {a} or {b} leans to any answer more than the other."


def questions_grid(result: AnswerAgreement) -> Grid:
    """With a column for each figure that some question has."""
    shown = [f for f in FIGURES if any(f in q.figures for q in result.questions.values())]
    rows = []
    for name, scores in result.questions.items():
        cells = {figure: with_interval(estimate) for figure, estimate in scores.figures.items()}
        if why := why_undefined(scores):
            cells[scores.leading[0]] += f"\n{why}"
        counts = [f"{scores.documents:,}", f"{scores.differing:,}"]
        links = {0: disputes_view(name)} if scores.differing or any(scores.answered_alone) else {}
        links |= {2: cell_view(name, None, None)} if scores.differing else {}
        figures = [cells.get(figure, "") for figure in shown]
        rows.append(Row([f"{name}\n{KINDS[scores.kind]}", *counts, *figures], links=links))
    a, b = result.coders
    headings = ["Question", "Documents\ncompared", "Documents\nthat differ"]
    headings += [FIGURES[figure].format(a=a, b=b) for figure in shown]
    meanings = " ".join(_MEANINGS[figure] for figure in shown if figure in _MEANINGS)
    return Grid(headings, rows, [meanings, *interval_notes(rows, result.resampled)])


def detail_grids(result: AnswerAgreement, name: str) -> dict[str, Grid]:
    """By title, those that the question has."""
    scores, grids = result.questions[name], {}
    if scores.confusion:
        is_wide = len(scores.values) > _WIDEST_MATRIX
        grids["Which answer is taken for which"] = (_mix_ups if is_wide else _matrix)(result, name)
    if scores.values and (scores.kind == "several" or len(scores.values) > 2):
        grids["Each value"] = _values_grid(result, name)
    return grids


def _matrix(result: AnswerAgreement, name: str) -> Grid:
    scores, (a, b) = result.questions[name], result.coders
    apart = {cell: count for cell, count in scores.confusion.items() if cell[0] != cell[1]}
    rows = []
    for x in scores.values:
        differing = {i: y for i, y in enumerate(scores.values, start=1) if (x, y) in apart}
        rows.append(
            Row(
                [x, *(f"{scores.confusion.get((x, y), 0):,}" for y in scores.values)],
                links={i: cell_view(name, x, y) for i, y in differing.items()},
                shades={i: apart[x, y] / max(apart.values()) for i, y in differing.items()},
            )
        )
    note = f"Documents, by {a}’s answer in the rows and {b}’s in the columns."
    return Grid([a, *(f"{value}\n{b}" for value in scores.values)], rows, [note])


def _mix_ups(result: AnswerAgreement, name: str) -> Grid:
    cells = sorted((-n, x, y) for (x, y), n in result.questions[name].confusion.items() if x != y)
    rows = [Row([x, y, f"{-n:,}"], links={2: cell_view(name, x, y)}) for n, x, y in cells[:_LISTED]]
    note = (
        f"With more than {_WIDEST_MATRIX} values, the most frequent differences stand in for the "
        f"whole table: {len(rows):,} of {len(cells):,}."
    )
    return Grid([*result.coders, "Documents"], rows, [note], text_columns=(0, 1))


def _values_grid(result: AnswerAgreement, name: str) -> Grid:
    values, rows = result.questions[name].values, []
    # Free text has as many values as documents.
    is_cut = len(values) > _LISTED and result.questions[name].kind != "several"
    for value in sorted(values, key=lambda v: -values[v].groups)[:_LISTED] if is_cut else values:
        own = values[value]
        counts = [f"{count:,}" for count in (own.both, own.only_a, own.only_b, own.neither)]
        sides = {2: (own.only_a, (value, None)), 3: (own.only_b, (None, value))}
        links = {i: cell_view(name, *cell) for i, (count, cell) in sides.items() if count}
        rows.append(
            Row([value, *counts, with_interval(own.kappa), own.lean.coder or ""], links=links)
        )
    a, b = result.coders
    notes = [
        f"Documents for which each gave the value. {WHEN_NAMED}",
        *([f"These are the {_LISTED} most frequent of {len(values):,} values."] if is_cut else []),
    ]
    return Grid(
        ["Value", "Both", f"Only {a}", f"Only {b}", "Neither", "κ", "Gives it more often"],
        rows,
        notes + interval_notes(rows, result.resampled),
        text_columns=(0, 6),
    )


def cell_view(question: str, a: str | None, b: str | None) -> View:
    """Where the first coder alone has the one value, and the second the other. None is any."""
    return {**disputes_view(question), **evidence_view(question, a, b, prefix=ANSWERED)}


def alphas_headline(result: AnswerAlphas) -> str:
    ranked = sorted(
        (alpha.estimate.value, name)
        for name, alpha in result.alphas.items()
        if alpha.estimate.value is not None
    )
    who = listing(result.coders)
    if not ranked:
        return f"Krippendorff’s α of {who} is undefined on every question."
    if len(ranked) == 1:
        name = ranked[0][1]
        alpha = in_a_sentence(result.alphas[name].estimate, named=True)
        return f"On “{name}”, {who} have a Krippendorff’s α of {alpha}."
    low, high = (f"{number(value)} (“{name}”)" for value, name in (ranked[0], ranked[-1]))
    return f"Over {len(ranked)} questions, the Krippendorff’s α of {who} runs from {low} to {high}."


def alphas_grid(result: AnswerAlphas) -> Grid:
    rows = [
        Row(
            [name, LEVELS[result.kinds[name]], f"{own.documents:,}", with_interval(own.estimate)],
            links={0: disputes_view(name)},
        )
        for name, own in result.alphas.items()
    ]
    notes = ["On the documents for which two or more of them answered."]
    headings = ["Question", "Level", "Documents", "Krippendorff’s α"]
    return Grid(headings, rows, notes + interval_notes(rows, result.resampled), (0, 1))


def without_rare_values(result: AnswerAgreement) -> AnswerAgreement:
    """For a file that quotes nothing: an answer that is seldom given may be free text."""

    def withheld(scores: QuestionScores) -> QuestionScores:
        rare = [value for value, own in scores.values.items() if own.groups < _FEWEST_TO_NAME]
        names = {value: value for value in scores.values}
        names |= {value: f"[rare value {i}]" for i, value in enumerate(rare, start=1)}
        return replace(
            scores,
            values={names[value]: own for value, own in scores.values.items()},
            confusion={(names[x], names[y]): n for (x, y), n in scores.confusion.items()},
        )

    return replace(result, questions={name: withheld(q) for name, q in result.questions.items()})
