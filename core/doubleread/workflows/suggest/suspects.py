"""The queue of likely errors, for the review widget. Its items name no coder."""

from pathlib import Path

from doubleread.report.records import Record
from doubleread.report.suggestions import PROBLEMS
from doubleread.review.progress import Tally
from doubleread.store import connection, suggestions
from doubleread.store.connection import Connection
from doubleread.store.suggestions import Placed, Query
from doubleread.workflows.review import adjudicated, queue, widget_data
from doubleread.workflows.review.corrections import checked_coders
from doubleread.workflows.review.queue import AHEAD, Part
from doubleread.workflows.review.widget_data import Sitting
from doubleread.workflows.suggest.suggestions import current


def tally(path: Path, part: Part) -> Tally:
    """Flags and clashes outlast the list that they came from, so they are counted apart."""
    coders = checked_coders(path)
    with connection.reading(path) as db:
        counts = suggestions.tally(db, _query(db, part)) if current(db, "suspect", coders) else {}
        unsettled = len(adjudicated.span_clashes(db, coders))
    return Tally(counts.get(None, 0), unsettled, counts.get("settled", 0), None)


def serve(path: Path, sitting: Sitting) -> Record:
    coders, part = checked_coders(path), sitting.part
    with connection.writing(path) as db:
        query, upcoming, mine = _query(db, part), [], []
        if part.status != "tie-break" and current(db, "suspect", coders):
            shared = sitting.shared or bool(part.document)
            upcoming = suggestions.next_suspects(db, query, sitting.reviewer, AHEAD, shared)
            waiting = suggestions.count_documents(db, query, 2 * AHEAD)
            wanted = (placed.document for placed in upcoming)
            mine = queue.claim_share(db, sitting.reviewer, query.lane, wanted, waiting)
    with connection.reading(path) as db:
        pks = [*(placed.document for placed in upcoming), query.document or 0]
        batch = widget_data.Batch(db, coders, pks, sitting, with_clashes=part.status == "tie-break")
        upcoming = [placed for placed in upcoming if placed.document in batch.views]
        items = [_item(batch, placed) for placed in upcoming if placed.document in mine]
        spare = [_item(batch, placed) for placed in upcoming if placed.document not in mine]
        return batch.served(items, spare, query.lane)


def _query(db: Connection, part: Part) -> Query:
    chosen = queue.query_for(db, 0, Part(part.status, part.concepts, document=part.document))
    concepts = [subject for subject in chosen.subjects or () if isinstance(subject, int)]
    return Query(chosen.status, concepts or None, chosen.document)


def _who_marked(missed: bool, readers: int) -> str:
    if readers == 1:
        return "its only coder did not mark it" if missed else "marked by its only coder"
    if readers == 2:
        return "neither coder marked it" if missed else "both coders marked it so"
    return "no coder marked it" if missed else f"all {readers} coders marked it so"


def _item(batch: widget_data.Batch, placed: Placed) -> Record:
    view, suspect = batch.views[placed.document], placed.suspect
    spans = [suspect.span, *filter(None, [suspect.proposed])]
    labels = ["not marked so far"] if suspect.problem == "missed" else ["as marked", "proposed"]
    return batch.standing_at(view, placed.place, spans) | {
        "kind": _who_marked(suspect.problem == "missed", len(view.readings)),
        "versions": [
            {"result": [widget_data.annotation_data(span)], "notes": [], "label": label}
            for span, label in zip(spans, labels, strict=False)
        ],
        "alike": 0,
        "suspect": {
            "problem": suspect.problem,
            "words": PROBLEMS[suspect.problem],
            "reason": suspect.reason,
        },
    }
