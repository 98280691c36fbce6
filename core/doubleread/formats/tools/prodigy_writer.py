"""Writes Prodigy's JSON Lines: answered tasks for `db-in`, or open ones for its manual recipes."""

import json
from collections import Counter
from collections.abc import Mapping

from doubleread.corpus.model import Document, Reading, overlapping_pairs
from doubleread.formats.columns import plain_heading
from doubleread.formats.file_names import file_name
from doubleread.formats.records import PREDICTED_BY, Record
from doubleread.formats.tools.common import flatten
from doubleread.formats.written import BLANK_DOCUMENTS_DROPPED, Readings, Written, training_mark

_OVERLAPS = "Some spans overlap. Use the recipe spans.manual, since ner.manual cannot show those."


def write(layer: str, readings: Readings) -> Written:
    return _write(layer, readings, {"answer": "accept", "_annotator_id": layer}, {})


def write_tasks(model: str, readings: Readings) -> Written:
    """Prodigy's own recipes name a model in each of its spans in this way."""
    return _write(model, readings, {PREDICTED_BY: model} if model else {}, {"source": model})


def _write(layer: str, readings: Readings, on_task: Record, on_span: Record) -> Written:
    written = Written()
    lines, overlaps = [], False
    for document, reading in readings:
        reading = flatten.visible(reading, document.text, written)
        if not document.text.strip():  # Prodigy passes over it
            written.changes[BLANK_DOCUMENTS_DROPPED] += 1
            written.others_left_out[flatten.ANSWERS_WITHOUT_TEXT] += len(reading.answers)
            continue
        answers = len(reading.answers) - len(reading.labels)
        written.others_left_out["answers, for which the format has no place"] += answers
        marks = _marks(document.text, reading, on_span, written)
        overlaps |= any(overlapping_pairs([((s["start"], s["end"]),) for s in marks["spans"]]))
        # The first key tells readers whose file this is, however long the text.
        task = {"_view_id": "spans_manual", **on_task, "text": document.text, **marks}
        task |= training_mark(reading) | {"meta": _meta(document, written.changes)}
        lines.append(json.dumps(task))
    written.add_file(f"{file_name(layer)}.jsonl", lines)
    return written.finished(_OVERLAPS * overlaps)


def _marks(text: str, reading: Reading, on_span: Record, written: Written) -> Record:
    """With our own tokens, since Prodigy refuses a span that does not fit those that it makes."""
    flatten.count_bare(reading.spans, written.changes)
    pieces = flatten.continuous(reading.spans, written.changes)
    tokens = flatten.spaced_tokens(text, pieces)
    starting = {token.start: i for i, token in enumerate(tokens)}
    ending = {token.end: i for i, token in enumerate(tokens)}
    spans: list[Record] = [
        {
            "start": piece.start,
            "end": piece.end,
            "token_start": starting[piece.start],
            "token_end": ending[piece.end],
            "label": piece.concept,
        }
        for piece in pieces
    ]
    marks: Record = {
        "spans": [span | on_span for span in spans],
        "tokens": [
            {"text": text[start:end], "start": start, "end": end, "id": i, "ws": has_space}
            for i, (start, end, has_space) in enumerate(tokens)
        ],
    }
    if links := flatten.relations_among(pieces, reading, written):
        marks["relations"] = [_relation(spans[a], name, spans[b]) for a, name, b in links]
    if reading.labels:
        marks["accept"] = reading.labels
    return marks


def _relation(source: Record, name: str, target: Record) -> Record:
    tokens = {"head": source["token_end"], "child": target["token_end"]}
    return {**tokens, "head_span": source, "child_span": target, "label": name}


def _meta(document: Document, changes: Counter[str]) -> Mapping[str, str]:
    fields = {k: v for k, v in document.fields.items() if plain_heading(k) != "document"}
    changes["fields called “document” dropped"] += len(document.fields) - len(fields)
    return {"document": document.id, **fields}
