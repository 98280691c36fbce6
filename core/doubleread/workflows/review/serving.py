"""What the review widget is sent: disputes in their documents, as plain values.

In blind mode no coder's name is among them.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from doubleread.corpus.advice import Suggestion
from doubleread.corpus.decisions import Decision
from doubleread.corpus.labelling import is_positive
from doubleread.corpus.model import Fragment, Span, distinct_mentions
from doubleread.report.advice import confidence_words, is_clear
from doubleread.report.excerpts import around
from doubleread.report.records import Record
from doubleread.report.words import KINDS
from doubleread.review.adjudication import holds, is_span_place
from doubleread.review.choices import as_result, extent_of, phrase_key, versions_of
from doubleread.store import advice, catalogue, comparisons, decisions, queue
from doubleread.store.connection import Connection
from doubleread.store.queue import Entry, Query
from doubleread.workflows.browsing import DocumentView, views
from doubleread.workflows.comparing import comparison
from doubleread.workflows.labelling import pairs
from doubleread.workflows.review import adjudicating
from doubleread.workflows.review.queueing import Part, claim_next, query_for

GROUP_SHOWN = 200
_AROUND = 70  # characters beside each member of a group
_PHRASES = 4
# By a phrase's key: for each concept, how often it is agreed, kept, dropped and open.
_Uses = Callable[[int], Mapping[str, Mapping[str, int]]]


@dataclass(frozen=True)
class Sitting:
    """One reviewer at one part of the queue."""

    reviewer: str
    part: Part
    blind: bool = True
    by_group: bool = False
    shared: bool = False  # also documents that other reviewers hold
    by_confidence: str = ""  # “surest” or “least-sure” first
    with_suggestions: bool = False
    errors: bool = False  # the queue of likely errors, in place of the disputes

    @property
    def order(self) -> str:
        return self.by_confidence or ("groups" if self.by_group else "")


class Batch:
    """Some documents with their past, and what is sent with any queue's items."""

    def __init__(
        self, db: Connection, coders: Sequence[str], pks: Sequence[int], with_clashes: bool
    ) -> None:
        self._db, self._coders = db, coders
        self._clashes = adjudicating.span_clashes(db, coders) if with_clashes else {}
        wanted = list(dict.fromkeys([*pks, *self._clashes.values()]))
        self.views = {view.pk: view for view in views(db, coders, wanted)}
        self.past = pairs.own_decisions(db, coders, decisions.of_documents(db, self.views))

    def served(self, items: Sequence[Record], reviewer: str, lane: str) -> Record:
        db, keys = self._db, catalogue.concept_keys(self._db)
        clashes = (_span_clash(self.views[pk], at, self.past) for at, pk in self._clashes.items())
        candidates = pairs.assignment_of(db, self._coders) is not None
        others = queue.held_by_others(db, reviewer, lane)
        last = pairs.own_action(db, self._coders, decisions.last_undoable(db, reviewer))
        return {
            "items": [*items, *filter(None, clashes)],
            "documents": {
                view.document.id: _document(view, keys, others.get(view.pk), candidates)
                for view in self.views.values()
            },
            "candidates": candidates,
            "guidelines": {c.name: c.guideline for c in catalogue.concepts(db) if c.in_use},
            "undoable": last.token if last and last.kind != "rule" else None,
        }


def serve(path: Path, sitting: Sitting) -> Record:
    coders, part = adjudicating.review_coders(path, sitting.part.assignment), sitting.part
    entries = claim_next(path, coders, sitting.reviewer, part, sitting.order, sitting.shared)
    with comparison(path, coders) as (db, compared):
        query = query_for(db, compared, part)
        pks = [*(entry.document for entry in entries), query.document or 0]
        batch = Batch(db, coders, pks, part == Part("tie-break", assignment=part.assignment))
        advised = sitting.with_suggestions and not part.assignment
        suggested = advice.suggestions_for(db, (one.id for one in entries) if advised else ())
        uses = cache(partial(_phrase_uses, db, compared))  # many items share a phrase
        items = [
            _item(db, query, view, entry, batch.past, sitting.blind)
            | {"elsewhere": _elsewhere(uses, view, entry.id)}
            | _suggested(view, entry.id, suggested.get(entry.id))
            for entry in entries
            if entry.id in (view := batch.views[entry.document]).disputes
        ]
        return batch.served(items, sitting.reviewer, query.lane)


