"""Writes Label Studio's JSON: a task for each document."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Mapping

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.corpus.model import Reading, Span
from doubleread.formats.columns import plain_heading
from doubleread.formats.file_names import file_name
from doubleread.formats.records import Record
from doubleread.formats.tools.common import flatten
from doubleread.formats.values import attributes_object
from doubleread.formats.written import Readings, Written, every_link, other_answers

FIELD_LENGTH = 200  # a longer value is another text, not a fact about the document


def write(layer: str, readings: Readings) -> Written:
    """No `completed_by` is written, since Label Studio accepts only its own users there."""
    changes: Counter[str] = Counter()
    spans = [span for _, reading in readings for span in reading.spans]
    attributes = {name for span in spans for name, _ in span.attributes}
    # No two tags of a labelling configuration may have one name, so ours give way to attributes.
    tags = {tag: _free(tag, attributes) for tag in ("text", "label", "note", "document_labels")}
    tasks = []
    for number, (document, reading) in enumerate(readings, start=1):
        data = {"text": document.text, "document": document.id}
        meta: dict[str, str] = {}
        for name, value in document.fields.items():
            if plain_heading(name) == "document" or name == "text":
                changes["fields called “text” or “document” dropped"] += 1
            else:
                (data if len(value) <= FIELD_LENGTH else meta)[name] = value
        annotation = {
            "result": _results(reading, document.text, tags, changes),
            # The importer takes an annotation that does not say for ground truth.
            "ground_truth": layer == ADJUDICATED,
        }
        # The importer numbers the tasks afresh, but the SDK's converter needs an id.
        task = {"id": number, "data": data, "meta": meta, "annotations": [annotation]}
        tasks.append(json.dumps(task, ensure_ascii=False))
    content = "[\n" + ",\n".join(tasks) + "\n]\n"
    files = {f"{file_name(layer)}.json": content.encode()}
    return Written(
        files,
        +changes,
        others_left_out=every_link(readings) + other_answers(readings),
        advice=_needed_tags(readings, tags, attributes),
    )


def _free(name: str, taken: Collection[str]) -> str:
    return _free(f"{name}_", taken) if name in taken else name


def _needed_tags(readings: Readings, tags: Mapping[str, str], attributes: Collection[str]) -> str:
    needed = [f'<Text name="{tags["text"]}" value="$text">', f'<Labels name="{tags["label"]}">']
    needed += [f'<Choices name="{name}" perRegion="true">' for name in sorted(attributes)]
    if any(span.note for _, reading in readings for span in reading.spans):
        needed.append(f'<TextArea name="{tags["note"]}" perRegion="true">')
    if any(reading.labels for _, reading in readings):
        needed.append(f'<Choices name="{tags["document_labels"]}" choice="multiple">')
    return f"The project's labelling configuration in Label Studio needs {', '.join(needed)}."


def _results(
    reading: Reading, text: str, tags: Mapping[str, str], changes: Counter[str]
) -> list[Record]:
    def result(control: str, kind: str, value: Record) -> Record:
        return {"from_name": control, "to_name": tags["text"], "type": kind, "value": value}

    results: list[Record] = []
    for number, span in enumerate(flatten.continuous(reading.spans, changes), start=1):
        where = {"start": span.start, "end": span.end, "text": span.text_in(text)}
        results += [
            {"id": f"s{number}", **result(control, kind, where | value)}
            for control, kind, value in _controls(span, tags)
        ]
    if reading.labels:
        results.append(result(tags["document_labels"], "choices", {"choices": reading.labels}))
    return results


def _controls(span: Span, tags: Mapping[str, str]) -> Iterator[tuple[str, str, Record]]:
    yield tags["label"], "labels", {"labels": [span.concept]}
    for name, values in attributes_object(span.attributes).items():
        yield name, "choices", {"choices": values if isinstance(values, list) else [values]}
    if span.note:
        yield tags["note"], "textarea", {"text": [span.note]}
