"""What it costs to train a tagger on the other coder's labels."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from doubleread.report.experiment.sentences import run_basis, settings_name
from doubleread.report.experiment.tables import scores_table
from doubleread.values import replace
from doubleread.workflows.experiment import launcher, runs
from doubleread.workflows.experiment.launcher import ANSWERS_ONLY
from doubleread.workflows.experiment.runs import Run
from doubleread.workflows.jobs import runner
from pages.views import run_answer, run_curves, run_details
from pages.views.launch_form import PRESETS_HELP, launch_form
from pages.views.run_curves import Shown, describe, findings_of
from pages.widgets import actions, url
from pages.widgets.basis import need_pair, state_basis
from pages.widgets.context import OpenProject
from pages.widgets.job import show_progress, show_stop
from pages.widgets.table import offer_csv
from pages.widgets.text import aside, lead, say

_VIEWS = {
    "curves": ("Curves", run_curves.curves),
    "concepts": ("By concept", run_details.by_concept),
    "data": ("More data", run_details.more_data),
    "document": ("In one document", run_details.one_document),
    "paper": ("For a paper", run_details.for_a_paper),
}
_STOPPED = {
    "cancelled": "This run was cancelled, so its curves are not complete.",
    "interrupted": "This run’s process was stopped, so its curves are not complete.",
    "failed": "This run could not finish.",
}
_EAGER_SECONDS = 8


def render(project: OpenProject) -> None:
    pair = need_pair(project)
    stored = {str(run.number): run for run in runs.list_runs(project.path)}
    if project.has_answers_only and not stored:
        lead(ANSWERS_ONLY)
        return
    if not any(run.job.state == "running" for run in stored.values()):
        runner.stand_by()
    if not stored:
        _introduce(*pair)
    state_basis(project, pair)
    launch_form(project, pair, max(map(int, stored), default=0))
    if not stored:
        url.known("Run", "run", [])
        aside(PRESETS_HELP)
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        chosen = url.choice(
            st.selectbox,
            "Run",
            "run",
            list(stored),
            resets=["over", "document"],
            format_func=lambda key: describe(stored[key], pair),
            label_visibility="collapsed",
        )
        view = url.view({key: name for key, (name, _) in _VIEWS.items()})
    run = stored[chosen]
    others = [other for other in stored.values() if other is not run]
    poll = _poll_seconds(run)
    st.fragment(_show_run, run_every=poll)(project, run.number, poll, view, others)
    if run.job.state != "running":
        _offer_deleting(project, run)


def _introduce(a: str, b: str) -> None:
    lead(f"May {b} label the training data alone, if {a}’s judgement is what counts?")
    say(
        f"The experiment trains taggers on mixtures of their labels, from none of {b}’s "
        f"(λ = 0) to all (λ = 100), and tests them against {a}. Then the two change places. It "
        "goes on if you close this tab."
    )


def _poll_seconds(run: Run) -> float | None:
    """Often while the first points are awaited. Later, drawing would only slow the training."""
    if run.job.state != "running":
        return None
    return 0.3 if run.job.seconds < _EAGER_SECONDS else 1.5


def _show_run(
    project: OpenProject, number: int, poll: float | None, view: str, others: Sequence[Run]
) -> None:
    run = next((run for run in runs.list_runs(project.path) if run.number == number), None)
    if run is None or poll != _poll_seconds(run):
        st.rerun()  # only the whole page can change the pace, or show another run
    running = run.job.state == "running"
    # One container whatever it holds, so that the chart below keeps its place and its zoom.
    with st.container():
        findings = findings_of(project, run)
        comparisons = [] if running else project.cached(runs.run_comparisons, run)
        outdated = project.has_outdated(run)
        # A table or picture that is saved must say by itself that it is not the last word.
        name = f"Run {run.number}: {', '.join(settings_name(run.settings))}."
        caveats = (name, *runs.notices(run, outdated=outdated))
        readings = "after" if run.settings.after_correction else "before"
        project = replace(project, caveats=caveats, coders=run.coders, readings=readings)
        shown = Shown(project, run, findings, comparisons, run_answer.chosen_tolerance(), others)
        run_answer.answer(shown)
        _state(project, run, outdated=outdated)
    with st.container():
        _, show_view = _VIEWS[view]
        show_view(shown)
    if run.basis:
        aside(*run.basis.notices)
        with st.expander("How this run was made"):
            say(run_basis(run.coders, run.settings, run.basis))
    if not running:
        offer_csv(project, "all scores", lambda: scores_table(findings), run_details.UNIT)


def _offer_deleting(project: OpenProject, run: Run) -> None:
    def done(_: None) -> str:
        url.put("run", None)
        url.put("over", None)
        return f"Run {run.number} was deleted."

    actions.confirm(
        "Delete this run",
        f"Run {run.number} and its scores will be gone for good.",
        f"Yes, delete run {run.number}",
        partial(runner.delete, project.path, run.number, run.job.attempt),
        done,
        about=(project.name, run.number, run.job.attempt),
        icon=":material/delete:",
    )


def _state(project: OpenProject, run: Run, *, outdated: bool) -> None:
    job = run.job
    if outdated:
        st.warning("The data has changed since this run. Launch a new one for today’s figures.")
    if job.state == "running":
        show_progress(project, job)
    elif job.state in _STOPPED:
        show_stop(job, f"{_STOPPED[job.state]} {job.error}")
        if not outdated:
            resume = partial(launcher.resume, project.path, job.pk, job.attempt)
            about = (project.name, job.pk, job.attempt)
            actions.button("Resume", resume, about=about, type="primary")
