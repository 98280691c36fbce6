"""Training the project's risk-factor model, and taking it out or in as a file."""

from pathlib import Path

import streamlit as st

from doubleread.errors import DoublereadError
from doubleread.report.risk.findings import for_lack_of_data
from doubleread.risk.model import PRIVACY
from doubleread.wording import counted
from doubleread.workflows.risk import models
from doubleread.workflows.risk.models import Trained
from pages.views.risk_settings import choose_features, choose_layers
from pages.widgets import identity
from pages.widgets.context import OpenProject, progress_bar
from pages.widgets.text import aside, lead, refuse

_SETTINGS = {
    "NORM": "It learned from highlights alone: candidates in notes that lack a risk factor served "
    "as its negatives.",
    "RUN2": "It learned from fine-grained labels.",
}


def show(project: OpenProject) -> None:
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
        _offer(project, trained)
    with st.container(border=True):
        _train(project, again=trained is not None)
    with st.expander("Use a model that was trained elsewhere"):
        file = st.file_uploader("The model’s file", type=["json"])
        if file and st.button("Replace the model with it" if trained else "Use this model"):
            models.keep(project.path, models.from_upload(file.name, file.getvalue()))
            st.rerun()


def project_model(project: OpenProject) -> Trained | None:
    """A model that cannot be read must not stand in the way of training another."""
    try:
        return project.cached(_model, models.version(project.path))
    except DoublereadError as error:
        refuse(error)
        return None


def _model(path: Path, version: int | None) -> Trained | None:
    return models.kept(path)


def _offer(project: OpenProject, trained: Trained) -> None:
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            "Download the model",
            lambda: models.as_file(trained),
            file_name=f"{project.file_name('risk model')}.json",
            mime="application/json",
            icon=":material/download:",
            on_click="ignore",
        )
        with st.popover("Delete the model", icon=":material/delete:"):
            st.button("Yes, go back to rules", on_click=models.forget, args=[project.path])
        aside(PRIVACY)


def _train(project: OpenProject, again: bool) -> None:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if (layers := choose_layers(project)) is None:
            return
        features = choose_features("rules")
        label = "Train again" if again else "Train"
        pressed = st.button(label, type="primary", disabled=not layers)
    if pressed:
        try:
            with progress_bar() as progress:
                progress("Loading the notes", 0)
                models.keep(project.path, models.train(project.path, layers, features, progress))
        except DoublereadError as error:
            refuse(error)
        else:
            st.rerun()
