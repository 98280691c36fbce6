"""One note with its findings and its rejected candidates. Its text never enters the address."""

from collections.abc import Sequence
from typing import Any

import streamlit as st

from doubleread.corpus.model import Document, Span
from doubleread.formats.sources import uploaded_sources
from doubleread.report.risk import findings
from doubleread.report.tables import frame
from doubleread.risk.findings import Extraction
from doubleread.risk.model import CLASSIFIED
from doubleread.risk.settings import Settings
from doubleread.values import replace
from doubleread.workflows.imports.choices import Choices
from doubleread.workflows.project.notes import all_notes, note_ids, notes_in, notes_named
from doubleread.workflows.risk import extraction
from doubleread.workflows.risk.models import Trained
from pages.views.lone_upload import read_upload
from pages.views.risk_settings import choose_settings
from pages.views.risk_training import project_model
from pages.widgets import identity, url
from pages.widgets.component import mount
from pages.widgets.context import OpenProject
from pages.widgets.table import offer_csv
from pages.widgets.text import aside, lead, say

_SOURCES = {"project": "From the project", "paste": "Paste", "file": "From a file"}
_LISTED = 2000  # notes in the menu
_LONGEST = 200_000  # characters that can be pasted
_EXAMPLE = """\
An invented note.

HPI: 61-year-old man with type 2 diabetes and HTN. He had an NSTEMI in 2019. Denies chest pain.
Family history: Father had an MI at 49. Mother has hyperlipidemia.
Social history: Quit smoking 12 years ago.
Medications: metformin 1000 mg BID, Lipitor 40 mg, aspirin 81 mg
Allergies: lisinopril (cough)
Exam: BP 152/88, BMI 28.4. A1c today is 8.1%.
Plan: Start losartan 50 mg. Goal A1c under 7.
"""


def show(project: OpenProject) -> None:
    ids = project.cached(note_ids)
    trained = project_model(project)
    with st.container(horizontal=True, vertical_alignment="bottom"):
        source = _choose_source(project, ids)
        note = _from_project(project, ids) if source == "project" else None
        preset, thresholds = choose_settings()
        settings = extraction.settings_of(preset, thresholds)
        if trained:
            names = {"model": "Trained model", "rules": "Rules"}
            by = url.choice(
                st.segmented_control, "Decided by", "by", list(names), format_func=names.get
            )
            trained = trained if by == "model" else None
    if source != "project":
        note = _pasted() if source == "paste" else _uploaded()
    if note is None:
        return
    batch = extraction.extract([note], project.path, settings, trained)
    extracted = batch.extracted[0][1]
    lead(findings.note_sentence(extracted))
    aside(*batch.notices)
    mount(
        "risk_note",
        "risk-note",
        {"text": note.text, "items": _items(note, extracted)},
        ("ribbons",),
    )
    if source == "project" and identity.is_manager():
        decided = f"Decided by {trained.origin if trained else 'rules'}"
        basis = f"{', '.join([decided, f'with the preset {preset}', *thresholds])}."
        _offer_all(replace(project, caveats=(basis, findings.RESEARCH_ONLY)), settings, trained)


def _choose_source(project: OpenProject, ids: Sequence[str]) -> str:
    """A project that was coded for something else is unlikely to hold the note that is meant."""
    concepts = {concept.name for concept in project.overview.concepts}
    order = ["paste", "file", "project"] if ids else ["paste", "file"]
    if ids and (not concepts or concepts.intersection(CLASSIFIED)):
        order = list(_SOURCES)
    return url.choice(st.segmented_control, "Note", "from", order, format_func=_SOURCES.get)


def _from_project(project: OpenProject, ids: Sequence[str]) -> Document | None:
    if len(ids) > _LISTED:
        part = url.words("Id contains", "id", ["note"], width=160).casefold()
        asked = [name for name in ids if name == url.get("note")]
        fitting = [name for name in ids if part in name.casefold()]
        ids = list(dict.fromkeys([*fitting[:_LISTED], *asked]))
    if not ids:
        say("No note has such an id.")
        return None
    name = url.choice(st.selectbox, "Id", "note", ids, width=180)
    return next(iter(notes_named(project.path, [name])), None)


def _pasted() -> Document | None:
    def keep(text: str | None = None) -> None:
        """Streamlit forgets a field's value as soon as another view is shown."""
        st.session_state["pasted note"] = st.session_state["paste"] if text is None else text

    text = st.session_state["paste"] = st.session_state.get("pasted note", "")
    with st.form("pasting", border=False):
        st.text_area(
            "The note’s text", key="paste", height=110 if text else 240, max_chars=_LONGEST
        )
        with st.container(horizontal=True, vertical_alignment="center"):
            st.form_submit_button("Find risk factors", type="primary", on_click=keep)
            st.form_submit_button("Try an invented note", on_click=keep, args=[_EXAMPLE])
            aside("The text is not saved in the project. The extractor reads English.")
    return Document("", text) if text.strip() else None


def _uploaded() -> Document | None:
    file = st.file_uploader("A text file or an i2b2 file. It is not saved.", type=["txt", "xml"])
    if file is None:
        return None
    sources = uploaded_sources([(file.name, file.getvalue())])
    notes = read_upload(
        lambda encoding: notes_in(sources, Choices(encoding=encoding))[0], file.file_id
    )
    return notes[0] if notes else None


def _items(note: Document, extraction: Extraction) -> list[dict[str, Any]]:
    def item(factor: str, detail: str, spans: Sequence[Span], group: str) -> dict[str, Any]:
        title = findings.factor_name(factor)
        return {
            "title": title,
            "short": title.removeprefix("Medication: "),
            "detail": detail,
            "group": group,
            "evidence": [{"fragments": s.fragments, "quote": s.text_in(note.text)} for s in spans],
        }

    items = [
        item(finding.factor, findings.details(finding), finding.evidence, "found")
        for finding in findings.in_order(extraction)
    ]
    for rejection in sorted(extraction.rejections, key=lambda rejection: rejection.stray):
        span, group = rejection.span, "stray" if rejection.stray else "rejected"
        items.append(item(findings.rejected_factor(span), findings.why(rejection), [span], group))
    return items


def _offer_all(project: OpenProject, settings: Settings, trained: Trained | None) -> None:
    def batch() -> extraction.Batch:
        notes = all_notes(project.path)
        return extraction.extract(notes, project.path, settings, trained)

    with st.container(horizontal=True):
        offer_csv(
            project,
            "all notes’ candidates",
            lambda: frame(
                findings.candidate_records(batch().extracted), findings.CANDIDATE_COLUMNS
            ),
        )
        st.download_button(
            "Download all notes as i2b2 files",
            lambda: extraction.as_export(batch()).zipped(),
            file_name=f"{project.file_name('risk factors')}.zip",
            mime="application/zip",
            icon=":material/download:",
            on_click="ignore",
        )
