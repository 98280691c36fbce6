"""Where a project's work stands. It is counted from the caches, and never from a diagnosis."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from doubleread.diagnosis.questions import FEWEST_DOCUMENTS
from doubleread.disputes import OF_SPANS
from doubleread.guideline.changes import effect_of
from doubleread.report.records import Record
from doubleread.report.stage import PairAgreement, stage_sentences, step_record
from doubleread.review.stage import Stage, next_step, places_worth_a_rule
from doubleread.store import batches, catalogue, connection, counts, documents, guideline, lexicons
from doubleread.store import queue as stored_queue
from doubleread.store.connection import Connection
from doubleread.store.queue import Entry
from doubleread.values import replace
from doubleread.workflows import agreement, answers
from doubleread.workflows.cache.figures import cached
from doubleread.workflows.compare.disputes import comparison
from doubleread.workflows.compare.documents import views
from doubleread.workflows.guideline.in_review import RulesInReview
from doubleread.workflows.jobs.progress import Progress, silent
from doubleread.workflows.labelling import outcome, pairs
from doubleread.workflows.project import layers, overview
from doubleread.workflows.review import adjudicated, coders, queue
from doubleread.workflows.rounds import history


def stage(path: Path, progress: Progress = silent) -> Stage:
    with connection.reading(path) as db:
        total, reviewed = documents.count(db), coders.under_review(db)
        known = catalogue.layers(db)
        pks = [known[name].pk for name in reviewed]
        read, read_twice = (counts.documents_read(db, pks, readers) for readers in (1, 2))
        held = Stage(
            documents=total,
            selected=total - len(documents.hidden(db)),
            coders=coders.every(db),
            reviewed=reviewed,
            read_once=read - read_twice,
            read_twice=read_twice,
            guideline=guideline.current(db),
            batches=[batch for batch in batches.every(db) if not batch.withdrawn],
            models={name: known[name].documents for name in coders.models(db)},
            lexicons=len(lexicons.versions(db)),
        )
    return _with_labelling(path, _with_review(path, held, progress) if reviewed[1:] else held)


def pair_agreement(
    path: Path, pair: tuple[str, ...] | None = None, progress: Progress = silent
) -> PairAgreement | None:
    """Unless others are named, of the two coders who share most documents."""
    if not (pair := pair or cached(path, overview.default_pair)):
        return None
    return PairAgreement(
        cached(path, agreement.agreement, pair, "t-unit", False, progress=progress),
        cached(path, answers.answers, pair, False),
        layers.caveats(path, pair, False),
    )


def summary(path: Path, reviewer: str | None = None, progress: Progress = silent) -> Record:
    """The next step, and where the work stands. A reviewer is told only their step."""
    reached = stage(path, progress)
    stands = {} if reviewer else stage_sentences(reached, pair_agreement(path, None, progress))
    return step_record(next_step(reached, reviewer), stands)


def _with_review(path: Path, held: Stage, progress: Progress) -> Stage:
    with comparison(path, held.reviewed, progress):
        pass
    disputes = queue.tally(path, queue.Part())
    with comparison(path, held.reviewed) as (db, compared):
        query = stored_queue.Query(compared, "open", kinds=OF_SPANS)
        least = places_worth_a_rule(disputes.total)
        groups = stored_queue.large_groups(db, query, least, FEWEST_DOCUMENTS)
        recurring, ruled = _by_answer(db, held, groups)
    return replace(
        held,
        disputes=disputes,
        recurring=recurring,
        ruled=ruled,
        imports=len(cached(path, history.imports_of, held.coders)) if held.coders[1:] else 0,
        outside=cached(path, adjudicated.outside, held.reviewed),
    )


def _by_answer(
    db: Connection, held: Stage, groups: Mapping[Entry, int]
) -> tuple[list[int], Counter[int]]:
    """The sizes of the groups that no rule answers, and what each rule could settle of the rest.

    A group is judged by its first dispute. Exceptions, and what a rule leaves open, are in neither.
    """
    rules, unanswered, ruled = held.guideline.rules, [], Counter[int]()
    if not rules:
        return list(groups.values()), ruled
    loaded = {v.pk: v for v in views(db, held.reviewed, [first.document for first in groups])}
    answering = RulesInReview([replace(rule, exceptions={}) for rule in rules])
    for first, size in groups.items():
        view = loaded[first.document]
        names = {rule["name"] for rule in answering.at(view, view.disputes[first.id].spans)}
        unanswered += [] if names else [size]
        for rule in (rule for rule in rules if rule.name in names):
            if any(first.id in change.results for change in effect_of(rule, view).changes):
                ruled[rule.number] += size
    return unanswered, ruled


def _with_labelling(path: Path, held: Stage) -> Stage:
    assignments = outcome.progress(path)
    numbers = [row.assignment.number for row in assignments if row.unsettled]
    return replace(
        held,
        assignments=assignments,
        differences={n: queue.tally(path, queue.Part(assignment=n)) for n in numbers},
        outdated=pairs.outdated(path),
        labelled_layer=outcome.name_of(path) or "",
    )
