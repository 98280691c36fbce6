"""Prodigy's db-out: a line for each answer that a coder gave to a task."""

import re
from collections import defaultdict

from doubleread.corpus.model import LABELS, Answer
from doubleread.errors import Place
from doubleread.formats import losses
from doubleread.formats.alignment import text_id
from doubleread.formats.columns import may_be_row_number
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import (
    UNTYPED,
    BadRecordError,
    Notice,
    Parsed,
    RawReading,
    RawRelation,
    RawSpan,
    Status,
    trying,
)
from doubleread.formats.records import (
    PREDICTED_BY,
    TRAINED_ON,
    TRIPLES,
    Record,
    id_field,
    json_records,
    object_in,
    objects_in,
    predictor,
)
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools.prodigy_writer import write, write_tasks
from doubleread.formats.values import (
    as_coder,
    as_concept,
    as_fields,
    as_name,
    as_offset,
    as_quote,
    shown,
)
from doubleread.values import replace

_ANSWERS: dict[str, Status] = {
    "accept": "finished",
    "reject": "rejected",
    "ignore": "skipped",
    "": "machine",  # a task that was prepared, but never answered
}
_YES_OR_NO = ("ner", "spans", "classification")  # views in which nothing can be marked
_NO_MARKING = ("choice", "text_input", "html")  # views that ask about the whole text
_OWN_KEYS = {"text", "answer", "view_id", "html", "label", "flagged", "user_input"}
_OWN_KEYS |= {PREDICTED_BY, TRAINED_ON}
_SECONDS = re.compile(r"[0-9]+(\.[0-9]+)?")
_SIGNS = re.compile(
    r'"(_input_hash|_task_hash|_view_id)"\s*:|"answer"\s*:\s*"(accept|reject|ignore)"'
)


def claims(file: SourceFile, head: str, context: Context) -> bool:
    return bool(re.match(r"[\s\[]*\{", head) and _SIGNS.search(head) and not TRIPLES.search(head))


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = Parsed(origin=file.path)
    records = list(json_records(file, parsed, context))
    answered = any(record.get("answer") for _, record in records)
    # The tasks in which a model found nothing have no span to name it.
    sources = {_source(record) for _, record in records} - {None}
    predicted = not answered and (context.predictions or bool(sources))
    only_source = sources.pop() if len(sources) == 1 else None
    for place, record in records:
        with trying(parsed, place):
            if predicted:
                parsed.readings.append(_prediction(record, only_source, place, parsed))
            else:
                parsed.readings.append(_reading(record, place, parsed))
    _mind_skips(parsed)
    if key := id_field((reading.fields, reading.text or "") for reading in parsed.readings):
        parsed.readings = [
            replace(
                reading,
                document=reading.fields[key],
                row_number=False,
                maybe_row_number=may_be_row_number(key, reading.fields[key]),
            )
            for reading in parsed.readings
        ]
    return parsed


def _source(record: Record) -> str | None:
    spans = record["spans"] if isinstance(record.get("spans"), list) else []
    names = (as_name(span.get("source")) for span in spans if isinstance(span, dict))
    return predictor(record)[0] or next(filter(None, names), None)


def _prediction(task: Record, only_source: str | None, place: Place, parsed: Parsed) -> RawReading:
    """A task that nobody has answered holds what a model suggests."""
    model = _source(task) or only_source
    as_answered = task | {"answer": "accept", "_view_id": None, "_annotator_id": model}
    reading = _reading(as_answered, place, parsed)
    return replace(reading, model=True, trained_on=predictor(task)[1])


def _mind_skips(parsed: Parsed) -> None:
    """An answer about the whole text is no reading if the coder skipped the task of marking it."""
    statuses = defaultdict(set)
    for reading in parsed.readings:
        statuses[reading.coder, reading.document].add(reading.status)
    for i, reading in enumerate(parsed.readings):
        given = statuses[reading.coder, reading.document]
        skipped = "finished" not in given and given & {"skipped", "rejected"}
        if reading.status == "unsure" and skipped:
            parsed.readings[i] = replace(reading, status="skipped")


