"""What the review widget is sent: disputes in their documents, as plain values.

In blind mode no coder's name is among them.
"""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, partial
from operator import itemgetter
from pathlib import Path
from typing import Any

from doubleread.corpus.decisions import Decision
from doubleread.corpus.guideline import GUIDELINE
from doubleread.corpus.labelling import is_positive
from doubleread.corpus.model import (
    Annotation,
    Answer,
    Relation,
    Span,
    distinct_mentions,
    extent_of,
)
from doubleread.corpus.suggestions import Suggestion
from doubleread.disputes import Kind
from doubleread.report.excerpts import around
from doubleread.report.records import Record
from doubleread.report.suggestions import confidence_words, is_clear
from doubleread.report.words import KINDS
from doubleread.review.choices import as_one, as_result, phrase_key, versions_of
from doubleread.review.clashes import rivals
from doubleread.review.places import is_own_place
from doubleread.store import catalogue, comparisons, decisions, guideline, queue, suggestions
from doubleread.store.connection import Connection
from doubleread.store.queue import Entry, Query
from doubleread.values import replace
from doubleread.workflows.compare.disputes import comparison
from doubleread.workflows.compare.documents import DocumentView, views
from doubleread.workflows.guideline.in_review import RulesInReview
from doubleread.workflows.labelling import pairs
from doubleread.workflows.project import tagset
from doubleread.workflows.project.questions import questions_of
from doubleread.workflows.review import adjudicated
from doubleread.workflows.review import queue as review_queue
from doubleread.workflows.review.queue import Part, claim_next, query_for

GROUP_SHOWN = 200
_AROUND = 70  # characters beside each member of a group
_PHRASES = 4
_LISTED_VALUES = 500
_TIED = ("flagged", "clash")
# By a phrase's key: for each concept, how often it is agreed, kept, dropped and open.
_Uses = Callable[[int], Mapping[str, Mapping[str, int]]]


@dataclass(frozen=True)
class Sitting:
    """One reviewer at one part of the queue."""

    reviewer: str
    part: Part
    blind: bool = True
    order: str = ""  # “groups”, “surest” or “least-sure” first; otherwise document by document
    shared: bool = False  # also documents that other reviewers hold
    with_suggestions: bool = False
    errors: bool = False  # the queue of likely errors, in place of the disputes


