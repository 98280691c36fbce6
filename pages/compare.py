"""A document with the coders' spans, and every disagreement marked."""

import re
from collections.abc import Mapping, Sequence
from textwrap import shorten
from typing import Any

import streamlit as st

from doubleread.disputes import OF_SPANS, Dispute, Kind
from doubleread.report.agreement.answers import ANSWERED
from doubleread.report.diagnosis.coder import OVERRULED
from doubleread.report.diagnosis.evidence import evidence_for
from doubleread.report.excerpts import option_words
from doubleread.report.rounds.history import ROUND
from doubleread.report.words import KINDS, TOPIC
from doubleread.values import replace
from doubleread.wording import counted, listing
from doubleread.workflows import answers as answers_workflow
from doubleread.workflows import diagnosis
from doubleread.workflows.compare import documents
from doubleread.workflows.compare import search as compare_search
from doubleread.workflows.compare.documents import DocumentView, Filter
from doubleread.workflows.project import tagset
from doubleread.workflows.project.layers import has_other_baseline
from doubleread.workflows.review import adjudicated
from doubleread.workflows.rounds import history
from pages.widgets import url
from pages.widgets.basis import need_pair, state_basis
from pages.widgets.context import OpenProject
from pages.widgets.frame import go
from pages.widgets.text import aside, lead, plain
from pages.widgets.viewer import Stepping, show_document

_EVIDENCE = ("finding", "field", "value")
_PLACE = ("document", "dispute", "at")
_LAST = "last"
_ORDERS = {"disputes": "Most disputes first", "id": "By document id"}
# The menu holds this many documents around the open one; the search finds any other.
_IN_MENU = 500
_MENU = 195


def render(project: OpenProject) -> None:
    layers, document = list(project.overview.layers), url.get("document") or ""
    # With a single coder there is nothing to compare, but a finding can still be looked at.
    if len(layers) == 1 and document:
        latest = state_basis(project, layers, correctable=True, usual="after").latest
        if alone := documents.view_document(project.path, layers, document, latest):
            _show(alone, {}, Filter())
            return
    pair = need_pair(project)
    others = [name for name in project.overview.coders if name not in pair]
    coders = (*pair, *url.known("Also compare", "with", others))
    project = state_basis(project, coders, correctable=True, usual="after", dated=True)
    headline = st.empty()
    evidence = _evidence(project, pair)
    wanted, words, worst_first = _filters(project, evidence, others)
    listed = project.cached(documents.list_documents, coders, wanted, worst_first, project.latest)
    said = _headline(coders, listed, wanted, _unfiltered(project))
    if wanted == Filter():
        said += _beyond_spans(project)
    if words and not (wanted.concepts or wanted.kinds or evidence != Filter()):
        holding = project.cached(compare_search.search, coders, words, project.latest).documents
        if undisputed := [name for name in holding if name not in listed]:
            more = counted(len(undisputed), "document")
            said += f" The words also stand in {more} where no dispute holds them."
            listed = listed | dict.fromkeys(undisputed, 0)
    with headline:
        lead(said)
    view = _open_document(project, listed)
    if view is None:
        narrowed = wanted != Filter()
        st.info("Clear the search or a filter." if narrowed else "Import documents that both read.")
        return
    _show(view, listed, wanted, words)
    reviewable = view.asked and adjudicated.are_under_review(project.path, coders)
    if reviewable and st.button("Review this document", icon=":material/rule:"):
        go("Review", document=view.document.id)


def _unfiltered(project: OpenProject) -> Filter:
    """A project without spans shows its answers."""
    return Filter() if project.overview.concepts else Filter(kinds=(Kind.ANSWER,))


def _headline(
    coders: Sequence[str], listed: Mapping[str, int], wanted: Filter, usual: Filter
) -> str:
    who, disputes = listing(coders), sum(listed.values())
    if wanted != usual or (usual.kinds and not listed):
        amount = f"{counted(disputes, 'dispute')} in {counted(len(listed), 'document')}"
        return f"The filter finds {amount}."
    if not listed:
        return f"{who} have read no document in common."
    readers = "both" if len(coders) == 2 else "two or more of them"
    shared = f"the {counted(len(listed), 'document')} that {readers} read"
    if usual.kinds:
        return (
            f"{who} differ on {counted(disputes, 'answer')}, in {counted(len(listed), 'document')}."
        )
    if not disputes:
        return f"{who} agree on every span in {shared}."
    holding = sum(map(bool, listed.values()))
    some = "each" if holding == len(listed) else f"{holding:,}"
    where = shared if len(listed) == 1 else f"{some} of {shared}"
    return f"{who} differ in {counted(disputes, 'place')}, in {where}."


