"""A document with both coders' spans, and every disagreement marked."""

import re
from collections.abc import Mapping
from dataclasses import replace

import streamlit as st

from doubleread.disputes import Kind
from doubleread.report.diagnosis.evidence import evidence_for
from doubleread.report.words import KINDS
from doubleread.wording import counted
from doubleread.workflows import browsing, choosing, diagnosing
from doubleread.workflows.browsing import DocumentView, Filter
from doubleread.workflows.review import adjudicating
from pages.widgets import url
from pages.widgets.basis import need_pair, state_basis
from pages.widgets.context import OpenProject
from pages.widgets.frame import go
from pages.widgets.text import aside, lead, plain
from pages.widgets.viewer import Stepping, show_document

_PLACE = ("document", "dispute", "at")
_LAST = "last"
_ORDERS = {"disputes": "Most disputes first", "id": "By document id"}
# The menu holds this many documents around the open one; the search finds any other.
_IN_MENU = 500


def render(project: OpenProject) -> None:
    layers, document = list(project.overview.layers), url.get("document") or ""
    # With a single coder there is nothing to compare, but a finding can still be looked at.
    if len(layers) == 1 and (alone := browsing.view_document(project.path, layers, document)):
        _show(alone, {}, Filter())
        return
    pair = need_pair(project)
    state_basis(project, pair)
    headline = st.empty()
    evidence = _evidence(project, pair)
    wanted, worst_first = _filters(project, project.cached(browsing.count_disputes, pair))
    wanted = replace(wanted, disputes=evidence.disputes, field=evidence.field)
    listed = project.cached(browsing.list_documents, pair, replace(wanted, search=""), worst_first)
    if wanted.search:
        found = project.cached(browsing.containing, wanted.search)
        listed = {name: disputes for name, disputes in listed.items() if name in found}
    with headline:
        lead(_headline(pair, listed, wanted))
    view = _open_document(project, pair, listed)
    if view is None:
        narrowed = wanted != Filter()
        st.info("Clear the search or a filter." if narrowed else "Import documents that both read.")
        return
    _show(view, listed, wanted)
    reviewable = view.disputes and adjudicating.are_under_review(project.path, pair)
    if reviewable and st.button("Review this document", icon=":material/rule:"):
        go("Review", document=view.document.id)


def _headline(pair: tuple[str, str], listed: Mapping[str, int], wanted: Filter) -> str:
    both, disputes = " and ".join(pair), sum(listed.values())
    if wanted != Filter():
        found = f"{counted(disputes, 'dispute')} in {counted(len(listed), 'document')}"
        return f"The filter finds {found}."
    if not listed:
        return f"{both} have read no document in common."
    shared = f"the {counted(len(listed), 'document')} that both read"
    if not disputes:
        return f"{both} agree on every span in {shared}."
    holding = sum(map(bool, listed.values()))
    some = "each" if holding == len(listed) else f"{holding:,}"
    where = shared if len(listed) == 1 else f"{some} of {shared}"
    return f"{both} differ in {counted(disputes, 'place')}, in {where}."


def _evidence(project: OpenProject, pair: tuple[str, str]) -> Filter:
    """What a link from a finding asks for."""
    finding, field, value = url.get("finding"), url.get("field"), url.get("value")
    if value is None and "value" in st.query_params:
        url.leave_out("That link to a group has expired.", "field", "value")
        return Filter()
    if field:
        title, wanted = f"{field} is {value or 'not set'}", Filter(field=(field, value or ""))
    elif not finding:
        return Filter()
    elif found := _disputes_of(project, pair, finding):
        title, wanted = found[0], Filter(disputes=found[1])
    else:
        st.warning("That finding is not one about these two coders, or it has since changed.")
        _all_disputes()
        return Filter()
    st.button(
        plain(f"Only: {title}"),
        icon=":material/close:",
        on_click=_all_disputes,
        help="Show all disputes",
    )
    return wanted


def _disputes_of(
    project: OpenProject, pair: tuple[str, str], finding: str
) -> tuple[str, frozenset[str]] | None:
    versions = (False, True) if project.cached(choosing.count_corrections, pair) else (False,)
    found = (evidence_for(project.cached(diagnosing.diagnosis, pair, v), finding) for v in versions)
    # This page shows the latest readings, so their disputes are the ones that it can find.
    return next(filter(None, reversed(list(found))), None)


def _all_disputes() -> None:
    for name in ("finding", "field", "value"):
        url.put(name, None)


