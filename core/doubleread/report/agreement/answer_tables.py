"""Agreement on questions as JSON and as DataFrames. Scripts depend on these keys."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from doubleread.agreement.answer_alpha import LEVELS, AnswerAlphas
from doubleread.agreement.answers import AnswerAgreement, QuestionScores, ValueScores
from doubleread.agreement.bootstrap import Estimate
from doubleread.corpus.questions import DocumentQuestion
from doubleread.report.agreement.answers import FIGURES, why_undefined
from doubleread.report.records import Record, estimate_record, pair_record, resampled_record
from doubleread.report.tables import frame

if TYPE_CHECKING:
    import pandas as pd

_ABSENT = Estimate(None, reliable=False)


def answers_record(result: AnswerAgreement, alphas: AnswerAlphas | None = None) -> Record:
    """By question. `alphas` are those of all coders, where there are more than these two."""
    records = {
        name: _question_record(scores)
        | {"values": {value: _value_record(own) for value, own in scores.values.items()}}
        | {"confusion": _confusion_records(scores)}
        for name, scores in result.questions.items()
    }
    if alphas:
        for name in records.keys() & alphas.alphas:
            records[name]["all_coders"] = _alpha_record(alphas, name)
    return records


def answer_tables(result: AnswerAgreement) -> dict[str, pd.DataFrame]:
    basis, questions = pair_record(result.coders, result.resampled), result.questions.items()
    return {
        "answers": frame(
            {"question": name, **_question_record(scores), **basis} for name, scores in questions
        ),
        "answer_values": frame(
            {"question": name, "value": value, **_value_record(own), **basis}
            for name, scores in questions
            for value, own in scores.values.items()
        ),
        "answer_confusion": frame(
            (
                {"question": name, **cell, **basis}
                for name, scores in questions
                for cell in _confusion_records(scores)
            ),
            ("question", "value_a", "value_b", "count", "coder_a", "coder_b"),
        ),
    }


def alphas_table(result: AnswerAlphas) -> pd.DataFrame:
    return frame({"question": name, **_alpha_record(result, name)} for name in result.alphas)


def questions_table(questions: Mapping[str, DocumentQuestion]) -> pd.DataFrame:
    rows = ({"question": q.name, "kind": q.kind, "values": [*q.values]} for q in questions.values())
    return frame(rows, ("question", "kind", "values"))


def _question_record(scores: QuestionScores) -> Record:
    """Every question has every key. A figure that its kind lacks is None."""
    record: Record = {"kind": scores.kind, "documents": scores.documents}
    for name in FIGURES:
        record |= estimate_record(name, scores.figures.get(name, _ABSENT))
    return record | {
        "differing": scores.differing,
        "answered_only_a": scores.answered_alone[0],
        "answered_only_b": scores.answered_alone[1],
        "p": scores.lean.p,
        "answers_higher": scores.lean.coder,
        "undefined_because": why_undefined(scores),
    }


def _value_record(scores: ValueScores) -> Record:
    counts = {name: getattr(scores, name) for name in ("both", "only_a", "only_b", "neither")}
    lean = {"p": scores.lean.p, "more_often": scores.lean.coder}
    return counts | estimate_record("kappa", scores.kappa) | lean


def _confusion_records(scores: QuestionScores) -> list[Record]:
    at = {value: i for i, value in enumerate(scores.values)}
    cells = sorted(scores.confusion, key=lambda cell: (at[cell[0]], at[cell[1]]))
    return [{"value_a": a, "value_b": b, "count": scores.confusion[a, b]} for a, b in cells]


def _alpha_record(result: AnswerAlphas, name: str) -> Record:
    return {
        "level": LEVELS[result.kinds[name]],
        "documents": result.alphas[name].documents,
        **estimate_record("alpha", result.alphas[name].estimate),
        "coders": list(result.coders),
        **resampled_record(result.resampled),
    }
