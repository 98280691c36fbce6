"""More than two coders, and the further measures: sentences, grids and one table."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from statistics import mean
from typing import TYPE_CHECKING

from doubleread.agreement.attributes import AttributeScores
from doubleread.agreement.counts import MOST_CODERS
from doubleread.agreement.marked import Measure
from doubleread.agreement.other_measures import GroupAgreement, Matches
from doubleread.agreement.scores import Agreement
from doubleread.report.grids import HOLDING, Grid, Row, interval_notes, with_interval
from doubleread.report.records import Record, resampled_record
from doubleread.report.tables import frame
from doubleread.report.words import OVERALL, interval, number
from doubleread.wording import counted, listing

if TYPE_CHECKING:
    import pandas as pd


def pairs_headline(pairs: Sequence[Agreement]) -> str:
    kappas = {pair.coders: k for pair in pairs if (k := pair.overall.kappa.value) is not None}
    if len(kappas) < 2:
        return "Fewer than two pairs of coders have marked documents in common."
    low, high = (
        f"{number(kappas[pair])} ({listing(pair)})"
        for pair in (min(kappas, key=kappas.__getitem__), max(kappas, key=kappas.__getitem__))
    )
    return f"Over {len(kappas)} pairs of coders, κ runs from {low} to {high}."


def pairs_grid(coders: Sequence[str], pairs: Sequence[Agreement]) -> Grid:
    if len(coders) > MOST_CODERS:
        return _partners_grid(coders, pairs)
    by_pair = {frozenset(pair.coders): pair for pair in pairs if pair.documents}
    rows = []
    for a in coders:
        cells, links, kappas = [a], {}, []
        for b in coders:
            if (pair := by_pair.get(frozenset((a, b)))) is None:
                cells.append("" if a == b else "–\nnothing in common")
                continue
            kappa = pair.overall.kappa
            links[len(cells)] = {"a": a, "b": b}
            cells.append(f"{with_interval(kappa)}\n{counted(pair.documents, 'document')}")
            if kappa.value is not None:
                kappas.append(kappa.value)
        rows.append(Row([*cells, number(mean(kappas) if kappas else None)], links=links))
    notes = ["Cohen’s κ of each pair, on the documents that both read, with its 95% interval."]
    notes += interval_notes(rows, *(pair.resampled for pair in pairs))
    return Grid(["Coder", *coders, "Mean"], rows, notes)


def _partners_grid(coders: Sequence[str], pairs: Sequence[Agreement]) -> Grid:
    kappas: dict[str, list[float]] = {coder: [] for coder in coders}
    for pair in pairs:
        if (kappa := pair.overall.kappa.value) is not None:
            for coder in pair.coders:
                kappas[coder].append(kappa)
    rows = []
    for coder, own in kappas.items():
        figures = (number(summary(own) if own else None) for summary in (min, mean, max))
        rows.append(Row([coder, f"{len(own):,}", *figures]))
    note = (
        f"With more than {MOST_CODERS} coders, this list stands in for the matrix of all pairs. It "
        "sums up each coder’s κ with those who read some of the same documents. Choose two coders "
        "to see all of their figures, and their scorecards in a report."
    )
    return Grid(["Coder", "Partners", "Lowest κ", "Mean κ", "Highest κ"], rows, [note])


def group_headline(result: GroupAgreement) -> str:
    alpha = result.alpha[None]
    if alpha.estimate.value is None:
        return f"Krippendorff’s α is undefined: {_why_undefined(result)}."
    caveat = "" if alpha.estimate.reliable else ", which is unreliable here"
    said = (
        f"{listing(result.coders)} have a Krippendorff’s α of {number(alpha.estimate.value)} (95% "
        f"interval {interval(alpha.estimate)}{caveat}) on the "
        f"{counted(result.documents, 'document')} that"
    )
    if len(result.coders) == 2:
        return f"{said} both read."
    return f"{said} two or more of them read; all read {result.read_by_all:,}."


def group_grid(result: GroupAgreement) -> Grid:
    columns = (result.fleiss, result.alpha, result.unitizing)
    rows = []
    for concept in sorted(result.alpha, key=lambda concept: concept is None):
        cells = [f"{result.alpha[concept].documents:,}", *(_cell(own[concept]) for own in columns)]
        rows.append(Row([concept or OVERALL, *cells], concept, total=concept is None))
    headings = ["Fleiss’ κ", "Krippendorff’s α\nnominal", "Krippendorff’s α\nunitizing"]
    notes = [
        f"Counted in {result.unit}s. In the last row, chance is taken concept by concept, so it "
        "tends to lie a little under the overall Cohen’s κ. Unitizing α weighs a span by its "
        "length squared, and can rise when a match gets worse: do not report it alone."
    ]
    return Grid(
        ["Concept", HOLDING, *headings], rows, notes + interval_notes(rows, result.resampled)
    )


def matches_grid(result: Matches, agreement: Agreement) -> Grid:
    overall = agreement.overall
    with_concept = (with_interval(e) for e in (overall.exact_f1, overall.overlap_f1))
    rows = [
        Row(["With the same concept", *with_concept]),
        Row(["Whatever the concept", _cell(result.exact), _cell(result.overlap)]),
    ]
    note = "The second row scores finding a span; the gap to the first is the cost of labelling it."
    return Grid(
        ["Mention F1", "Exact", "Overlap"], rows, [note, *interval_notes(rows, result.resampled)]
    )


def attributes_grid(result: Matches) -> Grid:
    def cells(scores: AttributeScores) -> list[str]:
        return [f"{scores.spans:,}", _cell(scores.accuracy), _cell(scores.kappa)]

    rows = [
        Row([name, *cells(alike), *cells(result.overlap_attributes[name])])
        for name, alike in result.attributes.items()
    ]
    notes = [
        "On spans that both marked with the same concept: those with the same extent, and then "
        "those that at least overlap, paired one to one. No value is a value too."
    ]
    if any(scores.kappa.estimate.value is None for scores in result.attributes.values()):
        notes.append("κ is undefined where all such spans have the same value, or there are none.")
    headings = ["Attribute"]
    for among in ("same extent", "overlap"):
        headings += [f"Spans\n{among}", f"Accuracy\n{among}", f"κ\n{among}"]
    return Grid(headings, rows, notes + interval_notes(rows, result.resampled))


def measures_table(
    group: GroupAgreement, pairs: Sequence[Agreement], matches: Sequence[Matches]
) -> pd.DataFrame:
    """A row for each figure: those of all coders together, then those of each pair."""
    return frame(_records(group, pairs, matches))


def _records(
    group: GroupAgreement, pairs: Sequence[Agreement], matches: Sequence[Matches]
) -> Iterator[Record]:
    named = {"fleiss_kappa": group.fleiss, "alpha": group.alpha, "unitizing_alpha": group.unitizing}
    for name, by_concept in named.items():
        yield from (_record(name, group, score, concept) for concept, score in by_concept.items())
    for pair in pairs:
        for name in ("kappa", "exact_f1", "overlap_f1"):
            holding = pair.overall.documents
            yield _record(name, pair, Measure(getattr(pair.overall, name), holding))
    for matched in matches:
        yield _record("exact_f1_any_concept", matched, matched.exact)
        yield _record("overlap_f1_any_concept", matched, matched.overlap)
        for on, by_name in (("", matched.attributes), ("overlap_", matched.overlap_attributes)):
            for name, scores in by_name.items():
                yield _record(f"{on}attribute_accuracy", matched, scores.accuracy, attribute=name)
                yield _record(f"{on}attribute_kappa", matched, scores.kappa, attribute=name)


def _record(
    name: str,
    basis: GroupAgreement | Agreement | Matches,
    measure: Measure,
    concept: str | None = None,
    attribute: str | None = None,
) -> Record:
    level = "concept" if concept else "attribute" if attribute else "overall"
    return {
        "measure": name,
        "coders": list(basis.coders),
        "level": level,
        "concept": concept,
        "attribute": attribute,
        "value": measure.estimate.value,
        "low": measure.estimate.low,
        "high": measure.estimate.high,
        "documents": basis.documents,
        "documents_holding": measure.documents,
        "reliable": measure.estimate.reliable,
        "unit": "mention" if isinstance(basis, Matches) or name.endswith("_f1") else basis.unit,
        **resampled_record(basis.resampled),
    }


def _why_undefined(result: GroupAgreement) -> str:
    if not result.documents:
        return "no document was read twice"
    return "all of the text was marked" if result.alpha[None].documents else "nothing was marked"


def _cell(measure: Measure) -> str:
    return with_interval(measure.estimate)
