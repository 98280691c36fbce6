"""Tables on a page, and their downloads."""

from collections.abc import Callable
from dataclasses import asdict

import pandas as pd
import streamlit as st

from doubleread.report.grids import Grid
from doubleread.report.tables import to_csv
from pages.widgets.component import mount
from pages.widgets.context import OpenProject
from pages.widgets.frame import open_disputes


def show_grid(grid: Grid, label: str, project: OpenProject | None = None) -> None:
    """Given the project, a click on a concept opens its disputes."""
    data = asdict(grid)
    data.update(label=label, linked="Open its disputes" if project else None)
    hints = project.short_guidelines if project else {}
    for row in data["rows"]:
        row["hint"] = hints.get(row["concept"])
    picked = mount("table", f"table-{label}", data, on_picked_change=lambda: None).picked
    if picked:
        open_disputes(picked["concept"])


def offer_csv(project: OpenProject, name: str, table: Callable[[], pd.DataFrame]) -> None:
    def content() -> bytes:
        notes = " ".join(project.footnotes)
        return to_csv(table().assign(notes=notes) if notes else table())

    st.download_button(
        f"Download {name} as CSV",
        content,
        file_name=f"{project.file_name(name)}.csv",
        mime="text/csv",
        icon=":material/download:",
        on_click="ignore",
    )