class Batch:
    """Some documents with their past, and what is sent with any queue's items."""

    def __init__(
        self,
        db: Connection,
        coders: Sequence[str],
        pks: Sequence[int],
        sitting: Sitting,
        with_clashes: bool,
    ) -> None:
        self._db, self._coders, self._sitting = db, coders, sitting
        self._clashes = adjudicated.span_clashes(db, coders) if with_clashes else {}
        wanted = list(dict.fromkeys([*pks, *self._clashes.values()]))
        self.views = {view.pk: view for view in views(db, coders, wanted)}
        self._past = pairs.own_decisions(db, coders, decisions.of_documents(db, self.views))
        # A pair's candidates are labelled, and not marked as the rules say.
        labelled = pairs.assignment_of(db, coders) is not None
        self._rules = RulesInReview(() if labelled else guideline.current(db).rules)

    def standing_at(self, view: DocumentView, place: str, held: Collection[Annotation]) -> Record:
        """What reviewers have done so far at an item, which is about these annotations."""
        standing, blind = view.in_force.get(place), self._sitting.blind
        here = [
            old for old in self._past if old.document == view.pk and _concerns(old, place, held)
        ]
        if blind:  # a rule that no longer holds would only tell whose version is which
            in_force = {decision.pk for decision in view.in_force.values()}
            rules = {old.pk for old in here if not old.action.by_person} - in_force
            here = [
                old
                for old in here
                if old.pk not in rules and not (old.status == "undone" and old.supersedes in rules)
            ]
        return {
            "id": place,
            "document": view.document.id,
            "extent": extent_of(held),
            "about": type(next(iter(held))).__name__.lower(),
            "status": view.status(place),
            "seen": standing.pk if standing else None,
            "theirs": self._theirs(standing),
            "history": [_past(old, old.place == place, blind) for old in here],
            "rules": self._rules.at(view, held),
        }

    def reviewers_versions(self, view: DocumentView, place: str) -> list[Record]:
        """The answers that stand or clash at a dispute, where no key for a coder's gives them."""
        dispute = view.asked[place]
        offered = {(), as_result(dispute.annotations), *map(as_result, dispute.options.values())}
        if place in view.disputes:
            offered.add(as_one(dispute.spans, dispute.options.values()))
        drawn = {
            rival.result: f"{rival.action.reviewer}’s version"
            for rival in self._rivals(view.in_force.get(place))
            if rival.result not in offered and rival.action.by_person
        }
        return [
            {"result": _data(result), "notes": [], "label": label, "drawn": True}
            for result, label in sorted(drawn.items())
        ]

    def served(self, items: Sequence[Record], spare: Sequence[Record], lane: str) -> Record:
        """`spare` items are nobody's yet. They last the browser until it is served again."""
        db = self._db
        clashes = (self._span_clash(self.views[pk], at) for at, pk in self._clashes.items())
        candidates = pairs.assignment_of(db, self._coders) is not None
        others = queue.held_by_others(db, self._sitting.reviewer, lane)
        return {
            "items": [*items, *filter(None, clashes)],
            "spare": spare,
            "documents": {
                view.document.id: _document(view, candidates, self._theirs)
                | {"held_by": others.get(view.pk)}
                for view in self.views.values()
            },
            "candidates": candidates,
            "guidelines": {c.name: c.guideline for c in catalogue.concepts(db) if c.in_use},
            "choices": _choices(db, self.views.values()),
        }

    def _rivals(self, decision: Decision | None) -> list[Decision]:
        return rivals(decisions.with_past(self._db, decision))

    def _theirs(self, decision: Decision | None) -> Record | None:
        """Other people's answer, from which this reviewer cannot differ without a clash."""
        if decision is None or decision.status != "settled" or not decision.action.by_person:
            return None
        actions = (rival.action for rival in self._rivals(decision))
        me = self._sitting.reviewer.casefold()
        names = sorted({action.reviewer for action in actions if action.person != me})
        return {"by": names, "result": _data(decision.result)} if names else None

    def _span_clash(self, view: DocumentView, place: str) -> Record | None:
        """Two reviewers differ over what was agreed or added. Their answers are the versions."""
        answers = decisions.with_past(self._db, view.in_force.get(place))
        before = (held for old in answers for held in (*old.options.values(), old.proposed))
        versions = sorted(filter(None, {*(old.result for old in answers), *before}))
        if not versions:  # their concept is left out
            return None
        return self.standing_at(view, place, [held for own in versions for held in own]) | {
            "kind": "reviewers differ" if view.status(place) == "clash" else "for discussion",
            "versions": [{"result": _data(version), "notes": []} for version in versions],
            "alike": 0,
        }


def serve(path: Path, sitting: Sitting, recall: str = "") -> Record:
    """`recall` is a dispute whose answer was just undone. It is sent whatever the filter."""
    coders, part = adjudicated.review_coders(path, sitting.part.assignment), sitting.part
    entries = claim_next(path, coders, sitting.reviewer, part, sitting.order, sitting.shared)
    with comparison(path, coders) as (db, compared):
        query, spare = query_for(db, compared, part), []
        if 0 < len(entries) < review_queue.AHEAD:
            how = (review_queue.AHEAD, sitting.order, sitting.shared)
            ahead = queue.next_entries(db, query, sitting.reviewer, *how)
            spare = [entry for entry in ahead if entry not in entries]
        recalled = queue.entries(db, Query(compared, dispute=recall)) if recall else []
        every = [*entries, *spare, *recalled]
        pks = [*(entry.document for entry in every), query.document or 0]
        batch = Batch(
            db, coders, pks, sitting, part == Part("tie-break", assignment=part.assignment)
        )
        advised = sitting.with_suggestions and not part.assignment
        suggested = suggestions.suggestions_for(
            db, (entry.id for entry in every) if advised else ()
        )
        uses = cache(partial(_phrase_uses, db, compared))  # many items share a phrase

        def items(some: Sequence[Entry]) -> list[Record]:
            return [
                _item(db, query, batch, entry, sitting.blind)
                | (
                    {"elsewhere": _elsewhere(uses, view, entry.id)}
                    | _suggested(view, entry.id, suggested.get(entry.id))
                    if entry.id in view.disputes
                    else {}
                )
                for entry in some
                if entry.id in (view := batch.views[entry.document]).asked
            ]

        served = batch.served(items(entries), items(spare), query.lane)
        return served | {"recalled": items(recalled)}


