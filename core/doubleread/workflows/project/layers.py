"""Which layers are meant, and what must be said beside any figure from them."""

from collections.abc import Sequence
from pathlib import Path

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.errors import DoublereadError
from doubleread.formats.parsed import clean_name
from doubleread.store import catalogue, connection, counts, readings
from doubleread.wording import counted
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.labelling import outcome
from doubleread.workflows.project import document_filter
from doubleread.workflows.project.overview import default_pair
from doubleread.workflows.review import adjudicated


def bring_up_to_date(path: Path, names: Sequence[str]) -> None:
    """Those of these layers that follow from decisions or judgements."""
    if ADJUDICATED in names:
        adjudicated.refresh(path, create=True)
    if outcome.name_of(path) in [clean_name(name) for name in names]:
        outcome.refresh(path)


def choose_layer(path: Path, name: str) -> str:
    """Its name, once it is known to be there and up to date."""
    name = clean_name(name)
    adjudicated.refresh(path, create=name == ADJUDICATED)
    with connection.reading(path) as db:
        return catalogue.layer_named(db, name).name


def choose_layers(path: Path, names: Sequence[str] | None) -> tuple[str, ...]:
    """The layers named, or else the two coders who share most documents."""
    bring_up_to_date(path, names or ())
    with connection.reading(path) as db:
        known = catalogue.layers(db)
    listed = ", ".join(known) or "none"
    if not names:
        if pair := default_pair(path):
            return pair
        remedy = "Name the two layers to compare." if len(known) > 1 else "Import a second coder."
        raise DoublereadError(f"Two coders are needed, and the layers here are: {listed}. {remedy}")
    chosen = tuple(map(clean_name, [names] if isinstance(names, str) else names))
    with connection.reading(path) as db:
        for name in chosen:
            catalogue.layer_named(db, name)
    if len(chosen) < 2 or len(set(chosen)) < len(chosen):
        raise DoublereadError(f"Name two or more different layers. Choose from: {listed}.")
    return chosen


def choose_pair(path: Path, names: Sequence[str] | None) -> tuple[str, str]:
    a, b, *more = choose_layers(path, names)
    if more:
        raise DoublereadError("This compares two layers. Name exactly two.")
    return a, b


def choose_disputants(path: Path, names: Sequence[str] | None) -> tuple[str, ...]:
    """The layers named, or else the coders under review."""
    chosen = choose_layers(path, names) if names else adjudicated.review_coders(path)
    adjudicated.note_listed(path, chosen)
    return chosen


def caveats(
    path: Path, names: Sequence[str], latest: bool | None = None, naming: bool = True
) -> list[str]:
    """`latest` is given for figures that can be of the readings before or after correction.

    Without `naming`, no coder is named, as in a file that is handed to one of them.
    """
    said = []
    if ADJUDICATED in names:
        coverage = adjudicated.coverage(path)
        said.append(str(coverage) if naming else coverage.read_by("two or more coders"))
    if outcome.name_of(path) in names:
        outcome.refresh(path)
        said.append(
            f"{outcome.coverage(path)} Negative and invalid candidates are spans in it too."
        )
    if filtered := str(document_filter.selection(path)):
        said.append(filtered)
    if latest is not None and (corrected := count_corrections(path, names)):
        changed = f"Coders changed {counted(corrected, 'reading')} once the review had begun."
        said.append(
            f"After correction: {changed} These figures include the changes, so they are not of "
            "independent work."
            if latest
            else f"{changed} These figures use the versions from before."
        )
    return said


@figure(layers="names")
def count_documents(path: Path, names: Sequence[str]) -> int:
    """Those that figures rest on: what two or more of the layers read, or all of a lone one's."""
    with connection.reading(path) as db:
        layers = catalogue.layers(db)
        return counts.documents_read(db, [layers[name].pk for name in names], min(2, len(names)))


@figure(layers="names")
def count_corrections(path: Path, names: Sequence[str]) -> int:
    with connection.reading(path) as db:
        layers = catalogue.layers(db)
        return sum(len(readings.before_correction(db, layers[name])) for name in names)
