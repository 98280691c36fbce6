"""Asking the models, and keeping what they say until someone asks again.

A key press only ever reads what is stored. The app has them learn in a process of its own.
"""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.folds import patient_of
from doubleread.corpus.model import Span, SpanIndex
from doubleread.corpus.suggestions import Suspect
from doubleread.errors import DoublereadError
from doubleread.report.suggestions import Advised, Doubted, skill_caveat
from doubleread.review.places import own_place
from doubleread.store import catalogue, connection, decisions, documents, jobs, revisions
from doubleread.store import suggestions as store_suggestions
from doubleread.store.connection import Connection
from doubleread.store.jobs import Job
from doubleread.store.suggestions import Kind as Kind
from doubleread.store.suggestions import Origin, Placed
from doubleread.workflows.cache import figures, inputs
from doubleread.workflows.compare import documents as compare_documents
from doubleread.workflows.compare.documents import DocumentView
from doubleread.workflows.compare.versions import versions
from doubleread.workflows.jobs import runner
from doubleread.workflows.jobs.progress import Progress, chunks, collector_paused, silent
from doubleread.workflows.project import layers as project_layers
from doubleread.workflows.review import adjudicated
from doubleread.workflows.review.corrections import checked_coders


@dataclass(frozen=True)
class State:
    """Of the suggested sides, or of the suspects."""

    made: Origin | None
    same_readings: bool  # as it was made from
    decided_since: int
    job: Job | None

    @property
    def running(self) -> bool:
        return self.job is not None and self.job.state == "running"


def state(path: Path, kind: Kind) -> State:
    coders = checked_coders(path)
    with connection.reading(path) as db:
        made = store_suggestions.origin(db, kind)
        since = decisions.settled_since(db, made.action) if made else 0
        return State(made, current(db, kind, coders) is not None, since, jobs.latest(db, kind))


def current(db: Connection, kind: Kind, coders: Sequence[str]) -> Origin | None:
    """What the models learned from, unless the coders' work has changed since."""
    made = store_suggestions.origin(db, kind)
    return made if made and made.basis == _basis(db, coders) else None


def start(path: Path, kind: Kind, seen: int | None = None) -> None:
    """Learn in another process, unless one is at it, or has done so since job `seen`."""
    with connection.writing(path) as db:
        if earlier := jobs.latest(db, kind):
            if runner.makes_needless(earlier, seen):
                return
            jobs.delete(db, earlier.pk)
        number = jobs.add(db, kind)
    runner.detach(path, number, 0)


def suggestions(path: Path, progress: Progress = silent) -> list[Advised]:
    """For every dispute under review, learned from the decisions as they now stand."""
    coders = adjudicated.review_coders(path)
    with connection.reading(path) as db:
        made, action = current(db, "suggestion", coders), decisions.last_action(db)
    if made is None or made.action != action:
        learn_sides(path, progress)
    with collector_paused():
        views = [view for view in _views(path, coders) if view.disputes]
        with connection.reading(path) as db:
            by_dispute = store_suggestions.suggestions_for(
                db, (key for view in views for key in view.disputes)
            )
    return [
        Advised(key, view.document, dispute, view.status(key), by_dispute[key])
        for view in views
        for key, dispute in view.disputes.items()
        if key in by_dispute
    ]


def suspects(
    path: Path, layer: str | None, progress: Progress = silent
) -> tuple[list[Doubted], float | None]:
    """The worst first, and the taggers' κ. Without a layer: those that wait in the review."""
    if layer is not None:
        views = _views(path, [project_layers.choose_layer(path, layer)])
        doubted, kappa = _suspects_in(views, progress)
        return [Doubted(view.document, suspect) for view, suspect in doubted], kappa
    while True:
        coders = checked_coders(path)
        with connection.reading(path) as db:
            if made := current(db, "suspect", coders):
                waiting = store_suggestions.suspects(db, store_suggestions.Query("open"))
                stored = documents.by_pk(db, {placed.document for placed in waiting})
                return [
                    Doubted(stored[p.document].document, p.suspect) for p in waiting
                ], made.kappa
        learn_suspects(path, progress)


def caveats(path: Path, layer: str | None, kappa: float | None) -> list[str]:
    """What must be said beside a list of likely errors."""
    said = project_layers.caveats(path, [layer] if layer else [])
    if layer is None and len(coders := checked_coders(path)) > 1:
        said.append(f"These lie where {' and '.join(coders)} agree, or where one read alone.")
    return [*said, *filter(None, [skill_caveat(kappa)])]


