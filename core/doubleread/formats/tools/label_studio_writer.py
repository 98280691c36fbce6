"""Writes Label Studio's JSON: a task for each document."""

import json
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from itertools import groupby

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.corpus.model import LABELS, Reading, Span
from doubleread.formats.columns import plain_heading
from doubleread.formats.file_names import file_name
from doubleread.formats.records import Record
from doubleread.formats.tools.common import flatten
from doubleread.formats.values import attributes_object
from doubleread.formats.written import Readings, Written, training_mark
from doubleread.wording import listing

FIELD_LENGTH = 200  # a longer value is another text, not a fact about the document


def write(layer: str, readings: Readings) -> Written:
    """No `completed_by` is written, since Label Studio accepts only its own users there."""
    # The importer takes an annotation that does not say for ground truth.
    is_truth = {"ground_truth": layer == ADJUDICATED}
    return _write(
        layer, readings, lambda results, _: {"annotations": [{"result": results} | is_truth]}
    )


def write_tasks(model: str, readings: Readings) -> Written:
    def predictions(results: list[Record], reading: Reading) -> Record:
        prediction = {"model_version": model, "result": results, **training_mark(reading)}
        return {"predictions": [prediction] if model else []}

    return _write(model, readings, predictions)


def _write(
    layer: str, readings: Readings, work: Callable[[list[Record], Reading], Record]
) -> Written:
    """`work` makes a task's annotations or predictions of its results."""
    written = Written()
    changes = written.changes
    spans = [span for _, reading in readings for span in reading.spans]
    attributes = {name for span in spans for name, _ in span.attributes}
    # No two tags of a labelling configuration may have one name, so ours give way to attributes.
    tags = {tag: _free(tag, attributes) for tag in ("text", "label", "note", "document_labels")}
    questions = {LABELS: tags["document_labels"]}  # their tags
    for name in sorted({a.question for _, r in readings for a in r.answers} - {LABELS}):
        questions[name] = _free(name, {*attributes, *tags.values(), *questions.values()})
        changes["questions renamed"] += questions[name] != name
    tasks = []
    for number, (document, reading) in enumerate(readings, start=1):
        data = {"text": document.text, "document": document.id}
        meta: dict[str, str] = {}
        for name, value in document.fields.items():
            if plain_heading(name) == "document" or name == "text":
                changes["fields called “text” or “document” dropped"] += 1
            else:
                (data if len(value) <= FIELD_LENGTH else meta)[name] = value
        pieces = flatten.continuous(reading.spans, changes)
        links = flatten.relations_among(pieces, reading, written)
        flatten.count_names_of_codes(reading, changes)
        results = [*_regions(pieces, document.text, tags), *_answers(reading, questions, tags)]
        results += (_relation(*link) for link in links)
        # The importer numbers the tasks afresh, but the SDK's converter needs an id.
        task = {"id": number, "data": data, "meta": meta, **work(results, reading)}
        tasks.append(json.dumps(task, ensure_ascii=False))
    written.add_file(f"{file_name(layer)}.json", ["[", ",\n".join(tasks), "]"])
    return written.finished(_needed_tags(readings, tags, attributes, questions))


def _free(name: str, taken: Collection[str]) -> str:
    return _free(f"{name}_", taken) if name in taken else name


def _needed_tags(
    readings: Readings,
    tags: Mapping[str, str],
    attributes: Collection[str],
    questions: Mapping[str, str],
) -> str:
    needed = [f'<Text name="{tags["text"]}" value="$text">', f'<Labels name="{tags["label"]}">']
    needed += [f'<Choices name="{name}" perRegion="true">' for name in sorted(attributes)]
    if any(span.note for _, reading in readings for span in reading.spans):
        needed.append(f'<TextArea name="{tags["note"]}" perRegion="true">')
    asked = sorted({answer.question for _, reading in readings for answer in reading.answers})
    needed += [f'<Choices name="{questions[name]}" choice="multiple">' for name in asked]
    if types := sorted({link.type for _, reading in readings for link in reading.links}):
        needed.append(f"<Relations> with {listing(types)}")
    return f"The project's labelling configuration in Label Studio needs {', '.join(needed)}."


def _regions(pieces: Sequence[Span], text: str, tags: Mapping[str, str]) -> Iterator[Record]:
    for i, span in enumerate(pieces):
        where = {"start": span.start, "end": span.end, "text": span.text_in(text)}
        for control, kind, value in _controls(span, tags):
            yield {"id": _region_id(i), **_result(control, kind, where | value, tags)}


def _answers(
    reading: Reading, questions: Mapping[str, str], tags: Mapping[str, str]
) -> Iterator[Record]:
    for name, answers in groupby(reading.answers, key=lambda answer: answer.question):
        yield _result(questions[name], "choices", {"choices": [a.value for a in answers]}, tags)


def _result(control: str, kind: str, value: Record, tags: Mapping[str, str]) -> Record:
    return {"from_name": control, "to_name": tags["text"], "type": kind, "value": value}


def _relation(source: int, name: str, target: int) -> Record:
    ends = {"from_id": _region_id(source), "to_id": _region_id(target)}
    return {**ends, "type": "relation", "direction": "right", "labels": [name]}


def _region_id(position: int) -> str:
    return f"s{position + 1}"


def _controls(span: Span, tags: Mapping[str, str]) -> Iterator[tuple[str, str, Record]]:
    yield tags["label"], "labels", {"labels": [span.concept]}
    for name, values in attributes_object(span.attributes).items():
        yield name, "choices", {"choices": values if isinstance(values, list) else [values]}
    if span.note:
        yield tags["note"], "textarea", {"text": [span.note]}
