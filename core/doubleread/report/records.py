"""Results as plain values, for JSON. Scripts depend on these keys. Undefined is None."""

from collections.abc import Mapping
from operator import index
from typing import Any

from doubleread.agreement.bootstrap import Estimate, Resampled
from doubleread.corpus.model import Annotation, Answer, Attributes, Document, Relation, Span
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
        record["attributes"] = _attributes_record(span.attributes)
    if span.note:
        record["note"] = span.note
    return record


def annotation_record(annotation: Annotation) -> Record:
    match annotation:
        case Answer(question, value):
            return {"question": question, "value": value}
        case Relation(source, name, target, attributes):
            record = {"source": span_record(source), "type": name, "target": span_record(target)}
            return record | ({"attributes": _attributes_record(attributes)} if attributes else {})
    return span_record(annotation)


def _attributes_record(attributes: Attributes) -> Record:
    values = {name: [v for n, v in attributes if n == name] for name, _ in attributes}
    return {name: own[0] if len(own) == 1 else own for name, own in values.items()}


def _attributes_from(record: Mapping[str, Any]) -> Attributes:
    pairs = (
        (str(name), str(value))
        for name, values in record.get("attributes", {}).items()
        for value in (values if isinstance(values, list) else [values])
    )
    return tuple(sorted(pairs))


def annotation_from(given: Any) -> Annotation:
    """From the record of a span, an answer or a relation, or from (start, end, concept)."""
    keys = given.keys() if isinstance(given, Mapping) else set()
    if keys >= {"question", "value"}:
        return Answer(str(given["question"]), str(given["value"]))
    if keys >= {"source", "type", "target"}:
        source, target = span_from(given["source"]), span_from(given["target"])
        return Relation(source, str(given["type"]), target, _attributes_from(given))
    return span_from(given)


def span_from(given: Any) -> Span:
    """From a span's record, or from (start, end, concept)."""
    try:
        record = given if isinstance(given, Mapping) else dict(zip(_TRIPLE, given, strict=True))
        fragments = record.get("fragments") or [(record["start"], record["end"])]
        pairs = sorted((index(start), index(end)) for start, end in fragments)
        return Span(tuple(pairs), str(record["concept"]), _attributes_from(record))
    except (AttributeError, KeyError, TypeError, ValueError) as error:
        what = (
            f"{given!r} is not a span. Give (start, end, concept), with the start before the end."
        )
        raise DoublereadError(what) from error


def dispute_record(key: str, document: Document, dispute: Dispute[Any], status: str) -> Record:
    options = {coder: list(map(annotation_record, own)) for coder, own in dispute.options.items()}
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


def pair_record(coders: tuple[str, str], resampled: Resampled) -> Record:
    return {"coder_a": coders[0], "coder_b": coders[1]} | resampled_record(resampled)


def scope_record(concept: str | None) -> Record:
    return {"level": "overall" if concept is None else "concept", "concept": concept}
