"""Taking back the latest import. No decision is lost by it."""

import json
from dataclasses import dataclass
from pathlib import Path

from doubleread.errors import DoublereadError, StaleError
from doubleread.store import catalogue, changes, connection, documents, risk, vector_cache
from doubleread.store.catalogue import Import
from doubleread.store.connection import Connection
from doubleread.workflows.review import adjudicated, coders, statuses
from doubleread.workflows.tagger import project_tagger


@dataclass(frozen=True)
class Undone:
    imported: Import
    reopened: int  # decisions that cease to hold
    models: list[str]  # those that go too, since they hold words of its texts


def undo_import(path: Path, dry_run: bool = False, seen: int | None = None) -> Undone:
    with connection.writing(path) as db:
        last = next((imported for imported in catalogue.imports(db) if not imported.undone), None)
        if seen is not None and (last is None or last.pk != seen):
            raise StaleError("That import is no longer the latest.")
        if last is None:
            raise DoublereadError("There is no import to undo.")
        touched = changes.documents_of(db, last.pk)
        before = statuses.holding(db, touched)
        adjudicated.withdraw(db, touched if coders.has_begun(db) else None)
        gone = changes.undo_import(db, last.pk)
        for name, earlier, later in changes.replaced_settings(db, last.pk):
            catalogue.set_setting(db, name, _reverted(catalogue.setting(db, name), earlier, later))
        documents.apply_filter(db)
        lost = len(before - statuses.holding(db, touched))
        models = _forget(db, gone) if gone else []
        if dry_run:
            db.rollback()
        elif gone:
            vector_cache.keep_only(path, documents.texts(db))
    if gone and not dry_run:
        connection.compact(path)
    return Undone(last, lost, models)


def _forget(db: Connection, gone: set[str]) -> list[str]:
    """All that holds words of these documents. Returns the models among it."""
    changes.forget_quotations(db)
    models = ["the tagger"] if project_tagger.delete_if_texts_left(db) else []
    _, origin = risk.model(db) or ("", {})
    if not gone.isdisjoint(origin.get("notes", ())):
        risk.delete_model(db)
        models.append("the risk-factor model")
    return models


def _reverted(now: str | None, earlier: str | None, later: str) -> str | None:
    """Takes an import's changes out of a setting, and leaves those made since."""
    if now == later or now is None or not now.startswith("{"):
        return earlier
    current, before, after = json.loads(now), json.loads(earlier or "{}"), json.loads(later)
    # A key that has been taken out is a change too. None is a value: it leaves a name out.
    changed = {key for key in {*current, *after} if current.get(key, ...) != after.get(key, ...)}
    reverted = {key: value for key, value in before.items() if key not in changed}
    return json.dumps(reverted | {key: value for key, value in current.items() if key in changed})
