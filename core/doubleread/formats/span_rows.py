"""Readings as the rows that `span_table` reads."""

import json

from doubleread.corpus.model import Span
from doubleread.formats.values import attributes_object
from doubleread.formats.written import Readings

Cell = str | int
HEADER = ["document", "coder", "start", "end", "concept", "quote", "fragments", "attributes"]


def table_rows(layer: str, readings: Readings) -> tuple[list[str], list[dict[str, Cell]]]:
    """The header, and a row for each span or empty reading. A document's first row has its text."""
    fields = sorted({f"field:{name}" for document, _ in readings for name in document.fields})
    labelled = ["document labels"] if any(reading.labels for _, reading in readings) else []
    rows: list[dict[str, Cell]] = []
    for document, reading in readings:
        shared = {f"field:{name}": value for name, value in document.fields.items()}
        shared |= {"document": document.id, "coder": layer}
        if reading.labels:
            shared["document labels"] = json.dumps(reading.labels, ensure_ascii=False)
        first, *others = [_span_cells(span, document.text) for span in reading.spans] or [{}]
        rows += [{**shared, **first, "text": document.text}, *({**shared, **x} for x in others)]
    return [*HEADER, "note", *labelled, *fields, "text"], rows


def _span_cells(span: Span, text: str) -> dict[str, Cell]:
    cells: dict[str, Cell] = {"start": span.start, "end": span.end, "concept": span.concept}
    cells |= {"quote": span.text_in(text), "note": span.note}
    if len(span.fragments) > 1:
        cells["fragments"] = ";".join(f"{start} {end}" for start, end in span.fragments)
    if span.attributes:
        cells["attributes"] = json.dumps(attributes_object(span.attributes), ensure_ascii=False)
    return cells
