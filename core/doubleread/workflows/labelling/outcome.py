"""The outcome of labelling: snapped highlights, agreed labels and settled differences.

It is one derived layer for all assignments, brought up to date when it is wanted.
"""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.labelling import Assignment, Candidate
from doubleread.corpus.model import Mention, Reading, Span, united
from doubleread.review.candidates import LabelProgress
from doubleread.store import (
    assignments,
    candidates,
    catalogue,
    connection,
    queue,
    readings,
    revisions,
)
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.wording import counted, listing
from doubleread.workflows.cache import inputs, stored
from doubleread.workflows.compare.disputes import comparison
from doubleread.workflows.compare.documents import views
from doubleread.workflows.labelling import pairs
from doubleread.workflows.review import statuses

LABELLED = "labelled"
_LAYER = "labelled layer"


@dataclass(frozen=True)
class Coverage:
    highlights: int
    candidates: int  # the others, which the coders are asked about
    compared: int
    unsettled: int
    outdated: Sequence[int]  # assignments

    @property
    def shortfall(self) -> str:
        """Empty once all is labelled and settled."""
        done = self.compared - self.unsettled
        if done == self.candidates:
            return ""
        return f"Partly labelled ({done} of {self.candidates} candidates), which favours easy ones"

    def __str__(self) -> str:
        said = (
            f"The outcome of labelling holds {counted(self.highlights, 'highlight')} and "
            f"{self.compared - self.unsettled:,} of the {self.candidates:,} other candidates."
        )
        if self.shortfall:
            said += (
                f" Not yet labelled by both: {self.candidates - self.compared:,}. Differences not "
                f"yet settled: {self.unsettled:,}. A partly labelled layer favours easy candidates."
            )
        if self.outdated:
            which = listing([f"assignment {number}" for number in self.outdated])
            said += f" It keeps the earlier matches and highlights until you update {which}."
        return said


def layer_name(db: Connection) -> str | None:
    """A user may rename it. None before the first assignment."""
    pk = json.loads(catalogue.setting(db, _LAYER) or "null")
    return next((name for name, own in catalogue.layer_pks(db).items() if own == pk), None)


def name_of(path: Path) -> str | None:
    with connection.reading(path) as db:
        return layer_name(db)


def ensure_layer(db: Connection) -> None:
    if layer_name(db) is None:
        layer = catalogue.add_layer(db, catalogue.free_layer_name(db, LABELLED), "derived")
        catalogue.set_setting(db, _LAYER, json.dumps(layer.pk))


def refresh(path: Path) -> None:
    with connection.reading(path) as db:
        if layer_name(db) not in catalogue.layers(db):
            return
    stored.refresh(path, pairs.JUDGED)
    stored.refresh(path, _OUTCOME)


def progress(path: Path) -> list[LabelProgress]:
    return [_progress(path, assignment) for assignment in pairs.assignments_of(path).values()]


def _progress(path: Path, assignment: Assignment) -> LabelProgress:
    layers = pairs.layers_of(path, assignment.number)
    statuses.catch_up(path)
    with comparison(path, layers) as (db, compared):
        unsettled = sum(queue.unsettled_documents(db, compared).values())
        rows = candidates.counts(db, assignment.number).values()
        shown = assignments.count_documents(db, assignment.number)
    highlights, asked, a, b, both = (sum(row[i] for row in rows) for i in range(5))
    return LabelProgress(assignment, shown, highlights, asked, (a, b), both, unsettled)


def coverage(path: Path) -> Coverage:
    return coverage_of(progress(path), pairs.outdated(path))


def coverage_of(rows: Sequence[LabelProgress], outdated: Sequence[int]) -> Coverage:
    return Coverage(
        sum(row.highlights for row in rows),
        sum(row.candidates for row in rows),
        sum(row.compared for row in rows),
        sum(row.unsettled for row in rows),
        outdated,
    )


def reviewed_among(db: Connection, among: Sequence[Candidate]) -> set[int]:
    """The candidates on which a decision stands in their assignment's review."""
    assigned, reviewed = assignments.every(db), set[int]()
    for number in {candidate.assignment for candidate in among}:
        own = [candidate for candidate in among if candidate.assignment == number]
        decided = {
            (view.pk, span.mention)
            for view in views(db, assigned[number].layers, sorted({x.document for x in own}))
            for decision in view.standing.values()
            for spans in decision.options.values()
            for span in spans
        }
        reviewed.update(x.pk for x in own if (x.document, x.span.mention) in decided)
    return reviewed


def _stamps(db: Connection, among: Sequence[int] | None) -> dict[int, str]:
    labelled = revisions.of_documents(db, "candidates", among)
    reviewed = statuses.stamps(db, ["judged"], sorted(labelled))
    return {pk: f"{revision} {reviewed.get(pk)}" for pk, revision in labelled.items()}


def _save(db: Connection, _: int, documents: Sequence[int], wanted: Mapping[int, Reading]) -> None:
    readings.rewrite(db, catalogue.layers(db)[layer_name(db) or ""], documents, wanted)


def state(
    db: Connection, assignment: Assignment, documents: Sequence[int], own: Sequence[Candidate]
) -> tuple[dict[int, tuple[Span, ...]], set[tuple[int, str]]]:
    """Each document's spans so far, and which concepts are still unfinished in which document."""
    spans, unfinished = {}, {(x.document, x.span.concept) for x in own if not x.versions}
    # Review joins fragments that touch, but in “BP140/90” they are a name and its value.
    apart = {
        (x.document, united(x.span.fragments), x.span.concept): x.span.fragments
        for x in own
        if len(x.span.fragments) > 1
    }
    for view in views(db, assignment.layers, documents):
        spans[view.pk] = tuple(
            replace(span, fragments=apart.get((view.pk, *span.mention), span.fragments))
            for span in view.result().spans
        )
        for place, dispute in view.disputes.items():
            if view.status(place) != "settled":
                unfinished.add((view.pk, dispute.concepts[0]))
    return spans, unfinished


def _readings(db: Connection, documents: Sequence[int]) -> dict[int, Reading]:
    by_document: dict[int, dict[Mention, Span]] = defaultdict(dict)
    every, waiting = candidates.of_documents(db, documents), set[int]()
    for number, assignment in assignments.every(db).items():
        own = [candidate for candidate in every if candidate.assignment == number]
        spans, unfinished = state(db, assignment, documents, own)
        waiting.update(document for document, _ in unfinished)
        for document, here in spans.items():
            by_document[document] = {span.mention: span for span in here} | by_document[document]
    # An empty reading says that there is nothing to find, which only finished work can say.
    return {
        pk: Reading(tuple(sorted(by_document[pk].values())))
        for pk in assignments.assigned_among(db, documents)
        if by_document[pk] or pk not in waiting
    }


_INPUTS = (inputs.labelling, inputs.judged_layers, inputs.decisions)
_OUTCOME = stored.Cache(LABELLED, _INPUTS, _stamps, _readings, _save)