def _reading(record: Record, place: Place, parsed: Parsed) -> RawReading:
    text, answer, view = record.get("text"), as_name(record.get("answer")), record.get("_view_id")
    if not isinstance(text, str):
        raise BadRecordError("The line has no “text”.", "Export a dataset of text tasks.")
    if answer.lower() not in _ANSWERS:
        what = f"The answer {shown(answer)} is not accept, reject or ignore."
        raise BadRecordError(what, "Correct it, or export again.")
    status = _ANSWERS[answer.lower()]
    # What a review accepted by itself keeps the view of the task, but has the coders' versions.
    review = view == "review" or bool(record.get("versions") and record.get("sessions"))
    coder = as_coder(record.get("_annotator_id")) or as_coder(record.get("_session_id"))
    coder = None if review else coder
    items = objects_in(record, "spans")
    labelled = [item for item in items if item.get("label") not in (None, "")]
    parsed.leave_out(losses.HIGHLIGHTS, place, len(items) - len(labelled), coder)
    parsed.leave_out(losses.ANSWERS, place, int(bool(record.get("user_input"))), coder)
    # Blocks of views can hold spans only if the text was cut into tokens for that.
    bare_blocks = view == "blocks" and not {"tokens", "spans"} & record.keys()
    unmarkable = view in _NO_MARKING or bare_blocks
    answers, label = _chosen(record), as_name(record.get("label"))
    if view == "classification" and label and status in ("finished", "rejected"):
        parsed.leave_out(losses.MACHINE, place, len(labelled), coder)
        answers.append(Answer(label, "yes" if status == "finished" else "no"))
        status, labelled = "unsure", []
    elif view in _YES_OR_NO:
        reason = losses.ANSWERS if view == "classification" else losses.YES_OR_NO
        parsed.leave_out(reason, place, max(1, len(labelled)), coder)
        status, labelled = "machine", []
    elif unmarkable and status == "finished" and not labelled:
        status = "unsure"  # unless another pass marked the text
    if review:
        what = "Of a review, only the result is read. Import each coder's own dataset beside it."
        parsed.notices.append(Notice(place, what))
    other_keys = {k: v for k, v in record.items() if k not in _OWN_KEYS and not k.startswith("_")}
    single = {k: v for k, v in other_keys.items() if not isinstance(v, list | dict)}
    saved, links = as_name(record.get("_timestamp")), objects_in(record, "relations")
    return RawReading(
        place,
        text_id(text),
        tuple(_span(item, place, bool(links)) for item in labelled),
        text,
        coder=coder,
        fields=as_fields({**object_in(record, "meta"), **single}),
        answers=tuple(answers),
        relations=tuple(_relation(link, place) for link in links),
        status=status,
        reference=review,
        row_number=True,
        saved=float(saved) if _SECONDS.fullmatch(saved) else 0,
        task=f"{as_name(record.get('_task_hash'))} {unmarkable} {label}",
    )


def _chosen(record: Record) -> list[Answer]:
    """An option's id is often only its position, so it goes by the text that the coder saw."""
    options, chosen = record.get("options"), record.get("accept")
    if not chosen or not isinstance(chosen, list):
        return []
    texts = {
        as_name(option.get("id")): as_name(option.get("text"))
        for option in (options if isinstance(options, list) else ())
        if isinstance(option, dict)
    }
    return [Answer(LABELS, texts.get(key) or key) for key in map(as_name, chosen) if key]


def _span(item: Record, place: Place, linked: bool) -> RawSpan:
    fragment = as_offset(item.get("start")), as_offset(item.get("end"))
    concept, key = as_concept(item.get("label")), _key(item) if linked else ""
    return RawSpan(place.line, (fragment,), concept, as_quote(item.get("text")), key=key)


def _relation(link: Record, place: Place) -> RawRelation:
    """An end may be a bare token, which has no label and so is no span."""
    source, target = (_key(object_in(link, end)) for end in ("head_span", "child_span"))
    return RawRelation(place.line, source, as_name(link.get("label")) or UNTYPED, target)


def _key(item: Record) -> str:
    return " ".join(as_name(item.get(key)) for key in ("start", "end", "label"))


FORMAT = Format(
    "prodigy", "Prodigy", claims, read, write, has_features=False, write_tasks=write_tasks
)
