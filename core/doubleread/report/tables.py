"""Results as DataFrames, and DataFrames as files that a spreadsheet opens safely."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from doubleread.formula_guard import guarded
from doubleread.report.records import Record

if TYPE_CHECKING:
    import pandas as pd

# The columns that hold no numbers, and yet can be empty throughout.
_WORDS = """advice answer answers_higher attribute authoritative concept concept_a concept_b
    convention design habit_of layer likelier marks_more more_often no_exchange_because
    no_verdict_because other part_of_speech sentence spans type undefined_because verdict version
    weak_tagger words"""


def frame(
    records: Iterable[Record | tuple[object, ...]], columns: Iterable[str] | None = None
) -> pd.DataFrame:
    """A column of numbers stays one even where all its values are undefined."""
    import pandas as pd  # here, since most commands need none and it is slow to load

    table = pd.DataFrame(list(records), columns=None if columns is None else list(columns))
    numeric = [name for name in table if name not in _WORDS.split()]
    empty = [name for name in numeric if len(table) and table[name].isna().all()]
    return table.astype(dict.fromkeys(empty, float))


def layers_table(layers: Mapping[str, Record]) -> pd.DataFrame:
    rows = ({"layer": name, **held} for name, held in layers.items())
    return frame(rows, ("layer", "kind", "documents", "spans", "answers", "relations"))


def with_notices(tables: dict[str, pd.DataFrame], notices: list[str]) -> dict[str, pd.DataFrame]:
    for table in tables.values():
        table.attrs["notices"] = notices
    return tables


def to_records(table: pd.DataFrame) -> list[Record]:
    """For JSON, where undefined is null."""
    plain = table.astype(object).where(table.notna(), None)
    return [dict(zip(table.columns, row, strict=True)) for row in plain.to_numpy().tolist()]


def to_csv(table: pd.DataFrame) -> bytes:
    """With the mark that tells Excel it is UTF-8, and no cell that it would take for a formula."""

    def as_text(cell: Any) -> Any:
        if isinstance(cell, list):
            items = list(map(str, cell))
            cell = ("; " if any(" " in item for item in items) else " ").join(items)
        return guarded(cell)

    safe = table.astype(object).map(as_text).rename(columns=as_text)
    return safe.to_csv(index=False, lineterminator="\r\n").encode("utf-8-sig")
