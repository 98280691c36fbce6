"""The one import path: read, plan (which aligns the texts), preview the plan, apply it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from doubleread.corpus.model import Document, LayerKind, Reading
from doubleread.errors import DoublereadError, Place, Problem, SourceError
from doubleread.formats.alignment import first_difference, moved_spans
from doubleread.formats.loading import Copy, Loaded, load
from doubleread.formats.parsed import Notice, clean_name, excerpt, summarise
from doubleread.formats.sources import Source, source_at
from doubleread.store import catalogue, connection, documents, readings
from doubleread.store.connection import Connection
from doubleread.workflows.progress import collector_paused

SUMMARY = ("layer", "kind", "documents", "spans", "new", "changed", "unchanged")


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
    documents: int
    new_documents: Sequence[Document]
    with_new_fields: Sequence[Document]
    concepts: Sequence[str]
    newly_declared: Sequence[str]
    layers: Sequence[LayerPlan]
    notices: Sequence[str]
    after_import: int  # the plan holds only while this is the project's last import

    @property
    def changes_nothing(self) -> bool:
        changed = any(layer.new or layer.changed for layer in self.layers)
        return not (changed or self.new_documents or self.with_new_fields or self.newly_declared)


@dataclass
class _Findings:
    notices: list[Notice]
    problems: list[Problem] = field(default_factory=list)


def named_as_reference(layer: str) -> bool:
    return layer.lower() == "gold"


def read_sources(path: Path, sources: Sequence[Source], only: str | None = None) -> Loaded:
    def stored_texts(ids: Iterable[str]) -> dict[str, str]:
        with connection.reading_or_empty(path) as db:
            return {name: found.document.text for name, found in documents.by_id(db, ids).items()}

    if not sources:
        raise DoublereadError("There is nothing to import. Name a file, folder or zip.")
    if connection.exists(path):
        connection.upgrade(path)
    with collector_paused():
        return load(sources, stored_texts, only)


def plan_import(
    path: Path,
    loaded: Loaded,
    coders: Mapping[str, str] | None = None,
    kinds: Mapping[str, LayerKind] | None = None,
) -> ImportPlan:
    """`coders` overrules the guess for a part's origin, and `kinds` that for a layer's name."""
    by_layer: dict[str, list[Copy]] = defaultdict(list)
    for part in loaded.parts:
        name = clean_name((coders or {}).get(part.origin, part.coder))
        if not name:
            raise SourceError(Problem(Place(part.origin), "The coder has no name.", "Give one."))
        by_layer[name] += part.copies
    copies = [*(copy for part in loaded.parts for copy in part.copies), *loaded.unread]
    findings = _Findings(list(loaded.notices))

    with collector_paused(), connection.reading_or_empty(path) as db:
        stored = documents.by_id(db, {copy.document.id for copy in copies})
        kept = _kept_copies(copies, (found.document for found in stored.values()), findings)
        for copy in loaded.unread:
            _aligned(copy, kept[copy.document.id], findings)
        pks = {name: found.pk for name, found in stored.items()}
        layers = [
            _plan_layer(db, name, kind, _one_each(name, found, kept, findings), pks)
            for name, found in sorted(by_layer.items())
            for kind in [_kind(db, name, (kinds or {}).get(name), found[0].place, findings)]
        ]
        in_use = {concept.name for concept in catalogue.concepts(db) if concept.in_use}
        last_import = catalogue.last_import(db)
    if findings.problems:
        raise SourceError(*findings.problems)
    used = {span.concept for copy in copies if copy.reading for span in copy.reading.spans}
    return ImportPlan(
        sources=loaded.sources,
        documents=len(kept),
        new_documents=[copy.document for name, copy in sorted(kept.items()) if name not in stored],
        with_new_fields=[
            kept[name].document for name in stored if kept[name].document != stored[name].document
        ],
        concepts=sorted(used.union(loaded.concepts)),
        newly_declared=sorted(set(loaded.concepts) - in_use),
        layers=layers,
        notices=summarise(findings.notices),
        after_import=last_import,
    )


def plan_paths(
    path: Path,
    sources: Iterable[Path],
    coder: str | None = None,
    reference: bool = False,
    only: str | None = None,
) -> ImportPlan:
    """Read and plan in one go, with one name or kind for all that the sources hold."""
    loaded = read_sources(path, [source_at(source) for source in sources], only)
    names = {part.origin: part.coder if coder is None else coder for part in loaded.parts}
    kinds: dict[str, LayerKind] = {clean_name(name): "reference" for name in names.values()}
    return plan_import(path, loaded, names, kinds if reference else None)


def apply_import(path: Path, plan: ImportPlan) -> None:
    """Write the plan, whole or not at all. A project that does not exist is created."""
    if not connection.exists(path):
        connection.create(path)
    if plan.changes_nothing:
        return
    with collector_paused(), connection.writing(path) as db:
        if catalogue.last_import(db) != plan.after_import:
            raise DoublereadError("Someone else imported in the meantime. Import again.")
        imported = catalogue.add_import(db, plan.sources, plan.notices)
        documents.add(db, plan.new_documents)
        documents.set_fields(db, plan.with_new_fields)
        catalogue.add_concepts(db, plan.concepts)
        catalogue.declare_concepts(db, plan.newly_declared)
        for planned in plan.layers:
            if written := {**planned.new, **planned.changed}:
                pks = documents.pks(db, written)
                layer = catalogue.ensure_layer(db, planned.name, planned.kind)
                readings.add(db, layer, {pks[name]: one for name, one in written.items()}, imported)
        if any(new.fields.get("synthetic", "").lower() == "true" for new in plan.new_documents):
            catalogue.set_setting(db, "synthetic", "true")


def _kept_copies(
    copies: Iterable[Copy], stored: Iterable[Document], findings: _Findings
) -> dict[str, Copy]:
    """The first copy of each text stands, and so does the first value of each field."""
    kept = {document.id: Copy(Place("the project"), document) for document in stored}
    for copy in copies:
        first = kept.setdefault(copy.document.id, copy)
        if copy.document.fields.items() <= first.document.fields.items():
            continue
        fields = {**copy.document.fields, **first.document.fields}
        kept[copy.document.id] = replace(first, document=replace(first.document, fields=fields))
        for name, value in copy.document.fields.items():
            if fields[name] != value:
                what = f"The field “{name}” differs from an earlier copy's, whose value stands."
                findings.notices.append(Notice(copy.place, what))
    return kept


def _aligned(copy: Copy, kept: Copy, findings: _Findings) -> Reading | None:
    """The copy's reading with offsets into the kept text, or None if the texts differ."""
    text, kept_text, reading = copy.document.text, kept.document.text, copy.reading or Reading()
    if text == kept_text:
        return reading
    spans = moved_spans(reading.spans, text, kept_text)
    if spans is None:
        what = (
            f"The text of document {excerpt(copy.document.id)} differs from its text in "
            f"{kept.place}, {first_difference(text, kept_text)}."
        )
        remedy = "Coders must read the same text: correct one copy, or give it another id."
        findings.problems.append(Problem(copy.place, what, remedy))
        return None
    what = (
        "The text differs from an earlier copy only in white space, line ends or Unicode form. "
        "Its spans were moved onto that copy."
    )
    findings.notices.append(Notice(copy.place, what))
    return replace(reading, spans=spans)


