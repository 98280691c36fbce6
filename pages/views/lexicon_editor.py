"""A lexicon as a table that can be edited. The tab keeps its edits until they are saved."""

import uuid
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import astuple, dataclass, field
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from doubleread.corpus.lexicons import (
    ROLES,
    VALUE_PATTERNS,
    Edit,
    Entry,
    Lexicon,
    Measurement,
    Term,
)
from doubleread.corpus.model import Attributes
from doubleread.errors import DoublereadError
from doubleread.lexicons.edits import applied, edits_in_words
from doubleread.report.labelling import lexicon_summary
from doubleread.values import replace
from doubleread.wording import listing
from doubleread.workflows.labelling import lexicons
from pages.views.lexicon_forms import author, offer_lexicons
from pages.widgets import actions, url
from pages.widgets.component import mount
from pages.widgets.context import OpenProject
from pages.widgets.text import aside, lead, plain

Row = Mapping[str, Any]
_COLUMNS = {"Term": "string", "Role": "string", "Attributes": "string"}
_COLUMNS |= {"Low precision": "boolean", "Capitals only": "boolean", "Note": "string"}
_VALUES = {"": "No value"} | {pattern: pattern.capitalize() for pattern in VALUE_PATTERNS}
_CONTROLS = ("table", "guideline", "pattern", "lowest", "highest", "decimals", "reach")
_HOW = (
    "A base term starts a match, and modifiers beside it widen the match. Case, spaces and hyphens "
    "may vary, unless you tick “Capitals only”. Type in the last row to add a term. "
    "No change here loses a judgement."
)


@dataclass(frozen=True)
class _Form:
    """What the controls hold, which need not be a valid lexicon yet."""

    rows: Sequence[Row]
    guideline: str
    value: tuple[Any, ...]  # a measurement's fields; the pattern is empty if there is none

    def changed(self, table: Mapping[str, Any], guideline: str, *value: Any) -> "_Form":
        """Given the controls' values. The table's is its changes, by row number."""
        edited = {int(i): cells for i, cells in table["edited_rows"].items()}
        deleted = set(table["deleted_rows"])
        rows = [{**row, **edited.get(i, {})} for i, row in enumerate(self.rows) if i not in deleted]
        return _Form([*rows, *table["added_rows"]], guideline, value)

    def as_entry(self, seen: Entry) -> Entry:
        # A file can give a value with a semicolon in it, which no cell could be read back as.
        earlier = seen.lexicon.terms if seen.lexicon else ()
        known = {_cell(term.attributes): term.attributes for term in earlier}
        terms = tuple(_term(row, known) for row in self.rows if (row.get("Term") or "").strip())
        measurement = Measurement(*self.value) if self.value[0] else None
        return Entry(seen.concept, Lexicon(seen.concept, terms, measurement), self.guideline)


@dataclass
class _Draft:
    seen: Entry
    drawn: _Form  # what its controls began with
    latest: _Form
    key: str = field(default_factory=lambda: uuid.uuid4().hex)

    @property
    def is_unsaved(self) -> bool:
        return self.latest != _form(self.seen)


def unsaved(project: OpenProject) -> list[str]:
    """The concepts with edits. Someone may have removed or renamed their lexicons since."""
    drafts = _drafts().items()
    return [concept for (name, concept), x in drafts if name == project.name and x.is_unsaved]


def mention_unsaved(project: OpenProject) -> None:
    """Also has the browser ask before a reload, which would lose them."""
    if own := unsaved(project):
        st.badge(plain(f"Not yet saved: {listing(own)}"), icon=":material/edit:", color="orange")
    with st.sidebar:
        mount("unsaved", "unsaved", {"unsaved": any(x.is_unsaved for x in _drafts().values())})


def edit_lexicon(project: OpenProject, now: Entry) -> None:
    lead(lexicon_summary(now.lexicon) if now.lexicon else f"{now.concept} has no lexicon any more.")
    aside(_HOW)
    draft = _draft(project, now)
    drawn, keys = draft.drawn, {name: f"lexicon {draft.key} {name}" for name in _CONTROLS}

    def keep() -> None:
        draft.latest = drawn.changed(*(st.session_state[key] for key in keys.values()))

    def save(over: Entry | None, who: str, *values: Any) -> list[Edit]:
        wanted = Edit(draft.seen, drawn.changed(*values).as_entry(draft.seen))
        return lexicons.edit(project.path, wanted, who, over)

    def discard() -> None:
        _drafts().pop((project.name, now.concept), None)

    def saved(made: list[Edit]) -> str:
        if made or draft.is_unsaved:
            discard()
        return f"Saved. You {edits_in_words(made)}." if made else "There was nothing new to save."

    def offer_saving(label: str, over: Entry | None, **look: Any) -> None:
        change, about = partial(save, over, author()), (draft.key, hash(over))
        actions.button(label, change, saved, about=about, values=list(keys.values()), **look)

    with st.container(horizontal=True):
        offer_saving("Save the lexicon", None, type="primary")
        st.button("Discard my edits", on_click=discard, disabled=not draft.is_unsaved)
    with st.container():
        if clashes := _clashes(draft, now):
            st.warning(plain(f"While you were editing, someone else changed {listing(clashes)}."))
            aside(f"They {edits_in_words([Edit(draft.seen, now)])}.")
            if now.guideline != draft.seen.guideline:
                st.text(f"Their guideline: {now.guideline}")
            offer_saving("Save mine over theirs", now)
    controls = {name: {"key": key, "on_change": keep} for name, key in keys.items()}
    _controls(drawn, controls)
    with st.container(horizontal=True):
        if now.lexicon:
            offer_lexicons(project, "Download this lexicon", now.concept)
            offer_lexicons(project, "Download all")
            _offer_removing(project, now)


