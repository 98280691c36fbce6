"""Readings as the rows that `span_table` reads."""

import json
from collections import defaultdict
from collections.abc import Iterator

from doubleread.corpus.model import LABELS, Reading, Span
from doubleread.formats.json_links import links_object
from doubleread.formats.sheet import cells_of, headings_of
from doubleread.formats.values import attributes_object
from doubleread.formats.written import Readings

Cell = str | int
HEADER = ["document", "coder", "start", "end", "concept", "quote", "fragments", "attributes"]


def table_rows(layer: str, readings: Readings) -> tuple[list[str], list[dict[str, Cell]]]:
    """The header, and a row for each span or empty reading. A document's first row has its text."""
    fields = sorted({f"field:{name}" for document, _ in readings for name in document.fields})
    labelled = ["document labels"] if any(reading.labels for _, reading in readings) else []
    asked = headings_of(a for _, read in readings for a in read.answers if a.question != LABELS)
    rows: list[dict[str, Cell]] = []
    for document, reading in readings:
        shared = {f"field:{name}": value for name, value in document.fields.items()}
        shared |= {"document": document.id, "coder": layer}
        if reading.labels:
            shared["document labels"] = json.dumps(reading.labels, ensure_ascii=False)
        shared |= {asked[q]: cell for q, cell in cells_of(reading.answers).items() if q in asked}
        own = [_span_cells(span, document.text) for span in reading.spans]
        if reading.relations or reading.events or reading.codes:
            own = [cells | links for cells, links in zip(own, _link_cells(reading), strict=True)]
        first, *others = own or [{}]
        rows += [{**shared, **first, "text": document.text}, *({**shared, **x} for x in others)]
    linked = ["span id", "span links"] if any("span id" in row for row in rows) else []
    return [*HEADER, "note", *linked, *labelled, *asked.values(), *fields, "text"], rows


def _link_cells(reading: Reading) -> Iterator[dict[str, Cell]]:
    """Each span's row has the links that start at it, and the names of its codes."""
    keys = {span.bare: i for i, span in enumerate(reading.spans, start=1)}
    relations, events, codes = defaultdict(list), defaultdict(list), defaultdict(list)
    for link in reading.relations:
        relations[keys[link.source]].append(link)
    for event in reading.events:
        events[keys[event.trigger]].append(event)
    for code in reading.codes:
        codes[code.attribute, code.value].append(code)
    for i, span in enumerate(reading.spans, start=1):
        pairs = [*span.attributes, *(pair for link in relations[i] for pair in link.attributes)]
        named = tuple(code for pair in pairs for code in codes[pair])
        links = links_object(Reading((), (), tuple(relations[i]), tuple(events[i]), named), keys)
        yield {"span id": i, "span links": json.dumps(links, ensure_ascii=False) if links else ""}


def _span_cells(span: Span, text: str) -> dict[str, Cell]:
    cells: dict[str, Cell] = {"start": span.start, "end": span.end, "concept": span.concept}
    cells |= {"quote": span.text_in(text), "note": span.note}
    if len(span.fragments) > 1:
        cells["fragments"] = ";".join(f"{start} {end}" for start, end in span.fragments)
    if span.attributes:
        cells["attributes"] = json.dumps(attributes_object(span.attributes), ensure_ascii=False)
    return cells
