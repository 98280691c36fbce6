"""From what was read and what the user chose, to a plan. Nothing is written."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.corpus.model import Document, LayerKind, Reading
from doubleread.errors import SourceError
from doubleread.formats.copies import Copy, Loaded
from doubleread.formats.matching import matched
from doubleread.formats.parsed import ONLY_MARKED, clean_name, summarise
from doubleread.store import catalogue, connection, documents, readings
from doubleread.store.connection import Connection
from doubleread.wording import counted
from doubleread.workflows.imports import attributing, reconciling
from doubleread.workflows.imports.attributing import Findings, Work, WrongSpansError
from doubleread.workflows.imports.choices import AS_GUESSED, Choices, Mappings, mappings, renamed
from doubleread.workflows.imports.plan import ImportPlan, LayerPlan
from doubleread.workflows.progress import collector_paused
from doubleread.workflows.review import reviewing

MAX_LISTED = 1000


def remembered(path: Path) -> Mappings:
    with connection.reading_or_empty(path) as db:
        return mappings(db, AS_GUESSED)


def project_state(path: Path) -> object:
    """Equal for as long as a plan made for the project holds."""
    with connection.reading_or_empty(path) as db:
        return state_of(db)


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
    work = attributing.work_by_layer(
        loaded.parts, choices, names.coders, catalogue.layers(db), findings
    )
    attributing.settle_statuses(work, choices, findings)
    attributing.rename_concepts(work, names.concepts, in_use, findings)
    project = documents.every(db)  # all, since a copy may be known only by its text
    unread = _match(work, loaded.unread, project, findings)
    copies = [*(copy for one in work.values() for copy in one.copies), *unread]
    stored = {c.document.id: project[c.document.id] for c in copies if c.document.id in project}
    kept = reconciling.kept_copies(copies, stored.values(), findings)
    for copy in unread:
        reconciling.aligned(copy, kept[copy.document.id], findings)
    found = {
        name: reconciling.readings_of(name, one.copies, kept, findings)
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
    findings.notices += reconciling.about_new(new, project.values(), found.values())
    rejected, settings = reconciling.rejections(db, work, found, names.coders)
    settings |= attributing.times_to_remember(db, work, names.coders)
    findings.notices += reconciling.withdrawn(db, work, found, pks)
    by_coders = {name: found[name] for name in work if work[name].kind == "coder"}
    lists = {
        "Wrong spans that are left out": [f"{one.place}: {one.what}" for one in wrong],
        "Documents that one coder rejected and another accepted": (
            reconciling.rejected_but_read(db, rejected, by_coders, kept, pks)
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
        state=state_of(db),
    )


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
        one.copies = reconciling.one_each(name, [next(found) for _ in one.copies], findings)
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
    warnings = attributing.look_alikes("concepts", concepts, in_use)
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


def state_of(db: Connection) -> object:
    layers = {name: layer.revision for name, layer in catalogue.layers(db).items()}
    layers.pop(ADJUDICATED, None)  # reviewing may go on meanwhile
    names = mappings(db, AS_GUESSED)
    return catalogue.last_import(db), layers, names.coders, names.concepts
