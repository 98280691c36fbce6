"""Choosing a run's settings, and launching it."""

from collections.abc import Iterable
from functools import partial
from typing import Any

import streamlit as st

from doubleread.errors import DoublereadError
from doubleread.experiment.settings import FULL, QUICK, REFITS, Settings, make_settings
from doubleread.report.words import duration
from doubleread.taggers.features import LANGUAGES
from doubleread.taggers.learners import LEARNER_NAMES, LEARNERS, is_installed
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.experiment import launcher
from doubleread.workflows.project import layers, workspace
from pages.views.run_curves import Shown
from pages.widgets import actions, url
from pages.widgets.context import OpenProject
from pages.widgets.encoder_choice import choose_encoder, is_ready
from pages.widgets.text import aside, refuse

_PRESETS = {"Quick": QUICK, "Full": FULL}
PRESETS_HELP = (
    "Quick draws the CRF’s curves from 3 repeats. Full is the paper’s whole study with its two "
    "learners and 10 repeats, and adds the verdict, reference lines and learning curves."
)
_PRESET_KEY = "setting-preset"
_MENUS: dict[str, dict[Any, str]] = {
    "design": {
        None: "Choose for me",
        "holdout": "Holdout: test on documents that α alone read",
        "cv": "Cross-validation (cv) on the shared documents",
        "all": "All: test on every document that α read",
    },
    "features": {
        "paper": "Paper: the word itself and its position",
        "context": "Context: its neighbours too",
    },
    "l2": {None: "The learner’s default", "auto": "Choose on the training documents"}
    | {l2: f"{l2:g}" for l2 in (0.01, 0.1, 1.0, 10.0)},
    "engine": {"fast": "Fast", "crfsuite": "CRFsuite: the same CRF, far slower"},
}
_TICKS = {
    "refits": "Verdict: is the difference more than luck?",
    "combinations": "Union, intersection and both copies",
    "learning_curve": "Learning curves",
    "self_consistency": "Self-consistency (20 folds)",
}
_OF_THE_PRESET = ("learners", "repeats", *_TICKS)


def launch_quickly(project: OpenProject, pair: tuple[str, str]) -> int:
    """The curves and the verdict. A second click leads to the run that the first began."""
    return launcher.launch(project.path, pair, Settings())


def launch_form(project: OpenProject, pair: tuple[str, str], newest: int) -> None:
    """`newest` is the latest run on the page."""
    with st.container(horizontal=True, vertical_alignment="center"):
        preset = st.segmented_control(
            "Preset",
            list(_PRESETS),
            default="Quick",
            required=True,
            label_visibility="collapsed",
            key=_PRESET_KEY,
            persist_state="session",
        )
        with (popover := st.popover("Settings", icon=":material/tune:")):
            keys = _ask_settings(project, pair, preset or "Quick")
        try:
            settings = _settings(keys, preset, *(st.session_state[key] for key in keys.values()))
            forecast = project.cached(launcher.forecast, pair, settings)
        except DoublereadError as error:
            refuse(error)
            return
        if settings.needs_vectors and not is_ready(settings.encoder):
            return

        def launch(chosen: str, *values: Any) -> int:
            # A click may come together with a preset whose controls have not been drawn yet.
            wanted = _settings(keys, chosen, *values, fresh=chosen != preset)
            return launcher.launch(project.path, pair, wanted, newest)

        actions.button(
            "Launch",
            launch,
            partial(_open_run, newest),
            about=(project.name, pair),
            values=[_PRESET_KEY, *keys.values()],
            icon=":material/play_arrow:",
            type="primary",
        )
        if forecast.notice:
            with popover:
                aside(forecast.notice)
        facts = [counted(forecast.shared, "document")]
        if forecast.design != "holdout":
            facts.append("cross-validation")
        facts.append("with a verdict" if settings.refits else "no verdict")
        said = [f"A new run takes about {duration(forecast.seconds)}: {', '.join(facts)}."]
        if (encoding := launcher.encoding_seconds(project.path, settings, forecast)) > 1:
            said.append(f"Encoding the texts adds {duration(encoding)} or more, once.")
        aside(*said)


