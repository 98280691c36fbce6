"""The span viewer: a document with several readings in one view."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import streamlit as st

from doubleread.corpus.model import Annotation, Document, Fragment, Relation, Span, SpanIndex
from doubleread.diagnosis.evidence import overlapping
from doubleread.disputes import OF_SPANS, Dispute
from doubleread.report.excerpts import option_words
from doubleread.values import replace
from doubleread.workflows.review.widget_data import annotation_data
from pages.widgets.component import mount


@dataclass(frozen=True)
class Stepping:
    """Lets keys step through the disputes, and on into the neighbouring documents."""

    previous: str | None
    next: str | None
    on_move: Callable[[str, str | None], None]  # given the document and the dispute


def show_document(
    document: Document,
    sides: Sequence[str],
    agreed: Sequence[Mapping[str, Span]],
    disputes: Sequence[tuple[str, str, Dispute[Any]]],
    nothing: str,
    selected: int = 0,
    search: str = "",
    marked: Fragment | None = None,
    stepping: Stepping | None = None,
    hidden: Sequence[Dispute] = (),
    links: Mapping[str, Collection[Relation]] | None = None,
) -> None:
    """Each dispute comes with its id and its heading. `nothing` is said where there is none.

    `hidden` are the document's other disputes, whose spans may overlap those that are shown.
    `links` are each side's relations, which show only for the span that is selected.
    """
    text = document.text
    hits = re.finditer(re.escape(search), text, re.I) if search else []
    every = [*(dispute for *_, dispute in disputes if dispute.kind in OF_SPANS), *hidden]
    spans = {
        side: SpanIndex(
            [*(copies[side] for copies in agreed), *(s for d in every for s in d.options[side])]
        )
        for side in sides
    }

    def overlaps(dispute: Dispute) -> list[list[dict[str, Any]]]:
        over = overlapping(dispute, spans) if dispute.kind in OF_SPANS else {}
        return [[_quoted(span, text) for span in over.get(side, ())] for side in sides]

    data = {
        "document": document.id,
        "text": text,
        "sides": list(sides),
        "agreed": [_quoted(_with_all_notes(copies), text) for copies in agreed],
        "disputes": [
            {
                "id": key,
                "kind": heading,
                "options": [[_quoted(s, text) for s in dispute.options[side]] for side in sides],
                "overlapping": overlaps(dispute),
            }
            for key, heading, dispute in disputes
        ],
        "links": [
            _quoted(link, text) | {"sides": [side for side in sides if link in links[side]]}
            for link in sorted(set[Relation]().union(*links.values()))
        ]
        if links
        else [],
        "nothing": nothing,
        "selected": selected,
        "found": [marked] if marked else [match.span() for match in hits],
        "keys": stepping is not None,
        "previous": stepping and stepping.previous,
        "next": stepping and stepping.next,
    }

    def moved() -> None:
        if stepping and (place := st.session_state["viewer"].get("place")):
            stepping.on_move(place["document"], place["dispute"])

    mount("viewer", "viewer", data, styles=("ribbons",), on_place_change=moved)


def _quoted(annotation: Annotation, text: str) -> dict[str, Any]:
    if isinstance(annotation, Span):
        return annotation_data(annotation) | {
            "note": annotation.note,
            "quote": annotation.text_in(text),
        }
    return annotation_data(annotation) | {"words": option_words([annotation], text, shorten=True)}


def _with_all_notes(copies: Mapping[str, Span]) -> Span:
    notes = "\n".join(f"{coder}: {span.note}" for coder, span in copies.items() if span.note)
    return replace(next(iter(copies.values())), note=notes)
