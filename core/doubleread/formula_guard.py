"""Keeps a spreadsheet from running users' text as a formula, in every table that we write."""

import re
from typing import Any

# A spreadsheet would run such a cell, unless an apostrophe stands before it. Cells that look
# guarded already get one more, so that reading can always take one off.
_FORMULA = re.compile(r"'*(?:\s*[=+\-@]|[\t\r])")


def guarded(cell: Any) -> Any:
    """For a CSV file. What is not text stays as it is, so that -0.5 is still a number."""
    return f"'{cell}" if isinstance(cell, str) and _FORMULA.match(cell) else cell


def unguarded(cell: str) -> str:
    """The inverse of `guarded`."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def text_cell(sheet: Any, text: str) -> Any:
    """For a workbook, whose cells have a type and so need no apostrophe."""
    from openpyxl.cell import WriteOnlyCell  # slow to import

    cell = WriteOnlyCell(sheet, text)
    cell.data_type = "s"  # or else =… would be a formula, and #N/A an error
    return cell
