"""The ablation: launching it, its progress, and its Tables 7 and 6."""

from dataclasses import replace

import streamlit as st

from doubleread.errors import DoublereadError
from doubleread.report.risk import ablation as worded
from doubleread.report.risk.scores import factors_grid
from doubleread.report.tables import frame
from doubleread.risk.ablation import FOLDS
from doubleread.workflows import jobs
from doubleread.workflows.risk import ablating
from doubleread.workflows.risk.ablating import Plan, Stored
from pages.views.risk_settings import (
    FEATURE_NAMES,
    PRESET_NAMES,
    choose_features,
    choose_layers,
    choose_settings,
)
from pages.widgets import identity, url
from pages.widgets.chart import show_chart
from pages.widgets.context import OpenProject
from pages.widgets.table import offer_csv, show_grid
from pages.widgets.text import aside, lead, moment, plain, refuse, say

_POLL_SECONDS = 0.7
_STOPPED = {
    "cancelled": "This ablation was cancelled.",
    "interrupted": "This ablation’s process was stopped.",
    "failed": "This ablation could not finish.",
}


def show(project: OpenProject) -> None:
    stored = {str(number): one for number, one in ablating.ablations(project.path).items()}
    if not stored:
        lead("Is it worth labelling every candidate, or will a few highlights do?")
        say(
            "The ablation trains the extractor four ways: on the highlights as they are, snapped "
            "to the lexicons, with labelled negatives, and with all labels. Each is tested on "
            "patients that it has not seen. It goes on if you close this tab."
        )
    if identity.is_manager():
        with st.expander("Run another ablation") if stored else st.container(border=True):
            _launch(project)
    if not stored:
        return
    key = url.choice(
        st.selectbox,
        "Ablation",
        "ablation",
        list(stored),
        format_func=lambda key: _describe(stored[key]),
        label_visibility="collapsed",
    )
    one = stored[key]
    if one.job.state == "running":
        st.fragment(_progress, run_every=_POLL_SECONDS)(project, one.number)
        return
    if one.job.state == "finished":
        _result(project, one)
    else:
        st.warning(plain(f"{_STOPPED[one.job.state]} {one.job.error} Run another."))
    if identity.is_manager():
        with st.popover("Delete this ablation", icon=":material/delete:"):
            st.button("Yes, delete it", on_click=ablating.delete, args=[project.path, one.number])


def _launch(project: OpenProject) -> None:
    if (layers := choose_layers(project)) is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        features = choose_features(ablating.FEATURES)
        preset, thresholds = choose_settings()
        folds = st.number_input("Folds", 2, 20, FOLDS, width=130)
        pressed = st.button("Run the ablation", type="primary", disabled=not layers)
    if pressed:
        try:
            number = ablating.run_detached(
                project.path, Plan(layers, preset, thresholds, features, folds)
            )
        except DoublereadError as error:
            refuse(error)
        else:
            url.put("ablation", str(number))
            st.rerun()


def _describe(one: Stored) -> str:
    plan = one.plan
    parts = [
        f"Ablation {one.number}",
        " and ".join(plan.layers),
        f"features: {FEATURE_NAMES[plan.features].lower()}",
        PRESET_NAMES.get(plan.preset, plan.preset),
        *plan.thresholds,
        moment(one.at),
    ]
    return " · ".join(parts)


def _progress(project: OpenProject, number: int) -> None:
    one = ablating.ablations(project.path).get(number)
    if one is None or one.job.state != "running":
        st.rerun()
    bar, button = st.columns([6, 1], vertical_alignment="bottom")
    bar.progress(one.job.done, plain(one.job.step))
    button.button("Cancel", on_click=jobs.cancel, args=[project.path, number], width="stretch")


def _result(project: OpenProject, one: Stored) -> None:
    result = project.cached(ablating.result_of, one.number)
    project = replace(project, caveats=(worded.extent(result),))
    if one.outdated:
        st.warning("The labels or lexicons have changed since. Run another for today’s figures.")
    lead(worded.headline(result))
    st.markdown("\n".join(f"- {plain(step)}" for step in worded.steps(result)))
    if project.overview.synthetic:
        st.info(worded.ONLY_SIMULATED, icon=":material/science:")
    show_chart(project, worded.settings_figure(result), "ablation", one.number)
    show_grid(worded.settings_grid(result), "The settings side by side")
    aside(*worded.basis(result))
    offer_csv(project, "the ablation", lambda: frame(worded.setting_records(result)))
    st.subheader("By risk factor", anchor=False)
    names = list(result.scores)[::-1]
    titles = {name: f"{worded.MEANINGS[name]} ({name})" for name in names}
    setting = url.choice(
        st.selectbox, "Setting", "setting", names, format_func=titles.get, width=340
    )
    show_grid(factors_grid(result.scores[setting], digits=3), "Scores by risk factor")
    offer_csv(project, "scores by risk factor", lambda: frame(worded.factors_by_setting(result)))
