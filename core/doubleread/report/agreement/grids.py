"""Two coders' scores, counts and amounts, as tables for reading."""

from doubleread.agreement.amounts import Amount, Amounts
from doubleread.agreement.scores import Agreement, Scores
from doubleread.report.grids import HOLDING, Grid, Row, interval_notes, with_interval
from doubleread.report.words import OVERALL, UNDEFINED, number


def scores_grid(result: Agreement) -> Grid:
    rows = []
    notes: dict[str, None] = {}
    for name, scores in [*result.concepts.items(), (None, result.overall)]:
        estimates = (scores.kappa, scores.f1, scores.exact_f1, scores.overlap_f1)
        cells = [with_interval(estimate) for estimate in estimates]
        if scores.undefined_because:
            cells[0] += f"\n{scores.undefined_because}"
        if scores.kappa.value is not None and scores.kappa.dropped:
            left_out = f"κ is undefined in {scores.kappa.dropped:,} of its interval’s random draws."
            notes[f"{name or OVERALL}: {left_out}"] = None
        rows.append(Row([name or OVERALL, f"{scores.documents:,}", *cells], name, name is None))
    headings = ["Concept", HOLDING, "κ", "F1", "Mention F1\nexact", "Mention F1\noverlap"]
    return Grid(headings, rows, [*interval_notes(rows, result.resampled), *notes])


def counts_grid(result: Agreement) -> Grid:
    def cells(s: Scores) -> list[str]:
        counts = (s.both, s.only_a, s.only_b, s.neither, s.mentions_a, s.mentions_b)
        return [f"{count:,}" for count in (*counts, s.exact_matches, s.overlap_matches)]

    (a, b), units = result.coders, f"\n{result.unit}s"
    headings = ["Concept", *(who + units for who in ("Both", f"Only {a}", f"Only {b}", "Neither"))]
    headings += [f"Mentions\n{a}", f"Mentions\n{b}", "Matches\nexact", "Matches\noverlap"]
    rows = [Row([name, *cells(scores)], name) for name, scores in result.concepts.items()]
    note = "The last row sums the concepts that either coder used."
    return Grid(headings, [*rows, Row([OVERALL, *cells(result.overall)], total=True)], [note])


def amounts_grid(result: Amounts) -> Grid:
    def cells(amount: Amount, digits: int) -> list[str]:
        ratio = with_interval(amount.ratio, digits=2)
        return [number(amount.a, digits), number(amount.b, digits), ratio]

    a, b = result.coders
    headings = ["Concept", HOLDING]
    for what in ("Tokens", "Mentions", "Tokens per mention"):
        headings += [f"{what}\n{a}", f"{what}\n{b}", f"Ratio\n{b} ÷ {a}"]
    rows = []
    for name, marking in [*result.concepts.items(), (None, result.overall)]:
        amounts = *cells(marking.tokens, 0), *cells(marking.mentions, 0), *cells(marking.length, 1)
        rows.append(Row([name or OVERALL, f"{marking.documents:,}", *amounts], name, name is None))
    notes = interval_notes(rows, result.resampled)
    if any(UNDEFINED in row.cells[2:] for row in rows):
        notes.append("A ratio is undefined where the coder that it divides by marked nothing.")
    return Grid(headings, rows, notes)
