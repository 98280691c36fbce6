"""From what was read and what the user chose, to a plan. Nothing is written."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from pathlib import Path

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.corpus.model import Document, Layer, LayerKind, Reading
from doubleread.corpus.questions import questions_in
from doubleread.errors import Place, Problem, SourceError
from doubleread.formats.copies import Copy, Loaded
from doubleread.formats.links import annotations_of
from doubleread.formats.matching import matched
from doubleread.formats.parsed import clean_name, summarise
from doubleread.formats.questions import Interview
from doubleread.store import catalogue, connection, documents
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.wording import counted
from doubleread.workflows.imports import aliases, attribution, quotes, reconciliation, rejections
from doubleread.workflows.imports.absent_rows import settle_absent
from doubleread.workflows.imports.broken_rules import BROKEN, broken_rules
from doubleread.workflows.imports.choices import (
    ANSWERS,
    AS_GUESSED,
    Choices,
    Mappings,
    Names,
    mappings,
    renamed,
)
from doubleread.workflows.imports.draft import Findings, Work
from doubleread.workflows.imports.empty_documents import settle_empty
from doubleread.workflows.imports.hidden_documents import ask_about_hidden
from doubleread.workflows.imports.plan import CHANGED, ImportPlan, LayerPlan
from doubleread.workflows.imports.recodings import about_changes, sort_changes
from doubleread.workflows.imports.renamed_concepts import rename_concepts
from doubleread.workflows.imports.repeated_answers import settle_repeats
from doubleread.workflows.imports.replacements import ask_about_replaced
from doubleread.workflows.imports.stored import Stored
from doubleread.workflows.imports.tallies import Tally, tallies_of
from doubleread.workflows.imports.twins import ask_about_twins
from doubleread.workflows.imports.unfinished_work import settle_unfinished
from doubleread.workflows.imports.wrong_spans import settle_wrong_spans
from doubleread.workflows.jobs.progress import collector_paused
from doubleread.workflows.review import actions
from doubleread.workflows.review import coders as reviewed

MAX_LISTED = 1000


def remembered(path: Path) -> Mappings:
    with connection.reading_or_empty(path) as db:
        return mappings(db, AS_GUESSED)


def stored_layers(path: Path) -> dict[str, Layer]:
    """Those to which an import may add, though some may be left out."""
    with connection.reading_or_empty(path) as db:
        return catalogue.stored_layers(db)


def project_state(path: Path) -> object:
    """Equal for as long as a plan made for the project holds."""
    with connection.reading_or_empty(path) as db:
        return state_of(db)


def plan_import(path: Path, loaded: Loaded, choices: Choices = AS_GUESSED) -> ImportPlan:
    """Raises a QuestionError with all the questions that can be asked so far."""
    if loaded.problems:
        raise SourceError(*loaded.problems)
    loaded.interview.require_answers()
    with collector_paused(), connection.reading_or_empty(path) as db:
        plan, under_review = _plan(db, loaded, choices), reviewed.under_review(db)
    written = {
        layer.name: {**layer.new, **layer.changed}
        for layer in plan.layers
        if layer.kind == "coder" or layer.name in under_review
    }
    return replace(plan, reopened=actions.decisions_reopened(path, written))


def _plan(db: Connection, loaded: Loaded, choices: Choices) -> ImportPlan:
    names, so_far = mappings(db, choices), loaded.interview
    interview = Interview(names.answers, dict(so_far.asked), dict(so_far.settled))
    findings = Findings(list(loaded.notices), interview, settings=dict(names.to_remember))
    in_use = {concept.name for concept in catalogue.concepts(db) if concept.in_use}
    layers, hidden = catalogue.stored_layers(db), catalogue.hidden_concepts(db)
    existing = {*in_use, *hidden}
    project = documents.every(db)  # all, since a copy may be known only by its text

    # Whose work it is, of which documents, and what of it counts.
    work, aside = attribution.work_by_layer(loaded, choices, names.coders, layers, findings)
    settle_unfinished(work, choices.keep_unfinished, findings)
    unread = _match(db, work, loaded.unread, project, choices.match_by_text, findings)
    settle_repeats(work, choices.merge_repeats, findings)
    wrong = settle_wrong_spans(
        work, choices, lambda concept: bool(renamed(concept, names.concepts, existing)), findings
    )
    rename_concepts(work, names.concepts, existing, findings)
    kept = _settle_readings(work, unread, project, findings)

    # What that means beside the project's own readings.
    stored = Stored(
        db, documents.pks(db, (name for name in kept if name in project)), layers, hidden
    )
    named = [*choices.new_coders, choices.coder, *choices.coders.values(), *names.coders.values()]
    ask_about_twins(work, stored, {clean_name(name) for name in named if name}, findings)
    texts = {name: copy.document.text for name, copy in kept.items()}
    settle_empty(work, texts, stored, choices.keep_unsure, findings)
    settle_absent(work, kept, stored, names.coders, choices, findings)
    to_store = ask_about_replaced(work, stored, choices, findings)
    batch = clean_name(choices.batch or "") or date.today().isoformat()
    new = [copy for name, copy in sorted(kept.items()) if name not in project]
    new_documents = [_in_batch(copy.document, batch) for copy in new]
    ask_about_hidden(db, new_documents, choices.widen_filter, findings)
    tallies = tallies_of(work | aside, choices.accept_losses, findings)
    interview.require_answers()
    _require_a_reading(work, loaded)

    planned = [
        _plan_layer(tally, work[name].kind, to_store[name], stored)
        for tally in tallies
        if (name := tally.coder) in work
    ]
    declared = _as_counted((renamed(c, names.concepts, existing) for c in loaded.concepts), hidden)
    readings = [layer.readings for layer in work.values()]
    spans = (span for read in readings for reading in read.values() for span in reading.spans)
    used = _as_counted({span.concept for span in spans} | quotes.concepts(work), hidden)
    attribution.about_hidden(db, work, findings)
    findings.notices += reconciliation.about_new(new, project.values(), readings)
    findings.notices += rejections.withdrawn(db, work, stored.pks)
    rejected, to_remember = rejections.rejected_so_far(db, work, names.coders)
    findings.settings |= to_remember | attribution.times_to_remember(db, work, names.coders)
    if (answers := interview.to_remember()) != names.answers:
        findings.settings[ANSWERS] = json.dumps(answers)
    by_coders = {name: layer.readings for name, layer in work.items() if layer.kind == "coder"}
    lists: dict[str, Sequence[str]] = {
        heading: [f"{span.place}: {span.what}" for span in spans]
        for heading, spans in wrong.items()
    }
    lists["Documents that one coder rejected and another accepted"] = rejections.rejected_but_read(
        db, rejected, by_coders, kept, stored.pks
    )
    lists["Quotes that are nowhere in their text"] = quotes.account_for(work, findings)
    lists[CHANGED] = [line for layer in planned for line in _changes(layer, stored)]
    for plan in planned:
        findings.warnings += about_changes(plan.name, plan.recodings)
    lists[BROKEN] = broken_rules(
        planned, {n: c.document for n, c in kept.items()}, stored, findings
    )
    known = [kept[name].document for name in stored.pks]
    if with_new_texts := [now for now in known if now.text != project[now.id].text]:
        amount = counted(len(with_new_texts), "document")
        findings.remarks.append(f"The project gets the text of {amount} that had none.")
    questions = questions_in(r.answers for read in readings for r in read.values() if r.answers)
    for name, question in questions.items():
        findings.warnings += attribution.look_alikes(f"answers to “{name}”", question.values, ())
    grave = summarise(notice for notice in findings.notices if notice.grave)
    return ImportPlan(
        sources=loaded.sources,
        batch=batch,
        documents=len(kept),
        new_documents=new_documents,
        with_new_fields=[now for now in known if now.fields != project[now.id].fields],
        with_new_texts=with_new_texts,
        concepts=sorted(used | declared),
        questions=list(questions),
        newly_declared=sorted(declared - in_use),
        layers=[layer for layer in planned if layer.documents],
        tallies=tallies,
        answers=list(interview.asked.values()),
        settings=findings.settings,
        warnings=[*findings.warnings, *grave, *_warnings(used | declared, in_use)],
        remarks=[*findings.remarks, *summarise(n for n in findings.notices if not n.grave)],
        lists={f"{heading} ({len(x):,})": _listed(x) for heading, x in lists.items() if x},
        state=state_of(db),
    )


def _match(
    db: Connection,
    work: Mapping[str, Work],
    unread: Sequence[Copy],
    project: Mapping[str, Document],
    by_text: bool | None,
    findings: Findings,
) -> list[Copy]:
    """Gives every copy its document's id. Returns the unread copies."""
    owners = [name for name, layer in work.items() for _ in layer.copies]
    owners += [aliases.TEXTS] * len(unread)
    copies = [*(copy for layer in work.values() for copy in layer.copies), *unread]

    def with_aliases(copies: list[Copy]) -> list[Copy]:
        owned = list(zip(owners, copies, strict=True))
        return aliases.with_one_name(db, owned, project, by_text, findings)

    with_ids = iter(matched(copies, list(project.values()), with_aliases, findings.notices))
    for layer in work.values():
        layer.copies = [next(with_ids) for _ in layer.copies]
    return list(with_ids)


