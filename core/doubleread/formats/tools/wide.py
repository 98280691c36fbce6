"""The answers as a CSV table for analysis: a row for each document, a column for each question."""

import re
from collections import Counter
from decimal import Decimal

from doubleread.formats.columns import roles_of
from doubleread.formats.file_names import file_name
from doubleread.formats.interface import Format
from doubleread.formats.sheet import QUESTION, cells_of, guessed_role, headings_of
from doubleread.formats.tools import table
from doubleread.formats.written import Readings, Written, every_link

_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,14})(\.[0-9]{1,6})?")


def write(layer: str, readings: Readings) -> Written:
    answers = (answer for _, reading in readings for answer in reading.answers)
    headings = {question: _shortened(full) for question, full in headings_of(answers).items()}
    fields = sorted({f"field:{name}" for document, _ in readings for name in document.fields})
    rows = [
        {"document": document.id, "coder": layer}
        | {headings[name]: _typed(cell) for name, cell in cells_of(reading.answers).items()}
        | {f"field:{name}": value for name, value in document.fields.items()}
        for document, reading in readings
    ]
    content = table.as_csv(["document", "coder", *headings.values(), *fields], rows)
    spans = sum(len(reading.spans) for _, reading in readings)
    return Written(
        {f"{file_name(layer)}.csv": content},
        spans_left_out=+Counter({"spans, since the table has only answers": spans}),
        others_left_out=every_link(readings),
    )


def _shortened(heading: str) -> str:
    """The question's own name, unless a reader would take that column for something else."""
    name = heading.removeprefix(QUESTION)
    return name if not roles_of([name], {}) and guessed_role(name) == "question" else heading


def _typed(cell: str) -> str | Decimal:
    """As text, a negative number would be guarded like a formula."""
    return Decimal(cell) if _NUMBER.fullmatch(cell) else cell


# Asked after csv, which claims the same files: so it reads only when the user names it.
FORMAT = Format(
    "wide",
    "CSV table of answers",
    table.claims,
    table.read,
    write,
    rank=table.FORMAT.rank + 1,
    has_features=False,
    writes_spans=False,
    by_question=True,
)
