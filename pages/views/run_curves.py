"""A run's progress and its curves, which fill in while it goes on."""

from collections.abc import Sequence

import streamlit as st

from doubleread.experiment.curves import MACRO, MICRO
from doubleread.experiment.findings import Findings
from doubleread.report.experiment import grids
from doubleread.report.experiment.figures import curves_figure, live_panels
from doubleread.report.words import counted, duration
from doubleread.taggers.engines import LEARNER_NAMES
from doubleread.workflows import jobs
from doubleread.workflows.experiments import runs
from doubleread.workflows.experiments.runs import Run
from pages.widgets import url
from pages.widgets.chart import show_chart
from pages.widgets.context import OpenProject
from pages.widgets.table import show_grid
from pages.widgets.text import aside, plain

_EAGER_SECONDS = 8
WIDTH = 260  # of a menu
_AVERAGES = {"micro": "Micro: all concepts pooled", "macro": "Macro: the mean of the concepts"}
_TERMS = (
    "α is the coder whose labels count as right in the test, and β the other. λ is the share of "
    "the training documents that carry β’s labels. Bands are one standard deviation over the "
    "repeats. Precision is the share of the tagger’s marks that α has too; recall, the share of "
    "α’s that it found."
)


def poll_seconds(run: Run) -> float | None:
    """Often while the first points are awaited. Later, drawing would only slow the training."""
    if run.job.state != "running":
        return None
    return 0.3 if run.job.seconds < _EAGER_SECONDS else 1.5


def progress(project: OpenProject, run: Run) -> None:
    job = run.job
    bar, button = st.columns([6, 1], vertical_alignment="bottom")
    left = "" if job.seconds_left is None else f", about {duration(job.seconds_left)} left"
    bar.progress(job.done, plain(job.step + left))
    button.button("Cancel", on_click=jobs.cancel, args=[project.path, run.number], width="stretch")


def choose_learner(run: Run) -> str:
    learners = run.settings.learners
    if len(learners) == 1:
        return learners[0]
    return url.choice(
        st.selectbox, "Learner", "learner", learners, format_func=LEARNER_NAMES.get, width=WIDTH
    )


def curves(project: OpenProject, run: Run, findings: Findings, others: Sequence[Run]) -> None:
    scopes = _AVERAGES | {f"concept {name}": f"Concept {name}" for name in findings.concepts}
    laid_over = {"none": None} | {str(other.number): other for other in others}
    with st.container(horizontal=True, vertical_alignment="bottom"):
        scope = url.choice(
            st.selectbox, "Scores", "scores", list(scopes), format_func=scopes.get, width=WIDTH
        )
        learner = choose_learner(run)
        over = "none"
        if others:
            over = url.choice(
                st.selectbox,
                "Lay another run over it",
                "over",
                list(laid_over),
                format_func=lambda key: "None" if key == "none" else f"Run {key}",
                width=WIDTH,
            )
        has_lines = run.settings.combinations or run.settings.other_layers
        references = bool(has_lines) and st.toggle("Reference lines")
    concept = None if scope in _AVERAGES else scope.removeprefix("concept ")
    panels = live_panels(learner, MACRO if scope == "macro" else MICRO, concept)
    other = laid_over[over]
    overlaid = (f"Run {other.number}", runs.run_findings(project.path, other)) if other else None
    figure = curves_figure(findings, panels, references, overlaid)
    show_chart(project, figure, "lambda curves", (run.number, scope, learner))
    if other:
        outdated = project.has_outdated(other)
        aside(f"Run {other.number}: {describe(other)}.", "Its data has changed since." * outdated)
    aside(_TERMS)
    st.subheader("A coder’s own labels against the other’s", anchor=False)
    show_grid(grids.settings_grid(findings), "The two settings side by side")


def describe(run: Run) -> str:
    learners = " and ".join(LEARNER_NAMES[name] for name in run.settings.learners)
    parts = [
        " and ".join(run.coders),
        learners,
        counted(run.settings.repeats, "repeat"),
        "cross-validation" if run.settings.design == "cv" else "",
        "with context" if run.settings.features == "context" else "",
    ]
    stopped = "" if run.job.state in ("running", "finished") else run.job.state
    return " · ".join(filter(None, [stopped, *parts, f"{run.at[:16].replace('T', ' ')} UTC"]))
