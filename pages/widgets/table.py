"""Tables on a page, and their downloads."""

from collections.abc import Callable, Sequence
from dataclasses import asdict

import pandas as pd
import streamlit as st

from doubleread.report.grids import Grid
from doubleread.report.tables import to_csv
from pages.widgets.component import mount
from pages.widgets.context import OpenProject
from pages.widgets.links import follow


def show_grid(grid: Grid, label: str, project: OpenProject | None = None) -> None:
    """Given the project, a click on a concept or a count opens its disputes."""
    data = asdict(grid)
    data["label"] = label
    hints = project.short_guidelines if project else {}
    for row in data["rows"]:
        row["hint"] = hints.get(row["concept"])
        if project is None:
            row["links"] = row["small_links"] = {}
        elif grid.opens_concepts and (row["concept"] is not None or row["total"]):
            row["links"].setdefault(0, {"concept": [row["concept"]] if row["concept"] else []})
    picked = mount("table", f"table-{label}", data, on_picked_change=lambda: None).picked
    if project and picked:
        follow(project, picked["view"])


def offer_csv(
    project: OpenProject,
    name: str,
    table: Callable[[], pd.DataFrame],
    unit: str = "",
    notes: Sequence[str] = (),
) -> None:
    """`notes` are warnings or filters that hold for this table, beyond those of the page."""
    st.download_button(
        f"Download {name} as CSV",
        lambda: to_csv(project.basis(unit, notes).on_table(table())),
        file_name=f"{project.file_name(name)}.csv",
        mime="text/csv",
        icon=":material/download:",
        on_click="ignore",
    )
