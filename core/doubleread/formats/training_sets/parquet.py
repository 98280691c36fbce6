"""Parquet files that Hugging Face's `datasets.load_dataset` takes by their folder.

Not JSON Lines, whose reader guesses each column's type, and takes an id like a date for a time.
"""

import io
import json
from collections.abc import Mapping, Sequence

from doubleread.corpus.splits import DEV
from doubleread.formats.records import Record
from doubleread.formats.tools.common import flatten
from doubleread.formats.training_sets.examples import Example, write_sets
from doubleread.formats.written import Readings, Written

_FILE_STEMS = {DEV: "validation"}  # as `datasets` calls it


def write(layer: str, readings: Readings) -> Written:
    return write_sets(readings, _files, "ner_tags", "the column spans")


def _files(sets: Mapping[str, Sequence[Example]], concepts: Sequence[str]) -> dict[str, bytes]:
    import pyarrow as pa  # slow to import
    import pyarrow.parquet as pq

    tags = ["O", *(f"{prefix}-{concept}" for concept in concepts for prefix in "BI")]
    numbers = {tag: number for number, tag in enumerate(tags)}
    names = {name for examples in sets.values() for e in examples for name in e.document.fields}
    places = pa.list_(pa.list_(pa.int64()))
    extent = {"start": pa.int64(), "end": pa.int64()}
    span = pa.struct(extent | {"label": pa.string(), "text": pa.string(), "fragments": places})
    columns = {
        "id": pa.string(),
        "text": pa.string(),
        "tokens": pa.list_(pa.string()),
        "offsets": places,
        "ner_tags": pa.list_(pa.int64()),
        "spans": pa.list_(span),
        "fields": pa.struct(dict.fromkeys(sorted(names), pa.string())),
    }
    # `datasets` takes the tags' names from here. Each of its versions reads this spelling.
    named_tags = {
        "ner_tags": {"_type": "Sequence", "feature": {"_type": "ClassLabel", "names": tags}}
    }
    schema = pa.schema(columns, {"huggingface": json.dumps({"info": {"features": named_tags}})})
    files = {}
    for split, examples in sets.items():
        content = io.BytesIO()
        pq.write_table(pa.Table.from_pylist([_row(e, numbers) for e in examples], schema), content)
        files[f"{_FILE_STEMS.get(split, split)}.parquet"] = content.getvalue()
    return files


def _row(example: Example, numbers: Mapping[str, int]) -> Record:
    text = example.document.text
    offsets = [token for line in flatten.token_lines(text, example.spans) for token in line]
    tags = flatten.iob_tags(offsets, example.entities)
    return {
        "id": example.document.id,
        "text": text,
        "tokens": [text[start:end] for start, end in offsets],
        "offsets": offsets,
        "ner_tags": [numbers[tag] for tag in tags.values()],
        "spans": [
            {
                "start": span.start,
                "end": span.end,
                "label": span.concept,
                "text": span.text_in(text),
                "fragments": span.fragments,
            }
            for span in example.spans
        ],
        "fields": dict(example.document.fields),
    }
