"""The JSON Lines that doccano's importer keeps whole, with offsets in UTF-16 units."""

import json
from collections import Counter

from doubleread.corpus.model import overlapping_pairs
from doubleread.formats.file_names import distinct_names, file_name
from doubleread.formats.interface import Context, Format
from doubleread.formats.parsed import Parsed
from doubleread.formats.sources import SourceFile
from doubleread.formats.tools import jsonl
from doubleread.formats.tools.common import flatten, pieces
from doubleread.formats.written import (
    BLANK_DOCUMENTS_DROPPED,
    Readings,
    Written,
    every_link,
    other_answers,
)

_NAME_LENGTH = 90  # doccano stores 100 characters of a label, and a number may have to follow
_ALLOW_OVERLAPS = (
    "Some spans overlap. Create the doccano project with “Allow overlapping spans”, or its "
    "importer drops them without a word."
)


def read(file: SourceFile, context: Context) -> Parsed:
    parsed = jsonl.read(file, context)
    parsed.unit = "UTF-16 units"
    return parsed


def write(layer: str, readings: Readings) -> Written:
    changes: Counter[str] = Counter()
    others_left_out: Counter[str] = Counter()
    concepts = distinct_names(
        (span.concept for _, reading in readings for span in reading.spans),
        lambda concept: concept[:_NAME_LENGTH].strip(),
    )
    lines, overlaps = [], False
    for document, reading in readings:
        if not document.text:  # doccano refuses it
            changes[BLANK_DOCUMENTS_DROPPED] += 1
            others_left_out["labels of documents without text"] += len(reading.labels)
            continue
        flatten.count_bare(reading.spans, concepts, changes)
        spans = flatten.continuous(reading.spans, changes)
        overlaps = overlaps or bool(overlapping_pairs([span.fragments for span in spans]))
        units = pieces.utf16_offsets(document.text, (span.fragments[0] for span in spans))
        # Every line has the same keys: doccano would fill a missing one with NaN, which is no JSON.
        record = {
            "id": document.id,
            "text": document.text,
            "label": [[units[s.start], units[s.end], concepts[s.concept]] for s in spans],
            "document_labels": reading.labels,
            "meta": dict(document.fields),
            "Comments": [],  # doccano's own key, which tells readers how the offsets count
        }
        # In ASCII, since doccano guesses the encoding.
        lines.append(json.dumps(record) + "\n")
    return Written(
        {f"{file_name(layer)}.jsonl": "".join(lines).encode()},
        +changes,
        others_left_out=others_left_out + every_link(readings) + other_answers(readings),
        advice=_ALLOW_OVERLAPS if overlaps else "",
    )


# Asked after jsonl, which claims the same files: so it reads only when the user names it.
FORMAT = Format(
    "doccano", "doccano", jsonl.claims, read, write, rank=jsonl.FORMAT.rank + 1, has_features=False
)
