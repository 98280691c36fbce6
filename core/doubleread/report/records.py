"""Results as plain values, for JSON. Scripts depend on these keys. Undefined is None."""

from collections.abc import Mapping
from operator import index
from typing import Any

from doubleread.agreement.bootstrap import Estimate, Resampled
from doubleread.corpus.model import Document, Span
from doubleread.disputes import Dispute
from doubleread.errors import DoublereadError
from doubleread.review.choices import group_key

Record = dict[str, Any]
DISPUTE_COLUMNS = ("id", "document", "kind", "options", "status", "group")
_TRIPLE = ("start", "end", "concept")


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
    return {
        "id": key,
        "document": document.id,
        "kind": dispute.kind.value,
        "options": options,
        "status": status,
        "group": f"{group_key(dispute, document.text):014x}",
    }


def estimate_record(name: str, estimate: Estimate) -> Record:
    bounds = {f"{name}_low": estimate.low, f"{name}_high": estimate.high}
    return {name: estimate.value, **bounds, f"{name}_reliable": estimate.reliable}


def resampled_record(resampled: Resampled) -> Record:
    return {"resampled": f"{resampled.unit}s", "resampled_count": resampled.count}


def scope_record(concept: str | None) -> Record:
    return {"level": "overall" if concept is None else "concept", "concept": concept}