def learn_sides(path: Path, progress: Progress) -> None:
    progress("Loading the models", 0)
    from doubleread.suggest.sides import Reviewed, suggest_sides

    coders = adjudicated.review_coders(path)
    with connection.reading(path) as db:
        basis, action = _basis(db, coders), decisions.last_action(db)
    with collector_paused():
        views = _views(path, coders)
        read = [
            Reviewed(v.document.text, _spans(v), v.disputes, _answers(v), patient=_patient(v))
            for v in views
        ]
        by_dispute = suggest_sides(read, progress)
    made = Origin(basis, action, sum(len(document.answers) for document in read))
    with connection.writing(connection.for_caches(path)) as db:
        _require_unchanged(db, coders, basis)
        rows = ((key, view.pk, by_dispute[key]) for view in views for key in view.disputes)
        store_suggestions.save_suggestions(db, made, rows)


def _answers(view: DocumentView) -> dict[str, tuple[Span, ...]]:
    """A merge rule's would only teach the rule."""
    return {
        place: decision.result
        for place, decision in view.standing.items()
        if place in view.disputes and decision.status == "settled" and decision.action.by_person
    }


def learn_suspects(path: Path, progress: Progress) -> None:
    coders = checked_coders(path)
    with connection.reading(path) as db:
        basis, action = _basis(db, coders), decisions.last_action(db)
        keys = catalogue.concept_keys(db)
    views = _views(path, coders)
    doubted, kappa = _suspects_in(views, progress)
    decided = {
        view.pk: SpanIndex(span for decision in view.standing.values() for span in decision.result)
        for view in views
    }
    placed = []
    for view, suspect in doubted:
        place, extent = own_place(suspect.span, view.key, keys), suspect.span.fragments
        # A reviewer may have put a span there since, which the models do not know of.
        is_filled = suspect.problem == "missed" and decided[view.pk].touching(extent)
        if place in view.standing or not is_filled:
            placed.append(Placed(place, view.pk, suspect))
    with connection.writing(connection.for_caches(path)) as db:
        _require_unchanged(db, coders, basis)
        store_suggestions.save_suspects(db, Origin(basis, action, kappa=kappa), placed)


def _suspects_in(
    views: Sequence[DocumentView], progress: Progress
) -> tuple[list[tuple[DocumentView, Suspect]], float | None]:
    progress("Loading the models", 0)
    from doubleread.suggest.evidence import Coded
    from doubleread.suggest.suspects import find_suspects

    with collector_paused():
        coded = [Coded(view.document.text, _spans(view), patient=_patient(view)) for view in views]
        result = find_suspects(coded, progress)
    return [(views[i], suspect) for i, suspect in result.ranked], result.kappa


def _views(path: Path, layers: Sequence[str]) -> list[DocumentView]:
    """In the order of their ids. Read a few at a time, so that reviewers can save meanwhile."""
    with connection.reading(path) as db:
        pks = sorted(versions(db, layers))
    loaded = []
    with collector_paused():
        for chunk in chunks(pks):
            with connection.reading(path) as db:
                loaded += compare_documents.views(db, layers, chunk)
    return sorted(loaded, key=lambda view: view.document.id)


def _spans(view: DocumentView) -> dict[str, tuple[Span, ...]]:
    return {coder: reading.spans for coder, reading in view.readings.items()}


def _patient(view: DocumentView) -> str:
    return patient_of(view.document.fields)


def _basis(db: Connection, coders: Sequence[str]) -> str:
    """What the models learn from: the coders' readings, and the names of the concepts in them.

    Unlike a stamp, it is the same again once a change is taken back. Learning takes minutes.
    """

    def digest() -> str:
        layers, names = catalogue.layer_pks(db), catalogue.concept_names(db)
        present = [name for name in catalogue.layers(db) if name in coders]
        by_document = versions(db, present).values()
        read = sorted((pk, layers[coder]) for own in by_document for coder, pk in own.items())
        used = set[int]().union(*revisions.spans_by_concept(db, (pk for pk, _ in read)).values())
        named = [(pk, names.get(pk)) for pk in sorted(used)]
        return hashlib.sha256(repr([read, named]).encode()).hexdigest()

    return figures.noted(db, "what the models learn from", [inputs.layers(coders)], digest)


def _require_unchanged(db: Connection, coders: Sequence[str], basis: str) -> None:
    if basis != _basis(db, coders):
        raise DoublereadError("The coders’ work changed while the models were learning. Ask again.")
