"""The extractor's preset and thresholds, and the layers that it learns from."""

from contextlib import suppress

import streamlit as st

from doubleread.errors import DoublereadError
from doubleread.risk.settings import MEASURES, OPERATORS, PRESETS, RUN_1
from doubleread.workflows.risk import training_layers
from doubleread.workflows.risk.extraction import settings_of
from pages.widgets import url
from pages.widgets.context import OpenProject
from pages.widgets.frame import go
from pages.widgets.text import aside, without_options

PRESET_NAMES = {"run2": "Fewer false alarms (Run 2)", "run1": "Finds more (Run 1)"}
FEATURE_NAMES = {"rules": "The paper’s, and the rules’ answers", "paper": "The paper’s alone"}
_KINDS = {"highlights": "highlights", "labelled": "fine-grained"}


def choose_settings() -> tuple[str, list[str]]:
    """The preset, and the thresholds that differ from the task's."""
    preset = url.choice(
        st.selectbox,
        "Preset",
        "preset",
        list(PRESET_NAMES),
        format_func=PRESET_NAMES.get,
        width=220,
        help="Run 2 is Run 1 without glucose, and without terms that often mean something else.",
    )
    changes = []
    for change in st.query_params.get_all("threshold"):
        with suppress(DoublereadError):  # mistyped in the address, or of the other preset
            settings_of(preset, [change])
            changes.append(change)
    with st.popover(f"Thresholds ({len(changes)} changed)" if changes else "Thresholds"):
        _thresholds(preset, changes)
    return preset, changes


def _thresholds(preset: str, changes: list[str]) -> None:
    current = settings_of(preset, changes)
    names = [name for name in MEASURES if name != "glucose" or PRESETS[preset].glucose]
    # The keys follow the address, so that going back in the browser resets the fields.
    keys = {name: f"threshold-{name}-{changes}" for name in names}

    def apply() -> None:
        changed = []
        for name, key in keys.items():
            operator, value = st.session_state[f"{key}-operator"], st.session_state[key]
            usual = RUN_1.thresholds[name]
            differs = (operator, value) != (usual.operator, usual.value)
            if value is not None and (differs or name.startswith("waist")):
                changed.append(f"{name}{operator}{value:g}")
        url.put("threshold", changed)

    with st.form("thresholds", border=False):
        for name, key in keys.items():
            (words, unit), threshold = MEASURES[name], current.thresholds[name]
            is_off = name.startswith("waist") and not current.waist
            with st.container(horizontal=True, vertical_alignment="center"):
                st.text(f"{words[0].upper()}{words[1:]} ({unit})", width=190)
                st.selectbox(
                    f"Comparison for {words}",
                    list(OPERATORS),
                    index=list(OPERATORS).index(threshold.operator),
                    format_func=OPERATORS.__getitem__,
                    key=f"{key}-operator",
                    label_visibility="collapsed",
                    width=110,
                )
                st.number_input(
                    f"Threshold for {words}",
                    min_value=0.0,
                    max_value=max(10_000.0, threshold.value),
                    value=None if is_off else float(threshold.value),
                    step=0.1,
                    format="%g",
                    placeholder="not used",
                    key=key,
                    label_visibility="collapsed",
                    width=110,
                )
        with st.container(horizontal=True):
            st.form_submit_button("Apply", type="primary", on_click=apply)
            st.form_submit_button("Back to the task’s", on_click=url.put, args=["threshold", None])
    aside("Thresholds apply when a note is read, so a model need not be trained again.")


def ask_layers(project: OpenProject) -> str | None:
    """The control's key. None, after saying what to do, if there is nothing to learn from."""
    kinds = project.cached(training_layers.teaching_layers)
    if not kinds:
        st.info(without_options(training_layers.NOTHING_TO_LEARN))
        if st.button("Go to import"):
            go("Project")
        return None
    key = f"layers-{project.name}-{list(kinds)}"
    st.multiselect(
        "Layers to learn from",
        list(kinds),
        default=list(training_layers.obvious_layers(project.path, kinds)),
        format_func=lambda name: (
            name if _KINDS[kinds[name]] in name else f"{name} ({_KINDS[kinds[name]]})"
        ),
        key=key,
        help="Highlights mark some evidence for a note’s risk factors. Fine-grained labels say of "
        "each candidate whether it is positive, negative or invalid. Leave your test set out.",
    )
    return key


def ask_features(default: str) -> str:
    """The control's key."""
    key = f"features-{default}"
    st.selectbox(
        "Features",
        list(FEATURE_NAMES),
        index=list(FEATURE_NAMES).index(default),
        format_func=FEATURE_NAMES.__getitem__,
        key=key,
        width=290,
        help="With the rules’ answers, a model starts from the rules and learns where they err.",
    )
    return key
