"""The one import path: read, plan (which matches and aligns), preview the plan, apply it."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.corpus.model import Document, LayerKind, Reading
from doubleread.errors import DoublereadError, SourceError
from doubleread.formats.copies import Copy, Loaded
from doubleread.formats.detection import parse_source, share_of
from doubleread.formats.interface import Context
from doubleread.formats.loading import load
from doubleread.formats.matching import ids_of, matched
from doubleread.formats.parsed import ONLY_MARKED, clean_name, summarise
from doubleread.formats.sources import Source, source_at
from doubleread.report.words import counted
from doubleread.store import catalogue, connection, documents, readings
from doubleread.store.connection import Connection
from doubleread.workflows.imports import import_documents, import_layers
from doubleread.workflows.imports.import_choices import Choices as Choices
from doubleread.workflows.imports.import_choices import Mappings, mappings, renamed
from doubleread.workflows.imports.import_layers import Findings, Work, WrongSpansError
from doubleread.workflows.progress import Progress, collector_paused, silent
from doubleread.workflows.review import reviewing

SUMMARY = ("layer", "kind", "documents", "spans", "new", "changed", "unchanged")
AS_GUESSED = Choices()
MAX_LISTED = 1000


@dataclass(frozen=True)
class LayerPlan:
    name: str
    kind: LayerKind
    documents: int
    spans: int
    new: Mapping[str, Reading]  # by document id
    changed: Mapping[str, Reading]

    def summary(self) -> dict[str, str | int]:
        new, changed = len(self.new), len(self.changed)
        counts = (self.documents, self.spans, new, changed, self.documents - new - changed)
        values: list[str | int] = [self.name, self.kind, *counts]
        return dict(zip(SUMMARY, values, strict=True))


@dataclass(frozen=True)
class ImportPlan:
    """Everything that an import would write."""

    sources: Sequence[str]
    batch: str
    documents: int
    new_documents: Sequence[Document]
    with_new_fields: Sequence[Document]
    concepts: Sequence[str]
    newly_declared: Sequence[str]
    layers: Sequence[LayerPlan]
    settings: Mapping[str, str]  # those that change
    warnings: Sequence[str]  # likely mistakes
    remarks: Sequence[str]  # what was assumed, repaired or left out
    lists: Mapping[str, Sequence[str]]  # by their headings
    revisions: object  # the plan holds only while the project is in this state
    reopened: int = 0  # decisions that would no longer hold

    @property
    def cautions(self) -> list[str]:
        """What the user should see before confirming."""
        if not self.reopened:
            return list(self.warnings)
        these = counted(self.reopened, "decision")
        return [f"This import reopens {these}, since the spans at issue change.", *self.warnings]

    @property
    def notices(self) -> list[str]:
        """The report that stays in the project."""
        lists = (f"{heading}: {'; '.join(lines)}" for heading, lines in self.lists.items())
        return [*self.cautions, *self.remarks, *lists]

    @property
    def changes_nothing(self) -> bool:
        changed = any(layer.new or layer.changed for layer in self.layers) or self.settings
        return not (changed or self.new_documents or self.with_new_fields or self.newly_declared)


def remembered(path: Path) -> Mappings:
    with connection.reading_or_empty(path) as db:
        return mappings(db, AS_GUESSED)


def project_state(path: Path) -> object:
    """Equal for as long as a plan made for the project holds."""
    with connection.reading_or_empty(path) as db:
        return _revisions(db)


def read_sources(
    path: Path,
    sources: Sequence[Source],
    only: str | None = None,
    choices: Choices = AS_GUESSED,
    progress: Progress = silent,
) -> Loaded:
    """Of the choices, only `columns` and `concept_from` bear on what is read."""

    def stored_texts(ids: Iterable[str]) -> dict[str, str]:
        if not (wanted := set(ids)):
            return {}
        with connection.reading_or_empty(path) as db:
            known = ids_of(_stored_documents(db).values())
        return {name: known[name].text for name in wanted & known.keys()}

    if not sources:
        raise DoublereadError("There is nothing to import. Name a file, folder or zip.")
    if connection.exists(path):
        connection.upgrade(path)
    with connection.reading_or_empty(path) as db:
        names = mappings(db, choices)
        known_coders = import_layers.known_coders(db, names.coders)
    columns = {heading: role or "" for heading, role in names.columns.items()}
    reading = _step(progress, "Reading the files", 0, 0.5)
    with collector_paused():
        found = []
        # Sorted, so that nothing depends on which source was named first.
        for i, source in enumerate(sorted(sources, key=lambda source: source.path)):
            share = share_of(reading, i / len(sources), 1 / len(sources))
            context = Context({}, columns, names.concept_from, progress=share)
            found.append((source, list(parse_source(source, only, context))))
        return load(
            found, stored_texts, known_coders, _step(progress, "Checking offsets", 0.5, 0.9)
        )


def _step(progress: Progress, step: str, start: float, end: float) -> Callable[[float], None]:
    """Passes on only whole percents, since a page repaints for each."""
    shown = -1

    def report(done: float) -> None:
        nonlocal shown
        if (percent := int(100 * (start + (end - start) * done))) > shown:
            shown = percent
            progress(step, percent / 100)

    return report


def plan_import(path: Path, loaded: Loaded, choices: Choices = AS_GUESSED) -> ImportPlan:
    if loaded.problems:
        raise SourceError(*loaded.problems)
    with collector_paused(), connection.reading_or_empty(path) as db:
        plan = _plan(db, loaded, choices)
    written = {layer.name: {**layer.new, **layer.changed} for layer in plan.layers}
    return replace(plan, reopened=reviewing.decisions_reopened(path, written))


def _plan(db: Connection, loaded: Loaded, choices: Choices) -> ImportPlan:
    findings, names = Findings(list(loaded.notices)), mappings(db, choices)
    in_use = {concept.name for concept in catalogue.concepts(db) if concept.in_use}
    work = import_layers.work_by_layer(
        loaded.parts, choices, names.coders, catalogue.layers(db), findings
    )
    import_layers.settle_statuses(work, choices, findings)
    import_layers.rename_concepts(work, names.concepts, in_use, findings)
    project = _stored_documents(db)
    unread = _match(work, loaded.unread, project, findings)
    copies = [*(copy for one in work.values() for copy in one.copies), *unread]
    stored = {c.document.id: project[c.document.id] for c in copies if c.document.id in project}
    kept = import_documents.kept_copies(copies, stored.values(), findings)
    for copy in unread:
        import_documents.aligned(copy, kept[copy.document.id], findings)
    found = {
        name: import_documents.readings_of(name, one.copies, kept, findings)
        for name, one in work.items()
    }
    if findings.problems:
        raise SourceError(*findings.problems)
    wrong = [span for copy in copies for span in copy.wrong]
    if wrong and not choices.skip_bad_spans:
        raise WrongSpansError(wrong)

    pks = documents.pks(db, stored)
    if choices.all_read:
        findings.remarks = [*findings.remarks, *_count_as_read(db, work, found, kept, pks)]
        findings.notices = [one for one in findings.notices if one.what != ONLY_MARKED]
    layers = [_plan_layer(db, name, work[name].kind, found[name], pks) for name in work]
    declared = set(filter(None, (renamed(old, names.concepts, in_use) for old in loaded.concepts)))
    used = {span.concept for read in found.values() for one in read.values() for span in one.spans}
    batch = clean_name(choices.batch or "") or date.today().isoformat()
    new = [copy for name, copy in sorted(kept.items()) if name not in stored]
    findings.notices += import_documents.about_new(new, project.values(), found.values())
    rejected, settings = import_documents.rejections(db, work, found, names.coders)
    settings |= import_layers.times_to_remember(db, work, names.coders)
    findings.notices += import_documents.withdrawn(db, work, found, pks)
    by_coders = {name: found[name] for name in work if work[name].kind == "coder"}
    lists = {
        "Wrong spans that are left out": [f"{one.place}: {one.what}" for one in wrong],
        "Documents that one coder rejected and another accepted": (
            import_documents.rejected_but_read(db, rejected, by_coders, kept, pks)
        ),
    }
    return ImportPlan(
        sources=loaded.sources,
        batch=batch,
        documents=len(kept),
        new_documents=[_in_batch(copy.document, batch) for copy in new],
        with_new_fields=[kept[id_].document for id_ in stored if kept[id_].document != stored[id_]],
        concepts=sorted(used | declared),
        newly_declared=sorted(declared - in_use),
        layers=[layer for layer in layers if layer.documents],
        settings={**names.to_remember, **settings},
        warnings=[*findings.warnings, *_warnings(layers, used | declared, in_use)],
        remarks=[*findings.remarks, *summarise(findings.notices)],
        lists={f"{heading} ({len(x):,})": _listed(x) for heading, x in lists.items() if x},
        revisions=_revisions(db),
    )


def _stored_documents(db: Connection) -> dict[str, Document]:
    """All of them, since a copy may be known only by its text."""
    found = documents.by_pk(db, sorted(documents.containing(db, "")))
    return {one.document.id: one.document for one in found.values()}


def _match(
    work: Mapping[str, Work],
    unread: Sequence[Copy],
    stored: Mapping[str, Document],
    findings: Findings,
) -> list[Copy]:
    """Gives every copy its document's id. Returns the unread copies."""
    copies = [*(copy for one in work.values() for copy in one.copies), *unread]
    found = iter(matched(copies, list(stored.values()), findings.notices))
    for name, one in work.items():
        one.copies = import_documents.one_each(name, [next(found) for _ in one.copies], findings)
    return list(found)