def _offer_removing(project: OpenProject, now: Entry) -> None:
    def done(_: object) -> str:
        _drafts().pop((project.name, now.concept), None)
        url.put("concept", None)
        return f"Removed the lexicon {now.concept}."

    removal = Edit(now, replace(now, lexicon=None))
    actions.confirm(
        "Remove this lexicon",
        f"The candidates of {now.concept} and their judgements stay.",
        "Remove it",
        partial(lexicons.edit, project.path, removal, author()),
        done,
        about=(project.name, hash(now)),
    )


def _drafts() -> dict[tuple[str, str], _Draft]:
    drafts: dict[tuple[str, str], _Draft] = st.session_state.setdefault("lexicon drafts", {})
    return drafts


def _draft(project: OpenProject, now: Entry) -> _Draft:
    draft = _drafts().get((project.name, now.concept))
    if draft is None or (draft.seen != now and not draft.is_unsaved):
        draft = _Draft(now, _form(now), _form(now))
    elif f"lexicon {draft.key} table" not in st.session_state:  # another view has been shown
        draft = _Draft(draft.seen, draft.latest, draft.latest)
    _drafts()[project.name, now.concept] = draft
    return draft


def _clashes(draft: _Draft, now: Entry) -> list[str]:
    with suppress(DoublereadError):  # saving will say what is wrong
        return applied(Edit(draft.seen, draft.latest.as_entry(draft.seen)), now)[1]
    return []


def _form(entry: Entry) -> _Form:
    lexicon = entry.lexicon or Lexicon(entry.concept)
    cells = (
        (t.text, t.role, _cell(t.attributes), t.low_precision, t.capitals_only, t.note)
        for t in lexicon.terms
    )
    rows = [dict(zip(_COLUMNS, row, strict=True)) for row in cells]
    pattern, *numbers = astuple(lexicon.measurement or Measurement())
    return _Form(rows, entry.guideline, (pattern if lexicon.measurement else "", *numbers))


def _cell(attributes: Attributes) -> str:
    return "; ".join(map("=".join, attributes))


def _term(row: Row, known: Mapping[str, Attributes]) -> Term:
    text, role, cell, low_precision, capitals_only, note = (
        row.get(name) or "" for name in _COLUMNS
    )
    parts = [part.partition("=") for part in cell.split(";") if part.strip()]
    pairs = known.get(cell) or {(name.strip(), value.strip()) for name, _, value in parts}
    if not all(name and value for name, value in pairs):
        raise DoublereadError(f"The attributes of “{text}” cannot be read. Write name=value.")
    chosen = next((own for own in ROLES if own == role), ROLES[0])
    return Term(text, chosen, tuple(sorted(pairs)), bool(low_precision), note, bool(capitals_only))


def _controls(form: _Form, bound: Mapping[str, dict[str, Any]]) -> None:
    st.data_editor(
        pd.DataFrame(form.rows, columns=list(_COLUMNS)).astype(_COLUMNS),
        num_rows="dynamic",
        hide_index=True,
        column_config={
            "Role": st.column_config.SelectboxColumn(options=ROLES, default="base"),
            "Attributes": st.column_config.TextColumn(help="Such as: type1=ARB; type2=diuretic"),
        },
        **bound["table"],
    )
    pattern, lowest, highest, decimals, reach = form.value
    with st.expander("A measurement: the term is paired with a value to its right", bool(pattern)):
        row, patterns = st.container(horizontal=True), list(_VALUES)
        chosen = patterns.index(pattern)
        row.selectbox("Value", patterns, chosen, _VALUES.__getitem__, **bound["pattern"])
        row.number_input("Lowest", 0.0, None, float(lowest), **bound["lowest"])
        row.number_input("Highest", 0.0, None, float(highest), **bound["highest"])
        row.number_input("Most decimals", 0, None, decimals, **bound["decimals"])
        row.number_input("Most words between", 0, None, reach, **bound["reach"])
    st.text_area("What coders are told about it", form.guideline, **bound["guideline"])
