"""What it costs to train a tagger on the other coder's labels."""

from collections.abc import Sequence
from dataclasses import replace

import streamlit as st

from doubleread.experiment.curves import MICRO
from doubleread.experiment.verdict import TOLERANCE
from doubleread.report.experiment import sentences, tables
from doubleread.report.words import number
from doubleread.taggers.engines import LEARNER_NAMES
from doubleread.workflows.experiments import launching, runs
from doubleread.workflows.experiments.runs import Run
from pages.views import run_curves
from pages.views.launch_form import launch_form, offer_verdict
from pages.views.run_details import VIEWS, Shown
from pages.widgets import url
from pages.widgets.basis import need_pair, state_basis
from pages.widgets.context import OpenProject
from pages.widgets.table import offer_csv
from pages.widgets.text import aside, lead, plain, say

_BADGES = {
    "safe": ":green-badge[:material/check: Safe]",
    "harmful": ":red-badge[:material/warning: Harmful]",
    "too little data to tell": ":orange-badge[:material/help: Too little data to tell]",
    None: ":gray-badge[No verdict]",
}
_ANSWERS: dict[str | None, str] = {
    "safe": "Yes, {} may label alone. ",
    "harmful": "No, {} should not label alone. ",
}
_TOLERANCES = [f"{points:g}" for points in (TOLERANCE, 0.5, 1, 3, 5, 10, 20)]
_STOPPED = {
    "cancelled": "This run was cancelled, so its curves are not complete.",
    "interrupted": "This run’s process was stopped, so its curves are not complete.",
    "failed": "This run could not finish.",
}


def render(project: OpenProject) -> None:
    pair = need_pair(project)
    stored = {str(run.number): run for run in runs.list_runs(project.path)}
    if not stored:
        a, b = pair
        lead(f"May {b} label the training data alone, if {a}’s judgement is what counts?")
        say(
            f"The experiment trains taggers on mixtures of their labels, from none of {b}’s "
            f"(λ = 0) to all (λ = 100), and tests them against {a}. Then the two change places. It "
            "goes on if you close this tab."
        )
    state_basis(project, pair)
    launch_form(project, pair)
    if not stored:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = url.choice(
            st.selectbox,
            "Run",
            "run",
            list(stored),
            resets=["over", "document"],
            format_func=lambda key: f"Run {key} · {run_curves.describe(stored[key])}",
            label_visibility="collapsed",
        )
        names = {"curves": "Curves"} | {key: name for key, (name, _) in VIEWS.items()}
        view = url.view(names)
    run = stored.pop(chosen)
    poll = run_curves.poll_seconds(run)
    st.fragment(_run, run_every=poll)(project, run.number, poll, view, list(stored.values()))


def _run(
    project: OpenProject, number: int, poll: float | None, view: str, others: Sequence[Run]
) -> None:
    run = runs.get_run(project.path, number)
    if poll != run_curves.poll_seconds(run):
        st.rerun()  # only the whole page can change the pace
    live = poll is not None
    finished = run.job.state == "finished"
    # One container whatever it holds, so that the chart below keeps its place and its zoom.
    top = st.container()
    with top:
        findings = (
            project.cached(runs.run_findings, run)
            if finished
            else runs.run_findings(project.path, run)
        )
        comparisons = [] if live else project.cached(runs.run_comparisons, run)
    project = replace(project, caveats=tuple(run.basis.notices) if run.basis else ())
    wanted = url.get("tolerance")
    tolerance = float(wanted) if wanted in _TOLERANCES else TOLERANCE
    shown = Shown(project, run, findings, comparisons, tolerance)
    with top:
        _answer(shown)
        _state(project, run)
    with st.container():
        if view == "curves":
            run_curves.curves(project, run, findings, others)
        else:
            VIEWS[view][1](shown)
    if run.basis:
        aside(*run.basis.notices)
        with st.expander("How this run was made"):
            say(sentences.run_basis(run.coders, run.settings, run.basis))
    if not live:
        with st.container(horizontal=True):
            offer_csv(project, "all scores", lambda: tables.scores_table(findings))
            with st.popover("Delete this run", icon=":material/delete:"):
                if st.button(f"Yes, delete run {number}"):
                    runs.delete_run(project.path, number)
                    url.put("run", None)
                    st.rerun()


def _state(project: OpenProject, run: Run) -> None:
    outdated = project.has_outdated(run)
    if outdated:
        st.warning("The data has changed since this run. Launch a new one for today’s figures.")
    if run.job.state == "running":
        run_curves.progress(project, run)
    elif run.job.state in _STOPPED:
        st.warning(plain(f"{_STOPPED[run.job.state]} {run.job.error}"))
        if not outdated and st.button("Resume", type="primary"):
            launching.run_detached(project.path, launching.reopen_run(project.path, run.number))
            st.rerun()


def _answer(shown: Shown) -> None:
    """A sentence for each direction, of the learner on show."""
    run = shown.run
    learner = url.get("learner")
    learner = learner if learner in run.settings.learners else run.settings.learners[0]
    costs = {c.alpha: c.costs[0] for c in shown.comparisons if c.learner == learner and c.costs}
    which = f" ({LEARNER_NAMES[learner]})" * (len(run.settings.learners) > 1)
    for alpha, column in enumerate(st.columns(2)):
        coder, beta = run.coders[alpha], run.coders[1 - alpha]
        with column.container(border=True, gap="xsmall", height="stretch"):
            heading = plain(f"If {coder}’s judgement counts{which}")
            if cost := costs.get(alpha):
                st.markdown(f"{heading} {_BADGES[cost.verdict(shown.tolerance)]}")
                answer = _ANSWERS.get(cost.verdict(shown.tolerance), "").format(beta)
                lead(answer + sentences.cost_sentence(cost, beta))
                if cost.withheld_because:
                    aside(f"There is no verdict, because {cost.withheld_because}.")
                elif cost.verdict(shown.tolerance) == "too little data to tell":
                    aside(
                        f"The loss may be under or over the {shown.tolerance:g} points that you "
                        "tolerate."
                    )
                continue
            st.markdown(heading)
            ends = [shown.findings.at(learner, alpha, share) for share in (0, 100)]
            if not any(ends) and run.job.state == "running":
                lead("The first taggers are being trained…")
                continue
            own, other = (number(end.score(MICRO, "f1")) if end else "…" for end in ends)
            lead(f"Micro F1 is {own} when trained on {coder}’s labels, and {other} on {beta}’s.")
    if costs:
        with st.container(horizontal=True, vertical_alignment="center"):
            url.choice(
                st.selectbox,
                "Tolerated loss",
                "tolerance",
                _TOLERANCES,
                format_func=lambda points: f"I tolerate {points} F1 points",
                label_visibility="collapsed",
                width=220,
            )
            aside("Safe means that the whole 95% interval lies below this loss; harmful, above it.")
    elif run.job.state == "finished" and not run.settings.refits:
        offer_verdict(shown.project, run)