def _count_as_read(
    db: Connection,
    work: Mapping[str, Work],
    found: Mapping[str, dict[str, Reading]],
    ids: Iterable[str],
    pks: Mapping[str, int],
) -> Iterator[str]:
    """Gives each coder an empty reading where neither the files nor the project say otherwise."""
    layers = catalogue.layers(db)
    for name, one in work.items():
        stored = readings.current(db, layers[name]) if name in layers else {}
        recorded = {copy.document.id for copy in one.copies}
        absent = [id_ for id_ in ids if id_ not in recorded and pks.get(id_) not in stored]
        if one.kind == "coder" and absent:
            found[name].update(dict.fromkeys(absent, Reading()))
            these = counted(len(absent), "more document")
            yield f"As chosen, “{name}” counts as having read {these} and found nothing."


def _plan_layer(
    db: Connection, name: str, kind: LayerKind, found: Mapping[str, Reading], pks: Mapping[str, int]
) -> LayerPlan:
    layer = catalogue.layers(db).get(name)
    current = readings.current(db, layer) if layer else {}
    earlier = {doc: current[pks[doc]] for doc in found if pks.get(doc) in current}
    stored = readings.load(db, earlier.values())
    return LayerPlan(
        name,
        kind,
        documents=len(found),
        spans=sum(len(reading.spans) for reading in found.values()),
        new={doc: reading for doc, reading in found.items() if doc not in earlier},
        changed={doc: found[doc] for doc, pk in earlier.items() if stored[pk] != found[doc]},
    )


