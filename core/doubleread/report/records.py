"""Results as plain values, for JSON. Scripts depend on these keys. Undefined is None."""

from collections.abc import Mapping
from operator import index
from typing import Any

from doubleread.agreement.amounts import Amounts, Marking
from doubleread.agreement.bootstrap import Estimate
from doubleread.agreement.scores import Agreement, Scores
from doubleread.corpus.model import Document, Span
from doubleread.disputes import Dispute
from doubleread.errors import DoublereadError
from doubleread.review.choices import group_key

Record = dict[str, Any]
DISPUTE_COLUMNS = ("id", "document", "kind", "options", "status", "group")
_TRIPLE = ("start", "end", "concept")
_COUNTS = ("both", "only_a", "only_b", "neither", "tokens_a", "tokens_b")
_MENTIONS = ("mentions_a", "mentions_b", "exact_matches", "overlap_matches")


def rounded(value: Any) -> Any:
    """To six decimals throughout, so that output does not vary with the machine's last digits."""
    if isinstance(value, float):
        return round(value, 6) + 0.0
    if isinstance(value, dict):
        return {key: rounded(inner) for key, inner in value.items()}
    return [rounded(inner) for inner in value] if isinstance(value, list | tuple) else value


def span_record(span: Span) -> Record:
    record: Record = {"start": span.start, "end": span.end, "concept": span.concept}
    if len(span.fragments) > 1:
        record["fragments"] = [list(fragment) for fragment in span.fragments]
    if span.attributes:
        values = {name: [v for n, v in span.attributes if n == name] for name, _ in span.attributes}
        record["attributes"] = {name: v[0] if len(v) == 1 else v for name, v in values.items()}
    if span.note:
        record["note"] = span.note
    return record


def span_from(given: Any) -> Span:
    """From a span's record, or from (start, end, concept)."""
    try:
        record = given if isinstance(given, Mapping) else dict(zip(_TRIPLE, given, strict=True))
        fragments = record.get("fragments") or [(record["start"], record["end"])]
        attributes = (
            (str(name), str(value))
            for name, values in record.get("attributes", {}).items()
            for value in (values if isinstance(values, list) else [values])
        )
        pairs = sorted((index(start), index(end)) for start, end in fragments)
        return Span(tuple(pairs), str(record["concept"]), tuple(sorted(attributes)))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        what = (
            f"{given!r} is not a span. Give (start, end, concept), with the start before the end."
        )
        raise DoublereadError(what) from error


def dispute_record(key: str, document: Document, dispute: Dispute, status: str) -> Record:
    options = {coder: list(map(span_record, spans)) for coder, spans in dispute.options.items()}
    group = f"{group_key(dispute, document.text):014x}"
    values = (key, document.id, dispute.kind.value, options, status, group)
    return dict(zip(DISPUTE_COLUMNS, values, strict=True))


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


def estimate_record(name: str, estimate: Estimate) -> Record:
    bounds = {f"{name}_low": estimate.low, f"{name}_high": estimate.high}
    return {name: estimate.value, **bounds, f"{name}_reliable": estimate.reliable}