def _beyond_spans(project: OpenProject) -> str:
    counts = project.cached(documents.count_disputes, project.coders, Filter(), project.latest)
    others = [
        f"{counts[k]:,} of the kind “{KINDS[k]}”" for k in Kind if counts[k] and k not in OF_SPANS
    ]
    return f" Further disputes show when you choose them: {listing(others)}." if others else ""


def _evidence(project: OpenProject, pair: tuple[str, str]) -> Filter:
    """What a link from a finding asks for."""
    finding, field, value = map(url.get, _EVIDENCE)
    if value is None and "value" in st.query_params:
        url.leave_out("That link to a group has expired.", *_EVIDENCE)
        return Filter()
    if field:
        title, wanted = f"{field} is {value or 'not set'}", Filter(field=(field, value or ""))
    elif not finding:
        return Filter()
    elif project.coders == pair and (behind := _behind(project, pair, finding)):
        title, wanted = behind
    else:
        problem = "That finding is not one about these coders and readings, or it has changed."
        url.leave_out(problem, *_EVIDENCE)
        return Filter()
    st.button(
        plain(f"Only: {title}"),
        icon=":material/close:",
        on_click=_all_disputes,
        help="Show all disputes",
    )
    return wanted


def _behind(project: OpenProject, pair: tuple[str, str], finding: str) -> tuple[str, Filter] | None:
    """A finding's title, and its documents or its disputes."""
    if finding.startswith(ROUND):
        cell = project.cached(history.evidence, pair, finding)
        return cell and (cell[0], Filter(documents=cell[1]))
    if finding.startswith(ANSWERED):
        topic = url.get("topic")
        cell = project.cached(answers_workflow.evidence, pair, project.latest, topic, finding)
        return cell and (cell[0], Filter(documents=cell[1]))
    # Where both versions are the same, the figures have computed the baseline.
    latest = project.latest is True and project.cached(has_other_baseline, pair)
    if finding.startswith(OVERRULED):
        keys = evidence_for(project.cached(diagnosis.scorecard, pair, latest), finding)
    else:
        keys = evidence_for(project.cached(diagnosis.diagnosis, pair, latest), finding)
    return keys and (keys[0], Filter(disputes=keys[1]))


def _all_disputes() -> None:
    for name in _EVIDENCE:
        url.put(name, None)


def _filters(
    project: OpenProject, evidence: Filter, others: Sequence[str]
) -> tuple[Filter, str, bool]:
    """The disputes that are wanted, the search's words, and whether the worst come first."""
    row = st.container(horizontal=True)
    concept, kind, search, order = (row.container(width=_MENU) for _ in range(4))
    named, topics = tagset.topics(project.path), []
    if named:
        with row:
            topics = url.choices(TOPIC, "topic", named, _PLACE, placeholder="None", width=_MENU)
    if others:
        with row:
            resets = (*_PLACE, "finding")
            url.choices("Also compare", "with", others, resets, placeholder="Nobody", width=_MENU)
    with concept:
        names = [concept.name for concept in project.overview.concepts]
        if project.latest is not True and project.cached(has_other_baseline, project.coders):
            names = documents.concept_names(project.path)
        concepts = url.choices("Concept", "concept", names, _PLACE, placeholder="All")
    with search:
        words = url.words("Search", "search", _PLACE, placeholder="Words, or a document’s id")
    wanted = replace(evidence, concepts=tuple(concepts), topics=tuple(topics))
    wanted = _searched(project, wanted, words)
    with kind:
        per_kind = project.cached(documents.count_disputes, project.coders, wanted, project.latest)
        offered = Kind if named else OF_SPANS
        worded = {k.value: f"{KINDS[k].capitalize()} ({per_kind[k]:,})" for k in offered}
        kinds = url.choices(
            "Kind of dispute",
            "kind",
            list(worded),
            _PLACE,
            format_func=worded.get,
            placeholder="Those of spans" if named else "All",
        )
    with order:
        by = url.choice(
            st.selectbox, "Order", "order", list(_ORDERS), _PLACE, format_func=_ORDERS.get
        )
    return (
        replace(wanted, kinds=tuple(map(Kind, kinds)) or _unfiltered(project).kinds),
        words,
        by == "disputes",
    )


