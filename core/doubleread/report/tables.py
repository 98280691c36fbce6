"""Results as DataFrames, and DataFrames as files that a spreadsheet opens safely."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from doubleread.agreement.amounts import Amounts
from doubleread.agreement.scores import Agreement
from doubleread.corpus.model import Layer
from doubleread.report.records import Record, estimate_record, marking_record, scores_record

if TYPE_CHECKING:
    import pandas as pd

_FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
_WORDS = {"concept", "undefined_because", "marks_more", "authoritative", "verdict", "layer"}
_WORDS |= {"design", "part_of_speech", "convention", "no_verdict_because", "sentence", "spans"}
_WORDS |= {"attribute", "other", "words", "habit_of", "concept_a", "concept_b"}


def frame(records: Iterable[Record], columns: Iterable[str] | None = None) -> pd.DataFrame:
    """A column of numbers stays one even where all its values are undefined."""
    import pandas as pd  # here, since most commands need none and it is slow to load

    table = pd.DataFrame(list(records), columns=None if columns is None else list(columns))
    empty = [
        name for name in table if len(table) and name not in _WORDS and table[name].isna().all()
    ]
    return table.astype(dict.fromkeys(empty, float))


def layers_table(layers: Mapping[str, Layer]) -> pd.DataFrame:
    columns = ("layer", "kind", "documents", "spans")
    rows = ((one.name, one.kind, one.documents, one.spans) for one in layers.values())
    return frame((dict(zip(columns, row, strict=True)) for row in rows), columns)


def agreement_table(result: Agreement) -> pd.DataFrame:
    basis = _basis(result) | {"unit": result.unit, "units": result.units}
    mean = estimate_record("mean_kappa", result.mean_kappa)
    rows = [
        {"level": "concept", "concept": name, **scores_record(scores), **basis}
        for name, scores in result.concepts.items()
    ]
    overall = {
        "level": "overall",
        "concept": None,
        **scores_record(result.overall),
        **basis,
        **mean,
    }
    return frame([overall, *rows])


def amounts_table(result: Amounts) -> pd.DataFrame:
    return frame(
        {"level": "overall" if name is None else "concept", "concept": name}
        | marking_record(marking)
        | _basis(result)
        for name, marking in [(None, result.overall), *result.concepts.items()]
    )


def to_records(table: pd.DataFrame) -> list[Record]:
    """For JSON, where undefined is null."""
    plain = table.astype(object).where(table.notna(), None)
    return [dict(zip(table.columns, row, strict=True)) for row in plain.to_numpy().tolist()]


def to_csv(table: pd.DataFrame) -> bytes:
    """With the mark that tells Excel it is UTF-8, and no cell that it would take for a formula."""

    def as_text(cell: Any) -> Any:
        if isinstance(cell, list):
            cell = " ".join(map(str, cell))
        return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell

    safe = table.astype(object).map(as_text).rename(columns=as_text)
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")


def _basis(result: Agreement | Amounts) -> Record:
    return {"coder_a": result.coders[0], "coder_b": result.coders[1], "documents": result.documents}
