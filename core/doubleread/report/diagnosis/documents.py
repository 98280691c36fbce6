"""Drift, the worst documents and how many more to code, in words and grids."""

from collections.abc import Sequence

from doubleread.agreement.bootstrap import RELIABLE_DOCUMENTS
from doubleread.agreement.scores import Agreement
from doubleread.diagnosis.documents import (
    Drift,
    WorstDocument,
    documents_needed,
    unevenness,
    width_of,
)
from doubleread.report.grids import Grid, Row, View, interval_notes, with_interval
from doubleread.report.plots import CODER_COLOURS, Figure, as_text, figure
from doubleread.report.words import OVERALL, UNDEFINED, interval, number
from doubleread.wording import counted, percent


def group_names(drift: Drift, text: bool = True) -> dict[str, str]:
    """Any field but the batch may identify a patient."""
    shown = text or drift.field == "batch"
    return {
        value: (value if shown else f"no. {i}") if value else "(none)"
        for i, value in enumerate(drift.groups, start=1)
    }


def drift_headline(drift: Drift, concept: str | None = None, text: bool = True) -> str:
    scores, names = drift.scores(concept), group_names(drift, text)
    subject = f"Agreement on {concept}" if concept else "Agreement"
    by_patient = any(group.resampled.unit == "patient" for group in drift.groups.values())
    enough = f"{RELIABLE_DOCUMENTS} or more {'patients' if by_patient else 'documents'} with spans"
    if (uneven := unevenness(scores)) is None:
        return (
            f"Whether {subject[0].lower()}{subject[1:]} differs by {drift.field} cannot be told: "
            f"that takes two groups of {enough}."
        )
    names = {value: f"{drift.field} {n}" if n.isdigit() else n for value, n in names.items()}
    low, high = (
        f"{number(scores[value].kappa.value)} ({names[value]})"
        for value in (uneven.lowest, uneven.highest)
    )
    p = "p < 0.001" if uneven.p < 0.001 else f"p = {number(uneven.p, 3)}"
    verdict = "differs" if uneven.beyond_chance else "does not clearly differ"
    said = f"{subject} {verdict} by {drift.field} ({p}): κ runs from {low} to {high}"
    if not (others := len(scores) + drift.left_out - uneven.tested):
        return f"{said}."
    return (
        f"{said} in the {uneven.tested} groups of {enough}. "
        f"That leaves out {counted(others, 'group')}."
    )


def drift_figure(drift: Drift, concept: str | None = None) -> Figure:
    names, scores = group_names(drift), drift.scores(concept)
    kappas = [score.kappa for score in scores.values()]
    whiskers = {
        "array": [(k.high or 0) - (k.value or 0) for k in kappas],
        "arrayminus": [(k.value or 0) - (k.low or 0) for k in kappas],
    }
    symbols = ["circle" if score.kappa.reliable else "circle-open" for score in scores.values()]
    trace = {
        "type": "scatter",
        "mode": "markers",
        "x": list(range(len(kappas))),
        "y": [kappa.value for kappa in kappas],
        "error_y": whiskers | {"type": "data", "thickness": 1.5, "color": CODER_COLOURS[0]},
        "marker": {"symbol": symbols, "size": 11, "color": CODER_COLOURS[0]},
        "customdata": [_view(drift, value, concept) for value in scores],
        "hovertext": [
            f"{as_text(names[value])}: {number(score.kappa.value)} ({interval(score.kappa)})"
            for value, score in scores.items()
        ],
        "hoverinfo": "text",
    }
    across = {
        "tickvals": trace["x"],
        "ticktext": list(map(as_text, names.values())),
        "title": {"text": as_text(drift.field)},
        "automargin": True,
        "zeroline": False,
    }
    lowest = min([0.0, *(kappa.low or 0 for kappa in kappas)])
    up = {"title": {"text": "κ with its 95% interval"}, "range": [lowest - 0.02, 1.02]}
    return figure([trace], 340, xaxis=across, yaxis=up, showlegend=False)


def drift_grid(drift: Drift, concept: str | None = None, text: bool = True) -> Grid:
    names, scores = group_names(drift, text), drift.scores(concept)
    rows = [
        Row(
            [
                names[value],
                f"{drift.groups[value].documents:,}",
                *(with_interval(e) for e in (score.kappa, score.f1, score.exact_f1)),
            ],
            links={0: _view(drift, value, concept)},
        )
        for value, score in scores.items()
    ]
    notes = interval_notes(rows, *(group.resampled for group in drift.groups.values()))
    if drift.left_out:
        notes.append(f"Left out: the {counted(drift.left_out, 'value')} with the fewest documents.")
    return Grid(
        [drift.field.capitalize(), "Documents", "κ", "F1", "Mention F1\nexact"], rows, notes
    )


def worst_headline(worst: Sequence[WorstDocument], shared: int) -> str:
    if not worst:
        return "In no document does one coder mark words that the other does not."
    share = percent(sum(document.share for document in worst))
    return (
        f"The worst {len(worst):,} of the {counted(shared, 'document')} "
        f"{'holds' if len(worst) == 1 else 'hold'} {share} of all disagreement."
    )


def worst_grid(worst: Sequence[WorstDocument]) -> Grid:
    rows = [
        Row(
            [document.id, f"{document.units:,}", f"{document.share:.1%}", number(document.f1)],
            links={0: {"document": document.id}},
        )
        for document in worst
    ]
    return Grid(["Document", "Marked by one only\nt-units", "Share of all", "F1"], rows)


def needed_headline(result: Agreement, width: float) -> str:
    kappa = result.overall.kappa
    needed = documents_needed(result.overall, result.documents, width)
    if needed is None:
        return "There are too few documents to tell how many more would narrow κ’s interval."
    now = f"κ’s interval is {number(width_of(kappa))} wide"
    rough = "" if kappa.reliable else " The interval is unreliable, so that is a rough guess."
    if not needed:
        return f"{now}, which is within {width:g}.{rough}"
    whose = ", from further patients" if result.resampled.unit == "patient" else ""
    return (
        f"{now}. To narrow it to {width:g}, both must read about "
        f"{counted(_about(needed), 'more document')} like these{whose}.{rough}"
    )


def needed_grid(result: Agreement, width: float) -> Grid:
    rows = []
    for name, scores in [*result.concepts.items(), (None, result.overall)]:
        needed, kappa = documents_needed(scores, result.documents, width), scores.kappa
        mark = "" if kappa.reliable else " †"
        more = UNDEFINED if needed is None else f"{_about(needed):,}{mark}"
        cells = [name or OVERALL, with_interval(kappa), number(width_of(kappa)), more]
        rows.append(Row(cells, name, name is None))
    notes = interval_notes(rows, result.resampled)
    return Grid(["Concept", "κ", "Width now", f"More documents\nfor {width:g}"], rows, notes)


def _about(count: int) -> int:
    """Two digits, since more would claim too much."""
    return round(count, 2 - len(str(count)))


def _view(drift: Drift, value: str, concept: str | None) -> View:
    return {"field": drift.field, "value": value, "concept": [concept] if concept else []}