def _filters(project: OpenProject, per_kind: Mapping[Kind, int]) -> tuple[Filter, bool]:
    concept, kind, search, order = st.columns(4)
    with concept:
        names = [one.name for one in project.overview.concepts]
        concepts = url.choices("Concept", "concept", names, _PLACE, placeholder="All")
    with kind:
        worded = {one.value: f"{KINDS[one].capitalize()} ({per_kind[one]:,})" for one in Kind}
        kinds = url.choices(
            "Kind of dispute",
            "kind",
            list(worded),
            _PLACE,
            format_func=worded.get,
            placeholder="All",
        )
    with search:
        words = url.words("Search", "search", _PLACE, placeholder="Words, or a document’s id")
    with order:
        by = url.choice(
            st.selectbox, "Order", "order", list(_ORDERS), _PLACE, format_func=_ORDERS.get
        )
    return Filter(tuple(concepts), tuple(map(Kind, kinds)), words), by == "disputes"


def _open_document(
    project: OpenProject, pair: tuple[str, str], listed: Mapping[str, int]
) -> DocumentView | None:
    document, dispute = url.get("document"), url.get("dispute")
    if dispute and dispute != _LAST:
        holder = browsing.document_of(project.path, pair, dispute)
        if holder is None:
            st.warning("That dispute is not one between these two coders, or it has since changed.")
            url.put("dispute", None)
        document = holder or document
    view = browsing.view_document(project.path, pair, document) if document else None
    if document and view is None:
        st.warning(plain(f"Neither coder has read a document “{document}”."))
    if view is None and listed:
        view = browsing.view_document(project.path, pair, next(iter(listed)))
    return view


def _show(view: DocumentView, listed: Mapping[str, int], wanted: Filter) -> None:
    document, ids = view.document, list(listed)
    position = ids.index(document.id) if document.id in listed else -1
    linked = url.get("dispute")
    shown = {
        key: one for key, one in view.disputes.items() if wanted.admits(key, one) or key == linked
    }
    keys = list(shown)
    selected = len(keys) - 1 if linked == _LAST else keys.index(linked) if linked in shown else 0
    # A link to words that are in no dispute: they are what the reader came for.
    at = None if linked else re.fullmatch(r"([0-9]{1,9})-([0-9]{1,9})", url.get("at") or "")
    marked = (int(at[1]), int(at[2])) if at else None
    if marked:
        selected = -1
    else:
        _move(document.id, keys[selected] if keys else None)

    menu, about = st.columns([2, 5], vertical_alignment="center")
    with menu:
        near = ids[max(0, position - _IN_MENU // 2) :][:_IN_MENU]
        url.choice(
            st.selectbox,
            "Document",
            "document",
            near if position >= 0 else [document.id, *near],
            resets=["dispute", "at"],
            format_func=lambda one: f"{one} · {counted(listed.get(one, len(keys)), 'dispute')}",
            label_visibility="collapsed",
        )
    with about:
        facts = [f"Document {position + 1:,} of {len(ids):,}"] if position >= 0 else []
        facts += [f"{name}: {value[:80]}" for name, value in document.fields.items()]
        facts += [
            f"{c}’s labels: {', '.join(r.labels)}" for c, r in view.readings.items() if r.labels
        ]
        if hidden := len(view.disputes) - len(shown):
            facts.append(f"{counted(hidden, 'other dispute')} hidden by the filter")
        aside(" · ".join(facts))

    def neighbour(candidates: list[str]) -> str | None:
        return next((one for one in candidates if listed[one] or wanted.search), None)

    alone = len(view.readings) == 1
    show_document(
        document,
        list(view.readings),
        view.agreed,
        [(key, _heading(view, key), one) for key, one in shown.items()],
        f"Only {next(iter(view.readings))} read this document." if alone else "No dispute here.",
        selected,
        wanted.search,
        marked,
        Stepping(neighbour(ids[: max(position, 0)][::-1]), neighbour(ids[position + 1 :]), _move),
    )
    aside(
        "The arrow keys, or J and K, step from dispute to dispute. The page’s address links to "
        "this one."
    )


def _heading(view: DocumentView, key: str) -> str:
    status = view.status(key)
    kind = KINDS[view.disputes[key].kind].capitalize()
    return kind if status == "open" else f"{kind} · {status}"


def _move(document: str, dispute: str | None) -> None:
    url.put("document", document)
    url.put("dispute", dispute)
    url.put("at", None)