def group_members(path: Path, sitting: Sitting, dispute: str) -> Record:
    """The open disputes that repeat this one, each with the words around it."""
    coders = adjudicating.review_coders(path, sitting.part.assignment)
    with comparison(path, coders) as (db, compared):
        query = replace(query_for(db, compared, sitting.part), status="open", dispute=None)
        found = queue.entries(db, Query(compared, dispute=dispute))
        query = replace(query, group=found[0].group if found else -1)
        entries = queue.entries(db, query, GROUP_SHOWN)
        by_pk = {view.pk: view for view in views(db, coders, [entry.document for entry in entries])}
        size = queue.count(db, query)
    members = []
    for entry in entries:
        view = by_pk[entry.document]
        text, (start, end) = view.document.text, extent_of(view.disputes[entry.id])
        before, after = around(text, start, end, _AROUND)
        words = [before, text[start:end], after]
        members.append(
            {"id": entry.id, "document": view.document.id, "start": start, "words": words}
        )
    return {"of": dispute, "members": members, "size": size}


def span_data(span: Span) -> Record:
    return {"fragments": span.fragments, "concept": span.concept, "attributes": span.attributes}


def history_at(
    view: DocumentView, place: str, extent: Fragment, past: Sequence[Decision], blind: bool
) -> list[Record]:
    here = (one for one in past if one.document == view.pk and _touches(one, *extent))
    return [_past(one, one.place == place, blind) for one in here]


def _suggested(view: DocumentView, key: str, suggestion: Suggestion | None) -> Record:
    """It names a version by its place on the screen, or none to mark nothing."""
    dispute = view.disputes[key]
    sides = set(map(as_result, dispute.options.values()))
    if suggestion is None or suggestion.spans not in sides:
        return {}
    versions = [version.spans for version in versions_of(dispute, key)]
    version = versions.index(suggestion.spans) if suggestion.spans else None
    sure = {"sure": confidence_words(suggestion), "clear": is_clear(suggestion, len(sides))}
    return {"suggestion": {"version": version, "reason": suggestion.reason} | sure}


def _item(
    db: Connection,
    query: Query,
    view: DocumentView,
    entry: Entry,
    past: Sequence[Decision],
    blind: bool,
) -> Record:
    dispute, standing = view.disputes[entry.id], view.standing.get(entry.id)
    start, end = extent_of(dispute)
    versions = versions_of(dispute, entry.id)
    holders = {coder for version in versions for coder in version.coders}
    alike = replace(query, status="open", dispute=None, group=entry.group)
    return {
        "id": entry.id,
        "document": view.document.id,
        "extent": [start, end],
        "kind": KINDS[dispute.kind],
        "versions": [
            {
                "spans": list(map(span_data, version.spans)),
                "notes": version.notes,
                "votes": len(version.coders),
                "coders": None if blind else version.coders,
            }
            for version in versions
        ],
        "silent": len(dispute.options) - len(holders),
        "status": view.status(entry.id),
        "seen": standing.pk if standing else None,
        "history": history_at(view, entry.id, (start, end), past, blind),
        "alike": queue.count(db, alike),
    }


def _span_clash(view: DocumentView, place: str, past: Sequence[Decision]) -> Record | None:
    """Two reviewers differ over an agreed or added span. Their answers are the versions."""
    rivals = [one for one in past if one.place == place]
    before = (spans for one in rivals for spans in (*one.options.values(), one.proposed))
    versions = sorted({spans for spans in (*(one.spans for one in rivals), *before) if spans})
    spans = [span for version in versions for span in version]
    if not spans:  # their concept is left out
        return None
    return {
        "id": place,
        "document": view.document.id,
        "extent": [min(span.start for span in spans), max(span.end for span in spans)],
        "kind": "reviewers differ" if view.status(place) == "clash" else "for discussion",
        "versions": [{"spans": list(map(span_data, one)), "notes": []} for one in versions],
        "status": view.standing[place].status,
        "seen": view.standing[place].pk,
        "history": [_past(one, True, blind=True) for one in rivals],
        "alike": 0,
    }


