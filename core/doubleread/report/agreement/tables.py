"""Agreement and amounts as JSON and as DataFrames. Scripts depend on these keys."""

from __future__ import annotations

from typing import TYPE_CHECKING

from doubleread.agreement.amounts import Amounts, Marking
from doubleread.agreement.scores import Agreement, Scores
from doubleread.report.records import Record, estimate_record, resampled_record, scope_record
from doubleread.report.tables import frame

if TYPE_CHECKING:
    import pandas as pd

_COUNTS = ("both", "only_a", "only_b", "neither", "tokens_a", "tokens_b")
_MENTIONS = ("mentions_a", "mentions_b", "exact_matches", "overlap_matches")


def scores_record(scores: Scores) -> Record:
    return {
        **estimate_record("kappa", scores.kappa),
        **estimate_record("f1", scores.f1),
        **estimate_record("exact_f1", scores.exact_f1),
        **estimate_record("overlap_f1", scores.overlap_f1),
        **{name: getattr(scores, name) for name in _COUNTS + _MENTIONS},
        "documents_holding": scores.documents,
        "dropped_resamples": scores.kappa.dropped,
        "undefined_because": scores.undefined_because,
    }


def agreement_record(result: Agreement) -> Record:
    return {
        "coders": list(result.coders),
        "documents": result.documents,
        **resampled_record(result.resampled),
        "single_coded": dict(zip(result.coders, result.single_coded, strict=True)),
        "unit": result.unit,
        "units": result.units,
        **scores_record(result.overall),
        **estimate_record("mean_kappa", result.mean_kappa),
        "mentions_without_tokens": result.tokenless,
        "concepts": {name: scores_record(scores) for name, scores in result.concepts.items()},
    }


def marking_record(marking: Marking) -> Record:
    record: Record = {}
    amounts = {"mentions": marking.mentions, "tokens": marking.tokens, "length": marking.length}
    for name, amount in amounts.items():
        whole = name != "length"
        for side, value in (("a", amount.a), ("b", amount.b)):
            record[f"{name}_{side}"] = int(value or 0) if whole else value
        record |= estimate_record(f"{name}_ratio", amount.ratio)
    return record | {
        "documents_holding": marking.documents,
        "p": marking.p,
        "marks_more": marking.marks_more,
    }


def amounts_record(result: Amounts) -> Record:
    concepts = {name: marking_record(marking) for name, marking in result.concepts.items()}
    return marking_record(result.overall) | {"concepts": concepts}


def agreement_table(result: Agreement) -> pd.DataFrame:
    basis = _basis(result) | {"unit": result.unit, "units": result.units}
    overall, *rows = (
        scope_record(concept) | scores_record(scores) | basis
        for concept, scores in [(None, result.overall), *result.concepts.items()]
    )
    return frame([overall | estimate_record("mean_kappa", result.mean_kappa), *rows])


def amounts_table(result: Amounts) -> pd.DataFrame:
    return frame(
        scope_record(concept) | marking_record(marking) | _basis(result)
        for concept, marking in [(None, result.overall), *result.concepts.items()]
    )


def _basis(result: Agreement | Amounts) -> Record:
    coders = {"coder_a": result.coders[0], "coder_b": result.coders[1]}
    return coders | {"documents": result.documents} | resampled_record(result.resampled)
