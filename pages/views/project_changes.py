"""Changing what is in a project: the document filter, names, and earlier imports."""

from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.wording import counted
from doubleread.workflows.imports.attribution import look_alikes
from doubleread.workflows.project import document_filter, overview
from doubleread.workflows.project import names as project_names
from doubleread.workflows.project.undo_import import undo_import
from pages.widgets import actions
from pages.widgets.context import OpenProject
from pages.widgets.text import aside, moment, plain, say, without_options

# A field with more values than this is an identifier, not something to filter by from a menu.
_MOST_VALUES = 500
_IN_A_ROW: dict[str, Any] = {"horizontal": True, "vertical_alignment": "bottom"}


def filter_form(project: OpenProject) -> None:
    now = document_filter.selection(project.path)
    known = project.cached(document_filter.field_values)
    aside("The filter holds for every page, run and export, and for everyone. Nothing is deleted.")
    filtered = {*now.fields, *now.without}
    fields = sorted(n for n in known if n in filtered or 1 < len(known[n]) <= _MOST_VALUES)
    form, keys = f"filter {project.name} {now.fields} {now.without} {now.excluded}", []
    with st.form(f"{form} form", border=False):
        for name in fields:
            left, right = st.columns(2)
            kept, unwanted = now.fields.get(name, []), now.without.get(name, [])
            keys.append(_values(left, name, form, known[name], kept, "Any"))
            keys.append(_values(right, f"{name}, but not", form, known[name], unwanted, "None"))
        st.text_area("Excluded documents, one id on each line", "\n".join(now.excluded), key=form)

        def apply(typed: str, *chosen: list[str]) -> None:
            kept, without = (dict(zip(fields, chosen[i::2], strict=True)) for i in (0, 1))
            excluded = [line for line in typed.split("\n") if line.strip()]
            document_filter.select(project.path, kept, excluded, now.excluded, without, now)

        actions.button(
            "Apply the filter",
            apply,
            "The filter is applied.",
            about=form,
            values=[form, *keys],
            control=st.form_submit_button,
        )


def _values(
    column: DeltaGenerator,
    label: str,
    form: str,
    known: Iterable[str],
    chosen: list[str],
    empty: str,
) -> str:
    """Returns the control's key."""
    options, key = sorted({*known, *chosen}), f"{form} {label} {empty}"
    look: dict[str, Any] = {"placeholder": empty, "format_func": lambda value: value or "(none)"}
    column.multiselect(plain(label), options, chosen, key=key, **look)
    return key


def names_form(project: OpenProject) -> None:
    layers = {n: layer.pk for n, layer in project.overview.layers.items() if n != ADJUDICATED}
    concepts = {concept.name: concept.pk for concept in project.overview.concepts}
    with st.container():  # always there, so that the controls keep their places
        for warning in look_alikes("concepts", set(concepts), set()):
            st.warning(plain(without_options(warning)))
    aside("Decisions are kept, and later imports follow the new names.")
    layers_out, concepts_out = project_names.left_out(project.path)
    left, right = st.columns(2, gap="large")
    with left:
        _names(project, "Coder or reference", layers, layers_out)
    with right:
        _names(project, "Concept", concepts, concepts_out)


def _names(project: OpenProject, what: str, pks: Mapping[str, int], left_out: list[str]) -> None:
    rename = project_names.rename_concept if what == "Concept" else project_names.rename_layer
    change, key = partial(rename, project.path), f"{project.name} {what} {pks}"
    # After each change nothing is chosen, so that no further click finds another's name here.
    if old := st.selectbox(what, list(pks), None, key=key, placeholder="Choose one"):
        seen, about = {old: pks[old]}, (key, old)
        with st.form(f"{about}", border=False), st.container(**_IN_A_ROW):
            st.text_input("Its new name", old, key=f"{about} name")
            actions.button(
                "Rename",
                partial(change, old, seen=seen),
                f"“{old}” has its new name.",
                about=about,
                values=[f"{about} name"],
                control=st.form_submit_button,
            )
        others = [name for name in pks if name != old]
        if into := st.selectbox("Or merge it into", others, None, key=f"{about} into"):
            actions.confirm(
                f"Merge into “{into}”…",
                partial(_what_merging_does, project, what, old, into),
                "Merge them",
                partial(change, old, into, True, seen | {into: pks[into]}),
                f"“{old}” is now part of “{into}”.",
                about=about,
            )
        leave_out = partial(change, old, None, seen=seen)
        actions.button("Leave it out", leave_out, f"“{old}” is left out.", about=about)
    for name in left_out:
        bring_back = partial(change, name, name)
        actions.button(f"Bring back “{name}”", bring_back, f"“{name}” is back.", about=key)


def _what_merging_does(project: OpenProject, what: str, old: str, into: str) -> str:
    both = what != "Concept" and project_names.read_by_both(project.path, old, into)
    shared = f" Both read {counted(both, 'document')}, where the later import stands."
    return f"Merging cannot be undone.{shared if both else ''}"


def past_imports(project: OpenProject) -> None:
    imports = overview.past_imports(project.path)
    if last := next((past for past in imports if not past.undone), None):
        actions.confirm(
            "Undo the latest import…",
            partial(_what_undoing_does, project),
            "Undo this import",
            partial(undo_import, project.path, seen=last.pk),
            "The import was undone.",
            about=(project.name, last.pk),
        )
    for past in imports:
        undone = " (undone)" if past.undone else ""
        say(f"{moment(past.at)}: {', '.join(past.sources)}{undone}")
        for notice in past.notices:
            aside(without_options(notice))


def _what_undoing_does(project: OpenProject) -> str:
    would = undo_import(project.path, dry_run=True)
    models = "".join(
        f" It deletes {model}, which holds words of its texts." for model in would.models
    )
    return (
        f"This removes what came from {', '.join(would.imported.sources)}, and brings back the "
        f"readings that it replaced. It reopens {counted(would.reopened, 'decision')}. Documents "
        "in which something was decided or labelled stay in the project, with those answers."
        + models
    )
