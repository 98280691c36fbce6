"""Documents that one coder alone read, with the reviewers' corrections. The readings stay."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.model import Document, Reading
from doubleread.store import connection, decisions
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.compare.documents import views
from doubleread.workflows.compare.versions import Versions, load_versions, versions
from doubleread.workflows.review import adjudicated, statuses
from doubleread.workflows.review import coders as reviewed


@dataclass(frozen=True)
class SingleCoded:
    readings: list[tuple[Document, Reading]]
    notice: str


def only_coder(db: Connection) -> str | None:
    """Of a project that has no disputes to review, and so only likely errors."""
    coders = reviewed.under_review(db)
    return coders[0] if len(coders) == 1 and not reviewed.has_begun(db) else None


def has_only_coder(path: Path) -> bool:
    with connection.reading(path) as db:
        return only_coder(db) is not None


def checked_coders(path: Path) -> tuple[str, ...]:
    """The coders under review, or the project's only one."""
    with connection.reading(path) as db:
        only = only_coder(db)
    if only is None:
        return adjudicated.review_coders(path)
    statuses.catch_up(path)
    return (only,)


def single_coded(path: Path, wanted: bool) -> SingleCoded:
    """What they add to an export of the adjudicated layer, and what must be said of that."""
    coders = checked_coders(path)
    with connection.reading(path) as db:
        corrected = _corrected(db, coders)
        who = "only one of the coders under review" if reviewed.outside(db) else "one coder alone"
        if not wanted:
            left_out = (
                f"Left out: {counted(len(corrected), 'document')} that {who} read and a "
                "reviewer corrected. Add the single-coded documents (--single-coded)."
            )
            return SingleCoded([], left_out if corrected else "")
        readings = [
            (stored.document, corrected.get(stored.pk, reading))
            for stored, read in load_versions(db, _read_alone(db, coders))
            for reading in read.values()
        ]
    added = f"{counted(len(readings), 'document')} that {who} read"
    if not corrected:
        return SingleCoded(readings, f"Added, unreviewed: {added}.")
    partly = f"Reviewers corrected spans in {len(corrected):,} of them; the rest is unreviewed."
    return SingleCoded(readings, f"Added: {added}. {partly}")


def _read_alone(db: Connection, coders: Sequence[str]) -> Versions:
    """What only a model has read is nobody's work, and stays out of a gold standard."""
    people = set(coders).difference(reviewed.models(db))
    read = versions(db, coders)
    return {pk: own for pk, own in read.items() if len(own) == 1 and own.keys() <= people}


def _corrected(db: Connection, coders: Sequence[str]) -> dict[int, Reading]:
    """By document. A span that is flagged or in a clash stays as the coder left it."""
    corrected = {}
    alone = _read_alone(db, coders)
    for view in views(db, coders, sorted(decisions.latest_in(db, alone))):
        settled = {place: made for place, made in view.standing.items() if made.status == "settled"}
        result = replace(view, standing=settled).result()
        if result != replace(view, standing={}, other_decisions=()).result():
            corrected[view.pk] = result
    return corrected
