"""The guesses of an import, laid out so that the user can overrule them."""

import re
from collections import Counter
from collections.abc import Mapping
from datetime import date
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from doubleread.corpus.model import Layer, LayerKind
from doubleread.formats.columns import ROLES
from doubleread.formats.concept_features import EVERY_TAG
from doubleread.formats.conventions import DEPARTURES, PLAIN, in_words
from doubleread.formats.copies import Loaded, Part
from doubleread.formats.parsed import clean_name
from doubleread.formats.registry import format_named
from doubleread.formats.sources import LOOSE_FILES
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.imports.attribution import guessed_kind, layer_name
from doubleread.workflows.imports.choices import Choices, Mappings, Names, renamed
from pages.views.import_session import lasting
from pages.widgets.text import aside, plain

_LEFT_OUT = "left out"
_KINDS: dict[str, LayerKind | None] = {
    "A coder": "coder",
    "A model’s predictions": "model",
    "A gold standard (reference)": "reference",
    "Left out": None,
}
_FATES = {"As the preview says": None, "Count them as read": True, "Leave them out": False}
_MOST_ROWS = 200  # of controls; with more, the page would crawl


def _unseen(label: str) -> str:
    """A hidden label is read aloud as it is written, so it gets neither Markdown nor escapes."""
    return " ".join(re.findall(r"[^\W_]+", label))


def _ask(cell: DeltaGenerator, label: str, guess: str, empty: str = "") -> str:
    # The key holds the guess, so that a new guess is shown.
    look = {"placeholder": empty, "label_visibility": "collapsed", **lasting((label, guess))}
    return clean_name(cell.text_input(_unseen(label), guess, **look) or "")


def _select(cell: DeltaGenerator, label: str, options: list[str], guess: str) -> str:
    look = {"label_visibility": "collapsed", **lasting((label, guess))}
    return str(cell.selectbox(_unseen(label), options, options.index(guess), **look))


def _typed(label: str, guess: str, help_: str) -> str:
    return (
        st.text_input(label, guess, help=help_, width=300, **lasting((label, guess))) or ""
    ).strip()


def how_to_read(loaded: Loaded, choices: Choices, names: Mappings) -> Choices:
    """Adds the user's corrections, after which the files must be read again."""
    choices = choices.answered({"columns": _columns(loaded)})
    help_ = "They become a model, which stays out of the team’s figures and its review."
    look: dict[str, Any] = {"help": help_, **lasting("predictions")}
    if loaded.has_both and st.checkbox("Import the tool’s predictions too", **look):
        choices = replace(choices, model=True)
    with st.expander("How the files are read"):
        help_ = "For files that are not UTF-8, such as cp1257 or shift_jis."
        if encoding := _typed("Another encoding", "", help_):
            choices = replace(choices, encoding=encoding)
        ways = {PLAIN: in_words(frozenset()), **DEPARTURES}
        help_ = "For files without quotes. Left empty, the edges of words settle it."
        look = {"format_func": ways.__getitem__, "help": help_, **lasting("offsets")}
        if offsets := st.multiselect("The offsets", ways, **look):
            choices = replace(choices, offsets=",".join(offsets))
        if any(format_named(name).has_features for name in loaded.formats):
            known = names.concept_from.get(EVERY_TAG, "")
            help_ = "Write “layer” for the name of a span's layer or tag."
            label = "Feature that names the concept"
            if (typed := _typed(label, known, help_)) != known:
                choices = choices.answered({"concept_from": {EVERY_TAG: typed}})
    return choices


def _columns(loaded: Loaded) -> Names:
    if not loaded.columns:
        return {}
    chosen: dict[str, str | None] = {}
    with st.expander("Columns", expanded=bool(loaded.problems)):
        aside("Check what each column holds. The project remembers your corrections.")
        for column in loaded.columns[:_MOST_ROWS]:
            heading, example, control = st.columns([2, 3, 2], vertical_alignment="center")
            heading.text(column.heading)
            example.caption(plain(column.example[:80]))
            options, guess = [*ROLES, _LEFT_OUT], column.role or _LEFT_OUT
            label = f"Column {column.heading}"
            role = _select(control, label, options, guess)
            if role != guess:
                chosen[column.heading] = None if role == _LEFT_OUT else role
    return chosen


