"""Relations and events on their way into a reading. Each is kept, or counted as left out."""

from collections.abc import Collection, Sequence

from doubleread.corpus.model import Event, Reading, Relation, Span, SpanChange
from doubleread.errors import Place
from doubleread.formats import losses
from doubleread.formats.losses import Loss
from doubleread.formats.parsed import Notice, Parsed, RawReading
from doubleread.wording import counted, listing

_ARGUMENT_LOST = "Events are kept without an argument whose span is left out or missing."


def linked_reading(
    raw: RawReading, spans: Sequence[Span], every: Sequence[Span | None], parsed: Parsed
) -> Reading:
    """`every` has what each raw span marks, if anything, and `spans` are those that fit."""
    in_order = tuple(sorted(spans))
    if not (raw.answers or raw.relations or raw.events or raw.codes):
        return Reading(in_order)
    ends: dict[str, Span] = {}
    for raw_span, span in zip(raw.spans, every, strict=True):
        if raw_span.key and span:  # of a mark with several concepts, the first has the links
            ends[raw_span.key] = min(span.bare, ends.get(raw_span.key, span))
    relations, events = [], []
    for link in raw.relations:
        if link.source in ends and link.target in ends:
            source, target = ends[link.source], ends[link.target]
            relations.append(Relation(source, link.type, target, link.attributes))
        else:
            parsed.leave_out(losses.END_LEFT_OUT, raw.place.at(link.line), coder=raw.coder)
    for event in raw.events:
        if event.trigger not in ends:
            parsed.leave_out(losses.END_LEFT_OUT, raw.place.at(event.line), coder=raw.coder)
            continue
        arguments = sorted((role, ends[key]) for role, key in event.arguments if key in ends)
        events.append(Event(ends[event.trigger], tuple(arguments)))
        if len(arguments) < len(event.arguments):
            parsed.notices.append(Notice(raw.place.at(event.line), _ARGUMENT_LOST))
    reading = Reading(
        in_order,
        tuple(sorted(set(raw.answers))),
        tuple(sorted(set(relations))),
        tuple(sorted(set(events))),
        tuple(sorted(set(raw.codes))),
    )
    repeats = len(spans) + len(raw.answers) + len(relations) + len(events) - reading.annotations
    parsed.leave_out(losses.REPEATS, raw.place, repeats, raw.coder)
    return reading


def followed(
    reading: Reading, change: SpanChange, place: Place, lost: list[Loss], notices: list[Notice]
) -> Reading:
    """With each span changed, and nothing twice. The caller counts the spans that it drops."""
    dropped = sum(change(span) is None for span in reading.spans)
    loose = sum(not (change(link.source) and change(link.target)) for link in reading.relations)
    for event in reading.events:
        if change(event.trigger) is None:
            loose += 1
        elif not all(change(span) for _, span in event.arguments):
            notices.append(Notice(place, _ARGUMENT_LOST))
    after = together([reading.following(change)])
    repeats = reading.annotations - after.annotations - dropped - loose
    counts = {losses.END_LEFT_OUT: loose, losses.REPEATS: repeats}
    lost += [Loss(reason, place, count) for reason, count in counts.items() if count]
    return after


def together(readings: Sequence[Reading]) -> Reading:
    """All that these readings of one text hold, each thing once."""
    return Reading(
        tuple(sorted({span for reading in readings for span in reading.spans})),
        tuple(sorted({answer for reading in readings for answer in reading.answers})),
        tuple(sorted({link for reading in readings for link in reading.relations})),
        tuple(sorted({event for reading in readings for event in reading.events})),
        tuple(sorted({code for reading in readings for code in reading.codes})),
        tuple(sorted({quote for reading in readings for quote in reading.unplaced})),
        any(reading.trained_on for reading in readings),
    )


def kinds_in(readings: Collection[Reading]) -> str:
    """As in “5 spans and 2 relations”. Empty where there are only spans."""
    labels = sum(len(reading.labels) for reading in readings if reading.answers)
    counts = {
        "span": sum(len(reading.spans) for reading in readings),
        "document label": labels,
        "answer": sum(len(reading.answers) for reading in readings) - labels,
        "relation": sum(len(reading.relations) for reading in readings),
        "event": sum(len(reading.events) for reading in readings),
    }
    if sum(counts.values()) == counts["span"]:
        return ""
    return listing([counted(count, kind) for kind, count in counts.items() if count])


def annotations_of(reading: Reading) -> list[object]:
    return [*reading.spans, *reading.answers, *reading.relations, *reading.events]
