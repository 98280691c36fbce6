"""A backup that was dropped where annotations go, and is offered for restoring."""

from functools import partial
from pathlib import Path

import streamlit as st
from streamlit.runtime.uploaded_file_manager import UploadedFile

from doubleread.wording import counted
from doubleread.workflows.jobs.progress import Progress
from doubleread.workflows.project import lifecycle, workspace
from pages.views import import_session
from pages.widgets import actions
from pages.widgets.text import say

_RESTORED = "“{}” was restored from the backup."


def restore_form(upload: UploadedFile) -> None:
    describe = partial(lifecycle.describe_upload, upload.name, upload.getvalue())
    with st.spinner("Reading the backup…"):
        held = import_session.kept("backup", upload.file_id, describe)
    st.subheader("This is a backup", anchor=False)
    layers = f", read by {', '.join(held.coders)}" if held.coders else ""
    say(f"{upload.name} is a whole project with {counted(held.documents, 'document')}{layers}.")
    own, original = workspace.own_projects(), lifecycle.original_name(upload.name)
    target = st.selectbox(
        "Restore it as",
        [None, *own],
        format_func=lambda name: "A new project" if name is None else f"“{name}”, in its place",
        key=import_session.key("restore as"),
        width=400,
    )
    if target is None:
        key = import_session.key("restored name")
        with st.form(f"form {key}", border=False):
            st.text_input(
                "Name of the new project", workspace.unused_name(original), key=key, width=400
            )
            actions.button(
                "Restore it",
                partial(_as_new, upload),
                partial(import_session.finished, _RESTORED),
                about=upload.file_id,
                values=[key],
                control=st.form_submit_button,
                type="primary",
            )
        return
    path = workspace.projects()[target]
    seen = lifecycle.identity(path)
    actions.confirm(
        f"Replace “{target}”…",
        f"For everyone, “{target}” becomes what the backup holds. All that it holds now, with the "
        "decisions made since, goes to the bin, from which you can take it out again.",
        "Replace it",
        partial(_restore, upload, path, seen),
        partial(import_session.finished, _RESTORED),
        about=(upload.file_id, target, seen),
    )


def _as_new(upload: UploadedFile, name: str, progress: Progress) -> Path:
    return _restore(upload, workspace.path_for_new(name), None, progress)


def _restore(upload: UploadedFile, path: Path, seen: str | None, progress: Progress) -> Path:
    with lifecycle.uploaded(upload.name, upload.getvalue()) as backup:
        lifecycle.restore(backup, path, seen is not None, seen, progress)
    return path