def _one_each(
    coder: str, copies: Iterable[Copy], kept: Mapping[str, Copy], findings: _Findings
) -> dict[str, Reading]:
    found: dict[str, Reading] = {}
    places: dict[str, Place] = {}
    for copy in copies:
        name = copy.document.id
        reading = _aligned(copy, kept[name], findings)
        if reading is None:
            continue
        if name not in found:
            found[name], places[name] = reading, copy.place
        elif found[name] == reading:
            findings.notices.append(Notice(copy.place, "A reading that is repeated counts once."))
        else:
            what = f"“{coder}” has another reading of document {excerpt(name)} in {places[name]}."
            remedy = "If these are two coders, give them different names; if not, remove one."
            findings.problems.append(Problem(copy.place, what, remedy))
    return found


def _kind(
    db: Connection, name: str, chosen: LayerKind | None, place: Place, findings: _Findings
) -> LayerKind:
    if layer := catalogue.layers(db).get(name):
        if chosen not in (None, layer.kind):
            what = f"“{name}” is already in the project as a {layer.kind}."
            findings.problems.append(Problem(Place(place.file), what, "Use another name."))
        return layer.kind
    if chosen is None and named_as_reference(name):
        what = f"“{name}” is loaded as a reference, not as a coder, because of its name."
        findings.notices.append(Notice(Place(place.file), what))
        return "reference"
    return chosen or "coder"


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
