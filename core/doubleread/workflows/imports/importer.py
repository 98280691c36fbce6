"""The one import path: read, plan, preview the plan, apply it."""

from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from doubleread.errors import ProjectError, StaleError
from doubleread.formats.sources import source_at
from doubleread.store import catalogue, connection, documents, readings, recodings
from doubleread.workflows import agreement
from doubleread.workflows.imports.choices import AS_GUESSED, Choices
from doubleread.workflows.imports.plan import ImportPlan
from doubleread.workflows.imports.planner import plan_import, project_state, state_of
from doubleread.workflows.imports.sources import read_sources
from doubleread.workflows.jobs.progress import Progress, collector_paused, silent


def plan_paths(
    path: Path, sources: Iterable[Path], choices: Choices = AS_GUESSED, progress: Progress = silent
) -> ImportPlan:
    """Read and plan in one go."""
    with collector_paused():
        loaded = read_sources(path, [source_at(source) for source in sources], choices, progress)
        progress("Comparing with the project", 0.9)
        return plan_import(path, loaded, choices)


def apply_and_compare(path: Path, plan: ImportPlan, progress: Progress = silent) -> None:
    """Also fills the caches, so that nobody who then asks for a figure has to wait."""
    apply_import(path, plan, progress)
    # The import stands by now. A cache that finds no room is made when it is next wanted.
    with suppress(ProjectError):
        agreement.compare_ahead(path, progress)


def apply_import(path: Path, plan: ImportPlan, progress: Progress = silent) -> None:
    """Write the plan, whole or not at all. A project that does not exist is created."""
    if not connection.exists(path):
        _require_as_planned(plan, project_state(path))
        connection.create(path)
    if plan.changes_nothing:
        return
    with collector_paused(), connection.writing(path) as db:
        _require_as_planned(plan, state_of(db))
        progress("Saving the documents", 0)
        imported = catalogue.add_import(db, plan.sources, plan.notices)
        documents.add(db, plan.new_documents)
        documents.set_texts(db, plan.with_new_texts)
        documents.set_fields(db, plan.with_new_fields)
        catalogue.add_concepts(db, plan.concepts)
        catalogue.declare_concepts(db, plan.newly_declared)
        pks = documents.pks(db, {name for own in plan.layers for name in (*own.new, *own.changed)})
        for done, planned in enumerate(plan.layers, start=1):
            progress("Saving the readings", done / (len(plan.layers) + 1))
            if written := {**planned.new, **planned.changed}:
                layer = catalogue.ensure_layer(db, planned.name, planned.kind)
                by_pk = {pks[name]: reading for name, reading in written.items()}
                readings.add(db, layer, by_pk, imported)
                recodings.mark(db, layer, {pks[d]: how for d, how in planned.recodings.items()})
        for name, value in plan.settings.items():
            catalogue.set_setting(db, name, value, imported)
        documents.apply_filter(db)
        if plan.is_synthetic:
            catalogue.set_setting(db, "synthetic", "true", imported)


def _require_as_planned(plan: ImportPlan, state: object) -> None:
    if state != plan.state:
        raise StaleError("Someone else changed the project in the meantime.")
