"""Agreement as each import left it, and before and after each rule."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from doubleread.agreement.bootstrap import Bootstrap
from doubleread.corpus.guideline import Rule
from doubleread.diagnosis.rounds import (
    Counted,
    History,
    Timeline,
    TwoReadings,
    effect_of,
    every_version,
    groups_around,
    groups_at,
    round_of,
    timeline_of,
)
from doubleread.errors import DoublereadError
from doubleread.guideline.breaches import breaches_in
from doubleread.report.rounds.history import group_title, group_view
from doubleread.store import (
    batches,
    catalogue,
    connection,
    documents,
    guideline,
    readings,
    recodings,
)
from doubleread.store.connection import Connection
from doubleread.workflows.cache import inputs
from doubleread.workflows.cache.figures import figure
from doubleread.workflows.compare.pairs import count_readings
from doubleread.workflows.compare.versions import AsOf, Latest, set_apart, versions
from doubleread.workflows.jobs.progress import Progress, chunks, collector_paused, silent


@figure(inputs.guideline, layers="pair")
def history(path: Path, pair: tuple[str, str], progress: Progress = silent) -> History:
    with connection.reading(path) as db:
        timelines, rules = _timelines(db, pair), guideline.current(db).rules
        times = {past.pk: past.at for past in catalogue.imports(db)}
        mending, patients = recodings.recoding_imports(db), documents.patients(db)
    every = every_version(timelines)
    counted, rounds = Counted(every, count_readings(path, every, progress)), []
    imports = sorted({pk for timeline in timelines for pk in timeline.versions})
    for done, pk in enumerate(imports):
        progress("Measuring each round", done / len(imports))
        rounds.append(round_of(pk, timelines, counted, times.get(pk, ""), mending.get(pk)))
    breaches = _count_breaches(path, every, rules, progress)
    effects = [effect_of(rule, timelines, counted, breaches[rule.number]) for rule in rules]
    drawn = Bootstrap([patients.get(timeline.baseline[0], "") for timeline in timelines])
    return History(pair, rounds, effects, drawn.resampled)


@figure(inputs.guideline, layers="pair")
def evidence(path: Path, pair: tuple[str, str], finding: str) -> tuple[str, frozenset[str]] | None:
    """A title, and the ids of the documents that one of these figures is of."""
    with connection.reading(path) as db:
        timelines = _timelines(db, pair)
        imports = {pk for timeline in timelines for pk in timeline.versions}
        grouped = [(f"import {pk}", groups_at(timelines, pk)) for pk in imports]
        grouped += [(r.name, groups_around(timelines, r)) for r in guideline.current(db).rules]
        for event, groups in grouped:
            for name, members in groups.items():
                if group_view(event, name)["finding"] == finding:
                    stored = documents.by_pk(db, (t.baseline[0] for t in members)).values()
                    return group_title(event, name), frozenset(s.document.id for s in stored)
    return None


def mend(path: Path, imported: int, mends: bool = True) -> None:
    """Declares that an import only mended wrong files, so that it is a part of the baseline."""
    with connection.writing(path) as db:
        if imported not in (known := recodings.recoding_imports(db)):
            listed = ", ".join(map(str, sorted(known))) or "none"
            raise DoublereadError(
                f"Import {imported} recoded no document that was not under review yet, so there "
                f"is nothing to declare. The imports that did are: {listed}."
            )
        recodings.set_mends(db, imported, mends)


@figure(layers="names")
def imports_of(path: Path, names: Sequence[str]) -> list[int]:
    """Those that brought work of these layers, from when two of them had any."""
    with connection.reading(path) as db:
        layers = catalogue.layers(db)
        brought = [own for name in names if (own := recodings.imports_of(db, layers[name]))]
    begun = sorted(map(min, brought))[:2]
    return sorted(pk for pk in set[int]().union(*brought) if pk >= begun[-1])


def choose_version(path: Path, after_correction: bool, as_of: int | None) -> Latest:
    if as_of is None:
        return after_correction
    if after_correction:
        raise DoublereadError(
            "Figures as of an import include the corrections up to it. Ask for the one or the "
            "other (--as-of or --after-correction)."
        )
    with connection.reading(path) as db:
        known = sorted(past.pk for past in catalogue.imports(db) if not past.undone)
    if as_of not in known:
        listed = ", ".join(map(str, known)) or "none"
        raise DoublereadError(f"There is no import {as_of}, or it was undone. Choose: {listed}.")
    return AsOf(int(as_of))  # SQLite would take NumPy's integer, from a table, for bytes


def _timelines(db: Connection, pair: tuple[str, str]) -> list[Timeline]:
    """In the order of the ids, as all figures are, so that the same documents are drawn."""
    layers = [catalogue.layer_named(db, name) for name in pair]
    if other := next((x for x in layers if x.kind in ("adjudicated", "derived")), None):
        raise DoublereadError(
            f"Doubleread makes the layer “{other.name}” itself, so it has no rounds. Choose two "
            "coders."
        )
    by_import: dict[int, list[dict[int, int]]] = defaultdict(lambda: [{}, {}])
    for side, layer in enumerate(layers):
        for document, reading, imported in recodings.history(db, layer):
            by_import[document][side][imported] = reading
    apart: dict[int, set[int]] = defaultdict(set)  # by document, the imports that leave it out
    imports = sorted(set[int]().union(*(recodings.imports_of(db, layer) for layer in layers)))
    for imported, layer in product(imports, layers):
        for document in batches.targeted(db, layer, imported):
            apart[document].add(imported)
    baseline = versions(db, pair, latest=False) | set_apart(db, pair)
    return [
        timeline_of(
            pk,
            by_import[pk],
            [baseline[pk][name] for name in pair],
            (imported for imported in imports if imported not in apart.get(pk, ())),
        )
        for pk in documents.in_order(db)
        if len(baseline.get(pk, ())) == 2
    ]


@collector_paused()
def _count_breaches(
    path: Path, every: Sequence[TwoReadings], rules: Sequence[Rule], progress: Progress
) -> dict[int, Counter[TwoReadings]]:
    """By the rule's number: in how many places the two readings together break it."""
    counts: dict[int, Counter[TwoReadings]] = defaultdict(Counter)
    checked = [rule for rule in rules if rule.yes is not None]
    for chunk in chunks(every if checked else [], "Checking the rules", progress):
        with connection.reading(path) as db:
            stored = documents.by_pk(db, {document for document, *_ in chunk})
            loaded = readings.load(db, {pk for _, *two in chunk for pk in two})
        for version in chunk:
            document, a, b = version
            spans = {"a": loaded[a].spans, "b": loaded[b].spans}
            for breach in breaches_in(checked, stored[document].document, spans, spans, spans):
                counts[breach.rule.number][version] += 1
    return counts
