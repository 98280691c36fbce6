"""Training the project's tagger, its scores, and its file."""

from functools import partial
from typing import Any

import streamlit as st

from doubleread.errors import DoublereadError
from doubleread.report import tagger as worded
from doubleread.report.tables import frame
from doubleread.taggers.features import LANGUAGES
from doubleread.taggers.learners import LEARNER_NAMES, LEARNERS
from doubleread.taggers.tagger import Recipe, Tagger
from doubleread.taggers.tagger_file import SUFFIX
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.jobs import runner
from doubleread.workflows.project import workspace
from doubleread.workflows.tagger import project_tagger
from pages.widgets import actions
from pages.widgets.context import OpenProject
from pages.widgets.encoder_choice import choose_encoder, is_ready
from pages.widgets.job import show_progress, show_stop
from pages.widgets.table import offer_csv, show_grid
from pages.widgets.text import aside, lead, refuse, say

_POLL_SECONDS = 1
_FEATURES = {"context": "The word and its neighbours", "paper": "The word alone, as in the paper"}


def show(project: OpenProject) -> None:
    state = project_tagger.state(project.path)
    tagger = readable_tagger(project) if state.trained else None
    layers = _teaching_layers(project)
    if tagger:
        lead(worded.headline(tagger))
        say(worded.in_plain_words(tagger))
    elif layers:
        lead("A tagger learns a layer’s spans, and then marks notes that nobody has read.")
    else:
        lead("A tagger learns from spans, and this project has none. Import some first.")
    with st.container():  # so that the scores keep their place
        if state.job and state.job.state == "running":
            _progress(project)
        elif layers:
            _form(project, layers, state, tagger)
    if tagger and state.trained:
        _result(project, tagger, state.trained, outdated=state.outdated)


def readable_tagger(project: OpenProject) -> Tagger | None:
    """One that cannot be read must not stand in the way of training another."""
    try:
        return project.cached(project_tagger.tagger_of)
    except DoublereadError as error:
        refuse(error)
        return None


def _teaching_layers(project: OpenProject) -> dict[str, int]:
    """With their documents, led by the likeliest to be right and to teach most."""
    layers = project.overview.layers
    rank = {"reference": 0, "adjudicated": 1, "coder": 1}
    names = sorted(layers, key=lambda name: layers[name].kind != "adjudicated")
    names.sort(key=lambda name: (rank.get(layers[name].kind, 2), -layers[name].documents))
    return {name: layers[name].documents for name in names if layers[name].spans}


def _form(
    project: OpenProject, layers: dict[str, int], state: project_tagger.State, tagger: Tagger | None
) -> None:
    job, usual = state.job, tagger.recipe if tagger else Recipe("")
    if job and job.state in ("failed", "interrupted"):
        show_stop(job, f"The training did not finish. {job.error or 'Try again.'}")

    def menu(label: str, name: str, words: dict[Any, str], **look: Any) -> str:
        options, key = list(words), f"tagger {name} {project.name}"
        first = options.index(value) if (value := getattr(usual, name)) in words else 0
        st.selectbox(label, options, first, words.__getitem__, key, **look)
        return key

    def launch(
        layer: str, learner: str, features: Any, language: str, is_tuned: bool, *encoder: str
    ) -> None:
        named = map(workspace.encoder_named, encoder if LEARNERS[learner].needs_vectors else ())
        l2: Any = "auto" if is_tuned else None
        recipe = Recipe(layer, learner, features, language, l2, encoder=next(named, None))
        project_tagger.launch(project.path, recipe, job.pk if job else 0)

    with (row := st.container(horizontal=True, vertical_alignment="bottom")):
        described = {name: f"{name} ({counted(n, 'document')})" for name, n in layers.items()}
        keys = [
            menu("Learn from", "layer", described, width=300),
            menu("Learner", "learner", LEARNER_NAMES, width=160),
        ]
        needs_vectors = LEARNERS[st.session_state[keys[1]]].needs_vectors
        with st.popover("Settings", icon=":material/tune:"):
            languages = {name: name.title() for name in LANGUAGES}
            keys.append(menu("What it sees", "features", _FEATURES, disabled=needs_vectors))
            keys.append(menu("Language", "language", languages, disabled=needs_vectors))
            keys.append(f"tagger l2 {project.name}")
            st.checkbox("Tune the regularisation (much slower)", usual.l2 == "auto", keys[-1])
            if needs_vectors:
                keys.append("tagger encoder")
                choose_encoder(key=keys[-1])
    try:
        if needs_vectors and not is_ready(workspace.encoder_named(st.session_state[keys[-1]])):
            return
    except DoublereadError as error:
        refuse(error)
        return
    with row:
        actions.button(
            "Train another" if tagger else "Train a tagger",
            launch,
            about=(project.name, job and job.pk),
            values=keys,
            type="secondary" if tagger else "primary",
            icon=":material/play_arrow:",
            help="It takes the place of this tagger once it is trained." if tagger else None,
        )


@st.fragment(run_every=_POLL_SECONDS)
def _progress(project: OpenProject) -> None:
    job = project_tagger.state(project.path).job
    if job is None or job.state != "running":
        st.rerun()
    show_progress(project, job)
    aside("The training goes on if you close this tab.")


def _result(project: OpenProject, tagger: Tagger, job: int, *, outdated: bool) -> None:
    if outdated:
        st.warning("Its layer has changed since it was trained. Train another to take that in.")
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the tagger",
            partial(project_tagger.file_of, project.path, job),
            project.file_name(tagger.name) + SUFFIX,
            type="primary",
            icon=":material/download:",
            on_click="ignore",
        )
        offer_csv(
            replace(project, caveats=tuple(worded.basis(tagger))),
            "its scores",
            lambda: frame(worded.score_records(tagger, with_overall=True)),
            "t-unit",
        )
        actions.confirm(
            "Delete the tagger",
            "It will be gone from the project. Layers that it has made stay.",
            "Yes, delete it",
            partial(runner.delete, project.path, job, 0),
            "The tagger was deleted.",
            about=(project.name, job),
            icon=":material/delete:",
        )
    st.info(worded.privacy(tagger), icon=":material/lock:")
    show_grid(worded.scores_grid(tagger), "The tagger’s scores")
    aside(*worded.basis(tagger))
