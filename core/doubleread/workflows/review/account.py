"""The account of the review, from the decisions that stand. Making it changes nothing."""

from collections import defaultdict
from pathlib import Path
from typing import Any

from doubleread.corpus.decisions import Decision
from doubleread.review.account import (
    Account,
    Amendment,
    Means,
    Settled,
    amendments_in,
    lapsed_in,
    settled_in,
)
from doubleread.store import comparisons, connection, decisions, documents
from doubleread.store import queue as stored_queue
from doubleread.workflows.compare.disputes import comparison
from doubleread.workflows.compare.documents import views
from doubleread.workflows.jobs.progress import Progress, chunks, collector_paused, silent
from doubleread.workflows.labelling import pairs
from doubleread.workflows.project.layers import count_corrections
from doubleread.workflows.project.names import layer_now_called
from doubleread.workflows.review import adjudicated, queue
from doubleread.workflows.review import coders as reviewed


@collector_paused()
def account(path: Path, progress: Progress = silent) -> Account | None:
    """None unless two or more coders' work is under review."""
    with connection.reading(path) as db:
        if len(reviewed.under_review(db)) < 2:
            return None
    coders, waiting = adjudicated.review_coders(path), queue.tally(path, queue.Part())
    with comparison(path, coders) as (db, compared):
        shared = comparisons.documents(db, compared).keys()
        unsettled = {*stored_queue.unsettled_documents(db, compared)}
        unsettled.update(adjudicated.span_clashes(db, coders).values())
        pks = sorted(decisions.latest_in(db).keys() - documents.hidden(db))
    settled, amendments, lapsed = list[Settled](), list[Amendment](), 0
    for chunk in chunks(pks, "Reading the history", progress):
        pasts: dict[int, dict[int, Decision[Any]]] = defaultdict(dict)
        with connection.reading(path) as db:
            for made in pairs.own_decisions(db, coders, decisions.not_undone(db, chunk)):
                pasts[made.document][made.pk] = made
            loaded, groups = views(db, coders, chunk), decisions.group_answers(db)
        for view in loaded:
            settled += settled_in(view, pasts[view.pk], groups)
            amendments += amendments_in(view).values()
            lapsed += lapsed_in(view, pasts[view.pk])
    with connection.reading(path) as db:
        rules = {dispute.action.rule for dispute in settled if dispute.means == Means.MERGE}
        named = (rule.partition(" ") for rule in rules)
        preferred = {coder: layer_now_called(db, coder) for _, _, coder in named if coder}
    return Account(
        coders,
        documents=len(shared),
        settled_documents=len(shared - unsettled),
        open=waiting.open,
        tie_break=waiting.tie_break,
        settled=settled,
        amendments=amendments,
        lapsed=lapsed,
        corrected=bool(count_corrections(path, coders)),
        outside=adjudicated.outside(path, coders),
        preferred=preferred,
    )
