"""Training the project's risk-factor model, and taking it out or in as a file."""

from functools import partial

import streamlit as st

from doubleread.errors import DoublereadError
from doubleread.report.risk.findings import for_lack_of_data
from doubleread.risk.model import PRIVACY
from doubleread.wording import counted
from doubleread.workflows.risk import models
from doubleread.workflows.risk.models import Trained
from pages.views.risk_settings import ask_features, ask_layers
from pages.widgets import actions, identity
from pages.widgets.context import OpenProject
from pages.widgets.text import aside, lead, refuse

_SETTINGS = {
    "NORM": "It learned from highlights alone: candidates in notes that lack a risk factor served "
    "as its negatives.",
    "RUN2": "It learned from fine-grained labels.",
}


def show(project: OpenProject) -> None:
    seen = models.version(project.path)  # first, so that it is never newer than what is shown
    trained = project_model(project)
    if trained is None:
        lead("This project has no trained model, so the extractor works from rules.")
    else:
        lead(f"The extractor uses {trained.origin}.")
        aside(_SETTINGS.get(trained.origin.setting, ""), *trained.origin.notices)
        if on_rules := trained.model.on_rules():
            with st.expander(f"Rules still decide {counted(len(on_rules), 'kind')} of case"):
                aside(for_lack_of_data(on_rules))
    if not identity.is_manager():
        return
    if trained:
        _offer(project, trained, seen)
    with st.container(border=True):
        _train(project, seen)
    with st.expander("Use a model that was trained elsewhere"):
        if file := st.file_uploader("The model’s file", ["json"], key=f"model file {seen}"):
            name, content = file.name, file.getvalue()
            actions.button(
                "Replace the model with it" if seen else "Use this model",
                lambda: models.keep(project.path, models.from_upload(name, content), seen),
                f"The project’s model is now that of {name}.",
                about=(project.name, seen, file.file_id),
            )


def project_model(project: OpenProject) -> Trained | None:
    """A model that cannot be read must not stand in the way of training another."""
    try:
        return project.cached(models.kept)
    except DoublereadError as error:
        refuse(error)
        return None


def _offer(project: OpenProject, trained: Trained, seen: int) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the model",
            lambda: models.as_file(trained),
            file_name=f"{project.file_name('risk model')}.json",
            mime="application/json",
            icon=":material/download:",
            on_click="ignore",
        )
        actions.confirm(
            "Delete the model",
            "The extractor will work from rules, until you train another.",
            "Yes, go back to rules",
            partial(models.forget, project.path, seen),
            "The model was deleted.",
            about=(project.name, seen),
            icon=":material/delete:",
        )
        aside(PRIVACY)


def _train(project: OpenProject, seen: int) -> None:
    if (layers_key := ask_layers(project)) is None:
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        actions.button(
            "Train again" if seen else "Train",
            partial(models.train_and_keep, project.path, seen),
            "The model was trained.",
            about=(project.name, seen),
            values=[layers_key, ask_features("rules")],
            type="primary",
            disabled=not st.session_state[layers_key],
        )