def _searched(project: OpenProject, wanted: Filter, words: str) -> Filter:
    if not words:
        return wanted
    return project.cached(compare_search.search, project.coders, words, project.latest).narrow(
        wanted
    )


def _open_document(project: OpenProject, listed: Mapping[str, int]) -> DocumentView | None:
    document, dispute = url.get("document"), url.get("dispute")
    if dispute and dispute != _LAST:
        holder = documents.document_of(project.path, project.coders, dispute, project.latest)
        if holder is None:
            url.drop("dispute", "That dispute is not one between these coders, or it has changed.")
        document = holder or document

    def view_of(name: str) -> DocumentView | None:
        return documents.view_document(project.path, project.coders, name, project.latest)

    view = view_of(document) if document else None
    if document and view is None:
        url.drop("document", f"None of these coders has read a document “{document}”.")
    return view or (view_of(next(iter(listed))) if listed else None)


def _show(view: DocumentView, listed: Mapping[str, int], wanted: Filter, words: str = "") -> None:
    document, ids = view.document, list(listed)
    position = ids.index(document.id) if document.id in listed else -1
    linked = url.get("dispute")
    shown = {
        key: dispute
        for key, dispute in view.as_coded.items()
        if wanted.admits(key, dispute) or key == linked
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

    row = st.container(horizontal=True, vertical_alignment="center")
    menu, about = row.container(width=280), row.container()
    with menu:
        near = ids[max(0, position - _IN_MENU // 2) :][:_IN_MENU]
        url.choice(
            st.selectbox,
            "Document",
            "document",
            near if position >= 0 else [document.id, *near],
            resets=["dispute", "at"],
            format_func=lambda name: f"{name} · {counted(listed.get(name, len(keys)), 'dispute')}",
            label_visibility="collapsed",
        )
    with about:
        facts = [f"Document {position + 1:,} of {len(ids):,}"] if position >= 0 else []
        facts += [f"{name}: {value[:80]}" for name, value in document.fields.items()]
        for coder, reading in view.readings.items():
            if answers := option_words(reading.answers, "", empty=""):
                facts.append(f"{coder}’s answers: {shorten(answers, 120, placeholder=' …')}")
        if hidden := len(view.disputes.keys() - shown.keys()):
            facts.append(f"{counted(hidden, 'other dispute')} hidden by the filter")
        aside(" · ".join(facts))

    def neighbour(candidates: list[str]) -> str | None:
        return next((candidate for candidate in candidates if listed[candidate] or words), None)

    alone = len(view.readings) == 1
    show_document(
        document,
        list(view.readings),
        view.agreed,
        [(key, _heading(view, key, dispute), dispute) for key, dispute in shown.items()],
        f"Only {next(iter(view.readings))} read this document." if alone else "No dispute here.",
        selected,
        words,
        marked,
        Stepping(neighbour(ids[: max(position, 0)][::-1]), neighbour(ids[position + 1 :]), _move),
        [dispute for key, dispute in view.disputes.items() if key not in shown],
        {coder: reading.links for coder, reading in view.readings.items()},
    )
    aside(
        "The arrow keys, or J and K, step from dispute to dispute. The page’s address links to "
        "this one."
    )


def _heading(view: DocumentView, key: str, dispute: Dispute[Any]) -> str:
    status = "follows its spans" if key in view.beyond.unasked else view.status(key)
    kind = KINDS[dispute.kind].capitalize()
    return kind if status == "open" else f"{kind} · {status}"


def _move(document: str, dispute: str | None) -> None:
    url.put("document", document)
    url.put("dispute", dispute)
    url.put("at", None)