def offer_again(shown: Shown, label: str, **changes: Any) -> None:
    """A button that launches the run with some settings changed, if today's data allows that."""
    project, run = shown.project, shown.run
    if not project.overview.layers.keys() >= set(run.layers):
        return
    settings = replace(run.settings, **changes)
    try:
        seconds = project.cached(launcher.forecast, run.coders, settings).seconds
    except DoublereadError:
        return
    actions.button(
        f"{label} (about {duration(seconds)})",
        partial(launcher.launch, project.path, run.coders, settings, seen=0),
        partial(_open_run, max(other.number for other in [run, *shown.others])),
        about=(project.name, run.number),
        icon=":material/play_arrow:",
    )


def _open_run(newest: int, number: int) -> str | None:
    url.put("run", str(number))
    url.put("over", None)
    return f"Run {number} has these settings already." if number <= newest else None


def _settings(names: Iterable[str], preset: str, *values: Any, fresh: bool = False) -> Settings:
    """From what the controls hold. If the preset is `fresh`, it has its way where it decides."""
    given, base = dict(zip(names, values, strict=True)), _PRESETS[preset]
    for name, options in _MENUS.items():
        given[name] = next(value for value, words in options.items() if words == given[name])
    given["learners"] = given["learners"] or base.learners
    given["refits"] = REFITS if given["refits"] else 0
    if fresh:
        given |= {name: getattr(base, name) for name in _OF_THE_PRESET}
    named = given.pop("encoder", None)
    if named and _needs_vectors(given["learners"]):
        given["encoder"] = workspace.encoder_named(named)
    return make_settings(**given)


def _needs_vectors(learners: Iterable[str]) -> bool:
    return any(LEARNERS[learner].needs_vectors for learner in learners)


def _ask_settings(project: OpenProject, pair: tuple[str, str], preset: str) -> dict[str, str]:
    """Returns the key of each setting's control."""
    base, keys = _PRESETS[preset], {}

    def kept(name: str, among: object = "") -> dict[str, Any]:
        """A setting lasts while the user visits other pages, but starts afresh with its preset."""
        keys[name] = f"setting-{name}-{preset if name in _OF_THE_PRESET else among}"
        return {"key": keys[name], "persist_state": "session"}

    def menu(label: str, name: str) -> None:
        st.selectbox(label, list(_MENUS[name].values()), **kept(name))

    with st.container(width=720):
        aside(PRESETS_HELP)
        left, right = st.columns(2)
    with left:
        menu("Design", "design")
        menu("Features", "features")
        st.selectbox(
            "Language of the texts",
            LANGUAGES,
            LANGUAGES.index(base.language),
            format_func=str.capitalize,
            help="For stemming. English also gets parts of speech.",
            **kept("language"),
        )
        menu("Regularisation (l2): how cautiously it learns", "l2")
        engines = [words for name, words in _MENUS["engine"].items() if is_installed(name)]
        st.selectbox("Engine", engines, **kept("engine"))
        st.number_input("Seed", 0, 2**31, base.seed, **kept("seed"))
    with right:
        learners = st.pills(
            "Learners",
            list(LEARNER_NAMES),
            selection_mode="multi",
            default=base.learners,
            format_func=LEARNER_NAMES.__getitem__,
            **kept("learners"),
        )
        if _needs_vectors(learners):
            choose_encoder(**kept("encoder"))
        st.number_input("Repeats", 1, 100, base.repeats, **kept("repeats"))
        for name, label in _TICKS.items():
            st.checkbox(label, bool(getattr(base, name)), **kept(name))
        if project.cached(layers.count_corrections, pair):
            label = "After correction: include changes made since the review"
            st.checkbox(label, **kept("after_correction"))
        if others := [name for name in project.overview.layers if name not in pair]:
            label = "Other layers, as reference lines"
            st.multiselect(label, others, **kept("other_layers", others))
    return keys