def _touches(decision: Decision, start: int, end: int) -> bool:
    first, last = decision.extent
    return first < end and start < last


def _past(decision: Decision, same_options: bool, blind: bool) -> Record:
    action = decision.action
    return {
        "reviewer": action.reviewer,
        "at": action.at,
        "status": decision.status,
        "kind": action.kind,
        "rule": "" if blind else action.rule,
        "spans": list(map(span_data, decision.spans)),
        "comment": action.comment,
        "cause": action.cause,
        "same_options": same_options,
    }


def _elsewhere(uses: _Uses, view: DocumentView, key: str) -> list[Record]:
    """For each phrase of the dispute and each concept: how often agreed, kept, dropped and open."""
    text, standing = view.document.text, view.standing.get(key)
    own: dict[int, list[Span]] = {}
    for span in distinct_mentions(view.disputes[key].spans).values():
        own.setdefault(phrase_key(span, text), []).append(span)
    found = []
    for words, spans in list(own.items())[:_PHRASES]:
        for concept, everywhere in uses(words).items():
            counts = dict(everywhere)
            for span in (one for one in spans if one.concept == concept):
                counts[_outcome(standing, span.start, span.end, concept)] -= 1
            if any(counts.values()):
                found.append({"words": spans[0].text_in(text), "concept": concept} | counts)
    return found


def _phrase_uses(db: Connection, compared: int, words: int) -> dict[str, dict[str, int]]:
    names = catalogue.concept_names(db)
    found = {
        names[pk]: {"agreed": agreed, "kept": 0, "dropped": 0, "open": disputed}
        for pk, agreed, disputed in comparisons.phrase_counts(db, compared, words)
    }
    settled = comparisons.settled_phrases(db, compared, words)
    results = decisions.in_force_at(db, {dispute for _, dispute, *_ in settled})
    for pk, dispute, start, end in settled:
        found[names[pk]]["open"] -= 1
        found[names[pk]][_outcome(results[dispute], start, end, names[pk])] += 1
    return found


def _outcome(decision: Decision | None, start: int, end: int, concept: str) -> str:
    if decision is None or decision.status != "settled":
        return "open"
    kept = any((s.start, s.end, s.concept) == (start, end, concept) for s in decision.spans)
    return "kept" if kept else "dropped"


def _document(
    view: DocumentView, keys: Mapping[str, str], held_by: str | None, candidates: bool
) -> Record:
    """The text, with the spans that stand in it so far and those still in dispute.

    Of a pair's candidates only the positive ones are shown, since the rest would bury them.
    """
    agreed = adjudicating.agreed_by_place(view, keys)
    holding = {p: one for p, one in view.standing.items() if holds(one, view.disputes, agreed)}
    undisputed = "agreed" if len(view.readings) > 1 else "marked"
    marks = [
        span_data(span) | {"place": place, "seen": None, "state": undisputed}
        for place, span in agreed.items()
        if place not in holding and (is_positive(span) or not candidates)
    ]
    for place, one in holding.items():
        state = "added" if is_span_place(place) else "settled"
        settled = one.spans if one.status == "settled" else ()
        shown = filter(is_positive, settled) if candidates else settled
        marks += [span_data(s) | {"place": place, "seen": one.pk, "state": state} for s in shown]
    for place, dispute in view.disputes.items():
        if view.status(place) != "settled" and not candidates:
            spans = as_result(dispute.spans)
            marks += [span_data(span) | {"place": place, "state": "in dispute"} for span in spans]
    return {"text": view.document.text, "marks": marks, "held_by": held_by}