def group_members(path: Path, sitting: Sitting, dispute: str) -> Record:
    """The open disputes that repeat this one, each with the words around it."""
    coders = adjudicated.review_coders(path, sitting.part.assignment)
    with comparison(path, coders) as (db, compared):
        query = replace(query_for(db, compared, sitting.part), status="open", dispute=None)
        named = queue.entries(db, Query(compared, dispute=dispute))
        query = replace(query, group=named[0].group if named else -1)
        entries = queue.entries(db, query, GROUP_SHOWN)
        by_pk = {view.pk: view for view in views(db, coders, [entry.document for entry in entries])}
        size = queue.count(db, query)
    members = []
    for entry in entries:
        view = by_pk[entry.document]
        text, (start, end) = view.document.text, extent_of(view.asked[entry.id].annotations)
        before, after = around(text, start, end, _AROUND if end else 3 * _AROUND)
        words = [before, text[start:end], after]
        members.append(
            {"id": entry.id, "document": view.document.id, "start": start, "words": words}
        )
    return {"of": dispute, "members": members, "size": size}


def annotation_data(annotation: Annotation) -> Record:
    match annotation:
        case Answer(question, value):
            return {"question": question, "value": value}
        case Relation(source, name, target, attributes):
            ends = {"source": annotation_data(source), "target": annotation_data(target)}
            return ends | {"type": name, "attributes": attributes}
    where = {"fragments": annotation.fragments, "concept": annotation.concept}
    return where | {"attributes": annotation.attributes}


def _data(annotations: Iterable[Annotation]) -> list[Record]:
    return list(map(annotation_data, annotations))


def _choices(db: Connection, shown: Iterable[DocumentView]) -> Record:
    """The lists from which a reviewer picks, for what these documents hold."""
    readings = [reading for view in shown for reading in view.readings.values()]
    asked = {answer.question for reading in readings for answer in reading.answers}
    concepts = {span.concept for reading in readings for span in reading.spans}
    values, questions = tagset.attribute_values(db), questions_of(db)
    return {
        "questions": {
            name: {"kind": question.kind, "values": question.values[:_LISTED_VALUES]}
            for name, question in questions.items()
            if name in asked
        },
        "attributes": {concept: values[concept] for concept in concepts & values.keys()},
        "relations": tagset.relation_types(db),
    }


def _suggested(view: DocumentView, key: str, suggestion: Suggestion | None) -> Record:
    """It names a version by its place on the screen, or none to mark nothing."""
    dispute = view.disputes[key]
    sides = set(map(as_result, dispute.options.values()))
    if suggestion is None or suggestion.spans not in sides:
        return {}
    versions = [version.result for version in versions_of(dispute, key)]
    version = versions.index(suggestion.spans) if suggestion.spans else None
    sure = {"sure": confidence_words(suggestion), "clear": is_clear(suggestion, len(sides))}
    return {"suggestion": {"version": version, "reason": suggestion.reason} | sure}


def _item(db: Connection, query: Query, batch: Batch, entry: Entry, blind: bool) -> Record:
    view = batch.views[entry.document]
    dispute = view.asked[entry.id]
    versions = versions_of(dispute, entry.id)
    holders = {coder for version in versions for coder in version.coders}
    overlapping = view.overlapping(dispute) if entry.id in view.disputes else {}
    alike = replace(query, status="open", dispute=None, group=entry.group)
    return batch.standing_at(view, entry.id, dispute.annotations) | {
        "kind": KINDS[dispute.kind],
        "versions": [
            {
                "result": _data(version.result),
                "notes": version.notes,
                "votes": len(version.coders),
                "coders": None if blind else version.coders,
            }
            for version in versions
        ]
        + batch.reviewers_versions(view, entry.id),
        "silent": len(dispute.options) - len(holders) - len(overlapping),
        "alike": 1 if dispute.kind == Kind.RELATION else queue.count(db, alike),
    }