def what_to_import(
    loaded: Loaded, choices: Choices, names: Mappings, layers: Mapping[str, Layer]
) -> Choices:
    if loaded.problems or loaded.interview.open:
        return choices
    statuses: Counter[str] = Counter(copy.status for part in loaded.parts for copy in part.copies)
    doubts = {
        "unsure": ("Documents without spans, perhaps never opened", choices.keep_unsure),
        "unfinished": ("Documents not marked as finished", choices.keep_unfinished),
    }
    # Where a question has been answered, that is the one place to change it.
    if unasked := [name for name in doubts if statuses[name] and doubts[name][1] is None]:
        with st.expander("What counts as read"):
            for name in unasked:
                label = f"{doubts[name][0]} ({statuses[name]:,})"
                fate = st.radio(label, _FATES, horizontal=True, **lasting(name))
                choices = choices.answered({f"keep_{name}": _FATES[fate]})
    choices = _who_coded(loaded, choices, {**names.coders, **choices.rename_coders}, layers)
    concepts = _concepts(loaded, names.concepts)
    help_ = "New documents get this as their field “batch”, by which you can filter them."
    batch = _typed("Batch", date.today().isoformat(), help_)
    return replace(choices, rename_concepts=concepts, batch=batch)


def _who_coded(
    loaded: Loaded, choices: Choices, names: Names, layers: Mapping[str, Layer]
) -> Choices:
    """Guesses that are left alone are left to the library, which says what it assumed."""
    if not loaded.parts:
        return choices
    answers: dict[str, set[str | None]] = {}  # by the name in the files
    coders: dict[str, str | None] = {}
    kinds: dict[str, LayerKind] = {}
    aside("Check who coded what. Files with the same name are one coder's work.")
    with st.container(height=330 if len(loaded.parts) > 5 else "content", border=False):
        for source_name, parts in _rows(loaded):
            guess = layer_name(parts[0], names, layers)
            name, kind = _coder_row(source_name, parts, guess, layers)
            answers.setdefault(parts[0].coder, set()).add(name)
            if name != guess:
                coders |= {part.origin: name for part in parts}
            if name and kind and kind != guessed_kind(name, parts[0], layers):
                kinds[name] = kind
    renamings = _to_remember({p.coder for p in loaded.parts if p.origin in coders}, answers, layers)
    for part in loaded.parts:
        if part.coder in renamings:
            coders.pop(part.origin, None)
    return replace(
        choices, coders=coders, kinds=kinds, rename_coders={**choices.rename_coders, **renamings}
    )


def _to_remember(
    changed: set[str], answers: Mapping[str, set[str | None]], layers: Mapping[str, Layer]
) -> Names:
    """A renaming is remembered where the old name meant one person, and is nobody else's."""
    renamings = {}
    for old in (name for name in changed if not re.fullmatch(rf"{LOOSE_FILES}( \d+)?", name)):
        new, *others = answers[old]
        in_use = old in layers or any(old in names for names in answers.values())
        if not others and new != "" and (new == old or not in_use):
            renamings[old] = new
    return renamings


def _rows(loaded: Loaded) -> list[tuple[str, list[Part]]]:
    """A row for each file or folder, or, where a tool writes very many, for each coder."""
    rows: dict[str, list[Part]] = {}
    for part in loaded.parts:
        together = f"{part.coder} (reference)" if part.reference else part.coder
        rows.setdefault(part.origin if len(loaded.parts) <= 20 else together, []).append(part)
    return list(rows.items())[:_MOST_ROWS]


def _coder_row(
    source_name: str, parts: list[Part], guess: str | None, layers: Mapping[str, Layer]
) -> tuple[str | None, LayerKind | None]:
    origin, name_cell, kind_cell = st.columns([3, 2, 2], vertical_alignment="center")
    documents = {copy.document.id for part in parts for copy in part.copies}
    origin.text(f"{source_name}: {counted(len(documents), 'document')}")
    label = f"Coder of {source_name}"
    name = _ask(name_cell, label, guess or parts[0].coder)
    kind = guessed_kind(name, parts[0], layers) if guess else None
    shown = next(words for words, value in _KINDS.items() if value == kind)
    kind = _KINDS[_select(kind_cell, f"Kind of {source_name}", list(_KINDS), shown)]
    return name if kind else None, kind


def _concepts(loaded: Loaded, names: Names) -> Names:
    readings = (copy.reading for part in loaded.parts for copy in part.copies if copy.reading)
    span_counts = Counter(span.concept for reading in readings for span in set(reading.spans))
    chosen: dict[str, str | None] = {}
    if not span_counts:
        return chosen
    with st.expander("Rename, merge or leave out concepts"):
        aside(
            "Give two concepts one name to merge them. Empty a name, and its spans are not stored.",
            "The project remembers this for later imports.",
        )
        for concept, number in sorted(span_counts.items())[:_MOST_ROWS]:
            old, control = st.columns(2, vertical_alignment="center")
            old.text(f"{concept}: {counted(number, 'span')}")
            guess, label = renamed(concept, names) or "", f"Name of {concept}"
            new = _ask(control, label, guess, _LEFT_OUT)
            if new != guess:
                chosen[concept] = new or None
    return chosen
