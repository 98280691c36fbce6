"""The JSON Lines that doccano's importer keeps whole, with offsets in UTF-16 units."""

import json
from collections.abc import Sequence
from itertools import count

from doubleread.corpus.model import LABELS, overlapping_pairs
from doubleread.formats.file_names import distinct_names, file_name
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import Parsed
from doubleread.formats.records import Record
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools import jsonl
from doubleread.formats.tools.common import flatten, pieces
from doubleread.formats.values import answers_object
from doubleread.formats.written import (
    BLANK_DOCUMENTS_DROPPED,
    Readings,
    Written,
    predicted_by,
)

_NAME_LENGTH = 90  # doccano stores 100 characters of a label, and a number may have to follow
_ALLOW_OVERLAPS = (
    "Some spans overlap. Create the doccano project with “Allow overlapping spans”, or its "
    "importer drops them without a word."
)
_USE_RELATIONS = (
    "Create the doccano project with “Use relation labeling”, and import the file as "
    "“JSONL(Relation)”, or it takes in no span."
)


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = jsonl.read(file, context)
    parsed.unit = "UTF-16 units"
    return parsed


def write_tasks(model: str, readings: Readings) -> Written:
    """doccano's export replaces the comments with its own, so coders' work loses the mark."""
    return write(model, readings, [predicted_by(model)] if model else [])


def write(layer: str, readings: Readings, comments: Sequence[str] = ()) -> Written:
    written = Written()
    changes = written.changes
    concepts = distinct_names((span.concept for _, r in readings for span in r.spans), _short)
    types = distinct_names((link.type for _, r in readings for link in r.links), _short)
    answered = any(a.question != LABELS for _, reading in readings for a in reading.answers)
    lines, overlaps, numbers = [], False, count(1)
    for document, reading in readings:
        if not document.text:  # doccano refuses it
            changes[BLANK_DOCUMENTS_DROPPED] += 1
            written.others_left_out[flatten.ANSWERS_WITHOUT_TEXT] += len(reading.answers)
            continue
        flatten.count_bare(reading.spans, changes, concepts.__getitem__)
        spans = flatten.continuous(reading.spans, changes)
        overlaps = overlaps or any(overlapping_pairs([span.fragments for span in spans]))
        units = pieces.utf16_offsets(document.text, (span.fragments[0] for span in spans))
        triples = [[units[s.start], units[s.end], concepts[s.concept]] for s in spans]
        links = flatten.relations_among(spans, reading, written)
        changes["relations whose type is renamed"] += sum(types[t] != t for _, t, _ in links)
        marks: Record = {"label": triples}
        if types:
            ids = [next(numbers) for _ in spans]
            marks = {
                "entities": [
                    {"id": key, "start_offset": start, "end_offset": end, "label": concept}
                    for key, (start, end, concept) in zip(ids, triples, strict=True)
                ],
                "relations": [
                    {"from_id": ids[source], "to_id": ids[target], "type": types[name]}
                    for source, name, target in links
                ],
            }
        if answered:
            marks["answers"] = answers_object(a for a in reading.answers if a.question != LABELS)
        # Every line has the same keys: doccano would fill a missing one with NaN, which is no JSON.
        record = {
            "id": document.id,
            "text": document.text,
            **marks,
            "document_labels": reading.labels,
            "meta": dict(document.fields),
            "Comments": comments,  # doccano's own key, which tells readers how the offsets count
        }
        # In ASCII, since doccano guesses the encoding.
        lines.append(json.dumps(record))
    written.add_file(f"{file_name(layer)}.jsonl", lines)
    return written.finished(" ".join([_ALLOW_OVERLAPS] * overlaps + [_USE_RELATIONS] * bool(types)))


def _short(name: str) -> str:
    return name[:_NAME_LENGTH].strip()


# Asked after jsonl, which claims the same files: so it reads only when the user names it.
FORMAT = Format(
    "doccano",
    "doccano",
    jsonl.claims,
    read,
    write,
    rank=jsonl.FORMAT.rank + 1,
    has_features=False,
    write_tasks=write_tasks,
)
