"""What a rule would change, with a tick for each place, and the button that makes the changes."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import streamlit as st

from doubleread.guideline.changes import Change
from doubleread.report.guideline import places, sentences
from doubleread.report.records import Record
from doubleread.values import replace
from doubleread.workflows.guideline import rules
from pages.widgets import actions, identity
from pages.widgets.component import mount
from pages.widgets.context import OpenProject
from pages.widgets.text import aside, lead, plain

_MOST = 2000  # places at once, since only what was listed is changed


def offer_rule(
    project: OpenProject,
    preview: rules.Preview,
    name: str,
    label: str,
    then: Callable[[], None],
    fields: Sequence[str] = (),
) -> None:
    """The ticks are kept under `name`. `fields` are the keys of the rule's text and its reason."""
    total, key = len(preview.changes), f"ticks {project.name} {name}"
    preview = replace(preview, changes=preview.changes[:_MOST])
    unticked = _unticked(st.session_state.get(key), preview)
    ticked = [change for change in preview.changes if change.id not in unticked]
    lead(places.changes_headline(ticked, preview.left_open))
    for replaced in preview.replaces:
        st.warning(plain(sentences.replacing(replaced)), icon=":material/swap_horiz:")
    if total > _MOST:
        st.info(f"These are the first {_MOST:,} of {total:,} places. Apply it again for the rest.")
    if preview.changes:
        aside(
            "Untick a place to make it an exception: it stays as it is, and the rule does not hold",
            "there. Only the gold standard changes, and never a coder’s own work.",
        )
    data = {"groups": _groups(preview.changes), "unticked": unticked}
    mount("rule_preview", key, data, on_unticked_change=lambda: None)
    reviewer = identity.reviewer()

    def adopt(ticks: Mapping[str, Any] | None, text: str = "", why: str = "") -> rules.Outcome:
        return rules.adopt(project.path, preview, reviewer, text, why, _unticked(ticks, preview))

    def done(outcome: rules.Outcome) -> str:
        then()
        return places.outcome_sentence(outcome.rule, outcome.changes)

    about = project.name, preview.token
    actions.button(label, adopt, done, about=about, values=[key, *fields], type="primary")


def _unticked(ticks: Mapping[str, Any] | None, preview: rules.Preview) -> list[str]:
    """A place may have left the preview since it was unticked."""
    ids = set((ticks or {}).get("unticked") or ())
    return [change.id for change in preview.changes if change.id in ids]


def _groups(changes: Sequence[Change]) -> list[Record]:
    return [
        {"title": title, "tickable": state != "manual", "places": list(map(_place, own))}
        for state, title in places.STATES.items()
        if (own := [change for change in changes if change.state == state])
    ]


def _place(change: Change) -> Record:
    words = {"words": places.change_in_context(change), "change": places.change_words(change)}
    return {"id": change.id, "document": change.document.id} | words
