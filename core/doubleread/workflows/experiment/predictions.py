"""What a run's taggers made of single test documents."""

from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from doubleread.corpus.labelling import is_positive
from doubleread.corpus.model import Document, Span
from doubleread.corpus.tokens import tokenize
from doubleread.errors import DoublereadError
from doubleread.experiment.results import Series, Trial
from doubleread.store import connection, documents, runs
from doubleread.taggers.tags import spans_of, tags_by_concept
from doubleread.workflows.compare.versions import load_versions, versions
from doubleread.workflows.experiment.runs import Run, counts_at_ends

COLUMNS = ("learner", "authoritative", "lambda", "document", "start", "end", "concept")


@dataclass(frozen=True)
class TaggedDocument:
    document: Document
    # α's spans as a perfect tagger would give them: whole tokens, in one piece, no attributes.
    truth: list[Span]
    predicted: list[Span]


def errors_by_document(path: Path, run: Run, learner: str, alpha: int) -> dict[str, int]:
    """For each test document, how many more t-units are wrong at λ = 100; the most first."""
    if run.basis is None:
        return {}
    tested = run.basis.test_documents[alpha]
    with connection.reading(path) as db:
        ends = counts_at_ends(db, run.number, Trial(learner, Series.MIX, alpha))
    if ends is None:
        return dict.fromkeys(tested, 0)
    own, other = ends
    growth = (other - own)[..., 1:].sum(axis=(1, 2)).tolist()
    return dict(sorted(zip(tested, growth, strict=True), key=lambda item: -item[1]))


def tagged_document(path: Path, run: Run, trial: Trial, document: str) -> TaggedDocument | None:
    """By the taggers of a point's first repeat; None until they are trained.

    The run must not be outdated, since α's spans are those that the project holds today.
    """
    predicted, coder = _predicted(path, run, trial, document), run.coders[trial.alpha]
    if predicted is None:
        return None
    with connection.reading(path) as db:
        among = list(documents.pks(db, [document]).values())
        read = versions(db, [coder], among, latest=run.settings.after_correction)
        ((stored, readings),) = load_versions(db, read)
    tokens = tokenize(stored.document.text)
    positives = list(filter(is_positive, readings[coder].spans))
    truth = spans_of(tags_by_concept(positives, tokens).items(), tokens)
    return TaggedDocument(stored.document, truth, predicted)


def prediction_records(path: Path, run: Run, document: str) -> list[dict[str, Any]]:
    """Every span that the first repeat's taggers marked in one test document, at every λ."""
    tests = run.basis.test_documents if run.basis else []
    alphas = [alpha for alpha, tested in enumerate(tests) if document in tested]
    if not alphas:
        example = f", such as “{tests[0][0]}”" if tests else ""
        raise DoublereadError(
            f"Run {run.number} did not test on “{document}”. Name a test document{example}."
        )
    records: list[dict[str, Any]] = []
    for learner, alpha, share in product(run.settings.learners, alphas, run.settings.lambdas):
        spans = _predicted(path, run, Trial(learner, Series.MIX, alpha, share), document)
        point = {"learner": learner, "authoritative": run.coders[alpha], "lambda": share}
        records += [
            {**point, "document": document, "start": s.start, "end": s.end, "concept": s.concept}
            for s in spans or ()
        ]
    return records


def _predicted(path: Path, run: Run, trial: Trial, document: str) -> list[Span] | None:
    with connection.reading(path) as db:
        spans = runs.predictions(db, run.number, trial)
    if spans is None or run.basis is None:
        return None
    here = spans[spans[:, 0] == run.basis.test_documents[trial.alpha].index(document)].tolist()
    concepts = run.basis.concepts
    return sorted(Span(((start, end),), concepts[concept]) for _, concept, start, end in here)