def _concerns(decision: Decision[Any], place: str, held: Collection[Annotation]) -> bool:
    """Whether it was made at this place, or on the same words, or on one of these annotations."""
    about = decision.annotations or decision.proposed
    if not about or not all(isinstance(annotation, Span) for annotation in (*about, *held)):
        return decision.place == place or not decision.annotations.isdisjoint(held)
    (first, last), (start, end) = extent_of(about), extent_of(held)
    return first < end and start < last


def _past(decision: Decision, same_options: bool, blind: bool) -> Record:
    action = decision.action
    return {
        "reviewer": action.reviewer,
        "at": action.at,
        "status": decision.status,
        "kind": action.kind,
        "rule": "" if blind and action.kind != GUIDELINE else action.rule,  # one may name a coder
        "result": _data(decision.result),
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
    phrases = []
    for words, spans in list(own.items())[:_PHRASES]:
        for concept, everywhere in uses(words).items():
            counts = dict(everywhere)
            for span in (span for span in spans if span.concept == concept):
                counts[_outcome(standing, span.start, span.end, concept)] -= 1
            if any(counts.values()):
                phrases.append({"words": spans[0].text_in(text), "concept": concept} | counts)
    return phrases


def _phrase_uses(db: Connection, compared: int, words: int) -> dict[str, dict[str, int]]:
    names = catalogue.concept_names(db)
    by_concept = {
        names[pk]: {"agreed": agreed, "kept": 0, "dropped": 0, "open": disputed}
        for pk, agreed, disputed in comparisons.phrase_counts(db, compared, words)
    }
    settled = comparisons.settled_phrases(db, compared, words)
    results = decisions.in_force_at(db, {dispute for _, dispute, *_ in settled})
    for pk, dispute, start, end in settled:
        by_concept[names[pk]]["open"] -= 1
        by_concept[names[pk]][_outcome(results[dispute], start, end, names[pk])] += 1
    return by_concept


def _outcome(decision: Decision | None, start: int, end: int, concept: str) -> str:
    if decision is None or decision.status != "settled":
        return "open"
    kept = any((s.start, s.end, s.concept) == (start, end, concept) for s in decision.result)
    return "kept" if kept else "dropped"


def _document(
    view: DocumentView,
    candidates: bool,
    theirs: Callable[[Decision], Record | None],
) -> Record:
    """The text, with the spans that stand in it so far and those still in dispute.

    Of a pair's candidates only the positive ones are shown, since the rest would bury them.
    """
    undisputed = "agreed" if len(view.readings) > 1 else "marked"
    marks = [
        annotation_data(span) | {"place": place, "seen": None, "state": undisputed}
        for place, spans in view.agreed_places.items()
        for span in spans
        if place not in view.standing and (is_positive(span) or not candidates)
    ]
    for place, decision in view.standing.items():
        state = "added" if is_own_place(place) else "settled"
        settled = decision.result if decision.status == "settled" else ()
        shown = filter(is_positive, settled) if candidates else settled
        about = {"place": place, "seen": decision.pk, "state": state, "theirs": theirs(decision)}
        marks += [annotation_data(span) | about for span in shown]
    for place, dispute in view.disputes.items():
        if view.status(place) != "settled" and not candidates:
            spans = as_result(dispute.spans)
            marks += [
                annotation_data(span) | {"place": place, "state": "in dispute"} for span in spans
            ]
    statuses = [view.status(place) for place in {*view.asked, *view.in_force}]
    waiting = {"open": statuses.count("open"), "tieBreak": sum(s in _TIED for s in statuses)}
    links = [
        {"link": annotation_data(link), "place": place, "beside": _data(set(held) - {link})}
        | {"seen": made and made.pk, "theirs": made and theirs(made)}
        for place, held in sorted(view.standing_links.items(), key=itemgetter(1))
        for made in [view.in_force.get(place)]
        for link in held
    ]
    codes = sorted({code for reading in view.readings.values() for code in reading.codes})
    return {
        "text": view.document.text,
        "marks": marks,
        "waiting": waiting,
        "codes": [(code.attribute, code.value, code.name) for code in codes],
        "links": links,
    }
