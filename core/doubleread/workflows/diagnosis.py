"""The diagnosis of a project's coders."""

from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.diagnosis.consistency import Consistency, consistency_of
from doubleread.diagnosis.documents import Drift, WorstDocument, drift_over, worst_documents
from doubleread.diagnosis.pair import Diagnosis, diagnose
from doubleread.diagnosis.scorecard import Overruling, Scorecard, accuracy_by_concept, overrulings
from doubleread.errors import DoublereadError
from doubleread.store import catalogue, connection, documents, readings
from doubleread.values import replace
from doubleread.workflows.answers import answers
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.compare.counts import pair_counts, shared_documents, unplaced_in
from doubleread.workflows.compare.documents import all_documents
from doubleread.workflows.compare.versions import coded_in, versions
from doubleread.workflows.jobs.progress import Progress, collector_paused, silent
from doubleread.workflows.project import layers
from doubleread.workflows.project.questions import question_input
from doubleread.workflows.relations import relations
from doubleread.workflows.review import adjudicated

WORST = 20


@figure(inputs.concepts, layers="pair", stored=True)
def diagnosis(
    path: Path, pair: tuple[str, str], latest: bool = False, progress: Progress = silent
) -> Diagnosis:
    counts = pair_counts(path, pair, progress, latest)
    with collector_paused():
        return diagnose(counts, all_documents(path, pair, latest, progress), progress)


@figure(layers="coder", stored=True)
def consistency(
    path: Path, coder: str, latest: bool = False, progress: Progress = silent
) -> Consistency:
    """Over all that the coder read, with or without a second reader."""
    with connection.reading(path) as db:
        read = dict(sorted(versions(db, [coder], latest=latest).items()))
    coded = coded_in(path, read, "Looking for repeated phrases", progress)
    with collector_paused():
        return consistency_of(coder, ((document, own[coder]) for document, own in coded))


def shared_fields(
    path: Path, pair: tuple[str, str], latest: bool = False
) -> dict[str, Mapping[str, str]]:
    """The fields of each document that both read, by id, in the order of the counts."""
    ids = shared_documents(path, pair, latest)
    with connection.reading(path) as db:
        fields = documents.all_fields(db)
    return {name: fields[pk] for pk, name in ids.items()}


@figure(layers="pair")
def telling_fields(path: Path, pair: tuple[str, str], latest: bool = False) -> list[str]:
    """Those that sort the shared documents into groups. The likeliest to show drift is first."""
    shared = list(shared_fields(path, pair, latest).values())
    names = sorted({name for fields in shared for name in fields})
    groups = {name: Counter(fields.get(name, "") for fields in shared) for name in names}
    telling = [name for name in names if 1 < len(groups[name]) < len(shared)]
    return sorted(telling, key=lambda name: (name != "batch", len(groups[name])))


@figure(inputs.concepts, layers="pair", stored=True)
def drift(path: Path, pair: tuple[str, str], field: str, latest: bool = False) -> Drift:
    shared = shared_fields(path, pair, latest).values()
    known = sorted({name for fields in shared for name in fields})
    if field not in known:
        listed = ", ".join(known) or "none"
        raise DoublereadError(f"No shared document has the field “{field}”. There are: {listed}.")
    values = [fields.get(field, "") for fields in shared]
    return drift_over(pair_counts(path, pair, latest=latest), field, values)


@figure(inputs.concepts, layers="pair", stored=True)
def worst(path: Path, pair: tuple[str, str], latest: bool = False) -> list[WorstDocument]:
    ids = list(shared_documents(path, pair, latest).values())
    return worst_documents(pair_counts(path, pair, latest=latest), ids, WORST)


def references(path: Path) -> list[str]:
    """The layers to score a coder against, the one with most documents first."""
    adjudicated.refresh(path)
    with connection.reading(path) as db:
        # Before any decision, “adjudicated” holds only what nobody disputed.
        kinds = ("reference", "adjudicated") if readings.coders_under_review(db) else ("reference",)
        usable = [
            layer
            for layer in catalogue.layers(db).values()
            if layer.kind in kinds and layer.documents
        ]
    return [layer.name for layer in sorted(usable, key=lambda layer: -layer.documents)]


def choose_scored(path: Path, coder: str, against: str | None) -> tuple[str, str]:
    reference = against or next(iter(references(path)), None)
    if reference is None:
        raise DoublereadError(
            "There is nothing to score against yet. Settle all of a document's disputes, import "
            "a reference, or name another layer."
        )
    return layers.choose_pair(path, [coder, reference])


@figure(inputs.concepts, question_input, layers="pair", stored=True)
def scores_only(
    path: Path, pair: tuple[str, str], latest: bool = False, progress: Progress = silent
) -> Scorecard:
    """A scorecard without the places where the coder was overruled."""
    counts, shared = pair_counts(path, pair, progress, latest), shared_documents(path, pair, latest)
    counts = counts.with_unplaced(unplaced_in(path, pair[0], shared))
    return Scorecard(
        *pair,
        documents=len(shared),
        resampled=counts.bootstrap.resampled,
        concepts=accuracy_by_concept(counts),
        answers=answers(path, pair, latest),
        relations=relations(path, pair, latest),
    )


@figure(inputs.concepts, question_input, layers="pair", stored=True)
def scorecard(
    path: Path, pair: tuple[str, str], latest: bool = False, progress: Progress = silent
) -> Scorecard:
    """Of the first layer against the second."""
    card, overruled = scores_only(path, pair, latest, progress), list[Overruling]()
    with collector_paused():
        for view in all_documents(path, pair, latest, progress):
            standing = view.standing.values() if pair[1] == ADJUDICATED else ()
            overruled += overrulings(view, sorted(standing, key=lambda made: -made.pk), *pair)
    return replace(card, overruled=overruled)
