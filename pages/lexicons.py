"""The terms that put a span up as a candidate: try them, edit them, and snap a layer to them."""

from pathlib import Path

import streamlit as st

from doubleread.corpus.lexicons import Lexicon
from doubleread.report import labelling as worded
from doubleread.report.tables import frame
from doubleread.wording import counted
from doubleread.workflows.labelling import lexicon_editing, snapping
from doubleread.workflows.labelling.snapping import Snapping
from doubleread.workflows.progress import Progress
from pages.views import lexicon_forms
from pages.views.lexicon_editor import edit_lexicon, save_edit
from pages.widgets import url
from pages.widgets.basis import state_basis
from pages.widgets.context import OpenProject, with_progress
from pages.widgets.frame import go
from pages.widgets.places import pick_from, show_places
from pages.widgets.table import offer_csv
from pages.widgets.text import aside, lead, plain

_VIEWS = {"terms": "Terms", "edit": "Edit", "add": "Add", "snap": "Snap a layer"}
_TERMS_SHOWN, _TERMS_IN_SIGHT = 100, 12
_PREVIEWED_UNASKED = 200  # documents; a preview takes as long as the snapping itself
_PRECISION = (
    "Precision is the share of a term’s matches that the layer marks. It is too low where the "
    "layer is incomplete, and too high on the layer that the lexicon was built from."
)


def render(project: OpenProject) -> None:
    # The versions are read first, so that an edit can never seem newer than it is.
    versions = lexicon_editing.lexicon_versions(project.path)
    known = {one.concept: one for one in lexicon_editing.project_lexicons(project.path)}
    switch = st.container()
    if said := st.session_state.pop(lexicon_forms.SAID, None):
        st.success(plain(said))
    if not known:
        lead("A lexicon lists a concept’s terms. Each match in a document is a candidate to label.")
        lexicon_forms.add_lexicons(project)
        return
    with switch:
        view = url.view(_VIEWS)
    if view == "add":
        lexicon_forms.add_lexicons(project)
    elif view == "snap":
        _snap(project, repr(versions))
    else:
        bar = st.container(horizontal=True)
        with bar:
            resets = ("term", "page")
            concept = url.choice(st.selectbox, "Lexicon", "concept", list(known), resets, width=280)
        if view == "edit":
            edit_lexicon(project, known[concept], versions.get(concept, 0))
        elif project.overview.layers:
            with bar:
                layer = lexicon_forms.choose_layer(project, "Tried on")
            _terms(state_basis(project, [layer]), known[concept], versions.get(concept, 0), layer)
        else:
            lead(worded.lexicon_summary(known[concept]))
            st.info(
                "A term’s precision needs a layer to try it on. Import one, or label candidates."
            )


def _terms(project: OpenProject, lexicon: Lexicon, version: int, layer: str) -> None:
    concept = lexicon.concept
    scores, uses = project.cached(lexicon_editing.try_version, layer, concept, version)
    matched = [one for one in scores if one.matches]
    lead(worded.precision_headline(scores, layer))
    aside(worded.lexicon_summary(lexicon), _PRECISION)
    if not matched:
        return
    left, right = st.columns([2, 3], gap="medium")
    with left:
        words = url.words(
            "Find a term", "find", label_visibility="collapsed", placeholder="Find a term"
        )
        found = [one for one in matched if words.casefold() in one.term.casefold()]
        # In a box of its own, so that the matches are in sight whichever term is clicked.
        with st.container(height=480 if len(found) > _TERMS_IN_SIGHT else "content", border=False):
            pick_from(worded.terms_grid(found[:_TERMS_SHOWN]), "Terms", "Show its matches", "term")
        listed = (
            f"Listing {len(found[:_TERMS_SHOWN]):,} of {counted(len(matched), 'term')} with a match"
        )
        aside(f"{listed}; scroll, or search." if len(found) > _TERMS_IN_SIGHT else f"{listed}.")
        records = worded.term_records({concept: scores})
        offer_csv(project, "the terms", lambda: frame(records, worded.TERM_COLUMNS))
    names = [one.term for one in matched]
    term = wanted if (wanted := url.get("term")) in names else (found or matched)[0].term
    with right:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(plain(f"“{term}”"), anchor=False, width="content")
            rest = lexicon_editing.without(lexicon, {term})
            arguments = (project, rest, version, f"Removed “{term}”. The view Edit can undo that.")
            st.button("Remove this term", on_click=save_edit, args=arguments)
        own = sorted((use for use in uses if use.term == term), key=lambda use: use.marked)
        show_places([(x.document, x.span, "✓ marked" if x.marked else "✗ not marked") for x in own])


def _previewed(path: Path, layer: str, drop: bool, versions: str, progress: Progress) -> Snapping:
    """The versions are here to be part of the cache's key."""
    return snapping.snap_layer(path, layer, drop_missed=drop, dry_run=True, progress=progress)


def _snap(project: OpenProject, versions: str) -> None:
    if not project.overview.layers:
        st.info("There is no layer to snap. Import one, or assign every match on Candidates.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        layer = lexicon_forms.choose_layer(project, "Layer")
        name = st.text_input("Name of the new layer", f"{layer} snapped", width=280)
        drop = st.checkbox("Leave out what cannot be snapped")
    project = state_basis(project, [layer])
    preview = None
    if project.overview.layers[layer].documents <= _PREVIEWED_UNASKED or st.toggle(
        "See what snapping would do"
    ):
        preview = project.cached(_previewed, layer, drop, versions)
        lead(str(preview))
    aside("Snapping moves each span to the match that it overlaps most. The layer itself stays.")
    with st.container(horizontal=True):
        if st.button("Make the snapped layer", type="primary"):
            made = with_progress(snapping.snap_layer, project.path, layer, name, (), drop)
            st.session_state[lexicon_forms.SAID] = f"Made the layer “{made.layer}”. {made}"
            st.rerun()
        if st.button("Have the other matches labelled"):
            go(
                "Candidates",
                view="assign",
                highlights=name if name in project.overview.layers else layer,
            )
    if preview and preview.missed:
        st.subheader("What cannot be snapped", anchor=False)
        show_places([(d, span, f"{span.concept} · {why}") for d, span, why in preview.missed])
        records = worded.missed_records(preview.missed)
        offer_csv(project, "these spans", lambda: frame(records, worded.MISSED_COLUMNS))
