"""A reviewer's own last actions, for a page that was reloaded and no longer knows them."""

from collections.abc import Sequence
from pathlib import Path

from doubleread.corpus.decisions import Decision
from doubleread.corpus.model import Document
from doubleread.report.excerpts import in_quotes, option_words
from doubleread.report.records import Record
from doubleread.report.review import subject_words
from doubleread.store import connection, decisions, documents, events
from doubleread.store.connection import Connection
from doubleread.workflows.labelling import pairs

BEHIND = 20


def trail(path: Path, reviewer: str, assignment: int = 0) -> list[Record]:
    """Those of one review that can be undone, the latest last."""
    with connection.reading(path) as db:
        layers = pairs.assignment_in(db, assignment).layers if assignment else ()
        actions = reversed(events.undoable_actions(db, reviewer, BEHIND))
        steps = [pairs.own_decisions(db, layers, decisions.of_action(db, pk)) for pk in actions]
        stored = documents.by_pk(db, {made[0].document for made in steps if made})
        return [
            {
                "token": made[0].action.token,
                "places": [decision.place for decision in made],
                "words": _in_words(db, made, stored[made[0].document].document),
            }
            for made in steps
            if made
        ]


def _in_words(db: Connection, made: Sequence[Decision], document: Document) -> str:
    first, text = made[0], document.text
    about = in_quotes(subject_words(decisions.subject_of(db, first), text))
    if first.status == "flagged":
        words = f"Flagged {about}"
    elif first.result:
        words = f"Chose {option_words(first.result, text)}"
    else:
        words = f"Dropped {about}"
    return f"{words}, in {document.id if len(made) == 1 else f'{len(made):,} places'}."
