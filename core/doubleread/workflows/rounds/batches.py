"""Choosing which of a coder's documents to read again, and handing them out."""

from collections import Counter
from pathlib import Path

from doubleread.corpus.batches import Batch, Budget, Choice
from doubleread.corpus.folds import patient_of
from doubleread.corpus.tokens import tokenize
from doubleread.errors import DoublereadError, StaleError
from doubleread.report.rounds import batches as worded
from doubleread.store import batches, catalogue, connection, documents
from doubleread.store.connection import Connection
from doubleread.suggest.batches import draw, target
from doubleread.values import replace
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import cached, figure
from doubleread.workflows.compare.versions import coded_in, versions
from doubleread.workflows.jobs.progress import Progress, chunks, collector_paused, silent
from doubleread.workflows.project import exports
from doubleread.workflows.project.layers import caveats
from doubleread.workflows.review import coders


def every_batch(path: Path) -> list[Batch]:
    """The latest first."""
    with connection.reading(path) as db:
        return batches.every(db)


def batch_numbered(path: Path, number: int) -> Batch:
    with connection.reading(path) as db:
        return _numbered(db, number)


@figure(inputs.coders, inputs.batches)
def read_once(path: Path) -> dict[str, int]:
    """For each coder who has any, how many documents only they read and no batch holds."""
    with connection.reading(path) as db:
        return dict(sorted(Counter(_free(db).values()).items()))


@figure(inputs.coders, inputs.batches)
def choose(path: Path, coder: str, budget: Budget, progress: Progress = silent) -> Choice:
    """It changes nothing. A batch that was made in just this way, and is all out, comes again."""
    with connection.reading(path) as db:
        if catalogue.layer_named(db, coder).kind != "coder":
            raise DoublereadError(f"“{coder}” is not a coder. Name whose documents to read again.")
        earlier = [batch for batch in batches.every(db) if batch.coder == coder]
        if same := _all_out(earlier, budget):
            pks = documents.pks(db, same.documents).values()
            return Choice(same, _words(db, list(pks)), [worded.made_already(same)])
        words = _words(db, [pk for pk, reader in _free(db).items() if reader == coder])
    if not words:
        raise DoublereadError(
            f"“{coder}” has no document left that nobody else has read, and that is in no batch."
        )
    standing = [batch for batch in earlier if not batch.withdrawn]
    parts_before = {
        name: part for batch in reversed(standing) for name, part in batch.parts.items()
    }
    targeted_before = [name for name, part in parts_before.items() if part == "targeted"]
    parts, notices = draw(words, targeted_before, budget, len(standing)), caveats(path, [coder])
    if budget.random < 1:
        errors, kappa = cached(path, errors_expected, coder, progress=progress)
        if errors:
            parts |= target(words, errors, budget, parts)
            notices += filter(None, [worded.skill_caveat(kappa)])
        else:
            parts = draw(words, targeted_before, replace(budget, random=1), len(standing))
            notices.append(worded.NO_SPANS)
    batch = Batch(coder, budget, dict(sorted(parts.items())))
    if not batch.documents:
        raise DoublereadError(worded.too_small(budget, words))
    return Choice(batch, words, [*notices, *worded.about_random_part(batch)])


def make(path: Path, batch: Batch) -> Batch:
    """From now on its targeted documents are kept out of the agreement figures."""
    with connection.writing(path) as db:
        earlier = [made for made in batches.every(db) if made.coder == batch.coder]
        if (same := _all_out(earlier, batch.budget)) and same.parts == batch.parts:
            return same
        pks, free = documents.pks(db, batch.parts), _free(db)
        if any(free.get(pks.get(name, 0)) != batch.coder for name in batch.documents):
            raise StaleError("Some of these documents were read or handed out meanwhile.")
        pool = (pk for pk, reader in free.items() if reader == batch.coder)
        return _numbered(db, batches.add(db, batch, pool))


def withdraw(path: Path, number: int, withdrawn: bool = True) -> None:
    """Its documents can be chosen again, and count like any others."""
    with connection.writing(path) as db:
        _numbered(db, number)
        batches.withdraw(db, number, withdrawn)


def check_format(format_name: str) -> None:
    """Before the models learn, which takes a while."""
    exports.as_tasks([], format_name)


def export(path: Path, batch: Batch, format_name: str) -> exports.Export:
    """The texts alone, so that the second reader learns neither a span nor a document's part."""
    with connection.reading(path) as db:
        stored = documents.by_id(db, batch.documents)
    tasks = exports.as_tasks([stored[name].document for name in batch.documents], format_name)
    return replace(tasks, contents="no spans")


@figure(inputs.coders, layers="coder", stored=True)
def errors_expected(
    path: Path, coder: str, progress: Progress = silent
) -> tuple[dict[str, float], float | None]:
    """Those expected in each document that the coder alone read. None, if nobody marked a span.

    The models learn from all the coders, since only the others can show this one's own habits.
    """
    with connection.reading(path) as db:
        read = versions(db, coders.every(db))
        pks = [pk for pk in documents.in_order(db) if pk in read]
        if not any(layer.spans for layer in catalogue.layers(db).values() if layer.kind == "coder"):
            return {}, None
    progress("Loading the models", 0)
    from doubleread.suggest.evidence import Coded
    from doubleread.suggest.expected_errors import expected_errors

    own, others = {}, []
    with collector_paused():
        for document, spans in coded_in(path, {pk: read[pk] for pk in pks}):
            coded = Coded(document.text, spans, patient=patient_of(document.fields))
            if spans.keys() == {coder}:
                own[document.id] = coded
            else:
                others.append(coded)
        errors, kappa = expected_errors([*own.values(), *others], len(own), progress)
    return dict(zip(own, errors, strict=True)), kappa


def _free(db: Connection) -> dict[int, str]:
    """The documents that are in no batch and that one coder alone has read, with that coder."""
    out = batches.handed_out(db)
    read = versions(db, coders.every(db)).items()
    return {pk: next(iter(by)) for pk, by in read if len(by) == 1 and pk not in out}


def _words(db: Connection, pks: list[int]) -> dict[str, int]:
    """By id. A document without text still takes some reading."""
    words = {}
    for chunk in chunks(pks):
        for stored in documents.by_pk(db, chunk).values():
            words[stored.document.id] = max(1, len(tokenize(stored.document.text)))
    return words


def _all_out(made: list[Batch], budget: Budget) -> Batch | None:
    return next((b for b in made if b.budget == budget and b.waiting and not b.returned), None)


def _numbered(db: Connection, number: int) -> Batch:
    known = {batch.number: batch for batch in batches.every(db)}
    if number not in known:
        listed = ", ".join(map(str, sorted(known))) or "none"
        raise DoublereadError(f"There is no batch {number}. The project’s batches are: {listed}.")
    return known[number]
