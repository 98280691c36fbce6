"""Changing what is in a project: the document filter, names, and earlier imports."""

from collections.abc import Iterable
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.errors import DoublereadError
from doubleread.wording import counted
from doubleread.workflows import projects, selecting, upkeep
from doubleread.workflows.imports.attributing import look_alikes
from pages.widgets import actions
from pages.widgets.context import OpenProject
from pages.widgets.text import aside, moment, plain, refuse, say, without_options

# A field with more values than this is an identifier, not something to filter by from a menu.
_MOST_VALUES = 500


def filter_form(project: OpenProject) -> None:
    now, known = selecting.selection(project.path), project.cached(selecting.field_values)
    aside("The filter holds for every page, run and export, and for everyone. Nothing is deleted.")
    with st.form(f"filter {project.name} {now}", border=False):
        fields, without = {}, {}
        for name, values in sorted(known.items()):
            if name in now.fields or name in now.without or 1 < len(values) <= _MOST_VALUES:
                left, right = st.columns(2)
                fields[name] = _values(left, name, values, now.fields.get(name, []), "Any")
                label = f"{name}, but not"
                without[name] = _values(right, label, values, now.without.get(name, []), "None")
        typed = st.text_area("Excluded documents, one id on each line", "\n".join(now.excluded))
        if st.form_submit_button("Apply the filter"):
            excluded = [line for line in typed.split("\n") if line.strip()]
            try:
                selecting.select(project.path, fields, excluded, now.excluded, without)
            except DoublereadError as error:
                refuse(error)
            else:
                st.rerun()


def _values(
    column: DeltaGenerator, label: str, known: Iterable[str], chosen: list[str], empty: str
) -> list[str]:
    options = sorted({*known, *chosen})
    return column.multiselect(
        plain(label), options, chosen, lambda value: value or "(none)", placeholder=empty
    )


def names_form(project: OpenProject) -> None:
    layers = [name for name in project.overview.layers if name != ADJUDICATED]
    concepts = [concept.name for concept in project.overview.concepts]
    for warning in look_alikes("concepts", set(concepts), set()):
        st.warning(plain(without_options(warning)))
    aside("Decisions are kept, and later imports follow the new names.")
    layers_out, concepts_out = upkeep.left_out(project.path)
    left, right = st.columns(2, gap="large")
    with left:
        _rename(project, "Coder or reference", layers, layers_out)
    with right:
        _rename(project, "Concept", concepts, concepts_out)


def _rename(project: OpenProject, what: str, names: list[str], left_out: list[str]) -> None:
    change = upkeep.rename_concept if what == "Concept" else upkeep.rename_layer

    def button(label: str, old: str, new: str | None, merge: bool = False) -> None:
        if st.button(plain(label), key=f"{what} {label}", disabled=new == old and old in names):
            try:
                change(project.path, old, new, merge)
                st.toast(plain(f"“{old}” is " + (f"now “{new}”." if new else "left out.")))
            except DoublereadError as error:
                refuse(error)
            else:
                st.rerun()

    if old := st.selectbox(what, names):
        new = st.text_input(
            "Its new name, or another’s to merge the two", old, key=f"{what} {old}"
        ).strip()
        merging = new != old and new in names
        if merging:
            warning = "Merging cannot be undone."
            if what != "Concept" and (both := upkeep.read_by_both(project.path, old, new)):
                warning += f" Both read {counted(both, 'document')}, where the later import stands."
            st.warning(warning)
        with st.container(horizontal=True):
            button(f"Merge into “{new}”" if merging else "Rename", old, new, merging)
            button("Leave it out", old, None)
    for name in left_out:
        button(f"Bring back “{name}”", name, name)


def past_imports(project: OpenProject) -> None:
    found = projects.past_imports(project.path)
    if last := next((past for past in found if not past.undone), None):
        actions.confirm(
            "Undo the latest import…",
            partial(_what_undoing_does, project),
            "Undo this import",
            partial(upkeep.undo_import, project.path, seen=last.pk),
            "The import was undone.",
            about=(project.name, last.pk),
        )
    for past in found:
        undone = " (undone)" if past.undone else ""
        say(f"{moment(past.at)}: {', '.join(past.sources)}{undone}")
        for notice in past.notices:
            aside(without_options(notice))


def _what_undoing_does(project: OpenProject) -> str:
    last, lost = upkeep.undo_import(project.path, dry_run=True)
    return (
        f"This removes what came from {', '.join(last.sources)}, and brings back the readings "
        f"that it replaced. It reopens {counted(lost, 'decision')}."
    )
