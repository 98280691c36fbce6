"""What the labelling widget is sent. Nothing in it depends on what the other coder has said."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.labelling import INVALID, LABEL, NEGATIVE, POSITIVE, Candidate, Judgement
from doubleread.report.excerpts import in_quotes
from doubleread.report.labelling import answer_words
from doubleread.report.records import Record
from doubleread.review.candidates import CHOICES, answer
from doubleread.store import candidates, catalogue, connection, documents
from doubleread.store.connection import Connection
from doubleread.workflows.labelling import pairs
from doubleread.workflows.labelling.judgements import seat_of

AHEAD, BEHIND = 60, 20  # so that neither an answer nor an undo waits for the server
_AROUND = 500  # characters on each side


@dataclass(frozen=True)
class Desk:
    """One coder at one concept of an assignment."""

    coder: str
    assignment: int
    concept: str


def own_progress(path: Path, number: int, coder: str) -> dict[str, tuple[int, int]]:
    """For each concept with candidates: how many the coder has labelled, and how many there are."""
    with connection.reading(path) as db:
        seat = seat_of(pairs.assignment_in(db, number), coder)
        counts = sorted(candidates.counts(db, number).items())
    return {concept: (labelled[seat], asked) for concept, (_, asked, *labelled) in counts if asked}


def serve(path: Path, desk: Desk, whole: int | None = None) -> Record:
    """`whole` is a candidate that is wanted in its whole document."""
    with connection.reading(path) as db:
        assignment = pairs.assignment_in(db, desk.assignment)
        seat = seat_of(assignment, desk.coder)
        concept = {known.name: known for known in catalogue.concepts(db)}.get(desk.concept)
        pk, asked = concept.pk if concept else 0, assignment.asked.get(desk.concept, "")
        waiting = candidates.waiting(db, desk.assignment, seat, pk, AHEAD)
        done = candidates.undoable(db, desk.assignment, seat, pk, BEHIND)
        past = candidates.by_pk(db, (said.candidate or 0 for said in done))
        wide = candidates.by_pk(db, [whole or 0]).values()
        own = [candidate for candidate in wide if candidate.assignment == desk.assignment]
        items = _items(db, [*waiting, *past.values()], seat, _AROUND)
        return {
            "items": [items[candidate.pk] for candidate in waiting],
            "trail": [_step(said, items[said.candidate or 0]) for said in done[::-1]],
            "whole": next(iter(_items(db, own, seat, None).values()), None),
            "answers": _answers(asked),
            "asked": asked,
            "concept": desk.concept,
            "guideline": concept.guideline if concept else "",
        }


def _step(said: Judgement, item: Record) -> Record:
    words = answer_words(said.answer) if said.kind == "label" else "skipped"
    quoted = in_quotes(item["words"], True)
    return {
        "token": said.token,
        "places": [said.candidate],
        "item": item,
        "words": f"{quoted} in {item['document']}: {words}.",
    }


def _answers(asked: str) -> list[Record]:
    """Every answer is one key, so none is ever half given."""
    keyed = {str(i): answer(POSITIVE, asked, x) for i, x in enumerate(CHOICES.get(asked, ()), 1)}
    keyed = (keyed or {"p": answer(POSITIVE)}) | {"n": answer(NEGATIVE), "i": answer(INVALID)}
    return [
        {"key": key, "answer": answer, "label": dict(answer)[LABEL], "words": answer_words(answer)}
        for key, answer in keyed.items()
    ]


def _items(
    db: Connection, wanted: Sequence[Candidate], seat: int, around: int | None
) -> dict[int, Record]:
    stored = documents.by_pk(db, {candidate.document for candidate in wanted})
    beside = defaultdict(list)
    for other in candidates.of_documents(db, stored):
        beside[other.assignment, other.document, other.span.concept].append(other)
    by_pk: dict[int, Record] = {}
    for candidate in wanted:
        document, span = stored[candidate.document].document, candidate.span
        reach = len(document.text) if around is None else around
        start, end = max(0, span.start - reach), span.end + reach
        by_pk[candidate.pk] = {
            "id": candidate.pk,
            "document": document.id,
            "fragments": span.fragments,
            "words": span.text_in(document.text),
            "attributes": span.attributes,
            "offset": start,
            "text": document.text[start:end],
            "more": end < len(document.text),
            "marks": [
                {"fragments": other.span.fragments, "label": words}
                for other in beside[candidate.assignment, candidate.document, span.concept]
                if other.pk != candidate.pk and start <= other.span.start and other.span.end <= end
                if (words := _known_about(other, seat))
            ],
        }
    return by_pk


def _known_about(candidate: Candidate, seat: int) -> str:
    if candidate.is_highlight:
        return "highlight"
    own = candidate.answers[seat]
    return "" if own is None else f"you: {answer_words(own)}"
