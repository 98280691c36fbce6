"""Label Studio's exports: JSON (a task with its annotations), JSON-MIN and CSV (a row for each)."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import PurePosixPath
from urllib.parse import unquote

from doubleread.errors import Place, Problem
from doubleread.formats import losses
from doubleread.formats.accounts import is_numbered
from doubleread.formats.alignment import text_id
from doubleread.formats.columns import may_be_row_number, plain_heading
from doubleread.formats.decoding import head_of
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import Notice, Parsed, RawReading, RawSpan, clean_name, trying
from doubleread.formats.records import (
    TRIPLES,
    Record,
    first_of,
    from_first_record,
    id_field,
    json_records,
    object_in,
    objects_in,
    predictor,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.text_fields import LINK, text_field
from doubleread.formats.tools.label_studio_results import Annotation, read_results
from doubleread.formats.tools.label_studio_rows import answer_roles, as_task, csv_records
from doubleread.formats.tools.label_studio_writer import FIELD_LENGTH, write, write_tasks
from doubleread.formats.tools.table import header_in
from doubleread.formats.values import as_fields, as_name, as_user, whole_number
from doubleread.values import replace

GROUND_TRUTH = "ground truth"
_PREDICTIONS_LEFT_OUT = (
    "The predictions beside the coders' work are left out, unless you ask for them (--model)."
)
_JSON = re.compile(r"\s*[\[{]")
_SIGNS = re.compile(r'"(completed_by|from_name|lead_time|was_cancelled|total_annotations)"\s*:')
_SHAPES = re.compile(r'"data"\s*:\s*\{|"annotation_id"\s*:|"labels"\s*:\s*\[\s*"')


@dataclass(frozen=True)
class _Task:
    place: Place
    number: str
    data: Record
    meta: Record
    annotations: list[Annotation]

    def spans_on(self, tag: str) -> list[RawSpan]:
        return [span for annotation in self.annotations for span in annotation.spans.get(tag, ())]

    @property
    def marked_tags(self) -> set[str]:
        tags = {tag for annotation in self.annotations for tag in annotation.spans}
        return set(filter(self.spans_on, tags))


def claims(file: SourceFile, head: str, context: Context) -> bool:
    if not _JSON.match(head):
        if file.suffix not in (".csv", ".tsv"):
            return file.suffix == ".json" and bool(_SIGNS.search(head))
        header = set(map(plain_heading, header_in(head, {})))
        return {"annotator", "annotationid"} <= header and header.isdisjoint(["start", "begin"])
    if not re.match(r"\s*\[\s*\{", head):
        return bool(_SIGNS.search(head) and _SHAPES.search(head) and not TRIPLES.search(head))
    if '"passages"' in head or '"_input_hash"' in head or TRIPLES.search(head):
        return False
    # In JSON-MIN, a long first text or many untouched tasks may fill the head.
    return bool(_SIGNS.search(head) or _SHAPES.search(head)) or b'"lead_time"' in file.read()


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path)
    is_json = file.suffix == ".json" or from_first_record(head_of(file))
    records = list((json_records if is_json else csv_records)(file, parsed, context))
    tasks = []
    roles = answer_roles(records, context.columns, parsed)
    answered = any(record.get("annotations") or record.get("completions") for _, record in records)
    parsed.has_both = answered and any(_predictions(record) for _, record in records)
    if parsed.has_both and not context.predictions:
        parsed.notices.append(Notice(file.place(), _PREDICTIONS_LEFT_OUT))
    for place, record in records:
        with trying(parsed, place):
            full = isinstance(record.get("data"), dict)
            whole = record if full else as_task(record, roles, place, parsed)
            tasks.append(_task(whole, place, parsed, context.predictions or not answered))
    keys = _text_keys(tasks, file, context)
    if keys is None:
        return parsed
    first = next(iter(keys.values()))
    for task in tasks:
        marked = {keys[tag] for tag in task.marked_tags}
        if not all(isinstance(task.data.get(key), str) for key in {first, *marked}):
            what = f"Task {task.number} has no text."
            parsed.problems.append(Problem(task.place, what, "Export a project that labels text."))
    if not parsed.problems:
        named_by = id_field((_fields(task, keys), task.data[first]) for task in tasks)
        parsed.readings = [reading for task in tasks for reading in _readings(task, keys, named_by)]
    return parsed


def _task(record: Record, place: Place, parsed: Parsed, with_predictions: bool) -> _Task:
    listed = objects_in(record, "annotations") or objects_in(record, "completions")
    annotations = [_annotation(annotation, place, parsed) for annotation in listed]
    unread = {"drafts": losses.DRAFTS}
    if with_predictions:
        annotations += [_prediction(made, place, parsed) for made in _predictions(record)]
    else:
        unread["predictions"] = losses.MACHINE
    for key, reason in unread.items():
        items = record[key] if isinstance(record.get(key), list) else []
        results = (item.get("result") for item in items if isinstance(item, dict))
        count = sum(len(result) for result in results if isinstance(result, list))
        parsed.leave_out(reason, place, count)
    annotations = annotations or [Annotation(RawReading(place, "", (), status="unopened"))]
    number = as_name(whole_number(as_name(record.get("id"))) or record.get("id"))
    return _Task(place, number, record["data"], object_in(record, "meta"), annotations)


def _annotation(annotation: Record, place: Place, parsed: Parsed) -> Annotation:
    who = annotation.get("completed_by")
    coder = as_user(who.get("email") or who.get("id") if isinstance(who, dict) else who)
    results = objects_in(annotation, "result")
    blank = RawReading(place, "", (), coder=coder)
    if annotation.get("was_cancelled") or annotation.get("skipped"):
        parsed.leave_out(losses.REJECTED, place, len(results), coder)
        return Annotation(replace(blank, status="skipped"))
    if annotation.get("ground_truth") is True:
        blank = replace(blank, coder=GROUND_TRUTH, reference=True)
    elif is_numbered(coder):
        blank = replace(blank, created=_digits(annotation.get("created_at"))[:14])
    return read_results(results, replace(blank, saved=_saved(annotation)), parsed)


def _predictions(record: Record) -> list[Record]:
    """Some exports have only their numbers."""
    listed = record.get("predictions")
    items = listed if isinstance(listed, list) else []
    return [item for item in items if isinstance(item, dict) and "result" in item]


def _prediction(prediction: Record, place: Place, parsed: Parsed) -> Annotation:
    """Label Studio calls a version that was not given “undefined”."""
    version = as_name(prediction.get("model_version"))
    nameless = "predictions" if parsed.has_both else None
    name = nameless if version in ("", "undefined") else version
    saved, (_, trained_on) = _saved(prediction), predictor(prediction)
    blank = RawReading(place, "", (), coder=name, saved=saved, model=True, trained_on=trained_on)
    return read_results(objects_in(prediction, "result"), blank, parsed)


def _saved(annotation: Record) -> float:
    return float(_digits(first_of(annotation, "updated_at", "created_at")).ljust(20, "0"))


def _digits(time: object) -> str:
    """The kinds of export spell a time differently. Fourteen digits give it to the second."""
    return re.sub(r"[^0-9]", "", as_name(time))[:20]


def _text_keys(tasks: Sequence[_Task], file: SourceFile, context: Context) -> dict[str, str] | None:
    """The field that each tag shows, in the order of the fields. None while one is in question.

    The labelling configuration, which says so, is not exported.
    """
    fields = list(dict.fromkeys(k for t in tasks for k, v in t.data.items() if isinstance(v, str)))
    tags = sorted({tag for task in tasks for tag in task.marked_tags}) or [""]
    if not fields:
        return dict.fromkeys(tags, "text")
    keys = {}
    for tag in tags:
        marked = [(task.data, task.spans_on(tag)) for task in tasks]
        keys[tag] = text_field(tag, fields, marked, file, context, alone=len(tags) == 1)
    if None in keys.values():
        return None
    return {tag: field for field in fields for tag in tags if keys[tag] == field}


def _fields(task: _Task, keys: Mapping[str, str]) -> dict[str, str]:
    others = {k: v for k, v in task.data.items() if k not in keys.values()}
    single = as_fields({k: v for k, v in others.items() if not isinstance(v, list | dict)})
    return as_fields(task.meta) | {k: v for k, v in single.items() if len(v) <= FIELD_LENGTH}


def _readings(task: _Task, keys: Mapping[str, str], named_by: str | None) -> Iterator[RawReading]:
    """A task that shows several texts is a document for each. The first has its answers."""
    fields = _fields(task, keys)
    name = fields.pop(named_by) if named_by else task.number
    for position, key in enumerate(dict.fromkeys(keys.values())):
        if not isinstance(text := task.data.get(key), str):
            continue
        document = (f"{name} ({key})" if position else name) if name else text_id(text)
        if linked := LINK.fullmatch(text):  # the task holds only the address of a text file
            path = unquote(text).partition("?d=")[2] or unquote(text).partition("?")[0]
            document = clean_name(PurePosixPath(path).stem) or document
        for annotation in task.annotations:
            tags = (tag for tag in annotation.spans if keys.get(tag) == key)
            spans = [span for tag in tags for span in annotation.spans[tag]]
            relations = annotation.reading.relations
            if relations and len(set(keys.values())) > 1:  # each goes with its source's text
                homes = {s.key: keys[tag] for tag, own in annotation.spans.items() for s in own}
                first = next(iter(keys.values()))
                relations = tuple(r for r in relations if homes.get(r.source, first) == key)
            yield replace(
                annotation.reading,
                document=document,
                text=None if linked else text,
                spans=tuple(_with_line_breaks(span, text) for span in spans),
                answers=() if position else annotation.reading.answers,
                relations=relations,
                fields=fields,
                row_number=not (named_by or linked),
                maybe_row_number=not linked and may_be_row_number(named_by or "", document),
            )


def _with_line_breaks(span: RawSpan, text: str) -> RawSpan:
    """In a quote, Label Studio writes a line break as a backslash and an n."""
    if span.quote is None or "\\n" not in span.quote or span.quote in text:
        return span
    return replace(span, quote=span.quote.replace("\\n", "\n"))


FORMAT = Format(
    "label-studio", "Label Studio", claims, read, write, has_features=False, write_tasks=write_tasks
)
