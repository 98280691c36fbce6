"""An assignment's candidates. Finding them takes long, so it locks nobody out of the project."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from doubleread.corpus.labelling import LABEL, Candidate, is_positive
from doubleread.corpus.lexicons import Lexicon
from doubleread.corpus.model import Span, SpanIndex
from doubleread.errors import DoublereadError
from doubleread.lexicons.boundaries import is_at, snap, spans_at
from doubleread.lexicons.matcher import Matcher
from doubleread.store import candidates, catalogue, connection, documents, lexicons, readings
from doubleread.store.catalogue import Import
from doubleread.store.connection import Connection
from doubleread.values import replace
from doubleread.workflows.jobs.progress import Progress, chunks, collector_paused
from doubleread.workflows.labelling import pairs
from doubleread.workflows.labelling.outcome import reviewed_among

ByDocument = dict[int, list[Candidate]]


@dataclass(frozen=True)
class Search:
    """All that the candidates depend on. While it stays the same, so do they."""

    scope: Mapping[int, Collection[int]]  # each document's concepts
    names: Mapping[int, str]  # of the concepts
    asked: Mapping[str, str]
    lexicons: Sequence[Lexicon]
    highlights: Mapping[int, int]  # each document's reading
    basis: str
    imports: Sequence[Import]  # after an undo, a document's pk may be another's

    def check_is(self, now: "Search") -> None:
        if self != now:
            raise DoublereadError(
                "The project changed while the matches were being found. Nothing was saved. "
                "Try again."
            )


def search_in(
    db: Connection,
    scope: Mapping[int, Collection[int]],
    asked: Mapping[str, str],
    highlights: str | None,
) -> Search:
    layer, names = catalogue.layers(db).get(highlights or ""), catalogue.concept_names(db)
    return Search(
        scope,
        {pk: name for pk, name in names.items() if name in asked},
        asked,
        [lexicon for name, lexicon in lexicons.current(db).items() if name in asked],
        readings.current_of(db, layer, scope) if layer else {},
        pairs.basis_of(db, asked, highlights),
        catalogue.imports(db),
    )


def find(path: Path, search: Search, progress: Progress) -> tuple[ByDocument, int]:
    """The candidates, and how many highlights fit none."""
    matcher, pks = Matcher(search.lexicons), sorted(search.scope)
    by_document: ByDocument = {}
    missed = 0
    with collector_paused():
        for chunk in chunks(pks):
            held = {pk: search.highlights[pk] for pk in chunk if pk in search.highlights}
            with connection.reading(path) as db:
                texts, read = documents.by_pk(db, chunk), readings.load(db, held.values())
            for pk, stored in texts.items():
                progress("Finding the matches", len(by_document) / len(pks))
                names = (search.names[concept] for concept in search.scope[pk])
                asked = {name: search.asked[name] for name in names}
                marked = read[held[pk]].spans if held.get(pk) in read else ()
                text = stored.document.text
                by_document[pk], unfit = _candidates(pk, text, matcher, asked, marked)
                missed += unfit
    return by_document, missed


def compare(
    db: Connection, number: int, by_document: ByDocument
) -> tuple[list[Candidate], list[Candidate]]:
    """In these documents, what the assignment lacks, and what it should no longer have."""
    every = candidates.of_documents(db, by_document)
    judged = candidates.judged(db, number) | reviewed_among(db, every)
    fixed: dict[int, list[Span]] = defaultdict(list)
    loose = {}
    for candidate in every:
        # Once two concepts are merged, another assignment may have the same one here.
        if candidate.pk in judged or candidate.assignment != number:
            fixed[candidate.document].append(candidate.span)
        else:
            loose[replace(candidate, assignment=0, pk=0)] = candidate
    wanted = []
    for pk, matches in by_document.items():
        index = SpanIndex(fixed[pk])
        wanted += [candidate for candidate in matches if not _has_rival(candidate.span, index)]
    new = [candidate for candidate in wanted if candidate not in loose]
    return new, [loose[bare] for bare in loose.keys() - wanted]


def _candidates(
    pk: int, text: str, matcher: Matcher, asked: Mapping[str, str], marked: Iterable[Span]
) -> tuple[list[Candidate], int]:
    matches = [span for span in matcher.candidates(text) if span.concept in asked]
    positive = (span for span in marked if span.concept in asked and is_positive(span))
    snapped = snap(text, positive, matches)
    given = {span.mention: span.attributes for span in snapped.spans}
    put_up = []
    for span in matches:
        # What the lexicon would answer is not put in the coders' mouths.
        own = tuple(pair for pair in span.attributes if pair[0] not in (LABEL, asked[span.concept]))
        put_up.append(Candidate(pk, replace(span, attributes=own), given.get(span.mention)))
    return put_up, len(snapped.missed)


def _has_rival(match: Span, fixed: SpanIndex) -> bool:
    return any(is_at(other, match) for other in spans_at(match, fixed))
