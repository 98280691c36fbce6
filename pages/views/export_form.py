"""Downloading a layer in another tool's format."""

from pathlib import PurePosixPath

import streamlit as st

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.wording import counted
from doubleread.workflows.project import exports
from doubleread.workflows.review import corrections
from pages.widgets.context import OpenProject
from pages.widgets.text import plain, without_options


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
        # The browser holds a click on this key back until its answers are saved: see tab.js.
        if not st.button("Prepare the export", key="after-saving"):
            return
    with st.spinner("Writing…"):
        exported = exports.export(project.path, layer, chosen, single)
    stated_sum, *notices = exported.notices
    st.markdown(f"**{plain(stated_sum)}**")
    for notice in notices:
        st.info(plain(without_options(notice)))
    if exported.folder or len(exported.files) > 1:
        suffix, content = ".zip", exported.zipped()
    else:
        ((name, content),) = exported.files.items()
        suffix = PurePosixPath(name).suffix
    st.download_button(
        f"Download {counted(exported.documents, 'document')} with {exported.contents}",
        content,
        project.file_name(f"{layer} partly reviewed" if exported.partial else layer) + suffix,
        type="primary",
        icon=":material/download:",
        on_click="ignore",
    )