def _settle_readings(
    work: Mapping[str, Work],
    unread: Sequence[Copy],
    project: Mapping[str, Document],
    findings: Findings,
) -> dict[str, Copy]:
    """Returns the copy of each document that is kept, on whose text the readings now lie."""
    copies = [*(copy for layer in work.values() for copy in layer.copies), *unread]
    stored = {c.document.id: project[c.document.id] for c in copies if c.document.id in project}
    kept = reconciliation.kept_copies(copies, stored.values(), findings)
    for copy in unread:
        reconciliation.aligned(copy, kept[copy.document.id], [], findings)
    for name, layer in work.items():
        reconciliation.settle_readings(name, layer, kept, findings)
    if findings.problems:
        raise SourceError(*findings.problems)
    return kept


def _require_a_reading(work: Mapping[str, Work], loaded: Loaded) -> None:
    copies = (copy for layer in work.values() for copy in layer.copies)
    dropped = any(copy.status in ("unsure", "unfinished") for copy in copies)
    if dropped and not any(layer.readings for layer in work.values()):
        what = "Without the unfinished and the unsure documents, no reading is left."
        remedy = "Keep them, or have the coders mark their documents as finished and export again."
        raise SourceError(Problem(Place(loaded.sources[0]), what, remedy))


def _plan_layer(
    tally: Tally, kind: LayerKind, readings: Mapping[str, Reading], stored: Stored
) -> LayerPlan:
    earlier = stored.readings(tally.coder)
    changed = {doc: now for doc, now in readings.items() if doc in earlier and earlier[doc] != now}
    return LayerPlan(
        tally.coder,
        kind,
        documents=len(readings),
        spans=sum(len(reading.spans) for reading in readings.values()),
        new={doc: reading for doc, reading in readings.items() if doc not in earlier},
        changed=changed,
        tally=tally,
        recodings=sort_changes(tally.coder, changed, stored),
    )


def _changes(layer: LayerPlan, stored: Stored) -> Iterator[str]:
    for document, now in sorted(layer.changed.items()):
        before = stored.readings(layer.name)[document]
        old, new = ({*annotations_of(reading), *reading.codes} for reading in (before, now))
        yield f"{document}, by “{layer.name}”: {len(new - old):,} added, {len(old - new):,} removed"


def _as_counted(concepts: Iterable[str | None], hidden: Names) -> set[str]:
    return {shown for concept in concepts if concept and (shown := hidden.get(concept, concept))}


def _warnings(concepts: set[str], in_use: set[str]) -> list[str]:
    warnings = attribution.look_alikes("concepts", concepts, in_use)
    if concepts and all(map(str.isdigit, concepts)):
        warnings.append("The concepts are only numbers. Rename them (--rename-concept 7=Drug).")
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
    filters = [documents.field_filter(db, name) for name in (documents.KEPT, documents.EXCLUDED)]
    last = catalogue.last_import(db)
    identity = last and catalogue.setting(db, "identity")  # any empty project is like another
    return identity, last, layers, names.coders, names.concepts, filters
