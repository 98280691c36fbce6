"""How far a job has come, the button that stops it, and why it stopped."""

from functools import partial

import streamlit as st

from doubleread.report.words import duration
from doubleread.workflows.jobs import runner
from pages.widgets import actions
from pages.widgets.context import OpenProject
from pages.widgets.text import plain


def show_progress(project: OpenProject, job: runner.Job, stop: str = "Cancel") -> None:
    left = "" if job.seconds_left is None else f", about {duration(job.seconds_left)} left"
    # The button comes last, where the second click on whatever started the job cannot reach it.
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        st.progress(min(job.done, 1.0), plain(job.step + left))
        cancel = partial(runner.cancel, project.path, job.pk, job.attempt)
        actions.button(stop, cancel, about=(project.name, job.pk, job.attempt))


def show_stop(job: runner.Job, said: str) -> None:
    st.warning(plain(said))
    if job.traceback:
        with st.expander("Details for a bug report, which hold none of your text"):
            st.code(job.traceback, language=None)
