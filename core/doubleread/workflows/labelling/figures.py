"""How well each pair agrees, and what the labelling changed."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path

from doubleread.agreement.candidates import LabelAgreement, measure_labels
from doubleread.corpus.labelling import STATUS, TIME, Assignment, Candidate, Judgement, is_positive
from doubleread.corpus.model import Document, Span, SpanIndex
from doubleread.corpus.risk_factors import MEASUREMENTS
from doubleread.lexicons.boundaries import spans_at
from doubleread.lexicons.changes import Change, Sides, count_changes
from doubleread.report.labelling import candidate_records
from doubleread.report.records import Record
from doubleread.review.candidates import Listed
from doubleread.store import (
    assignments,
    candidates,
    catalogue,
    connection,
    documents,
    lexicons,
    readings,
)
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.compare.documents import views
from doubleread.workflows.jobs.progress import Progress, collector_paused, reported, silent
from doubleread.workflows.labelling import outcome, pairs


@figure(inputs.labelling, inputs.every_document, inputs.fields, stored=True)
def agreement(path: Path) -> list[LabelAgreement]:
    """By concept and pair. Two coders are one pair in all their assignments."""
    with connection.reading(path) as db:
        assigned, labelled = assignments.every(db), candidates.compared(db)
        counts = {number: candidates.counts(db, number) for number in assigned}
        patients = documents.patients(db)
    known: dict[frozenset[str], Assignment] = {}
    totals: Counter[tuple[str, int]] = Counter()
    asked: dict[tuple[str, int], str] = {}
    for own in assigned.values():
        first = known.setdefault(own.pair, own)
        for concept, (_, count, *_) in counts[own.number].items():
            key = (concept, first.number)
            totals[key] += count
            asked[key] = asked.get(key) or own.asked[concept]
    groups: dict[tuple[str, int], list[Candidate]] = defaultdict(list)
    for candidate in labelled:
        own = assigned[candidate.assignment]
        first = known[own.pair]
        if first.seat_of(own.coders[0]):
            candidate = replace(candidate, answers=(candidate.answers[1], candidate.answers[0]))
        groups[candidate.span.concept, first.number].append(candidate)
    return [
        measure_labels(concept, assigned[number].coders, asked[key], total, groups[key], patients)
        for key, total in sorted(totals.items())
        for concept, number in [key]
        if total
    ]


@figure(
    inputs.labelling,
    inputs.every_document,
    inputs.every_layer,
    inputs.decisions,
    inputs.lexicons,
    stored=True,
)
def changes(path: Path, progress: Progress = silent) -> list[Change]:
    """Of the assignments that began from highlights, in the documents that those cover.

    A document counts for a concept once all its candidates of it are labelled and settled.
    """
    for number in pairs.assignments_of(path):
        pairs.layers_of(path, number)
    sides: dict[str, dict[str, Sides]] = defaultdict(dict)
    with connection.reading(path) as db, collector_paused():
        for assignment in assignments.every(db).values():
            _enter(db, assignment, sides, progress)
        given = {
            concept: {name for term in lexicon.terms for name, _ in term.attributes}
            for concept, lexicon in lexicons.current(db).items()
        }
    # A lexicon's guess at the time or status is no kind of the concept.
    kinds = {concept: names - {TIME, STATUS} for concept, names in given.items()}
    return [count_changes(c, sides[c], kinds.get(c, ())) for c in sorted(sides)]


def changed_places(path: Path, change: Change) -> list[tuple[Document, Span, str]]:
    """A span for each statement that only one side makes, with what became of it."""
    sides = {"removed": change.removed, "added": change.added}
    sides |= {"lost in snapping": change.lost, "added in snapping": change.gained}
    with connection.reading(path) as db:
        stored = documents.by_id(db, {name for own in sides.values() for name, _, _ in own})
    return [
        (stored[name].document, span, ", ".join(filter(None, [side, value])))
        for side, own in sides.items()
        for name, span, value in own
    ]


def _enter(
    db: Connection, assignment: Assignment, sides: dict[str, dict[str, Sides]], progress: Progress
) -> None:
    layers, sources = catalogue.layers(db), lexicons.snapped_from(db)
    source = assignment.highlights
    while sources.get(source or "") in layers:
        source = sources[source or ""]
    if source not in layers:
        return
    scope, names = assignments.scope(db, assignment.number), catalogue.concept_names(db)
    held = readings.current_of(db, layers[source], scope.keys() - documents.hidden(db))
    original, stored = readings.load(db, held.values()), documents.by_pk(db, held)
    own = candidates.of_documents(db, held, assignment.number)
    highlights = {(x.document, x.span.mention) for x in own if x.is_highlight}
    snapped = defaultdict(list)
    for candidate in own:
        if candidate.highlight is not None:
            span = replace(candidate.span, attributes=candidate.highlight)
            snapped[candidate.document, span.concept].append(span)
    new, unfinished = outcome.state(db, assignment, list(held), own)
    keys = catalogue.concept_keys(db)
    for pk, reading in reported(held.items(), "Comparing with the highlights", progress):
        document, here = stored[pk].document, {}
        for concept in map(names.__getitem__, scope[pk]):
            asked = assignment.asked[concept]
            # Once two concepts are merged, two assignments may have the same one here.
            side = here[concept] = sides[concept].setdefault(document.id, Sides(asked))
            side.asked = asked if asked == side.asked else ""
            side.finished &= (pk, concept) not in unfinished
            side.snapped += snapped[pk, concept]
        for span in original[reading].spans:
            if span.concept in here:
                here[span.concept].original.append(span)
        counting = [
            span
            for span in new.get(pk, ())
            if span.concept in here and here[span.concept].finished and is_positive(span)
        ]
        labelled = (span for span in counting if (pk, span.mention) not in highlights)
        low = _under_threshold(document.text, labelled, keys)
        for span in counting:
            if span not in low:
                here[span.concept].new.append(span)


def _under_threshold(text: str, spans: Iterable[Span], keys: Mapping[str, str]) -> set[Span]:
    """Every real value is labelled positive, while highlights mark only those that are high."""
    if not (valued := [span for span in spans if len(span.fragments) > 1]):
        return set()
    # Imported here, since every command loads this module and the extractor is slow to load.
    from doubleread.risk.rules.thresholds import compared
    from doubleread.risk.settings import RUN_2
    from doubleread.risk.text.note import Note

    # A risk factor that was renamed keeps its threshold.
    measures = {
        span: replace(span, concept=name)
        for span in valued
        for name in (keys[span.concept], span.concept)
        if name in MEASUREMENTS
    }
    note = Note(text if measures else "")
    return {span for span, known in measures.items() if not compared(note, known, RUN_2).passes}


def listed(path: Path, number: int | None = None, concept: str | None = None) -> list[Listed]:
    """The candidates of one assignment or of all, each with its dispute if it has one."""
    for each in pairs.assignments_of(path) if number is None else [number]:
        pairs.layers_of(path, each)
    with connection.reading(path) as db:
        only = None if concept is None else catalogue.concept_pks(db).get(concept, 0)
        assigned, selected = assignments.every(db), candidates.selected(db, number, only)
        stored = documents.by_pk(db, {candidate.document for candidate in selected})
        disputes = {}
        for each, assignment in assigned.items():
            differing = (x for x in selected if x.assignment == each and x.differs)
            for view in views(db, assignment.layers, sorted({x.document for x in differing})):
                for place, dispute in view.disputes.items():
                    disputes[each, view.pk, dispute.spans[0].mention] = place, view.status(place)
    rows = []
    for candidate in selected:
        document, coders = (
            stored[candidate.document].document,
            assigned[candidate.assignment].coders,
        )
        key = candidate.assignment, candidate.document, candidate.span.mention
        rows.append(Listed(candidate, document, coders, *disputes.get(key, ())))
    return rows


def records(path: Path, number: int | None = None) -> list[Record]:
    """The candidates as `listed`, each with its answer in the outcome."""
    rows = listed(path, number)
    finished = [row for row in rows if row.status in ("highlight", "agreed", "settled")]
    settled: dict[int, Span | None] = {}
    with connection.reading(path) as db:
        for each, assignment in assignments.every(db).items():
            own = [row.candidate for row in finished if row.candidate.assignment == each]
            spans, _ = outcome.state(db, assignment, sorted({x.document for x in own}), own)
            indexes = {pk: SpanIndex(spans.get(pk, ())) for pk in {x.document for x in own}}
            settled |= {x.pk: _at(x.span, indexes[x.document]) for x in own}
    return candidate_records(rows, settled)


def _at(candidate: Span, index: SpanIndex) -> Span | None:
    """A reviewer may have moved its boundaries."""
    there = spans_at(candidate, index)
    return min(there, key=lambda span: span.mention != candidate.mention, default=None)


def history(path: Path) -> list[tuple[Judgement, Candidate, Document]]:
    """Every judgement, the latest first."""
    with connection.reading(path) as db:
        made = candidates.history(db)
        by_pk = candidates.by_pk(db, {judgement.candidate or 0 for judgement in made})
        stored = documents.by_pk(db, {candidate.document for candidate in by_pk.values()})
    return [
        (judgement, by_pk[pk], stored[by_pk[pk].document].document)
        for judgement in made
        if (pk := judgement.candidate or 0) in by_pk
    ]
