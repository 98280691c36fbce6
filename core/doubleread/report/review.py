"""The review in words and tables: what is left, what a rule would do, and what was decided."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import pandas as pd

from doubleread.corpus.decisions import Decision
from doubleread.corpus.model import Answer, Document
from doubleread.report.excerpts import option_words
from doubleread.report.grids import Grid, Row
from doubleread.report.records import Record, annotation_record
from doubleread.report.tables import frame
from doubleread.report.words import duration
from doubleread.review.policies import Proposal
from doubleread.review.progress import ASSUMED_SECONDS, Tally
from doubleread.wording import counted

HISTORY_COLUMNS = (
    *("decision", "at", "reviewer", "action", "rule", "document", "place", "status", "in_force"),
    *("words", "result", "spans", "options", "cause", "comment", "supersedes"),
    *("suggestion_shown", "names_shown"),
)
_ACTIONS = {
    "take": "kept a version",
    "neither": "dropped it",
    "both": "kept all versions",
    "edit": "edited it",
    "add": "added it",
    "remove": "removed it",
    "flag": "flagged it",
    "undo": "undid it",
    "carried": "carried over",
}
EXAMPLES = 30


class Past(NamedTuple):
    document: Document
    decision: Decision[Any]
    subject: Decision[Any]  # the decision itself, or the one whose addition it takes out
    in_force: bool
    places: int  # how many decisions of one action it stands for


History = Sequence[Past]


def queue_headline(tally: Tally, status: str) -> str:
    waiting = tally.waiting(status)
    done = f"{tally.settled:,} of {tally.total:,} settled"
    if tally.tie_break and status != "tie-break":
        done += f", {tally.tie_break:,} in the tie-break list"
    if status in ("settled", "all") or not waiting:
        return f"{done}."
    each = tally.seconds_each or ASSUMED_SECONDS
    pace = "at the pace so far" if tally.seconds_each else f"at {ASSUMED_SECONDS:g} seconds each"
    return f"{counted(waiting, 'dispute')} to go: about {duration(waiting * each)} {pace}. {done}."


def proposal_record(proposal: Proposal) -> Record:
    spans = None if proposal.result is None else list(map(annotation_record, proposal.result))
    kind = proposal.dispute.kind.value
    return {"id": proposal.id, "document": proposal.document.id, "kind": kind, "spans": spans}


def proposals_grid(proposals: Sequence[Proposal]) -> Grid:
    rows = []
    for proposal in proposals[:EXAMPLES]:
        text = proposal.document.text
        options = (
            f"{c}: {option_words(spans, text)}" for c, spans in proposal.dispute.options.items()
        )
        result = "stays open" if proposal.result is None else option_words(proposal.result, text)
        rows.append(Row([proposal.document.id, "  |  ".join(options), result]))
    notes = [f"The first {EXAMPLES} of {len(proposals):,}."] if len(proposals) > EXAMPLES else []
    return Grid(["Document", "The coders", "Result"], rows, notes, (0, 1, 2))


def history_records(history: History) -> list[Record]:
    return [
        {
            "decision": decision.pk,
            "at": decision.action.at,
            "reviewer": decision.action.reviewer,
            "action": decision.action.kind,
            "rule": decision.action.rule,
            "document": document.id,
            "place": decision.place,
            "status": decision.status,
            "in_force": in_force,
            "words": subject_words(subject, document.text),
            "result": _result(document, decision),
            "spans": list(map(annotation_record, decision.result)),
            "options": {
                c: list(map(annotation_record, spans)) for c, spans in decision.options.items()
            },
            "cause": decision.action.cause,
            "comment": decision.action.comment,
            "supersedes": decision.supersedes,
            "suggestion_shown": decision.action.suggestion_shown,
            "names_shown": decision.action.names_shown,
        }
        for document, decision, subject, in_force, _ in history
    ]


def history_table(history: History) -> pd.DataFrame:
    """For a file, so the lists are written as JSON."""
    records = history_records(history)
    for record in records:
        record |= {key: json.dumps(record[key], ensure_ascii=False) for key in ("spans", "options")}
    return frame(records, HISTORY_COLUMNS)


def history_grid(history: History) -> Grid:
    rows = []
    for document, decision, subject, in_force, places in history:
        action = decision.action
        why = ": ".join(filter(None, [action.cause, action.comment]))
        status = (
            decision.status if in_force or decision.status == "undone" else "no longer in force"
        )
        cells = [action.at[:19].replace("T", " "), action.reviewer, document.id]
        more = f" (and {counted(places - 1, 'more place')})" if places > 1 else ""
        cells += [
            subject_words(subject, document.text) + more,
            action.rule or _ACTIONS[action.kind],
        ]
        shown = "shown" if action.suggestion_shown else ""
        rows.append(Row([*cells, _result(document, decision), why, shown, status]))
    headings = ["When (UTC)", "Who", "Document", "Words", "Action", "Result", "Why"]
    headings += ["Suggestion", "Status"]
    return Grid(headings, rows, text_columns=list(range(len(headings))))


def subject_words(decision: Decision[Any], text: str) -> str:
    """The words that it is about, or its question."""
    questions = {given.question for given in decision.annotations if isinstance(given, Answer)}
    return ", ".join(questions) or " ".join(text[slice(*decision.extent)].split())


def _result(document: Document, decision: Decision) -> str:
    if decision.action.kind in ("flag", "undo"):
        return ""
    return option_words(decision.result, document.text)
