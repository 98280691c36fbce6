"""Agreement on relations: sentences, grids, JSON and a table. Scripts depend on these keys."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from doubleread.agreement.relations import RelationAgreement, RelationCounts, RelationScores
from doubleread.report.grids import HOLDING, Grid, Row, View, interval_notes, with_interval
from doubleread.report.records import Record, estimate_record, pair_record
from doubleread.report.tables import frame
from doubleread.report.words import in_a_sentence
from doubleread.wording import counted, listing

if TYPE_CHECKING:
    import pandas as pd

_ALL = "All types"
_ENDS = "where the ends agree"
_WHAT_COUNTS = (
    "Two relations match if their source, type and target do. An event’s argument is a relation "
    "from its trigger. The ends agree where both marked the two spans, with the same extent and "
    "concept."
)


def relations_headline(result: RelationAgreement) -> str:
    who, every, agreed = listing(result.coders), result.overall.every, result.overall.ends_agreed
    shared = f"the {counted(result.documents, 'document')} that both read"
    if not result.types:
        return f"{who} have no relation in {shared}."
    said = f"{who} agree on relations with F1 = {in_a_sentence(every.f1, named=True)} in {shared}."
    if agreed.f1.value is None:
        return f"{said} There is none whose two ends both marked."
    return f"{said} Where both marked the two ends, it is {in_a_sentence(agreed.f1)}."


def relations_cause(result: RelationAgreement) -> str | None:
    overall = result.overall
    every, agreed = (own.only_a + own.only_b for own in (overall.every, overall.ends_agreed))
    if every == agreed:
        return None
    return (
        f"They differ on {counted(every, 'relation')}. In {every - agreed:,} of these, the coder "
        "who lacks the relation also lacks one of its ends, so settle the spans first."
    )


def relations_grid(result: RelationAgreement) -> Grid:
    rows = []
    for name, scores in _scopes(result):
        every, agreed = scores.every, scores.ends_agreed
        cells = [name or _ALL, f"{every.documents:,}", f"{every.both:,}"]
        for counts in (every, agreed):
            cells += [f"{counts.only_a:,}", f"{counts.only_b:,}", with_interval(counts.f1)]
        rows.append(Row(cells, total=name is None, links=_links(name, scores)))
    headings = ["Type", HOLDING, "Both"]
    for among in ("all", _ENDS):
        headings += [*(f"Only {coder}\n{among}" for coder in result.coders), f"F1\n{among}"]
    return Grid(headings, rows, [_WHAT_COUNTS, *interval_notes(rows, result.resampled)])


def accuracy_sentence(result: RelationAgreement) -> str:
    """Of a coder against a reference."""
    every, coder = result.overall.every, result.coders[0]
    precision, recall = in_a_sentence(every.precision), in_a_sentence(every.recall)
    return f"On relations, {coder} has a precision of {precision} and a recall of {recall}."


def accuracy_grid(result: RelationAgreement) -> Grid:
    rows = []
    for name, scores in _scopes(result):
        counted_on = scores.every, scores.ends_agreed
        figures = (s for on in counted_on for s in (on.precision, on.recall, on.f1))
        cells = [name or _ALL, f"{scores.every.documents:,}", *map(with_interval, figures)]
        rows.append(Row(cells, total=name is None, links=_links(name, scores)))
    headings = [f"{s}\n{among}" for among in ("all", _ENDS) for s in ("Precision", "Recall", "F1")]
    notes = [_WHAT_COUNTS, *interval_notes(rows, result.resampled)]
    return Grid(["Type", HOLDING, *headings], rows, notes)


def relations_record(result: RelationAgreement) -> Record:
    def record(scores: RelationScores) -> Record:
        return _counts_record(scores.every) | {"ends_agreed": _counts_record(scores.ends_agreed)}

    return record(result.overall) | {"types": {t: record(own) for t, own in result.types.items()}}


def relations_table(result: RelationAgreement, scored: bool = False) -> pd.DataFrame:
    """`scored` adds the first coder's precision and recall, with the second as the reference."""
    basis = {"documents": result.documents} | pair_record(result.coders, result.resampled)
    return frame(
        {"level": "overall" if name is None else "type", "type": name, "among": among}
        | _counts_record(counts)
        | (estimate_record("precision", counts.precision) if scored else {})
        | (estimate_record("recall", counts.recall) if scored else {})
        | basis
        for name, scores in [(None, result.overall), *result.types.items()]
        for among, counts in (("all", scores.every), ("ends_agreed", scores.ends_agreed))
    )


def _scopes(result: RelationAgreement) -> Iterator[tuple[str | None, RelationScores]]:
    yield from result.types.items()
    if len(result.types) != 1:
        yield None, result.overall


def _links(name: str | None, scores: RelationScores) -> dict[int, View]:
    is_disputed = scores.every.only_a or scores.every.only_b
    return {0: {"kind": ["relation"], "topic": name or ""}} if is_disputed else {}


def _counts_record(counts: RelationCounts) -> Record:
    cells: Record = {"both": counts.both, "only_a": counts.only_a, "only_b": counts.only_b}
    return cells | estimate_record("f1", counts.f1) | {"documents_holding": counts.documents}
