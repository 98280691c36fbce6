"""Tables as one XLSX workbook, in which users' text is never a formula."""

import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from doubleread.formula_guard import text_cell
from doubleread.report.tables import to_records

_WIDEST, _MOST_CHARACTERS, _MOST_ROWS = 70, 32_767, 1_048_575
_NOT_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def to_workbook(about: Sequence[str], tables: Mapping[str, pd.DataFrame]) -> bytes:
    """The first sheet says what must be known about the others. Undefined is an empty cell."""
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter

    def cell(sheet: Any, value: Any, heading: bool = False) -> Any:
        if isinstance(value, list):
            value = ", ".join(value)
        if not isinstance(value, str):
            return value
        as_text = text_cell(sheet, _NOT_XML.sub(" ", value)[:_MOST_CHARACTERS])
        if heading:
            as_text.font = Font(bold=True)
        return as_text

    book = Workbook(write_only=True)
    for name, table in {"about": pd.DataFrame({"about": about}), **tables}.items():
        sheet = book.create_sheet(name)
        sheet.freeze_panes = "A2"
        records = to_records(table.head(_MOST_ROWS))
        for i, column in enumerate(table.columns, start=1):
            words = (record[column] for record in records if isinstance(record[column], str))
            width = min(_WIDEST, max(10, len(column), *map(len, words)) + 2)
            sheet.column_dimensions[get_column_letter(i)].width = width
        sheet.append([cell(sheet, column, heading=True) for column in table.columns])
        for record in records:
            sheet.append([cell(sheet, value) for value in record.values()])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
