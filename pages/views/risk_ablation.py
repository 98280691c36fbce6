"""The ablation: launching it, its progress, and its Tables 7 and 6."""

from functools import partial

import streamlit as st

from doubleread.report.risk import ablation as worded
from doubleread.report.risk.scores import factors_grid
from doubleread.report.tables import frame
from doubleread.risk.ablation import FOLDS
from doubleread.values import replace
from doubleread.workflows.jobs import runner
from doubleread.workflows.risk import ablations
from doubleread.workflows.risk.ablations import Plan, Stored
from pages.views.risk_settings import (
    FEATURE_NAMES,
    PRESET_NAMES,
    ask_features,
    ask_layers,
    choose_settings,
)
from pages.widgets import actions, identity, url
from pages.widgets.chart import show_chart
from pages.widgets.context import OpenProject
from pages.widgets.job import show_progress, show_stop
from pages.widgets.table import offer_csv, show_grid
from pages.widgets.text import aside, lead, moment, plain, say

_POLL_SECONDS = 0.7
_OUTDATED = "The labels or lexicons have changed since this ablation."
_STOPPED = {
    "cancelled": "This ablation was cancelled.",
    "interrupted": "This ablation’s process was stopped.",
    "failed": "This ablation could not finish.",
}


def show(project: OpenProject) -> None:
    stored = {str(row.number): row for row in ablations.ablations(project.path).values()}
    if not stored:
        lead("Is it worth labelling every candidate, or will a few highlights do?")
        say(
            "The ablation trains the extractor four ways: on the highlights as they are, snapped "
            "to the lexicons, with labelled negatives, and with all labels. Each is tested on "
            "patients that it has not seen. It goes on if you close this tab."
        )
    if identity.is_manager():
        with st.expander("Run another ablation") if stored else st.container(border=True):
            _launch(project, max(map(int, stored), default=0))
    if not stored:
        url.known("Ablation", "ablation", [])
        return
    key = url.choice(
        st.selectbox,
        "Ablation",
        "ablation",
        list(stored),
        format_func=lambda key: _describe(stored[key]),
        label_visibility="collapsed",
    )
    chosen = stored[key]
    if chosen.job.state == "running":
        st.fragment(_progress, run_every=_POLL_SECONDS)(project, chosen.number)
        return
    if chosen.job.state == "finished":
        _result(project, chosen)
    else:
        show_stop(chosen.job, f"{_STOPPED[chosen.job.state]} {chosen.job.error} Run another.")
    if identity.is_manager():
        actions.confirm(
            "Delete this ablation",
            f"Ablation {chosen.number} and its scores will be gone for good.",
            "Yes, delete it",
            partial(runner.delete, project.path, chosen.number, chosen.job.attempt),
            partial(_deleted, chosen.number),
            about=(project.name, chosen.number),
            icon=":material/delete:",
        )


def _deleted(number: int, _: None) -> str:
    url.put("ablation", None)
    return f"Ablation {number} was deleted."


def _launch(project: OpenProject, newest: int) -> None:
    if (layers_key := ask_layers(project)) is None:
        return

    def launch(layers: list[str], features: str, folds: int) -> int:
        plan = Plan(layers, preset, thresholds, features, folds)
        return ablations.launch(project.path, plan, newest)

    def done(number: int) -> str | None:
        url.put("ablation", str(number))
        return f"Ablation {number} has these settings already." if number <= newest else None

    with st.container(horizontal=True, vertical_alignment="bottom"):
        features_key = ask_features(ablations.FEATURES)
        preset, thresholds = choose_settings()
        st.number_input("Folds", 2, 20, FOLDS, key="folds", width=130)
        actions.button(
            "Run the ablation",
            launch,
            done,
            about=(project.name, preset, thresholds),
            values=[layers_key, features_key, "folds"],
            type="primary",
            disabled=not st.session_state[layers_key],
        )


def _describe(ablation: Stored) -> str:
    plan = ablation.plan
    parts = [
        f"Ablation {ablation.number}",
        " and ".join(plan.layers),
        f"features: {FEATURE_NAMES[plan.features].lower()}",
        PRESET_NAMES.get(plan.preset, plan.preset),
        *plan.thresholds,
        *([f"{plan.folds} folds"] if plan.folds != FOLDS else []),
        *([f"seed {plan.seed}"] if plan.seed else []),
        moment(ablation.at),
    ]
    return " · ".join(parts)


def _progress(project: OpenProject, number: int) -> None:
    ablation = ablations.ablations(project.path).get(number)
    if ablation is None or ablation.job.state != "running":
        st.rerun()
    show_progress(project, ablation.job)


def _result(project: OpenProject, ablation: Stored) -> None:
    result = project.cached(ablations.result_of, ablation.number)
    warnings = [_OUTDATED] if ablation.outdated else []
    project = replace(
        project, caveats=(f"{_describe(ablation)}.", *warnings, worded.extent(result))
    )
    if ablation.outdated:
        st.warning(f"{_OUTDATED} Run another for today’s figures.")
    lead(worded.headline(result))
    st.markdown("\n".join(f"- {plain(step)}" for step in worded.steps(result)))
    if project.overview.synthetic:
        st.info(worded.ONLY_SIMULATED, icon=":material/science:")
    show_chart(project, worded.settings_figure(result), "ablation", ablation.number)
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
