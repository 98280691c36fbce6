"""Downloading a layer in another tool's format."""

from pathlib import PurePosixPath

import streamlit as st

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.corpus.splits import SPLIT
from doubleread.errors import DoublereadError
from doubleread.formats.sources import in_memory
from doubleread.formats.training_sets import SET_FORMATS
from doubleread.wording import counted
from doubleread.workflows.project import exports
from doubleread.workflows.project.document_filter import field_values
from doubleread.workflows.project.splits import AS_USUAL, SHARES, Splitting
from doubleread.workflows.review import corrections
from pages.widgets.context import OpenProject
from pages.widgets.text import plain, refuse, without_options

_BY_FIELD, _AT_RANDOM, _BY_TABLE = f"By the field “{SPLIT}”", "At random", "By a table"


def export_form(project: OpenProject) -> None:
    layers = sorted(project.overview.layers, key=lambda name: name != ADJUDICATED)
    # A lone coder's work with its corrections can be exported, though it is not listed as a layer.
    alone = corrections.has_only_coder(project.path)
    if alone and ADJUDICATED not in layers:
        layers.insert(0, ADJUDICATED)
    titles = exports.format_titles()
    with st.container(horizontal=True, vertical_alignment="bottom"):
        layer = st.selectbox("Layer", layers, width=260)
        chosen = st.selectbox(
            "Format",
            list(titles),
            list(titles).index("jsonl"),
            format_func=titles.__getitem__,
            width=300,
        )
        single = (
            layer == ADJUDICATED
            and not alone
            and st.checkbox("Add documents that one coder alone read")
        )
    splitting = choose_splitting(project, "Split into sets") if chosen in SET_FORMATS else AS_USUAL
    # The browser holds a click on this key back until its answers are saved: see tab.js.
    if not st.button("Prepare the export", key="after-saving", disabled=not splitting):
        return
    try:
        with st.spinner("Writing…"):
            exported = exports.export(project.path, layer, chosen, single, splitting or AS_USUAL)
    except DoublereadError as error:
        refuse(error)
        return
    name = f"{layer} partly reviewed" if exported.partial else layer
    show_export(exported, project.file_name(name))


def show_export(exported: exports.Export, file_stem: str) -> None:
    stated_sum, *notices = exported.notices
    st.markdown(f"**{plain(stated_sum)}**")
    for notice in notices:
        st.info(plain(without_options(notice)))
    offer_download(exported, file_stem)


def choose_splitting(project: OpenProject, label: str, optional: bool = False) -> Splitting | None:
    """None while the table is awaited."""
    has_field = SPLIT in map(str.lower, project.cached(field_values))
    usual = [_BY_FIELD] if has_field else ["Not at all"] * optional
    way = st.radio(label, [*usual, _AT_RANDOM, _BY_TABLE], horizontal=True)
    if way == _BY_TABLE:
        table = st.file_uploader("A table with the columns id (or patient) and split")
        return Splitting(in_memory(PurePosixPath(table.name), table.getvalue())) if table else None
    if way in usual:
        return AS_USUAL if optional else Splitting(field=SPLIT)
    with st.container(horizontal=True):
        dev = st.number_input("Development set, in %", 0, 45, int(SHARES[1]), 5, width=200)
        test = st.number_input("Test set, in %", 0, 50, int(SHARES[2]), 5, width=200)
        seed = st.number_input("Seed", 0, width=200)
    return Splitting(seed=seed, shares=(100 - dev - test, dev, test))


def offer_download(exported: exports.Export, file_stem: str) -> None:
    if exported.folder or len(exported.files) > 1:
        suffix, content = ".zip", exported.zipped()
    else:
        ((name, content),) = exported.files.items()
        suffix = PurePosixPath(name).suffix
    st.download_button(
        f"Download {counted(exported.documents, 'document')} with {exported.contents}",
        content,
        file_stem + suffix,
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )
