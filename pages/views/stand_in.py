"""The Coders page's view of whether a model or a new coder may stand in for one of the team."""

from typing import Any

import streamlit as st

from doubleread.agreement.counts import MOST_CODERS
from doubleread.experiment.stand_in import STAND_IN_UNITS
from doubleread.report import stand_in as report
from doubleread.values import replace
from doubleread.workflows import stand_in as workflow
from pages.views.run_answer import BADGES, choose_tolerance, chosen_tolerance
from pages.widgets import url
from pages.widgets.basis import state_basis
from pages.widgets.chart import show_chart
from pages.widgets.context import OpenProject
from pages.widgets.table import offer_csv, show_grid
from pages.widgets.text import aside, lead, plain, say

_MENU = 220


def candidates(project: OpenProject) -> list[str]:
    """Those who have two coders to be set against: the models first, and the newest first."""
    overview = project.overview
    newest = sorted(overview.layers, key=lambda name: -overview.layers[name].pk)
    names = [name for kind in (overview.models, overview.coders) for name in newest if name in kind]
    return [name for name in names if len({*overview.coders} - {name}) > 1]


def stand_in(project: OpenProject) -> None:
    top = st.container()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        names = _choose_layers(project)
        look: dict[str, Any] = {"format_func": lambda unit: f"{unit}s".capitalize(), "width": 150}
        unit = url.choice(st.selectbox, "F1 on", "scored", STAND_IN_UNITS, **look)
        choose_tolerance()
    tolerance = chosen_tolerance()
    with top:
        project = state_basis(project, names, correctable=True, of_models=False)
        result = project.cached(workflow.stand_in, names, unit, project.latest)
        project = replace(project, documents=result.documents)
        if result.documents:
            st.markdown(BADGES[result.overall.verdict(tolerance)])
        lead(report.headline(result, tolerance))
        if explanations := report.explanations(result, tolerance):
            say(" ".join(explanations))
    if not result.documents:
        st.info(
            plain(f"Have {names[0]} read documents that two coders have read, and import them.")
        )
        return
    aside(*report.basis(result), *project.cached(workflow.remarks, names))
    # A click opens the candidate's differences from the team, whichever pair the menu has.
    project = replace(project, pair=(names[0], names[1]))
    if result.overall.difference.value is not None:
        figure = report.stand_in_figure(result, tolerance)
        show_chart(project, figure, "stand-in by concept", (names, unit))
    show_grid(report.stand_in_grid(result, tolerance), "The candidate and the team", project)
    offer_csv(project, "the comparison", lambda: report.stand_in_table(result, tolerance), unit)


def _choose_layers(project: OpenProject) -> tuple[str, ...]:
    """The candidate, and then the team."""
    offered = candidates(project)
    candidate = url.choice(st.selectbox, "Candidate", "candidate", offered, ["team"], width=_MENU)
    usual = project.cached(workflow.usual_team, candidate)
    others = [name for name in project.overview.coders if name != candidate]
    if len(others) == 2:
        return candidate, *usual
    help_ = "Choose two or more. Only the documents that all of them read count."
    look: dict[str, Any] = {
        "placeholder": " and ".join(usual),
        "help": help_,
        "max_selections": MOST_CODERS,
    }
    team = url.choices("Coders", "team", others, width=300, **look)
    return candidate, *(team if len(team) > 1 else usual)