def _warnings(layers: Sequence[LayerPlan], concepts: set[str], in_use: set[str]) -> list[str]:
    warnings = import_layers.look_alikes("concepts", concepts, in_use)
    if concepts and all(map(str.isdigit, concepts)):
        warnings.append("The concepts are only numbers. Rename them (--rename-concept 7=Drug).")
    for layer in layers:
        if len(layer.changed) > max(2, (layer.documents - len(layer.new)) / 2):
            warnings.append(
                f"Most of what “{layer.name}” had read before changes "
                f"({counted(len(layer.changed), 'reading')}). "
                "If this is another person's work, give it another name."
            )
    return warnings


def _in_batch(document: Document, batch: str) -> Document:
    return replace(document, fields={"batch": batch, **document.fields})


def _listed(lines: Sequence[str]) -> list[str]:
    more = [f"and {len(lines) - MAX_LISTED:,} more"] if len(lines) > MAX_LISTED else []
    return [*(line.removesuffix(".") for line in lines[:MAX_LISTED]), *more]


def _revisions(db: Connection) -> object:
    layers = {name: layer.revision for name, layer in catalogue.layers(db).items()}
    layers.pop(ADJUDICATED, None)  # reviewing may go on meanwhile
    names = mappings(db, AS_GUESSED)
    return catalogue.last_import(db), layers, names.coders, names.concepts


def plan_paths(
    path: Path,
    sources: Iterable[Path],
    coder: str | None = None,
    reference: bool = False,
    only: str | None = None,
    choices: Choices = AS_GUESSED,
    progress: Progress = silent,
) -> ImportPlan:
    """Read and plan in one go. `coder` names all the work but a tool's own curation beside it."""
    loaded = read_sources(path, [source_at(source) for source in sources], only, choices, progress)
    parts = [part for part in loaded.parts if not part.reference] or loaded.parts
    if coder is not None:
        choices = replace(choices, coders={part.origin: coder for part in parts})
    if reference:
        choices = replace(choices, kinds={part.origin: "reference" for part in parts})
    progress("Comparing with the project", 0.9)
    return plan_import(path, loaded, choices)


def apply_import(path: Path, plan: ImportPlan, progress: Progress = silent) -> None:
    """Write the plan, whole or not at all. A project that does not exist is created."""
    if not connection.exists(path):
        connection.create(path)
    if plan.changes_nothing:
        return
    with collector_paused(), connection.writing(path) as db:
        if _revisions(db) != plan.revisions:
            raise DoublereadError("Someone else changed the project in the meantime. Import again.")
        progress("Saving the documents", 0)
        imported = catalogue.add_import(db, plan.sources, plan.notices)
        documents.add(db, plan.new_documents)
        documents.set_fields(db, plan.with_new_fields)
        documents.apply_filter(db)
        catalogue.add_concepts(db, plan.concepts)
        _refuse_retired_names(db, plan)
        catalogue.declare_concepts(db, plan.newly_declared)
        for done, planned in enumerate(plan.layers, start=1):
            progress("Saving the readings", done / (len(plan.layers) + 1))
            if written := {**planned.new, **planned.changed}:
                pks = documents.pks(db, written)
                layer = catalogue.ensure_layer(db, planned.name, planned.kind)
                readings.add(db, layer, {pks[name]: one for name, one in written.items()}, imported)
        for name, value in plan.settings.items():
            catalogue.set_setting(db, name, value, imported)
        if any(new.fields.get("synthetic", "").lower() == "true" for new in plan.new_documents):
            catalogue.set_setting(db, "synthetic", "true", imported)


def _refuse_retired_names(db: Connection, plan: ImportPlan) -> None:
    """The project holds on to the name of what was renamed, merged or left out in it."""
    retired = set(plan.concepts) - {concept.name for concept in catalogue.concepts(db)}
    left_out = catalogue.layer_pks(db).keys() - catalogue.layers(db).keys()
    if names := sorted(retired | left_out.intersection(layer.name for layer in plan.layers)):
        raise DoublereadError(
            f"“{names[0]}” was renamed, merged or left out in this project. "
            "Restore it there first, or import it under another name."
        )
