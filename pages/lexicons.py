"""The terms that put a span up as a candidate: try them, edit them, and snap a layer to them."""

from functools import partial

import streamlit as st

from doubleread.corpus.lexicons import Edit, Entry, Lexicon
from doubleread.report import labelling as worded
from doubleread.report.tables import frame
from doubleread.wording import counted
from doubleread.workflows.jobs.progress import Progress
from doubleread.workflows.labelling import lexicons, snapped_layers
from doubleread.workflows.labelling.snapped_layers import Snapping
from pages.views import lexicon_forms
from pages.views.lexicon_editor import edit_lexicon, mention_unsaved, unsaved
from pages.widgets import actions, url
from pages.widgets.basis import state_basis
from pages.widgets.context import OpenProject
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
    versions = lexicons.lexicon_versions(project.path)
    entries = lexicons.entries(project.path)
    known = {concept: entry.lexicon for concept, entry in entries.items() if entry.lexicon}
    concepts = sorted({*known, *unsaved(project)})
    with st.container(horizontal=True, vertical_alignment="center"):
        view = url.view(_VIEWS) if concepts else "add"
        lexicon_forms.offer_undo(project)
        mention_unsaved(project)
    with st.container():
        if faults := lexicons.held_faults(project.path):
            more = f" Like this: {len(faults) - 1:,} more." if faults[1:] else ""
            st.warning(plain(f"No risk factor can be extracted. {faults[0]}{more}"))
    if not concepts:
        lead("A lexicon lists a concept’s terms. Each match in a document is a candidate to label.")
    if view == "add" or (view == "snap" and not known):
        lexicon_forms.add_lexicons(project, versions)
    elif view == "snap":
        _snap(project)
    else:
        bar = st.container(horizontal=True)
        with bar:
            resets = ("term", "page")
            concept = url.choice(st.selectbox, "Lexicon", "concept", concepts, resets, width=280)
        entry, lexicon = entries.get(concept, Entry(concept, None, "")), known.get(concept)
        if view == "edit" or lexicon is None:
            edit_lexicon(project, entry)
        elif project.overview.layers:
            with bar:
                layer = lexicon_forms.choose_layer(project, "Tried on")
            _terms(state_basis(project, [layer]), entry, lexicon, layer)
        else:
            lead(worded.lexicon_summary(lexicon))
            st.info(
                "A term’s precision needs a layer to try it on. Import one, or label candidates."
            )


def _terms(project: OpenProject, entry: Entry, lexicon: Lexicon, layer: str) -> None:
    concept = lexicon.concept
    scores, uses = project.cached(lexicons.try_on, layer, (concept,))[concept]
    matched = [score for score in scores if score.matches]
    lead(worded.precision_headline(scores, layer))
    aside(worded.lexicon_summary(lexicon), _PRECISION)
    if not matched:
        return
    left, right = st.columns([8, 7], gap="medium")
    with left:
        words = url.words(
            "Find a term", "find", label_visibility="collapsed", placeholder="Find a term"
        )
        matching = [match for match in matched if words.casefold() in match.term.casefold()]
        # In a box of its own, so that the matches are in sight whichever term is clicked.
        with st.container(
            height=480 if len(matching) > _TERMS_IN_SIGHT else "content", border=False
        ):
            pick_from(
                worded.terms_grid(matching[:_TERMS_SHOWN]), "Terms", "Show its matches", "term"
            )
        shown = min(len(matching), _TERMS_SHOWN)
        listed = f"Listing {shown:,} of {counted(len(matched), 'term')} with a match"
        aside(f"{listed}; scroll, or search." if len(matching) > _TERMS_IN_SIGHT else f"{listed}.")
        records = worded.term_records({concept: scores})
        offer_csv(project, "the terms", lambda: frame(records, worded.TERM_COLUMNS))
    term = url.get("term") or (matching or matched)[0].term
    with right:
        # No other term takes the place of a removed one, where a second click would find it.
        if all(match.term != term for match in matched):
            aside(f"“{term}” is not among the terms with a match. Click one to see its matches.")
            return
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(plain(f"“{term}”"), anchor=False, width="content")
            _offer_removing(project, entry, term)
        own = sorted((use for use in uses if use.term == term), key=lambda use: use.marked)
        show_places([(x.document, x.span, "✓ marked" if x.marked else "✗ not marked") for x in own])


def _offer_removing(project: OpenProject, entry: Entry, term: str) -> None:
    def done(made: list[Edit]) -> str:
        url.put("term", term)
        return f"Removed “{term}”." if made else f"“{term}” had been removed already."

    removal = lexicons.without(entry, term)
    change = partial(lexicons.edit, project.path, removal, lexicon_forms.author())
    actions.button("Remove this term", change, done, about=(project.name, entry.concept, term))


def _snap(project: OpenProject) -> None:
    if not project.overview.layers:
        st.info("There is no layer to snap. Import one, or assign every match on Candidates.")
        return
    with st.container(horizontal=True, vertical_alignment="bottom"):
        layer = lexicon_forms.choose_layer(project, "Layer")
        keys = [f"snapped {project.name} {layer}", "drop unsnapped"]
        name = st.text_input("Name of the new layer", f"{layer} snapped", key=keys[0], width=280)
        drop = st.checkbox("Leave out what cannot be snapped", key=keys[1])
    seen = snapped_layers.basis(project.path, layer)

    def snap(name: str, drop: bool, progress: Progress) -> Snapping:
        return snapped_layers.snap_layer(project.path, layer, name, (), drop, False, seen, progress)

    project = state_basis(project, [layer])
    preview = None
    if project.overview.layers[layer].documents <= _PREVIEWED_UNASKED or st.toggle(
        "See what snapping would do"
    ):
        preview = project.cached(snapped_layers.preview, layer, drop)
        lead(str(preview))
    aside("Snapping moves each span to the match that it overlaps most. The layer itself stays.")
    with st.container(horizontal=True):
        actions.button(
            "Make the snapped layer",
            snap,
            lambda made: f"Made the layer “{made.layer}”. {made}",
            about=(project.name, layer),
            values=keys,
            type="primary",
        )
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
