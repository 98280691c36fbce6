"""Which layers are meant, and what must be said beside any figure from them."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from doubleread.corpus.decisions import ADJUDICATED
from doubleread.errors import DoublereadError
from doubleread.formats.parsed import clean_name
from doubleread.store import catalogue, connection, counts, documents, readings, recodings
from doubleread.wording import counted
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.compare.versions import AsOf, Latest, are_current, set_apart, versions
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
    names = names or ()
    chosen = tuple(map(clean_name, [names] if isinstance(names, str) else names))
    bring_up_to_date(path, chosen)
    with connection.reading(path) as db:
        known = catalogue.layers(db)
        for name in chosen:
            catalogue.layer_named(db, name)
    listed = ", ".join(known) or "none"
    if not chosen:
        if pair := default_pair(path):
            return pair
        remedy = "Name the two layers to compare." if len(known) > 1 else "Import a second coder."
        raise DoublereadError(f"Two coders are needed, and the layers here are: {listed}. {remedy}")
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
    path: Path,
    names: Sequence[str],
    latest: Latest | None = None,
    naming: bool = True,
    of_models: bool = True,
) -> list[str]:
    """`latest` is given for figures that can be of the readings before or after correction.

    Without `naming`, no coder is named, as in a file that is handed to one of them. Figures that
    allow for a model's training documents and lost quotes need nothing said `of_models`.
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
    said += _about_models(path, names) if of_models else []
    if filtered := str(document_filter.selection(path)):
        said.append(filtered)
    return said if latest is None else [*said, *_about_versions(path, names, latest)]


def _about_versions(path: Path, names: Sequence[str], latest: Latest) -> Iterator[str]:
    with connection.reading(path) as db:
        layers = catalogue.layers(db)
        replaced = sum(len(recodings.replaced(db, layers[name])) for name in names)
    corrected, targeted = count_corrections(path, names), count_targeted(path, names, latest)
    changed = (
        f"Coders changed {counted(corrected, 'reading')} once they could know of a dispute or a "
        "rule."
    )
    if isinstance(latest, AsOf):
        yield f"As of import {latest.imported}: these figures are of the readings as it left them."
        if corrected:
            yield f"{changed} Any such change up to that import is included."
    elif corrected and latest:
        yield (
            f"After correction: {changed} These figures include the changes, so they are not of "
            "independent work."
        )
    elif corrected:
        yield f"{changed} These figures use the versions from before."
    if replaced and latest is False:
        yield (
            f"A later import mended or finished {counted(replaced, 'reading')}, which these "
            "figures use in that form."
        )
    if targeted and isinstance(latest, AsOf):
        yield "The second readings of documents targeted for likely errors are left out."
    elif targeted:
        chosen = f"{counted(targeted, 'document')} targeted for likely errors"
        yield (
            f"These figures include {chosen}, which are no fair sample."
            if latest is True
            else f"These figures leave out the second readings of {chosen}."
        )


def _about_models(path: Path, names: Sequence[str]) -> list[str]:
    said = []
    with connection.reading(path) as db:
        for name, layer in catalogue.layers(db).items():
            if layer.kind != "model" or name not in names:
                continue
            hidden = documents.hidden(db)
            if seen := len(readings.trained_on(db, layer) - hidden):
                amount = counted(seen, "document")
                said.append(f"“{name}” was trained on {amount} that it read, which flatters it.")
            quotes = readings.unplaced(db, layer)
            if lost := sum(len(quotes[pk]) for pk in quotes.keys() - hidden):
                said.append(
                    f"“{name}” gave {counted(lost, 'quote')} that cannot be found in the text. "
                    "Only its scorecard and its stand-in test count them, as wrong mentions."
                )
    return said


@figure(layers="names")
def count_documents(path: Path, names: Sequence[str], latest: Latest = True) -> int:
    """Those that figures rest on: what two or more of the layers read, or all of a lone one's."""
    with connection.reading(path) as db:
        layers, readers = catalogue.layers(db), min(2, len(names))
        if readers == 2 and are_current(db, names, latest):
            return counts.documents_read(db, [layers[name].pk for name in names], readers)
        return sum(len(by) >= readers for by in versions(db, names, latest=latest).values())


@figure(layers="names")
def has_other_baseline(path: Path, names: Sequence[str]) -> bool:
    """Whether the baseline differs from the current readings."""
    with connection.reading(path) as db:
        return not are_current(db, names, False)


@figure(layers="names")
def count_corrections(path: Path, names: Sequence[str]) -> int:
    with connection.reading(path) as db:
        layers = catalogue.layers(db)
        return sum(len(recodings.before_correction(db, layers[name])) for name in names)


@figure(layers="names")
def count_targeted(path: Path, names: Sequence[str], latest: Latest = False) -> int:
    """The documents that two of them read, but that the baseline or an earlier state leaves out."""
    with connection.reading(path) as db:
        return len(set_apart(db, names, isinstance(latest, AsOf) and latest))
