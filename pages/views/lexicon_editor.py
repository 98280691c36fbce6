"""A lexicon as a table that can be edited."""

import pandas as pd
import streamlit as st

from doubleread.corpus.lexicons import ROLES, VALUE_PATTERNS, Lexicon, Measurement, Term
from doubleread.errors import DoublereadError
from doubleread.report.labelling import lexicon_summary
from doubleread.workflows.labelling import lexicon_editing
from doubleread.workflows.review import reviewing
from pages.views.lexicon_forms import SAID, offer_lexicons
from pages.widgets.context import OpenProject
from pages.widgets.text import aside, lead, refuse

_COLUMNS = {"Term": "string", "Role": "string", "Attributes": "string"}
_COLUMNS |= {"Low precision": "boolean", "Capitals only": "boolean", "Note": "string"}
_VALUES = {"": "No value"} | {pattern: pattern.capitalize() for pattern in VALUE_PATTERNS}
_HOW = (
    "A base term starts a match, and modifiers beside it widen the match. Case, spaces and hyphens "
    "may vary, unless you tick “Capitals only”. Type in the last row to add a term. "
    "No change here loses a judgement."
)


def save_edit(project: OpenProject, lexicon: Lexicon, seen: int, said: str) -> None:
    lexicon_editing.edit(project.path, lexicon, seen)
    st.session_state[SAID] = said


def edit_lexicon(project: OpenProject, lexicon: Lexicon, version: int) -> None:
    concept = lexicon.concept
    lead(lexicon_summary(lexicon))
    aside(_HOW)
    # The edits are by row number, so they belong to the version that was on screen.
    key = f"lexicon {project.name} {concept}"
    seen, guideline = (
        st.session_state.get(key, version),
        lexicon_editing.guideline(project.path, concept),
    )
    st.session_state[key] = version
    with st.form(key + " form", border=False, enter_to_submit=False):
        submitted = st.form_submit_button("Save the lexicon", type="primary")
        trouble = st.container()
        table = st.data_editor(
            _table(lexicon),
            key=f"{key} {version}",
            num_rows="dynamic",
            hide_index=True,
            column_config={
                "Role": st.column_config.SelectboxColumn(options=ROLES, default="base"),
                "Attributes": st.column_config.TextColumn(
                    help="Such as: type1=ARB; type2=diuretic"
                ),
            },
        )
        measurement = _measurement(lexicon.measurement, f"{key} {version}")
        written = st.text_area("What coders are told about it", guideline, key=f"{key} {guideline}")
    try:
        if submitted:
            rows = table.dropna(how="all").astype(object).where(table.notna(), "").values.tolist()
            terms = (_term(*row) for row in rows if row[0].strip())
            save_edit(project, Lexicon(concept, tuple(terms), measurement), seen, "Saved.")
            reviewing.set_guideline(project.path, concept, written)
            st.rerun()
    except DoublereadError as error:
        with trouble:
            refuse(error)
    with st.container(horizontal=True):
        offer_lexicons(project, "Download this lexicon", concept)
        offer_lexicons(project, "Download all")
        if earlier := lexicon_editing.previous(project.path, concept):
            arguments = (project, earlier, version, "The lexicon is as it was before.")
            st.button(
                "Undo the last change", icon=":material/undo:", on_click=save_edit, args=arguments
            )
        with st.popover("Remove this lexicon"):
            aside("Its candidates and their judgements stay.")
            if st.button("Remove it", type="primary"):
                lexicon_editing.remove(project.path, concept)
                st.rerun()


def _table(lexicon: Lexicon) -> pd.DataFrame:
    rows = (
        (t.text, t.role, attributes, t.low_precision, t.capitals_only, t.note)
        for t in lexicon.terms
        for attributes in ["; ".join(map("=".join, t.attributes))]
    )
    return pd.DataFrame(rows, columns=list(_COLUMNS)).astype(_COLUMNS)


def _term(
    text: str, role: str, attributes: str, low_precision: object, capitals_only: object, note: str
) -> Term:
    parts = [part.partition("=") for part in attributes.split(";") if part.strip()]
    pairs = {(name.strip(), value.strip()) for name, _, value in parts}
    if not all(name and value for name, value in pairs):
        raise DoublereadError(f"The attributes of “{text}” cannot be read. Write name=value.")
    known = next((one for one in ROLES if one == role), ROLES[0])
    return Term(text, known, tuple(sorted(pairs)), bool(low_precision), note, bool(capitals_only))


def _measurement(now: Measurement | None, key: str) -> Measurement | None:
    usual = now or Measurement()
    with st.expander("A measurement: the term is paired with a value to its right", bool(now)):
        row = st.container(horizontal=True)
        chosen = row.selectbox(
            "Value",
            list(_VALUES),
            list(_VALUES).index(now.pattern if now else ""),
            format_func=_VALUES.__getitem__,
            key=f"{key} value",
        )
        lowest = row.number_input("Lowest", 0.0, None, float(usual.lowest), key=f"{key} lowest")
        highest = row.number_input("Highest", 0.0, None, float(usual.highest), key=f"{key} highest")
        decimals = row.number_input("Most decimals", 0, None, usual.decimals, key=f"{key} decimals")
        reach = row.number_input("Most words between", 0, None, usual.reach, key=f"{key} reach")
    pattern = next((one for one in VALUE_PATTERNS if one == chosen), None)
    return pattern and Measurement(pattern, lowest, highest, decimals, reach)
