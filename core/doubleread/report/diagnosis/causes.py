"""The kinds of disagreement and the confusion of concepts: a sentence, a figure and two grids."""

from collections import Counter

from doubleread.diagnosis.pair import Diagnosis
from doubleread.report.diagnosis.findings import evidence_view
from doubleread.report.diagnosis.questions import SLIGHT, gain
from doubleread.report.grids import Grid, Row
from doubleread.report.plots import MOST_ROWS, NEUTRAL, Figure, as_text, by_row
from doubleread.report.words import OVERALL
from doubleread.wording import counted, percent

NOT_MARKED = "Not marked"
WIDEST_MATRIX = 15  # concepts that fit across a page
CAUSE_NAMES = {
    "missed": "Missed by one",
    "overlap": "Overlaps another span",
    "boundary": "Boundaries",
    "concept": "Concepts",
    "attribute": "Attributes",
}
_ABOUT = {
    "missed": "spans that one marked and the other missed",
    "overlap": "words that the other has in an overlapping span",
    "boundary": "where a span starts, ends or splits",
    "concept": "which concept a span has",
    "attribute": "the attributes of a span",
}
# Not the coders' colours, since a kind belongs to neither.
_LOOKS = (("#7a68c4", ""), ("#c4588f", "-"), ("#c99a1b", "/"), ("#1b9e77", "."), (NEUTRAL, "x"))
_MARKERS = {
    cause: {"color": colour, "pattern": {"shape": shape, "fillmode": "overlay", "size": 6}}
    for cause, (colour, shape) in zip(CAUSE_NAMES, _LOOKS, strict=True)
}


def causes_headline(diagnosis: Diagnosis) -> str:
    both, causes = " and ".join(diagnosis.coders), diagnosis.causes[None]
    if not diagnosis.documents:
        return f"{both} have read no document in common."
    if not diagnosis.disputes:
        shared = f"the {counted(diagnosis.documents, 'document')} that both read"
        return f"{both} agree on every span in {shared}."
    main = max(causes, key=lambda cause: len(causes[cause].disputes))
    share = percent(len(causes[main].disputes) / diagnosis.disputes)
    said = (
        f"{both} have {counted(diagnosis.disputes, 'dispute')}. The largest part, {share}, is "
        f"about {_ABOUT[main]}."
    )
    costliest = max(causes, key=lambda cause: causes[cause].gain or 0)
    if (causes[costliest].gain or 0) < SLIGHT:
        return said
    which = "those" if costliest == main else f"those about {_ABOUT[costliest]}"
    return (
        f"{said} Settling {which} would raise κ most, by at least {gain(causes[costliest].gain)}."
    )


def causes_figure(diagnosis: Diagnosis) -> Figure:
    causes = diagnosis.causes
    ranked = sorted(
        diagnosis.concepts, key=lambda c: -sum(len(keys.disputes) for keys in causes[c].values())
    )[:MOST_ROWS]
    traces = [
        {
            "type": "bar",
            "orientation": "h",
            "name": CAUSE_NAMES[cause],
            "x": counts,
            "y": list(range(len(ranked))),
            "customdata": [evidence_view(concept, cause) for concept in ranked],
            "hovertext": [
                f"{as_text(concept)}, {CAUSE_NAMES[cause].lower()}: {count:,}"
                for concept, count in zip(ranked, counts, strict=True)
            ],
            "hoverinfo": "text",
            "marker": _MARKERS[cause],
        }
        for cause in causes[None]
        if any(counts := [len(causes[concept][cause].disputes) for concept in ranked])
    ]
    which = (
        f", of the {MOST_ROWS} concepts with most" if len(diagnosis.concepts) > MOST_ROWS else ""
    )
    axis = {"title": {"text": f"Disputes{which}"}}
    drawn = by_row(traces, list(map(as_text, ranked)), xaxis=axis, barmode="stack")
    drawn["layout"]["legend"]["traceorder"] = "normal"
    return drawn


def causes_grid(diagnosis: Diagnosis) -> Grid:
    rows = []
    for concept, causes in diagnosis.causes.items():
        total = sum(len(cause.disputes) for cause in causes.values())
        cells, links = [concept or OVERALL, f"{total:,}"], {}
        for name, cause in causes.items():
            cell = f"{len(cause.disputes):,}"
            if cause.disputes:
                links[len(cells)] = evidence_view(concept, name)
                cell += f"\n{percent(len(cause.disputes) / total)}"
                cell += f"\nκ +{gain(cause.gain)}" if (cause.gain or 0) >= SLIGHT else ""
            cells.append(cell)
        rows.append(Row(cells, concept, concept is None, links))
    note = (
        "Under each count are its share of the row, and how much the overall κ would rise at "
        "least if each of those disputes were settled as one of the two has it. A dispute between "
        "two concepts counts in both rows."
    )
    headings = [CAUSE_NAMES[cause] for cause in diagnosis.causes[None]]
    return Grid(["Concept", "Disputes", *headings], rows, [note])


def confusion_grid(diagnosis: Diagnosis) -> Grid:
    confusion, confused = diagnosis.confusion, Counter[str | None]()
    for cell, keys in confusion.disputes.items():
        confused.update(dict.fromkeys(cell, len(keys) * (cell[0] != cell[1])))
    concepts = sorted(sorted(diagnosis.concepts, key=lambda c: -confused[c])[:WIDEST_MATRIX])
    names = [*concepts, None]
    most = max((len(keys) for (a, b), keys in confusion.disputes.items() if a != b), default=0)
    rows = []
    for a in names:
        cells, links, shades, differing = [a or NOT_MARKED], {}, {}, {}
        for i, b in enumerate(names, start=1):
            disputes = len(confusion.disputes.get((a, b), ()))
            cells.append(f"{confusion.count((a, b)):,}" if a or b else "")
            if disputes and a == b:
                cells[i] += f"\n{disputes:,} differ"
                differing[i] = evidence_view((a, b))
            elif disputes:
                links[i] = evidence_view((a, b))
                shades[i] = (disputes / most) ** 0.5
        rows.append(Row(cells, a, links=links, shades=shades, small_links=differing))
    first, second = diagnosis.coders
    note = (
        f"Places, by {first}’s concept in the rows and {second}’s in the columns. On the diagonal, "
        "“differ” counts those with the same concept but other boundaries or attributes."
    )
    if len(concepts) < len(diagnosis.concepts):
        note += (
            f" These are the {len(concepts)} of {len(diagnosis.concepts):,} concepts that are most "
            "often confused or missed. The table for download has all."
        )
    return Grid(
        [f"{first} ↓  {second} →", *concepts, NOT_MARKED], rows, [note], opens_concepts=False
    )
