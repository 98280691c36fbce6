"""Relations, events and codes as JSON, in our own JSONL and tables. Spans go by their keys."""

from collections.abc import Mapping
from typing import Any

from doubleread.corpus.model import Code, Reading, Span
from doubleread.formats.parsed import UNTYPED, RawEvent, RawReading, RawRelation
from doubleread.formats.records import Record, first_of, objects_in
from doubleread.formats.values import as_name, attributes_from, attributes_object
from doubleread.values import replace

# Each key, with one that its entries have. Other programs' files use these keys for other things.
_SIGNS = {"relations": "source", "events": "trigger", "codes": "attribute"}


def own_keys(record: Mapping[str, Any]) -> set[str]:
    """Those under which the record has what `links_object` writes."""
    return {
        key
        for key, sign in _SIGNS.items()
        if isinstance(entries := record.get(key), list) and entries
        if all(isinstance(entry, dict) and sign in entry for entry in entries)
    }


def with_links(reading: RawReading, record: Mapping[str, Any], line: int) -> RawReading:
    """Also takes doccano's relations."""
    own = own_keys(record)
    listed = record.get("relations")
    entries = listed if isinstance(listed, list) else []
    relations = (
        RawRelation(
            line,
            as_name(first_of(entry, "source", "from_id")),
            as_name(entry.get("type")) or UNTYPED,
            as_name(first_of(entry, "target", "to_id")),
            attributes_from(entry.get("attributes") or {}) if "relations" in own else (),
        )
        for entry in (entry if isinstance(entry, dict) else {} for entry in entries)
    )
    events = (
        RawEvent(
            line,
            as_name(entry["trigger"]),
            tuple(
                (as_name(argument.get("role")) or UNTYPED, as_name(argument.get("span")))
                for argument in objects_in(entry, "arguments")
            ),
        )
        for entry in (record["events"] if "events" in own else ())
    )
    codes = (
        Code(*(as_name(entry.get(key)) for key in ("attribute", "value", "name")))
        for entry in (record["codes"] if "codes" in own else ())
    )
    return replace(
        reading,
        relations=(*reading.relations, *relations),
        events=(*reading.events, *events),
        codes=(*reading.codes, *codes),
    )


def links_object(reading: Reading, keys: Mapping[Span, int]) -> Record:
    """Without the keys that would be empty."""
    relations = [
        {"source": keys[link.source], "type": link.type, "target": keys[link.target]}
        | ({"attributes": attributes_object(link.attributes)} if link.attributes else {})
        for link in reading.relations
    ]
    events = [
        {
            "trigger": keys[event.trigger],
            "arguments": [{"role": role, "span": keys[span]} for role, span in event.arguments],
        }
        for event in reading.events
    ]
    codes = [{"attribute": c.attribute, "value": c.value, "name": c.name} for c in reading.codes]
    return {key: part for key, part in zip(_SIGNS, (relations, events, codes), strict=True) if part}
